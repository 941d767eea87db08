"""What diagrams of nodes and arrows share: the labels of a symbol, and the problems that any of them can have."""

from collections import defaultdict
from collections.abc import Collection

from recognition.ink.document import OTHER, TEXT, XY, Box, Document, Pen, Problem, Symbol


def box_of(document: Document, symbol: Symbol) -> Box | None:
    """Its `box`, or else that of its strokes. A typed label may have neither."""
    if "box" in symbol:
        return symbol["box"]
    strokes = [document["strokes"][index] for index in symbol["strokes"]]
    if not strokes:
        return None
    return [
        min(min(stroke["x"]) for stroke in strokes),
        min(min(stroke["y"]) for stroke in strokes),
        max(max(stroke["x"]) for stroke in strokes),
        max(max(stroke["y"]) for stroke in strokes),
    ]


def pen_of(document: Document, symbol: Symbol) -> Pen:
    """That of its first stroke."""
    return document["strokes"][symbol["strokes"][0]].get("pen", {}) if symbol["strokes"] else {}


def labels_by_owner(document: Document) -> dict[str | None, list[Symbol]]:
    """The labels of each symbol in reading order, typed ones last. Those of nothing are under None."""
    owned: defaultdict[str | None, list[Symbol]] = defaultdict(list)
    for symbol in document.get("symbols", []):
        if symbol["kind"] == TEXT:
            owned[symbol.get("owner")].append(symbol)
    return {owner: _reading_order(document, labels) for owner, labels in owned.items()}


def _reading_order(document: Document, labels: list[Symbol]) -> list[Symbol]:
    if len(labels) == 1:
        return labels
    written = [(box, label) for label in labels if label["strokes"] and (box := box_of(document, label))]
    rows: list[list[tuple[Box, Symbol]]] = []
    for box, label in sorted(written, key=lambda item: item[0][1] + item[0][3]):
        if not rows or (box[1] + box[3]) / 2 > rows[-1][0][0][3]:
            rows.append([])
        rows[-1].append((box, label))
    ordered = [label for row in rows for _, label in sorted(row, key=lambda item: item[0][0])]
    return ordered + [label for label in labels if not label["strokes"]]


def text_of(label: Symbol) -> str:
    """Empty if it is unread, or if the reader could make nothing of it."""
    readings = label.get("readings")
    return "" if readings and not readings[0]["confidence"] else label.get("text", "").strip()


def problem(document: Document, message: str, symbols: list[Symbol], at: XY | None = None) -> Problem:
    """Shown `at` a place, or else in the middle of the first symbol."""
    found: Problem = {"message": message, "symbols": [symbol["id"] for symbol in symbols]}
    if at is None and symbols and (box := box_of(document, symbols[0])):
        at = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]
    if at is not None:
        found["at"] = list(at)
    return found


def graph_problems(
    document: Document, nodes: Collection[str], arrows: Collection[str], sourceless: Collection[str] = ()
) -> list[Problem]:
    """Arrows with a loose end, and ink that is no known symbol and that nobody has called a note."""
    symbols = document.get("symbols", [])
    node_ids = {symbol["id"] for symbol in symbols if symbol["kind"] in nodes}
    found = []
    for symbol in symbols:
        kind, path = symbol["kind"], symbol.get("path")
        if kind in arrows:
            no_source = kind not in sourceless and symbol.get("source") not in node_ids
            no_target = symbol.get("target") not in node_ids
            if no_source and no_target:
                found.append(problem(document, "This arrow joins nothing.", [symbol]))
            elif no_source:
                found.append(problem(document, "This arrow comes from nothing.", [symbol], path[0] if path else None))
            elif no_target:
                found.append(problem(document, "This arrow points at nothing.", [symbol], path[-1] if path else None))
        elif kind not in nodes and kind != TEXT and not (kind == OTHER and symbol.get("corrected")):
            found.append(problem(document, "This is no known symbol. Correct it, or mark it as a note.", [symbol]))
    return found
