"""The protocol, over real sockets."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from websockets.exceptions import InvalidStatus

from sketchweb.drawings.consumer import NO_ACCESS, SESSION_ENDED, DrawingConsumer
from sketchweb.drawings.incoming import BURST
from sketchweb.drawings.log import BATCH_BYTES
from tests.clients import Visitor, add, box, edit


def test_a_stroke_is_acknowledged_then_analysed_then_recognised(either_server):
    visitor, stroke = Visitor(either_server), box()
    with visitor.socket() as socket:
        assert socket.commit(add(stroke)) == 1
        found = socket.expect("strokes")["strokes"][stroke["id"]]
        result = socket.expect("result", rev=1)["result"]
    assert found["primitives"][0]["geometry"]["d"]
    assert result["strokes"] == [stroke["id"]]
    assert [symbol["strokes"] for symbol in result["symbols"]] == [[0]]

    with visitor.socket() as later:
        assert later.expect("result") == {"type": "result", "rev": 1, "result": result}
        assert later.expect("strokes")["strokes"] == {stroke["id"]: found}
        assert later.log()[0]["strokes"] == [stroke]


def test_an_edit_sent_twice_is_applied_once(server):
    visitor, change = Visitor(server), add(box())
    with visitor.socket() as first, visitor.socket() as second:
        assert [first.commit(change), first.commit(change), second.commit(change)] == [1, 1, 1]
        assert [entry["id"] for entry in second.log()] == [change["id"]]
    assert visitor.api("GET")["strokes"] == 1


def test_a_fast_hand_gets_every_ack_and_results_that_never_go_back(either_server):
    changes = [add(box(200 * n)) for n in range(30)]
    with Visitor(either_server).socket() as socket:
        for change in changes:
            socket.send(type="edit", edit=change)
        socket.expect("result", rev=30)
        assert [socket.expect("ack", id=change["id"])["rev"] for change in changes] == list(range(1, 31))
    revisions = [message["rev"] for message in socket.seen if message["type"] == "result"]
    assert revisions == sorted(set(revisions))


def test_someone_alone_is_not_asked_to_relay_strokes(server):
    with Visitor(server).socket() as socket:
        socket.commit(add(box()))
        socket.expect("result", rev=1)
    assert "company" not in [message["type"] for message in socket.seen]


def test_people_on_two_web_processes_see_each_other_draw(cluster):
    owner = Visitor(cluster.webs[0])
    friend, _ = owner.invite(cluster.webs[1], "edit")
    with owner.socket() as ours, friend.socket() as theirs:
        author = theirs.expect("welcome", role="edit")["author"]
        ours.commit(add(box()))
        theirs.expect("result", rev=1)
        for socket in (ours, theirs):
            socket.expect("company")
        theirs.send(type="live", id="s", x=[1, 2], y=[3, 4])
        assert ours.expect("live") == {"type": "live", "author": author, "id": "s", "from": 0, "x": [1, 2], "y": [3, 4]}
        theirs.commit(add(box(300)))
        ours.expect("result", rev=2)
        ours.commit(edit("domain", domain="shapes"))
        assert theirs.expect("result", rev=3)["result"]["domain"] == "shapes"
        assert ours.log() == theirs.log()


def test_a_socket_finds_what_was_never_pushed_to_it(server):
    visitor, change = Visitor(server), add(box())
    with visitor.socket() as socket:
        author = socket.expect("welcome")["author"]
        server.shell(f"from sketchweb.drawings import log; log.append({visitor.drawing!r}, {author}, [{change!r}])")
        socket.expect("result", rev=1)
        socket.expect("edits", edits=[{"rev": 1, "author": author, **change}])


def _sending(stroke):
    return json.dumps({"type": "edit", "edit": {"id": "bad", "op": "add", "strokes": [{"id": "s", **stroke}]}})


def test_bad_messages_are_named_and_the_socket_and_the_drawing_survive(server):
    bad = [
        ("{", "not JSON", None),
        (b"\x00", "binary", None),
        ("[]", "JSON object", None),
        ('{"type": ["x"]}', "type must be", None),
        ("[" * 100_000, "nested deeper", None),
        ('{"type": "hello", "since": -1}', "since", None),
        ('{"type": "live", "id": "s", "x": [1], "y": "no"}', "must be a list", None),
        ('{"type": "edit", "edit": {"id": "bad", "op": "paint"}}', "op must be", "bad"),
        (_sending({"x": [float("nan")], "y": [0]}), "NaN", "bad"),
        (_sending({"x": [1, 2], "y": [0]}), "unequal", "bad"),
        (_sending({"x": [0] * 20_001, "y": [0] * 20_001}), "20,000", "bad"),
        (_sending({"x": [0], "y": [0], "padding": "x" * 2**21}), "2 MiB", "bad"),
    ]
    with Visitor(server).socket() as socket:
        for text, cause, edit_id in bad:
            socket.line.send(text)
            error = socket.expect("error", retry=False)
            assert cause in error["message"]
            assert error.get("id") == edit_id
        assert socket.commit(add(box())) == 1


def test_a_dot_a_stroke_of_one_place_and_no_strokes_are_ordinary(server):
    strokes = [{"id": "dot", "x": [5], "y": [5]}, {"id": "still", "x": [9] * 20, "y": [9] * 20}]
    with Visitor(server).socket() as socket:
        socket.commit(add(*strokes))
        assert socket.expect("result", rev=1)["result"]["strokes"] == ["dot", "still"]
        socket.commit(edit("erase", strokes=["dot", "still"]))
        assert socket.expect("result", rev=2)["result"]["symbols"] == []


def test_catching_up_uses_bounded_messages(server):
    visitor = Visitor(server)
    long = {"x": [n / 7 for n in range(2000)], "y": [1 / 3] * 2000}
    changes = [edit("domain", domain="shapes"), *(add({"id": f"s{n}", **long}) for n in range(12))]
    visitor.api("POST", "/edits", {"edits": changes})
    with visitor.socket(since=1) as socket:
        socket.expect("edits", more=False)
    assert [entry["rev"] for entry in socket.log()] == list(range(2, 14))
    assert max(len(json.dumps(message, separators=(",", ":"))) for message in socket.seen) <= BATCH_BYTES


def test_a_client_that_is_ahead_of_the_log_starts_again(server):
    visitor = Visitor(server)
    visitor.api("POST", "/edits", {"edits": [add(box())]})
    with visitor.socket(since=7) as socket:
        assert socket.expect("welcome")["reset"]
        assert socket.expect("edits")["edits"][0]["rev"] == 1


def test_a_flood_is_told_the_limit_and_loses_nothing(server):
    with Visitor(server).socket() as socket:
        # How many get through in the burst depends on how fast the machine takes them.
        while not any(message["type"] == "error" for message in socket.seen):
            for _ in range(BURST // 2):
                socket.send(type="live", id="s", x=[], y=[])
            socket.send(type="ping")
            socket.expect("pong")
        assert "200 messages of 4 KiB a second" in socket.expect("error")["message"]
        assert socket.commit(add(box())) == 1


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "http://127.0.0.1:1", "null", None])
def test_a_page_of_another_origin_cannot_use_the_cookie(server, origin):
    with pytest.raises(InvalidStatus, match="403"), Visitor(server).socket(origin=origin):
        pass


def test_a_viewer_watches_and_cannot_edit(server):
    owner = Visitor(server)
    viewer, _ = owner.invite(server, "view")
    with owner.socket() as ours, viewer.socket() as theirs:
        theirs.send(type="live", id="s", x=[1], y=[1])
        theirs.send(type="edit", edit=add(box()))
        assert "view, but not edit" in theirs.expect("error")["message"]
        ours.commit(add(box()))
        theirs.expect("result", rev=1)
        owner.api("PATCH", body={"title": "Plan"})
        theirs.expect("title", title="Plan")
    assert "live" not in [message["type"] for message in ours.seen]


def test_revoking_a_link_closes_its_sockets_on_every_web_process(cluster):
    owner = Visitor(cluster.webs[0])
    friend, link = owner.invite(cluster.webs[1], "edit")
    with owner.socket() as ours, friend.socket() as theirs:
        theirs.expect("welcome")
        owner.api("DELETE", f"/links/{link['id']}")
        assert theirs.close_code() == NO_ACCESS
        assert ours.commit(add(box())) == 1


@pytest.mark.parametrize(("method", "body"), [("PATCH", {"binned": True}), ("DELETE", None)])
def test_binning_or_deleting_a_drawing_closes_its_sockets(server, method, body):
    visitor = Visitor(server)
    with visitor.socket() as socket:
        socket.expect("welcome")
        visitor.api(method, body=body)
        assert socket.close_code() == NO_ACCESS


def test_signing_out_closes_the_sessions_sockets(server):
    visitor = Visitor(server)
    with visitor.socket() as socket:
        socket.expect("welcome")
        visitor.request("POST", "/accounts/logout/")
        assert socket.close_code() == SESSION_ENDED
    with visitor.socket(since=None) as socket:
        assert (socket.close_code(), socket.line.close_reason) == (4403, "signed-out")


@pytest.mark.parametrize("fault", [None, OSError, RuntimeError])
def test_nothing_is_sent_once_either_side_has_closed(fault):
    consumer, sent = DrawingConsumer(), []

    async def send(message):
        sent.append(message["type"])
        if fault:
            raise fault

    async def close_and_go_on():
        consumer.closed, consumer.base_send = False, partial(consumer._send_while_open, send)
        await consumer._close(4403)
        await consumer._say(type="pong")
        await consumer._close(4403)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, close_and_go_on()).result()
    assert sent == ["websocket.close"]
