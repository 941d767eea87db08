"""The pen's path along ink that was saved as a filled outline, as most tablet apps do for a pen that feels pressure."""

from collections import defaultdict

import numpy as np
import shapely

from recognition.ink.plane import Line, to_points, unit_vector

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
    # The medial axis is the part of the boundary's Voronoi diagram that lies inside.
    ridges = shapely.get_parts(shapely.voronoi_polygons(edge, tolerance=width / 50, only_edges=True))
    shapely.prepare(region)
    branches = _merged(ridges[shapely.contains_properly(region, ridges)])
    for _ in range(2):
        ends = _by_end(branches)
        kept = [b for b in branches if _length(b) > SPUR * width or min(len(ends[b[0]]), len(ends[b[-1]])) > 1]
        branches = _merged([shapely.linestrings(to_points(branch)) for branch in kept]) if kept else branches
    return _walked(_with_crossings(branches, width), rings[0][0], width) or _dot_or_dash(region), width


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
    """Joins branches into strokes, going as straight as can be through each junction, as a pen does."""
    ends, left = _by_end(branches), set(range(len(branches)))
    strokes = []
    # An outline begins where the pen came down.
    for place in sorted(ends, key=lambda end: (len(ends[end]) > 1, abs(end - start))):
        while any(number in left for number in ends[place]):
            at, heading, parts = place, None, []
            while ways := [(n, branches[n][:: 1 if branches[n][0] == at else -1]) for n in ends[at] if n in left]:
                if heading is not None:
                    ways.sort(key=lambda way, ahead=heading: -(_heading(way[1], width) / ahead).real)  # type: ignore[misc]
                number, branch = ways[0]
                left.remove(number)
                parts.append(branch[bool(parts) :])
                at, heading = branch[-1], -_heading(np.concatenate(parts[-3:])[::-1], width)
            strokes.append(np.concatenate(parts))
    return [stroke for stroke in strokes if _length(stroke) > SPUR * width]
