from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

BEAT_SECONDS = 2
SILENCE = timedelta(seconds=8)
"""A worker that has said nothing for this long is taken for dead."""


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
    jobs = models.PositiveBigIntegerField(default=0)
    job_seconds = models.FloatField(default=0)
    seen = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Bundle(models.Model):
    """A trained model. Its files are in the database, which is all that workers on other machines share."""

    version = models.CharField(max_length=100, primary_key=True)
    created = models.DateTimeField(auto_now_add=True)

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
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{'Rollback' if self.is_rollback else 'Promotion'} to {self.bundle_id or 'the shipped model'}"
