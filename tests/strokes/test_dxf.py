"""What leaves the shapes mode: DXF, and the tidy scene from which the pictures are made."""

import io
import math

import ezdxf
import numpy as np
import pytest
from ezdxf import path
from scipy.spatial import KDTree

from recognition.ctpd.fit import fit_stroke
from recognition.domains import shapes
from recognition.formats import dxf
from recognition.ink.document import InkError
from recognition.ink.geometry import stroke_of
from tests.strokes.figures import ESS, KEYHOLE, SLOT, drawn, exact, fitted

ENTITIES = {
    "line": "LINE",
    "arc": "ARC",
    "circle": "CIRCLE",
    "ellipse": "ELLIPSE",
    "bezier": "SPLINE",
    "curve": "SPLINE",
}


def curve(z):
    points = np.stack([z.real, z.imag], 1)
    return stroke_of(points) | {"primitives": fit_stroke(points, [], [], ["curve"])}


@pytest.fixture(scope="module")
def result():
    t = np.linspace(0, math.tau, 150)
    figures = [exact(links, 25, wobble=2) for links in (SLOT, KEYHOLE, ESS)]
    curves = [
        90 * np.exp(1j * t),
        (200 * np.cos(t) + 70j * np.sin(t)) * np.exp(0.5j),
        30 * t + 14j * (t - 2) ** 2,
        30 * t * np.exp(2j * t),
    ]
    return {"domain": "shapes", "strokes": [s | {"primitives": fitted(s)} for s in figures] + list(map(curve, curves))}


def read_back(result):
    drawing = ezdxf.read(io.StringIO(dxf.write(result).decode()))
    assert not drawing.audit().has_errors
    return list(drawing.modelspace())


def test_each_primitive_reads_back_as_the_same_entity_in_the_same_place(result):
    primitives = [primitive for stroke in result["strokes"] for primitive in stroke["primitives"]]
    assert {primitive["kind"] for primitive in primitives} == set(ENTITIES)
    entities = read_back(result)
    assert [entity.dxftype() for entity in entities] == [ENTITIES[primitive["kind"]] for primitive in primitives]
    for entity, primitive in zip(entities, primitives, strict=True):
        cad = np.array([(point.x, -point.y) for point in path.make_path(entity).flattening(0.01)])
        page = np.stack([drawn(primitive).real, drawn(primitive).imag], 1)
        assert KDTree(page).query(cad)[0].max() < 2.5
        assert [*cad.min(0), *cad.max(0)] == pytest.approx([*page.min(0), *page.max(0)], abs=0.3)


def test_a_slot_is_watertight(result):
    top, right, bottom, left = read_back(result)[:4]
    # The slot was drawn clockwise, and DXF's arcs run the other way.
    gaps = [
        top.dxf.end - right.end_point,
        right.start_point - bottom.dxf.start,
        bottom.dxf.end - left.end_point,
        left.start_point - top.dxf.start,
    ]
    assert max(gap.magnitude for gap in gaps) < 1e-9


def test_a_dot_is_a_point_and_no_ink_is_an_empty_drawing():
    dot = {"x": [3], "y": [4], "primitives": fit_stroke(np.array([[3, 4]]), [], [], ["line"])}
    (point,) = read_back({"strokes": [dot]})
    assert (point.dxftype(), point.dxf.location) == ("POINT", (3, -4, 0))
    assert read_back({"strokes": []}) == []


def test_ink_that_was_never_fitted_is_refused():
    with pytest.raises(InkError, match="Recognise it"):
        dxf.write({"strokes": [{"x": [0, 1], "y": [0, 1]}]})


def test_the_scene_has_true_arcs_inside_its_box(result):
    scene = shapes.draw(result)
    assert [figure["symbol"] for figure in scene["figures"][:5]] == ["s0"] * 4 + ["s1"]
    assert ["A" in figure["d"] for figure in scene["figures"][:4]] == [False, True, False, True]
    points = np.concatenate([drawn({"geometry": figure}) for figure in scene["figures"]])
    left, top, right, bottom = scene["box"]
    assert left < points.real.min() < points.real.max() < right
    assert top < points.imag.min() < points.imag.max() < bottom
    assert shapes.draw({"strokes": []})["figures"] == []
