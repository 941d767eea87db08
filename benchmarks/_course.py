"""Filling a running server's database with a class. It is run in that server's shell, and prints JSON."""

import json
import random
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.test import Client
from django.utils import timezone

from assignments import enrolling
from assignments.models import RIGHT, STUDENT, UNSURE, WRONG, Assignment, Course, HandIn, Member, Work
from recognition.domains.base import Json
from recognition.training import corpus
from sketchweb.accounts.models import Token, User
from sketchweb.drawings import library
from sketchweb.drawings.models import BEHIND, Drawing
from sketchweb.jobs.models import Worker
from tests.processes import until

WRONG_ONE_IN = 3


def _students(course: Course, count: int) -> list[Member]:
    users = User.objects.bulk_create(User(username=f"student-{course.pk}-{n}") for n in range(count))
    members = (Member(course=course, user=user, role=STUDENT, name=f"Student {n}") for n, user in enumerate(users))
    return Member.objects.bulk_create(members)


def _logic(truth: Json, changed: bool) -> Json:
    name, column = next(iter(truth["outputs"].items()))
    outputs = truth["outputs"] | ({name: column[:-1] + "10"[int(column[-1])]} if changed else {})
    return {"logic": {"inputs": truth["inputs"], "outputs": outputs}}


def seat(students: int) -> None:
    """Each student has drawn a real page of homework, to an exercise that asks for its truth table or nearly that."""
    teacher, rng = User.objects.create_user("teacher"), np.random.default_rng(0)
    course = enrolling.make_course(teacher, title="Logic")
    assignment = course.assignments.create(title="Homework", published=True)
    homework: Any = corpus.load("pages/homework-test")
    pages, seats = [page for page in homework if len(page["truth"]) == 1], []
    for n, member in enumerate(_students(course, students)):
        page, scale = pages[n % len(pages)], rng.uniform(0.97, 1.03)
        specification = json.dumps(_logic(page["truth"][0], n % WRONG_ONE_IN == 0))
        exercise, _ = assignment.exercises.get_or_create(specification_json=specification, domain="circuit")
        # Each is scaled a little, so that no cache takes it for another.
        strokes: Any = [{k: [round(v * scale, 2) for v in stroke[k]] for k in "xy"} for stroke in page["strokes"]]
        assert member.user
        drawing = library.create(member.user, "Homework", {"domain": "circuit", "strokes": strokes})
        member.works.create(exercise=exercise, drawing=drawing)
        seats.append((Token.issue(member.user), exercise.pk))
    until(lambda: not Drawing.objects.filter(BEHIND).exists(), "the drawings to be read", 1800)
    workers = [int(name.split(":")[1]) for name in Worker.objects.alive().values_list("name", flat=True)]
    print(
        json.dumps({"teacher": Token.issue(teacher), "assignment": assignment.pk, "seats": seats, "workers": workers})
    )


@transaction.atomic
def fill_table(students: int, exercises: int) -> None:
    """Every student has handed in every exercise twice. The verdicts are made up, since only their number matters."""
    teacher, chance, now = User.objects.create_user("lecturer"), random.Random(0), timezone.now()
    course = enrolling.make_course(teacher, title="Lecture")
    assignment = Assignment.objects.create(course=course, title="Term", published=True, closes=now)
    columns = [assignment.exercises.create(title=f"Exercise {n}", specification_json="{}") for n in range(exercises)]
    works = Work.objects.bulk_create(Work(exercise=e, member=m) for m in _students(course, students) for e in columns)
    HandIn.objects.bulk_create(
        HandIn(
            work=work,
            received=now - timedelta(hours=hours),
            verdict=(verdict := chance.choices([RIGHT, WRONG, UNSURE], [6, 3, 1])[0]),
            share=verdict == RIGHT,
            message=f"It accepts “{chance.randrange(12):b}”, and should reject it.",
        )
        for work in works
        for hours in (2, 1)
    )
    browser = Client()
    browser.force_login(teacher)
    print(json.dumps({"assignment": assignment.pk, "cookies": {k: v.value for k, v in browser.cookies.items()}}))
