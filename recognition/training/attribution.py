"""Blaming each error of a result on a stage: the four of SKETRACK's Table 10, reading, and corners.

It needs no torch, so a web process can use it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from recognition.domains import DOMAINS
from recognition.ink.document import TEXT, Document, Stroke, Symbol
from recognition.training import metrics
from recognition.training.ctpd.scores import wholly_right

SEPARATION, SEGMENTATION, CLASSIFICATION, STRUCTURE = metrics.STAGES
READING, CORNERS = "reading", "corners"
STAGES = (*metrics.STAGES, READING, CORNERS)
SYMBOLS, LABELS, STROKES = MEASURES = ("symbols", "labels", "corners")
"""What a model is judged on. Each is the work of its own network."""
STROKE = "stroke"
"""Stands for the kind in an error of corners, which is about no symbol."""
_TITLES = {kind: notation.title_of(kind) for notation in DOMAINS.values() for kind in notation.kinds}


@dataclass(frozen=True)
class Difference:
    """A true symbol or stroke that came out otherwise. `strokes` are its own, so they name it in any result."""

    stage: str
    strokes: tuple[int, ...]
    kind: str
    found_kind: str
    sentence: str


def differences(truth: Document, result: Document) -> list[Difference]:
    """In drawing order, at most one a symbol: the earliest stage that went wrong gets the blame.

    Both are of the same ink. What the truth leaves out, such as a label's text or a stroke's corners, is not compared.
    """
    found = [*_of_symbols(truth, result), *_of_corners(truth["strokes"], result["strokes"])]
    return sorted(found, key=lambda difference: difference.strokes)


def kinds_checked(truth: Document) -> Counter[str]:
    """How many differences there could be, by kind."""
    strokes = [STROKE for stroke in truth["strokes"] if "corners" in stroke]
    return Counter([symbol["kind"] for symbol in _inked(truth)] + strokes)


def measures_checked(truth: Document) -> dict[str, int]:
    """How many differences there could be, by measure. The truth of a lone label says nothing about symbols."""
    kinds = kinds_checked(truth)
    symbols = kinds.total() - kinds[STROKE] if truth["domain"] in DOMAINS else 0
    labels = sum(bool(symbol.get("text")) for symbol in _inked(truth))
    return {SYMBOLS: symbols, LABELS: labels, STROKES: kinds[STROKE]}


def measure_of(error: Difference) -> str:
    return {READING: LABELS, CORNERS: STROKES}.get(error.stage, SYMBOLS)


def title(kind: str) -> str:
    """A kind as its notation names it. Any other name, such as a stage's, is only capitalised."""
    return _TITLES.get(kind) or kind.replace("_", " ").capitalize()


def _inked(document: Document) -> list[Symbol]:
    return [symbol for symbol in document.get("symbols", []) if symbol["strokes"]]


def _of_symbols(truth: Document, result: Document) -> Iterator[Difference]:
    if not _inked(truth):
        return
    if not _inked(result):
        # The ink was taken for plain shapes.
        for symbol in _inked(truth):
            sentence = f"{title(symbol['kind'])} was taken for plain shapes."
            yield Difference(SEGMENTATION, tuple(symbol["strokes"]), symbol["kind"], STROKE, sentence)
        return
    errors = {error.symbol["id"]: error for error in metrics.errors_of(truth, result)}
    holder = {stroke: symbol for symbol in _inked(result) for stroke in symbol["strokes"]}
    for symbol in _inked(truth):
        error = errors.get(symbol["id"])
        found = error.found if error else holder[symbol["strokes"][0]]
        if error:
            stage = error.stage
        elif _attached_in_vain(truth, symbol, found):
            stage = STRUCTURE
        elif _misread(symbol, found):
            stage = READING
        else:
            continue
        yield Difference(stage, tuple(symbol["strokes"]), symbol["kind"], found["kind"], _say(stage, symbol, found))


def _attached_in_vain(truth: Document, symbol: Any, found: Symbol) -> bool:
    """A corpus may not record every end and owner, but a corrected result does: there, one left out is loose."""
    return bool(symbol.get("corrected")) and any(end in found and end not in symbol for end in _links(truth))


def _links(truth: Document) -> tuple[str, ...]:
    return () if truth["domain"] == "circuit" else ("source", "target", "owner")


def _misread(symbol: Symbol, found: Symbol) -> bool:
    """Spaces do not count. Case counts only in a text that somebody typed, as the corpus's is not reliable."""
    if symbol["kind"] != TEXT or not symbol.get("text"):
        return False
    true, read = ("".join(label.get("text", "").split()) for label in (symbol, found))
    return true != read if symbol.get("corrected") else true.lower() != read.lower()


def _say(stage: str, symbol: Symbol, found: Symbol) -> str:
    kind, taken = title(symbol["kind"]), title(found["kind"])
    text = symbol["kind"] == TEXT
    if stage == READING:
        return f"“{symbol['text']}” was read as “{found.get('text', '')}”."
    if stage == STRUCTURE:
        return "The label was given to the wrong symbol." if text else f"{kind} had the wrong ends."
    if stage == CLASSIFICATION or (kind != taken and set(symbol["strokes"]) == set(found["strokes"])):
        return f"{kind} was taken for {taken}."
    if stage == SEPARATION:
        return f"{kind} was mixed up with {'drawn ink' if text else 'text'}."
    how = "split" if set(found["strokes"]) <= set(symbol["strokes"]) else "grouped with other ink"
    return f"{kind} was {how}" + ("." if kind == taken else f", as {taken}.")


def _of_corners(truth: list[Stroke], result: list[Stroke]) -> Iterator[Difference]:
    for index, (true, found) in enumerate(zip(truth, result, strict=True)):
        if "corners" not in true:
            continue
        if not wholly_right(true, found):
            counts = [f"{len(stroke['corners'])} and {len(stroke.get('tangents', []))}" for stroke in (true, found)]
            sentence = f"Corners and tangent points: {counts[0]}, found as {counts[1]}."
            sentence = "A corner or tangent point was misplaced." if counts[0] == counts[1] else sentence
        elif any(_is_line(found, part) != (part["kind"] == "line") for part in true.get("primitives", [])):
            sentence = "A line was taken for a curve, or a curve for a line."
        else:
            continue
        yield Difference(CORNERS, (index,), STROKE, STROKE, sentence)


def _is_line(stroke: Stroke, stretch: Any) -> bool:
    middle = (stretch["start"] + stretch["end"]) / 2
    return any(part["kind"] == "line" and part["start"] <= middle <= part["end"] for part in stroke["primitives"])
