"""The shipped networks, from ink to geometry."""

import json
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from recognition.ctpd.contexts import image_contexts
from recognition.ctpd.detector import NETWORKS, Detector
from recognition.ctpd.image import RESNET_18, ImageNetworks
from recognition.ctpd.trace import Trace
from recognition.ink.geometry import points_of
from recognition.model import SHIPPED
from recognition.training.corpus import load
from recognition.training.ctpd.examples import labelled_strokes
from recognition.training.ctpd.scores import measure, wholly_right
from tests.strokes.figures import (
    BRACKET,
    ESS,
    KEYHOLE,
    ROUNDED_BOX,
    SLOT,
    arc,
    by_hand,
    exact,
    kinds,
    line,
    rectangle,
    strays,
    tip,
    turn,
)

FIGURES = {"slot": SLOT, "keyhole": KEYHOLE, "bracket": BRACKET, "rounded box": ROUNDED_BOX, "S": ESS}


@pytest.fixture(scope="module")
def detectors():
    torch.set_num_threads(1)
    return cache(lambda name: Detector.load(SHIPPED, "cpu", name))


@pytest.fixture(scope="module")
def detector(detectors):
    return detectors("sequence")


def analyse(detector, stroke):
    return detector.analyse([points_of(stroke)])[0]


@pytest.mark.parametrize("networks", NETWORKS)
@pytest.mark.parametrize("links", [SLOT, KEYHOLE, ESS, rectangle(2, 1)], ids=["slot", "keyhole", "S", "box"])
def test_both_kinds_of_networks_give_exact_lines_and_arcs(detectors, networks, links):
    stroke = exact(links, 20, wobble=0.7)
    found = analyse(detectors(networks), stroke)
    assert wholly_right(stroke, found)
    assert kinds(found["primitives"]) == ["arc" if link.bend else "line" for link in links]


@pytest.mark.parametrize("name", FIGURES)
def test_a_simulated_hand_s_figures_are_mostly_wholly_right(detector, name):
    assert measure(detector, [by_hand(FIGURES[name], seed) for seed in range(40)]).all_or_nothing >= 80


@pytest.mark.parametrize("wobble", [0, 1.5])
@pytest.mark.parametrize("links", [rectangle(20, 1), rectangle(1, 20)], ids=["long side first", "short side first"])
def test_a_twenty_to_one_rectangle_stays_a_rectangle(detector, links, wobble):
    sides = analyse(detector, exact(links, 2, wobble))["primitives"]
    assert kinds(sides) == ["line"] * 4
    assert [turn(sides[index - 1], sides[index]) for index in range(4)] == pytest.approx([90] * 4, abs=0.1)
    assert tip(sides[-1], 1) == tip(sides[0], 0)


@pytest.mark.parametrize(
    ("links", "corners"), [([line(1), line(1, 175)], 1), ([line(1), line(0.8, 180)], 1), (rectangle(20, 1)[:3], 2)]
)
def test_a_wedge_a_retraced_line_or_a_narrow_u_is_no_box(detector, links, corners):
    assert len(analyse(detector, exact(links, 30))["corners"]) == corners


@pytest.mark.parametrize("degrees", [320, 360, 410])
@pytest.mark.parametrize("pixels", [12, 400])
def test_a_circle_in_whole_pixels_is_a_circle(detector, degrees, pixels):
    points = points_of(exact([arc(1, degrees)]))
    (found,) = detector.analyse([np.round(points * pixels / np.ptp(points, axis=0).max())])
    assert kinds(found["primitives"]) == ["circle"]


def test_a_polyline_of_nothing_but_its_corners(detector):
    (found,) = detector.analyse([np.array([[0, 0], [100, 0], [100, 60], [0, 60], [0, 0]])])
    assert found["corners"] == pytest.approx([100 / 320, 0.5, 260 / 320], abs=0.01)
    assert [tip(side, 1) for side in found["primitives"]] == [[100, 0], [100, 60], [0, 60], [0, 0]]


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (10, -1e4), (1e6, 1e11)])
def test_units_and_origin_do_not_matter(detector, scale, shift):
    points = points_of(by_hand(KEYHOLE, 1))
    plain, moved = detector.analyse([points, points * scale + shift])
    assert moved["corners"] == pytest.approx(plain["corners"], abs=2e-4)
    for a, b in zip(plain["primitives"], moved["primitives"], strict=True):
        assert (np.array(tip(b, 1)) - shift) / scale == pytest.approx(tip(a, 1), abs=0.2)


