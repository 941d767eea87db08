"""The vote merge (§5): classified points become lines and curves, with corners and tangent points between them."""

import math
from cmath import phase
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from recognition.ctpd.carriers import circle_through, line_through
from recognition.ctpd.settings import DEFAULT, Settings
from recognition.ink.plane import cross

LINE, CLOCKWISE, ANTICLOCKWISE = range(3)
"""Point-ResNet's classes. The paper has one for curves; knowing the way that they turn finds every inflection."""
CIRCLE_POINTS = 5
"""Points of each neighbour that case 2 fits a circle to."""


class Votes(NamedTuple):
    """A resampled stroke, and Point-ResNet's opinion of each point."""

    path: Sequence[complex]
    line: Sequence[float]
    """The probability of being on a line."""
    turn: Sequence[float]
    """The probability of a clockwise curve less that of an anticlockwise one."""


class Outline(NamedTuple):
    """Places are indices into the resampled stroke. `lines` says of each piece between them whether it is straight."""

    corners: list[float]
    tangents: list[float]
    lines: list[bool]


@dataclass(slots=True, eq=False)
class Segment:
    """The points from `start` up to `stop`, all of one type. `corner` says how it meets the segment before it."""

    line: bool
    start: int
    stop: int
    corner: bool = False

    def __len__(self) -> int:
        return self.stop - self.start


@dataclass
class Stretch:
    """The points between two corners. Making one is step 2; the public methods are the later steps, in order."""

    votes: Votes
    start: int
    stop: int
    settings: Settings = DEFAULT
    segments: list[Segment] = field(default_factory=list)

    def __post_init__(self) -> None:
        place = self.start
        for line, run in groupby([vote > 0.5 for vote in self.votes.line[self.start : self.stop]]):
            self.segments.append(Segment(line, place, place := place + len(list(run))))
        least, most = self.settings.short_limits
        self.threshold = min(max(self.settings.short_share * (self.stop - self.start), least), most)

    def is_short(self, segment: Segment) -> bool:
        return len(segment) < self.threshold

    def long_segments(self) -> list[Segment]:
        """Longest first. Of two equals, the one of the longest's type comes first (§5.3)."""
        longest = max(self.segments, key=len)
        found = [segment for segment in self.segments if not self.is_short(segment)]
        return sorted(found, key=lambda segment: (-len(segment), segment.line != longest.line))

    def merge_case_1(self) -> None:
        """Step 3: each long segment takes in the short ones beside it that have no other long neighbour."""
        long = self.long_segments()
        if not long:
            lines = sum(len(segment) for segment in self.segments if segment.line)
            self.segments = [Segment(2 * lines >= self.stop - self.start, self.start, self.stop)]
        for segment in long:
            self.grow(segment)

    def grow(self, segment: Segment) -> None:
        for side in (-1, 1):
            while True:
                index = self.segments.index(segment)
                beside = [self.segments[i] for i in (index + side, index + 2 * side) if 0 <= i < len(self.segments)]
                if not beside or not all(map(self.is_short, beside)):
                    break
                self._absorb(segment, *beside)

    def merge_case_2(self) -> None:
        """Step 4: the short segments that are left lie between two long ones."""
        for segment in [segment for segment in self.segments[1:-1] if self.is_short(segment)]:
            self._dissolve(self.segments.index(segment))

    def merge_long(self) -> None:
        """Step 5: cases 3 and 4, from the shortest segment up. What is kept gets tangent points at its ends."""
        for segment in sorted(self.segments, key=len):
            if segment not in self.segments:
                continue
            index = self.segments.index(segment)
            sides = [self.segments[index - 1]] if index and not segment.corner else []
            sides += [after for after in self.segments[index + 1 : index + 2] if not after.corner]
            others = [side for side in sides if side.line != segment.line]
            if len(others) == 2 and self._outvoted(segment, others, self.settings.inner_ratio):
                self._dissolve(index)
            elif len(others) == 1 and self._outvoted(segment, others, self.settings.outer_ratio):
                self._absorb(others[0], segment)

    def split_inflections(self) -> None:
        """Cut each curve where its way of turning changes for good. The paper needs a line segment there."""
        segments = []
        for segment in self.segments:
            cuts = [] if segment.line else _inflections(self.votes.turn, segment, self.settings.inflection)
            for start, stop in pairwise([segment.start, *cuts, segment.stop]):
                segments.append(Segment(segment.line, start, stop, segment.corner and start == segment.start))
        self.segments = segments

    def _outvoted(self, segment: Segment, neighbours: list[Segment], ratio: float) -> bool:
        line = sum(self.votes.line[segment.start : segment.stop]) / len(segment)
        sureness = line if segment.line else 1 - line
        lengths = [len(neighbour) for neighbour in neighbours]
        if len(segment) <= min(lengths) and len(segment) < ratio * max(lengths):
            return sureness < self.settings.sure_segment
        return sureness < self.settings.doubtful_segment

    def _absorb(self, keeper: Segment, *others: Segment) -> None:
        for other in others:
            if other.start < keeper.start:
                keeper.start, keeper.corner = other.start, other.corner
            keeper.stop = max(keeper.stop, other.stop)
            self.segments.remove(other)

    def _dissolve(self, index: int) -> None:
        """Case 2: a segment's neighbours become one, or share its points and meet at a new corner or tangent point."""
        before, middle, after = self.segments[index - 1 : index + 2]
        split = (self._between_curves if middle.line else self._between_lines)(before, middle, after)
        if split is None:
            self._absorb(before, middle, after)
        else:
            before.stop = after.start = split
            after.corner = not middle.line
            self.segments.remove(middle)

    def _between_curves(self, before: Segment, middle: Segment, after: Segment) -> int | None:
        """Subcase 1. Between curves of opposite sign, each point goes to the one whose circle is nearer."""
        path, _, turn = self.votes
        near = 3 * CIRCLE_POINTS
        turn_before = sum(turn[max(before.start, before.stop - near) : before.stop])
        turn_after = sum(turn[after.start : min(after.stop, after.start + near)])
        if turn_before * turn_after >= 0:
            return None
        first = circle_through(path[before.start : before.stop][-CIRCLE_POINTS:])
        second = circle_through(path[after.start : after.stop][:CIRCLE_POINTS])
        return middle.start + sum(first.distance(p) < second.distance(p) for p in path[middle.start : middle.stop])

    def _between_lines(self, before: Segment, middle: Segment, after: Segment) -> int | None:
        """Subcase 2. Between lines that are not collinear, the point nearest to their crossing is a corner."""
        path = self.votes.path
        first = line_through(path[before.start : before.stop])
        second = line_through(path[after.start : after.stop])
        if abs(phase(second.direction / first.direction)) < math.radians(self.settings.collinear):
            return None
        if abs(cross(first.direction, second.direction)) < 0.1:
            return (middle.start + middle.stop) // 2
        crossing = first.crossings(second)[0]
        nearest = min(range(middle.start, middle.stop), key=lambda index: abs(path[index] - crossing))
        return nearest + (first.distance(path[nearest]) < second.distance(path[nearest]))


