from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

BEAT_SECONDS = 2
SILENCE = timedelta(seconds=8)
"""A worker that has said nothing for this long is taken for dead."""
PART_BYTES = 2**20


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        # The database's clock, since machines disagree about the time.
        return self.filter(seen__gte=Now() - SILENCE)


class Worker(models.Model):
    """A process that takes jobs. It keeps its own row fresh."""

    name = models.CharField(max_length=300, primary_key=True)
    queues = models.CharField(max_length=100)
    device = models.CharField(max_length=40)
    model = models.CharField(max_length=100)
    note = models.TextField(blank=True, help_text="Why it does not use the active model, if it does not.")
    heavy_for = models.CharField(max_length=100, blank=True, help_text="Whose heavy task it is running, if any.")
    jobs = models.PositiveBigIntegerField(default=0)
    job_seconds = models.FloatField(default=0)
    seen = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class TaskQuerySet(models.QuerySet["Task"]):
    def waiting(self) -> "TaskQuerySet":
        return self.filter(worker="", not_before__lte=Now())


class Task(models.Model):
    """A call that a worker must make: see `tasks.enqueue`. The row goes when it is done, and deleting it cancels it."""

    function = models.CharField(max_length=200)
    arguments = models.TextField()
    has_upload = models.BooleanField(default=False)
    on_failure = models.CharField(max_length=200, blank=True)
    owner = models.CharField(max_length=100, db_index=True)
    subject = models.CharField(max_length=200, blank=True, db_index=True)
    seconds = models.FloatField()
    created = models.DateTimeField(db_default=Now())

    not_before = models.DateTimeField(null=True, help_text="Null while its upload is stored, and once it is done.")
    served = models.DateTimeField(db_default=Now(), help_text="When its owner last had a turn. The earliest is next.")
    turn = models.PositiveIntegerField(default=0, help_text="0 until it is known to be heavy.")
    worker = models.CharField(max_length=300, blank=True)
    attempts = models.PositiveIntegerField(default=0, help_text="Those that never reported back.")

    awaited = models.BooleanField(default=False, help_text="Whether a request waits for its outcome.")
    status = models.PositiveSmallIntegerField(default=0, help_text="The outcome, as HTTP would say it.")
    failure = models.TextField(blank=True)

    objects = TaskQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.function} for {self.owner}"


class TaskPart(models.Model):
    """A piece of a task's upload or answer. No web process holds all of either, and no transaction is long."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="parts")
    is_answer = models.BooleanField(default=False)
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Part {self.pk} of task {self.task_id}"


class Bundle(models.Model):
    """A trained model. Its files are in the database, which is all that workers on other machines share."""

    version = models.CharField(max_length=100, primary_key=True)
    created = models.DateTimeField(auto_now_add=True)
    retired = models.BooleanField(default=False, help_text="It was trained for an earlier release's kinds of symbol.")

    def __str__(self) -> str:
        return self.version


class BundleFile(models.Model):
    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bundle", "name"], name="one_file_a_name")]

    def __str__(self) -> str:
        return f"{self.bundle_id}/{self.name}"


class Activation(models.Model):
    """A promotion or a rollback. The newest names the active model, and no bundle means the shipped one."""

    bundle = models.ForeignKey(Bundle, models.PROTECT, null=True, blank=True)
    previous = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+", help_text="What a rollback returns to."
    )
    is_rollback = models.BooleanField(default=False)
    note = models.TextField(blank=True, help_text="Why it happened, if an upgrade did it.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return (
            self.note or f"{'Rollback' if self.is_rollback else 'Promotion'} to {self.bundle_id or 'the shipped model'}"
        )
