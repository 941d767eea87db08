"""Campaigns, their ink and their votes. What must hold under races is a constraint here."""

import secrets
import uuid
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse

from annotation.campaigns import answers, consensus
from annotation.campaigns.shapes import SHAPES
from recognition.domains import DOMAINS

MAX_VOTERS = 25
MAX_EXTRA_VOTERS = 25
GOLD_BEFORE_JUDGING = 3
"""Nobody fails on fewer gold tasks than this, unless the campaign has no more."""


def new_key() -> str:
    return secrets.token_urlsafe(18)


def all_shapes() -> list[str]:
    return list(SHAPES)


def domain_choices() -> list[tuple[str, str]]:
    return [(name, notation.title) for name, notation in DOMAINS.items()]


def between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class StandingCampaigns(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        return super().get_queryset().filter(deleted=None)


class Campaign(models.Model):
    class Kind(models.TextChoices):
        STROKE = answers.STROKE, "Corners and tangent points of strokes"
        SYMBOL = answers.SYMBOL, "What a symbol is"
        TEXT = answers.TEXT, "What a label says"

    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Access(models.TextChoices):
        INVITATION = "invitation", "Single-use links, one a person"
        PLATFORM = "platform", "One link that carries a crowd platform's participant id"
        ANYONE = "anyone", "An open link for anyone (one person could then vote five times)"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="campaigns")
    created = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    key = models.CharField(max_length=40, unique=True, default=new_key, editable=False)

    title = models.CharField(max_length=120)
    kind = models.CharField("question", max_length=10, choices=Kind, default=Kind.STROKE)
    domain = models.CharField(
        max_length=30,
        blank=True,
        choices=domain_choices,
        help_text="Whose symbols to choose from, for ink that does not name its domain.",
    )
    instructions = models.TextField(max_length=10_000, blank=True, help_text="Shown on joining, and under Help.")
    consent = models.TextField(
        "consent text", max_length=20_000, blank=True, help_text="If given, nobody joins without agreeing to it."
    )
    access = models.CharField("who can join", max_length=10, choices=Access, default=Access.INVITATION)

    voters = models.PositiveSmallIntegerField(
        default=5, validators=between(1, MAX_VOTERS), help_text="Different people who answer each task."
    )
    threshold = models.PositiveSmallIntegerField(
        default=80, validators=between(51, 100), help_text="Per cent of them who must agree."
    )
    pass_mark = models.PositiveSmallIntegerField(
        default=60, validators=between(0, 100), help_text="Per cent of gold tasks that a person must get right."
    )
    quota = models.PositiveIntegerField(
        null=True, blank=True, validators=between(1, 1_000_000), help_text="Tasks a person. Empty for no limit."
    )

    rounds = models.PositiveSmallIntegerField(
        default=0, validators=between(0, 50), help_text="Times that each person draws each shape. 0 collects no ink."
    )
    shapes = models.JSONField(default=all_shapes, blank=True, help_text="Names of the templates to draw.")
    labelling = models.BooleanField(
        "contributors label too", default=True, help_text="Turn off to collect ink now and have it labelled later."
    )

    completion_code = models.CharField(max_length=100, blank=True, help_text="Shown to those who have finished.")
    return_url = models.URLField(
        "return link",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Where they go afterwards.",
    )

    gold_tasks = models.PositiveIntegerField(default=0, editable=False)
    deleted = models.DateTimeField(null=True, editable=False, help_text="Set while its rows are being removed.")

    objects = StandingCampaigns()
    with_deleted = models.Manager()  # noqa: DJ012 (it is a manager, not a field)

    class Meta:
        ordering = ["-created"]
        default_permissions = ["add"]
        constraints = [
            models.CheckConstraint(
                name="campaign_rule_is_a_majority", condition=Q(voters__gte=1, threshold__gt=50, threshold__lte=100)
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("campaigns:dashboard", args=[self.pk])

    def clean(self) -> None:
        if not isinstance(self.shapes, list) or any(name not in all_shapes() for name in self.shapes):
            raise ValidationError({"shapes": f"The templates are {', '.join(SHAPES)}."})
        self.shapes = list(dict.fromkeys(self.shapes))
        if self.rounds and self.kind != self.Kind.STROKE:
            raise ValidationError({"rounds": "Only a campaign about strokes can collect ink."})
        if self.rounds and not self.shapes:
            raise ValidationError({"shapes": "Choose at least one shape to draw."})
        if not self.rounds and not self.labelling:
            raise ValidationError({"labelling": "With no rounds to draw, contributors would have nothing to do."})

    def case_names(self) -> set[str]:
        """Of the cases that were sent to it."""
        return set(self.ink.filter(source__gt="").values_list("source", flat=True))

    @property
    def rule(self) -> consensus.Rule:
        return consensus.Rule(self.voters, self.threshold)

    @property
    def join_path(self) -> str | None:
        """The link that everybody shares, unless each has their own."""
        return None if self.access == self.Access.INVITATION else reverse("campaigns:join", args=[self.key])


class Contributor(models.Model):
    """One voter. Their address is never stored, and outside the organiser's table they are a `number`."""

    class Standing(models.TextChoices):
        NORMAL = "normal", "Judged by the gold tasks"
        EXCLUDED = "excluded", "Excluded"
        TRUSTED = "trusted", "Counted whatever the gold tasks say"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="contributors")
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=40, unique=True, default=new_key)
    participant = models.CharField(max_length=100, blank=True, help_text="The id that a crowd platform gave.")
    name = models.CharField(max_length=100, blank=True, help_text="The name on their invitation.")
    consent = models.TextField(blank=True, help_text="The text that they agreed to.")
    joined = models.DateTimeField(auto_now_add=True)
    tutored = models.BooleanField(default=False)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.NORMAL)
    counts = models.BooleanField(default=True, help_text="Whether their votes count.")

    # Running totals, so that work on a case that was later withdrawn is still paid.
    answered = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    drawn = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    answer_seconds = models.FloatField(default=0)
    active_at = models.DateTimeField(null=True)

    gold_answered = models.PositiveIntegerField(default=0)
    gold_right = models.PositiveIntegerField(default=0)
    cursor = models.BigIntegerField(default=0, help_text="The last ordinary task that they were given.")

    class Meta:
        ordering = ["number"]
        default_permissions = []
        constraints = [
            models.UniqueConstraint(name="contributor_number_once", fields=["campaign", "number"]),
            models.UniqueConstraint(
                "campaign", Lower("participant"), name="one_id_is_one_voter", condition=~Q(participant="")
            ),
        ]

    def __str__(self) -> str:
        return f"Person {self.number}"

    @property
    def gold_accuracy(self) -> float | None:
        return self.gold_right / self.gold_answered if self.gold_answered else None

    @property
    def minutes(self) -> float:
        return round(self.seconds / 60, 1)

    @property
    def pace(self) -> float | None:
        """Seconds a task."""
        return round(self.answer_seconds / self.answered, 1) if self.answered else None

    @property
    def status(self) -> str:
        if self.counts:
            return "counted"
        return "excluded" if self.standing == self.Standing.EXCLUDED else "failed gold"

    def should_count(self, campaign: Campaign) -> bool:
        if self.standing != self.Standing.NORMAL:
            return self.standing == self.Standing.TRUSTED
        judged = self.gold_answered >= min(GOLD_BEFORE_JUDGING, campaign.gold_tasks)
        return not judged or 100 * self.gold_right >= campaign.pass_mark * self.gold_answered


