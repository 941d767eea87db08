"""What is round a box, a multiplexer or a tri-state triangle: its wires, bubbles, wedges and labels.

`components.identify` says what all that makes it. Lengths are in gate sizes.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import shapely

from recognition.domains.circuit.components.identify import Lead, Side, Sighting
from recognition.domains.circuit.trace.overbars import has_own_bar, lies_over
from recognition.domains.circuit.trace.pieces import Piece
from recognition.ink.boxes import Rect
from recognition.ink.document import Symbol
from recognition.ink.plane import Line, longer_side, to_points

Inked = list[tuple[Symbol, list[Line]]]

OUTWARDS: dict[Side, complex] = {"left": -1, "top": -1j, "right": 1, "bottom": 1j}
REACH = 0.4
"""How far short of the outline a wire may stop."""
ONE_PIN = 0.1
"""Wires that meet the outline closer together than this are at one pin."""
BUBBLE_GAP = 0.2
SMALL = 0.45
"""A wedge or a bubble is smaller than this share of the outline's longer side."""
ON_THE_EDGE = 0.1
"""How far from the outline a wedge's feet may be, as a share of its longer side."""
LABEL_REACH, CAPTION_REACH = 0.6, 0.8
WEDGE_TEXTS = frozenset("<>^vV∧∨Δ7LA)(")
"""What the reader makes of a wedge. A D that stands against the left side has much the same shape."""
MOST_MARKS = 40
"""Of the small strokes in one outline, only so many are tried in pairs as a wedge."""


def _point(place: complex) -> shapely.Point:
    return shapely.Point(place.real, place.imag)


class Outline:
    """The convex hull of a component's larger strokes."""

    def __init__(self, lines: list[Line]) -> None:
        self.size = max(longer_side(np.concatenate(lines)), 1e-6)
        rings = [line for line in lines if self._is_ring(line)]
        body = np.concatenate([line for line in lines if not self._is_ring(line)] or lines)
        self.hull = shapely.multipoints(to_points(body)).convex_hull.buffer(1e-6, quad_segs=1)
        self.box = Rect(*self.hull.bounds)
        self.rings = [ring for ring in rings if self.outside(complex(ring.mean())) > 0]
        """Bubbles that the recogniser took for a part of it."""

    def _is_ring(self, line: Line) -> bool:
        size = longer_side(line)
        return 0 < size < SMALL * self.size and abs(line[-1] - line[0]) < 0.5 * size

    def outside(self, place: complex) -> float:
        """The distance from the edge, negative within."""
        point = _point(place)
        return float(self.hull.exterior.distance(point)) * (-1 if self.hull.contains(point) else 1)

    def foot(self, place: complex) -> complex:
        edge = self.hull.exterior
        return complex(*edge.interpolate(edge.project(_point(place))).coords[0])

    def side(self, place: complex, heading: complex = 0j) -> tuple[Side, float]:
        """The side of a place on the edge, and how far along it. Near a corner, a wire's `heading` decides."""
        offset, size = place - self.box.centre, self.box.size
        shares = complex(offset.real / size.real, offset.imag / size.imag)
        side = max(OUTWARDS, key=lambda side: ((shares - 0.4 * heading) / OUTWARDS[side]).real)
        return side, 0.5 + (shares.imag if OUTWARDS[side].real else shares.real)


@dataclass(frozen=True)
class Seen:
    """`ends` has the wire ends at each lead, and `used` the ids of the symbols that are only details of it."""

    sighting: Sighting
    ends: list[list[int]]
    used: set[str]


@dataclass(frozen=True)
class Surroundings:
    """What is near one component. `named` has the placed wires' ends that name it, each with its pin if any."""

    pieces: dict[int, Piece]
    named: dict[int, str | None]
    bubbles: Inked
    labels: Inked
    marks: Inked
    """Wires and unknown ink, which may turn out to be wedges and overbars."""


