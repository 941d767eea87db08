"""Exact figures with known answers, and an independent reading of the geometry that comes back."""

import math

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from scipy.spatial import KDTree

from recognition.ctpd.fit import fit_stroke
from recognition.ink.geometry import points_of, resample
from recognition.training.ctpd.chains import Link, trace_chain
from recognition.training.ctpd.hand import Hand


def line(length, kink=0):
    return Link(length, 0, math.radians(kink))


def arc(radius, degrees, kink=0):
    return Link(radius * abs(math.radians(degrees)), math.radians(degrees), math.radians(kink))


def rectangle(width, height):
    return [line(width), line(height, 90), line(width, 90), line(height, 90)]


SLOT = [line(2), arc(0.5, 180), line(2), arc(0.5, 180)]
KEYHOLE = [line(1.6), arc(1, 300, -60), line(1.6, -60), line(1, 90)]
BRACKET = [line(1.5), arc(0.5, 90), line(2), arc(0.5, 90), line(1.5)]
ROUNDED_BOX = [line(2), arc(0.35, 90), line(1), arc(0.35, 90)] * 2
ESS = [arc(1, 200), arc(1, -200)]


def labelled(links, points, cuts):
    joints = list(zip(cuts[1:], links[1:], strict=False))
    return {
        "x": points.real.tolist(),
        "y": points.imag.tolist(),
        "corners": [cut for cut, link in joints if link.kink],
        "tangents": [cut for cut, link in joints if not link.kink],
        "primitives": [
            {"kind": "curve" if link.bend else "line", "start": cuts[index], "end": cuts[index + 1]}
            for index, link in enumerate(links)
        ],
    }


def exact(links, degrees=0.0, wobble=0.0):
    """1,000 long. `wobble` is the height of a wave across the pen's path."""
    chain = trace_chain(links)
    wave = wobble * np.sin(np.linspace(0, 45, len(chain.points))) * (1 + 1j) / 2**0.5
    return labelled(links, (1000 * chain.points + wave) * np.exp(1j * math.radians(degrees)) + 40 - 70j, chain.cuts)


def by_hand(links, seed):
    return labelled(links, *Hand(seed).draw(trace_chain(links)))


def fitted(stroke):
    kinds = [piece["kind"] for piece in stroke["primitives"]]
    return fit_stroke(points_of(stroke), stroke["corners"], stroke["tangents"], kinds)


def kinds(primitives):
    return [primitive["kind"] for primitive in primitives]


def drawn(primitive):
    """Points along the primitive's SVG path, as fontTools reads it."""
    pen = RecordingPen()
    parse_path(primitive["geometry"]["d"], pen)
    points, t = [], np.linspace(0, 1, 150)[1:]
    for command, arguments in pen.value:
        stops = [complex(*point) for point in arguments]
        if command == "moveTo":
            points += stops
        elif command == "lineTo":
            points += list(points[-1] + (stops[0] - points[-1]) * t)
        elif command == "curveTo":
            a, b, c, d = points[-1], *stops
            points += list((1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d)
    return np.array(points)


def strays(points, primitives):
    """The farthest that the fit is from the ink, by its longer side, and the ink from the fit, by its diagonal."""
    fit = np.concatenate([drawn(primitive) for primitive in primitives])
    fit, ink = np.stack([fit.real, fit.imag], 1), np.vstack([points, resample(points, 4000)])
    extent = np.ptp(points, axis=0)
    return KDTree(ink).query(fit)[0].max() / extent.max(), KDTree(fit).query(ink)[0].max() / np.hypot(*extent)


def heading(primitive, end):
    """The direction at the start (0) or the end (1), from the numbers in the geometry."""
    shape = primitive["geometry"]
    if primitive["kind"] == "line":
        vector = complex(*shape["to"]) - complex(*shape["from"])
    elif primitive["kind"] == "arc":
        vector = (complex(*shape["to" if end else "from"]) - complex(*shape["centre"])) * 1j * shape["sweep"]
    else:
        a, b = shape["points"][-2:] if end else shape["points"][:2]
        vector = complex(*b) - complex(*a)
    return vector / abs(vector)


def turn(before, after):
    return math.degrees(np.angle(heading(after, 0) / heading(before, 1)))


def tip(primitive, end):
    shape = primitive["geometry"]
    return shape["points"][-end] if "points" in shape else shape["to" if end else "from"]
