"""Keeping results level with the log. The jobs run in this process."""

import asyncio
import json
import time
from datetime import timedelta

import numpy as np
import pytest
from django.db import transaction
from django.db.models.functions import Now

import recognition
from recognition.training.compose import synthetic
from sketchweb.drawings import batching, library, log, recognising, results
from sketchweb.drawings.edits import clean_edit
from sketchweb.drawings.models import Drawing
from sketchweb.jobs import limits, runtime, scheduler
from sketchweb.jobs.models import Task, Worker
from tests.clients import add, box, edit

pytestmark = pytest.mark.usefixtures("inline_jobs")


def commit(drawing, *changes, prompt=True):
    (library.commit if prompt else log.append)(drawing.pk, drawing.owner_id, [clean_edit(item) for item in changes])
    drawing.refresh_from_db()


def sweep_later(drawing):
    Drawing.objects.update(modified=Now() - timedelta(minutes=1))
    recognising.sweep()
    Drawing.objects.filter(claimed_by="").update(claimed_until=None)
    recognising.sweep()
    drawing.refresh_from_db()


@pytest.fixture
def recognitions(monkeypatch):
    """The number of strokes in each call of the library."""
    calls, real = [], recognition.recognize
    runtime.current_model()

    def counted(document, *args, **options):
        calls.append(len(document["strokes"]))
        return real(document, *args, **options)

    monkeypatch.setattr(recognition, "recognize", counted)
    return calls


def meaning(result):
    keys = ("kind", "strokes", "source", "target", "owner", "text")
    return result["domain"], [[symbol.get(key) for key in keys] for symbol in result["symbols"]]


def test_a_drawing_made_edit_by_edit_has_the_result_that_it_would_have_from_scratch(drawing):
    ink = synthetic.drawing("flowchart", np.random.default_rng(3))["strokes"][:20]
    for number, stroke in enumerate(ink):
        commit(drawing, add({**stroke, "id": f"s{number}"}))
    corners = {"id": "c", "type": "corners", "strokes": ["s0"], "corners": [0.5]}
    commit(drawing, edit("move", strokes=["s1", "s2"], dx=7, dy=-3), edit("erase", strokes=["s3"]))
    commit(drawing, edit("correct", correction=corners))

    stored = results.document_at(drawing.pk, drawing.revision)
    model = runtime.current_model()
    model.forget()
    fresh = recognition.recognize(log.fold(drawing.pk, drawing.revision).document(), model)
    assert meaning(stored) == meaning(fresh)
    assert stored["strokes"][0]["corners"] == [0.5]
    for ours, theirs in zip(stored["strokes"], fresh["strokes"], strict=True):
        assert (ours["x"], ours["y"]) == (theirs["x"], theirs["y"])
        assert ours["primitives"][0]["geometry"]["d"][:6] == theirs["primitives"][0]["geometry"]["d"][:6]


def test_only_the_newest_revision_is_recognised_and_only_once(drawing, recognitions):
    commit(drawing, *(add(box(200 * n)) for n in range(5)), prompt=False)
    for _ in range(5):
        recognising.prompt(drawing.pk)
    assert recognitions == [5]


