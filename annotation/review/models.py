from typing import Any, cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Length
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from recognition.ink.document import Document
from sketchweb.accounts.models import User

REVIEW, TRAIN = "review.review_case", "review.train_model"
CASE_PREFIX = "case-"


def _somebody() -> Any:
    return models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")


class Case(models.Model):
    """A drawing that its user handed over. Whoever changes a case locks this row and raises `revision`."""

    class Origin(models.TextChoices):
        REPORT = "report", "Reported"
        SHARED = "shared", "Shared correction"

    class Status(models.TextChoices):
        OPEN = "open", "Waiting"
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        CAMPAIGN = "campaign", "In a campaign"
        WITHDRAWN = "withdrawn"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="cases")
    drawing = models.ForeignKey("drawings.Drawing", models.SET_NULL, null=True, blank=True, related_name="+")
    drawing_revision = models.PositiveBigIntegerField(default=0, help_text="At which all its ink was last visible.")
    origin = models.CharField(max_length=10, choices=Origin)
    note = models.TextField(blank=True)
    digest = models.CharField(max_length=32, blank=True, help_text="Of the ink and corrections as they came.")
    model = models.CharField("model version", max_length=100)
    stored_bytes = models.PositiveBigIntegerField(default=0, help_text="Of its evidence as it came, for the quota.")
    created = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    revision = models.PositiveIntegerField(default=0)
    truth_revision = models.PositiveIntegerField(default=0, help_text="Raised when what it would teach changes.")
    overruled = models.JSONField(default=list, help_text="Keys of the crowd's answers that it was accepted against.")
    domain = models.CharField(max_length=40)
    thumbnail = models.JSONField(default=dict)
    opened_by = _somebody()
    opened = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        permissions = [("review_case", "Can see and decide reported cases")]

    def __str__(self) -> str:
        return f"Case {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("review:case", args=[self.pk])

    def move_to(self, status: str) -> None:
        if status != self.status and {status, self.status} - {Case.Status.OPEN, Case.Status.CAMPAIGN}:
            self.truth_revision += 1
        self.status = status

    @property
    def name(self) -> str:
        """What campaigns and datasets call it."""
        return f"{CASE_PREFIX}{self.pk}"

    @property
    def writer(self) -> str:
        """A pseudonym: nobody who reviews, votes or trains needs to know whose ink it is."""
        return "writer-" + salted_hmac("review.writer", str(self.user_id), algorithm="sha256").hexdigest()[:10]


class Evidence(models.Model):
    """A case's ink and three results of it, each without the points. Only `corrected` ever changes."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="evidence")
    ink = models.JSONField()
    recognised = models.JSONField(help_text="With no corrections.")
    reported = models.JSONField(help_text="With the user's corrections.")
    corrected = models.JSONField(help_text="With the reviewers' corrections.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Evidence of case {self.case_id}"

    @staticmethod
    def without_points(result: Document) -> dict[str, Any]:
        kept = ("corners", "tangents", "primitives")
        return {**result, "strokes": [{key: cast(dict, stroke)[key] for key in kept} for stroke in result["strokes"]]}

    def whole(self, result: dict[str, Any]) -> Document:
        strokes = [ink | found for ink, found in zip(self.ink, result["strokes"], strict=True)]
        return cast(Document, {**result, "strokes": strokes})

    def current(self) -> Document:
        """The whole result as the reviewers left it."""
        return self.whole(self.corrected)

    @property
    def asked(self) -> str:
        """The domain that `corrected` was recognised under, which may be `auto`."""
        return str(self.corrected.get("asked", self.corrected["domain"]))


class Finding(models.Model):
    """How many of a case's symbols of a kind were taken for another, or the same. A blank stage is no error."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="findings")
    domain = models.CharField(max_length=40, help_text="Of their diagram.")
    stage = models.CharField(max_length=20, blank=True)
    kind = models.CharField(max_length=40)
    found = models.CharField(max_length=40)
    count = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.count} {self.kind} as {self.found}"


