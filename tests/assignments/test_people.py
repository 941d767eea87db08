"""Joining, coming back and leaving."""

from urllib.parse import urlsplit

from rest_framework.test import APIClient

from assignments.models import Course, HandIn, Member, Paper
from sketchweb.accounts.models import User
from sketchweb.drawings.models import Drawing
from tests.assignments.cast import WRONG, Person, machine

PASSWORD = "a long test password"


class Guest(Person):
    def __init__(self):
        self.client = APIClient()

    def submit(self, url, **fields):
        return self.client.post(urlsplit(url).path, fields, format="multipart")


def joined(teacher, name):
    guest = Guest()
    assert guest.submit(teacher.course["join_url"], name=name).url == teacher.course["url"]
    return guest


def test_a_guest_joins_with_a_name_and_keeps_the_work_on_signing_up(teacher):
    exercise, guest = teacher.set(), joined(teacher, "Cy")
    guest.hand_in(exercise, machine())
    assert guest.ask("get", "courses")[0]["join_url"] is None
    guest.submit("/accounts/signup/", username="cy", password1=PASSWORD, password2=PASSWORD)
    assert Member.objects.get(name="Cy").user.username == "cy"
    assert len(guest.work(exercise)["hand_ins"]) == 1


def test_nobody_joins_as_another_or_by_a_link_that_is_shut(teacher, student):
    path, other = f"join/{teacher.join_key}", Person("other")
    assert "already joined" in other.ask("post", path, 400, name="Other", identifier="ANA@example.org")
    assert "already joined" in Guest().submit(teacher.course["join_url"], name="Ana").text
    assert student.ask("post", path, name="Again")["id"] == student.member
    teacher.ask("patch", f"courses/{teacher.course['id']}", joinable=False)
    other.ask("post", path, 403, name="Other")
    teacher.ask("post", f"courses/{teacher.course['id']}/link")
    other.ask("post", path, 404, name="Other")


def test_a_return_link_gives_a_guest_their_work_back_once(teacher, student):
    exercise, lost = teacher.set(), joined(teacher, "Cy")
    lost.hand_in(exercise, machine())
    drawing = lost.work(exercise)["drawing"]
    assert "has an account" in teacher.ask("post", f"members/{student.member}/return-link", 400)
    link, found = teacher.ask("post", f"members/{Member.objects.get(name='Cy').pk}/return-link")["url"], Guest()
    assert found.client.get(link).status_code == 200 and found.submit(link).status_code == 302
    assert len(found.work(exercise)["hand_ins"]) == 1 and found.ask("get", f"drawings/{drawing}")["role"] == "owner"
    lost.ask("get", f"exercises/{exercise}/work", 404)
    assert Guest().submit(link).status_code == 404


def test_signing_in_at_a_guest_s_computer_loses_and_replaces_no_hand_in(teacher, student):
    exercise, guest = teacher.set(), joined(teacher, "Cy")
    student.hand_in(exercise, machine())
    guest.hand_in(exercise, machine(WRONG))
    student.user.set_password(PASSWORD)
    student.user.save()
    assert guest.submit("/accounts/login/", username="ana", password=PASSWORD).status_code == 302
    assert teacher.cells() == {"ana": ("right", 4), "Cy": ("wrong", 0)}


def test_what_deleting_an_account_or_a_course_takes_with_it(teacher, student):
    exercise, leaver = teacher.set(), teacher.student("bo")
    for each in (student, leaver, teacher):
        each.user.set_password(PASSWORD)
        each.user.save()
        each.client.force_login(each.user)
        each.hand_in(exercise, machine())
    assert "hand-ins and marks are deleted" in leaver.client.get("/accounts/delete/").text
    refusal = teacher.client.post("/accounts/delete/", {"password": PASSWORD}, format="multipart")
    assert "depends on your courses" in refusal.text
    leaver.client.post("/accounts/delete/", {"password": PASSWORD}, format="multipart")
    assert not User.objects.filter(username="bo").exists() and teacher.cells() == {"ana": ("right", 4)}
    teacher.ask("delete", f"courses/{teacher.course['id']}")
    assert not any(model.objects.exists() for model in (Course, Member, HandIn, Paper))
    assert Drawing.objects.filter(owner=student.user).count() == 1
