"""Whether the labels that went into a dataset are still believed. Nothing is trained or promoted once they are not."""

from datetime import datetime
from typing import TypedDict

from annotation.campaigns.cases import retracted_since
from annotation.review.models import Case

MOST_NAMED = 3


class Sources(TypedDict, total=False):
    cases: dict[str, int]
    """Each one's `truth_revision`, by its number."""
    campaigns: list[str]
    read: str
    """When the campaigns' results were read."""


def outdated(sources: Sources, *, lock: bool = False) -> str:
    """Sentences that say what has changed since, or nothing. With `lock` no case changes before the commit."""
    revisions = {int(number): revision for number, revision in sources.get("cases", {}).items()}
    rows = Case.objects.only("status", "truth_revision")
    cases = (rows.select_for_update() if lock else rows).in_bulk(sorted(revisions))
    changes = [
        f"Case {number} has since been {_fate(cases.get(number))}."
        for number, revision in revisions.items()
        if number not in cases or cases[number].truth_revision != revision
    ]
    if campaigns := sources.get("campaigns"):
        titles = retracted_since(campaigns, datetime.fromisoformat(sources["read"]))
        changes += [f"Results of “{title}” have since been changed." for title in titles]
    more = len(changes) - MOST_NAMED
    return " ".join(changes[:MOST_NAMED]) + (f" There are {more} more such changes." if more > 0 else "")


def _fate(case: Case | None) -> str:
    if case is None:
        return Case.Status.WITHDRAWN
    return case.status if case.status in (Case.Status.WITHDRAWN, Case.Status.REJECTED) else "corrected or decided anew"
