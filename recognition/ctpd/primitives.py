"""Clean geometry as small values, and its form in a document."""

import math
from cmath import phase, rect
from dataclasses import dataclass
from typing import Any

from recognition.ctpd.trace import Trace
from recognition.ink.document import XY
from recognition.ink.plane import unit_vector

DIGITS = 4
"""Coordinates are rounded to 10 ** -DIGITS of the stroke's size, or finer."""


class Frame:
    """Takes a trace's coordinates back to the ink's."""

    def __init__(self, trace: Trace) -> None:
        self.origin, self.size = trace.origin, trace.size
        self.decimals = DIGITS - math.floor(math.log10(trace.size)) if trace.size else 12

    def length(self, value: float) -> float:
        return round(value * self.size, self.decimals)

    def point(self, point: complex) -> XY:
        point = self.origin + point * self.size
        return [round(point.real, self.decimals), round(point.imag, self.decimals)]


@dataclass(frozen=True, slots=True)
class Line:
    start: complex
    end: complex
    kind = "line"

    def at(self, t: float) -> complex:
        return self.start + (self.end - self.start) * t

    def reversed(self) -> "Line":
        return Line(self.end, self.start)

    def geometry(self, frame: Frame) -> dict[str, Any]:
        a, b = frame.point(self.start), frame.point(self.end)
        return {"from": a, "to": b, "d": f"M{a[0]} {a[1]}L{b[0]} {b[1]}"}


@dataclass(frozen=True, slots=True)
class Arc:
    """`sweep` is in radians, positive if clockwise on the page. It is neither 0 nor a whole turn."""

    start: complex
    end: complex
    sweep: float
    kind = "arc"

    @property
    def centre(self) -> complex:
        return (self.start + self.end) / 2 + (self.end - self.start) * 0.5j / math.tan(self.sweep / 2)

    def at(self, t: float) -> complex:
        centre = self.centre
        return centre + (self.start - centre) * rect(1, self.sweep * t)

    def heading(self, t: float) -> complex:
        return unit_vector(self.end - self.start) * rect(1, self.sweep * (t - 0.5))

    def reversed(self) -> "Arc":
        return Arc(self.end, self.start, -self.sweep)

    def geometry(self, frame: Frame) -> dict[str, Any]:
        centre = self.centre
        a, b, radius = frame.point(self.start), frame.point(self.end), frame.length(abs(self.start - centre))
        # SVG finds the centre from the ends and the radius, which near a half or a whole turn magnifies their rounding.
        stops = [frame.point(self.at(0.5)), b] if abs(self.sweep) > 2.8 else [b]
        arcs = "".join(f"A{radius} {radius} 0 0 {int(self.sweep > 0)} {x} {y}" for x, y in stops)
        shape = {"centre": frame.point(centre), "radius": radius, "sweep": round(math.degrees(self.sweep), 3)}
        return {"from": a, "to": b, **shape, "d": f"M{a[0]} {a[1]}{arcs}"}


@dataclass(frozen=True, slots=True)
class Ellipse:
    """A whole ellipse, or a circle. `axis` has length 1 and lies along the major radius."""

    centre: complex
    major: float
    minor: float
    axis: complex = 1

    @property
    def kind(self) -> str:
        return "circle" if self.major == self.minor else "ellipse"

    def at(self, t: float) -> complex:
        return self.centre + self.axis * complex(
            self.major * math.cos(math.tau * t), self.minor * math.sin(math.tau * t)
        )

    def geometry(self, frame: Frame) -> dict[str, Any]:
        major, minor = frame.length(self.major), frame.length(self.minor)
        angle = round(math.degrees(phase(self.axis)) % 180, 2)
        stops = [frame.point(self.at(quarter / 4)) for quarter in (1, 2, 3, 0)]
        arcs = "".join(f"A{major} {minor} {angle} 0 1 {x} {y}" for x, y in stops)
        shape = {"radius": major} if self.kind == "circle" else {"radii": [major, minor], "angle": angle}
        return {"centre": frame.point(self.centre), **shape, "d": f"M{stops[-1][0]} {stops[-1][1]}{arcs}Z"}


@dataclass(frozen=True, slots=True)
class Bezier:
    """Cubics end to end, as 3n + 1 control points. One is a `bezier`; more are a smoothed `curve`."""

    points: tuple[complex, ...]

    @property
    def kind(self) -> str:
        return "bezier" if len(self.points) == 4 else "curve"

    def at(self, t: float) -> complex:
        count = len(self.points) // 3
        index = min(int(t * count), count - 1)
        a, b, c, d = self.points[3 * index : 3 * index + 4]
        t = t * count - index
        return (1 - t) ** 2 * ((1 - t) * a + 3 * t * b) + t * t * (3 * (1 - t) * c + t * d)

    def heading(self, t: float) -> complex:
        """At the start (0) or the end (1)."""
        return unit_vector(self.points[-1] - self.points[-2] if t else self.points[1] - self.points[0])

    def reversed(self) -> "Bezier":
        return Bezier(self.points[::-1])

    def geometry(self, frame: Frame) -> dict[str, Any]:
        points = [frame.point(point) for point in self.points]
        first, *rest = [f"{x} {y}" for x, y in points]
        cubics = "".join(f"C{rest[i]} {rest[i + 1]} {rest[i + 2]}" for i in range(0, len(rest), 3))
        return {"points": points, "d": f"M{first}{cubics}"}


Shape = Line | Arc | Ellipse | Bezier