def _inflections(turn: Sequence[float], segment: Segment, needed: float) -> list[int]:
    """Where the running sum of the votes for turning has a peak or a trough that stands out by `needed`."""
    votes = turn[segment.start : segment.stop]
    if min(votes) >= 0 or max(votes) <= 0:
        return []
    cuts = []
    total = low = high = 0.0
    way, extreme = 0, segment.start
    for place, vote in enumerate(votes, segment.start + 1):
        total += vote
        if total > high:
            high, extreme = total, place if way >= 0 else extreme
        elif total < low:
            low, extreme = total, place if way <= 0 else extreme
        if (way <= 0 and total - low >= needed) or (way >= 0 and high - total >= needed):
            if way:
                cuts.append(extreme)
            way = 1 if total - low >= needed and way <= 0 else -1
            low, high, extreme = total, total, place
    return cuts


def _merged(votes: Votes, start: int, stop: int, settings: Settings | None) -> list[Segment]:
    if min(votes.line[start:stop]) > 0.5:
        return [Segment(True, start, stop)]
    stretch = Stretch(votes, start, stop, settings or DEFAULT)
    if settings and len(stretch.segments) > 1:
        stretch.merge_case_1()
        stretch.merge_case_2()
        stretch.merge_long()
    stretch.split_inflections()
    return stretch.segments


def merge(votes: Votes, corners: Sequence[float], settings: Settings | None = DEFAULT) -> Outline:
    """Steps 2 to 5 between each two corners. With no `settings` nothing is merged, which measures the merge's worth."""
    outline = Outline([], [], [])
    start = 0
    for corner in [*corners, None]:
        stop = len(votes.path) if corner is None else math.floor(corner) + 1
        if stop <= start:
            continue
        segments = _merged(votes, start, stop, settings)
        for segment in segments[1:]:
            (outline.corners if segment.corner else outline.tangents).append(segment.start - 0.5)
        outline.lines.extend([segment.line for segment in segments])
        if corner is not None:
            outline.corners.append(corner)
        start = stop
    return outline
