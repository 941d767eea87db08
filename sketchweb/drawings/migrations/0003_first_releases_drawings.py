"""Fill in the new columns, and have each drawing recognised again when it is next opened."""

import json
from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def upgrade(apps: Any, schema_editor: Any) -> None:
    Drawing, Edit, Result, Stroke = (
        apps.get_model("drawings", name) for name in ("Drawing", "Edit", "Result", "Stroke")
    )
    strokes = (
        Stroke.objects.filter(drawing=OuterRef("pk")).values("drawing").annotate(count=Count("pk")).values("count")
    )
    Drawing.objects.update(stored_bytes=F("log_bytes") + 200 * F("revision") + 1000 * Coalesce(Subquery(strokes), 0))
    Drawing.objects.update(generation=-1, removed_at=F("revision"), claimed_by="", claimed_until=None)
    # An old result has no diagrams. Its words stay, so that searching goes on working.
    Result.objects.update(revision=0, body="", moved="")

    keys = list(Edit.objects.filter(body__contains='correct","correction":').values_list("pk", flat=True))
    for start in range(0, len(keys), 500):
        edits = list(Edit.objects.filter(pk__in=keys[start : start + 500]))
        for edit in edits:
            said = json.loads(edit.body).get("correction", "")
            edit.correction = said["id"] if isinstance(said, dict) else said
        Edit.objects.bulk_update(edits, ["correction"])


class Migration(migrations.Migration):
    dependencies = [("drawings", "0002_tasks_quota_and_erasure")]
    operations = [migrations.RunPython(upgrade)]
