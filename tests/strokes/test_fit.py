import math
from itertools import pairwise

import numpy as np
import pytest

from recognition.ctpd.fit import fit_stroke
from recognition.ink.document import InkError
from recognition.ink.geometry import points_of
from recognition.training.ctpd.examples import simulated_stroke
from recognition.training.ctpd.hand import Hand
from tests.strokes.figures import (
    BRACKET,
    ESS,
    KEYHOLE,
    ROUNDED_BOX,
    SLOT,
    arc,
    drawn,
    exact,
    fitted,
    heading,
    kinds,
    line,
    rectangle,
    strays,
    tip,
    turn,
)


def oval(major, minor, degrees=360, tilt=0, shrink=0):
    t = np.radians(np.linspace(0, degrees, 200))
    z = (major * np.cos(t) + 1j * minor * np.sin(t)) * np.exp(1j * math.radians(tilt)) * (1 - shrink * t / t[-1])
    return np.stack([z.real + 500, z.imag - 20], 1)


def as_curve(points):
    (primitive,) = fit_stroke(points, [], [], ["curve"])
    return primitive


def joints(primitives, closed):
    return list(pairwise([*primitives, primitives[0]] if closed else primitives))


@pytest.mark.parametrize("degrees", [0, 4, 33])
@pytest.mark.parametrize(
    ("links", "closed"), [(SLOT, True), (BRACKET, False), (ROUNDED_BOX, True), (ESS, False)], ids=range(4)
)
def test_lines_and_arcs_meet_and_are_tangent(links, closed, degrees):
    primitives = fitted(exact(links, degrees, wobble=2))
    assert kinds(primitives) == ["arc" if link.bend else "line" for link in links]
    for before, after in joints(primitives, closed):
        assert tip(before, 1) == tip(after, 0)
        assert turn(before, after) == pytest.approx(0, abs=0.05)


def test_a_slot_has_parallel_sides_and_equal_half_circles():
    top, right, bottom, left = fitted(exact(SLOT, 3, wobble=2))
    assert (heading(top, 0), heading(bottom, 0)) == (1, -1)
    assert right["geometry"]["radius"] == left["geometry"]["radius"] == pytest.approx(70, abs=3)
    assert right["geometry"]["sweep"] == left["geometry"]["sweep"] == 180


def test_fillets_that_are_alike_get_one_radius():
    links = [line(1.5), arc(0.45, 90), line(2), arc(0.55, 90), line(1.5)]
    assert len({p["geometry"]["radius"] for p in fitted(exact(links)) if p["kind"] == "arc"}) == 1
    links[3] = arc(0.9, 90)
    assert len({p["geometry"]["radius"] for p in fitted(exact(links)) if p["kind"] == "arc"}) == 2


def test_a_keyhole_closes_and_keeps_its_corners():
    primitives = fitted(exact(KEYHOLE, 88, wobble=2))
    assert kinds(primitives) == ["line", "arc", "line", "line"]
    assert all(tip(before, 1) == tip(after, 0) for before, after in joints(primitives, closed=True))
    assert [turn(*pair) for pair in joints(primitives, closed=True)] == pytest.approx([-60, -60, 90, 90], abs=4)


@pytest.mark.parametrize("degrees", [-5, 0, 30, 92])
@pytest.mark.parametrize("ratio", [1, 3, 20])
def test_a_rectangle_stays_a_rectangle(ratio, degrees):
    primitives = fitted(exact(rectangle(ratio, 1), degrees, wobble=1.5))
    assert [turn(*pair) for pair in joints(primitives, closed=True)] == pytest.approx([90] * 4, abs=0.05)
    long, short = (math.dist(tip(side, 0), tip(side, 1)) for side in primitives[:2])
    assert long / short == pytest.approx(ratio, rel=0.08)
    assert math.degrees(np.angle(heading(primitives[0], 0))) == pytest.approx(
        {-5: 0, 92: 90}.get(degrees, degrees), abs=0.7
    )


@pytest.mark.parametrize("last", [0.88, 1.08])
def test_a_box_closes_across_a_gap_or_an_overshoot(last):
    primitives = fitted(exact([*rectangle(1, 1)[:3], line(last, 90)]))
    assert tip(primitives[-1], 1) == tip(primitives[0], 0)


def test_a_box_begun_in_the_middle_of_a_side_has_that_side_straight():
    primitives = fitted(exact([line(1), line(1, 88), line(2, 91), line(1.04, 90), line(1.1, 93)], 30))
    assert tip(primitives[-1], 1) == tip(primitives[0], 0)
    assert turn(primitives[-1], primitives[0]) == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("links", [rectangle(1, 1)[:3], rectangle(10, 1)[:3], [line(1), line(1, 170)]])
def test_what_is_open_stays_open(links):
    primitives = fitted(exact(links, 40))
    assert math.dist(tip(primitives[-1], 1), tip(primitives[0], 0)) > 40


