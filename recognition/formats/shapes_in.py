"""From another editor's shapes and lines to placed symbols.

Such a file has no notations, and its lines often only look attached. This finds both as a reader of the picture would.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from recognition.domains.outlines import BOX, CIRCLE, DOUBLE_CIRCLE, FRAME, STADIUM, Outline
from recognition.domains.tidy.parts import Style
from recognition.formats.findings import Findings
from recognition.formats.graphs import STYLES
from recognition.ink.boxes import Grid, Rect
from recognition.ink.document import Placed
from recognition.ink.plane import Polyline, resampled, to_points
from recognition.ink.validate import MAX_BENDS, MAX_COORDINATE

REACH = 16.0
"""Pixels within which a loose end meets a shape or another line."""
CONCENTRIC = 0.15
"""Two circles are one double circle if their centres are closer than this share of the larger."""
LONGEST_TAG = 2
"""Letters in a flowchart's connector. A circle that says more is a start or an end."""
_MOST_JOINS = 20
_MACHINES, _CHARTS = STYLES["automaton"], STYLES["flowchart"]


@dataclass(eq=False)
class Shape:
    """Any ellipse has the outline of a circle. `hint` is the kind that it was exported as."""

    box: Rect
    outline: Outline
    text: str = ""
    hint: str | None = None


@dataclass(eq=False)
class Link:
    """`points` runs from tail to head. Where an end is bound, its point is the middle of its shape or on the edge."""

    points: Polyline
    ends: "list[Shape | Link | None]" = field(default_factory=lambda: [None, None])
    heads: tuple[bool, bool] = (False, True)
    dashed: bool = False
    text: str = ""
    hint: str | None = None


def place(shapes: list[Shape], links: list[Link], found: Findings) -> None:
    """Adds them to `found`. A plain line that meets no shape is a note."""
    found.make_room(len(shapes) + len(links))
    count = len(shapes) + len(links)
    shapes = [shape for shape in shapes if _sound(shape.box.corners)]
    links = [link for link in links if len(link.points) > 1 and _sound(link.points)]
    found.skipped["damaged shape"] += count - len(shapes) - len(links)
    for link in links:
        if link.heads == (True, False):
            link.points, link.ends, link.heads = link.points[::-1], link.ends[::-1], (False, True)
    shapes = _with_rings_and_frames(shapes, links)
    ends = _attached(shapes, links)
    styles = _styles(shapes, ends)
    names = {shape: f"p{len(found.placed) + number}" for number, shape in enumerate(shapes)}
    for shape in shapes:
        symbol: Placed = {"id": names[shape], "kind": _kind(shape, styles[shape]), "box": list(shape.box)}
        found.placed.append({**symbol, "text": text} if (text := found.writable(shape.text)) else symbol)
    for link, (source, target) in ends.items():
        node = target or source
        found.placed.append(arrow := _arrow(link, source, target, styles[node] if node else _CHARTS, names, found))
        if not node and not any(link.heads):
            found.corrections.append({"id": f"note:{arrow['id']}", "type": "note", "strokes": [arrow["id"]]})


def _sound(points: Polyline) -> bool:
    return all(abs(point) <= MAX_COORDINATE for point in points)


def _with_rings_and_frames(shapes: list[Shape], links: list[Link]) -> list[Shape]:
    """A circle in a circle is one double circle, and a box round other shapes is a frame."""
    grid: Grid[Shape] = Grid()
    rings: dict[Shape | Link | None, Shape] = {}
    for shape in sorted(shapes, key=lambda shape: -abs(shape.box.size)):
        for outer in grid.meeting(shape.box):
            if any(outer.box.grown(1).distance(corner) for corner in shape.box.corners[::2]):
                continue
            off_centre = abs(outer.box.centre - shape.box.centre)
            if outer.outline.round and shape.outline.round and off_centre < CONCENTRIC * outer.box.size.real:
                outer.outline, outer.text, rings[shape] = DOUBLE_CIRCLE, outer.text or shape.text, outer
            elif outer.outline is BOX and abs(outer.box.size) > 1.2 * abs(shape.box.size):
                outer.outline = FRAME
        if shape not in rings:
            grid.add(shape.box, shape)
    for link in links:
        link.ends = [rings.get(end, end) for end in link.ends]
    return [shape for shape in shapes if shape not in rings]