class Consent(models.Model):
    """It exists while a user shares their corrections."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    given = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Consent of user {self.user_id}"


class Entry(models.Model):
    """A line of the audit trail. It names things in words, so that it outlives them."""

    case = models.ForeignKey(Case, models.SET_NULL, null=True, blank=True, related_name="entries")
    subject = models.CharField(max_length=120)
    actor = models.CharField(max_length=150, blank=True, help_text="Blank for the reporter, who is never named.")
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.subject} {self.action}"

    @classmethod
    def record(cls, subject: object, by: User | str | None, action: str, detail: str = "") -> None:
        case = subject if isinstance(subject, Case) else None
        cls.objects.create(case=case, subject=str(subject), actor=str(by or ""), action=action, detail=detail)


class Dataset(models.Model):
    """Frozen: nothing changes it once it is made. Its version is its number."""

    digest = models.CharField(max_length=64)
    created = models.DateTimeField(auto_now_add=True)
    by = _somebody()
    cases = models.ManyToManyField(Case, related_name="datasets")
    case_count = models.PositiveIntegerField()
    campaigns = models.JSONField(default=list, help_text="The titles of those whose results it holds.")
    sources = models.JSONField(default=dict, help_text="What it was made from: see sources.py.")

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Dataset {self.pk}"

    def withdrawn(self) -> int:
        """How many of its cases were withdrawn since, or went with their user's account."""
        return self.case_count - self.cases.exclude(status=Case.Status.WITHDRAWN).count()


class Split(models.Model):
    """One side of a dataset, as gzipped lines of JSON in the corpus's format."""

    class Name(models.TextChoices):
        TRAINING = "training"
        HELD_OUT = "held-out", "Held out"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="splits")
    name = models.CharField(max_length=10, choices=Name)
    documents = models.PositiveIntegerField()
    writers = models.JSONField()
    ink_keys = models.JSONField(default=list, help_text="For each document, the names by which its ink is known.")
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["dataset", "name"], name="one_split_a_name")]

    def __str__(self) -> str:
        return f"dataset-{self.dataset_id}-{self.name}.jsonl.gz"


class Run(models.Model):
    """A training job, and the candidate that came of it."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Effort(models.TextChoices):
        QUICK = "quick", "Quick: about a minute, for a case or two"
        NORMAL = "normal", "Normal: a few minutes"
        LONG = "long", "Long: four times that, for hundreds of cases"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)

    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="runs")
    effort = models.CharField(max_length=10, choices=Effort, default=Effort.NORMAL)
    by = _somebody()
    created = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    worker = models.CharField(max_length=300, blank=True)
    updated = models.DateTimeField(default=timezone.now)
    part = models.CharField(max_length=40, blank=True)
    share = models.FloatField(default=0, help_text="Of the present part.")
    curves = models.JSONField(default=list, help_text="[part, [[share, loss, drift], ...]] for each network.")
    failure = models.TextField(blank=True)

    base = models.CharField(max_length=100, blank=True, help_text="The version that it started from.")
    candidate = models.ForeignKey("jobs.Bundle", models.PROTECT, null=True, blank=True, related_name="+")
    scores = models.JSONField(default=list)
    objections = models.JSONField(default=list)
    learnt_from = models.JSONField(default=list, help_text="The writers on the dataset's training side.")
    learnt_ink = models.JSONField(default=list, help_text="The ink keys of that side.")
    sources = models.JSONField(default=dict, help_text="The dataset's, since that may be deleted.")
    promoted = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()
        permissions = [("train_model", "Can freeze datasets, train, promote and roll back")]
        constraints = [
            # Both unfinished states give the same key, so only one row can be in either.
            models.UniqueConstraint(
                Length("status") * 0, condition=Q(status__in=["queued", "running"]), name="one_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("review:run", args=[self.pk])

    @property
    def unfinished(self) -> bool:
        return self.status in self.UNFINISHED


class Exhibit(models.Model):
    """Pictures of one drawing before and after a run. They go when its case is withdrawn."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="exhibits")
    case = models.ForeignKey(Case, models.CASCADE, null=True, blank=True, related_name="exhibits")
    set = models.CharField(max_length=10)
    broke = models.BooleanField()
    content = models.JSONField()

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Exhibit {self.pk} of run {self.run_id}"
