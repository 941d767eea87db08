"""Breaking real servers while people draw and vote. `classroom` checks afterwards that nothing was lost."""

import os
import resource
import signal
from contextlib import ExitStack
from functools import cache

import psutil
import pytest

from tests.clients import Visitor, add, box, edit, new_id
from tests.processes import until
from tests.server.classroom import classroom, set_up_campaign

campaign_on = cache(set_up_campaign)


def test_a_worker_is_killed_in_the_middle_of_a_job(either_server, server_settings, request):
    name = new_id()
    mark = server_settings["SABOTEUR_FOLDER"] / name
    cluster = request.getfixturevalue("cluster") if "REDIS_URL" in either_server.env else None
    with (
        classroom(cluster.webs if cluster else [either_server], campaign_on(either_server)),
        Visitor(either_server).socket() as socket,
        ExitStack() as afterwards,
    ):
        socket.commit(add(box(stroke_id=f"sabotage:wait:{name}")))
        busy = int(until(lambda: mark.exists() and mark.read_text(), "the job to start"))
        if cluster:
            [worker] = [each for each in cluster.workers if busy in each.children()]
            worker.kill()
            afterwards.callback(worker.start().wait)
        else:
            assert busy in either_server.children()
            os.kill(busy, signal.SIGKILL)
        assert socket.expect("result", rev=1)["result"]["symbols"]


def test_a_web_process_is_killed_and_the_other_takes_over(cluster):
    with classroom(cluster.webs, campaign_on(cluster.webs[0])) as room:
        cluster.webs[1].kill()
        try:
            until(lambda: room.drawers[1].connections > 1, "the client to move")
            room.goes_on()
        finally:
            cluster.webs[1].start().wait()


def test_the_only_server_is_killed_and_its_children_go_with_it(server):
    with classroom([server], campaign_on(server)):
        children = [psutil.Process(pid) for pid in server.children()]
        server.popen.kill()
        server.popen.wait()
        try:
            until(lambda: not any(map(_lives, children)), "the children to exit")
        finally:
            server.start().wait()


def _lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_redis_is_restarted_and_meanwhile_ink_is_saved(cluster):
    with classroom(cluster.webs, campaign_on(cluster.webs[0])) as room:
        cluster.redis.kill()
        try:
            room.is_told("waiting")
            room.goes_on()
            with Visitor(cluster.webs[0]).socket() as newcomer:
                assert newcomer.commit(add(box())) == 1
        finally:
            cluster.redis.start().wait()
    assert [drawer.connections for drawer in room.drawers] == [1, 1]

    # Only a push carries a live stroke, so this shows that pushes flow again.
    owner = Visitor(cluster.webs[0])
    with owner.socket() as ours, owner.invite(cluster.webs[1], "edit")[0].socket() as theirs:
        ours.commit(add(box()))
        theirs.expect("result", rev=1)
        ours.send(type="live", id="s", x=[1], y=[1])
        theirs.expect("live")


def test_postgresql_is_restarted(cluster):
    with classroom(cluster.webs, campaign_on(cluster.webs[0])) as room:
        # Its "immediate" shutdown: no checkpoint, and crash recovery at the next start.
        cluster.postgres.popen.send_signal(signal.SIGQUIT)
        cluster.postgres.popen.wait()
        try:
            until(lambda: all(drawer.connections > 1 for drawer in room.drawers), "the clients to be turned away")
            assert cluster.webs[0].health() == 503
        finally:
            cluster.postgres.start().wait()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_the_disk_fills_and_is_cleared(server):
    def allow(size):
        """Every write past this size fails, as on a full disk, and that needs neither root nor a spare disk."""
        for pid in [server.pid, *server.children()]:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with classroom([server], campaign_on(server)) as room:
        allow(0)
        try:
            until(lambda: all(drawer.errors for drawer in room.drawers), "edits to be refused")
            assert all(error["retry"] for drawer in room.drawers for error in drawer.errors)
            assert server.health() == 503
        finally:
            allow(resource.RLIM_INFINITY)


def test_with_no_worker_drawing_goes_on_and_the_page_is_told(cluster):
    with classroom(cluster.webs, campaign_on(cluster.webs[0])) as room:
        for worker in cluster.workers:
            worker.kill()
        try:
            room.is_told("waiting")
            room.goes_on()
            assert cluster.webs[0].health() == 503
        finally:
            for worker in [worker.start() for worker in cluster.workers]:
                worker.wait()


@pytest.mark.parametrize(("sabotage", "cause"), [("raise", "Recognition failed"), ("hang", "took longer")])
def test_ink_that_breaks_recognition_is_reported_on_its_drawing_alone(either_server, sabotage, cause):
    bad = f"sabotage:{sabotage}"
    with Visitor(either_server).socket() as unlucky, Visitor(either_server).socket() as other:
        unlucky.commit(add(box(stroke_id=bad)))
        assert cause in unlucky.expect("status", state="failed")["message"]
        other.commit(add(box()))
        other.expect("result", rev=1)
        unlucky.commit(edit("erase", strokes=[bad]))
        unlucky.expect("result", rev=2)


def test_ink_that_kills_every_worker_it_meets_is_given_up(server):
    with Visitor(server).socket() as unlucky:
        unlucky.commit(add(box(stroke_id="sabotage:crash")))
        assert "stopped each time" in unlucky.expect("status", state="failed")["message"]
    with Visitor(server).socket() as other:
        other.commit(add(box()))
        other.expect("result", rev=1)
