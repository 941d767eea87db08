import numpy as np
import pytest

from recognition import recognize
from recognition.board.islands import SMALL_BOARD, find_islands
from recognition.ink.cache import Cache
from recognition.ink.geometry import at_fractions, points_of
from recognition.model import shipped_model
from recognition.sketrack.neighbours import PLACES, sample
from recognition.sketrack.recogniser import Recogniser
from recognition.training.compose import synthetic
from recognition.training.compose.tiling import tiled
from tests.sketrack.ink import holder


def drawings(domain):
    """Enough to make a board, each too large to be left with a neighbour."""
    found, rng = [], np.random.default_rng(0)
    while sum(len(drawing["strokes"]) for drawing in found) <= SMALL_BOARD + 20:
        drawing = synthetic.drawing(domain, rng)
        found += [drawing] if 55 < len(drawing["strokes"]) < 100 else []
    return found


def board_of(charts):
    return {"strokes": [{**s, "id": f"k{n}"} for n, s in enumerate(tiled(charts, gap=2)["strokes"])]}


@pytest.fixture(scope="module")
def charts():
    return drawings("flowchart")


def islands_of(board, ties=()):
    return find_islands([points_of(stroke) for stroke in board["strokes"]], ties)


@pytest.mark.parametrize("scale", [1, 1e-3, 1e4])
def test_each_chart_of_a_board_is_an_island(charts, scale):
    lines = [points_of(stroke) * scale for stroke in board_of(charts)["strokes"]]
    assert [len(island) for island in find_islands(lines)] == [len(chart["strokes"]) for chart in charts]


def test_tied_strokes_share_an_island(charts):
    board = board_of(charts)
    last = len(board["strokes"]) - 1
    islands = islands_of(board, [(0, last)])
    assert len(islands) == len(charts) - 1
    assert {0, last} <= set(islands[0])


def test_a_chart_on_a_board_comes_out_as_it_does_alone(charts):
    board = board_of(charts)
    result, last = recognize(board), islands_of(board)[-1]
    alone = recognize({"strokes": [board["strokes"][index] for index in last]})
    assert result["domain"] == "flowchart"
    assert sorted(s for symbol in result["symbols"] for s in symbol["strokes"]) == list(range(len(board["strokes"])))
    for symbol in alone["symbols"]:
        [twin] = [other for other in result["symbols"] if other["id"] == symbol["id"]]
        assert twin["strokes"] == [last[index] for index in symbol["strokes"]]
        assert all(twin.get(key) == symbol.get(key) for key in ("kind", "source", "target", "owner", "text"))
    assert all(figure in result["tidy"]["figures"] for figure in alone["tidy"]["figures"])


@pytest.mark.parametrize("domain", ["flowchart", "automaton", "circuit"])
def test_one_more_stroke_studies_one_island_and_gives_what_starting_afresh_gives(domain, monkeypatch):
    board = board_of(drawings(domain))
    shipped_model().forget()
    before = recognize({"strokes": board["strokes"][:-1]})
    studied, study = [], Recogniser.study
    monkeypatch.setattr(Recogniser, "study", lambda self, ink, *rest: studied.append(ink) or study(self, ink, *rest))
    grown = recognize({"strokes": [*before["strokes"], board["strokes"][-1]]}, reuse=True)
    assert all(len(ink) <= len(islands_of(board)[-1]) for ink in studied)
    shipped_model().forget()
    afresh = recognize(board)
    assert grown["domain"] == afresh["domain"] == domain
    keys = ("id", "kind", "strokes", "source", "target", "owner", "text")
    assert [[*map(s.get, keys)] for s in grown["symbols"]] == [[*map(s.get, keys)] for s in afresh["symbols"]]


def test_corrections_hold_on_a_board_that_was_recognised_before(charts):
    board = board_of(charts)
    recognize(board)
    last = len(board["strokes"]) - 1
    at = [board["strokes"][last]["x"][0], board["strokes"][last]["y"][0]]
    board["domain"] = "flowchart"
    board["corrections"] = [
        {"id": "a", "type": "symbol", "kind": "other", "strokes": ["k0", f"k{last}"]},
        {"id": "b", "type": "label", "text": "a note", "at": at, "strokes": []},
        {"id": "c", "type": "symbol", "kind": "nand", "strokes": ["k1"]},
    ]
    result = recognize(board)
    assert (holder(result, 0)["kind"], holder(result, 0)["strokes"]) == ("other", [0, last])
    assert [caption["text"] for caption in result["tidy"]["captions"]].count("a note") == 1
    assert [correction["lapsed"] for correction in result["corrections"]] == [False, False, True]


def test_lines_sampled_together_are_as_each_is_alone():
    rng = np.random.default_rng(0)
    lines = [rng.normal(size=(count, 2)) * size for count, size in ((9, 1e9), (1, 1), (30, 1e-3), (2, 1), (5, 0))]
    for line, samples in zip(lines, sample(lines), strict=True):
        assert samples == pytest.approx(at_fractions(line, PLACES), abs=1e-9 * np.abs(line).max())


def test_the_cache_drops_its_oldest_values_by_weight():
    cache = Cache(10)
    for key in (b"a", b"b", b"a", b"c"):
        cache.one(key, lambda: "kept", weight=4)
    assert cache.many([b"a", b"b", b"c"], lambda places: ["new"] * len(places)) == ["kept", "new", "kept"]
