import secrets
import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from recognition.pipeline import AUTO

OWNER, EDIT, VIEW = "owner", "edit", "view"
UNTITLED = "Untitled"
DELETED = "deleted"
BEHIND = Q(settled_revision__lt=F("revision"))


class Drawing(models.Model):
    """The head of a log of edits. Whoever appends to the log, or stores what was found in it, locks this row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="drawings")
    title = models.CharField(max_length=200, default=UNTITLED)
    # SQLite knows the case of ASCII letters only, so searching compares folded text.
    folded_title = models.TextField(default="", editable=False)
    binned = models.BooleanField(default=False)
    hidden = models.CharField(
        max_length=32, blank=True, help_text="The key of the import that is still writing it, or DELETED."
    )
    created = models.DateTimeField(auto_now_add=True)
    modified = models.DateTimeField(default=timezone.now)

    # What the log adds up to.
    revision = models.PositiveIntegerField(default=0)
    domain = models.CharField(max_length=40, default=AUTO)
    stroke_count = models.PositiveIntegerField(default=0)
    log_bytes = models.PositiveBigIntegerField(default=0)
    stored_bytes = models.PositiveBigIntegerField(default=0, help_text="About what it takes on disk, for the quota.")
    removed_at = models.PositiveIntegerField(default=0, help_text="The last revision that may have hidden something.")

    # How far recognition has come. A revision is settled by a result or by a failure.
    settled_revision = models.PositiveIntegerField(default=0)
    settled_bytes = models.PositiveBigIntegerField(default=0)
    cpu_seconds = models.FloatField(default=0, help_text="What its last recognition cost.")
    generation = models.BigIntegerField(default=0, help_text="That of the model, or -1 for an earlier release.")
    failure = models.TextField(blank=True)
    recognised_as = models.CharField(max_length=40, blank=True)
    result_serial = models.PositiveIntegerField(default=0)
    analysis_serial = models.PositiveIntegerField(default=0)

    # Who is recognising it. A quick job claims it, and anything longer is a task.
    claimed_by = models.CharField(max_length=300, blank=True)
    claimed_until = models.DateTimeField(null=True, blank=True)
    task = models.OneToOneField("jobs.Task", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-modified", "id"]
        indexes = [
            models.Index(fields=["owner", "-modified"]),
            models.Index(fields=["modified"], condition=BEHIND, name="drawings_behind"),
            models.Index(fields=["claimed_by"], condition=Q(claimed_by__gt=""), name="drawings_claimed"),
            models.Index(fields=["hidden"], condition=Q(hidden__gt=""), name="drawings_hidden"),
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:
        self.folded_title = self.title.casefold()
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("drawing", args=[self.pk])

    @property
    def unsettled_bytes(self) -> int:
        return self.stored_bytes - self.settled_bytes

    def is_behind(self, generation: int) -> bool:
        return self.settled_revision < self.revision or (self.revision > 0 and self.generation < generation)


class Edit(models.Model):
    """One entry of the log. `body` stays JSON text, so that catching up parses nothing."""

    drawing = models.ForeignKey(Drawing, models.CASCADE, related_name="edits", db_index=False)
    revision = models.PositiveIntegerField()
    key = models.CharField(max_length=64)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    body = models.TextField()
    size = models.PositiveIntegerField()
    correction = models.CharField(max_length=64, blank=True, help_text="The id of the one that it makes or removes.")

    class Meta:
        indexes = [
            models.Index(
                fields=["drawing", "correction", "revision"], condition=Q(correction__gt=""), name="edits_correcting"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["drawing", "revision"], name="one_edit_a_revision"),
            models.UniqueConstraint(fields=["drawing", "key"], name="an_edit_applies_once"),
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision} of {self.drawing_id}"

    def as_json(self) -> str:
        return f'{{"rev":{self.revision},"author":{self.author_id or "null"},{self.body[1:]}'


class Stroke(models.Model):
    """What is known about a stroke or a placed symbol. The thing itself is in the edit with the same revision."""

    drawing = models.ForeignKey(Drawing, models.CASCADE, related_name="strokes", db_index=False)
    key = models.CharField(max_length=64)
    revision = models.PositiveIntegerField()
    is_placed = models.BooleanField(default=False)
    erased = models.BooleanField(default=False)
    toggled_at = models.PositiveIntegerField(default=0, help_text="The revision that last erased or restored it.")
    analysis = models.TextField(blank=True)
    model = models.CharField(max_length=100, blank=True)
    serial = models.PositiveIntegerField(default=0, help_text="Its place among the drawing's analyses, or 0.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["drawing", "key"], name="one_stroke_an_id")]
        indexes = [
            models.Index(fields=["drawing", "serial"]),
            models.Index(fields=["drawing", "revision"], condition=Q(erased=True), name="strokes_erased"),
            models.Index(fields=["drawing", "toggled_at"], condition=Q(toggled_at__gt=0), name="strokes_toggled"),
        ]

    def __str__(self) -> str:
        return self.key


class Result(models.Model):
    """A drawing's newest result. It is large, and so kept out of the row that every edit rewrites."""

    drawing = models.OneToOneField(Drawing, models.CASCADE, primary_key=True, related_name="result")
    revision = models.PositiveIntegerField()
    serial = models.PositiveIntegerField()
    model = models.CharField(max_length=100)
    words = models.TextField(blank=True)
    body = models.TextField()
    moved = models.TextField(help_text="The analyses of moved strokes where they now lie, for exports.")

    def __str__(self) -> str:
        return f"Result {self.revision} of {self.drawing_id}"

    def as_message(self) -> str:
        return f'{{"type":"result","rev":{self.revision},"result":{self.body}}}'


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Link(models.Model):
    """A share link. Deleting it takes the access of all who came by it."""

    drawing = models.ForeignKey(Drawing, models.CASCADE, related_name="links")
    role = models.CharField(max_length=4, choices=[(VIEW, "view"), (EDIT, "edit")])
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.role} link to {self.drawing_id}"

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])


class Membership(models.Model):
    link = models.ForeignKey(Link, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "user"], name="one_membership_a_link")]

    def __str__(self) -> str:
        return f"{self.user_id} by {self.link_id}"
