"""The training job: adapt the active model to a dataset, and compare the two. Only a trainer imports this."""

import logging
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models.functions import Now
from rest_framework.exceptions import APIException

from annotation.review import datasets, pictures, sources
from annotation.review.models import Case, Run, Split
from recognition.ink.document import InkError
from recognition.model import load_model
from recognition.training.adapt.bundle import Step, adapt
from recognition.training.adapt.compare import Change, Comparison, compare
from sketchweb.jobs import bundles, runtime
from sketchweb.refusals import Refusal

log = logging.getLogger(__name__)

EFFORTS: dict[str, float] = {Run.Effort.QUICK: 0.15, Run.Effort.NORMAL: 1, Run.Effort.LONG: 4}
REPORT_SECONDS = 1
CURVE_POINTS = 40


class Stopped(Exception):
    """The run was cancelled, or taken for dead."""


class Monitor:
    """Writes the progress to the run's row, which is also how it learns of a cancellation or a withdrawal."""

    def __init__(self, run: Run) -> None:
        self.row = Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING)
        self.sources = run.sources
        self.curves: dict[str, list[list[float]]] = {}
        self._steps: list[tuple[float, float]] = []
        self._written = 0.0

    def __call__(self, step: Step) -> None:
        if step.loss is not None and step.drift is not None:
            curve = self.curves.setdefault(step.part, [])
            self._steps.append((step.loss, step.drift))
            # A point is the mean of its steps, as single batches are noisy.
            if step.share >= min((len(curve) + 1) / CURVE_POINTS, 1):
                curve.append([step.share, *(sum(each) / len(each) for each in zip(*self._steps, strict=True))])
                self._steps = []
        if time.monotonic() - self._written >= REPORT_SECONDS:
            self.write(part=step.part, share=step.share)

    def write(self, **fields: Any) -> None:
        self._written = time.monotonic()
        if not self.row.update(updated=Now(), curves=list(self.curves.items()), **fields):
            raise Stopped
        # Its last write is in the transaction that stores the candidate, which must hold nothing withdrawn.
        self.check_sources(lock="candidate" in fields)

    def check_sources(self, lock: bool = False) -> None:
        if changes := sources.outdated(self.sources, lock=lock):
            raise Refusal(f"{changes} Nothing of this run was kept. Freeze a new dataset, and train on that.")


def carry_out(run_id: int) -> None:
    # The job may come twice; only one taker finds the run still queued.
    claim = {"status": Run.Status.RUNNING, "worker": runtime.state.name, "base": bundles.active_version()}
    if not Run.objects.filter(pk=run_id, status=Run.Status.QUEUED).update(part="Starting", **claim):
        return
    run = Run.objects.get(pk=run_id)
    monitor = Monitor(run)
    try:
        with tempfile.TemporaryDirectory() as folder:
            _train(run, Path(folder), monitor)
    except Stopped:
        pass
    except Exception as error:
        if not isinstance(error, InkError | APIException):
            log.exception("Training failed", extra={"run": run_id})
        failure = str(error) if isinstance(error, InkError | APIException) else f"{type(error).__name__}: {error}"
        monitor.row.update(status=Run.Status.FAILED, failure=failure, updated=Now())


def _train(run: Run, folder: Path, monitor: Monitor) -> None:
    if run.dataset is None:
        raise Refusal("The dataset was deleted before the run began.")
    monitor.check_sources()
    training, held_out = datasets.documents_of(run.dataset, Split.Name.TRAINING), datasets.unlearnt(run.dataset)
    writers, keys = run.dataset.splits.values_list("writers", "ink_keys").get(name=Split.Name.TRAINING)
    start, device = bundles.fetch(run.base), runtime.current_model().device
    adapt(
        training,
        start,
        folder,
        effort=EFFORTS[run.effort],
        judged_on=held_out,
        seed=run.pk,
        device=device,
        progress=monitor,
    )
    # The candidate is scored as it will serve: read back from its files.
    comparison = compare(
        load_model(start, device, run.base),
        load_model(folder, device),
        training,
        held_out,
        shipped=load_model(None, device) if start else None,
        progress=lambda share: monitor(Step("Comparing", share)),
    )
    with transaction.atomic():
        scores = [asdict(row) for row in comparison.rows]
        outcome = {"scores": scores, "objections": comparison.objections, "learnt_from": writers}
        outcome["learnt_ink"] = sorted({key for own in keys for key in own})
        monitor.write(status=Run.Status.DONE, candidate=bundles.store(folder), **outcome)
        _exhibit(run, comparison)


def _exhibit(run: Run, comparison: Comparison) -> None:
    """The cases are locked by now, so one that is withdrawn at this moment leaves no picture behind."""
    cases = {case.name: case for case in Case.objects.filter(datasets=run.dataset).only("pk")}
    for change in comparison.changes:
        case = cases.get(str(change.truth.get("case", "")))
        run.exhibits.create(case=case, set=change.set, broke=bool(change.broken), content=_shown(change))


def _shown(change: Change) -> dict[str, Any]:
    return {
        "domain": change.truth["domain"],
        "before": pictures.result(change.before, change.fixed, change.broken),
        "after": pictures.result(change.after, change.broken, change.fixed),
        "fixed": [error.sentence for error in change.fixed],
        "broken": [error.sentence for error in change.broken],
    }
