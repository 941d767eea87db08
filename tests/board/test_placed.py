"""Placed symbols are grouped by their connections, with no guess."""

import pytest

from recognition import recognize
from recognition.board.survey import Surveyor
from tests.board.pages import held, said
from tests.programs.charts import placed
from tests.sketrack.test_placed import ends_in_b


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.delattr(Surveyor, "survey")


def page(symbols, *corrections):
    return recognize({"strokes": [], "placed": symbols, "corrections": said(*corrections)})


def ids(symbols):
    return {symbol["id"] for symbol in symbols}


def chart(prefix, left):
    return placed(["(start", "~1", "(end"], prefix=prefix, left=left)


def test_charts_and_automata_side_by_side_are_each_a_sure_diagram():
    parts = [chart("m", -320), chart("n", -170), ends_in_b("a"), ends_in_b("b", down=130)]
    result = page([symbol for part in parts for symbol in part])
    assert held(result) == list(zip(["flowchart"] * 2 + ["automaton"] * 2, map(ids, parts), strict=True))
    assert all(diagram["sure"] for diagram in result["diagrams"])


def test_states_that_nothing_reaches_are_in_the_automaton_however_far_off():
    strays = [{"id": f"x{n}", "kind": "state", "box": [9000 + 99 * n, 0, 9060 + 99 * n, 60]} for n in range(8)]
    symbols = [*ends_in_b(), *strays, {"id": "xx", "kind": "arrow", "source": "x0", "target": "x1", "text": "a"}]
    assert held(page(symbols)) == [("automaton", ids(symbols))]


def test_a_lone_node_joins_the_nearest_chart_of_its_notation_and_not_two():
    box = {"id": "box", "kind": "process", "box": [200, 0, 300, 50]}
    state = {"id": "state", "kind": "state", "box": [150, 100, 190, 140]}
    found = held(page([*chart("m", 0), *chart("n", 330), box, state]))
    assert [strokes for _, strokes in found] == [ids(chart("m", 0)), ids(chart("n", 0)) | {"box"}, {"state"}]


def test_a_frame_holds_its_charts_together():
    symbols = [*chart("m", 0), *chart("n", 900), {"id": "g", "kind": "group", "box": [-20, -20, 1100, 300]}]
    assert held(page(symbols)) == [("flowchart", ids(symbols))]


def test_an_arrow_that_names_no_target_joins_what_it_points_at():
    loose = {"id": "x", "kind": "arrow", "source": "m1", "path": [[895, 115]]}
    assert len(page([*chart("m", 0), *chart("n", 900), loose])["diagrams"]) == 1


@pytest.mark.parametrize("at, name", [([70, -30], "greet"), ([70, -90], "greet"), ([900, 900], None)])
def test_typed_text_over_a_chart_is_its_name_and_far_off_is_a_note(at, name):
    result = page(chart("m", 0), {"type": "label", "strokes": [], "at": at, "text": "greet"})
    [diagram] = result["diagrams"]
    assert diagram.get("name") == name
    assert name or "tc0" not in diagram["symbols"]
    assert "greet" in [caption["text"] for caption in result["tidy"]["captions"]]
