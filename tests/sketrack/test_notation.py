"""The rarer shapes and lines, on exact ink that no composer made."""

import numpy as np
import pytest

from recognition import recognize
from recognition.domains import DOMAINS
from recognition.training.compose import synthetic
from recognition.training.metrics import Tally, count
from tests.sketrack import ink
from tests.sketrack.ink import arc, holder, stroke


def between_boxes(*line):
    """The line's strokes come last."""
    return recognize({"domain": "flowchart", "strokes": [ink.box(0, 0), ink.box(360, 0), *line]})


SHAFT, HEAD = ink.arrow((163, 35), (357, 35))
BACK = ink.arrow((357, 35), (163, 35))[1]
DASHES = [stroke((x, 35), (x + 16, 35), seed=x) for x in range(165, 345, 29)]
HOLLOW = [stroke((163, 35), (341, 35)), stroke((341, 26), (357, 35), (341, 44), (341, 26), step=3)]


@pytest.mark.parametrize(
    ("line", "heads", "dashed"),
    [
        ([SHAFT], 0, False),
        ([SHAFT, HEAD], 1, False),
        ([SHAFT, HEAD, BACK], 2, False),
        (DASHES, 0, True),
        ([*DASHES, HEAD], 1, True),
        (HOLLOW, 1, False),
    ],
)
def test_a_line_has_its_heads_and_dashes(line, heads, dashed):
    left, right, arrow = between_boxes(*line)["symbols"]
    assert (arrow["kind"], arrow["heads"], arrow["dashed"]) == ("arrow", heads, dashed)
    ends = [arrow["source"], arrow["target"]]
    assert (ends if heads == 1 else sorted(ends)) == [left["id"], right["id"]]
    assert np.ptp([x for x, _ in arrow["path"]]) > 160


def test_arrows_end_to_end_are_one_bent_arrow():
    legs = [*ink.arrow((163, 35), (440, 35)), *ink.arrow((440, 37), (440, 197))]
    result = recognize({"domain": "flowchart", "strokes": [ink.box(0, 0), *legs, ink.box(360, 200)]})
    first, arrow, second = result["symbols"]
    assert (arrow["strokes"], arrow["source"], arrow["target"]) == ([1, 2, 3, 4], first["id"], second["id"])
    assert arrow["path"][-1] == pytest.approx([440, 197], abs=6)


WAVE = [(x, 225 + 9 * np.sin(x / 160 * 2 * np.pi)) for x in range(0, 161, 8)]
SHAPES = {
    "document": [stroke(WAVE[0], (0, 150), (160, 150), WAVE[-1]), stroke(*WAVE)],
    "database": [
        stroke(*arc(80, 164, 55, 14, 0, 360)),
        stroke((25, 164), *arc(80, 250, 55, 14, 180, 0), (135, 164)),
    ],
    "subroutine": [ink.box(0, 150), stroke((16, 151), (16, 219)), stroke((144, 151), (144, 219))],
    "preparation": [stroke((25, 150), (135, 150), (165, 185), (135, 220), (25, 220), (-5, 185), (24, 151))],
}


@pytest.mark.parametrize("kind", SHAPES)
def test_the_rarer_shapes_are_known(kind):
    strokes = [ink.box(0, 0), *ink.arrow((80, 72), (80, 148)), *SHAPES[kind]]
    _, arrow, node = recognize({"domain": "flowchart", "strokes": strokes})["symbols"]
    assert (node["kind"], arrow["target"]) == (kind, node["id"])


def test_a_shallow_wave_within_one_stroke_is_at_least_a_plausible_document():
    strokes = [ink.box(0, 0), *ink.arrow((80, 72), (80, 148)), stroke((0, 150), *WAVE, (160, 150), (2, 150))]
    node = holder(recognize({"domain": "flowchart", "strokes": strokes}), 3)
    assert {each["kind"]: each["confidence"] for each in (node, *node["alternatives"])}["document"] > 0.08


