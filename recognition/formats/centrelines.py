"""The pen's path along ink that was saved as a filled outline, as most tablet apps do for a pen that feels pressure."""

from collections import defaultdict

import numpy as np
import shapely
from scipy.spatial import Voronoi

from recognition.ink.geometry import Points
from recognition.ink.plane import Line, Polyline, dot, to_points, unit_vector

THINNEST = 6.0
"""An outline is ink if it is at least this many times as long as it is wide. A smaller blob is a dot."""
SPUR = 1.2
"""A branch of the medial axis that is shorter than this, in widths, belongs to a cap or a corner."""
BRIDGE = 3.0
"""In widths, the longest branch that may lie within one crossing."""
MOST_SAMPLES = 3000


def centrelines(rings: list[Line]) -> tuple[list[Line], float]:
    """The lines along the middle of a filled path, and their width. A patch of colour gives its centre and its size."""
    region = _region(rings)
    if region.is_empty or not region.area:
        return [], 0.0
    width = 2 * region.area / region.length
    if region.length / 2 < THINNEST * width:
        return _dot_or_dash(region), 2 * width
    edge = shapely.segmentize(region.simplify(width / 8), max(0.7 * width, region.length / MOST_SAMPLES))
    branches = _medial_axis(region, np.unique(shapely.get_coordinates(edge), axis=0))
    for _ in range(2):
        ends = _by_end(branches)
        kept = [b for b in branches if _length(b) > SPUR * width or min(len(ends[b[0]]), len(ends[b[-1]])) > 1]
        branches = _merged([shapely.linestrings(to_points(branch)) for branch in kept]) if kept else branches
    return _walked(_with_crossings(branches, width), rings[0][0], width) or _dot_or_dash(region), width


def _medial_axis(region: shapely.Geometry, samples: Points) -> list[Line]:
    """The part of the boundary's Voronoi diagram that lies inside."""
    # Samples along a straight edge are in line, which Qhull takes only if it may joggle them.
    diagram = Voronoi(samples, qhull_options="Qbb QJ")
    # A ridge that has no end names the vertex -1.
    inside = np.append(shapely.contains_xy(region, *diagram.vertices.T), False)
    ridges = np.array(diagram.ridge_vertices)
    return _merged(shapely.linestrings(diagram.vertices[ridges[inside[ridges].all(axis=1)]]))


def _region(rings: list[Line]) -> shapely.Geometry:
    """A ring that runs the other way round from the largest is a hole."""
    polygons = [shapely.polygons(to_points(ring)) for ring in rings if len(ring) > 3]
    polygons.sort(key=lambda polygon: -shapely.envelope(polygon).area)
    filled = shapely.make_valid(polygons, method="structure", keep_collapsed=False) if polygons else []
    turns = [polygon.exterior.is_ccw == polygons[0].exterior.is_ccw for polygon in polygons]
    solid = shapely.union_all([part for part, same in zip(filled, turns, strict=True) if same])
    others = [part for part, same in zip(filled, turns, strict=True) if not same]
    holes = [part for part in others if solid.contains(part)]
    return shapely.union_all([solid, *others]).difference(shapely.union_all(holes))


def _dot_or_dash(region: shapely.Geometry) -> list[Line]:
    a, b, c = (shapely.get_coordinates(shapely.oriented_envelope(region)) @ np.array([1, 1j]))[:3]
    long, short = sorted((b - a, c - b), key=abs, reverse=True)
    reach = unit_vector(long) * (abs(long) - abs(short)) / 2
    return [np.array([(a + c) / 2 - reach, (a + c) / 2 + reach])]


def _merged(lines: object) -> list[Line]:
    parts = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines))) if np.size(lines) else []  # type: ignore[arg-type]
    return [shapely.get_coordinates(part) @ np.array([1, 1j]) for part in parts]


def _length(line: Line) -> float:
    return float(np.abs(np.diff(line)).sum())


def _by_end(branches: list[Line]) -> defaultdict[complex, list[int]]:
    ends = defaultdict(list)
    for number, branch in enumerate(branches):
        ends[branch[0]].append(number)
        ends[branch[-1]].append(number)
    return ends


def _with_crossings(branches: list[Line], width: float) -> list[Line]:
    """Where two lines cross, the axis has two junctions with a short bridge between them. They become one."""
    ends, moved, kept = _by_end(branches), {}, []
    for branch in branches:
        a, b = branch[0], branch[-1]
        if _length(branch) < BRIDGE * width and all(len(ends[end]) > 2 and end not in moved for end in (a, b)):
            moved[a] = moved[b] = (a + b) / 2
        else:
            kept.append(branch)
    return [np.array([moved.get(line[0], line[0]), *line[1:-1], moved.get(line[-1], line[-1])]) for line in kept]


def _heading(line: Line, width: float) -> complex:
    """From its start, past the kink that the axis has at a junction."""
    far = np.flatnonzero(np.abs(line - line[0]) > 3 * width)
    return unit_vector(line[far[0] if len(far) else len(line) // 2] - line[0])


def _walked(branches: list[Line], start: complex, width: float) -> list[Line]:
    """One stroke for each connected part. As a pen does, it goes straight through a crossing, and retraces a stem."""
    ends, left = _by_end(branches), set(range(len(branches)))

    def onward(at: complex) -> Polyline:
        line = [at]
        while ways := [(n, branches[n][:: 1 if branches[n][0] == at else -1]) for n in ends.get(at, ()) if n in left]:
            back = _heading(np.array(line[:-40:-1]), width)
            number, branch = min(ways, key=lambda way: dot(_heading(way[1], width), back))
            left.remove(number)
            line += branch[1:].tolist()
            at = line[-1]
        return line

    strokes = []
    # An outline begins where the pen came down.
    for place in sorted(ends, key=lambda end: (len(ends[end]) > 1, abs(end - start))):
        waiting, stroke = onward(place)[::-1], []
        while waiting:
            stroke.append(at := waiting.pop())
            if len(side := onward(at)) > 1:
                waiting += (side[1:] if side[-1] == at else side[1:] + side[-2::-1])[::-1]
        strokes.append(np.array(stroke))
    return [stroke for stroke in strokes if _length(stroke) > SPUR * width]
