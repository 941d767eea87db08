"""Small drawings made of exact shapes with a little wobble, in pixels."""

import numpy as np


def stroke(*corners, wobble=0.4, seed=0, step=5):
    corners = np.array(corners, dtype=float)
    along = np.concatenate([[0], np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()])
    places = np.union1d(np.arange(0, along[-1], step), along)
    noise = np.random.default_rng(seed).normal(0, wobble, (2, len(places)))
    x, y = (np.interp(places, along, corners[:, axis]) + noise[axis] for axis in (0, 1))
    return {"x": x.round(2).tolist(), "y": y.round(2).tolist()}


def box(x, y, w=160, h=70):
    return stroke((x, y), (x + w, y), (x + w, y + h), (x, y + h), (x, y + 2))


def diamond(x, y, w=160, h=100):
    return stroke((x + w / 2, y), (x + w, y + h / 2), (x + w / 2, y + h), (x, y + h / 2), (x + w / 2, y + 1))


def arrow(tail, tip, head=14):
    tail, tip = complex(*tail), complex(*tip)
    back = (tail - tip) / abs(tail - tip) * head
    barbs = [tip + back * np.exp(0.55j), tip, tip + back * np.exp(-0.55j)]
    return [stroke((tail.real, tail.imag), (tip.real, tip.imag)), stroke(*((p.real, p.imag) for p in barbs), step=3)]


def backwards(line):
    return {"x": line["x"][::-1], "y": line["y"][::-1]}


def three_nodes():
    """box (0) -> arrow (1, 2) -> diamond (3) -> arrow (4, 5) -> box (6)"""
    strokes = [box(0, 0), *arrow((80, 72), (80, 148)), diamond(0, 150), *arrow((80, 252), (80, 328)), box(0, 330)]
    return {"domain": "flowchart", "strokes": [{"id": f"k{place}", **line} for place, line in enumerate(strokes)]}


def holder(result, stroke_index):
    return next(symbol for symbol in result["symbols"] if stroke_index in symbol["strokes"])


def structure(result):
    """All that a user would call the diagram, free of coordinates and confidences."""
    keys = ("id", "kind", "strokes", "source", "target", "owner", "text")
    return [{key: symbol.get(key) for key in keys} for symbol in result["symbols"]]


def arc(x, y, across, down, start, end):
    """Points of an ellipse, between two angles in degrees."""
    return [(x + across * np.cos(a), y + down * np.sin(a)) for a in np.radians(np.linspace(start, end, 30))]
