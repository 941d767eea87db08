"""Making a course, and getting a place in one."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from assignments.models import ASSISTANT, STUDENT, TEACHER, Course, Member, Work
from recognition.ink.validate import check_count
from sketchweb import push
from sketchweb.accounts.models import Token, User
from sketchweb.drawings.models import Drawing, new_token
from sketchweb.refusals import Refusal

MAX_MEMBERS = 2000


@transaction.atomic
def make_course(teacher: User, **settings: Any) -> Course:
    course = Course.objects.create(teacher=teacher, **settings)
    course.members.create(user=teacher, role=TEACHER, name=name_of(teacher))
    return course


def name_of(user: Any) -> str:
    return "" if getattr(user, "is_guest", True) else (user.get_full_name() or user.username)[:150]


def _lock(course: Course) -> None:
    Course.objects.select_for_update().get(pk=course.pk)


@transaction.atomic
def join(course: Course, user: User, name: str, identifier: str = "") -> Member:
    """Safe to repeat."""
    _lock(course)
    if member := course.members.filter(user=user).first():
        return member
    if not course.joinable:
        raise Refusal.with_status(403, "This course takes no new students. Ask its teacher.")
    check_count(course.members.count() + 1, MAX_MEMBERS, "members", "With you the course")
    member = Member(course=course, user=user, role=STUDENT, name=name, identifier=identifier)
    if _has_double(member):
        raise Refusal(
            "Somebody has already joined like this. If it was you, sign in or ask your teacher for a return link. "
            f"If not, give your own {course.get_known_by_display().lower()}."
        )
    member.save()
    return member


@transaction.atomic
def rename(member: Member, **changes: str) -> None:
    _lock(member.course)
    for field, value in changes.items():
        setattr(member, field, value)
    if _has_double(member):
        raise Refusal("A gradebook could not tell this student from another of the course.")
    member.save(update_fields=list(changes))


def _has_double(member: Member) -> bool:
    """A gradebook would give both rows' marks to one person. It goes by the name where there is nothing else."""
    others = member.course.members.filter(role=STUDENT).exclude(pk=member.pk or 0)
    field = "identifier" if member.identifier else "name"
    return getattr(member, field).casefold() in {each.casefold() for each in others.values_list(field, flat=True)}


@transaction.atomic
def add_assistant(course: Course, username: str) -> Member:
    user = User.objects.filter(username=username, is_guest=False).first()
    if user is None:
        raise Refusal(f"No account has the username “{username}”. An assistant must sign up first.")
    _lock(course)
    member, _ = course.members.get_or_create(user=user, defaults={"role": ASSISTANT, "name": name_of(user)})
    if member.role == STUDENT:
        if member.works.filter(hand_ins__isnull=False).exists():
            raise Refusal(f"{member.name} has handed in work as a student of this course. Remove them first.")
        member.role = ASSISTANT
        member.save(update_fields=["role"])
    return member


def issue_return_key(member: Member) -> str:
    """For a guest who has lost their cookie. It replaces any earlier key, and only its hash is stored."""
    if member.has_account:
        raise Refusal(f"{member.name} has an account, and can sign in from any browser.")
    key = new_token()
    Member.objects.filter(pk=member.pk).update(return_digest=Token.hash(key))
    return key


def returning(key: str) -> Member:
    places = Member.objects.exclude(user__is_guest=False).select_related("course")
    return get_object_or_404(places, return_digest=Token.hash(key))


@transaction.atomic
def come_back(key: str, user: User) -> Member:
    """Give `user` the place, with its drawings. The key works once."""
    _lock(returning(key).course)
    member = returning(key)
    if member.course.members.filter(user=user).exclude(pk=member.pk).exists():
        raise Refusal("You already have a place in this course. Open the link in a browser that has none.")
    Member.objects.filter(pk=member.pk).update(user=user, return_digest="")
    drawings = list(member.works.exclude(drawing=None).values_list("drawing", flat=True))
    Drawing.objects.filter(pk__in=drawings).update(owner=user)
    for drawing_id in drawings:
        push.publish(push.drawing_room(drawing_id), push.CHECK)
    return member


def keep_both_places(guest: User, user: User, **_: Any) -> None:
    """A guest signs in to an account that is in the same course. It may be somebody else, at a shared computer.

    The guest's hand-ins must neither go with the guest nor replace the account's, so their place stays, with no user.
    """
    doubled = list(guest.enrolments.filter(course__members__user=user).values_list("pk", flat=True))
    Work.objects.filter(member__in=doubled).update(drawing=None)
    Member.objects.filter(pk__in=doubled).update(user=None)
