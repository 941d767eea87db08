import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from django.utils import timezone

from annotation.review import datasets, runs, training
from annotation.review.models import Exhibit, Run
from recognition.ink.networks import read_network
from recognition.model import bundle_files
from recognition.sketrack.encoder import Encoder
from recognition.training.adapt import bundle, compare
from recognition.training.adapt.bundle import Step
from recognition.training.compose import synthetic
from sketchweb.jobs import bundles, dispatch
from sketchweb.jobs.models import BundleFile, Worker
from tests.review.conftest import accepted, decide, report, sketch, submit


@pytest.fixture
def dataset(ann, tom):
    accepted(ann, tom)
    return datasets.freeze([], tom.user)


@pytest.fixture
def passed(dataset, tmp_path):
    """A finished run with no objection, whose candidate is the shipped model and one more file."""

    def make(mark="one"):
        for path in bundle_files():
            shutil.copyfile(path, tmp_path / path.name)
        (tmp_path / "mark.gz").write_text(mark)
        made = {"base": bundles.active_version(), "candidate": bundles.store(tmp_path), "sources": dataset.sources}
        return Run.objects.create(status="done", dataset=dataset, **made)

    return make


def train(who, dataset):
    return submit(who, f"/review/datasets/{dataset.pk}/train/", effort="quick")


def promote(who, run):
    return submit(who, f"/review/runs/{run.pk}/promote/")


def test_a_worse_candidate_is_shown_and_refused(ann, tom, dataset, monkeypatch):
    def spoil(encoder, lessons, recipe, report):
        torch.manual_seed(0)
        encoder.load_state_dict(Encoder(**encoder.config).state_dict())
        report(1, 2.0, 3.0)

    drawing = synthetic.drawing("flowchart", np.random.default_rng(0))
    monkeypatch.setattr(bundle, "adapt_encoder", spoil)
    monkeypatch.setattr(bundle, "MSVM_GENERATED", 1)
    monkeypatch.setattr(compare, "reference_set", lambda: [drawing])
    page = train(tom, dataset)
    run = Run.objects.get()
    assert (run.status, run.base, run.curves) == ("done", bundles.shipped_version(), [["Symbols", [[1, 2, 3]]]])
    assert "on the reference set; the limit is" in page
    assert run.exhibits.filter(set="reference", broke=True).exists()
    assert "Promotion is refused" in promote(tom, run)
    assert bundles.active_version() == bundles.shipped_version()

    case = dataset.cases.get()
    run.exhibits.create(case=case, content={}, broke=False)
    ann.delete(f"/api/cases/{case.pk}")
    assert not Exhibit.objects.filter(case=case).exists()


def test_a_failure_says_why(ann, tom, dataset, monkeypatch):
    decide(tom, dataset.cases.get(), "reject")
    decide(tom, report(ann, sketch(ann)), "accept")
    dataset = datasets.freeze([], tom.user)
    assert "already gets right" in train(tom, dataset)
    monkeypatch.setattr(training, "adapt", lambda *_, **__: read_network("missing"))
    assert "Training failed. FileNotFoundError" in train(tom, dataset)


def test_cancelling_stops_the_trainer_at_its_next_report(tom, dataset, monkeypatch):
    def adapt(*_, progress, **__):
        runs.cancel(Run.objects.get(), tom.user)
        progress(Step("Symbols", 0.1))
        pytest.fail("It went on.")

    monkeypatch.setattr(training, "adapt", adapt)
    assert "was cancelled" in train(tom, dataset)
    assert Run.objects.get().candidate is None


def test_one_run_goes_at_a_time_and_a_lost_job_is_sent_again(tom, dataset, monkeypatch):
    jobs = []
    monkeypatch.setattr(dispatch.backend(), "submit", jobs.append)
    assert "Waiting for the trainer" in train(tom, dataset)
    assert "Another run is not finished" in train(tom, dataset)
    assert "Cancel that run first" in submit(tom, f"/review/datasets/{dataset.pk}/delete/")
    assert len(jobs) > 1
    assert {(job.queue, job.argument) for job in jobs} == {("training", str(Run.objects.get().pk))}


