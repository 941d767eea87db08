"""Corrections applied to symbols that are already found. A user's own and a doubt's trial ones are applied alike."""

from statistics import median

from recognition.domains.base import Notation
from recognition.domains.typed_labels import typed_labels
from recognition.ink.corrections import Corrections, Group, Resolved
from recognition.ink.document import TEXT, Correction, Document, Symbol

USUAL_TYPE_SIZE = 20.0
"""The height of typed text where no node gives a scale."""


def amended(notation: Notation, sketch: Document, given: list[Correction]) -> list[Symbol]:
    """The sketch's symbols as `given` has them. Grouping is SKETRACK's, so a correction acts on whole symbols."""
    symbols: list[Symbol] = [symbol.copy() for symbol in sketch["symbols"]]
    holders = {stroke: symbol for symbol in symbols for stroke in symbol["strokes"]}
    corrections = Corrections(sketch, given)
    # Kinds come first, since what may be an end or an owner depends on them.
    for said in corrections.of_type("symbol") + corrections.of_type("ends", "text", "owner", "detail"):
        if said.strokes[0] in holders:
            _amend(holders[said.strokes[0]], said, holders, notation)
    if typed := corrections.of_type("label"):
        heights = [s["box"][3] - s["box"][1] for s in symbols if s["kind"] in notation.nodes and "box" in s]
        symbols += typed_labels(typed, symbols, notation, (median(heights) / 3 if heights else 0) or USUAL_TYPE_SIZE)
    return symbols


def _amend(symbol: Symbol, said: Resolved, holders: dict[int, Symbol], notation: Notation) -> None:
    def named(strokes: Group) -> Symbol | None:
        return holders.get(strokes[0]) if strokes else None

    correction, whole = said.correction, tuple(symbol["strokes"]) == said.strokes
    match correction["type"]:
        case "symbol" if whole and correction["kind"] in notation.kinds:
            _become(symbol, correction["kind"], notation)
            _settle(symbol)
        case "text" if whole and symbol["kind"] == TEXT:
            others = [reading for reading in symbol.get("readings", []) if reading["text"] != correction["text"]]
            symbol["text"] = correction["text"]
            symbol["readings"] = [{"text": correction["text"], "confidence": 1.0}, *others]
            _settle(symbol)
        case "ends" if symbol["kind"] in notation.arrows:
            ends = [named(said.source), named(said.target)]
            if all(end is None or end["kind"] in notation.nodes for end in ends):
                _join(symbol, *(end and end["id"] for end in ends))
                _settle(symbol)
        case "owner" if symbol["kind"] == TEXT:
            symbol["corrected"] = True
            symbol.pop("owner", None)
            if rivals := symbol.pop("other_owners", None):
                symbol["confidence"] = round(
                    min(symbol.get("confidence", 1) + sum(o["confidence"] for o in rivals), 1), 3
                )
            if (owner := named(said.owner)) and owner["kind"] != TEXT:
                symbol["owner"] = owner["id"]
        case "detail" if correction["name"] in ("heads", "dashed"):
            symbol[correction["name"]] = correction["value"]  # type: ignore[literal-required]
            symbol.pop("other_styles", None)
        case "detail":
            symbol["details"] = {**symbol.get("details", {}), correction["name"]: correction["value"]}


def _settle(symbol: Symbol) -> None:
    symbol.update({"corrected": True, "confidence": 1.0, "doubtful": False})


def _become(symbol: Symbol, kind: str, notation: Notation) -> None:
    symbol["kind"] = kind
    if kind != TEXT:
        symbol.pop("owner", None)
    if kind in notation.sourceless or kind not in notation.arrows:
        symbol.pop("source", None)
    if kind not in notation.arrows:
        symbol.pop("target", None)


def _join(arrow: Symbol, source: str | None, target: str | None) -> None:
    if source != target and (source, target) == (arrow.get("target"), arrow.get("source")) and "path" in arrow:
        arrow["path"] = arrow["path"][::-1]
    for key, node in (("source", source), ("target", target)):
        arrow.pop(key, None)  # type: ignore[misc]
        if node:
            arrow[key] = node  # type: ignore[literal-required]
    arrow.pop("other_ends", None)
