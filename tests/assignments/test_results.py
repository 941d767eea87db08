"""The table, the queue, the wall and the gradebooks."""

import csv
import io

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.assignments.cast import ALSO_WRONG, ENDS_IN_B, RIGHT, WRONG, machine, unsure_machine


def hand_in_all(teacher, exercise, **answers):
    return {name: teacher.student(name).hand_in(exercise, placed)["id"] for name, placed in answers.items()}


def rows(teacher, gradebook):
    content = teacher.client.get(f"/api/{teacher.api}/marks/{gradebook}").content
    return list(csv.reader(io.StringIO(content.decode(), newline="")))


def test_equal_wrong_answers_are_grouped_and_can_be_marked_together(teacher):
    exercise = teacher.set()
    answers = {"a": machine(ALSO_WRONG), "b": machine(WRONG), "c": machine(WRONG), "d": machine(RIGHT)}
    made = hand_in_all(teacher, exercise, **answers)
    groups = teacher.results()["groups"]
    assert [(group["message"], group["hand_ins"]) for group in groups] == [
        ("It accepts “ba”, and should reject it.", [made["b"], made["c"]]),
        ("It rejects “bb”, and should accept it.", [made["a"]]),
    ]
    teacher.ask("post", f"exercises/{teacher.set()}/overrides", 400, hand_ins=groups[0]["hand_ins"], override=1)
    teacher.ask("post", f"exercises/{exercise}/overrides", hand_ins=groups[0]["hand_ins"], override=1)
    assert [row["total"] for row in teacher.results()["rows"]] == [0, 1, 1, 4]


def test_an_unsure_hand_in_has_no_mark_until_a_person_gives_one(teacher):
    made = hand_in_all(teacher, teacher.set(), a=unsure_machine(), b=unsure_machine())
    assert teacher.results()["unsure"] == [made["a"], made["b"]]
    assert [rows(teacher, each)[-1][2 if each == "moodle" else -1] for each in ("moodle", "canvas")] == ["-", ""]
    queue = f"{teacher.assignment['url']}queue/"
    assert teacher.client.get(queue, {"after": made["a"]}).url.startswith(f"/hand-ins/{made['b']}/")
    for key in made.values():
        assert teacher.client.get(queue).url.startswith(f"/hand-ins/{key}/")
        teacher.ask("patch", f"hand-ins/{key}", override=4)
    assert teacher.client.get(queue).url.endswith("/results/")


def test_a_new_specification_marks_again_and_keeps_overrides(teacher):
    exercise = teacher.set({"regex": "a*b"})
    made = hand_in_all(teacher, exercise, a=machine(RIGHT), b=machine(ALSO_WRONG), c=machine(WRONG))
    teacher.ask("patch", f"hand-ins/{made['c']}", override=2, comment="Kept")
    assert teacher.cells() == {"a": ("wrong", 0), "b": ("right", 4), "c": ("overridden", 2)}
    teacher.ask("patch", f"exercises/{exercise}", specification=ENDS_IN_B, points=6)
    assert teacher.cells() == {"a": ("right", 6), "b": ("wrong", 0), "c": ("overridden", 2)}
    assert teacher.ask("get", f"hand-ins/{made['c']}")["comment"] == "Kept"


def test_partial_credit_follows_the_rule_that_students_are_shown(teacher, student):
    exercise = teacher.set({"accept": ["b", "bb"], "reject": ["a"], "constraints": {"max_states": 1}})
    student.hand_in(exercise, machine(ALSO_WRONG))
    assert teacher.cells() == {"ana": ("wrong", 0)}
    teacher.ask("patch", f"exercises/{exercise}", partial_credit=True)
    assert teacher.cells() == {"ana": ("wrong", 1)}
    assert "share of the test words" in student.work(exercise)["rule"] and "halves" in student.work(exercise)["rule"]


def test_the_gradebooks_have_their_importers_columns_and_text_stays_text(teacher, student):
    exercise = teacher.set(title="=1+1")
    made = student.hand_in(exercise, machine())
    teacher.ask("patch", f"hand-ins/{made['id']}", override=3.5, comment='Good,\n"mostly"')
    teacher.student("formula", name="=HYPERLINK(1); é")
    teacher.student("sly", name="Points Possible", identifier="@sly")
    assert rows(teacher, "moodle") == [
        ["Name", "Email address", "Week 1", "Week 1 (feedback)"],
        ["'=HYPERLINK(1); é", "'=HYPERLINK(1); é", "0", ""],
        ["ana", "ana@example.org", "3.5", '\'=1+1: Good, "mostly"'],
        ["Points Possible", "'@sly", "0", ""],
    ]
    assert rows(teacher, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 1"],
        ["Points Possible", "", "", "", "", "4"],
        ["'=HYPERLINK(1); é", "", "", "", "", "0"],
        ["ana", "", "", "ana@example.org", "", "3.5"],
        ["points possible", "", "", "'@sly", "", "0"],
    ]
    teacher.ask("patch", f"courses/{teacher.course['id']}", known_by="number")
    assert rows(teacher, "canvas")[3][2:4] == ["ana@example.org", ""]
    assert rows(teacher, "spreadsheet")[0][2:] == ["'=1+1", "Total"]


def test_the_table_takes_as_many_queries_for_any_class(teacher):
    exercise, counts = teacher.set(), []
    for names in ("a", "bcd"):
        hand_in_all(teacher, exercise, **dict.fromkeys(names, machine(WRONG)))
        with CaptureQueriesContext(connection) as queries:
            assert teacher.client.get(f"{teacher.assignment['url']}results/").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_projection_has_no_name_and_nothing_erased(teacher):
    exercise, student = teacher.set(), teacher.student("somebody")
    student.draw(exercise, machine("ppregret"))
    student.draw(exercise, machine())
    [tile] = teacher.ask("get", f"exercises/{exercise}/wall")
    assert (tile["name"], tile["handed_in"]) == ("somebody", False)
    page, document, picture = (
        teacher.client.get(path.format(tile["work"]))
        for path in ("/works/{}/", "/api/works/{}/document", "/api/works/{}/picture")
    )
    assert "q1" in document.text and "q1" in picture.text
    assert not any(word in each.text for word in ("somebody", "regret") for each in (page, document, picture))
    unchanged = {"If-None-Match": document["ETag"]}
    assert teacher.client.get(f"/api/works/{tile['work']}/document", headers=unchanged).status_code == 304
