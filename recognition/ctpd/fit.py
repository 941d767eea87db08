"""Clean geometry for a stroke whose corners and tangent points are known. The paper stops before this stage."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from recognition.ctpd.carriers import Round, Straight
from recognition.ctpd.join import Joint, closing, join, runs_backwards
from recognition.ctpd.ovals import fit_oval
from recognition.ctpd.pieces import SAMPLES, STEPS, STRAY, Piece, fit_pieces
from recognition.ctpd.primitives import Arc, Bezier, Frame, Line, Shape
from recognition.ctpd.trace import Path, Trace, distances
from recognition.ink.document import InkError, Primitive
from recognition.ink.geometry import Points

MAX_JOINED = 64
"""A stroke of more pieces is a scribble. Checking a joined fit takes time in the square of their number."""


class Division(NamedTuple):
    """A stroke cut at fractions of its arc length. `lines` says of each piece whether it is straight."""

    trace: Trace
    corners: Sequence[float]
    tangents: Sequence[float]
    lines: Sequence[bool]

    @property
    def cuts(self) -> list[float]:
        return [0.0, *sorted([*self.corners, *self.tangents]), 1.0]


def fit_stroke(
    points: Points, corners: Sequence[float], tangents: Sequence[float], kinds: Sequence[str]
) -> list[Primitive]:
    """One primitive for each piece between the corners and tangent points. A kind is "line", or else means a curve."""
    cuts = [0, *sorted([*corners, *tangents]), 1]
    if not all(start < end for start, end in pairwise(cuts)):
        raise InkError("Corners and tangent points must be different places between 0 and 1.")
    if len(kinds) != len(cuts) - 1:
        raise InkError(
            f"These corners and tangent points make {len(cuts) - 1} pieces, but {len(kinds)} kinds were given."
        )
    return fit_strokes([Division(Trace.of(points), corners, tangents, [kind == "line" for kind in kinds])])[0]


def fit_strokes(strokes: Sequence[Division]) -> list[list[Primitive]]:
    cuts = [stroke.cuts for stroke in strokes]
    fitted = fit_pieces([stroke.trace for stroke in strokes], cuts, [stroke.lines for stroke in strokes])
    results: list[list[Primitive]] = []
    for stroke, pieces in zip(strokes, fitted, strict=True):
        frame = Frame(stroke.trace)
        joints: list[Joint] = ["tangent" if piece.span[0] in stroke.tangents else "corner" for piece in pieces[1:]]
        results.append(
            [
                {"kind": shape.kind, "start": piece.span[0], "end": piece.span[1], "geometry": shape.geometry(frame)}
                for piece, shape in zip(pieces, _shapes(pieces, joints), strict=True)
            ]
        )
    return results


def _shapes(pieces: list[Piece], joints: list[Joint]) -> Sequence[Shape]:
    """The cleanest reading that stays near the ink."""
    if len(pieces) == 1 and (oval := fit_oval(pieces[0])):
        return [oval]
    shapes = faithful_join(pieces, [closing(pieces), "open"], joints) if len(pieces) <= MAX_JOINED else None
    return shapes or [_plain(piece) for piece in pieces]


def faithful_join(
    pieces: list[Piece], closings: list[Joint], joints: list[Joint], bend: bool = True
) -> list[Line | Arc | Bezier] | None:
    """Joined with the first of `closings` that stays near the ink. Failing that, `bend` makes cubics of the arcs."""
    for first, snap in product(dict.fromkeys(closings), (True, False)):
        shapes = join(pieces, [first, *joints], snap)
        if _faithful(shapes, pieces):
            return shapes
    if not bend:
        return None
    # Cubics can be tangent where lines and arcs could not.
    for piece in pieces:
        if isinstance(piece.carrier, Round):
            piece.carrier, piece.curve = None, piece.smoothed()
    shapes = join(pieces, [closings[-1], *joints], False)
    return shapes if _faithful(shapes, pieces) else None


def _plain(piece: Piece) -> Shape:
    """A shape from end to end of the piece's own ink, which therefore meets its neighbours."""
    chord = Line(piece.start, piece.end)
    if isinstance(piece.carrier, Straight) and (piece.length <= STRAY or _follows(chord, piece)):
        return chord
    return piece.curve or piece.smoothed()


def _faithful(shapes: Sequence[Line | Arc | Bezier], pieces: Sequence[Piece]) -> bool:
    if any(map(runs_backwards, shapes, pieces)):
        return False
    for index, (shape, piece) in enumerate(zip(shapes, pieces, strict=True)):
        if piece.error + _moved(shape, piece) <= STRAY or (isinstance(shape, Line) and _follows(shape, piece)):
            continue
        # A joint may have slid along the ink, so a piece is compared with its neighbours too.
        near = sorted({(index + step) % len(pieces) for step in (-1, 0, 1)})
        outlines = {i: _outline(shapes[i]) for i in near}
        if len(outlines[index]) > 8 * SAMPLES:
            return False
        others = [i for i in near if i != index]
        if not _within(outlines[index], [pieces[i].samples for i in (index, *others)], STRAY):
            return False
        if not _within(piece.samples, [outlines[i] for i in (index, *others)], STRAY * piece.trace.diagonal):
            return False
    return True


def _within(points: Path, polylines: Sequence[Path], limit: float) -> bool:
    for polyline in polylines:
        points = points[distances(points, polyline) > limit]
        if not len(points):
            return True
    return False


def _follows(line: Line, piece: Piece) -> bool:
    """Whether a line begins and ends near where the ink does, and all the ink is near it."""
    chord = line.end - line.start
    if not chord or max(abs(line.start - piece.start), abs(line.end - piece.end)) > STRAY:
        return False
    local = (piece.samples - line.start) / chord
    return bool(np.abs(local - np.minimum(np.maximum(local.real, 0), 1)).max() * abs(chord) <= STRAY)


def _moved(shape: Line | Arc | Bezier, piece: Piece) -> float:
    """About how far joining took a shape from the piece's own fit. It errs high, and saves most exact checks."""
    if isinstance(shape, Bezier):
        own = piece.curve or piece.smoothed()
        return max(abs(shape.points[i] - own.points[i]) * share for i, share in ((0, 1), (1, 0.8), (-2, 0.8), (-1, 1)))
    ends = max(abs(shape.start - piece.tips[0]), abs(shape.end - piece.tips[1]))
    if isinstance(shape, Line) or not piece.carrier:
        return ends
    if abs(shape.sweep - piece.sweep) > 1.5:
        return STRAY
    return max(ends, *(piece.carrier.distance(shape.at(t)) for t in (0.25, 0.5, 0.75)))


def _outline(shape: Line | Arc | Bezier) -> Path:
    if isinstance(shape, Line):
        return shape.start + (shape.end - shape.start) * STEPS[::2]
    steps = 2 * len(shape.points) if isinstance(shape, Bezier) else 16
    return np.array([shape.at(step / steps) for step in range(steps + 1)])
