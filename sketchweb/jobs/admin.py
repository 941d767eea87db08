from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from sketchweb.jobs import bundles, dispatch
from sketchweb.jobs.models import Task, Worker


@admin.register(Worker)
class WorkerAdmin(admin.ModelAdmin):
    """The live workers and the queues. Workers write their own rows, so nobody else may."""

    list_display = ["name", "queues", "device", "model", "jobs", "heavy_for", "seen", "note"]
    list_display_links = None
    change_list_template = "jobs/workers.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Worker]:
        return Worker.objects.alive()

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        waiting = dispatch.backend().waiting()
        served = [queue for worker in Worker.objects.alive() for queue in worker.queues.split(",")]
        queues = [
            {"name": name, "waiting": waiting.get(name), "workers": served.count(name)} for name in dispatch.QUEUES
        ]
        context: dict[str, Any] = {
            "title": "Live workers",
            "queues": queues,
            "active_version": bundles.active_version(),
        }
        context |= {"note": getattr(bundles.active(), "note", ""), "tasks": Task.objects.waiting().count()}
        return super().changelist_view(request, context)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Worker | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Worker | None = None) -> bool:
        return False
