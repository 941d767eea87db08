import copy
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition import DamagedModelError, InkError, load_model, recognize
from recognition.domains import DOMAINS
from recognition.model import SHIPPED, bundle_version, shipped_model
from recognition.pipeline import DOMAIN_NAMES
from recognition.training.compose import synthetic
from recognition.training.corpus import load, set_aside
from recognition.training.metrics import Tally, count
from tests.sketrack import ink
from tests.sketrack.ink import holder, structure


def test_a_small_flowchart_comes_out_whole():
    result = recognize(ink.three_nodes())
    assert [(s["kind"], s["strokes"], s.get("source"), s.get("target")) for s in result["symbols"]] == [
        ("process", [0], None, None),
        ("arrow", [1, 2], "sk0", "sk3"),
        ("decision", [3], None, None),
        ("arrow", [4, 5], "sk3", "sk6"),
        ("process", [6], None, None),
    ]
    assert all(0 < s["confidence"] <= 1 and s["alternatives"] for s in result["symbols"])
    assert result["model"] == bundle_version()


@pytest.mark.parametrize("domain", ["flowchart", "auto"])
@pytest.mark.parametrize(
    ("strokes", "kind"),
    [
        ([ink.box(0, 0)], "process"),
        ([ink.box(0, 0, 80, 80)], "process"),
        ([ink.diamond(0, 0)], "decision"),
        (ink.arrow((0, 0), (0, 90)), "arrow"),
    ],
)
def test_one_lone_symbol_is_right(strokes, kind, domain):
    assert [symbol["kind"] for symbol in recognize({"domain": domain, "strokes": strokes})["symbols"]] == [kind]


@pytest.mark.parametrize("end", [70, 80, 110])
def test_a_box_begun_in_the_middle_of_a_side_is_a_box(end):
    box = ink.stroke((80, 0), (160, 0), (160, 70), (0, 70), (0, 0), (end, 0))
    assert recognize({"domain": "flowchart", "strokes": [box]})["symbols"][0]["kind"] == "process"


@pytest.mark.parametrize("begun", [[(80, 330), (0, 380)], [(0, 380), (80, 330), (160, 380)], [(0, 330), (160, 330)]])
def test_the_first_stroke_of_a_node_leaves_the_arrow_before_it_alone(begun):
    drawing = ink.three_nodes()
    drawing["strokes"][6] = {"id": "k6", **ink.stroke(*begun)}
    assert holder(recognize(drawing), 4)["strokes"] == [4, 5]


@pytest.mark.parametrize("tip", [(90, 0), (-90, 0), (0, 90), (0, -90)])
def test_a_lone_arrow_points_at_its_head_however_the_shaft_was_drawn(tip):
    shaft, head = ink.arrow((0, 0), tip)
    for strokes in ([shaft, head], [ink.backwards(shaft), head], [head, shaft]):
        (arrow,) = recognize({"domain": "flowchart", "strokes": strokes})["symbols"]
        assert arrow["path"][-1] == pytest.approx(tip, abs=4)


@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (0.1, -1000), (1e5, 3e9)])
def test_units_and_position_do_not_matter(scale, shift):
    drawing = synthetic.drawing("flowchart", np.random.default_rng(3))
    moved = [{axis: [v * scale + shift for v in stroke[axis]] for axis in "xy"} for stroke in drawing["strokes"]]
    assert structure(recognize({"domain": "flowchart", "strokes": moved})) == structure(recognize(drawing))


def test_a_box_and_its_arrow_in_one_stroke_are_split():
    joined = ink.stroke((80, 70), (0, 70), (0, 0), (160, 0), (160, 70), (80, 70), (80, 158))
    strokes = [joined, ink.arrow((80, 70), (80, 158))[1], ink.box(0, 160)]
    first, arrow, second = recognize({"domain": "flowchart", "strokes": strokes})["symbols"]
    assert (first["kind"], first["strokes"], arrow["strokes"]) == ("process", [0], [1])
    assert (arrow["source"], arrow["target"]) == (first["id"], second["id"])
    assert first["spans"][0]["end"] == arrow["spans"][0]["start"] == pytest.approx(460 / 548, abs=0.03)


