"""A result's symbols measured for tracing, in gate sizes."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE, GATES, PIN, WIRE
from recognition.domains.circuit.trace.candidates import (
    End,
    Link,
    ends_of,
    not_across_bubbles,
    not_from_rails,
    part_links,
    wire_links,
)
from recognition.domains.circuit.trace.frame import Frame
from recognition.domains.circuit.trace.merged_labels import separated
from recognition.domains.circuit.trace.name_tags import Tag, attach, boxed
from recognition.domains.circuit.trace.parts import Part, align_bubbles, find_parts
from recognition.domains.circuit.trace.pieces import Dot, Piece, Samples, cut_at_parts, pieces_and_dots
from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.plane import Line, bounding_corners, ink_of, longer_side

SMALLEST_LABEL = 0.1

Inked = list[tuple[Symbol, list[Line]]]


@dataclass
class Layout:
    frame: Frame
    flow: complex
    parts: list[Part]
    pieces: list[Piece]
    dots: list[Dot]
    samples: Samples
    ends: list[End]
    links: list[Link]
    tags: list[Tag]
    unknown: Inked


def _unit(inked: Inked) -> float:
    """The size of a typical gate, guessed from other ink while there is none."""
    sizes = [(symbol["kind"], longer_side(np.concatenate(lines))) for symbol, lines in inked if lines]
    largest = max((size for _, size in sizes), default=0.0)
    for kinds, factor in ((GATES, 1.0), ((TEXT, PIN), 2.0), ((WIRE, OTHER, BUBBLE), 0.4)):
        if found := [size for kind, size in sizes if kind in kinds and size > 1e-6 * largest]:
            return factor * median(found)
    return 1.0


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


def measure(result: Document) -> Layout:
    raw = [(symbol, ink_of(result, symbol)) for symbol in result.get("symbols", [])]
    unit = _unit(raw)
    inked = [(symbol, [line / unit for line in lines]) for symbol, lines in raw]

    def of_kind(*kinds: str) -> Inked:
        return [(symbol, lines) for symbol, lines in inked if symbol["kind"] in kinds and lines]

    pieces, dots = pieces_and_dots([(symbol["id"], line) for symbol, lines in of_kind(WIRE) for line in lines])
    loose = np.array([piece.end(side) for piece in pieces for side in (0, 1)], complex).reshape(-1, 2)
    parts, flow = find_parts(of_kind(*GATES, BUBBLE), loose[:, 0], loose[:, 1])
    samples = Samples(pieces)
    align_bubbles(parts, samples.points, samples.tangents)
    if (trimmed := cut_at_parts(pieces, samples, parts)) is not pieces:
        pieces, samples = trimmed, Samples(trimmed)
    ends = ends_of(pieces, parts)
    links = wire_links(ends, samples) + part_links(ends, parts, len(pieces)) if ends else []
    links = not_from_rails(not_across_bubbles(links, ends, parts), pieces)

    found = [tag for symbol, lines in inked if symbol["kind"] in (TEXT, PIN) if (tag := _tag(symbol, lines, unit))]
    labels = separated([tag for tag in found if tag.label], ends, links)
    tags = boxed(labels, [tag for tag in found if tag.pin])
    owners = {piece.symbol: node for node, piece in enumerate(pieces)}
    owners |= {part.symbol["id"]: len(pieces) + index for index, part in enumerate(parts)}
    attach(tags, ends, links, samples, owners)
    unknown = [(symbol, lines) for symbol, lines in of_kind(OTHER) if not symbol.get("corrected")]
    return Layout(Frame(unit), flow, parts, pieces, dots, samples, ends, links, tags, unknown)
