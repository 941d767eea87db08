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
from recognition.ink.plane import cross, dot, unit_vector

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
SAME_CIRCLE = 0.4
"""Arcs that run into each other are of one circle if their centres and radii differ by less than this many radii."""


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
    turn = abs(phase(heading_at(first, 0) / heading_at(last, 1)))
    if turn < SMOOTH:
        return "tangent"
    # The mouth of a narrow U is no gap: closing it would make a wedge.
    return "open" if turn > math.pi - PARALLEL and first.carrier and last.carrier else "corner"


def _overlap(first: Piece, last: Piece) -> bool:
    """Whether the pen ran past its start, or across the first piece."""
    return first is not last and float(abs(last.samples[::2, None] - first.samples[:8]).min()) < 0.06


def heading_at(piece: Piece, end: int) -> complex:
    if piece.carrier:
        return piece.carrier.heading(piece.end if end else piece.start)
    return unit_vector(complex(piece.samples[-1] - piece.samples[-4] if end else piece.samples[3] - piece.samples[0]))


def join(pieces: Sequence[Piece], joints: Sequence[Joint], snap: bool) -> list[Line | Arc | Bezier]:
    """One shape a piece. `joints[i]` is how piece i meets the one before it, which for the first is the last."""
    count = len(pieces)
    carriers = [piece.carrier for piece in pieces]
    if snap:
        snap_lines(carriers, [piece.length for piece in pieces])
    if "tangent" in joints:
        _share_carriers(carriers, pieces, joints)
        _settle_arcs(carriers, joints)
        if snap:
            equal_fillets(carriers, [i for i in range(count) if joints[i] == joints[(i + 1) % count] == "tangent"])
    starts = [_meet(carriers[i - 1], carriers[i], pieces[i - 1], pieces[i], joints[i]) for i in range(count)]
    ends = starts[1:] + starts[:1]
    if joints[0] == "open":
        ends[-1] = Stop(carriers[-1].nearest(pieces[-1].tips[1]) if carriers[-1] else pieces[-1].end)
    return [_shape(*parts) for parts in zip(pieces, carriers, starts, ends, strict=True)]


def _share_carriers(carriers: list[Carrier | None], pieces: Sequence[Piece], joints: Sequence[Joint]) -> None:
    """A side or an arc that was drawn in parts, or in the middle of which a shape was begun, lies on one carrier."""
    runs = [[index] for index in range(len(carriers))]
    for index, joint in enumerate(joints):
        if joint == "tangent" and runs[index] is not runs[index - 1] and _alike(carriers[index - 1], carriers[index]):
            run = runs[index - 1] + runs[index]
            shared = _mean([carriers[i] for i in run], [pieces[i].length + 1e-12 for i in run])
            for member in run:
                runs[member], carriers[member] = run, shared


def _alike(first: Carrier | None, second: Carrier | None) -> bool:
    if isinstance(first, Round) and isinstance(second, Round):
        apart = abs(first.centre - second.centre) + abs(first.radius - second.radius)
        return apart < SAME_CIRCLE * abs(first.radius)
    return isinstance(first, Straight) and isinstance(second, Straight)


def _mean(carriers: Sequence[Carrier | None], lengths: Sequence[float]) -> Carrier:
    """Of lines, or of circles. Lines take the longest's direction, which may have been snapped."""
    shares = [length / sum(lengths) for length in lengths]
    if circles := [(c, share) for c, share in zip(carriers, shares, strict=True) if isinstance(c, Round)]:
        return Round(sum(c.centre * share for c, share in circles), sum(c.radius * share for c, share in circles))
    lines = [(c, share) for c, share in zip(carriers, shares, strict=True) if isinstance(c, Straight)]
    longest, _ = max(lines, key=lambda pair: pair[1])
    return Straight(sum(line.point * share for line, share in lines), longest.direction)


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
        if before == after:
            pass
        elif isinstance(before, Round) and after:
            ink = before.contact(after)
        elif isinstance(after, Round) and before:
            ink = after.contact(before)
        elif before and after and abs(cross(before.direction, after.direction)) > 1e-9:  # type: ignore[union-attr]
            return Stop(ink)
        if carrier := before or after:
            return Stop(carrier.nearest(ink), carrier.heading(ink))
        return Stop(ink, unit_vector(heading_at(earlier, 1) + heading_at(later, 0)))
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
