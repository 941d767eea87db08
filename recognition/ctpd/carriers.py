"""Whole lines and circles, on which primitives lie: fitting them, crossing them and making them touch."""

import math
from cmath import sqrt
from collections.abc import Sequence
from typing import NamedTuple

from recognition.ink.plane import cross, dot, unit_vector


class Straight(NamedTuple):
    point: complex
    direction: complex
    """Of length 1, the way that the pen went."""

    def nearest(self, point: complex) -> complex:
        return self.point + self.direction * dot(self.direction, point - self.point)

    def distance(self, point: complex) -> float:
        return abs(cross(self.direction, point - self.point))

    def heading(self, point: complex) -> complex:
        return self.direction

    def crossings(self, other: "Carrier") -> list[complex]:
        if isinstance(other, Round):
            foot = self.nearest(other.centre)
            square = other.radius**2 - abs(foot - other.centre) ** 2
            return [foot + side * self.direction * math.sqrt(square) for side in (-1, 1)] if square >= 0 else []
        sine = cross(self.direction, other.direction)
        if abs(sine) < 1e-9:
            return []
        return [self.point + self.direction * cross(other.point - self.point, other.direction) / sine]


class Round(NamedTuple):
    centre: complex
    radius: float
    """Positive if the pen went clockwise on the page, where y points down."""

    def nearest(self, point: complex) -> complex:
        return self.centre + unit_vector(point - self.centre) * abs(self.radius)

    def distance(self, point: complex) -> float:
        return abs(abs(point - self.centre) - abs(self.radius))

    def heading(self, point: complex) -> complex:
        return unit_vector((point - self.centre) * 1j * self.radius)

    def crossings(self, other: "Carrier") -> list[complex]:
        if isinstance(other, Straight):
            return other.crossings(self)
        apart = abs(other.centre - self.centre)
        if apart < 1e-9:
            return []
        towards = (other.centre - self.centre) / apart
        reach = (apart**2 + self.radius**2 - other.radius**2) / (2 * apart)
        return Straight(self.centre + towards * reach, towards * 1j).crossings(self)

    def contact(self, other: "Carrier") -> complex:
        """The point shared with a carrier that this one touches."""
        if isinstance(other, Straight):
            return other.nearest(self.centre)
        return self.centre + unit_vector((other.centre - self.centre) * (self.radius - other.radius)) * self.radius

    def touching(self, others: Sequence["Carrier"]) -> "Round | None":
        """The circle most like this one that runs smoothly into one or two carriers, by Newton's method."""
        centre, radius = self
        for _ in range(8):
            gaps = [_gap(centre, radius, other) for other in others]
            if all(abs(gap) < 1e-9 for gap, _, _ in gaps):
                return Round(centre, radius) if radius * self.radius > 0 else None
            (gap_a, move_a, grow_a), (gap_b, move_b, grow_b) = gaps[0], gaps[-1]
            # Each gradient has a squared length of 2, which leaves this one entry of their Gram matrix.
            shared = dot(move_a, move_b) + grow_a * grow_b
            if len(gaps) == 1:
                a, b = gap_a / 2, 0.0
            elif (determinant := 4 - shared**2) > 1e-3:
                a, b = (2 * gap_a - shared * gap_b) / determinant, (2 * gap_b - shared * gap_a) / determinant
            else:
                break
            centre, radius = centre - a * move_a - b * move_b, radius - a * grow_a - b * grow_b
        return None


Carrier = Straight | Round


def _gap(centre: complex, radius: float, other: Carrier) -> tuple[float, complex, float]:
    """How far a circle is from touching `other`, and the gradient of that by its centre and by its radius."""
    if isinstance(other, Straight):
        return cross(other.direction, centre - other.point) - radius, other.direction * 1j, -1
    apart, wanted = centre - other.centre, radius - other.radius
    return abs(apart) - abs(wanted), unit_vector(apart), -math.copysign(1, wanted)


def line_through(points: Sequence[complex]) -> Straight:
    """Total least squares."""
    mean = sum(points) / len(points)
    direction = unit_vector(sqrt(sum((point - mean) ** 2 for point in points)))
    return Straight(mean, direction if dot(direction, points[-1] - points[0]) >= 0 else -direction)


def circle_through(points: Sequence[complex]) -> Carrier:
    """Kåsa's least-squares circle, or a line if the points are in one. The radius is always positive."""
    mean = sum(points) / len(points)
    offsets = [point - mean for point in points]
    spread, skew = sum(abs(z) ** 2 for z in offsets), sum(z * z for z in offsets)
    pull = sum(z * abs(z) ** 2 for z in offsets)
    determinant = spread**2 - abs(skew) ** 2
    if determinant <= 1e-9 * spread**2:
        return line_through(points)
    centre = (pull * spread - pull.conjugate() * skew) / determinant
    return Round(mean + centre, math.sqrt(spread / len(points) + abs(centre) ** 2))
