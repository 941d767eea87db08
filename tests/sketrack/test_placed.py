"""Placed symbols, alone and among ink."""

import numpy as np
import pytest

from recognition import InkError, export, recognize, run
from recognition.training.compose import synthetic


def ends_in_b(prefix="", down=0):
    symbols = [
        {"id": "p", "kind": "state", "box": [0, down, 60, down + 60], "text": "p"},
        {"id": "q", "kind": "final_state", "box": [200, down, 260, down + 60]},
        {"id": "in", "kind": "initial_arrow", "target": "p"},
        *({"id": a + b, "kind": "arrow", "source": a, "target": b, "text": "ab"[b == "q"]} for a in "pq" for b in "pq"),
    ]
    return [{k: prefix + v if k in ("id", "source", "target") else v for k, v in s.items()} for s in symbols]


def test_a_placed_automaton_is_sure_and_runs():
    result = recognize({"strokes": [], "placed": ends_in_b()})
    [diagram] = result["diagrams"]
    assert (diagram["domain"], diagram["sure"], result["strokes"]) == ("automaton", True, [])
    assert [s["placed"] for s in result["symbols"] if s["kind"] != "text"] == [s["id"] for s in ends_in_b()]
    assert not any(symbol["strokes"] for symbol in result["symbols"])
    assert run(result, {"regex": "(a|b)*b"})["equivalent"]
    assert b"<svg" in export(result, "svg") and b"<initial" in export(result, "jflap")


def test_corrections_act_on_placed_symbols():
    said = [
        {"id": "1", "type": "symbol", "strokes": ["p"], "kind": "final_state"},
        {"id": "2", "type": "label", "strokes": ["pp"], "text": "c"},
        {"id": "3", "type": "ends", "strokes": ["qp"], "source": ["q"], "target": ["q"]},
        {"id": "4", "type": "symbol", "strokes": ["gone"], "kind": "state"},
    ]
    result = recognize({"strokes": [], "placed": ends_in_b(), "corrections": said})
    assert run(result, {"regex": "c*|c*b(a|b)*"})["equivalent"]
    assert [correction["lapsed"] for correction in result["corrections"]] == [False, False, False, True]


def test_an_arrow_whose_node_is_erased_is_a_problem():
    result = recognize({"strokes": [], "placed": [s for s in ends_in_b() if s["id"] != "q"]})
    assert "The arrow from p points at nothing." in [problem["message"] for problem in result["problems"]]


@pytest.mark.parametrize("domain", ["automaton", "flowchart"])
def test_ink_arrows_and_handwriting_attach_to_placed_nodes(domain):
    truth = next(
        d
        for seed in range(50)
        if 25 < len((d := synthetic.drawing(domain, np.random.default_rng(seed)))["strokes"]) < 70
    )
    drawn = recognize({"domain": domain, "strokes": [{**s, "id": f"k{n}"} for n, s in enumerate(truth["strokes"])]})
    nodes = [s for s in drawn["symbols"] if s["kind"] not in ("arrow", "initial_arrow", "text", "other")]
    gone = {index for node in nodes for index in node["strokes"]}
    placed = [{"id": node["id"][1:], "kind": node["kind"], "box": node["box"]} for node in nodes]
    mixed = recognize({"strokes": [s for n, s in enumerate(drawn["strokes"]) if n not in gone], "placed": placed})

    def links(result):
        return {s["id"]: (s["kind"], s.get("source"), s.get("target"), s.get("owner")) for s in result["symbols"]}

    assert nodes and links(mixed) == links(drawn)


@pytest.mark.parametrize("at, owner", [([130, 60], "spq"), ([230, 30], "sq"), ([130, 400], None)])
def test_typed_text_finds_its_owner(at, owner):
    said = [{"id": "c", "type": "label", "strokes": [], "at": at, "text": "c"}]
    result = recognize({"strokes": [], "placed": [s for s in ends_in_b() if s["id"] != "qp"], "corrections": said})
    assert next(symbol for symbol in result["symbols"] if symbol["id"] == "tc").get("owner") == owner


@pytest.mark.parametrize(
    "placed, message",
    [
        ({"id": "a", "kind": "state"}, "has no place"),
        ({"id": "a", "kind": "state", "box": [9, 0, 0, 9]}, "left, top, right and bottom"),
        ({"id": "a", "kind": "arrow", "target": "b", "heads": 3}, "must be one of 0, 1, 2"),
        ({"id": "0", "kind": "state", "box": [0, 0, 9, 9]}, "have the id '0'"),
    ],
)
def test_a_bad_placed_symbol_is_refused_with_its_cause(placed, message):
    with pytest.raises(InkError, match=message):
        recognize({"strokes": [{"x": [0], "y": [0]}], "placed": [placed]})
