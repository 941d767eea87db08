"""Traced networks answer as torch does, at every size, and their graphs are kept."""

import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
import torch

from recognition import load_model, recognize
from recognition.ink import inference
from recognition.ink.components import leaders
from recognition.ink.inference import Inference
from recognition.model import shipped_model
from recognition.training.compose import synthetic
from tests.processes import ROOT
from tests.sketrack.ink import structure


def doubled(network, rows):
    return [2 * network(rows)]


def compiled(network):
    made = Inference(network, doubled, [np.zeros((2, 3), np.float32)], most_rows=9)
    made.compile()
    return made


@pytest.mark.parametrize("domain", ["flowchart", "automaton", "circuit"])
def test_a_traced_model_finds_what_torch_does(domain):
    strokes = synthetic.drawing(domain, np.random.default_rng(3))["strokes"]
    plain, traced = load_model(device="cpu", trainable=True), shipped_model()
    for count in (1, 2, 17, len(strokes)):
        traced.forget()
        found, wanted = (recognize({"strokes": strokes[:count]}, model) for model in (traced, plain))
        assert structure(found) == structure(wanted)
        for key in ("text", "confidence"):
            assert [s.get(key) for s in found["symbols"]] == pytest.approx(
                [s.get(key) for s in wanted["symbols"]], abs=2e-3
            )
        assert [s["corners"] for s in found["strokes"]] == [
            pytest.approx(s["corners"], abs=2e-4) for s in wanted["strokes"]
        ]


def test_a_graph_is_traced_once_for_each_set_of_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(inference, "KEPT_GRAPHS", 2)
    rows = np.ones((5, 3), np.float32)
    for network in [torch.nn.Linear(3, 1) for _ in range(3)]:
        assert compiled(network)(rows)[0] == pytest.approx(2 * network(torch.ones(5, 3)).detach().numpy(), abs=1e-5)
    assert len(list(tmp_path.rglob("*.onnx"))) == 2
    monkeypatch.setattr(torch.onnx, "export", lambda *_, **__: pytest.fail("It was traced again."))
    assert compiled(network)(rows)[0].shape == (5, 1)


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert compiled(torch.nn.Linear(3, 1))(np.ones((5, 3), np.float32))[0].shape == (5, 1)


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """With telemetry on, it stores a device's id and a queue of events in the cache folder."""
    program = "from tests.test_inference import *; compiled(torch.nn.Linear(3, 1))"
    environment = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], env=environment, cwd=ROOT, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["sketchweb"]


@pytest.mark.parametrize("seed", range(5))
def test_each_node_is_led_by_the_lowest_of_its_component(seed):
    first, second = np.random.default_rng(seed).integers(200, size=(2, 40 * seed))
    graph = nx.Graph([*zip(first, second, strict=True), *((n, n) for n in range(200))])
    assert leaders(first, second, 200).tolist() == [min(nx.node_connected_component(graph, n)) for n in range(200)]
