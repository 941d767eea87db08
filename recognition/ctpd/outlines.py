"""The `shapes` mode's strokes: with their small fillets, and fitted as one outline where they meet."""

import math
from cmath import phase
from collections.abc import Collection, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from recognition.ctpd.carriers import Straight
from recognition.ctpd.chaining import Chain, Open, chains
from recognition.ctpd.fillets import with_fillets
from recognition.ctpd.fit import MAX_JOINED, Division, faithful_join, fit_strokes
from recognition.ctpd.join import PARALLEL, Joint, heading_at
from recognition.ctpd.pieces import Piece, fit_pieces
from recognition.ctpd.primitives import Frame
from recognition.ctpd.trace import Trace
from recognition.ink.cache import Cache, digest
from recognition.ink.document import Primitive, Stroke
from recognition.ink.geometry import Points
from recognition.ink.plane import unit_vector

NEARLY_TANGENT = math.radians(30)
"""A curve that meets another stroke within this angle is made to meet it smoothly."""
MOUTH = 0.3
"""An oval whose ink leaves a gap of this share of its size is an arc if other strokes meet it there."""


class _Part(NamedTuple):
    key: bytes
    ink: Points
    division: Division
    primitives: list[Primitive] | None
    """None if the stroke's own still hold."""
    open: Open | None


def outlined(strokes: Sequence[Stroke], inks: Sequence[Points], settled: Collection[int], cache: Cache) -> list[Stroke]:
    """Of analysed strokes. One that does not change is the same object. The user placed the corners of `settled`."""
    parts: dict[int, _Part] = {}
    for index, (stroke, ink) in enumerate(zip(strokes, inks, strict=True)):
        if stroke.get("pen", {}).get("kind", "pen") == "pen":
            labels = stroke["corners"], stroke["tangents"], [piece["kind"] for piece in stroke["primitives"]]
            key = digest("outline part", ink, repr((labels, index in settled)))
            parts[index] = cache.one(key, partial(_part, key, stroke, ink, index in settled))
    fitted = {index: part.primitives for index, part in parts.items() if part.primitives}
    loose = {index: part.open for index, part in parts.items() if part.open}
    indices = list(loose)
    for chain in chains(list(loose.values())):
        members = [indices[link] for link, _ in chain.links]
        key = digest(
            "outline", repr([back for _, back in chain.links]), str(chain.closed), *(parts[i].key for i in members)
        )
        if joined := cache.one(key, partial(_joined, [parts[index] for index in members], chain)):
            fitted.update(zip(members, joined, strict=True))
    result = list(strokes)
    for index, primitives in fitted.items():
        _, corners, tangents, _ = parts[index].division
        result[index] = {**strokes[index], "corners": [*corners], "tangents": [*tangents], "primitives": primitives}
    return result


def _part(key: bytes, stroke: Stroke, ink: Points, settled: bool) -> _Part:
    trace, primitives = Trace.of(ink), stroke["primitives"]
    given = Division(trace, stroke["corners"], stroke["tangents"], [piece["kind"] == "line" for piece in primitives])
    division = given if settled else with_fillets(given)
    if division is not given:
        [primitives] = fit_strokes([division])
    start, end = _tip(primitives[0], 0, ink), _tip(primitives[-1], -1, ink)
    loose = None
    if abs(end - start) > (MOUTH * trace.size if primitives[0]["kind"] in ("circle", "ellipse") else 0):
        # A little way in, past any hook.
        a, b, c, d = trace.at(np.array([0.05, 0.15, 0.85, 0.95])).tolist()
        loose = Open((start, end), (unit_vector(a - b), unit_vector(d - c)), trace.size, trace.size * trace.length)
    return _Part(key, ink, division, None if division is given else primitives, loose)


def _tip(primitive: Primitive, end: int, ink: Points) -> complex:
    """Its start (0) or end (-1). An oval has none, and so has the ink's."""
    shape = primitive["geometry"]
    return complex(*(shape["points"][end] if "points" in shape else shape.get("to" if end else "from", ink[end])))


def _joined(parts: list[_Part], chain: Chain) -> list[list[Primitive]]:
    """Each stroke's primitives, or nothing if no joined outline stays near the ink."""
    if sum(len(part.division.lines) for part in parts) > MAX_JOINED:
        return []
    backwards = [back for _, back in chain.links]
    trace, strokes = _pieces(parts, backwards)
    pieces = [piece for stroke in strokes for piece in stroke]
    # Tangents are given up before the meeting itself is.
    for smooth in (True, False):
        joints: list[Joint] = []
        for place, (part, back) in enumerate(zip(parts, backwards, strict=True)):
            joints.append(_joint(strokes[place - 1][-1], strokes[place][0]) if smooth else "corner")
            cuts = sorted([*part.division.corners, *part.division.tangents], reverse=back)
            joints += ["tangent" if cut in part.division.tangents else "corner" for cut in cuts]
        if shapes := faithful_join(pieces, [joints[0] if chain.closed else "open"], joints[1:], bend=not smooth):
            break
    else:
        return []
    frame, remaining, fitted = Frame(trace), iter(shapes), []
    for part, back in zip(parts, backwards, strict=True):
        own, cuts = [next(remaining) for _ in part.division.lines], part.division.cuts
        own = [shape.reversed() for shape in own[::-1]] if back else own
        primitives: list[Primitive] = [
            {"kind": shape.kind, "start": cuts[i], "end": cuts[i + 1], "geometry": shape.geometry(frame)}
            for i, shape in enumerate(own)
        ]
        fitted.append(primitives)
    return fitted


def _pieces(parts: list[_Part], backwards: list[bool]) -> tuple[Trace, list[list[Piece]]]:
    """The outline as if it were one stroke, and each real stroke's pieces of that."""
    inks = [part.ink[::-1] if back else part.ink for part, back in zip(parts, backwards, strict=True)]
    trace, stops = Trace.of(np.concatenate(inks)), list(accumulate(map(len, inks), initial=0))
    cuts, lines = [], []
    for place, (part, back) in enumerate(zip(parts, backwards, strict=True)):
        start, end = trace.fractions[[stops[place], stops[place + 1] - 1]].tolist()
        cuts.append(sorted(start + (end - start) * (1 - cut if back else cut) for cut in part.division.cuts))
        lines.append(part.division.lines[::-1] if back else part.division.lines)
    return trace, fit_pieces([trace] * len(parts), cuts, lines)


def _joint(before: Piece, after: Piece) -> Joint:
    straight = isinstance(before.carrier, Straight) and isinstance(after.carrier, Straight)
    turn = abs(phase(heading_at(after, 0) / heading_at(before, 1)))
    return "tangent" if turn < (PARALLEL if straight else NEARLY_TANGENT) else "corner"