class Invitation(models.Model):
    """A single-use link. One that has a contributor before it is used lets that person back in."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    key = models.CharField(max_length=40, unique=True, default=new_key)
    name = models.CharField(max_length=100, blank=True)
    contributor = models.ForeignKey(Contributor, models.CASCADE, null=True, related_name="invitations")
    used = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = []

    def __str__(self) -> str:
        return self.name or f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("campaigns:join", args=[self.key])


class Ink(models.Model):
    """What tasks are about: one stroke, one label, or a drawing whose symbols are asked about in turn.

    It is apart from the tasks so that counting those never reads it. It has none of the labels it came with.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="ink")
    name = models.CharField(max_length=300)
    writer = models.CharField(max_length=300)
    domain = models.CharField(max_length=30)
    strokes = models.JSONField()
    digest = models.CharField(max_length=32)
    source = models.CharField(max_length=100, blank=True, db_index=True, help_text="The case that it came from.")
    person = models.ForeignKey(Contributor, models.CASCADE, null=True, related_name="drawings")
    round = models.PositiveSmallIntegerField(null=True)
    shape = models.CharField(max_length=30, blank=True)

    class Meta:
        default_permissions = []
        constraints = [
            models.UniqueConstraint(name="ink_once", fields=["campaign", "digest"]),
            models.UniqueConstraint(name="one_drawing_a_person_round_and_shape", fields=["person", "round", "shape"]),
        ]

    def __str__(self) -> str:
        return self.name


