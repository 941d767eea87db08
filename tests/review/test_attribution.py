from copy import deepcopy

import pytest

from recognition.training.adapt.compare import Row, objections
from recognition.training.attribution import differences, kinds_checked

LINE = {"corners": [], "tangents": [], "primitives": [{"kind": "line", "start": 0, "end": 1}]}
TRUTH = {
    "domain": "flowchart",
    "strokes": [{"x": [0, 1], "y": [0, 1], **(LINE if index == 0 else {})} for index in range(5)],
    "symbols": [
        {"id": "a", "kind": "process", "strokes": [0, 1]},
        {"id": "b", "kind": "decision", "strokes": [2]},
        {"id": "c", "kind": "arrow", "strokes": [3], "source": "a", "corrected": True},
        {"id": "d", "kind": "text", "strokes": [4], "text": "n = 1", "owner": "a"},
    ],
}


@pytest.mark.parametrize(
    ("part", "place", "change", "expected"),
    [
        ("symbols", 3, {"text": "N=1"}, []),
        ("symbols", 1, {"kind": "text"}, [("text separation", "Decision was taken for Text.")]),
        ("symbols", 1, {"kind": "data"}, [("classification", "Decision was taken for Input or output.")]),
        ("symbols", 2, {"source": "b"}, [("structure", "Arrow had the wrong ends.")]),
        ("symbols", 2, {"target": "b"}, [("structure", "Arrow had the wrong ends.")]),
        ("symbols", 3, {"owner": "b"}, [("structure", "The label was given to the wrong symbol.")]),
        ("symbols", 3, {"text": "h=1"}, [("reading", "“n = 1” was read as “h=1”.")]),
        ("strokes", 0, {"corners": [0.5]}, [("corners", "Corners and tangent points: 0 and 0, found as 1 and 0.")]),
        ("strokes", 1, {"corners": [0.5]}, []),
        (
            "strokes",
            0,
            {"primitives": [{"kind": "arc", "start": 0, "end": 1}]},
            [("corners", "A line was taken for a curve, or a curve for a line.")],
        ),
    ],
)
def test_each_error_is_blamed_on_its_stage(part, place, change, expected):
    result = deepcopy(TRUTH)
    result[part][place] |= change
    assert [(each.stage, each.sentence) for each in differences(TRUTH, result)] == expected


def test_a_split_symbol_is_one_error_of_segmentation():
    result = deepcopy(TRUTH)
    result["symbols"][0]["strokes"] = [0]
    result["symbols"].append({"id": "e", "kind": "arrow", "strokes": [1]})
    assert [(each.stage, each.strokes) for each in differences(TRUTH, result)] == [("segmentation", (0, 1))]


def test_a_diagram_taken_for_shapes_has_every_symbol_wrong():
    assert len(differences(TRUTH, {**TRUTH, "symbols": []})) == kinds_checked(TRUTH).total() - 1 == 4


@pytest.mark.parametrize(
    ("held_out", "training", "circuits", "flowcharts", "shipped", "objection"),
    [
        (10, 9, 15, 10, None, None),
        (9, 10, 10, 10, None, None),
        (11, 0, 0, 0, None, "held-out"),
        (9, 11, 10, 10, None, "own training cases"),
        (10, 10, 0, 0, None, "no fewer errors"),
        (0, 0, 13, 13, None, "0.6 points on the reference set;"),
        (0, 0, 18, 2, None, "reference set's circuit symbols"),
        (0, 0, 12, 10, 16, "below the shipped model"),
    ],
)
def test_a_candidate_must_gain_on_the_cases_and_lose_nowhere(
    held_out, training, circuits, flowcharts, shipped, objection
):
    rows = [
        Row("held-out", "circuit", "symbols", 100, 10, held_out),
        Row("training", "circuit", "symbols", 100, 10, training),
        Row("reference", "circuit", "symbols", 500, 10, circuits),
        Row("reference", "flowchart", "symbols", 500, 10, flowcharts),
    ]
    found = objections(rows, shipped)
    assert [objection in sentence for sentence in found] == ([True] if objection else [])
