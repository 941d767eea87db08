"""Gives stored datasets and runs what the checks before training and promotion need, and frees stranded cases."""

import gzip
import json
from typing import Any

from django.db import migrations

from recognition.ink.cache import digest
from sketchweb.parsing import to_json

CHANGES = ["corrected", "accepted", "rejected", "reopened", "withdrawn"]
CHANGED = -1
"""No case has this `truth_revision`."""
UNCHECKED = "It was not checked on real ink that it did not learn from. Accept more drawings, and train again."
UNTRACEABLE = "Its dataset was deleted, so it may have learnt ink that was withdrawn. Train again."


def describe_datasets(apps: Any, _: Any) -> None:
    entries = apps.get_model("review", "Entry").objects
    for dataset in apps.get_model("review", "Dataset").objects.all():
        drawings = dict(dataset.cases.values_list("pk", "drawing"))
        changed = set(entries.filter(created__gt=dataset.created, action__in=CHANGES).values_list("case", flat=True))
        cases, learnt = {}, set()
        for split in dataset.splits.all():
            for document in map(json.loads, gzip.decompress(split.content).splitlines()):
                keys = [digest(to_json([[stroke["x"], stroke["y"]] for stroke in document["strokes"]])).hex()]
                if name := document.get("case"):
                    number = int(name.removeprefix("case-"))
                    cases[number] = CHANGED if number in changed else 0
                    keys += [name, *([str(drawings[number])] if drawings.get(number) else [])]
                split.ink_keys.append(keys)
                learnt.update(keys if split.name == "training" else [])
            split.save(update_fields=["ink_keys"])
        dataset.sources = {"cases": cases}
        dataset.save(update_fields=["sources"])
        dataset.runs.update(sources=dataset.sources, learnt_ink=sorted(learnt))


def object_to_unchecked_runs(apps: Any, _: Any) -> None:
    for run in apps.get_model("review", "Run").objects.filter(status="done"):
        if not any(row["set"] == "held-out" for row in run.scores):
            run.objections.append(UNCHECKED)
        elif run.dataset_id is None:
            run.objections.append(UNTRACEABLE)
        run.save(update_fields=["objections"])


def return_stranded_cases(apps: Any, _: Any) -> None:
    wanted = apps.get_model("campaigns", "Task").objects.filter(state="open").exclude(campaign__status="closed")
    for case in apps.get_model("review", "Case").objects.filter(status="campaign"):
        if not wanted.filter(ink__source=f"case-{case.pk}").exists():
            case.status, case.revision = "open", case.revision + 1
            case.save()
            detail = "No campaign is working on it."
            case.entries.create(subject=f"Case {case.pk}", actor="the crowd", action="returned", detail=detail)


class Migration(migrations.Migration):
    dependencies = [("review", "0002_track_what_is_learnt"), ("campaigns", "0002_keep_paid_work")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (describe_datasets, object_to_unchecked_runs, return_stranded_cases)
    ]