def test_a_slant_that_is_meant_is_kept():
    primitives = fitted(exact([line(2), line(1, 70), line(2, 110), line(1, 70)]))
    assert [turn(*pair) for pair in joints(primitives, closed=True)] == pytest.approx([70, 110] * 2, abs=0.5)


@pytest.mark.parametrize("degrees", [310, 360, 420, -400, 720])
def test_an_open_or_overshot_circle_is_a_circle(degrees):
    circle = as_curve(oval(100, 94, degrees, shrink=0.06))
    assert circle["kind"] == "circle"
    assert circle["geometry"]["centre"] == pytest.approx([500, -20], abs=5)
    assert np.abs(drawn(circle) - complex(*circle["geometry"]["centre"])) == pytest.approx(94, abs=2)


@pytest.mark.parametrize(("tilt", "angle"), [(0, 0), (4, 0), (40, 40), (87, 90), (-30, 150)])
def test_an_ellipse_has_its_radii_and_angle(tilt, angle):
    points = oval(200, 80, 375, tilt)
    ellipse = as_curve(points)
    assert ellipse["kind"] == "ellipse"
    assert ellipse["geometry"]["radii"] == pytest.approx([200, 80], abs=1)
    assert ellipse["geometry"]["angle"] == pytest.approx(angle, abs=0.2)
    assert max(strays(points, [ellipse])) < 0.025


@pytest.mark.parametrize("degrees", [50, -90, 180, 270])
def test_part_of_a_circle_is_an_arc(degrees):
    points = oval(100, 100, degrees)
    primitive = as_curve(points)
    assert primitive["kind"] == "arc"
    assert primitive["geometry"]["sweep"] == pytest.approx(degrees, abs=0.5)
    assert primitive["geometry"]["radius"] == pytest.approx(100, abs=0.1)
    assert max(strays(points, [primitive])) < 0.01


@pytest.mark.parametrize("way", [1, -1])
def test_an_arc_reaches_as_far_as_a_pen_that_doubles_back(way):
    out = oval(100, 100, 120)
    points = np.vstack([out[40:0:-1], out, out[:-60:-1]])[::way]
    primitive = as_curve(points)
    assert primitive["kind"] == "arc"
    assert max(strays(points, [primitive])) < 0.03


def test_a_parabola_is_one_cubic():
    x = np.linspace(-60, 100, 100)
    points = np.stack([x, x * x / 70], 1)
    primitive = as_curve(points)
    assert primitive["kind"] == "bezier"
    assert max(strays(points, [primitive])) < 0.03


@pytest.mark.parametrize("kind", ["line", "curve"])
@pytest.mark.parametrize("turns", [3, 40])
def test_where_nothing_fits_a_smoothed_curve_is_kept(turns, kind):
    t = np.linspace(0.1, 1, 100 * turns)
    points = np.stack([t * np.cos(math.tau * turns * t), t * np.sin(math.tau * turns * t)], 1)
    primitives = fit_stroke(points, [], [], [kind])
    assert kinds(primitives) == ["curve"]
    assert max(strays(points, primitives)) < 0.05


def test_random_chains_meet_and_stay_near_their_ink():
    hand, kinked = Hand(7), 0
    for stroke in [simulated_stroke(hand) for _ in range(150)]:
        primitives = fitted(stroke)
        if primitives[0]["kind"] not in ("circle", "ellipse"):
            assert max(strays(points_of(stroke), primitives)) <= 0.1
        assert all(tip(before, 1) == tip(after, 0) for before, after in pairwise(primitives))
        kinked += any(abs(turn(a, b)) > 1 for a, b in pairwise(primitives) if b["start"] in stroke["tangents"])
    assert kinked == 0


@pytest.mark.parametrize(
    ("corners", "tangents", "names", "message"),
    [
        ([0.5], [], ["line"], "2 pieces, but 1 kinds"),
        ([0.5], [0.5], ["line"] * 3, "different places"),
        ([1.0], [], ["line"] * 2, "between 0 and 1"),
        ([math.nan], [], ["line"] * 2, "between 0 and 1"),
    ],
)
def test_cuts_that_make_no_sense_are_refused(corners, tangents, names, message):
    with pytest.raises(InkError, match=message):
        fit_stroke(oval(1, 1), corners, tangents, names)


@pytest.mark.parametrize("names", [["line", "line"], ["curve", "line"], ["curve", "curve"]])
@pytest.mark.parametrize("points", [[[2, 3]], [[2, 3], [9, 3]], [[2, 3], [9, 3], [2, 3]]])
def test_any_labels_on_degenerate_ink_give_finite_geometry(points, names):
    for corners, tangents in (([0.3], []), ([], [0.3])):
        primitives = fit_stroke(np.array(points), corners, tangents, names)
        assert np.isfinite(np.concatenate([drawn(primitive) for primitive in primitives])).all()
        assert tip(primitives[0], 1) == tip(primitives[1], 0)
