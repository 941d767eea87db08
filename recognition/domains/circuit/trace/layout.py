"""A sketch measured for tracing, in gate sizes: its wirework, and the labels that may name wires."""

from dataclasses import dataclass

import numpy as np

from recognition.domains.circuit.netlist import PIN
from recognition.domains.circuit.trace.captions import Caption, captions_of, lies_in
from recognition.domains.circuit.trace.frame import Frame
from recognition.domains.circuit.trace.junctions import Junction, junctions_of
from recognition.domains.circuit.trace.leads import Inked
from recognition.domains.circuit.trace.merged_labels import separated, with_subscripts
from recognition.domains.circuit.trace.name_tags import Tag, boxed
from recognition.domains.circuit.trace.overbars import OVER
from recognition.domains.circuit.trace.wirework import Wirework, unit_of, wirework
from recognition.ink.corrections import Corrections
from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.plane import Line, bounding_corners, ink_of

SMALLEST_LABEL = 0.1


@dataclass(frozen=True)
class Layout(Wirework):
    """Its `sketch` has copies of the symbols, which tracing revises."""

    sketch: Document
    symbols: dict[str, Symbol]
    inks: dict[str, list[Line]]
    frame: Frame
    tags: list[Tag]
    captions: list[Caption]
    unknown: Inked
    junctions: list[Junction]

    def symbol_of(self, node: int) -> str:
        pieces = self.pieces
        return pieces[node].symbol if node < len(pieces) else self.parts[node - len(pieces)].symbol["id"]


def _tag(symbol: Symbol, lines: list[Line], unit: float) -> Tag | None:
    if lines:
        low, high = bounding_corners(np.concatenate(lines))
    elif box := symbol.get("box"):
        low, high = complex(box[0], box[1]) / unit, complex(box[2], box[3]) / unit
    else:
        return None
    if symbol["kind"] == PIN:
        return Tag(low, high, pin=symbol)
    speck = lines and abs(high - low) < SMALLEST_LABEL and not symbol.get("corrected")
    return None if speck else Tag(low, high, label=symbol)


def measure(sketch: Document, unit: float | None = None) -> Layout:
    """`unit` stands in for the size of its gates."""
    raw = [(symbol, ink_of(sketch, symbol)) for symbol in sketch["symbols"]]
    unit = unit or unit_of(raw)
    inks = {symbol["id"]: [line / unit for line in lines] for symbol, lines in raw}
    corrections = Corrections(sketch)
    junctions = junctions_of(sketch, corrections, unit)
    cuts = [(said.symbols[0], said.places[0]) for said in junctions if said.is_cut]
    work = wirework(sketch, [(symbol, inks[symbol["id"]]) for symbol, _ in raw], cuts, unit)

    symbols = {symbol["id"]: symbol.copy() for symbol, _ in raw}
    inner = {name for block in work.blocks for name in block.inner_labels} | work.used
    disowned = {stroke for said in corrections.of_type("owner") if not said.owner for stroke in said.strokes}
    found = [
        tag
        for name, symbol in symbols.items()
        if symbol["kind"] in (TEXT, PIN) and name not in inner
        if "owner" in symbol or disowned.isdisjoint(symbol["strokes"])
        if (tag := _tag(symbol, inks[name], unit))
    ]
    captions = captions_of([tag for tag in found if tag.label], work.parts)
    written_on = {caption.label["id"] for caption in captions}
    labels = [tag for tag in found if tag.label and tag.label["id"] not in written_on]
    tags = boxed(separated(with_subscripts(labels), work.ends, work.busy), [tag for tag in found if tag.pin])
    unknown = [
        (symbol, inks[name])
        for name, symbol in symbols.items()
        if symbol["kind"] == OTHER and inks[name] and not symbol.get("corrected") and name not in work.used
        if OVER not in symbol.get("details", {})
    ]
    written = lies_in([np.concatenate(lines) for _, lines in unknown], work.parts)
    return Layout(
        **vars(work),
        sketch={**sketch, "symbols": list(symbols.values())},
        symbols=symbols,
        inks=inks,
        frame=Frame(unit),
        tags=tags,
        captions=captions,
        unknown=[mark for mark, inside in zip(unknown, written, strict=True) if not inside],
        junctions=junctions,
    )
