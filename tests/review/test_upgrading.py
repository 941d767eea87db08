"""What an earlier version stored is held to today's checks."""

import gzip
import json

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.review import datasets, runs, sources
from annotation.review.models import Case, Dataset, Run
from sketchweb.accounts.models import User
from tests.clients import box


def test_old_cases_datasets_and_runs_are_brought_level(transactional_db):
    released, user = [("review", "0001_initial")], User.objects.create_user("ann")
    try:
        old = MigrationExecutor(connection).migrate(released).apps.get_app_config("review").get_model
        kept, rejected, stranded = (
            old("Case").objects.create(user_id=user.pk, status=status)
            for status in ("accepted", "rejected", "campaign")
        )
        dataset = old("Dataset").objects.create(case_count=2)
        dataset.cases.set([kept, rejected])
        for name, case in (("training", kept), ("held-out", rejected)):
            line = json.dumps({"case": f"case-{case.pk}", "strokes": [box(case.pk)]})
            dataset.splits.create(name=name, documents=1, writers=[], content=gzip.compress(line.encode()))
        rejected.entries.create(action="rejected")
        dataset.runs.create(status="done", scores=[{"set": "training"}])
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())

    dataset, run = Dataset.objects.get(), Run.objects.get()
    assert sources.outdated(dataset.sources) == f"Case {rejected.pk} has since been rejected."
    assert len(datasets.unlearnt(dataset)) == 1
    assert runs.outcome(run, set()) == "Refused"
    assert f"case-{kept.pk}" in run.learnt_ink
    assert Case.objects.get(pk=stranded.pk).status == "open"
