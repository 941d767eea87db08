"""The student's pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from assignments import access, enrolling, feedback, handing_in, results
from assignments.api.serializers import MemberSerializer
from assignments.models import Assignment, Course, Member
from assignments.pages.showing import page, show
from sketchweb.accounts.guests import visitor
from sketchweb.refusals import Refusal, sentences


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def join(request: HttpRequest, join_key: str) -> HttpResponse:
    course = get_object_or_404(Course, join_key=join_key)
    if course.members.filter(user=request.user.pk or 0).exists():
        return redirect(course)
    context: dict[str, Any] = {"course": course, "given": {"name": enrolling.name_of(request.user)}}
    if request.method == "POST":
        form = MemberSerializer(data=request.POST)
        try:
            if not form.is_valid():
                raise Refusal(" ".join(sentences(form.errors)))
            enrolling.join(course, visitor(request), **form.validated_data)
            return redirect(course)
        except Refusal as refusal:
            context |= {"given": request.POST, "error": refusal.detail}
    return render(request, "assignments/join.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def come_back(request: HttpRequest, return_key: str) -> HttpResponse:
    # Mail programs open links to preview them, so only the button uses this one up.
    member = enrolling.returning(return_key)
    if request.method == "POST":
        return redirect(enrolling.come_back(return_key, visitor(request)).course)
    return render(request, "assignments/return.html", {"member": member})


def _summary(assignment: Assignment, member: Member) -> dict[str, Any]:
    exercises = feedback.on_assignment(assignment, member) if assignment.has_opened or member.is_staff else []
    terms, points = feedback.Terms.of(assignment, member), [each.get("points") for each in exercises]
    return {
        "assignment": assignment,
        "exercises": exercises,
        "terms": terms,
        "closed": any(each["closed"] for each in exercises),
        "done": sum(any(not given["late"] for given in each["hand_ins"]) for each in exercises),
        "worth": results.number(sum(each["worth"] for each in exercises)),
        "total": results.number(sum(filter(None, points))) if points and None not in points else None,
    }


def course(request: HttpRequest, member: Member) -> HttpResponse:
    # Saving the session renews its cookie, which is all that a guest has.
    request.session.modified = True
    summaries = [_summary(each, member) for each in member.course.assignments.filter(published=True)]
    # What is due soonest comes first, and what has closed last.
    summaries.sort(key=lambda each: (each["closed"], not each["terms"].closes, each["terms"].closes))
    return show(request, "student_course", member, summaries=summaries)


def assignment(request: HttpRequest, shown: Assignment, member: Member) -> HttpResponse:
    return show(request, "student_assignment", member, **_summary(shown, member))


@page
def work(request: HttpRequest, exercise_id: int) -> HttpResponse:
    exercise, member = access.exercise(request.user, exercise_id)
    return redirect("drawing", handing_in.open_work(exercise, member, visitor(request)).drawing_id)
