"""What is erased goes to nobody but its author and the owner, and an undo still brings it back for everyone."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rest_framework.test import APIClient

from sketchweb.accounts.models import Token
from sketchweb.drawings import library, log
from sketchweb.drawings.edits import clean_edit
from sketchweb.drawings.visibility import Reader
from tests.clients import Visitor, add, box, edit
from tests.processes import until

SECRETS = ("31415.", "Solution", "Answer", "Reading", "Draft")
INK = box(31415, stroke_id="ink")
NODE = {"id": "node", "kind": "process", "box": [0, 200, 90, 250], "text": "Answer"}


def say(name, **correction):
    return edit("correct", correction={"id": name, "strokes": [], **correction})


def writing():
    return [
        edit("add", strokes=[box(stroke_id="kept"), INK], placed=[NODE]),
        edit("resize", strokes=["node"], box=[0, 200, 31415.5, 250]),
        say("typed", type="label", at=[5, 5], text="Solution"),
        say("read", type="text", strokes=["ink"], text="Reading"),
        say("title", type="label", at=[9, 99], text="Draft"),
    ]


def rubbing_out():
    return [
        edit("erase", strokes=["ink", "node"]),
        edit("uncorrect", correction="typed"),
        say("title", type="label", at=[9, 99], text="Exercise"),
    ]


def told(text):
    return [secret for secret in SECRETS if secret in text]


class Client:
    """Folds a log as docs/protocol.md says."""

    def __init__(self):
        self.rev, self.items, self.hidden, self.corrections = 0, {}, set(), {}

    def take(self, entries):
        for entry in entries:
            assert entry["rev"] == self.rev + 1
            self.rev += 1
            brought = entry if entry["op"] == "add" else entry.get("revealed", {})
            self.items |= dict.fromkeys(entry.get("withheld", ()))
            self.items |= {item["id"]: item for item in [*brought.get("strokes", ()), *brought.get("placed", ())]}
            self.corrections |= {item["id"]: item for item in brought.get("corrections", ())}
            match entry["op"]:
                case "erase":
                    self.hidden |= self.items.keys() & entry["strokes"]
                case "restore":
                    self.hidden -= set(entry["strokes"])
                case "correct":
                    self.corrections[entry["correction"]["id"]] = entry["correction"]
                case "uncorrect":
                    self.corrections.pop(entry["correction"], None)
        return self

    def shown(self):
        return {key: item for key, item in self.items.items() if key not in self.hidden}


@pytest.fixture
def visitor(bob, drawing):
    drawing.links.create(role="edit").members.create(user=bob)
    return APIClient(headers={"Authorization": f"Token {Token.issue(bob)}"})


def test_no_request_gives_a_visitor_what_was_erased(inline_jobs, api, visitor, drawing):
    path = f"/api/drawings/{drawing.pk}"
    api.post(f"{path}/edits", {"edits": writing()})
    assert told(visitor.get(f"{path}/edits").text) == list(SECRETS)
    api.post(f"{path}/edits", {"edits": rubbing_out()})

    copy = f"/api/drawings/{visitor.post(f'{path}/duplicate').json()['id']}"
    for drawing_path in (path, copy):
        for part in ("edits", "thumbnail", "export/json", "export/inkml", "export/svg"):
            response = visitor.get(f"{drawing_path}/{part}")
            assert (
                response.status_code,
                told(response.text),
                "Exercise" in response.text or part == "export/inkml",
            ) == (
                200,
                [],
                True,
            ), part
    assert visitor.get("/api/drawings", {"shared": True, "q": "solution"}).json()["count"] == 0
    assert told(api.get(f"{path}/edits").text) == list(SECRETS)


def test_an_edit_link_brings_back_only_what_its_holder_drew_or_erased(api, visitor, drawing):
    path = f"/api/drawings/{drawing.pk}/edits"
    api.post(path, {"edits": [*writing(), *rubbing_out()]})
    visitor.post(path, {"edits": [add(box(7777, stroke_id="own")), edit("erase", strokes=["kept", "ink"])]})
    api.post(path, {"edits": [edit("erase", strokes=["own"])]})
    assert "7777.0" in visitor.get(path).text
    visitor.post(path, {"edits": [edit("restore", strokes=["ink", "node", "kept", "own"])]})
    assert list(Client().take(visitor.get(path).json()["edits"]).shown()) == ["kept", "own"]
    assert told(visitor.get(path).text) == []


def test_a_socket_gets_nothing_erased_until_it_is_undone(either_server):
    owner = Visitor(either_server)
    with owner.socket() as ours:
        for change in writing():
            ours.commit(change)
        ours.expect("result", rev=5)
        for change in [*rubbing_out(), add(box(0, 400, stroke_id="sabotage:raise"))]:
            ours.commit(change)
        # The stored result may now stay one that shows the solution.
        ours.expect("status", state="failed")
        with owner.invite(either_server, "view")[0].socket() as theirs:
            theirs.expect("status")
            assert told(json.dumps(theirs.seen)) == []
            assert Client().take(theirs.log()).shown().keys() == {"kept", "sabotage:raise"}
            ours.commit(edit("erase", strokes=["sabotage:raise"]))
            theirs.expect("result", rev=10)
            assert told(json.dumps(theirs.seen)) == []

            ours.commit(edit("restore", strokes=["ink", "node"]))
            theirs.expect("result", rev=11)
            until(lambda: "ink" in theirs.expect("strokes")["strokes"], "its primitives")
            client = Client().take(theirs.log())
    assert (client.shown()["ink"], client.shown()["node"], client.corrections["read"]["text"]) == (INK, NODE, "Reading")


def test_an_undo_too_large_for_a_message_starts_the_log_again(server):
    owner, long = Visitor(server), {"x": [n / 7 for n in range(20_000)], "y": [1 / 3] * 20_000}
    names = [f"s{n}" for n in range(3)]
    adding = [add({"id": name, **long}) for name in names]
    owner.api("POST", "/edits", {"edits": [*adding, edit("erase", strokes=names)]})
    with owner.invite(server, "view")[0].socket() as theirs:
        theirs.expect("edits", more=False)
        theirs.expect("status")
        theirs.seen.clear()
        owner.api("POST", "/edits", {"edits": [edit("restore", strokes=names)]})
        theirs.expect("welcome", reset=True)
        theirs.expect("edits", more=False)
        owner.api("DELETE")
    assert Client().take(theirs.log()).shown() == {name: {"id": name, **long} for name in names}


steps = st.tuples(st.sampled_from(["add", "erase", "restore", "label", "unlabel", "read"]), st.integers(0, 2))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, min_size=6, max_size=25))
def test_a_visitor_who_reads_at_any_moments_sees_what_shows_and_nothing_else(alice, bob, script):
    drawing, client, added = library.create(alice), Client(), set()
    for action, number in [*script, ("read", 0)]:
        key = f"s{number}"
        if action == "read":
            drawing.refresh_from_db()
            text = Reader(drawing.pk, bob.pk, is_owner=False).read(client.rev).text
            client.take(json.loads(text)["edits"])
            document = log.fold(drawing.pk, drawing.revision).document()
            assert client.shown() == {stroke["id"]: stroke for stroke in document["strokes"]}
            words = {each["id"]: each["text"] for each in document["corrections"] if each["text"]}
            assert {name: client.corrections[name]["text"] for name in words} == words
            for other in range(3):
                assert f"[{other + 1}777]" not in text or f"s{other}" in client.shown()
                assert f"word{other}" not in text or f"cs{other}" in words
        elif action != "add" or key not in added:
            added |= {key} if action == "add" else set()
            change = {
                "add": add({"id": key, "x": [1000 * number + 1777], "y": [0]}) | {"id": f"add{number}"},
                "label": say(f"c{key}", type="label", strokes=[key], text=f"word{number}"),
                "unlabel": edit("uncorrect", correction=f"c{key}"),
            }.get(action, edit(action, strokes=[key]))
            log.append(drawing.pk, alice.pk, [clean_edit(change)])
