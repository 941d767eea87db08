"""Results, hand-ins, and the class's drawings as they grow."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from assignments import access, feedback
from assignments.api.marking import described
from assignments.api.serializers import HandInSerializer
from assignments.models import ASSISTANT, PENDING, UNSURE
from assignments.pages.showing import page, show
from assignments.results import Table, counted
from recognition.domains import describe


@page
def results(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment, member = access.assignment(request.user, assignment_id, ASSISTANT)
    table = Table(assignment)
    context = {
        "groups": table.groups(),
        "unsure": len(list(table.having(UNSURE))),
        "pending": len(list(table.having(PENDING))),
        "unknown": sum(not row.student.identifier for row in table.rows),
        # Reversing an address for each cell would take most of the page's time.
        "hand_ins": reverse("assignments:hand-in", args=[0]).removesuffix("0/"),
    }
    return show(request, "results", member, assignment=assignment, table=table, **context)


@page
def queue(request: HttpRequest, assignment_id: int) -> HttpResponse:
    """Leads to the first unsure hand-in, or to the one that follows `after`, which is being skipped."""
    assignment, _ = access.assignment(request.user, assignment_id, ASSISTANT)
    waiting = [str(each.cell.hand_in) for each in Table(assignment).having(UNSURE)]
    if not waiting:
        messages.success(request, "No hand-in waits for a person.")
        return redirect("assignments:results", assignment.pk)
    after = request.GET.get("after", "")
    following = waiting[(waiting.index(after) + 1) % len(waiting) if after in waiting else 0]
    return redirect(reverse("assignments:hand-in", args=[following], query={"queue": len(waiting)}))


@page
def hand_in(request: HttpRequest, hand_in_id: int) -> HttpResponse:
    shown, member = access.hand_in(request.user, hand_in_id)
    exercise, told = shown.work.exercise, described(shown, member)
    attempts = list(shown.work.hand_ins.all())
    terms = feedback.Terms.of(exercise.assignment, shown.work.member)
    context = {
        "told": told,
        "attempts": attempts,
        # That a late one counts would tell a student of an override that is not released.
        "counted": counted(attempts, terms.closes) if member.is_staff or terms.released else None,
        "config": {"handIn": HandInSerializer(told).data, "marking": member.is_staff, "notations": describe()},
    }
    return show(request, "hand_in", member, hand_in=shown, exercise=exercise, assignment=exercise.assignment, **context)


@page
def wall(request: HttpRequest, exercise_id: int) -> HttpResponse:
    exercise, member = access.exercise(request.user, exercise_id, ASSISTANT)
    exercises = exercise.assignment.exercises.only("title", "assignment")
    return show(request, "wall", member, assignment=exercise.assignment, exercise=exercise, exercises=exercises)


@page
def projection(request: HttpRequest, work_id: int) -> HttpResponse:
    work = access.work(request.user, work_id)
    member = access.in_course(request.user, work.exercise.assignment.course_id)
    return show(request, "projection", member, work=work, config={"notations": describe()})
