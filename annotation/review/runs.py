"""Starting and stopping training runs, and making their candidates active. `training.py` is the job itself."""

from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models.functions import Now

from annotation.review import sources
from annotation.review.deciding import Conflict
from annotation.review.holding_out import Learnt
from annotation.review.models import Dataset, Entry, Run
from sketchweb.accounts.models import User
from sketchweb.jobs import bundles, dispatch
from sketchweb.jobs.models import Activation, Worker
from sketchweb.refusals import Refusal

SILENCE = timedelta(minutes=1)
"""A trainer runs at the lowest priority, so it is given longer than other workers to show that it lives."""


def start(dataset: Dataset, effort: str, by: User) -> Run:
    if changes := sources.outdated(dataset.sources):
        raise Refusal(f"{dataset} is out of date. {changes} Freeze a new dataset, and train on that.")
    reconcile()
    try:
        with transaction.atomic():
            run = Run.objects.create(dataset=dataset, effort=effort, by=by, sources=dataset.sources)
            Entry.record(run, by, "started", f"On {str(dataset).lower()}.")
    except IntegrityError:
        raise Conflict("Another run is not finished. Wait for it, or cancel it.") from None
    dispatch.submit(dispatch.TRAINING, train, run.pk)
    return run


def train(run_id: str) -> None:
    """The job. A web process names it, and must not import torch."""
    from annotation.review import training

    training.carry_out(int(run_id))


def reconcile() -> None:
    """A job may vanish, and a trainer may be killed. Whoever looks at the runs first calls this."""
    for run in Run.objects.filter(status__in=Run.UNFINISHED):
        if run.status == Run.Status.QUEUED:
            if has_trainer():
                dispatch.submit(dispatch.TRAINING, train, run.pk)
        elif not Worker.objects.filter(name=run.worker, seen__gte=Now() - SILENCE).exists():
            failure = "The training process ended without a word. It was stopped, or ran out of memory."
            Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING).update(status=Run.Status.FAILED, failure=failure)


def has_trainer() -> bool:
    """A single server starts its own. With Celery somebody has to."""
    return not settings.REDIS_URL or Worker.objects.alive().filter(queues=dispatch.TRAINING).exists()


@transaction.atomic
def cancel(run: Run, by: User) -> None:
    """The trainer notices at its next report of progress."""
    if not Run.objects.filter(pk=run.pk, status__in=Run.UNFINISHED).update(status=Run.Status.CANCELLED):
        raise Conflict(f"{run} had already finished.")
    Entry.record(run, by, "cancelled")


def standing_versions() -> set[str]:
    """The models whose promotions were not rolled back: the active one, and those that it was trained from."""
    activations = Activation.objects.in_bulk()
    versions, key = set(), max(activations, default=None)
    while key is not None and (version := activations[key].bundle_id):
        versions.add(version)
        key = activations[key].previous_id
    return versions


def learnt() -> Learnt:
    found = Learnt()
    for writers, keys in Run.objects.filter(candidate__in=standing_versions()).values_list("learnt_from", "learnt_ink"):
        found.writers.update(writers)
        found.keys.update(keys)
    return found


def outcome(run: Run, standing: set[str]) -> str:
    """In a word or two, given `standing_versions()`."""
    if run.status != Run.Status.DONE:
        return run.get_status_display()
    if run.candidate and run.candidate.retired:
        return "Retired"
    if run.promoted:
        return "Promoted" if run.candidate_id in standing else "Rolled back"
    if run.objections:
        return "Refused"
    return "Out of date" if obstacles(run) else "Passed"


def obstacles(run: Run, *, lock: bool = False) -> list[str]:
    """Why the run's candidate cannot be promoted now."""
    active = bundles.active_version()
    if run.candidate is None:
        return ["This run made no candidate."]
    if run.candidate.retired:
        return [bundles.RETIRED]
    if run.candidate_id == active:
        return ["It is the active model."]
    if run.objections:
        return run.objections
    if changes := sources.outdated(run.sources, lock=lock):
        return [f"{changes} Freeze a new dataset, and train on that."]
    if run.base != active:
        return [f"It was compared with {run.base}, but {active} is active now. Train again from that."]
    return []


@transaction.atomic
def promote(run: Run, by: User) -> None:
    _take_turn()
    if reasons := obstacles(run, lock=True):
        raise Conflict(f"Promotion is refused. {' '.join(reasons)}")
    assert run.candidate_id is not None
    bundles.promote(run.candidate_id, by)
    Run.objects.filter(pk=run.pk).update(promoted=Now())
    Entry.record(f"Model {run.candidate_id}", by, "promoted", f"From {str(run).lower()}, in place of {run.base}.")


@transaction.atomic
def roll_back(version: str, by: User) -> str:
    """Undo the promotion of `version`, and say what is active now. Naming it makes a double click harmless."""
    _take_turn()
    if version != bundles.active_version():
        raise Conflict(f"The active model has changed to {bundles.active_version()}, so nothing was rolled back.")
    bundles.roll_back(by)
    Entry.record(f"Model {version}", by, "rolled back", f"To {bundles.active_version()}.")
    return bundles.active_version()


def _take_turn() -> None:
    """Two candidates of one base must not both pass the check. All who change the model lock the same row."""
    Run.objects.select_for_update().order_by("pk").first()
