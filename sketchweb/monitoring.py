"""The health check and the metrics."""

from collections.abc import Iterator

from django.conf import settings
from django.db import InternalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from sketchweb.accounts.models import Tally
from sketchweb.drawings.models import BEHIND, Drawing
from sketchweb.jobs import dispatch
from sketchweb.jobs.models import Task, Worker
from sketchweb.refusals import STORAGE_FAULTS


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 once a stroke could be stored and recognised."""
    state = {"storage": False, "recognition": False}
    try:
        # Only a write shows a full disk or a read-only replica.
        probe = Tally(key="healthz", expires=timezone.now())
        Tally.objects.bulk_create([probe], update_conflicts=True, unique_fields=["key"], update_fields=["expires"])
        state["storage"] = True
        state["recognition"] = dispatch.backend().ready()
    except (*STORAGE_FAULTS, InternalError):
        pass
    return JsonResponse(state, status=200 if all(state.values()) else 503)


class Installation(Collector):
    """The figures that are the same whichever web process is asked."""

    def collect(self) -> Iterator[Metric]:
        queues = GaugeMetricFamily("sketchweb_queue_length", "Jobs that wait for a worker", labels=["queue"])
        for name, length in dispatch.backend().waiting().items():
            queues.add_metric([name], length)
        labels = ["worker", "device", "model"]
        jobs = CounterMetricFamily("sketchweb_worker_jobs", "Jobs that a live worker has done", labels=labels)
        busy = CounterMetricFamily("sketchweb_worker_busy_seconds", "Time that it has spent on them", labels=labels)
        workers = list(Worker.objects.alive())
        for worker in workers:
            jobs.add_metric([worker.name, worker.device, worker.model], worker.jobs)
            busy.add_metric([worker.name, worker.device, worker.model], worker.job_seconds)
        behind = Drawing.objects.filter(BEHIND, binned=False, hidden="").count()
        yield from (queues, jobs, busy)
        yield GaugeMetricFamily("sketchweb_workers", "Live worker processes", len(workers))
        yield GaugeMetricFamily("sketchweb_tasks_waiting", "Tasks that wait their turn", Task.objects.waiting().count())
        heavy = sum(bool(worker.heavy_for) for worker in workers)
        yield GaugeMetricFamily("sketchweb_workers_heavy", "Worker processes that are in a heavy task", heavy)
        yield GaugeMetricFamily("sketchweb_drawings_behind", "Drawings whose result is behind their ink", behind)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    offered, expected = request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    has_token = settings.METRICS_TOKEN and constant_time_compare(offered, expected)
    if not has_token and not request.user.has_perm("jobs.view_worker"):
        raise Http404
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(Installation()), CONTENT_TYPE_LATEST)
