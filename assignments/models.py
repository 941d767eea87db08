import json
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from sketchweb.drawings.models import Drawing, new_token

STUDENT, ASSISTANT, TEACHER = "student", "assistant", "teacher"
PENDING, RIGHT, WRONG, UNSURE = "pending", "right", "wrong", "unsure"


class Feedback(models.TextChoices):
    NONE = "none", "Nothing"
    VERDICT = "verdict", "Right or wrong"
    COUNTEREXAMPLE = "counterexample", "A counterexample too"


class Course(models.Model):
    class KnownBy(models.TextChoices):
        """What the gradebook in which the marks end up knows a student by."""

        EMAIL = "email", "Email address"
        USERNAME = "username", "Username"
        NUMBER = "number", "ID number"

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    title = models.CharField(max_length=200)
    time_zone = models.CharField(max_length=64, default="UTC")
    known_by = models.CharField(max_length=8, choices=KnownBy, default=KnownBy.EMAIL)
    join_key = models.CharField(max_length=32, unique=True, default=new_token)
    joinable = models.BooleanField(default=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignments:course", args=[self.pk])

    @property
    def join_path(self) -> str:
        return reverse("assignments:join", args=[self.join_key])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Member(models.Model):
    """Somebody's place in a course. One with no user waits for a return link."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="enrolments")
    role = models.CharField(max_length=9, choices=[(role, role) for role in (STUDENT, ASSISTANT, TEACHER)])
    name = models.CharField(max_length=150)
    identifier = models.CharField(max_length=254, blank=True, help_text="What the course's `known_by` asks for.")
    return_digest = models.CharField(max_length=64, blank=True, db_index=True)
    joined = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_place_a_course")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_staff(self) -> bool:
        return self.role != STUDENT

    @property
    def has_account(self) -> bool:
        return self.user is not None and not self.user.is_guest


class Assignment(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=200)
    published = models.BooleanField(default=False, help_text="Until then students do not see it.")
    opens = models.DateTimeField(null=True, blank=True)
    closes = models.DateTimeField(null=True, blank=True)
    released = models.BooleanField(default=False, help_text="Students see their marks once it has closed for them.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignments:assignment", args=[self.pk])

    @property
    def has_opened(self) -> bool:
        return self.published and (self.opens is None or self.opens <= timezone.now())

    @property
    def has_closed(self) -> bool:
        return self.closes is not None and self.closes < timezone.now()

    def extended_to(self, extension: datetime | None) -> datetime | None:
        """An extension takes no time away, even if the assignment's own closing time has since moved past it."""
        return max(self.closes, extension) if self.closes and extension else self.closes

    def closes_for(self, member: Member) -> datetime | None:
        return self.extended_to(self.extensions.filter(member=member).values_list("closes", flat=True).first())


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    closes = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["assignment", "member"], name="one_extension_a_student")]

    def __str__(self) -> str:
        return f"{self.member} until {self.closes}"


class Exercise(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="exercises")
    position = models.PositiveSmallIntegerField(default=0, help_text="Exercises are listed by it.")
    title = models.CharField(max_length=200)
    prompt = models.TextField(max_length=10_000, blank=True)
    points = models.FloatField(default=1)
    partial_credit = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Hand-ins for each student.")
    checks = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Uses of Check for each student.")
    feedback = models.CharField(
        max_length=14, choices=Feedback, default=Feedback.COUNTEREXAMPLE, help_text="Before marks are released."
    )
    final_feedback = models.CharField(
        max_length=14, choices=Feedback, default=Feedback.COUNTEREXAMPLE, help_text="Beside the released points."
    )

    # JSON is kept as text, since PostgreSQL's own type would put a truth table's outputs in another order.
    specification_json = models.TextField()
    start_json = models.TextField(default="null")
    domain = models.CharField(max_length=40, help_text="The notation that the specification asks for.")
    version = models.PositiveIntegerField(default=1, help_text="It grows whenever the hand-ins must be marked again.")

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignments:work", args=[self.pk])

    @property
    def specification(self) -> Any:
        return json.loads(self.specification_json)

    @property
    def start(self) -> Any:
        return json.loads(self.start_json)


class Work(models.Model):
    """What one member has done about one exercise. Whoever adds a hand-in locks this row."""

    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="works", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="works")
    drawing = models.OneToOneField(Drawing, models.SET_NULL, null=True, related_name="work")
    checks_used = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["exercise", "member"], name="one_work_an_exercise")]

    def __str__(self) -> str:
        return f"{self.member} on {self.exercise}"


class HandIn(models.Model):
    work = models.ForeignKey(Work, models.CASCADE, related_name="hand_ins")
    key = models.CharField(max_length=64, blank=True, help_text="The sender's name for it, so that it counts once.")
    source = models.CharField(max_length=64, help_text="The drawing and its revision. It outlives both.")
    diagram = models.CharField(
        max_length=200, blank=True, help_text="The one that is the answer, if there are several."
    )
    received = models.DateTimeField()
    stored_bytes = models.PositiveIntegerField(default=0)

    # What the marker found.
    version = models.PositiveIntegerField(default=0, help_text="That of the exercise, when this was last marked.")
    verdict = models.CharField(
        max_length=7, choices=[(each, each) for each in (PENDING, RIGHT, WRONG, UNSURE)], default=PENDING
    )
    share = models.FloatField(default=0)
    message = models.TextField(blank=True)
    run_json = models.TextField(default="{}", help_text="The `request` and `diagram` that show the counterexample.")
    failure = models.TextField(blank=True, help_text="Why it could not be marked. It may quote the specification.")

    # What a person said.
    override = models.FloatField(null=True, blank=True)
    comment = models.TextField(max_length=5000, blank=True)
    marked_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["received", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["work", "key"], condition=Q(key__gt=""), name="a_hand_in_counts_once")
        ]

    def __str__(self) -> str:
        return f"Hand-in {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("assignments:hand-in", args=[self.pk])


class Paper(models.Model):
    """The bulk of a hand-in, which no table of results reads."""

    hand_in = models.OneToOneField(HandIn, models.CASCADE, primary_key=True, related_name="paper")
    document = models.TextField(help_text="The ink and, once there is a `model`, its reading. Neither changes again.")
    model = models.CharField(max_length=100, blank=True)
    ink_json = models.TextField(default="[]", help_text="What the teacher wrote on it.")

    def __str__(self) -> str:
        return f"Paper of hand-in {self.pk}"