@pytest.mark.parametrize("networks", NETWORKS)
def test_a_stroke_s_answer_does_not_depend_on_its_batch(detectors, networks):
    lines = [points_of(by_hand(links, 3)) for links in FIGURES.values()] + [np.zeros((1, 2))]
    together = detectors(networks).analyse(lines)
    for points, found in zip(lines, together, strict=True):
        (alone,) = detectors(networks).analyse([points])
        assert kinds(alone["primitives"]) == kinds(found["primitives"])
        assert alone["corners"] + alone["tangents"] == pytest.approx(found["corners"] + found["tangents"], abs=1.1e-4)
    assert detectors(networks).analyse([]) == []


def check_covers(points, found):
    json.dumps(found, allow_nan=False)
    cuts = [0, *sorted(found["corners"] + found["tangents"]), 1]
    assert [(piece["start"], piece["end"]) for piece in found["primitives"]] == list(pairwise(cuts))
    assert all(start < end for start, end in pairwise(cuts))
    if np.ptp(points, axis=0).any() and found["primitives"][0]["kind"] not in ("circle", "ellipse"):
        assert max(strays(points, found["primitives"])) <= 0.1


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=40))
def test_any_ink_is_covered_by_primitives_that_stay_near_it(detector, points):
    points = np.array(points, dtype=float)
    check_covers(points, detector.analyse([points])[0])


def test_a_long_scribble_is_covered(detector):
    points = np.random.default_rng(0).normal(size=(20_000, 2)).cumsum(0)
    check_covers(points, detector.analyse([points])[0])


def test_real_handwriting_and_symbols_are_covered(detector, corpus):
    lines = [
        points_of(stroke) for document in load("flowcharts/fca-test", corpus)[::40] for stroke in document["strokes"]
    ]
    for points, found in zip(lines, detector.analyse(lines), strict=True):
        check_covers(points, found)


@pytest.mark.parametrize(("name", "floor"), [("real", 98.5), ("simulated", 92)])
def test_the_shipped_model_keeps_its_accuracy(detector, corpus, name, floor):
    scores = measure(detector, labelled_strokes(load(f"strokes/{name}-test", corpus)))
    assert scores.all_or_nothing >= floor
    assert scores.points >= 95


def test_a_context_is_its_window_of_the_stroke_at_450_pixels():
    # An L, 450 px wide. Its corner is 24 px ahead of point 80, so the 32 px window alone does not hold it.
    path = Trace.of(points_of(exact([line(2), line(1, 90)], 90))).resampled()
    pictures = image_contexts(torch.from_numpy(path).cfloat()[None], torch.tensor([[80]]), 4, 32)[0, 0]
    assert (pictures[:, 15:17, :16].amax(1) > 0.5).all()
    assert not pictures[:, :13].any()
    columns = [int(picture[24].argmax()) if picture[24].any() else None for picture in pictures]
    assert columns == [pytest.approx(16 + 24 * 32 / window, abs=1.5) for window in (256, 128, 64)] + [None]


def test_the_paper_s_configuration_is_two_of_resnet_18():
    networks = ImageNetworks(**RESNET_18).eval()
    # ResNet-18 has 11,176,512 parameters before its last layer, with three channels of input where this has one.
    assert sum(p.numel() for p in networks.point_net[:-1].parameters()) == 11_176_512 - 2 * 64 * 49
    path = torch.from_numpy(Trace.of(points_of(exact(SLOT))).resampled()).cfloat()[None]
    with torch.inference_mode():
        pictures = networks.pictures(path, torch.tensor([[30]]))
        assert pictures.shape == (1, 1, 4, 224, 224)
        assert networks.judge(networks.point_net, pictures).shape == (1, 1, 3)


def test_unknown_networks_are_refused_by_name():
    with pytest.raises(ValueError, match="sequence or image"):
        Detector.load(SHIPPED, "cpu", "pixels")
