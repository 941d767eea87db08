"""A sketch's wires and parts, measured in gate sizes, with all that each end might touch.

This is most of the work of tracing and it depends on few of the labels, so it is kept between the trials of doubts.
Nothing may change it.
"""

import json
from dataclasses import dataclass
from statistics import median
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from recognition.domains.circuit.netlist import BUBBLE, DRAWN_GATES, PIN, WIRE
from recognition.domains.circuit.trace.blocks import Block, find_blocks, has_side_lead
from recognition.domains.circuit.trace.candidates import FAR, Candidates, Dots, Offers
from recognition.domains.circuit.trace.crossings import crossings
from recognition.domains.circuit.trace.leads import Inked
from recognition.domains.circuit.trace.links import Ends, Link
from recognition.domains.circuit.trace.parts import TRIANGLES, Part, align_bubbles, find_parts
from recognition.domains.circuit.trace.pieces import SPECK, Dot, Piece, Samples, cut_at_parts, pieces_and_dots, severed
from recognition.domains.circuit.trace.placed_wires import bound_links, placed_pieces
from recognition.ink.cache import digest
from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.geometry import Floats
from recognition.ink.plane import Line, longer_side

PLAIN = {*DRAWN_GATES, BUBBLE, PIN, WIRE, TEXT, OTHER}
"""Any other kind is a block."""
KEPT_POINTS = 100_000
"""Wirework is kept for this many points of wire in all."""

Cuts = list[tuple[str, complex]]
"""Where the user has cut a wire in two."""


@dataclass(frozen=True)
class Wirework:
    """The `parts` are the gates and lone bubbles, then the blocks' leads.

    `fixed` links are beyond doubt. `used` has the symbols that are only details of a block. `busy` is each end's least
    gap to a wire or a part.
    """

    flow: complex
    parts: list[Part]
    pieces: list[Piece]
    dots: list[Dot]
    blocks: list[Block]
    used: set[str]
    samples: Samples
    ends: Ends
    fixed: list[Link]
    candidates: Candidates
    offers: list[Offers]
    crossings: Offers
    busy: Floats


def unit_of(inked: Inked) -> float:
    """The size of a typical gate, guessed from other ink while there is none."""
    sizes = [(symbol["kind"], longer_side(np.concatenate(lines))) for symbol, lines in inked if lines]
    largest = max((size for _, size in sizes), default=0.0)
    blocks = {kind for kind, _ in sizes} - PLAIN
    # Inverters are drawn smaller than other gates, and a drawing may have more of them.
    scales = {*DRAWN_GATES} - {*TRIANGLES}, blocks, TRIANGLES, (TEXT, PIN), (WIRE, OTHER, BUBBLE)
    for kinds, factor in zip(scales, (1.0, 0.6, 1.0, 2.0, 0.4), strict=True):
        if found := [size for kind, size in sizes if kind in kinds and size > 1e-6 * largest]:
            return factor * median(found)
    return 1.0


def _key(sketch: Document, inked: Inked, cuts: Cuts, unit: float) -> bytes:
    # Only a block makes anything of labels' words, or of how sure a symbol is.
    whole = any(symbol["kind"] not in PLAIN for symbol, _ in inked)
    matter = [(symbol, lines) for symbol, lines in inked if whole or lines]
    symbols = [s if whole else (s["id"], s["kind"], s.get("placed"), s.get("details"), len(ink)) for s, ink in matter]
    return digest(json.dumps(symbols), repr((cuts, unit)), *(line for _, lines in matter for line in lines))


