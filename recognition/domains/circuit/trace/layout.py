"""A result's symbols measured for tracing, in gate sizes."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE, GATES, PIN, WIRE
from recognition.domains.circuit.trace.blocks import Block, find_blocks, has_side_lead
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
from recognition.domains.circuit.trace.leads import Inked
from recognition.domains.circuit.trace.merged_labels import separated
from recognition.domains.circuit.trace.name_tags import Tag, attach, boxed
from recognition.domains.circuit.trace.parts import OUTLET, TRIANGLES, Part, align_bubbles, find_parts
from recognition.domains.circuit.trace.pieces import Dot, Piece, Samples, cut_at_parts, pieces_and_dots
from recognition.domains.circuit.trace.placed_wires import bound_links, placed_pieces
from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.plane import Line, bounding_corners, ink_of, longer_side

SMALLEST_LABEL = 0.1
PLAIN = {*GATES, *TRIANGLES, BUBBLE, PIN, WIRE, TEXT, OTHER}
"""Any other kind is a block."""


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
    blocks: list[Block]
    fixed: list[Link]
    """Links that are beyond doubt. Their ends have no others."""
    sketch: Document


def _unit(inked: Inked) -> float:
    """The size of a typical gate, guessed from other ink while there is none."""
    sizes = [(symbol["kind"], longer_side(np.concatenate(lines))) for symbol, lines in inked if lines]
    largest = max((size for _, size in sizes), default=0.0)
    blocks = {kind for kind, _ in sizes} - PLAIN
    for kinds, factor in (((*GATES, *TRIANGLES), 1.0), (blocks, 0.6), ((TEXT, PIN), 2.0), ((WIRE, OTHER, BUBBLE), 0.4)):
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

    wires = of_kind(WIRE)
    pieces, dots = pieces_and_dots([(s["id"], line) for s, lines in wires if "placed" not in s for line in lines])
    pieces += placed_pieces(result, [wire for wire in wires if "placed" in wire[0]])
    loose = np.array([piece.end(side) for piece in pieces for side in (0, 1)], complex).reshape(-1, 2)
    parts, flow = find_parts(of_kind(*GATES, *TRIANGLES, BUBBLE), loose[:, 0], loose[:, 1])

    found = [tag for symbol, lines in inked if symbol["kind"] in (TEXT, PIN) if (tag := _tag(symbol, lines, unit))]
    enabled = [part for part in parts if part.kind in TRIANGLES and has_side_lead(part, loose[:, 0], loose[:, 1])]
    bodies = [(symbol, lines, flow) for symbol, lines in inked if symbol["kind"] not in PLAIN and lines]
    lines_of = {symbol["id"]: lines for symbol, lines in inked}
    bodies += [(part.symbol, lines_of[part.symbol["id"]], part.facing) for part in enabled]
    texts = [(t.label, lines_of[t.label["id"]] or [np.array([t.low, t.high])]) for t in found if t.label]
    blocks = find_blocks(result, bodies, pieces, (of_kind(BUBBLE), texts, of_kind(WIRE, OTHER)), unit)
    used = {name for block in blocks for name in (block.symbol["id"], *block.used, *block.identity.labels)}
    parts = [part for part in parts if part.symbol["id"] not in used]
    found = [tag for tag in found if tag.symbols[0] not in used]
    met = [[[(pieces[end // 2], end % 2) for end in lead] for lead in block.ends] for block in blocks]
    held = {id(piece) for leads in met for lead in leads for piece, _ in lead}
    pieces = [piece for piece in pieces if piece.symbol not in used or id(piece) in held]

    samples = Samples(pieces)
    align_bubbles(parts, samples.points, samples.tangents)
    if (trimmed := cut_at_parts(pieces, samples, parts)) is not pieces:
        pieces, samples = trimmed, Samples(trimmed)
    gates, terminals = parts, [terminal for block in blocks for terminal in block.terminals]
    parts = gates + terminals
    ends = ends_of(pieces, parts)
    fixed = bound_links(pieces, gates, ends)
    own_ends: dict[str, list[int]] = {}
    for index in range(2 * len(pieces)):
        own_ends.setdefault(pieces[index // 2].symbol, []).append(index)
    for target, lead in enumerate((lead for leads in met for lead in leads), len(gates)):
        for piece, side in lead:
            place = piece.end(side)[0]
            if own := own_ends.get(piece.symbol):
                end = min((abs(ends[end].place - place), end) for end in own)[1]
                fixed.append(Link(0.0, end, "output" if parts[target].kind == OUTLET else "input", target, place))
    settled = {link.end for link in fixed} | set(range(2 * len(pieces) + len(gates), len(ends)))
    settled |= {end for end, bound in enumerate(bound for piece in pieces for bound in piece.bound) if bound}
    links = wire_links(ends, samples) + part_links(ends, gates, len(pieces)) if ends else []
    links = [link for link in links if link.end not in settled]
    links = not_from_rails(not_across_bubbles(links, ends, parts), pieces)

    labels = separated([tag for tag in found if tag.label], ends, links + fixed)
    tags = boxed(labels, [tag for tag in found if tag.pin])
    owners = {piece.symbol: node for node, piece in enumerate(pieces)}
    owners |= {part.symbol["id"]: len(pieces) + index for index, part in enumerate(gates)}
    bound_ends: dict[str, list[int]] = {}
    for end, bound in enumerate(bound for piece in pieces for bound in piece.bound):
        if bound:
            bound_ends.setdefault(bound.symbol, []).append(end)
    for tag in tags:
        if tag.pin and (own := bound_ends.get(tag.pin["id"])):
            tag.node, tag.end = own[0] // 2, own[0]
            fixed += [Link(0.0, end, "wire", tag.node, ends[end].place) for end in own[1:]]
    attach(tags, ends, links, samples, owners, settled)
    unknown = [(s, lines) for s, lines in of_kind(OTHER) if not s.get("corrected") and s["id"] not in used]
    return Layout(Frame(unit), flow, parts, pieces, dots, samples, ends, links, tags, unknown, blocks, fixed, result)
