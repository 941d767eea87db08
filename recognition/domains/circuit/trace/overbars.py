"""Bars over names, whichever symbol the recogniser gave them to."""

import numpy as np

from recognition.ink.plane import Line, bounding_corners

OVER = "over"
"""The detail of a bar that is a symbol of its own: the id of the label that it lies over."""
STEEPEST = 0.45
"""The slope of a bar."""
HIGHEST = 0.9
"""The gap under a bar, in heights of its letters."""
LONGEST = 2.6
"""The length of a bar, in sizes of what it covers."""


def lies_over(bar: Line, letters: Line) -> bool:
    (start, stop), (low, high) = bounding_corners(bar), bounding_corners(letters)
    span, size = stop - start, high - low
    shared = min(stop.real, high.real) - max(start.real, low.real)
    gap = low.imag - bar.imag.mean()
    return bool(
        span.imag < STEEPEST * span.real
        and 0.3 * size.imag < span.real < LONGEST * max(size.real, size.imag)
        and shared > 0.5 * min(size.real, span.real)
        and 0.06 * size.imag < gap < HIGHEST * size.imag
    )


def has_own_bar(lines: list[Line]) -> bool:
    """Whether a label's top stroke is a bar over the others. That of a T or an F touches them."""
    if len(lines) < 2:
        return False
    top, *rest = sorted(lines, key=lambda line: line.imag.mean())
    return lies_over(top, np.concatenate(rest))