@cached(LRUCache(KEPT_POINTS, getsizeof=lambda kept: len(kept.samples.points) + 2_000), key=_key, lock=Lock())
def wirework(sketch: Document, inked: Inked, cuts: Cuts, unit: float) -> Wirework:
    inked = [(symbol.copy(), lines) for symbol, lines in inked]

    def of_kind(*kinds: str) -> Inked:
        return [(symbol, lines) for symbol, lines in inked if symbol["kind"] in kinds and lines]

    wires = of_kind(WIRE)
    drawn = [(symbol["id"], line) for symbol, lines in wires if "placed" not in symbol for line in lines]
    pieces, dots = pieces_and_dots(drawn)
    pieces = severed(pieces, cuts) + placed_pieces(sketch, [wire for wire in wires if "placed" in wire[0]])
    specks = [(symbol, np.concatenate(lines)) for symbol, lines in of_kind(TEXT, OTHER)]
    dots += [Dot(symbol["id"], complex(ink.mean()), 0.02, False) for symbol, ink in specks if longer_side(ink) < SPECK]
    places, headings = np.array([piece.end(side) for piece in pieces for side in (0, 1)], complex).reshape(-1, 2).T
    gates, flow = find_parts(of_kind(*DRAWN_GATES, BUBBLE), places, headings)

    enabled = {g.symbol["id"]: g.facing for g in gates if g.kind in TRIANGLES and has_side_lead(g, places, headings)}
    bodies = [
        (symbol, lines, enabled.get(symbol["id"], flow))
        for symbol, lines in inked
        if lines and (symbol["kind"] not in PLAIN or symbol["id"] in enabled)
    ]
    labels = [
        (symbol, ink) for symbol, lines in inked if symbol["kind"] == TEXT and (ink := lines or _boxed(symbol, unit))
    ]
    blocks = find_blocks(bodies, pieces, (of_kind(BUBBLE), labels, of_kind(WIRE, OTHER)), unit)
    used = {name for block in blocks for name in (block.sighting.symbol["id"], *block.used)}
    gates = [gate for gate in gates if gate.symbol["id"] not in used]
    at_leads = [[(pieces[end // 2].symbol, places[end]) for end in lead] for block in blocks for lead in block.ends]
    wired = {symbol for lead in at_leads for symbol, _ in lead}
    pieces = [piece for piece in pieces if piece.symbol not in used or piece.symbol in wired]

    samples = Samples(pieces)
    align_bubbles(gates, samples.points, samples.tangents)
    if (trimmed := cut_at_parts(pieces, samples, gates)) is not pieces:
        pieces, samples = trimmed, Samples(trimmed)
    parts = gates + [terminal for block in blocks for terminal in block.terminals]
    ends = Ends(pieces, parts)
    fixed = bound_links(pieces, gates, ends) + _lead_links(at_leads, pieces, len(gates), ends)
    bound = [end for end, bound in enumerate(bound for piece in pieces for bound in piece.bound) if bound]
    settled = [*bound, *(link.end for link in fixed)]
    # A placed gate that placed wires leave is wired as its user means it to be.
    settled += [ends.first_tip + link.target for link in fixed if link.to == "output"]
    free = np.setdiff1d(np.arange(ends.first_tip + len(gates)), np.array(settled, int))

    spots = Dots(dots)
    candidates = Candidates(ends, free, samples, spots, flow)
    offers = [candidates.loose(), *candidates.to_wires(), *candidates.to_parts(gates)]
    busy = np.zeros(len(ends))
    busy[free] = FAR
    for link in (link for group in offers[1:] for link in group.links):
        if link.end is not None:
            busy[link.end] = min(float(busy[link.end]), link.gap)
    return Wirework(
        flow,
        parts,
        pieces,
        dots,
        blocks,
        used,
        samples,
        ends,
        fixed,
        candidates,
        offers,
        crossings(samples, spots),
        busy,
    )


def _boxed(label: Symbol, unit: float) -> list[Line]:
    """A typed label's diagonal."""
    return [np.array(label["box"], float).view(complex) / unit] if "box" in label else []


def _lead_links(at_leads: list[list[tuple[str, complex]]], pieces: list[Piece], first: int, ends: Ends) -> list[Link]:
    """The wires were cut since their leads were found, so each end is found again by its place."""
    own_ends: dict[str, list[int]] = {}
    for end in range(ends.first_tip):
        own_ends.setdefault(pieces[end // 2].symbol, []).append(end)
    links = []
    for target, lead in enumerate(at_leads, first):
        for symbol, place in lead:
            if own := own_ends.get(symbol):
                end = own[np.abs(ends.places[own] - place).argmin()]
                links.append(Link("output", end // 2, end, complex(place), target, complex(place)))
    return links
