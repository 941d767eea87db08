"""What a page truly shows, and whether a recognised diagram means the same. The corpus's README has the format."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import permutations
from typing import Any, cast

import networkx as nx
import numpy as np
from automata.fa.nfa import NFA

from recognition.domains import DOMAINS
from recognition.domains.base import Json
from recognition.domains.graph import labels_by_owner
from recognition.ink.document import Diagram, Document, Logic

MOST_INPUTS = 8
"""Every order of a circuit's inputs is tried."""


def truths(page: Document) -> list[Json]:
    """Its `truth`, or else the one diagram that its `logic` or its `symbols` describe."""
    if "truth" in page:
        return list(cast(Any, page)["truth"])
    if "logic" in page:
        return [{"type": "logic", **page["logic"]}]
    if page.get("domain") not in ("flowchart", "automaton") or "symbols" not in page:
        return []
    texts = {owner: "".join(s.get("text", "") for s in labels) for owner, labels in labels_by_owner(page).items()}
    notation = DOMAINS[page["domain"]]
    nodes = [(s["id"], s["kind"], texts.get(s["id"], "")) for s in page["symbols"] if s["kind"] in notation.nodes]
    arrows = [
        (s.get("source"), s.get("target"), texts.get(s["id"], ""))
        for s in page["symbols"]
        if s["kind"] in notation.arrows
    ]
    if page["domain"] == "flowchart":
        whole = all(source and target for source, target, _ in arrows)
        return [{"type": "flowchart", "nodes": nodes, "arrows": arrows}] if whole else []
    machine = {
        "type": "finite",
        "initial": [target for source, target, _ in arrows if not source],
        "finals": [name for name, kind, _ in nodes if kind == "final_state"],
        "transitions": [(a, b, symbol.strip()) for a, b, text in arrows if a for symbol in text.split(",")],
    }
    return [machine]


def is_right(truth: Json, diagram: Diagram) -> bool:
    """The names of states and ports do not count, nor do a circuit's further outputs, nor case and accents."""
    if truth["type"] == "logic":
        return "logic" in diagram and _same_tables(cast(Logic, truth), diagram["logic"])
    if truth["type"] == "flowchart":
        return "program" in diagram and _alike(_chart(truth), _chart(_as_chart_truth(diagram["program"])))
    if diagram["type"] != truth["type"]:
        return False
    found = _as_machine_truth(diagram["automaton"])
    if truth["type"] == "finite" and truth["initial"]:
        symbols = {move[2] for machine in (truth, found) for move in machine["transitions"]} - {""}
        return bool(_acceptor(truth, symbols) == _acceptor(found, symbols))
    return _alike(_machine(truth), _machine(found))


def _same_tables(truth: Logic, found: Logic) -> bool:
    count = len(truth["inputs"])
    if len(found["inputs"]) != count or count > MOST_INPUTS:
        return False
    cubes = [np.array(list(table)).reshape((2,) * count) for table in found["outputs"].values()]
    wanted = Counter(truth["outputs"].values())
    return any(
        not wanted - Counter("".join(cube.transpose(order).flat) for cube in cubes)
        for order in permutations(range(count))
    )


def _graph(nodes: Mapping[Any, Hashable], edges: Iterable[tuple[Any, Any, Hashable]]) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.add_nodes_from((name, {"marks": marks}) for name, marks in nodes.items())
    labels: defaultdict[tuple[Any, Any], Counter[Hashable]] = defaultdict(Counter)
    for source, target, label in edges:
        labels[source or "nothing", target or "nothing"][label] += 1
    graph.add_edges_from((*ends, {"marks": marks}) for ends, marks in labels.items())
    return graph


def _alike(first: nx.DiGraph, second: nx.DiGraph) -> bool:
    return bool(nx.is_isomorphic(first, second, node_match=dict.__eq__, edge_match=dict.__eq__))


def _letters(text: str) -> str:
    return "".join(
        c for c in unicodedata.normalize("NFD", text.lower()) if not (c.isspace() or unicodedata.combining(c))
    )


def _as_chart_truth(chart: Json) -> Json:
    looks = {0: ["line"], 1: [], 2: ["both"]}
    return {
        "nodes": [(node["id"], node["kind"], node["text"]) for node in chart["nodes"]],
        "arrows": [
            (a.get("source"), a.get("target"), a["text"], " ".join(["dashed"] * a["dashed"] + looks[a["heads"]]))
            for a in chart["arrows"]
        ],
    }


def _chart(chart: Json) -> nx.DiGraph:
    edges = []
    for source, target, text, *rest in chart["arrows"]:
        look = frozenset(" ".join(rest).split())
        ways = [(source, target), (target, source)] if look & {"line", "both"} else [(source, target)]
        edges += [(a, b, (_letters(text), look)) for a, b in ways]
    return _graph({name: (kind, _letters(text)) for name, kind, text in chart["nodes"]}, edges)


def _as_machine_truth(machine: Json) -> Json:
    states = machine["states"]
    return {
        "initial": [state["id"] for state in states if state["initial"]],
        "finals": [state["id"] for state in states if state["final"]],
        "outputs": {state["id"]: state.get("output") for state in states},
        "transitions": [
            (move.get("source"), move.get("target"), *rule)
            for move in machine["transitions"]
            for rule in move.get("rules") or zip(move.get("symbols", ()))
        ],
    }


def _states(machine: Json) -> set[Any]:
    return {*machine["initial"], *machine["finals"], *(end for move in machine["transitions"] for end in move[:2])}


def _machine(machine: Json) -> nx.DiGraph:
    outputs = machine.get("outputs", {})
    marks = {s: (s in machine["initial"], s in machine["finals"], outputs.get(s)) for s in _states(machine) if s}
    return _graph(marks, ((a, b, tuple(rule)) for a, b, *rule in machine["transitions"]))


def _acceptor(machine: Json, symbols: set[str]) -> NFA:
    """State 0 leads to each initial state."""
    number = {state: place for place, state in enumerate(_states(machine), 1)}
    moves: dict[int, dict[str, set[int]]] = {place: {} for place in number.values()}
    moves[0] = {"": {number[state] for state in machine["initial"]}}
    for source, target, symbol in machine["transitions"]:
        moves[number[source]].setdefault(symbol, set()).add(number[target])
    finals = {number[state] for state in machine["finals"]}
    return NFA(states=set(moves), input_symbols=symbols, transitions=moves, initial_state=0, final_states=finals)
