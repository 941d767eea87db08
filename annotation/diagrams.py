"""Taking a labelled page apart. Voters choose among one notation's kinds, and training learns one diagram at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from recognition.ink.document import Document, InkError, Symbol, stroke_ids


@dataclass(frozen=True)
class Part:
    """A diagram, or all of a page's notes. Its symbols number strokes as the page does."""

    domain: str
    symbols: list[Symbol]
    rows: list[int]
    """Its strokes."""
    is_notes: bool = False


def parts_of(page: Document) -> list[Part]:
    """Those that have ink, the notes last. A document that lists no `diagrams` is one, with all its strokes."""
    domain, symbols = page.get("domain", ""), page.get("symbols", [])
    if "diagrams" not in page:
        return [Part(domain, symbols, list(range(len(page["strokes"]))))]
    try:
        holder = {name: place for place, diagram in enumerate(page["diagrams"]) for name in diagram["symbols"]}
        domains = [str(diagram["domain"]) for diagram in page["diagrams"]]
    except (KeyError, TypeError):
        raise InkError("“diagrams” must be a list, in which each has a “domain” and a list of “symbols”.") from None
    groups: list[list[Symbol]] = [[] for _ in range(len(domains) + 1)]
    for symbol in symbols:
        groups[holder.get(symbol["id"], -1)].append(symbol)
    parts = [
        Part(name, group, _rows(group), is_notes=place == len(domains))
        for place, (name, group) in enumerate(zip([*domains, domain], groups, strict=True))
    ]
    return [part for part in parts if part.rows]


def _rows(symbols: Sequence[Symbol]) -> list[int]:
    shared = (span["stroke"] for symbol in symbols for span in symbol.get("spans", []))
    return sorted({*shared, *(row for symbol in symbols for row in symbol["strokes"])})


def excerpt(page: Document, part: Part) -> Document:
    """The part as a document of its own, whose strokes have no ids. Its placed symbols are under `placed` alone."""
    place = {row: number for number, row in enumerate(part.rows)}
    symbols = []
    for symbol in (each for each in part.symbols if "placed" not in each):
        symbols.append({**symbol, "strokes": [place[row] for row in symbol["strokes"]]})
        if "spans" in symbol:
            symbols[-1]["spans"] = [{**span, "stroke": place[span["stroke"]]} for span in symbol["spans"]]
    strokes = [{key: value for key, value in page["strokes"][row].items() if key != "id"} for row in part.rows]
    document: dict[str, Any] = {"domain": part.domain, "strokes": strokes, "symbols": symbols}
    if own := [symbol["placed"] for symbol in part.symbols if "placed" in symbol]:
        names = {name: str(place[row]) for row, name in enumerate(stroke_ids(page)) if row in place}
        names |= {name: f"p{number}" for number, name in enumerate(own)}
        document["placed"] = [_renamed(each, names) for each in page["placed"] if each["id"] in names]
    return cast(Document, document)


def _renamed(placed: Any, names: dict[str, str]) -> dict[str, Any]:
    naming = ("id", "source", "target")
    kept = {key: value for key, value in placed.items() if key not in naming}
    return kept | {key: names[placed[key]] for key in naming if placed.get(key) in names}
