"""What the apps that send cases here may want to know."""

from collections.abc import Iterable

from django.db import transaction
from django.dispatch import Signal

case_tasks_changed = Signal()
"""Sent after the commit, with the names of the `cases` whose tasks were decided, reopened or given up.

A receiver may read tasks, but must not take a campaign's lock.
"""


def announce(cases: Iterable[str]) -> None:
    if names := sorted(set(cases) - {""}):
        # The vote is stored by then, so a receiver's failure must not be reported as the vote's.
        transaction.on_commit(lambda: case_tasks_changed.send(None, cases=names), robust=True)
