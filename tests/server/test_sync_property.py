"""However edits interleave, lines drop and messages repeat, everyone ends with one log that holds each edit once."""

import json
from contextlib import ExitStack

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.clients import Visitor, add, edit

PEOPLE = 3
strokes = st.lists(st.integers(0, 5), max_size=3)
actions = st.one_of(
    st.tuples(st.sampled_from(["add", "drop", "repeat", "listen"]), st.just([])),
    st.tuples(st.sampled_from(["erase", "restore", "move"]), strokes),
)


class Person:
    def __init__(self, visitor, stack):
        self.visitor, self.stack = visitor, stack
        self.made, self.unacked, self.log = [], {}, []
        self.connect()

    def connect(self):
        self.socket = self.stack.enter_context(self.visitor.socket(since=len(self.log)))
        for change in self.unacked.values():
            self.socket.send(type="edit", edit=change)

    def send(self, change):
        self.made.append(change)
        self.unacked[change["id"]] = change
        self.socket.send(type="edit", edit=change)

    def drop(self):
        """Lose the line, with all that was on its way here."""
        self.socket.line.close()
        self.connect()

    def listen(self):
        self.socket.send(type="ping")
        self.socket.expect("pong")
        self.absorb()

    def absorb(self):
        self.log += self.socket.log()
        for message in self.socket.seen:
            assert message["type"] != "error", message
            if message["type"] == "ack":
                assert self.log[message["rev"] - 1]["id"] == message["id"]
                self.unacked.pop(message["id"], None)
        self.socket.seen.clear()


def fold(log):
    """What the protocol says that a log means, written without the server's code."""
    moved, drawn_at, hidden = {}, {}, set()
    for entry in log:
        sent = entry["strokes"] if entry["op"] == "add" else entry.get("revealed", {}).get("strokes", [])
        drawn_at |= {stroke["id"]: stroke["x"][0] for stroke in sent}
        if entry["op"] == "add":
            moved |= dict.fromkeys([*(stroke["id"] for stroke in sent), *entry.get("withheld", [])], 0)
            continue
        for name in set(entry["strokes"]) & moved.keys():
            moved[name] += entry.get("dx", 0)
            {"erase": hidden.add, "restore": hidden.discard, "move": len}[entry["op"]](name)
    return [(name, drawn_at[name] + dx) for name, dx in moved.items() if name not in hidden]


@pytest.fixture(scope="module")
def visitors(cluster):
    return [Visitor(cluster.webs[n % 2]) for n in range(PEOPLE)]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, PEOPLE - 1), actions), min_size=8, max_size=30))
@example([(0, ("add", [])), (0, ("drop", [])), (1, ("erase", [0])), (0, ("repeat", [])), (2, ("move", [0, 0]))])
def test_everyone_converges(visitors, script):
    owner = visitors[0]
    owner.drawing = owner.request("POST", "/api/drawings", json={}).json()["id"]
    link = owner.api("POST", "/links", {"role": "edit"})["url"]
    for visitor in visitors[1:]:
        visitor.drawing = visitor.open(link)

    with ExitStack() as stack:
        people, added = [Person(visitor, stack) for visitor in visitors], 0
        people[0].send(add({"id": "first", "x": [0], "y": [0]}))
        for who, (action, numbers) in script:
            person = people[who]
            if action == "add":
                person.send(add({"id": f"s{added}", "x": [100 * added], "y": [50]}))
                added += 1
            elif action == "repeat":
                for change in person.made[:1]:
                    person.socket.send(type="edit", edit=change)
            elif action in ("drop", "listen"):
                getattr(person, action)()
            else:
                shift = {"dx": who + 1, "dy": 0} if action == "move" else {}
                person.send(edit(action, strokes=[f"s{number}" for number in numbers], **shift))

        total = sum(len(person.made) for person in people)
        for person in people:
            person.listen()
            result = person.socket.expect("result", rev=total)["result"] if person is people[-1] else None
        for person in people:
            while len(person.log) < total:
                person.socket.expect("edits")
                person.absorb()

    log = people[0].log
    assert [entry["rev"] for entry in log] == list(range(1, total + 1))
    for person in people:
        # Only the owner is sent all that is erased, so the logs agree in their edits and in what those come to.
        assert [(entry["rev"], entry["id"]) for entry in person.log] == [(entry["rev"], entry["id"]) for entry in log]
        assert (fold(person.log), person.unacked) == (fold(log), {})
        own = [change["id"] for change in person.made]
        assert [entry["id"] for entry in log if entry["id"] in own] == own
    ink = json.loads(owner.request("GET", f"/api/drawings/{owner.drawing}/export/json").content)["strokes"]
    assert [(stroke["id"], stroke["x"][0]) for stroke in ink] == fold(log)
    assert result["strokes"] == [stroke["id"] for stroke in ink]
    assert owner.api("GET")["strokes"] == len(ink)