def test_a_run_whose_trainer_died_fails(tom):
    run = Run.objects.create(status="running", worker="w", part="Symbols", share=0.25)
    worker = Worker.objects.create(name="w", seen=timezone.now())
    assert "Symbols: 25%" in tom.get(run.get_absolute_url()).text
    worker.delete()
    assert "The training process ended" in tom.get(run.get_absolute_url()).text


def test_promotion_and_rollback_change_the_model_that_results_name(ann, tom, passed):
    run, rival = passed(), passed("two")
    assert "is active" in promote(tom, run)
    assert report(ann, sketch(ann)).model == run.candidate_id
    assert "Train again" in promote(tom, rival)

    later = passed("three")
    promote(tom, later)
    assert "Rolled back" in submit(tom, "/review/models/roll-back/", version=later.candidate_id)
    assert "nothing was rolled back" in submit(tom, "/review/models/roll-back/", version=later.candidate_id)
    assert bundles.active_version() == run.candidate_id
    outcomes = [outcome for _, outcome in tom.get("/review/models/").context["rows"]]
    assert outcomes == ["Rolled back", "Out of date", "Promoted"]
    assert "Promoted" not in tom.get(later.get_absolute_url()).text
    submit(tom, "/review/models/roll-back/", version=run.candidate_id)
    assert report(ann, sketch(ann, left=1)).model == bundles.shipped_version()


def test_no_candidate_passes_without_real_ink_that_it_did_not_learn():
    taught = compare.Row("training", "circuit", "symbols", 111, 9, 5)

    def objections(*errors):
        return compare.objections([taught, *(compare.Row("held-out", "circuit", "symbols", 94, 9, n) for n in errors)])

    assert "not checked on real ink" in objections()[0]
    assert "13 against 9" in objections(13)[0]
    assert objections(9) == []


def test_ink_that_the_active_model_learnt_judges_no_candidate(ann, tom, passed):
    newer = accepted(ann, tom, 9)
    frozen = datasets.freeze([], tom.user)
    run = passed()
    Run.objects.update(learnt_ink=[newer.name])
    assert len(datasets.unlearnt(frozen)) == 1
    promote(tom, run)
    assert datasets.unlearnt(frozen) == []


@pytest.mark.parametrize("reports_again", [True, False])
def test_a_case_withdrawn_during_a_run_ends_it_and_no_model_is_kept(ann, tom, dataset, monkeypatch, reports_again):
    def adapt(cases, start, folder, *, progress, **_):
        ann.delete(f"/api/cases/{dataset.cases.get().pk}")
        if reports_again:
            progress(Step("Symbols", 0.1))
            pytest.fail("It went on.")
        for path in bundle_files():
            shutil.copyfile(path, folder / path.name)

    monkeypatch.setattr(training, "adapt", adapt)
    monkeypatch.setattr(training, "compare", lambda *_, **__: compare.Comparison())
    assert "has since been withdrawn. Nothing of this run was kept" in train(tom, dataset)
    assert not BundleFile.objects.exists()


def test_a_withdrawal_after_a_run_stops_its_promotion_even_if_the_dataset_is_deleted(ann, tom, dataset, passed):
    run = passed()
    ann.user.delete()
    datasets.delete(dataset, tom.user)
    assert "has since been withdrawn" in promote(tom, run)
    assert bundles.active_version() == bundles.shipped_version()


def test_a_damaged_candidate_is_refused_and_the_old_model_serves(ann, tom, passed):
    run = passed()
    BundleFile.objects.filter(name="encoder.safetensors").update(content=b"half a file")
    assert "damaged" in promote(tom, run)
    assert report(ann, sketch(ann, left=1)).model == bundles.shipped_version()


def test_the_pages_need_no_torch():
    code = "import django, sys; django.setup(); import annotation.review.urls; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