def sight(symbol: Symbol, lines: list[Line], near: Surroundings, facing: complex, unit: float) -> Seen:
    outline = Outline(lines)
    inner = [(mark, ink) for mark, ink in near.marks if _within(outline, ink)]
    wedges, used = _wedges(outline, [(symbol, lines), *inner, *near.labels] if "placed" not in symbol else [])
    used.discard(symbol["id"])
    labels = [(label, ink) for label, ink in near.labels if label["id"] not in used]
    bars = {
        label["id"]: mark["id"]
        for label, ink in labels
        for mark, strokes in (*near.marks, *labels, *(((symbol, [line])) for line in lines))
        if label["strokes"] and len(strokes) == 1 and mark is not label and "placed" not in mark
        if (mark is not symbol or outline.outside(complex(strokes[0].mean())) < -ON_THE_EDGE * outline.size)
        and longer_side(strokes[0]) < SMALL * outline.size
        and lies_over(strokes[0], np.concatenate(ink))
    }
    used |= {*bars.values(), *(mark["id"] for mark, _ in inner)} - {symbol["id"]}
    labels = [(label, ink) for label, ink in labels if label["id"] not in used]

    rings = [("", ring) for ring in outline.rings] + [(s["id"], np.concatenate(ink)) for s, ink in near.bubbles]
    rings = [(name, ring) for name, ring in rings if outline.outside(ring.mean()) < BUBBLE_GAP + longer_side(ring) / 2]
    leads, ends = _leads(outline, near, used, [ring for _, ring in rings])
    used |= {name for name, _ in rings if name}
    spare = []
    for side, along, place in wedges:
        gaps = [(abs(lead.place - place), index) for index, lead in enumerate(leads) if lead.side == side]
        if gaps and min(gaps)[0] < 2 * ON_THE_EDGE * outline.size:
            leads[min(gaps)[1]] = replace(leads[min(gaps)[1]], wedge=True)
        else:
            spare.append((side, along))
    barred = {*bars, *(label["id"] for label, ink in labels if label["strokes"] and has_own_bar(ink))}
    captions = _share_labels(outline, leads, labels, barred, symbol)
    leads = [replace(lead, place=lead.place * unit) for lead in leads]
    return Seen(Sighting(symbol, [line * unit for line in lines], leads, captions, spare, facing), ends, used)


def _within(outline: Outline, ink: list[Line]) -> bool:
    points = shapely.points(to_points(np.concatenate(ink)))
    deep = shapely.contains(outline.hull, points).mean() > 0.6
    return bool(deep and shapely.distance(outline.hull, points).max() < ON_THE_EDGE * outline.size)


def _leads(
    outline: Outline, near: Surroundings, used: set[str], rings: list[Line]
) -> tuple[list[Lead], list[list[int]]]:
    found: list[tuple[Lead, int]] = []
    for node, piece in near.pieces.items():
        offers = []
        for end in (2 * node, 2 * node + 1):
            place, heading = piece.end(end % 2)
            if end in near.named:
                found.append((Lead(*outline.side(place), place, pin=near.named[end]), end))
            elif piece.symbol in used or piece.bound[end % 2]:
                continue
            elif (offer := _meeting(outline, piece.line[:: 1 if end % 2 else -1], heading, rings)) is not None:
                offers.append((*offer, end))
        # Both ends of a short stub are within reach.
        if len(offers) == 2 and abs(offers[0][1].place - offers[1][1].place) < REACH:
            offers = [min(offers, key=lambda offer: offer[0])]
        found += [(lead, end) for _, lead, end in offers]
    leads: list[Lead] = []
    ends: list[list[int]] = []
    for lead, end in sorted(found, key=lambda item: (list(OUTWARDS).index(item[0].side), item[0].along)):
        last = leads[-1] if leads else None
        unnamed = last is not None and not (last.pin and lead.pin and last.pin != lead.pin)
        if last and unnamed and abs(last.place - lead.place) < ONE_PIN:
            leads[-1] = replace(last, pin=last.pin or lead.pin)
            ends[-1].append(end)
        else:
            leads.append(lead)
            ends.append([end])
    return leads, ends


