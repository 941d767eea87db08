"""Small circles, which may be bubbles, junction dots or letters. Lengths are in gate sizes."""

import numpy as np

from recognition.ink.boxes import Nearby
from recognition.ink.plane import Line, bounding_corners, resampled

SMALLEST, LARGEST = 0.07, 0.6
FLATTEST = 0.4
"""A ring's shorter side over its longer."""
HOLLOW = 0.3
"""The most that its radius varies, as a share of the mean. A dot is filled in, and varies more."""
ROUND = (0.72, 1.9)
"""How many times it goes round."""
SECTORS = 16
CLEAR, REACH = 0.12, 0.3
"""Wires are looked for between these distances from a ring's rim."""
ONE_SIDED = 0.45


def ring_of(line: Line) -> tuple[complex, float] | None:
    """The centre and radius, if the stroke is a ring."""
    low, high = bounding_corners(line)
    shorter, longer = sorted([(high - low).real, (high - low).imag])
    if not SMALLEST < longer < LARGEST or shorter < FLATTEST * longer:
        return None
    offsets = resampled(line, 32) - (low + high) / 2
    radii = np.abs(offsets.real / (high - low).real + 1j * offsets.imag / (high - low).imag)
    turns = abs(np.angle(offsets[1:] * offsets[:-1].conj()).sum()) / (2 * np.pi)
    if radii.std() > HOLLOW * radii.mean() or not ROUND[0] < turns < ROUND[1]:
        return None
    return (low + high) / 2, (shorter + longer) / 4


def spokes(centre: complex, radius: float, points: Line, nearby: Nearby) -> int:
    """In how many directions wire ink, at these `points`, leads away from a ring. 0 for a wire that passes by."""
    offsets = points[nearby.pairs(np.array([centre]), radius + REACH, 64)[1]] - centre
    offsets = offsets[np.abs(offsets) > radius + CLEAR]
    filled = np.zeros(SECTORS, bool)
    filled[(np.angle(offsets) / (2 * np.pi) * SECTORS).astype(int) % SECTORS] = True
    filled |= np.roll(filled, 1)
    count = int((filled & ~np.roll(filled, 1)).sum())
    return 0 if count == 2 and abs((offsets / np.abs(offsets)).mean()) > ONE_SIDED else count