def test_a_worker_keeps_a_bounded_amount_of_drawings_and_forgets_idle_ones(drawing):
    results._kept.clear()
    for _ in range(5):
        results._recall(
            Drawing.objects.create(owner_id=drawing.owner_id, stored_bytes=results.KEPT_BYTES // 3), "model"
        )
    assert len(results._kept) == 3
    results._kept.expire(time.monotonic() + results.KEPT_SECONDS + 1)
    assert results._kept.currsize == 0


def test_a_worker_that_has_never_seen_the_drawing_analyses_only_the_new_stroke(drawing, monkeypatch):
    commit(drawing, add(box(), box(300)))
    results._kept.clear()
    model, analysed = runtime.current_model(), []
    model.forget()
    real = model.detector.analyse
    monkeypatch.setattr(type(model.detector), "analyse", lambda _, lines: analysed.append(len(lines)) or real(lines))
    commit(drawing, add(box(600)))
    assert analysed == [1]
    assert drawing.result.revision == 2


def test_drawings_that_share_a_job_get_their_own_primitives_from_one_batch(drawing, monkeypatch):
    other = Drawing.objects.create(owner=drawing.owner)
    commit(drawing, add({**box(), "id": "same"}), prompt=False)
    commit(other, add({"id": "same", "x": [0, 50, 100], "y": [0, 0, 0]}), prompt=False)
    batches, real = [], recognition.analyse_strokes
    monkeypatch.setattr(recognition, "analyse_strokes", lambda ink, model: batches.append(len(ink)) or real(ink, model))
    recognising.prompt_strokes(drawing.pk, other.pk)
    assert batches == [2]
    assert [len(results.document_at(each.pk, 1)["strokes"][0]["corners"]) for each in (drawing, other)] == [3, 0]


def test_a_lone_stroke_is_sent_at_once_and_those_that_follow_closely_go_together(monkeypatch):
    sent = []
    monkeypatch.setattr(recognising, "prompt_strokes", lambda *ids: sent.append(ids))

    async def draw():
        batcher = batching.Batcher()
        for drawing_id in "abcb":
            batcher.add(drawing_id)
        assert sent == [("a",)]
        await asyncio.sleep(1.5 * batching.WINDOW_SECONDS)

    asyncio.run(draw())
    assert sent == [("a",), ("b", "c")]


def test_an_edit_made_during_a_job_is_recognised_straight_after_it(drawing, monkeypatch):
    real = recognition.recognize
    runtime.current_model()

    def interrupted(document, *args, **options):
        if len(document["strokes"]) == 1:
            commit(Drawing.objects.get(), add(box(300)))
        return real(document, *args, **options)

    monkeypatch.setattr(recognition, "recognize", interrupted)
    commit(drawing, add(box()))
    assert (drawing.result.revision, drawing.result.serial) == (2, 2)


def test_a_worker_that_lost_its_claim_stores_nothing(drawing, monkeypatch):
    real = recognition.recognize
    runtime.current_model()

    def overtaken(*args, **options):
        Drawing.objects.update(claimed_by="another worker")
        return real(*args, **options)

    monkeypatch.setattr(recognition, "recognize", overtaken)
    commit(drawing, add(box()))
    assert (drawing.settled_revision, drawing.result_serial) == (0, 0)


def test_the_sweep_finds_a_lost_job_but_leaves_a_live_workers_alone(drawing):
    commit(drawing, add(box()), prompt=False)
    Worker.objects.create(name="busy", seen=Now() + timedelta(hours=1))
    Drawing.objects.update(claimed_by="busy", claimed_until=Now() + timedelta(hours=1))
    sweep_later(drawing)
    assert drawing.settled_revision == 0
    Worker.objects.update(seen=Now() - timedelta(minutes=1))
    sweep_later(drawing)
    assert drawing.result.revision == 1


def test_a_job_that_runs_too_long_is_reported_and_not_tried_again(drawing, settings, monkeypatch):
    commit(drawing, add(box()))
    settings.JOB_SECONDS, calls = 0.3, []
    monkeypatch.setattr(recognition, "recognize", lambda *_, **__: calls.append(1) or time.sleep(60))
    commit(drawing, edit("domain", domain="circuit"))
    sweep_later(drawing)
    assert "took longer than the limit" in drawing.failure
    assert (drawing.result.revision, len(calls)) == (1, 1)


def test_a_drawing_that_kills_its_workers_is_given_up_until_it_changes(drawing, recognitions):
    commit(drawing, add(box()), prompt=False)
    with transaction.atomic():
        recognising.defer(drawing.pk)
        Task.objects.update(attempts=scheduler.MAX_ATTEMPTS)
    drawing.refresh_from_db()
    assert "stopped each time" in drawing.failure
    assert recognitions == []
    commit(drawing, add(box(300)), prompt=False)
    sweep_later(drawing)
    assert (drawing.failure, len(json.loads(drawing.result.body)["strokes"])) == ("", 2)


def test_a_job_that_proves_slow_goes_on_as_a_task(drawing, monkeypatch):
    real, as_task = recognition.recognize, []
    runtime.current_model()

    def slow(*args, **options):
        as_task.append(Task.objects.exists())
        started = time.thread_time()
        while time.thread_time() - started < 0.3:
            pass
        return real(*args, **options)

    monkeypatch.setattr(limits, "QUICK_SECONDS", 0.1)
    monkeypatch.setattr(recognition, "recognize", slow)
    commit(drawing, edit("domain", domain="circuit"))
    commit(drawing, edit("domain", domain="flowchart"))
    assert as_task == [False, True, True], "and the next is not tried as a quick job first"
    assert (drawing.result.revision, drawing.task) == (2, None)


def test_an_owner_with_many_drawings_behind_gets_no_quick_jobs(drawing, monkeypatch):
    others = [Drawing.objects.create(owner=drawing.owner) for _ in range(recognising.QUICK_DRAWINGS)]
    for each in [drawing, *others]:
        commit(each, add(box()), prompt=False)
    deferred = []
    monkeypatch.setattr(recognising, "defer", deferred.append)
    recognising.prompt(drawing.pk)
    assert deferred == [drawing.pk]
