"""From Corner-ResNet's probabilities to corners, and step 1 of the merge: removing false ones (§5.2)."""

from cmath import phase
from collections.abc import Sequence
from typing import NamedTuple

from recognition.ctpd.settings import Settings
from recognition.ctpd.trace import LAST

FLOOR = 0.015
"""A point less probable than this is no part of a corner."""


class Corner(NamedTuple):
    place: float
    """An index into the resampled stroke, not always whole."""
    probability: float


def pick(places: Sequence[int], probabilities: Sequence[float], threshold: float) -> list[Corner]:
    """Corners from the points above `FLOOR`.

    A network that is unsure just where a corner lies spreads its probability over several points, so a heap is
    weighed as a whole. One that weighs about 2 is two corners, as at the end of a thin rectangle.
    """
    corners = []
    for heap in _heaps(places, probabilities):
        weight = sum(probabilities[heap])
        count = int(weight + 1 - threshold)
        passed, found = 0.0, 0
        for place, probability in zip(places[heap], probabilities[heap], strict=True):
            while found < count and (middle := (found + 0.5) * weight / count) <= passed + probability:
                corners.append(Corner(place - 0.5 + (middle - passed) / probability, weight / count))
                found += 1
            passed += probability
    return [corner for corner in corners if 1 <= corner.place <= LAST - 1]


def _heaps(places: Sequence[int], probabilities: Sequence[float]) -> list[slice]:
    """Runs of neighbouring points, cut at deep valleys."""
    heaps, start, peak = [], 0, 0.0
    for index in range(1, len(places)):
        previous = probabilities[index - 1]
        peak = max(peak, previous)
        valley = previous < probabilities[index] and 2.5 * previous < min(peak, max(probabilities[index : index + 3]))
        if valley or places[index] > places[index - 1] + 1:
            heaps.append(slice(start, index))
            start, peak = index, 0.0
    return [*heaps, slice(start, len(places))]


def _crowded(corner: Corner, corners: list[Corner], reach: int) -> bool:
    """Whether an end, or a more probable corner, is within reach."""
    rivals = [0, LAST, *(other.place for other in corners if other.probability > corner.probability)]
    return any(abs(corner.place - place) <= reach for place in rivals)


def remove_false(path: Sequence[complex], corners: list[Corner], settings: Settings) -> list[Corner]:
    """Keep the corners whose angle stays much the same as its rays slide outwards, unless they are crowded."""
    stops = [0, *(round(corner.place) for corner in corners), LAST]
    kept = []
    for before, here, after, corner in zip(stops, stops[1:], stops[2:], corners, strict=False):
        if corner.probability < settings.sure_corner:
            if _crowded(corner, corners, settings.crowded):
                continue
            near, far = (
                abs(
                    phase(
                        (path[min(here + ray, after)] - path[here])
                        * (path[here] - path[max(here - ray, before)]).conjugate()
                    )
                )
                for ray in settings.rays
            )
            if far > settings.angle_ratio * near:
                continue
        kept.append(corner)
    return kept
