"""Strokes to draw, as lists of points on the screen."""

import math
from itertools import pairwise

TOP, MIDDLE, ASIDE = (400, 180), (400, 380), (800, 380)
"""The nodes of the `chart` fixture."""


def through(*corners, step=8):
    points = [corners[0]]
    for (x, y), (u, v) in pairwise(corners):
        count = max(1, round(math.dist((x, y), (u, v)) / step))
        points += [(x + (u - x) * i / count, y + (v - y) * i / count) for i in range(1, count + 1)]
    return points


def box(x, y, width=160, height=70):
    """Centred on (x, y)."""
    left, top, right, bottom = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    return through((left, top), (right, top), (right, bottom), (left, bottom), (left, top + 2))


def arrow(tail, tip, head=16):
    """Two strokes: the shaft, and a V."""
    back = math.atan2(tail[1] - tip[1], tail[0] - tip[0])
    left, right = (
        (tip[0] + head * math.cos(back + turn), tip[1] + head * math.sin(back + turn)) for turn in (0.5, -0.5)
    )
    return [through(tail, tip), through(left, tip, right, step=4)]


def slot(x, y, length=200, radius=50):
    """Two lines and two half circles in one stroke, which starts in the middle of its top."""

    def end(centre, start):
        angles = [start + math.pi * i / 24 for i in range(25)]
        return [(centre + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]

    right, left = end(x + length / 2, -math.pi / 2), end(x - length / 2, math.pi / 2)
    return through((x, y - radius), *right, *left, (x, y - radius))


def scribble(x, y, width=200, height=110):
    return through(*[(x + width * (i / 11 - 0.5), y + height * (i % 2 - 0.5)) for i in range(12)], step=16)


def fitted(document, left=120, top=110, right=1160, bottom=690):
    """A document's strokes, scaled to a part of the screen."""
    xs, ys = ([value for stroke in document["strokes"] for value in stroke[axis]] for axis in "xy")
    x0, y0 = min(xs), min(ys)
    scale = min((right - left) / (max(xs) - x0), (bottom - top) / (max(ys) - y0))
    return [
        [(left + (x - x0) * scale, top + (y - y0) * scale) for x, y in zip(stroke["x"], stroke["y"], strict=True)]
        for stroke in document["strokes"]
    ]
