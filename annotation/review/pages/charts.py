"""Where the errors come from: shares by stage, confusion matrices, and the trend by model version."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, Min, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.review.access import needs
from annotation.review.models import REVIEW, Case, Finding
from annotation.review.pages.filters import ANY_STATUS, Filters
from recognition.training.attribution import NO_SYMBOLS, STAGES, title

HEATS = 4
"""Shades of a cell in a confusion matrix."""


@needs(REVIEW)
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    filters = Filters(request.GET, ANY_STATUS)
    cases = filters.cases().exclude(status=Case.Status.WITHDRAWN)
    if filters.data["status"] == ANY_STATUS:
        cases = cases.exclude(status=Case.Status.REJECTED)
    found = Finding.objects.filter(case__in=cases)
    shares = stage_shares(found)
    context = {
        "filters": filters,
        "cases": cases.count(),
        "errors": sum(share["count"] for share in shares),
        "shares": shares,
        "matrices": confusion_matrices(found),
        "trend": trend(cases, found),
    }
    return render(request, "review/charts.html", context)


def stage_shares(found: QuerySet[Finding]) -> list[dict[str, Any]]:
    counts = Counter(dict(found.exclude(stage="").values_list("stage").annotate(Sum("count"))))
    total = counts.total() or 1
    return [
        {"stage": stage, "tone": tone, "count": counts[stage], "percent": 100 * counts[stage] / total}
        for tone, stage in enumerate(STAGES)
    ]


def confusion_matrices(found: QuerySet[Finding]) -> list[dict[str, Any]]:
    """One a domain. A row is a true kind, and a column the kind that most of a symbol's strokes were given."""
    cells: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    grouped = found.exclude(kind__in=NO_SYMBOLS).values_list("domain", "kind", "found").annotate(Sum("count"))
    for domain, kind, taken, count in grouped:
        cells[domain][kind, taken] = count
    return [{"domain": domain, **_matrix(cells[domain])} for domain in sorted(cells)]


def _matrix(cells: Counter[tuple[str, str]]) -> dict[str, Any]:
    kinds = sorted({kind for pair in cells for kind in pair})
    worst = max((count for (kind, taken), count in cells.items() if kind != taken), default=1)

    def cell(kind: str, taken: str) -> dict[str, Any]:
        count = cells[kind, taken]
        return {"count": count, "shade": "same" if kind == taken else f"heat-{-(-HEATS * count // worst)}"}

    rows = [{"kind": kind, "title": title(kind), "cells": [cell(kind, taken) for taken in kinds]} for kind in kinds]
    return {"kinds": [title(kind) for kind in kinds], "rows": rows}


def trend(cases: QuerySet[Case], found: QuerySet[Finding]) -> list[dict[str, Any]]:
    """Errors in a hundred symbols for each model, by stage, in the order in which they were first reported."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for version, stage, count in found.values_list("case__model", "stage").annotate(Sum("count")):
        counts[version][stage] = count
    versions = cases.values("model").annotate(first=Min("created"), cases=Count("pk")).order_by("first")
    rows: list[dict[str, Any]] = []
    for version in versions:
        own = counts[version["model"]]
        rates = [100 * own[stage] / (own.total() or 1) for stage in STAGES]
        rows.append({**version, "rates": rates, "rate": sum(rates)})
    longest = max((row["rate"] for row in rows), default=0) or 1
    for row in rows:
        widths = [100 * rate / longest for rate in row["rates"]]
        row["bars"] = [
            {"tone": tone, "stage": STAGES[tone], "rate": row["rates"][tone], "x": sum(widths[:tone]), "width": width}
            for tone, width in enumerate(widths)
            if width
        ]
    return rows
