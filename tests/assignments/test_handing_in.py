"""Checking and handing in, and what a student is told."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from assignments import handing_in
from assignments.models import HandIn
from sketchweb.drawings.models import Result
from sketchweb.jobs import dispatch, runtime, scheduler
from tests.assignments.cast import WRONG, machine, unsure_machine

PAST = "2020-01-01T12:00"


@pytest.mark.parametrize(
    "level, told",
    [
        ("none", {}),
        ("verdict", {"verdict": "wrong", "message": "It is not right."}),
        ("counterexample", {"verdict": "wrong", "message": "It accepts “ba”, and should reject it."}),
    ],
)
def test_a_student_is_told_what_the_exercise_allows(teacher, student, level, told):
    exercise = teacher.set(feedback=level)
    made = student.hand_in(exercise, machine(WRONG))
    answers = [student.ask("get", f"hand-ins/{made['id']}"), student.work(exercise)["hand_ins"][0]]
    if told:
        answers.append(student.ask("post", f"exercises/{exercise}/check"))
    else:
        student.ask("post", f"exercises/{exercise}/check", 403)
    for answer in answers:
        assert {key: answer[key] for key in ("verdict", "message", "points") if key in answer} == told
        assert answer.get("request") == ({"word": "ba"} if level == "counterexample" else None)
    page = student.client.get(made["url"]).text
    assert ("“ba”" in page, "Wrong" in page) == (level == "counterexample", level != "none")
    teacher.change(released=True)
    assert student.work(exercise)["hand_ins"][0]["request"] == {"word": "ba"}


def test_checks_and_attempts_run_out(teacher, student):
    exercise = teacher.set(checks=1, attempts=1)
    student.ask("post", f"exercises/{exercise}/work")
    assert "nothing in your drawing" in student.ask("post", f"exercises/{exercise}/check", 400)
    assert "nothing in your drawing" in student.hand_in(exercise, status=400)
    student.draw(exercise, machine())
    assert student.ask("post", f"exercises/{exercise}/check")["verdict"] == "right"
    assert "all your checks" in student.ask("post", f"exercises/{exercise}/check", 409)
    student.hand_in(exercise)
    assert "all your attempts" in student.hand_in(exercise, machine(WRONG), status=409)


def test_a_hand_in_is_safe_to_send_twice_even_after_closing(teacher, student):
    exercise = teacher.set(attempts=1)
    first = student.hand_in(exercise, machine(), status=201, key="k")
    teacher.change(closes=timezone.now().isoformat())
    repeats = [student.hand_in(exercise, status=200), student.hand_in(exercise, machine(WRONG), status=200, key="k")]
    assert [(each["id"], each["late"]) for each in repeats] == [(first["id"], False)] * 2
    assert HandIn.objects.count() == 1


def test_what_is_frozen_is_the_revision_that_the_student_saw(teacher, student):
    exercise = teacher.set()
    seen = student.ask("get", f"drawings/{student.draw(exercise, machine())}")["revision"]
    assert "not reached" in student.hand_in(exercise, status=409, revision=seen + 1)
    student.hand_in(exercise, machine(WRONG), revision=seen)
    assert teacher.cells() == {"ana": ("right", 4)}


@pytest.mark.parametrize("quick_bytes", [0, handing_in.QUICK_BYTES])
def test_it_is_stored_with_no_worker_and_outlives_its_drawing(teacher, student, monkeypatch, quick_bytes):
    monkeypatch.setattr(handing_in, "QUICK_BYTES", quick_bytes)
    exercise, workers = teacher.set(), dispatch.backend()
    dispatch.use(None)
    drawing = student.draw(exercise, machine())
    made = student.hand_in(exercise)
    assert made["verdict"] == "pending" and not Result.objects.exists()
    student.ask("delete", f"drawings/{drawing}")
    dispatch.use(workers)
    scheduler.sweep()
    assert teacher.cells() == {"ana": ("right", 4)}
    assert student.ask("get", f"hand-ins/{made['id']}/document")["diagrams"][0]["sure"]
    assert student.ask("post", f"hand-ins/{made['id']}/run", word="ab")["accepted"]
    assert student.ask("post", f"exercises/{exercise}/work")["drawing"] not in (None, drawing)


def test_a_new_model_changes_no_reading_and_takes_no_marks(teacher, student, monkeypatch):
    exercise, other = teacher.set({"regex": "bbb"}), teacher.student("bo")
    made = student.hand_in(exercise, machine())
    other.hand_in(exercise, unsure_machine())
    assert teacher.cells() == {"ana": ("wrong", 0), "bo": ("wrong", 0)}
    before = student.ask("get", f"hand-ins/{made['id']}/document")
    monkeypatch.setattr(runtime.state, "model", replace(runtime.state.model, version="newer"))
    teacher.ask("post", f"exercises/{exercise}/mark")
    assert teacher.cells() == {"ana": ("wrong", 0), "bo": ("unsure", None)}
    assert student.ask("get", f"hand-ins/{made['id']}/document") == before


def test_a_late_hand_in_is_kept_and_counts_only_if_it_is_accepted(teacher, student):
    exercise, other = teacher.set(), teacher.student("bo")
    student.hand_in(exercise, machine(WRONG))
    teacher.change(closes=timezone.now().isoformat())
    late = [each.hand_in(exercise, machine()) for each in (student, other)]
    assert all(each["late"] for each in late) and teacher.cells() == {"ana": ("wrong", 0), "bo": ("late", 0)}
    assert teacher.results()["rows"][0]["cells"][0]["late_one"] == late[0]["id"]
    tomorrow = (timezone.now() + timedelta(days=1)).isoformat()
    teacher.ask("post", f"{teacher.api}/extensions", member=student.member, closes=tomorrow)
    teacher.ask("patch", f"hand-ins/{late[1]['id']}", override=3)
    assert teacher.cells() == {"ana": ("right", 4), "bo": ("overridden", 3)}
    assert "must end after" in teacher.ask("post", f"{teacher.api}/extensions", 400, member=other.member, closes=PAST)

    teacher.change(released=True)
    assert other.work(exercise)["points"] == 3 and "points" not in student.work(exercise)


def test_a_mark_a_comment_and_ink_wait_for_the_release(teacher, student):
    exercise = teacher.set()
    made = student.hand_in(exercise, machine(WRONG))
    before = student.ask("get", f"hand-ins/{made['id']}"), student.work(exercise)
    ink = [{"id": "tick", "x": [0, 5, 20], "y": [0, 9, -9]}]
    assert "at most 4" in teacher.ask("patch", f"hand-ins/{made['id']}", 400, override=5, ink=ink)
    teacher.ask("patch", f"hand-ins/{made['id']}", 400, ink=[{"x": [0]}])
    teacher.ask("patch", f"hand-ins/{made['id']}", override=2.5, comment="Nearly", ink=ink)
    assert (student.ask("get", f"hand-ins/{made['id']}"), student.work(exercise)) == before
    teacher.change(released=True)
    seen = student.ask("get", f"hand-ins/{made['id']}")
    assert (seen["points"], seen["comment"], seen["ink"], "verdict" in seen) == (2.5, "Nearly", ink, False)
    assert "2.5 of 4" in student.client.get(teacher.course["url"]).text


def test_a_failure_to_mark_goes_to_a_person_and_tells_the_student_nothing(teacher, student):
    exercise = teacher.set()
    teacher.user.enrolments.get().course.assignments.get().exercises.update(specification_json='{"secret": 1}')
    made = student.hand_in(exercise, machine())
    assert "needs one of" in teacher.ask("get", f"hand-ins/{made['id']}")["failure"]
    assert teacher.results()["unsure"] == [made["id"]]
    told = [student.work(exercise), student.ask("post", f"exercises/{exercise}/check")]
    assert "needs one of" not in json.dumps(told) and told[1]["verdict"] == "unsure"


def test_hand_ins_have_a_quota_of_their_own(teacher, student, settings):
    exercise = teacher.set()
    student.hand_in(exercise, machine())
    HandIn.objects.update(stored_bytes=settings.ACCOUNT_MEGABYTES * 2**20)
    assert "hand-ins may take" in student.hand_in(exercise, machine(WRONG), status=413)
