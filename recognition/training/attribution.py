"""Blaming each error of a result on a stage: the four of SKETRACK's Table 10, reading, corners, and two more.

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
from recognition.training.junctions import bears_out, junctions_in, rows_of

SEPARATION, SEGMENTATION, CLASSIFICATION, STRUCTURE = metrics.STAGES
READING, CORNERS = "reading", "corners"
SPLITTING, TRACING = "diagram or note", "tracing"
STAGES = (*metrics.STAGES, READING, CORNERS, SPLITTING, TRACING)
SYMBOLS, LABELS, STROKES, PAGES, JUNCTIONS = MEASURES = ("symbols", "labels", "corners", "diagrams", "junctions")
"""What a model is judged on. Each is the work of its own network."""
STROKE, EXTENT, JUNCTION = NO_SYMBOLS = ("stroke", "extent", "junction")
"""They stand for the kind in errors of corners, of splitting and of tracing."""
_ARROWS = {kind for notation in DOMAINS.values() for kind in notation.arrows}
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
    A truth with `diagrams` is a whole page, of which only the split is compared.
    """
    if "diagrams" in truth:
        return sorted(_of_split(truth, result), key=lambda difference: difference.strokes)
    found = [*_of_symbols(truth, result), *_of_corners(truth["strokes"], result["strokes"])]
    found += _of_junctions(truth, result)
    return sorted(found, key=lambda difference: difference.strokes)


def kinds_checked(truth: Document) -> Counter[str]:
    """How many differences there could be, by kind."""
    strokes = [STROKE for stroke in truth["strokes"] if "corners" in stroke]
    return Counter([symbol["kind"] for symbol in _inked(truth)] + strokes)


def measures_checked(truth: Document) -> dict[str, int]:
    """How many differences there could be, by measure. The truth of a lone label says nothing about symbols."""
    if "diagrams" in truth:
        return {PAGES: len(truth["diagrams"]) + bool(_notes(truth))}
    kinds = kinds_checked(truth)
    symbols = kinds.total() - kinds[STROKE] if truth["domain"] in DOMAINS else 0
    labels = sum(bool(symbol.get("text")) for symbol in _inked(truth))
    return {SYMBOLS: symbols, LABELS: labels, STROKES: kinds[STROKE], JUNCTIONS: len(junctions_in(truth))}


def measure_of(error: Difference) -> str:
    return {READING: LABELS, CORNERS: STROKES, SPLITTING: PAGES, TRACING: JUNCTIONS}.get(error.stage, SYMBOLS)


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
        elif _attached_in_vain(truth, symbol, found) or _wrong_style(symbol, found):
            stage = STRUCTURE
        elif _misread(symbol, found):
            stage = READING
        else:
            continue
        yield Difference(stage, tuple(symbol["strokes"]), symbol["kind"], found["kind"], _say(stage, symbol, found))


def _attached_in_vain(truth: Document, symbol: Any, found: Symbol) -> bool:
    """A corpus may not record every end and owner, but a corrected result does: there, one left out is loose."""
    return bool(symbol.get("corrected")) and any(end in found and end not in symbol for end in _links(truth))


def _wrong_style(symbol: Symbol, found: Symbol) -> bool:
    """An arrow whose ends are known has one head and no dashes, unless the truth says otherwise."""
    known = symbol["kind"] in _ARROWS and not {"source", "target", "heads", "dashed"}.isdisjoint(symbol)
    return known and _style(symbol) != _style(found)


def _style(arrow: Symbol) -> str:
    return ("no head", "one head", "two heads")[arrow.get("heads", 1)] + " and dashes" * arrow.get("dashed", False)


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
    if stage == STRUCTURE and _wrong_style(symbol, found):
        return f"{kind} has {_style(symbol)}, and was found with {_style(found)}."
    if stage == STRUCTURE:
        return "The label was given to the wrong symbol." if text else f"{kind} had the wrong ends."
    if stage == CLASSIFICATION or (kind != taken and set(symbol["strokes"]) == set(found["strokes"])):
        return f"{kind} was taken for {taken}."
    if stage == SEPARATION:
        return f"{kind} was mixed up with {'drawn ink' if text else 'text'}."
    how = "split" if set(found["strokes"]) <= set(symbol["strokes"]) else "grouped with other ink"
    return f"{kind} was {how}" + ("." if kind == taken else f", as {taken}.")


def _extents(page: Document) -> dict[tuple[int, ...], str]:
    """The notation of each diagram that has ink, by its strokes."""
    rows = {symbol["id"]: symbol["strokes"] for symbol in page["symbols"]}
    extents = ({row for name in each["symbols"] for row in rows.get(name, [])} for each in page["diagrams"])
    return {tuple(sorted(own)): each["domain"] for own, each in zip(extents, page["diagrams"], strict=True) if own}


def _notes(page: Document) -> set[int]:
    return set(range(len(page["strokes"]))).difference(*_extents(page))


def _of_split(truth: Document, result: Document) -> Iterator[Difference]:
    """One for each wrong diagram, and one if any other diagram was made of notes."""
    found, notes = _extents(result), _notes(truth)
    for strokes, domain in _extents(truth).items():
        if (taken := found.get(strokes)) is None:
            whole = any(set(strokes) < set(other) for other in found)
            how = "was grouped with other ink" if whole else "was split, or some of it was taken for notes"
            yield Difference(SPLITTING, strokes, EXTENT, EXTENT, f"The {domain} {how}.")
        elif taken != domain:
            yield Difference(SPLITTING, strokes, EXTENT, EXTENT, f"{title(domain)} was taken for {title(taken)}.")
    if phantoms := sorted(row for strokes in found if notes.issuperset(strokes) for row in strokes):
        yield Difference(SPLITTING, tuple(phantoms), EXTENT, EXTENT, "Notes were taken for a diagram.")


def _of_junctions(truth: Document, result: Document) -> Iterator[Difference]:
    for said in junctions_in(truth):
        if not bears_out(result, truth, said):
            sentence = "A junction was missed." if said["joined"] else "Ink that is apart was joined."
            yield Difference(TRACING, tuple(sorted(set(rows_of(truth, said)))), JUNCTION, JUNCTION, sentence)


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
