"""The pages on which a course is run. A student who comes to a course or an assignment gets their own."""

from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from assignments import access, setting
from assignments.api.serializers import ExerciseSerializer, time_zones
from assignments.models import ASSISTANT, STUDENT, TEACHER, Assignment, Course, Exercise, Feedback, HandIn, Member
from assignments.pages import studying
from assignments.pages.showing import page, show
from recognition.domains.automaton.model import TITLES
from recognition.domains.circuit.netlist import DRAWN_GATES
from sketchweb.addresses import public_address
from sketchweb.drawings import library

DRAWINGS_OFFERED = 100


@page
def courses(request: HttpRequest) -> HttpResponse:
    places = Member.objects.filter(user=request.user.pk).select_related("course").order_by("-course")
    context = {"places": places, "zones": time_zones(), "known_by": Course.KnownBy.choices}
    return render(request, "assignments/courses.html", context | {"not_a_teacher": access.NOT_A_TEACHER})


@page
def course(request: HttpRequest, course_id: int) -> HttpResponse:
    member = access.in_course(request.user, course_id)
    if not member.is_staff:
        return studying.course(request, member)
    assignments = member.course.assignments.annotate(size=Count("exercises")).order_by("-pk")
    link = public_address(request, member.course.join_path)
    only_here = not settings.PUBLIC_URL and request.get_host().startswith(("127.", "localhost", "[::1]"))
    students = member.course.members.filter(role=STUDENT).count()
    return show(request, "course", member, assignments=assignments, link=link, only_here=only_here, students=students)


@page
def people(request: HttpRequest, course_id: int) -> HttpResponse:
    member = access.in_course(request.user, course_id, ASSISTANT)
    members = sorted(member.course.members.select_related("user"), key=lambda each: each.name.casefold())
    staff, students = ([each for each in members if each.is_staff == wanted] for wanted in (True, False))
    return show(request, "people", member, staff=staff, students=students)


@page
def course_settings(request: HttpRequest, course_id: int) -> HttpResponse:
    member = access.in_course(request.user, course_id, TEACHER)
    return show(request, "course_settings", member, zones=time_zones(), known_by=Course.KnownBy.choices)


@page
def assignment(request: HttpRequest, assignment_id: int) -> HttpResponse:
    shown, member = access.assignment(request.user, assignment_id)
    if not member.is_staff or "student" in request.GET:
        return studying.assignment(request, shown, member)
    by_students = Q(works__member__role=STUDENT, works__hand_ins__isnull=False)
    exercises = shown.exercises.defer("specification_json", "start_json").order_by("position", "pk")
    exercises = exercises.annotate(handed_in=Count("works", filter=by_students, distinct=True))
    return show(request, "assignment", member, assignment=shown, exercises=exercises)


@page
def assignment_settings(request: HttpRequest, assignment_id: int) -> HttpResponse:
    shown, member = access.assignment(request.user, assignment_id, TEACHER)
    context = {
        "extensions": shown.extensions.select_related("member"),
        "students": sorted(member.course.members.filter(role=STUDENT), key=lambda each: each.name.casefold()),
        "taught": Course.objects.filter(teacher=request.user.pk),
    }
    return show(request, "assignment_settings", member, assignment=shown, **context)


@page
def new_exercise(request: HttpRequest, assignment_id: int) -> HttpResponse:
    shown, member = access.assignment(request.user, assignment_id, TEACHER)
    return _exercise_form(request, member, shown, None)


@page
def exercise(request: HttpRequest, exercise_id: int) -> HttpResponse:
    shown, member = access.exercise(request.user, exercise_id, ASSISTANT)
    return _exercise_form(request, member, shown.assignment, shown)


def _exercise_form(request: HttpRequest, member: Member, parent: Assignment, shown: Exercise | None) -> HttpResponse:
    given = {**ExerciseSerializer(shown).data, "start": None} if shown else None
    context = {
        "config": {"exercise": given, "ready": [] if shown else setting.ready_exercises()},
        "has_start": shown and shown.start is not None,
        "hand_ins": HandIn.objects.filter(work__exercise=shown).count() if shown else 0,
        "drawings": library.search(request.user.pk).filter(stroke_count__gt=0)[:DRAWINGS_OFFERED],
        "levels": Feedback.choices,
        "machines": TITLES.items(),
        "gates": DRAWN_GATES,
    }
    return show(request, "exercise", member, assignment=parent, exercise=shown, **context)
