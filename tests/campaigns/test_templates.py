import numpy as np
import pytest
from rest_framework.test import APIClient

from annotation.campaigns import answers, tutorial
from annotation.campaigns.shapes import SHAPES
from recognition.ink.geometry import at_fractions, points_of
from tests.campaigns.cast import ok


def turn_at(points, at):
    """Degrees between the ways in and out."""
    before, here, after = at_fractions(points, [at - 0.01, at, at + 0.01]) @ [1, 1j]
    return abs(np.angle((after - here) / (here - before), deg=True))


def test_twenty_templates_ship_with_corners_and_tangent_points():
    templates = ok(APIClient().get("/api/contribute/templates"))
    assert len(templates) == 20
    assert sum(bool(one["corners"] and one["tangents"]) for one in templates) >= 5


@pytest.mark.parametrize("name", SHAPES)
def test_a_templates_labels_fit_its_ink(name):
    points, answer = points_of(SHAPES[name].stroke), SHAPES[name].answer
    assert answers.clean("stroke", answer) == answer
    assert all(turn_at(points, at) > 25 for at in answer["corners"])
    assert all(turn_at(points, at) < 10 for at in answer["tangents"])
    for part in answers.primitives(answer):
        assert (turn_at(points, (part["start"] + part["end"]) / 2) < 0.5) == (part["kind"] == "line")


@pytest.mark.parametrize("topic", tutorial.LESSONS)
def test_every_lesson_can_be_passed_and_keeps_its_answer_back(topic):
    path = f"/api/contribute/tutorials/{topic if topic in ('stroke', 'text') else 'symbol'}"
    shown = ok(APIClient().get(path, {"domain": topic}))
    for step, (task, lesson) in enumerate(zip(shown, tutorial.LESSONS[topic], strict=True)):
        assert "answer" not in task
        assert ok(APIClient().post(f"{path}/{step}?domain={topic}", {"answer": lesson.answer}))["right"]


@pytest.mark.parametrize(
    ("change", "feedback"),
    [
        ({"corners": [], "stretches": ["line"]}, "This stroke has 2 corners, and you marked 0."),
        ({"corners": [0.1, 0.9]}, "A corner is in the wrong place."),
        ({"tangents": [0.9], "stretches": ["line"] * 4}, "This stroke has no tangent points, and you marked 1."),
        ({"stretches": ["line", "curve", "line"]}, "Your points are right, but stretch 2 is a line."),
    ],
)
def test_feedback_names_the_mistake(change, feedback):
    answer = SHAPES["lightning"].answer | change
    marked = ok(APIClient().post("/api/contribute/tutorials/stroke/0", {"answer": answer}))
    assert (marked["right"], marked["feedback"]) == (False, feedback)
