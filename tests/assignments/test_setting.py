"""Setting work."""

import io
import json

import pytest

from assignments import setting
from assignments.models import Assignment, HandIn
from tests.assignments.cast import ENDS_IN_B, WRONG, Person, Teacher, machine, unsure_machine


def upload(teacher, data):
    file = io.BytesIO(data)
    file.name = "week.json"
    return teacher.client.post(f"/api/courses/{teacher.course['id']}/import", {"file": file}, format="multipart")


def test_only_teachers_make_courses(teacher):
    assert "group Teachers" in Person("other").ask("post", "courses", 403, title="Mine")
    teacher.ask("get", f"courses/{10**30}", 404)
    assert "no such time zone" in teacher.ask("post", "courses", 400, title="Mine", time_zone="../etc/passwd")


def test_times_are_typed_and_shown_in_the_course_s_zone(teacher):
    assert teacher.change(closes="2031-07-01T23:59")["closes"] == "2031-07-01T23:59:00+02:00"
    assert Assignment.objects.get().closes.isoformat() == "2031-07-01T21:59:00+00:00"
    assert "23:59 CEST" in teacher.client.get(teacher.assignment["url"]).text
    assert "Clocks change" in teacher.change(status=400, closes="2031-03-30T02:30")
    assert "after it opens" in teacher.change(status=400, opens="2031-08-01T00:00")


def test_a_faulty_specification_is_refused_when_it_is_saved(teacher):
    faults = [
        ({}, "needs one of"),
        ({"regex": "(a"}, "("),
        ({"regex": "(a", "constraints": {"type": "pushdown"}}, "("),
        ({"regex": "a", "constraint": {}}, "“constraint”"),
        ({"regex": "a", "constraints": {"only": ["nand"]}}, "constraints"),
        ({"regex": "a", "formula": "A"}, "may have"),
        ({"accept": [], "reject": []}, "no word"),
        ({"formula": "S = A &"}, ""),
        ({"logic": {"inputs": ["A"], "outputs": {"Y": "011"}}}, "column of Y"),
        ({"runs": [{"input": "7", "output": "7"}]}, "list of lines"),
        ({"runs": [{"input": "0"}], "constraints": {"type": "mealy"}}, '"output"'),
        ({"diagram": {"domain": "automaton"}}, "not been recognised"),
        ({"diagram": {"domain": "flowchart"}}, "diagram"),
    ]
    for specification, cause in faults:
        assert cause in teacher.ask("post", f"{teacher.api}/exercises", 400, title="x", specification=specification)
    assert teacher.ask("get", f"{teacher.api}/exercises") == []


def test_the_teacher_s_own_drawing_is_a_specification_if_it_is_sure(teacher, student):
    drawing = teacher.put(teacher.ask("post", "drawings", title="Key")["id"], unsure_machine())
    path, body = f"{teacher.api}/exercises", {"title": "Mine", "solution_drawing": drawing}
    assert "no open question" in teacher.ask("post", path, 400, **body)
    teacher.put(drawing, machine())
    assert "at most 1" in teacher.ask("post", path, 400, **body, specification={"constraints": {"max_states": 1}})
    exercise = teacher.ask("post", path, **body)["id"]
    teacher.ask("delete", f"drawings/{drawing}")
    student.hand_in(exercise, machine(WRONG))
    assert student.work(exercise)["hand_ins"][0]["request"] == {"word": "ba"}
    student.hand_in(exercise, machine())
    assert teacher.cells() == {"ana": ("right", 1)}
    teacher.ask("post", path, 404, title="Theirs", solution_drawing=student.work(exercise)["drawing"])


def test_a_starting_drawing_has_nothing_that_the_teacher_erased(teacher, student):
    drawing = teacher.put(teacher.ask("post", "drawings", title="Start")["id"], machine("ppsecret"))
    exercise = teacher.set(start_drawing=teacher.put(drawing, machine("")))
    own = student.ask("post", f"exercises/{exercise}/work")["drawing"]
    log = json.dumps(student.ask("get", f"drawings/{own}/edits"))
    assert "final_state" in log and "secret" not in log
    assert student.ask("post", f"exercises/{exercise}/work")["drawing"] == own


def test_ready_exercises_import_and_an_export_or_a_copy_has_them_all(teacher):
    made = upload(teacher, setting.READY.read_bytes())
    assert made.status_code == 201, made.content
    exercises = teacher.ask("get", f"assignments/{made.json()['id']}/exercises")
    assert {each["domain"] for each in exercises} == {"automaton", "circuit", "flowchart"}
    assert [each["specification"] for each in exercises] == [e["specification"] for e in setting.ready_exercises()]

    exported = teacher.ask("get", f"assignments/{made.json()['id']}/export")
    other = Teacher("other")
    # As Notepad saves it.
    again = upload(other, json.dumps(exported, indent=1).replace("\n", "\r\n").encode("utf-8-sig")).json()
    copy = other.ask("post", f"assignments/{again['id']}/copy")
    assert not copy["published"]
    assert other.ask("get", f"assignments/{copy['id']}/export")["exercises"] == exported["exercises"]
    other.ask("post", f"assignments/{again['id']}/copy", 404, course=teacher.course["id"])


def test_a_faulty_file_imports_nothing_and_names_its_fault(teacher):
    good, bad = {"title": "Good", "specification": ENDS_IN_B}, {"title": "Bad", "specification": {"regex": "a)"}}
    files = {"not JSON": b"PK", "not an exported": b"[]"}
    for cause, exercises in {"“Bad”": [good, bad], "points": [{**good, "points": -1}]}.items():
        files[cause] = json.dumps({"format": setting.FORMAT, "title": "x", "exercises": exercises}).encode()
    for cause, data in files.items():
        assert cause in upload(teacher, data).json()["detail"]
    assert Assignment.objects.count() == 1


@pytest.mark.parametrize("hidden", [{"published": False}, {"opens": "2099-01-01T00:00"}])
def test_until_it_opens_only_the_teacher_can_try_it(teacher, student, hidden):
    exercise = teacher.set(attempts=1)
    teacher.change(**hidden)
    student.ask("post", f"exercises/{exercise}/work", 404)
    student.ask("get", f"{teacher.api}/work", 404)
    assert "Ends in b" not in student.client.get(teacher.course["url"]).text
    teacher.hand_in(exercise, machine())
    assert teacher.work(exercise)["hand_ins"][0]["verdict"] == "right"
    assert teacher.cells() == {"ana": None} and teacher.ask("get", f"exercises/{exercise}/wall") == []
    teacher.ask("delete", f"exercises/{exercise}/work")
    assert teacher.work(exercise)["attempts_left"] == 1 and not HandIn.objects.exists()