def _meeting(outline: Outline, line: Line, heading: complex, rings: list[Line]) -> tuple[float, Lead] | None:
    """The gap and the lead, if the wire's last point is at the outline or at a bubble on it."""
    if outline.box.distance(place := complex(line[-1])) > REACH + SMALL * outline.size * bool(rings):
        return None
    for ring in rings:
        centre = complex(ring.mean())
        gap, foot = abs(centre - place) - longer_side(ring) / 2, outline.foot(centre)
        if gap < REACH and abs(((centre - place) / heading).imag) < longer_side(ring) / 2 + ONE_PIN:
            return gap, Lead(*outline.side(foot, heading), foot, bubble=True)
    if (gap := outline.outside(place)) < 0:
        outer = np.flatnonzero(~shapely.contains_xy(outline.hull, line.real, line.imag))
        if not len(outer):
            return None
        place = complex(line[outer[-1]])
    foot = outline.foot(place)
    if gap > REACH or (gap > ONE_PIN and ((foot - place) / heading).real < 0.7 * gap):
        return None
    return gap, Lead(*outline.side(foot, heading), foot)


def _wedges(outline: Outline, inked: Inked) -> tuple[list[tuple[Side, float, complex]], set[str]]:
    """Each clock wedge's side, share of it and place, and the symbols that they are drawn with."""
    small = [
        (symbol["id"], line)
        for symbol, lines in inked
        if symbol["strokes"] and ("text" not in symbol or symbol["text"] in WEDGE_TEXTS)
        for line in lines
        if 0 < longer_side(line) < 1.3 * SMALL * outline.size
    ][:MOST_MARKS]
    shapes = [({name}, line) for name, line in small]
    for (first, one), (second, other) in combinations(small, 2):
        one, other = (
            line[:: 1 if outline.outside(line[0]) > outline.outside(line[-1]) else -1] for line in (one, other)
        )
        if abs(one[-1] - other[-1]) < 0.4 * min(abs(one[0] - one[-1]), abs(other[0] - other[-1])):
            shapes.append(({first, second}, np.concatenate([one, other[::-1]])))
    found: list[tuple[Side, float, complex]] = []
    used: set[str] = set()
    slack = ON_THE_EDGE * outline.size
    for names, line in shapes:
        if max(abs(outline.outside(line[0])), abs(outline.outside(line[-1]))) > slack:
            continue
        gaps = shapely.distance(outline.hull.exterior, shapely.points(to_points(line)))
        apex, feet = complex(line[gaps.argmax()]), line[gaps < max(gaps[0], gaps[-1]) + 0.2 * gaps.max()]
        middle = sum(np.array(Rect.around(feet.tolist()).corners[::2])) / 2
        depth = -outline.outside(apex) - max(-outline.outside(middle), 0)
        place = outline.foot(complex(middle))
        broad = longer_side(feet) > 0.4 * depth > 0.2 * slack
        if broad and all(abs(place - other) > slack for *_, other in found):
            found.append((*outline.side(place), place))
            used |= names
    return found, used


def _share_labels(outline: Outline, leads: list[Lead], labels: Inked, barred: set[str], owner: Symbol) -> list[Symbol]:
    """Give each lead its label, nearest first, and return the captions."""
    boxes = [Rect.around(np.concatenate(ink).tolist()) for _, ink in labels]
    depths = [outline.outside(box.centre) for box in boxes]
    offers = []
    for mine, lead in enumerate(leads):
        for theirs, box in enumerate(boxes):
            aside = abs(((box.centre - lead.place) / OUTWARDS[lead.side]).imag)
            inside, gap = depths[theirs] < 0, box.distance(lead.place)
            own = labels[theirs][0].get("owner") == owner["id"] and not labels[theirs][0]["strokes"]
            central = abs(box.centre - outline.box.centre) < 0.5 * abs(box.centre - lead.place)
            reach, breadth = (0.3 * outline.size, 0.2 * outline.size) if inside else (LABEL_REACH, LABEL_REACH)
            if gap < reach and aside < breadth and not central and not own:
                offers.append((not inside, gap + aside, mine, theirs))
    taken: set[int] = set()
    for outer, _, mine, theirs in sorted(offers):
        if leads[mine].label is None and theirs not in taken:
            label = labels[theirs][0]
            leads[mine] = replace(leads[mine], label=label, label_inside=not outer, overbar=label["id"] in barred)
            taken.add(theirs)
    gaps = [
        (min(depth, outline.hull.distance(shapely.box(*box))), index)
        for index, (depth, box) in enumerate(zip(depths, boxes, strict=True))
    ]
    return [labels[index][0] for gap, index in sorted(gaps) if gap < CAPTION_REACH and index not in taken]
