"""The short sides of a thin box, which the paper has no way to find.

At 20 to 1 such a side is three points long. The networks see one corner there or, at the stroke's end, a hook.
What tells it from the tip of a wedge is that the long sides never converge. Lengths are in points.
"""

from recognition.ctpd.carriers import Straight, line_through
from recognition.ctpd.merge import Votes
from recognition.ctpd.trace import LAST
from recognition.ink.plane import cross, dot

WIDTHS = 1.2, 7.0
LEAST_SIDE = 24
NEAR = 4, 16
"""The part of a long side, counted from the tip, that says where it was heading."""


def with_short_sides(votes: Votes, corners: list[float]) -> list[float]:
    stops = [0, *map(round, corners), LAST]
    found: list[float] = []
    for before, tip, after, corner in zip(stops, stops[1:], stops[2:], corners, strict=False):
        roomy = min(tip - before, after - tip) >= LEAST_SIDE
        found += (roomy and _short_side(votes, before, tip, after)) or [corner]
    if len(found) == 2 and found[1] - found[0] <= WIDTHS[1] and LEAST_SIDE * 2 < found[0] < LAST - LEAST_SIDE * 2:
        return sorted(found + _closing_side(votes))
    return found


def _side(votes: Votes, tip: int, way: int) -> Straight:
    """The line beside a tip, pointing away from it."""
    return line_through(votes.path[tip + way * NEAR[0] : tip + way * NEAR[1] : way])


def _short_side(votes: Votes, before: int, tip: int, after: int) -> list[float]:
    path, reach = votes.path, min(tip - before, after - tip) - NEAR[0]
    far = abs(path[tip - reach] - path[tip + reach])
    if far > 2 * WIDTHS[1] or sum(votes.line[tip - reach : tip + reach]) < 1.6 * reach:
        return []
    first, second = _side(votes, tip, -1), _side(votes, tip, 1)
    a, b = first.nearest(path[tip]), second.nearest(path[tip])
    width = abs(b - a)
    if not WIDTHS[0] <= width <= WIDTHS[1] or width < 0.3 * far or dot(first.direction, second.direction) < 0.96:
        return []
    # The tip may be at either corner, or between them.
    middle = tip + min(max(dot(b - a, (a + b) / 2 - path[tip]) / width, -width / 2), width / 2)
    return [middle - width / 2, middle + width / 2]


def _closing_side(votes: Votes) -> list[float]:
    """A corner near each end of a narrow U that turns across its mouth."""
    path = votes.path
    first, last = _side(votes, 0, 1), _side(votes, LAST, -1)
    width = cross(first.direction, last.nearest(path[LAST]) - first.nearest(path[0]))
    if not WIDTHS[0] <= abs(width) <= WIDTHS[1] or abs(path[0] - path[LAST]) > abs(width) + 3:
        return []
    at_start = cross(first.direction, path[0] - first.point) / width
    at_end = -cross(last.direction, path[LAST] - last.point) / width
    if max(at_start, at_end) < 0.4:
        return []
    length = min(max(max(at_start, at_end) * abs(width), 1), NEAR[0] + 1)
    return [length if at_start > at_end else LAST - length]