@pytest.mark.parametrize("domain", DOMAINS)
def test_generated_drawings_are_recognised_and_choose_their_domain(domain):
    rng, tally = np.random.default_rng(1), Tally()
    for truth in (synthetic.drawing(domain, rng, tool=tool) for tool in ("pen", "mouse") * 4):
        result = recognize({"strokes": truth["strokes"]})
        tally.add("domain", result["domain"] == domain)
        count(truth, result, tally)
    assert tally.percent("domain") > 85 and tally.percent("symbol_recall") > 90


def test_real_flowcharts_by_unseen_writers_are_recognised(corpus):
    tally = Tally()
    for truth in [drawing for drawing in load("flowcharts/fca-train") if set_aside(drawing)][::3]:
        count(truth, recognize(truth), tally)
    assert tally.percent("symbol_recall") > 95 and tally.percent("diagrams_right") > 75


coordinates = st.sampled_from([0, 1, 1, 5, 40, -3, 1e-30, 1e-9, 1e12]) | st.floats(-500, 500)
strokes = st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=6).map(
    lambda points: {"x": [x for x, _ in points], "y": [y for _, y in points]}
)


@settings(max_examples=120)
@given(st.lists(strokes, max_size=7), st.sampled_from(DOMAIN_NAMES))
def test_any_ink_gives_a_valid_result_and_is_left_untouched(lines, domain):
    document = {"domain": domain, "strokes": lines}
    before = copy.deepcopy(document)
    result = recognize(document)
    json.dumps(result, allow_nan=False)
    assert document == before
    assert [{"x": s["x"], "y": s["y"]} for s in result["strokes"]] == lines
    assert all(s["primitives"][0]["start"] == 0 and s["primitives"][-1]["end"] == 1 for s in result["strokes"])
    if domain != "shapes":
        assert sorted(s for symbol in result["symbols"] for s in symbol["strokes"]) == list(range(len(lines)))


@settings(max_examples=9)
@given(st.integers(0, 10**6), st.sampled_from(list(DOMAINS)), st.integers(1, 4))
def test_one_more_stroke_gives_what_starting_afresh_gives(seed, domain, added):
    lines = synthetic.drawing(domain, np.random.default_rng(seed))["strokes"]
    kept = []
    for size in range(max(1, len(lines) - added), len(lines) + 1):
        result = recognize({"domain": domain, "strokes": kept + lines[len(kept) : size]}, reuse=True)
        kept = result["strokes"]
    shipped_model().forget()
    assert structure(result) == structure(recognize({"domain": domain, "strokes": lines}))


def test_ink_far_away_changes_nothing():
    drawing = ink.three_nodes()
    alone = recognize(drawing)["symbols"]
    drawing["strokes"] += [ink.diamond(5000, 0), *ink.arrow((5080, 102), (5080, 190))]
    together = recognize(drawing)
    assert structure(together)[: len(alone)] == structure({"symbols": alone})
    assert holder(together, 3)["confidence"] == pytest.approx(alone[2]["confidence"], abs=0.002)


def test_an_unknown_domain_is_named():
    with pytest.raises(InkError, match="no domain 'uml'"):
        recognize({"domain": "uml", "strokes": []})


def test_a_damaged_model_is_refused(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / "encoder.safetensors").write_bytes((folder / "encoder.safetensors").read_bytes()[:-9])
    with pytest.raises(DamagedModelError, match="damaged"):
        load_model(folder, expect=bundle_version())
    with pytest.raises(DamagedModelError, match="cannot be loaded"):
        load_model(folder)


def test_the_library_needs_neither_django_nor_torch_to_import():
    code = "import sys, recognition; sys.exit(len({'django', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("domain", DOMAINS)
def test_a_gpu_agrees_with_the_cpu(domain):
    cpu, gpu = load_model(device="cpu"), load_model(device="cuda")
    for seed in range(5):
        drawing = synthetic.drawing(domain, np.random.default_rng(seed))
        ours, theirs = recognize(drawing, cpu), recognize(drawing, gpu)
        assert structure(ours) == structure(theirs)
        for a, b in zip(ours["strokes"], theirs["strokes"], strict=True):
            assert a["corners"] == pytest.approx(b["corners"], abs=0.01)