def _attached(shapes: list[Shape], links: list[Link]) -> dict[Link, list[Shape | None]]:
    """Each link's two shapes. An end that is on another link has that link's shape at the same end."""
    outlines = shapely.STRtree(
        [shapely.box(*s.box).boundary if s.outline.frame else shapely.box(*s.box) for s in shapes]
    )
    lines = shapely.STRtree([shapely.linestrings(to_points(np.array(link.points))) for link in links])
    known = {*shapes, *links}

    def met(link: Link, end: int) -> Shape | Link | None:
        if link.ends[end] in known:
            return link.ends[end]
        # What was exported loose was loose.
        if link.hint:
            return None
        tip = shapely.Point(link.points[-end].real, link.points[-end].imag)
        near = [shapes[index] for index in outlines.query_nearest(tip, max_distance=REACH, all_matches=False)]
        if near:
            return near[0]
        others = [index for index in lines.query(tip, "dwithin", REACH)[:_MOST_JOINS] if links[index] is not link]
        return links[min(others, key=lambda index: lines.geometries[index].distance(tip))] if others else None

    meeting = {link: [met(link, 0), met(link, 1)] for link in links}

    def shape_at(link: Link, end: int) -> Shape | None:
        for _ in range(_MOST_JOINS):
            if not isinstance(beyond := meeting[link][end], Link):
                return beyond
            link = beyond
        return None

    return {link: [shape_at(link, 0), shape_at(link, 1)] for link in links}


def _styles(shapes: list[Shape], ends: dict[Link, list[Shape | None]]) -> dict[Shape, Style]:
    """Joined shapes are an automaton if all are round and something says so. A lone circle goes with the rest."""
    rows = {shape: row for row, shape in enumerate(shapes)}
    pairs = np.array([(rows[a], rows[b]) for a, b in ends.values() if a and b], int).reshape(-1, 2)
    _, groups = connected_components(coo_array((np.ones(len(pairs)), tuple(pairs.T)), (len(rows),) * 2), directed=False)
    charts = {groups[rows[s]] for s in shapes if not s.outline.round or s.hint in _CHARTS.outlines}
    signs: Counter[int] = Counter()
    for shape in shapes:
        if shape.outline is DOUBLE_CIRCLE or shape.hint in _MACHINES.outlines:
            signs[groups[rows[shape]]] += len(ends) + 1
    for link, (source, target) in ends.items():
        if target:
            signs[groups[rows[target]]] += 1 if link.text.strip() or source in (None, target) else -1
    machines = {group for group, count in signs.items() if count > 0} - charts
    sizes = Counter(groups)
    if sum(sizes[group] for group in machines) > sum(sizes[group] for group in charts):
        machines |= {group for group, size in sizes.items() if size == 1} - charts
    return {shape: _MACHINES if groups[rows[shape]] in machines else _CHARTS for shape in shapes}


def _kind(shape: Shape, style: Style) -> str:
    outline = shape.outline
    if outline.round and style is _CHARTS:
        tag = shape.hint in style.outlines and style.outlines[shape.hint or ""].round
        plain = len(shape.text.strip()) <= LONGEST_TAG and shape.box.size.real < 1.4 * shape.box.size.imag
        outline = CIRCLE if tag or plain else STADIUM
    return next(kind for kind, own in style.outlines.items() if own is outline)


def _arrow(
    link: Link, source: Shape | None, target: Shape | None, style: Style, names: dict[Shape, str], found: Findings
) -> Placed:
    kinds = sorted(style.arrows.values(), key=lambda kind: kind.sourceless != (source is None))
    kind = link.hint if source is None and link.hint in style.arrows else kinds[0].name
    symbol: Placed = {"id": f"p{len(found.placed)}", "kind": kind or ""}
    if source:
        symbol["source"] = names[source]
    if target:
        symbol["target"] = names[target]
    points = link.points if len(link.points) <= MAX_BENDS else resampled(np.array(link.points), MAX_BENDS).tolist()
    # An end on its shape follows that, and is not a bend.
    at_ends = [bool(shape and shape.box.distance(points[-end]) <= REACH) for end, shape in enumerate((source, target))]
    if bends := points[at_ends[0] : len(points) - at_ends[1]]:
        symbol["path"] = [[point.real, point.imag] for point in bends]
    if text := found.writable(link.text):
        symbol["text"] = text
    if sum(link.heads) != 1:
        symbol["heads"] = sum(link.heads)
    return {**symbol, "dashed": True} if link.dashed else symbol
