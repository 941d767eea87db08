import json

import numpy as np
import pytest
import torch
from django.core.management import CommandError, call_command

from recognition import load_model
from recognition.domains import DOMAINS
from recognition.model import bundle_version
from recognition.sketrack.encoder import NEW_KIND, Encoder
from recognition.training.compose import synthetic
from recognition.training.metrics import errors_of, same_diagram
from recognition.training.sketrack.augment import restyle, vary
from recognition.training.sketrack.examples import make_example
from recognition.training.sketrack.sources import as_placed
from recognition.training.sketrack.stream import collate, source_of
from recognition.training.sketrack.train_encoder import Schedule, graph_of, train_encoder
from tests.sketrack import ink

KINDS = list(DOMAINS["flowchart"].kinds)


def labelled(**changes):
    symbols = {
        "a": {"kind": "process", "strokes": [0]},
        "ab": {"kind": "arrow", "strokes": [1, 2], "source": "a", "target": "b"},
        "b": {"kind": "decision", "strokes": [3]},
        "bc": {"kind": "arrow", "strokes": [4, 5], "source": "b", "target": "c"},
        "c": {"kind": "process", "strokes": [6]},
    }
    return ink.three_nodes() | {"symbols": [{"id": name, **s, **changes.get(name, {})} for name, s in symbols.items()]}


@pytest.fixture
def data(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "data.jsonl"
    drawings = [labelled(b={"kind": "data"}), synthetic.drawing("automaton", rng)]
    path.write_text("".join(json.dumps(drawing) + "\n" for drawing in drawings))
    return path


@pytest.mark.parametrize(
    ("changes", "stages"),
    [
        ({}, []),
        ({"c": {"kind": "text"}}, ["text separation"]),
        ({"ab": {"strokes": [1]}, "b": {"strokes": [2, 3]}}, ["segmentation"] * 2),
        ({"b": {"kind": "data"}}, ["classification"]),
        ({"ab": {"source": "b", "target": "a"}}, ["structure"]),
    ],
)
def test_each_error_is_blamed_on_its_stage(changes, stages):
    assert [error.stage for error in errors_of(labelled(), labelled(**changes))] == stages


def test_a_reversed_arrow_spoils_a_diagram():
    assert same_diagram(labelled(), labelled())
    assert not same_diagram(labelled(), labelled(ab={"source": "b", "target": "a"}))


def test_the_tail_stays_at_the_source_through_every_variation():
    rng, checked = np.random.default_rng(0), 0
    for _ in range(60):
        example = vary(make_example(restyle(labelled(), rng), KINDS), KINDS, rng)
        for row, end in np.argwhere(example.tail == 1):
            nodes = [example.samples[example.symbol == n[row]].reshape(-1, 2) for n in (example.source, example.target)]
            if all(map(len, nodes)):
                to_source, to_target = (np.linalg.norm(n - example.samples[row, -end], axis=1).min() for n in nodes)
                assert to_source < to_target
                checked += 1
    assert checked > 60


def test_a_new_encoder_learns(tmp_path):
    losses = []
    encoder, schedule = Encoder({"flowchart": KINDS}, width=64, layers=1), Schedule(steps=60, strokes=40, rate=5e-3)
    train_encoder(
        encoder, [source_of("one", 1, [labelled()])], schedule, tmp_path / "e", lambda _, now: losses.append(now)
    )
    assert losses[-1]["kind"] < losses[0]["kind"] / 2
    assert Encoder.load(tmp_path / "e").config == encoder.config


def test_train_writes_a_whole_model_and_is_repeatable(data, tmp_path):
    for name in "ab":
        call_command("train", "diagrams", "--data", data, "--out", tmp_path / name, "--steps", "2", "--device", "cpu")
    assert load_model(tmp_path / "a").version == bundle_version(tmp_path / "b") != bundle_version()


def test_train_says_when_the_data_has_nothing_to_teach(data, tmp_path):
    with pytest.raises(CommandError, match='No stroke in the data has "corners"'):
        call_command("train", "strokes", "--data", data, "--out", tmp_path / "out", "--steps", "1")


def test_evaluate_reports_every_variant_and_draws_the_failures(data, tmp_path, capsys):
    call_command("evaluate", "diagrams", "--data", data, "--out", tmp_path)
    printed = capsys.readouterr().out
    assert all(
        words in printed for words in ("no MSVM", "no arrowhead detector", "Candidate recall", "classification %")
    )
    assert (tmp_path / "failures-data.png").read_bytes().startswith(b"\x89PNG")


def test_an_extended_encoder_answers_as_before_and_has_the_new_kind():
    old = Encoder({"flowchart": ["process", "arrow", "text"]}, width=32, layers=1).eval()
    kinds = {"automaton": ["state"], "flowchart": ["text", "document", "process", "arrow"]}
    new = old.extended(kinds, lambda domain, kind: "process")
    graph = graph_of(collate([make_example(labelled(), KINDS)], ["flowchart"]))
    before, after = old(graph), new(graph)
    assert torch.allclose(after.kinds[:, 1, [2, 3, 0]], before.kinds[:, 0], atol=1e-5)
    assert torch.allclose(after.kinds[:, 1, 1], before.kinds[:, 0, 0] - NEW_KIND, atol=1e-5)
    assert torch.allclose(after.links[:, :, 1], before.links[:, :, 0], atol=1e-5)


@pytest.mark.parametrize("domain", ["flowchart", "automaton"])
def test_placed_nodes_keep_a_drawings_truth(domain):
    rng = np.random.default_rng(4)
    drawn = synthetic.drawing(domain, rng)
    placed = as_placed(drawn, rng)
    assert placed["strokes"] != drawn["strokes"]
    assert sorted(row for s in placed["symbols"] for row in s["strokes"]) == list(range(len(placed["strokes"])))
    assert same_diagram(drawn, placed)
