"""Making a stroke's pieces meet: at a point at corners, and with one direction too at tangent points.

Lines are settled first. Arcs then move to touch them, and cubics, which can meet anything, adapt last.
"""

import math
from cmath import phase
from collections.abc import Sequence
from typing import Literal, NamedTuple

from recognition.ctpd.carriers import Carrier, Round, Straight
from recognition.ctpd.pieces import Piece
from recognition.ctpd.primitives import Arc, Bezier, Line
from recognition.ctpd.snap import equal_fillets, snap_lines
from recognition.ctpd.trace import cross, dot, unit

Joint = Literal["corner", "tangent", "open"]

# Distances are shares of the stroke's size.
REACH = 0.12
"""How far a joint may be from where the ink has it."""
GAP = 0.2
"""Ends this near to each other are meant to meet, ..."""
GAP_SHARE = 0.07
"""... unless that is more than this share of the stroke's length."""
SMOOTH = math.radians(35)
"""Ends that meet within this angle meet smoothly."""
PARALLEL = math.radians(8)


class Stop(NamedTuple):
    """Where a piece ends, and at a tangent point the direction there, if a line or a circle has fixed it."""

    point: complex
    heading: complex | None = None


def closing(pieces: Sequence[Piece]) -> Joint:
    """How the stroke's end meets its start."""
    first, last = pieces[0], pieces[-1]
    lines = sum(isinstance(piece.carrier, Straight) for piece in pieces)
    if lines == len(pieces) < 3 or first.trace.length < 2 or (len(pieces) == 1 and first.carrier):
        return "open"
    gap = abs(last.end - first.start)
    if gap > min(GAP, GAP_SHARE * first.trace.length) and not (gap < 0.5 and _overlap(first, last)):
        return "open"
    turn = abs(phase(_heading(first, 0) / _heading(last, 1)))
    if turn < SMOOTH:
        return "tangent"
    # The mouth of a narrow U is no gap: closing it would make a wedge.
    return "open" if turn > math.pi - PARALLEL and first.carrier and last.carrier else "corner"


def _overlap(first: Piece, last: Piece) -> bool:
    """Whether the pen ran past its start, or across the first piece."""
    return first is not last and float(abs(last.samples[::2, None] - first.samples[:8]).min()) < 0.06


def _heading(piece: Piece, end: int) -> complex:
    if piece.carrier:
        return piece.carrier.heading(piece.end if end else piece.start)
    return unit(complex(piece.samples[-1] - piece.samples[-4] if end else piece.samples[3] - piece.samples[0]))


def join(pieces: Sequence[Piece], joints: Sequence[Joint], snap: bool) -> list[Line | Arc | Bezier]:
    """One shape a piece. `joints[i]` is how piece i meets the one before it, which for the first is the last."""
    count = len(pieces)
    carriers = [piece.carrier for piece in pieces]
    if snap:
        snap_lines(carriers, [piece.length for piece in pieces])
    if joints[0] == "tangent":
        _share_line(carriers, pieces)
    if "tangent" in joints:
        _settle_arcs(carriers, joints)
        if snap:
            equal_fillets(carriers, [i for i in range(count) if joints[i] == joints[(i + 1) % count] == "tangent"])
    starts = [_meet(carriers[i - 1], carriers[i], pieces[i - 1], pieces[i], joints[i]) for i in range(count)]
    ends = starts[1:] + starts[:1]
    if joints[0] == "open":
        ends[-1] = Stop(carriers[-1].nearest(pieces[-1].tips[1]) if carriers[-1] else pieces[-1].end)
    return [_shape(*parts) for parts in zip(pieces, carriers, starts, ends, strict=True)]


def _share_line(carriers: list[Carrier | None], pieces: Sequence[Piece]) -> None:
    """A shape that was begun in the middle of a side has that side twice."""
    first, last = carriers[0], carriers[-1]
    if isinstance(first, Straight) and isinstance(last, Straight):
        share = pieces[-1].length / (pieces[0].length + pieces[-1].length)
        direction = last.direction if share > 0.5 else first.direction
        carriers[0] = carriers[-1] = Straight(first.point + (last.point - first.point) * share, direction)


def _settle_arcs(carriers: list[Carrier | None], joints: Sequence[Joint]) -> None:
    """Move each circle to touch the lines, and the circles settled before it, that it meets at tangent points."""
    count = len(carriers)
    for index, circle in enumerate(carriers):
        if isinstance(circle, Round):
            fixed = []
            for side, joint in (
                ((index - 1) % count, joints[index]),
                ((index + 1) % count, joints[(index + 1) % count]),
            ):
                other = carriers[side]
                if joint == "tangent" and other and (side < index or isinstance(other, Straight)):
                    fixed.append(other)
            if fixed:
                carriers[index] = circle.touching(fixed)


def _meet(before: Carrier | None, after: Carrier | None, earlier: Piece, later: Piece, joint: Joint) -> Stop:
    if joint == "open":
        return Stop(after.nearest(later.tips[0]) if after else later.start)
    ink = (earlier.end + later.start) / 2
    if joint == "tangent":
        if isinstance(before, Round) and after:
            ink = before.contact(after)
        elif isinstance(after, Round) and before:
            ink = after.contact(before)
        elif before and after and abs(cross(before.direction, after.direction)) > 1e-9:  # type: ignore[union-attr]
            return Stop(ink)
        if carrier := before or after:
            return Stop(carrier.nearest(ink), carrier.heading(ink))
        return Stop(ink, unit(_heading(earlier, 1) + _heading(later, 0)))
    if before and after:
        reach = REACH + abs(earlier.end - later.start) / 2
        if near := [point for point in before.crossings(after) if abs(point - ink) <= reach]:
            return Stop(min(near, key=lambda point: abs(point - ink)))
    carrier = after if isinstance(after, Straight) or not before else before
    return Stop(carrier.nearest(ink) if carrier else ink)


def _shape(piece: Piece, carrier: Carrier | None, start: Stop, end: Stop) -> Line | Arc | Bezier:
    if isinstance(carrier, Straight):
        return Line(start.point, end.point)
    if carrier and abs(chord := end.point - start.point) > 1e-3:
        # An arc's ends and its direction at either of them fix its sweep.
        if start.heading:
            sweep = 2 * phase(chord / start.heading)
        elif end.heading:
            sweep = 2 * phase(end.heading / chord)
        else:
            sweep = 2 * phase(chord / carrier.heading(start.point))
        if sweep * carrier.radius > 0 and 0.02 < abs(sweep) < math.tau - 0.02:
            return Arc(start.point, end.point, sweep)
    return bend(piece.curve or piece.smoothed(), start, end)


def bend(curve: Bezier, start: Stop, end: Stop) -> Bezier:
    """Move a curve's ends, and their handles with them."""
    first, leaving, *inner, arriving, last = curve.points
    out = start.heading * abs(leaving - first) if start.heading else leaving - first
    back = end.heading * abs(last - arriving) if end.heading else last - arriving
    return Bezier((start.point, start.point + out, *inner, end.point - back, end.point))


def runs_backwards(shape: Line | Arc | Bezier, piece: Piece) -> bool:
    """Whether a line's neighbours have met beyond each other."""
    return isinstance(shape, Line) and dot(shape.end - shape.start, piece.tips[1] - piece.tips[0]) < 0
