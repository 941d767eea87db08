"""Promotion and rollback."""

import shutil

import pytest
import torch
from django.db.models.functions import Now

import recognition
from recognition.model import bundle_files
from sketchweb import devices
from sketchweb.drawings import library
from sketchweb.jobs import bundles, dispatch, runtime, scheduler, tasks
from sketchweb.jobs.models import Activation, BundleFile, Task
from sketchweb.refusals import Refusal
from tests.clients import Visitor, add, box


def variant(folder, mark):
    """The shipped model under another version."""
    folder.mkdir()
    for path in bundle_files():
        shutil.copy(path, folder)
    (folder / "mark.gz").write_text(mark)
    return folder


@pytest.fixture
def stored(inline_jobs, tmp_path):
    return lambda mark: bundles.store(variant(tmp_path / mark, mark + str(tmp_path))).version


def test_rollbacks_undo_promotions_one_by_one(stored):
    first, second = stored("first"), stored("second")
    bundles.promote(first)
    bundles.promote(second)
    assert bundles.active_version() == second
    bundles.roll_back()
    assert bundles.active_version() == first
    bundles.roll_back()
    assert bundles.active_version() == bundles.shipped_version()
    with pytest.raises(Refusal, match="nothing to roll back"):
        bundles.roll_back()


served_by = []


def roll_back_and_ask_again():
    served_by.append(runtime.loaded_model().version)
    if bundles.active_version() != bundles.shipped_version():
        bundles.roll_back()
        Task.objects.create(
            function=dispatch.name_of(roll_back_and_ask_again), arguments="[]", not_before=Now(), seconds=9
        )


def test_a_task_that_follows_a_rollback_in_the_same_turn_gets_the_restored_model(stored, monkeypatch):
    monkeypatch.setattr(scheduler, "SLICE_SECONDS", 60)
    version = bundles.promote(stored("new")).bundle_id
    tasks.enqueue(roll_back_and_ask_again, owner="")
    assert served_by == [version, bundles.shipped_version()]


def test_a_damaged_model_is_not_promoted(stored):
    version = stored("new")
    BundleFile.objects.filter(name="mark.gz").update(content=b"rot")
    with pytest.raises(bundles.DamagedBundle):
        bundles.promote(version)
    assert not Activation.objects.exists()


@pytest.mark.parametrize("fresh_worker", [False, True])
def test_a_model_damaged_after_its_promotion_is_refused_and_the_old_one_serves(stored, alice, fresh_worker):
    runtime.current_model()
    version = bundles.promote(stored("new")).bundle_id
    BundleFile.objects.filter(name="mark.gz").update(content=b"rot")
    if fresh_worker:
        runtime.state.model = None
    drawing = library.create(alice, document={"strokes": [box()]})
    assert drawing.result.model == bundles.shipped_version()
    assert not drawing.is_behind(bundles.generation())
    assert runtime.state.note.startswith(f"Refused {version}")


def test_a_damaged_local_copy_is_fetched_again(stored):
    version = stored("new")
    (bundles.fetch(version) / "mark.gz").write_text("rot")
    assert recognition.model.bundle_version(bundles.fetch(version)) == version


def test_a_card_that_fails_when_used_means_the_cpu_and_a_log_line(inline_jobs, monkeypatch, caplog):
    if torch.cuda.is_available():
        pytest.skip("needs a machine on which CUDA fails")
    runtime.current_model()
    monkeypatch.setattr(devices, "choose_device", lambda _: "cuda")
    monkeypatch.setattr(recognition.model, "choose_device", lambda wanted: wanted)
    assert runtime._load(None).device == "cpu"
    assert "falls back to the CPU" in caplog.text


def test_promotion_and_rollback_reach_running_workers_and_open_drawings(either_server, tmp_path):
    folder = variant(tmp_path / "new", "new")
    command = "import pathlib; from sketchweb.jobs import bundles; "
    with Visitor(either_server).socket() as socket:
        socket.commit(add(box()))
        before = socket.expect("result", rev=1)["result"]["model"]
        either_server.shell(command + f"bundles.promote(bundles.store(pathlib.Path({str(folder)!r})).version)")
        try:
            assert socket.expect("result", rev=1)["result"]["model"] == recognition.model.bundle_version(folder)
        finally:
            either_server.shell(command + "bundles.roll_back()")
        assert socket.expect("result", rev=1)["result"]["model"] == before
