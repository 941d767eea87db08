"""Moves wires aside until no two nets share a line, since a reader would take that for a join."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely

from recognition.ink.plane import Line, Polyline, to_points, unit_vector

CLEARANCE = 0.07
"""Wires of two nets that run nearer than this, in gate sizes, look like one."""
PARALLEL = 0.12
"""The sine of the angle below which two wires run together and do not cross."""
STEPS = (1.6, -1.6, 3.2, -3.2, 4.8, -4.8, 6.4, -6.4, 8.0, -8.0)
"""The moves that are tried, in clearances."""
MOST_WORK = 60_000_000
"""Pairs of segments that are compared in one drawing, so that a heap of scribbles costs seconds at most."""
_A_CALL, _AT_ONCE = 3000, 1_000_000
"""What a comparison costs besides its pairs, and the most pairs that are held in memory."""


@dataclass
class Course:
    """One net's wires and dots, each with its symbol. A wire's end at one of the `fixed` places must stay there."""

    net: str
    lines: list[tuple[str, Polyline]] = field(default_factory=list)
    dots: list[tuple[str, complex]] = field(default_factory=list)
    fixed: list[complex] = field(default_factory=list)
    ports: list[tuple[str, complex, complex]] = field(default_factory=list)
    """The pin or label at each named end, that end, and its heading."""

    def segments(self) -> Line:
        """Shape (n, 2)."""
        pairs = [pair for _, line in self.lines for pair in pairwise(line) if pair[0] != pair[1]]
        return np.array(pairs, complex).reshape(-1, 2)


class Crowd:
    """All nets' segments, for asking how much of a net runs along the others."""

    def __init__(self, courses: Iterable[Course], unit: float) -> None:
        self.gap = CLEARANCE * unit
        self.segments = {course.net: course.segments() for course in courses}
        self.work_left = MOST_WORK
        self._nets = list(self.segments)
        boxes = [shapely.multipoints(to_points(segments.ravel())).envelope for segments in self.segments.values()]
        self._boxes, self._tree = dict(zip(self._nets, boxes, strict=True)), shapely.STRtree(boxes)

    def neighbours(self, net: str) -> Line:
        """The segments of the other nets that it could meet, however it or they are moved."""
        reach = 4 * max(STEPS) * self.gap
        near = self._tree.query(self._boxes[net], "dwithin", distance=reach).tolist() if self.work_left > 0 else []
        others = [self.segments[self._nets[index]] for index in near if self._nets[index] != net]
        return np.concatenate([np.empty((0, 2), complex), *others])

    def shared(self, own: Line, others: Line) -> np.ndarray:
        """For each segment of `own`, the length that runs along `others`. End to end counts a little."""
        found, ways = np.zeros(len(own)), own[:, 1] - own[:, 0]
        steps, lengths, batch = others[:, 1] - others[:, 0], np.abs(ways), _AT_ONCE // (len(others) + 1) + 1
        for first in range(0, len(own), batch):
            if self.work_left <= 0:
                break
            headings = (ways / lengths)[first : first + batch]
            self.work_left -= len(headings) * len(others) + _A_CALL
            mine, theirs = np.nonzero(np.abs((steps / headings[:, None]).imag) <= PARALLEL * np.abs(steps))
            local = (others[theirs] - own[first + mine, :1]) / headings[mine, None]
            step = local[:, 1] - local[:, 0]
            low = np.maximum(local.real.min(1), -self.gap / 2)
            high = np.minimum(local.real.max(1), lengths[first + mine] + self.gap / 2)
            across = [local[:, 0].imag + (x - local[:, 0].real) * step.imag / step.real for x in (low, high)]
            close = (np.minimum(*np.abs(across)) < self.gap) | (across[0] * across[1] < 0)
            np.add.at(found, first + mine, np.maximum(high - low, 0) * close)
        return found

    def overlap(self, course: Course) -> float:
        return float(self.shared(course.segments(), self.neighbours(course.net)).sum())

    def replace(self, course: Course) -> None:
        self.segments[course.net] = course.segments()


def separate(courses: list[Course], crowd: Crowd) -> list[Course]:
    """Each move takes one straight run of a net sideways, and lessens what the nets share."""
    courses, moved = list(courses), True
    while moved:
        moved = False
        for index, course in enumerate(courses):
            while (better := _improved(course, crowd)) and crowd.work_left > 0:
                courses[index] = course = better
                crowd.replace(course)
                moved = True
    return courses


def _improved(course: Course, crowd: Crowd) -> Course | None:
    own, others = course.segments(), crowd.neighbours(course.net)
    shared = crowd.shared(own, others)
    for row in np.argsort(-shared)[: min(np.count_nonzero(shared), 6)].tolist():
        start, stop = own[row].tolist()
        best, least = None, float(shared.sum()) - 0.01 * crowd.gap
        for step in STEPS:
            moved = _moved(course, start, stop, step * crowd.gap, crowd.gap)
            if (left := float(crowd.shared(moved.segments(), others).sum())) < least:
                best, least = moved, left - 0.01 * crowd.gap
            if least <= shared.sum() - shared[row]:
                break
        if best:
            return best
    return None


def _moved(course: Course, start: complex, stop: complex, distance: float, gap: float) -> Course:
    """With all of the net that continues this segment's line moved aside. Wires that end on it stretch."""
    heading, slack = unit_vector(stop - start), 0.02 * gap
    local = (course.segments() - start) / heading
    spans = np.sort(local[(np.abs(local.imag) < slack).all(1)].real, axis=1)
    low, high = 0.0, abs(stop - start)
    for _ in spans:
        touching = spans[(spans[:, 0] <= high + slack) & (spans[:, 1] >= low - slack)]
        if (reach := (float(touching.min()), float(touching.max()))) == (low, high):
            break
        low, high = reach
    shift = 1j * heading * distance

    def on_run(point: complex) -> bool:
        place = (point - start) / heading
        return abs(place.imag) < slack and low - slack <= place.real <= high + slack

    def kept(end: complex, inner: complex) -> Polyline:
        """The way from an end to the moved wire. One that must stay gets there by a slant."""
        if not on_run(end):
            return [end]
        if not any(abs(end - place) < slack for place in course.fixed):
            return [end + shift]
        if not on_run(inner):
            return [end, end + shift]
        return [end, end + shift + unit_vector(inner - end) * min(abs(distance), abs(inner - end) / 2)]

    lines = [
        (symbol, [*kept(*line[:2]), *(p + shift * on_run(p) for p in line[1:-1]), *kept(line[-1], line[-2])[::-1]])
        for symbol, line in course.lines
    ]
    dots = [(symbol, place + shift * on_run(place)) for symbol, place in course.dots]
    return Course(course.net, lines, dots, course.fixed, course.ports)
