"""What the first release stored opens whole. first_release/write.py had that release write these files."""

import gzip
import json
import re
import zipfile
from pathlib import Path

import pytest
import requests

from recognition.model import bundle_version
from tests.clients import add, box
from tests.processes import PATIENCE, Server

FILES = Path(__file__).parent / "first_release"


@pytest.fixture(scope="module", params=["sqlite-folder", "sqlite-backup", "postgresql-backup"])
def upgraded(request, tmp_path_factory):
    engine, _, kind = request.param.partition("-")
    settings = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if engine == "postgresql" else {}
    server = Server(tmp_path_factory.mktemp("old"), SKETCHWEB_JOB_PROCESSES=1, SKETCHWEB_JOB_SECONDS=60, **settings)
    if kind == "folder":
        with zipfile.ZipFile(FILES / f"{request.param}.zip") as packed:
            packed.extractall(server.data)
    else:
        server.manage("restore", FILES / f"{request.param}.zip")
    server.old = json.loads((FILES / f"{engine}.json").read_text())
    with server:
        yield server
        assert "Traceback" not in server.log


def ask(server, who, path, body=None):
    """With the cookie that the first release gave this person, or Ann's token if there is a body."""
    with requests.Session() as http:
        http.trust_env = False
        key = {"headers": {"Authorization": f"Token {server.old['token']}"}} if body else {}
        options = {"json": body, "timeout": PATIENCE, **(key or {"cookies": server.old["cookies"][who]})}
        response = http.request("POST" if body else "GET", server.url + path, **options)
    assert response.ok, (path, response.text)
    return response


def within(old, new):
    """The parts of `new` that `old` has too, since an answer may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        # A drawing that was behind its ink may have been recognised since the server started.
        return {key: value if key == "recognised_as" else within(value, new.get(key)) for key, value in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [within(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_everybody_is_still_signed_in_and_gets_the_answers_that_they_got(upgraded):
    for who, answers in upgraded.old["same"].items():
        for path, old in answers.items():
            new = ask(upgraded, who, path).content.decode().replace(upgraded.url, "http://testserver")
            if path.endswith(".csv"):
                assert new == old
            else:
                old, new = ([json.loads(line) for line in text.splitlines()] for text in (old, new))
                assert within(old, new) == old, path


def test_what_was_erased_then_is_withheld_now(upgraded):
    path = f"{upgraded.old['chart']}/edits"
    assert '"text":"rubbed-out"' in ask(upgraded, "ann", path).text
    seen = ask(upgraded, "guest", path)
    assert '"text":"rubbed-out"' not in seen.text
    assert [[stroke["id"] for stroke in e["strokes"]] for e in seen.json()["edits"] if e["op"] == "add"] == [["a", "b"]]


def test_the_promoted_model_is_visibly_retired_and_its_dataset_is_kept(upgraded):
    note = f"retired model {upgraded.old['model']}"
    assert note in upgraded.log and note in ask(upgraded, "tom", "/review/models/").text
    assert "Retired" in ask(upgraded, "tom", "/review/runs/1/").text
    page = ask(upgraded, "tom", "/review/datasets/").text
    assert "/review/datasets/1/train/" in page
    packed = ask(upgraded, "tom", re.search(r"/review/datasets/1/training\S+gz", page)[0]).content
    assert "connection" in [symbol["kind"] for symbol in json.loads(gzip.decompress(packed))["symbols"]]
    assert "Still open" in ask(upgraded, "tom", "/review/cases/2/").text


def test_old_drawings_are_recognised_run_and_drawn_on(upgraded):
    chart, machine, verdicts = (upgraded.old[key] for key in ("chart", "machine", "verdicts"))
    result = ask(upgraded, "ann", f"{chart}/export/json").json()
    assert (result["model"], result["strokes"][1]["x"][0]) == (bundle_version(), 12.5)
    assert {"fetch", "data"} <= {symbol.get(key) for symbol in result["symbols"] for key in ("text", "kind")}
    assert set(verdicts.values()) == {True, False}
    assert {
        word: ask(upgraded, "ann", f"{machine}/run", {"word": word}).json()["accepted"] for word in verdicts
    } == verdicts
    ask(upgraded, "ann", f"{chart}/edits", {"edits": [add(box(0, 600))]})
    assert len(ask(upgraded, "ann", f"{chart}/export/json").json()["strokes"]) == 3