class Task(models.Model):
    """One question. `results.settle` derives `state`, `result`, `counted` and `tally` from the votes."""

    class State(models.TextChoices):
        OPEN = consensus.OPEN
        ACCEPTED = consensus.ACCEPTED
        UNDECIDED = consensus.UNDECIDED
        UNUSABLE = consensus.UNUSABLE
        GOLD = "gold"
        SHELVED = "shelved"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tasks", db_index=False)
    ink = models.ForeignKey(Ink, models.CASCADE, related_name="tasks")
    strokes = models.JSONField(help_text="Indices into the ink's strokes.")
    candidates = models.JSONField(default=list)

    gold = models.JSONField(null=True, help_text="The organiser's answer, against which contributors are measured.")
    ruling = models.JSONField(null=True, help_text="The organiser's answer, in place of the voters'.")
    extra_voters = models.PositiveSmallIntegerField(default=0)
    shelved = models.BooleanField(default=False, help_text="Its case was rejected. It keeps its votes, and no result.")

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    result = models.JSONField(null=True)
    decided = models.DateTimeField(null=True, help_text="When it got its present result.")
    counted = models.PositiveSmallIntegerField(default=0)
    tally = models.TextField(blank=True)
    stale = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        default_permissions = []
        indexes = [
            models.Index(name="tasks_by_state", fields=["campaign", "state", "id"]),
            models.Index(name="stale_tasks", fields=["campaign", "id"], condition=Q(stale=True)),
        ]

    def __str__(self) -> str:
        return f"Task {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("campaigns:task", args=[self.campaign_id, self.pk])

    def rule(self, campaign: Campaign) -> consensus.Rule:
        return consensus.Rule(campaign.voters + self.extra_voters, campaign.threshold)

    @property
    def decided_by(self) -> str:
        return "gold" if self.gold else "organiser" if self.ruling else "consensus"


class Lease(models.Model):
    """A person's place on a task. They know the task only by this random id, which betrays no gold."""

    class State(models.TextChoices):
        HELD = "held"
        LAPSED = "lapsed"
        ANSWERED = "answered"
        SKIPPED = "skipped"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.ForeignKey(Task, models.CASCADE, related_name="leases", db_index=False)
    contributor = models.ForeignKey(Contributor, models.CASCADE, related_name="leases", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    given = models.DateTimeField()
    expires = models.DateTimeField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="one_lease_a_person_a_task", fields=["task", "contributor"])]
        indexes = [models.Index(name="leases_by_person", fields=["contributor", "state"])]

    def __str__(self) -> str:
        return str(self.pk)


class Vote(models.Model):
    """A raw vote, which is written once."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="votes", db_index=False)
    contributor = models.ForeignKey(Contributor, models.CASCADE, related_name="votes")
    answer = models.JSONField()
    seconds = models.FloatField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = []
        constraints = [models.UniqueConstraint(name="one_vote_a_person_a_task", fields=["task", "contributor"])]

    def __str__(self) -> str:
        return f"Vote {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("Raw votes are never changed.")
        super().save(*args, **kwargs)


class Agreement(models.Model):
    """Whether a person's vote matches the task's result or gold answer. Derived, and so kept apart from the vote."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="agreements")
    contributor = models.ForeignKey(Contributor, models.CASCADE, related_name="agreements", db_index=False)
    gold = models.BooleanField()
    agrees = models.BooleanField()

    class Meta:
        default_permissions = []
        indexes = [models.Index(name="agreement_by_person", fields=["contributor", "gold", "agrees"])]

    def __str__(self) -> str:
        return "agrees" if self.agrees else "differs"


class Retraction(models.Model):
    """A result that was changed or taken back. A copy made while it stood holds a label that is no longer believed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="retractions")
    decided = models.DateTimeField(null=True)
    retracted = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Retraction {self.pk}"


class Event(models.Model):
    """Something that an organiser or a reviewer did which can change results."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="events")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = []

    def __str__(self) -> str:
        return self.text
