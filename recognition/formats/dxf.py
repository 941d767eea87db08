"""DXF for CAD programs: one entity for each primitive of each stroke."""

import io
import math
from cmath import phase, rect
from typing import Any

import ezdxf
from ezdxf.colors import RGB
from ezdxf.entities import DXFGraphic
from ezdxf.layouts import Modelspace

from recognition.ctpd.primitives import Arc
from recognition.ink.document import XY, Document, InkError, Pen

NOTES = "Notes"


def write(result: Document) -> bytes:
    """The ink's units are kept. y points up in CAD, so it is negated and the drawing looks the same."""
    drawing = ezdxf.new("R2010", units=ezdxf.units.InsertUnits.Unitless)
    drawing.layers.add(NOTES)
    space = drawing.modelspace()
    for stroke in result["strokes"]:
        if not stroke.get("primitives") or any("geometry" not in primitive for primitive in stroke["primitives"]):
            raise InkError("This ink has no fitted geometry yet. Recognise it before exporting it as DXF.")
        for primitive in stroke["primitives"]:
            _add(space, primitive["kind"], primitive["geometry"])
            _style(space[-1], stroke.get("pen", {}))
    if result["strokes"]:
        xs, ys = ([value for stroke in result["strokes"] for value in stroke[axis]] for axis in ("x", "y"))
        size = max(max(xs) - min(xs), max(ys) - min(ys)) or 1.0
        drawing.set_modelspace_vport(1.3 * size, ((min(xs) + max(xs)) / 2, -(min(ys) + max(ys)) / 2))
    text = io.StringIO()
    drawing.write(text)
    return drawing.encode(text.getvalue())


def _style(entity: DXFGraphic, pen: Pen) -> None:
    """Notes and highlights go on a layer of their own, so that they can be left out of what is cut."""
    if colour := pen.get("colour"):
        entity.rgb = RGB.from_hex(colour)
    if pen.get("kind", "pen") != "pen":
        entity.dxf.layer = NOTES


def _up(point: XY) -> tuple[float, float]:
    return point[0], -point[1]


def _add(space: Modelspace, kind: str, shape: dict[str, Any]) -> None:
    if "from" in shape and shape["from"] == shape["to"]:
        space.add_point(_up(shape["from"]))
    elif kind == "line":
        space.add_line(_up(shape["from"]), _up(shape["to"]))
    elif kind == "arc":
        # From the ends and not the rounded centre, so that the arc meets its neighbours exactly.
        arc = Arc(complex(*_up(shape["from"])), complex(*_up(shape["to"])), -math.radians(shape["sweep"]))
        centre = arc.centre
        start, end = (math.degrees(phase(point - centre)) % 360 for point in (arc.start, arc.end))
        space.add_arc((centre.real, centre.imag), abs(arc.start - centre), start, end, arc.sweep > 0)
    elif kind == "circle":
        space.add_circle(_up(shape["centre"]), shape["radius"])
    elif kind == "ellipse":
        major, minor = shape["radii"]
        axis = rect(major, -math.radians(shape["angle"]))
        space.add_ellipse(_up(shape["centre"]), (axis.real, axis.imag), minor / major)
    else:
        # Cubics end to end are a B-spline whose inner knots are threefold.
        count = len(shape["points"]) // 3
        knots = [0, *(knot for knot in range(count + 1) for _ in range(3)), count]
        space.add_open_spline([_up(point) for point in shape["points"]], 3, knots)