@pytest.mark.parametrize("placed", [False, True])
def test_a_frame_holds_nodes_and_lets_an_arrow_through(placed):
    drawing = ink.three_nodes()
    if placed:
        drawing["placed"] = [{"id": "f", "kind": "group", "box": [-40, 110, 200, 430]}]
    else:
        drawing["strokes"].append({"id": "f", **ink.box(-40, 110, 240, 320)})
    symbols = {symbol["id"]: symbol for symbol in recognize(drawing)["symbols"]}
    assert [symbols[name]["kind"] for name in ("sf", "sk3", "sk6")] == ["group", "decision", "process"]
    assert (symbols["sk1"]["source"], symbols["sk1"]["target"]) == ("sk0", "sk3")


@pytest.mark.parametrize(
    ("wedge", "clock"),
    [
        ([(0, 78), (16, 88), (0, 98)], [(-60, 88), (0, 88)]),
        ([(34, 0), (45, 16), (56, 0)], [(45, -50), (45, 0)]),
        ([(34, 120), (45, 104), (56, 120)], [(45, 170), (45, 120)]),
    ],
)
def test_a_flip_flop_is_a_block_with_its_wedge(wedge, clock):
    wires = [stroke((-60, 30), (0, 30)), stroke((90, 30), (150, 30)), stroke(*clock)]
    result = recognize({"domain": "circuit", "strokes": [ink.box(0, 0, 90, 120), stroke(*wedge, step=3), *wires]})
    assert holder(result, 0)["strokes"] == [0, 1]
    assert holder(result, 0)["kind"] not in ("and", "or", "not", "pin", "wire", "text", "other")


def test_a_transition_with_no_head_is_not_sure():
    states = [stroke(*arc(x, 0, 40, 40, -90, 280)) for x in (0, 220)]
    strokes = [*states, *ink.arrow((-110, 0), (-42, 0)), stroke((42, 0), (178, 0))]
    label = {"id": "a", "type": "label", "strokes": ["4"], "text": "a"}
    result = recognize({"domain": "automaton", "strokes": strokes, "corrections": [label]})
    assert holder(result, 4)["heads"] == 0
    assert holder(result, 4)["id"] in [
        name for asked in result["diagrams"][0]["questions"] for name in asked["symbols"]
    ]


@pytest.mark.parametrize("domain", DOMAINS)
def test_drawings_in_the_whole_notation_are_recognised_with_their_doubts(domain):
    rng, tally = np.random.default_rng(2), Tally()
    for truth in (synthetic.drawing(domain, rng, wide=True) for _ in range(6)):
        result = recognize(truth)
        count(truth, result, tally)
        names = {symbol["id"] for symbol in result["symbols"]}
        for symbol in result["symbols"]:
            links = [*symbol.get("other_ends", []), *symbol.get("other_owners", [])]
            assert {link[key] for link in links for key in link if key != "confidence"} <= names
            assert sum(other["confidence"] for other in (*links, *symbol.get("alternatives", []))) <= 1.005
    assert tally.percent("symbol_recall") > 88


@pytest.mark.parametrize("kind", ["process", "decision", *SHAPES])
def test_an_ink_arrow_runs_between_placed_shapes(kind):
    placed = [{"id": name, "kind": kind, "box": [x, 0, x + 160, 70]} for name, x in (("a", 0), ("b", 360))]
    placed.append({"id": "back", "kind": "arrow", "source": "b", "target": "a", "path": [[440, 150], [80, 150]]})
    symbols = {s["id"]: s for s in recognize({"strokes": [SHAFT, HEAD], "placed": placed})["symbols"]}
    assert [symbols["s0"][key] for key in ("kind", "source", "target", "heads")] == ["arrow", "sa", "sb", 1]
    assert (symbols["sback"]["heads"], symbols["sback"].get("other_styles")) == (1, None)
