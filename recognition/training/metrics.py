"""Comparing a result with its truth, symbol by symbol, and blaming each error on a stage (SKETRACK's Table 10)."""

from collections import Counter
from dataclasses import dataclass, field

from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.geometry import bounds, points_of

STAGES = ("text separation", "segmentation", "classification", "structure")
WIRE = "wire"
SAME_NODE = 0.8
"""The overlap of boxes at which a node counts as found, even if a small stroke went astray."""


@dataclass(frozen=True)
class Error:
    """A true symbol that was not found as it is."""

    stage: str
    symbol: Symbol
    found: Symbol
    """The symbol that got most of its strokes."""


@dataclass
class Tally:
    """Counts of `right` out of `total`, by metric. Per-class metrics are named like "SL/arrow"."""

    right: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)

    def add(self, metric: str, right: int, total: int = 1) -> None:
        self.right[metric] += right
        self.total[metric] += total

    def percent(self, metric: str) -> float:
        return 100 * self.right[metric] / self.total[metric] if self.total[metric] else float("nan")


def errors_of(truth: Document, result: Document) -> list[Error]:
    """Strokes that the truth leaves unlabelled are ignored, and so is the grouping of wires."""
    true_kind = {stroke: symbol["kind"] for symbol in truth["symbols"] for stroke in symbol["strokes"]}
    holder = {stroke: symbol for symbol in result["symbols"] for stroke in symbol["strokes"]}
    inked = [symbol for symbol in truth["symbols"] if symbol["strokes"]]
    twin = {s["id"]: holder[max(s["strokes"], key=lambda stroke: _shared(s, holder[stroke]))] for s in inked}
    errors = []
    for symbol in inked:
        found, kind, strokes = twin[symbol["id"]], symbol["kind"], set(symbol["strokes"])
        taken = {stroke for stroke in found["strokes"] if stroke in true_kind}
        if any((true_kind[stroke] == TEXT) != (holder[stroke]["kind"] == TEXT) for stroke in strokes | taken):
            errors.append(Error(STAGES[0], symbol, found))
        elif any(holder[stroke]["kind"] != kind for stroke in strokes) if kind in (WIRE, OTHER) else taken != strokes:
            errors.append(Error(STAGES[1], symbol, found))
        elif found["kind"] != kind:
            errors.append(Error(STAGES[2], symbol, found))
        elif truth["domain"] != "circuit" and not _linked_alike(symbol, found, twin):
            errors.append(Error(STAGES[3], symbol, found))
    return errors


def _linked_alike(symbol: Symbol, found: Symbol, twin: dict[str, Symbol]) -> bool:
    """A line with no head or two may run either way."""
    links = {end: twin[name]["id"] for end in ("source", "target", "owner") if (name := str(symbol.get(end))) in twin}
    if symbol.get("heads", 1) != 1:
        return set(links.values()) <= {found.get("source"), found.get("target")}
    return all(found.get(end) == name for end, name in links.items())


def _shared(a: Symbol, b: Symbol) -> int:
    return len(set(a["strokes"]).intersection(b["strokes"]))


def count(truth: Document, result: Document, tally: Tally) -> list[Error]:
    """Add one drawing to the tally: the paper's SL and SR1 in all and by class, precision, and whole diagrams."""
    found_kind = {stroke: symbol["kind"] for symbol in result["symbols"] for stroke in symbol["strokes"]}
    labelled = {stroke for symbol in truth["symbols"] for stroke in symbol["strokes"]}
    true, found = (
        {
            (s["kind"], ink)
            for s in d["symbols"]
            if s["kind"] != WIRE and (ink := frozenset(labelled.intersection(s["strokes"])))
        }
        for d in (truth, result)
    )
    for symbol in truth["symbols"]:
        right = sum(found_kind[stroke] == symbol["kind"] for stroke in symbol["strokes"])
        for metric in ("stroke_accuracy", f"SL/{symbol['kind']}"):
            tally.add(metric, right, len(symbol["strokes"]))
    for kind, ink in true:
        for metric in ("symbol_recall", f"SR1/{kind}"):
            tally.add(metric, (kind, ink) in found)
    tally.add("symbol_precision", len(true & found), len(found))
    arrows = [symbol for symbol in truth["symbols"] if symbol["kind"] == "arrow"]
    if truth["domain"] != "circuit" and all("source" in arrow and "target" in arrow for arrow in arrows):
        tally.add("diagrams_right", same_diagram(truth, result))
    errors = errors_of(truth, result)
    for stage in STAGES:
        tally.add(f"stage/{stage}", sum(error.stage == stage for error in errors), len(errors))
    return errors


def same_diagram(truth: Document, result: Document) -> bool:
    """Whether every node and every arrow's ends are right, with none extra. Text is left aside."""
    true_nodes, true_arrows = _graph(truth)
    nodes, arrows = _graph(result)
    twin = {
        name: other
        for name, (kind, box) in nodes.items()
        for other, (true_kind, true_box) in true_nodes.items()
        if kind == true_kind and _overlap(box, true_box) >= SAME_NODE
    }
    paired = len(nodes) == len(twin) == len(set(twin.values())) == len(true_nodes)
    return paired and Counter(true_arrows) == Counter((twin.get(a), twin.get(b)) for a, b in arrows)


def _graph(document: Document) -> tuple[dict[str | None, tuple[str, list[float]]], list[tuple[str | None, str | None]]]:
    drawn = [symbol for symbol in document["symbols"] if symbol["kind"] not in (TEXT, OTHER)]
    nodes: dict[str | None, tuple[str, list[float]]] = {
        s["id"]: (s["kind"], bounds(points_of(document["strokes"][stroke]) for stroke in s["strokes"]))
        for s in drawn
        if not s["kind"].endswith("arrow")
    }
    arrows = [(s.get("source"), s.get("target"), s.get("heads", 1)) for s in drawn if s["id"] not in nodes]
    return nodes, [(a, b) for a, b, _ in arrows] + [(b, a) for a, b, heads in arrows if heads != 1]


def _overlap(a: list[float], b: list[float]) -> float:
    across, down = (max(0, min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis])) for axis in (0, 1))
    union = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b)) - across * down
    return across * down / union if union else 1
