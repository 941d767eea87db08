"""Who may see what of a course. Pages and the API all ask here. The site's staff get no exception.

To somebody outside a course nothing of it exists, and neither does a classmate's work to a student.
"""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied

from assignments.models import ASSISTANT, STUDENT, TEACHER, Assignment, Course, Exercise, HandIn, Member, Work

NOT_A_TEACHER = "Courses are made by teachers. Ask this site's administrator to add you to the group Teachers."
_RANKS = (STUDENT, ASSISTANT, TEACHER)


def require_teacher(user: Any) -> None:
    if not user.has_perm("assignments.add_course"):
        raise PermissionDenied(NOT_A_TEACHER)


def in_course(user: Any, course_id: int, least: str = STUDENT) -> Member:
    member = get_object_or_404(get_object_or_404(Course, pk=course_id).members, user=user.pk or 0)
    if _RANKS.index(member.role) < _RANKS.index(least):
        who = "teacher" if least == TEACHER else "teacher and assistants"
        raise PermissionDenied(f"Only the course's {who} may do this.")
    return member


def member(user: Any, member_id: int) -> Member:
    """Another member, for the teacher."""
    found = get_object_or_404(Member.objects.select_related("course", "user"), pk=member_id)
    in_course(user, found.course_id, TEACHER)
    return found


def assignment(user: Any, assignment_id: int, least: str = STUDENT) -> tuple[Assignment, Member]:
    found = get_object_or_404(Assignment.objects.select_related("course"), pk=assignment_id)
    return found, _admitted(user, found, least)


def exercise(user: Any, exercise_id: int, least: str = STUDENT) -> tuple[Exercise, Member]:
    found = get_object_or_404(Exercise.objects.select_related("assignment__course"), pk=exercise_id)
    return found, _admitted(user, found.assignment, least)


def work(user: Any, work_id: int) -> Work:
    """A student's drawing as it grows, for the teacher and the assistants."""
    works = Work.objects.select_related("exercise__assignment", "drawing")
    found = get_object_or_404(works, pk=work_id, drawing__hidden="", drawing__binned=False)
    _admitted(user, found.exercise.assignment, ASSISTANT)
    return found


def hand_in(user: Any, hand_in_id: int, least: str = STUDENT) -> tuple[HandIn, Member]:
    hand_ins = HandIn.objects.select_related("work__exercise__assignment__course", "work__member")
    found = get_object_or_404(hand_ins, pk=hand_in_id)
    asker = _admitted(user, found.work.exercise.assignment, least)
    if not asker.is_staff and found.work.member_id != asker.pk:
        raise Http404
    return found, asker


def _admitted(user: Any, assignment: Assignment, least: str) -> Member:
    asker = in_course(user, assignment.course_id, least)
    if not asker.is_staff and not assignment.has_opened:
        raise Http404
    return asker
