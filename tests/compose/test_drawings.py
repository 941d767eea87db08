import json

import numpy as np
import pytest

from recognition.ink.geometry import bounds, cut, length, points_of, resample
from recognition.training.compose import automata, flowcharts
from recognition.training.compose.synthetic import drawing, joined

NODES = {
    "flowchart": {"process", "decision", "data", "terminator", "connection"},
    "automaton": {"state", "final_state"},
}


@pytest.fixture(scope="module", params=[(domain, tool) for domain in NODES for tool in ("pen", "mouse")], ids="-".join)
def drawings(request):
    domain, tool = request.param
    return [drawing(domain, np.random.default_rng(seed), tool=tool) for seed in range(60)]


def ink(document, symbol):
    return np.concatenate([resample(points_of(document["strokes"][index]), 60) for index in symbol["strokes"]])


def distance(a, b):
    return np.linalg.norm(np.reshape(a, (-1, 1, 2)) - b, axis=2).min()


def by_id(document):
    return {symbol["id"]: symbol for symbol in document["symbols"]}


def assert_well_formed(document):
    json.dumps(document, allow_nan=False)
    assert all(len(stroke["x"]) == len(stroke["y"]) > 0 for stroke in document["strokes"])
    claimed = sorted(index for symbol in document["symbols"] for index in symbol["strokes"])
    assert claimed == list(range(len(document["strokes"])))
    symbols = by_id(document)
    assert len(symbols) == len(document["symbols"])
    for symbol in symbols.values():
        assert all(
            symbols[symbol[end]]["kind"] in NODES[document["domain"]] for end in ("source", "target") if end in symbol
        )
        assert symbols[symbol.get("owner", symbol["id"])]
        assert bool(symbol.get("text")) == (symbol["kind"] == "text")


def test_every_stroke_is_in_one_symbol_and_every_reference_resolves(drawings):
    for document in drawings:
        assert_well_formed(document)


def test_every_kind_is_drawn(drawings):
    domain = drawings[0]["domain"]
    connectors = {"arrow", "initial_arrow"} if domain == "automaton" else {"arrow"}
    kinds = {symbol["kind"] for document in drawings for symbol in document["symbols"]}
    assert kinds | {"other"} == NODES[domain] | connectors | {"text", "other"}


def test_arrows_run_from_their_source_to_their_target_or_to_an_arrow_that_does(drawings):
    right = []
    for document in drawings:
        symbols = by_id(document)
        nodes = {name: ink(document, s) for name, s in symbols.items() if s["kind"] in NODES[document["domain"]]}
        arrows = [symbol for symbol in symbols.values() if "source" in symbol]
        for arrow in arrows:
            tail, tip = arrow["path"][0], arrow["path"][-1]
            source, target = (min(nodes, key=lambda name: distance(end, nodes[name])) for end in (tail, tip))
            hosts = [other for other in arrows if other is not arrow and other["target"] == arrow["target"]]
            merges = any(distance(tip, ink(document, host)) < 20 for host in hosts)
            right.append(source == arrow["source"] and (target == arrow["target"] or merges))
    assert np.mean(right) > 0.99


def test_labels_are_inside_their_node_or_nearest_to_their_arrow(drawings):
    beside = []
    for document in drawings:
        symbols = by_id(document)
        arrows = {name: ink(document, symbol) for name, symbol in symbols.items() if "path" in symbol}
        for label in (symbol for symbol in symbols.values() if "owner" in symbol):
            writing = ink(document, label)[::6]
            if label["owner"] in arrows:
                beside.append(min(arrows, key=lambda name: distance(writing, arrows[name])) == label["owner"])
            else:
                left, top, right, bottom = bounds([ink(document, symbols[label["owner"]])])
                x, y = writing.mean(axis=0)
                assert left < x < right and top < y < bottom
    assert np.mean(beside) > 0.95


def test_orders_and_arrowheads_vary(drawings):
    symbols = [(symbol, by_id(document)) for document in drawings for symbol in document["symbols"]]
    arrows = [symbol["strokes"] for symbol, _ in symbols if symbol["kind"] == "arrow"]
    assert {1, 2, 3} <= {len(strokes) for strokes in arrows}
    assert 0 < np.mean([strokes[-1] - strokes[0] >= len(strokes) for strokes in arrows]) < 0.3
    label_first = [s["strokes"][0] < others[s["owner"]]["strokes"][0] for s, others in symbols if "owner" in s]
    assert 0.05 < np.mean(label_first) < 0.5


@pytest.mark.parametrize("domain", NODES)
def test_a_seed_fixes_the_drawing(domain):
    first, again, other = (drawing(domain, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_mouse_reports_whole_pixels():
    document = drawing("flowchart", np.random.default_rng(0), tool="mouse")
    assert all(value == round(value) for stroke in document["strokes"] for value in stroke["x"] + stroke["y"])


@pytest.mark.parametrize(("domain", "tool", "named"), [("map", "pen", "'map'"), ("flowchart", "brush", "'brush'")])
def test_an_unknown_domain_or_tool_is_named(domain, tool, named):
    with pytest.raises(ValueError, match=named):
        drawing(domain, np.random.default_rng(0), tool=tool)


def test_a_joined_stroke_is_split_between_a_node_and_its_arrow(drawings):
    changed = 0
    for seed, document in enumerate(drawings[:20]):
        before = json.dumps(document)
        result = joined(document, np.random.default_rng(seed))
        assert json.dumps(document) == before
        assert_well_formed(result)
        if result == document:
            continue
        changed += 1
        node, arrow = sorted((s for s in result["symbols"] if "spans" in s), key=lambda s: s["spans"][0]["start"])
        (first,), (second,) = node["spans"], arrow["spans"]
        assert arrow["source"] == node["id"]
        assert first["stroke"] == second["stroke"]
        assert first["start"] == 0 < first["end"] == second["start"] < second["end"] == 1
        assert first["stroke"] in (node if first["end"] >= 0.5 else arrow)["strokes"]
        assert len(result["strokes"]) == len(document["strokes"]) - 1
        shared, outline = points_of(result["strokes"][first["stroke"]]), ink(document, by_id(document)[node["id"]])
        assert max(distance(point, outline) for point in cut(shared, 0, first["end"])) < length(outline) / 40
    assert changed >= 10


def test_a_gate_runs_on_into_its_wire():
    gate = {"x": [0, 0, 30, 40, 30, 0], "y": [0, 40, 35, 20, 5, 0]}
    symbols = [{"id": "wire", "kind": "wire", "strokes": [0]}, {"id": "gate", "kind": "and", "strokes": [1]}]
    document = {"domain": "circuit", "strokes": [{"x": [90, 41], "y": [20, 20]}, gate], "symbols": symbols}
    result = joined(document, np.random.default_rng(0))
    assert [symbol["strokes"] for symbol in result["symbols"]] == [[], [0]]
    assert result["strokes"][0]["x"][-1] == 90


@pytest.mark.parametrize("composer", [automata, flowcharts])
def test_real_ink_composes_too(composer, pool):
    for seed in range(40):
        assert_well_formed(composer.compose(pool, np.random.default_rng(seed)))
