"""Tasks: their limits, their turns, and what happens when they or their workers fail."""

import io
import signal
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models.functions import Now

from sketchweb.jobs import limits, runtime, scheduler, tasks, waiting
from sketchweb.jobs.models import PART_BYTES, Task, TaskPart, Worker
from sketchweb.refusals import Refusal, TooOften
from tests.processes import environment

pytestmark = pytest.mark.usefixtures("inline_jobs")
done = []
meanwhile = []


@pytest.fixture(autouse=True)
def short_turns(monkeypatch):
    done.clear()
    meanwhile.clear()
    monkeypatch.setattr(limits, "QUICK_SECONDS", 0.1)
    monkeypatch.setattr(scheduler, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(scheduler, "FIRST_TURN_SECONDS", 0.2)


def note(*words):
    done.append(" ".join(words))


def spin(name, seconds):
    while meanwhile:
        meanwhile.pop()()
    started = time.thread_time()
    while time.thread_time() - started < seconds:
        pass
    note(name)


def hoard():
    return bytes(bytearray(3 * 2**30))


def crash(_):
    raise ZeroDivisionError


def twice(data):
    yield from (data, data)


def workers(**heavy_for):
    """This process is `me`."""
    for name, owner in heavy_for.items():
        name = runtime.state.name if name == "me" else name
        fields = {"queues": "strokes,diagrams", "heavy_for": owner, "seen": Now() + timedelta(hours=1)}
        Worker.objects.update_or_create(name=name, defaults=fields)


def test_owners_take_turns():
    with transaction.atomic():
        for name in ("a1", "a2", "a3", "b1", "b2", "c1"):
            tasks.enqueue(note, name, owner=name[0])
        Task.objects.update(served=Now() - timedelta(minutes=1))
    assert (done[:3], done[-1], Task.objects.count()) == (["a1", "b1", "c1"], "a3", 0)


def test_heavy_tasks_leave_a_worker_free_whoever_owns_them_and_quick_ones_pass():
    workers(me="", other="a")
    tasks.enqueue(spin, "slow", 0.3, owner="b")
    tasks.enqueue(note, "known to be heavy", owner="c", heavy=True)
    tasks.enqueue(note, "quick", owner="b")
    assert done == ["quick"]
    workers(other="")
    scheduler.sweep()
    assert sorted(done) == ["known to be heavy", "quick", "slow"]
    assert not Worker.objects.exclude(heavy_for="").exists()


def test_an_owner_gets_one_heavy_place_however_many_are_free():
    workers(me="", second="a", third="", fourth="")
    for owner in "ab":
        tasks.enqueue(note, owner, owner=owner, heavy=True)
    assert done == ["b"]


def test_a_long_task_makes_way_for_another_owners_and_then_finishes():
    workers(me="", other="")
    meanwhile.append(lambda: tasks.enqueue(note, "short", owner="b", heavy=True))
    tasks.enqueue(spin, "long", 0.6, owner="a", heavy=True)
    assert done == ["short", "long"]


def test_deleting_its_subject_stops_a_running_task(api, drawing):
    meanwhile.append(lambda: api.delete(f"/api/drawings/{drawing.pk}"))
    tasks.enqueue(spin, "finished", 30, owner="a", subject=drawing, on_failure=note)
    assert (done, Task.objects.count()) == ([], 0)


def test_a_task_past_its_deadline_or_memory_is_refused_and_the_worker_goes_on():
    with pytest.raises(Refusal, match="took longer than the limit"):
        tasks.call(spin, "finished", 30, owner="a", seconds=0.2)
    with pytest.raises(Refusal, match="more memory than the limit of 1,000 MB"):
        tasks.call(hoard, owner="a")
    assert (done, Task.objects.count()) == ([], 0)


def test_a_failure_is_reported_once_and_gives_nothing_away():
    tasks.enqueue(crash, "marking:", owner="a", on_failure=note)
    scheduler.sweep()
    assert done == ["marking: Something went wrong on the server. Its log has the details."]


@pytest.mark.parametrize(("deaths", "outcome"), [(1, "marked"), (scheduler.MAX_ATTEMPTS, f"marked {scheduler.KILLED}")])
def test_a_dead_workers_task_is_tried_again_but_not_for_ever(deaths, outcome):
    with transaction.atomic():
        tasks.enqueue(note, "marked", owner="a", on_failure=note)
        Task.objects.update(worker="dead", attempts=deaths)
    scheduler.sweep()
    assert done == [], "not before it has cooled"
    Task.objects.update(not_before=Now())
    scheduler.sweep()
    assert done == [outcome]


def test_a_large_upload_and_answer_travel_in_parts_and_leave_nothing():
    data = bytes(range(256)) * (PART_BYTES // 200)
    assert tasks.call(twice, upload=io.BytesIO(data), owner="a").read() == data * 2
    assert not TaskPart.objects.exists()


def test_one_owners_waiting_requests_leave_room_for_others(monkeypatch):
    monkeypatch.setattr(waiting, "FOR_ONE_OWNER", 1)
    with waiting.place("a"):
        with pytest.raises(TooOften):
            tasks.call(note, "a", owner="a")
        tasks.call(note, "b", owner="b")
    assert done == ["b"]


@pytest.mark.parametrize(
    ("seconds", "stuck", "ending"), [(0.1, "time.sleep(600)", 1), (600, "sum(range(10**12))", -signal.SIGPROF)]
)
def test_code_that_cannot_be_interrupted_ends_its_process(tmp_path, seconds, stuck, ending):
    code = f"""
import django, signal, time
django.setup()
from sketchweb.jobs import limits
limits.GRACE_SECONDS = 0.1
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
limits.Watch({seconds}).run(lambda: {stuck})
"""
    env = environment(tmp_path, DJANGO_SETTINGS_MODULE="sketchweb.settings")
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Traceback" in done.stderr) == (ending, False)
