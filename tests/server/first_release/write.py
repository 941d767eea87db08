"""Writes this folder's files with the first release. Run it in a checkout of fd96bb1: `python PATH/write.py`.

With DATABASE_URL naming an empty PostgreSQL database it writes that kind's backup instead. All ink is generated.
"""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import django

HERE, DATA = Path(__file__).resolve().parent, Path(tempfile.mkdtemp())
sys.path[0] = os.getcwd()
os.environ |= {"SKETCHWEB_DATA": str(DATA), "SKETCHWEB_HOSTS": "testserver"}
os.environ["DJANGO_SETTINGS_MODULE"] = "sketchweb.settings"


def fill():
    """Everything that a user can store. Gives what a test needs to sign in, and the answers that it should get."""
    from django.contrib.sessions.models import Session
    from rest_framework.test import APIClient

    from annotation.review import datasets
    from annotation.review.models import Run
    from sketchweb.accounts.models import Token
    from sketchweb.jobs import bundles
    from tests.campaigns.cast import Organiser, elbow, lines, ok
    from tests.clients import add, box, edit
    from tests.review.conftest import accepted, person, report, sketch

    ann, tom, guest = person("ann"), person("tom", "Trainers", "Organisers"), APIClient()
    machine = ann.post("/api/import", Path("static/examples/automaton.json").read_bytes(), content_type="text/plain")
    machine = f"/api/drawings/{ok(machine)['drawings'][0]['id']}"
    chart = f"/api/drawings/{ok(ann.post('/api/drawings', {'title': 'Übung 1', 'domain': 'flowchart'}))['id']}"
    labels = [
        {"id": name, "type": "label", "strokes": [], "at": [80, top], "text": name, "owner": [stroke]}
        for name, top, stroke in [("fetch", 40, "a"), ("rubbed-out", 340, "b")]
    ]
    edits = [
        add(box(0, 0, "a"), box(0, 300, "b"), box(400, 0, "solution")),
        edit("move", strokes=["b"], dx=12.5, dy=-3),
        edit("erase", strokes=["a", "solution"]),
        edit("restore", strokes=["a"]),
        *(edit("correct", correction=label) for label in labels),
        edit("uncorrect", correction="rubbed-out"),
        edit("correct", correction={"id": "kind", "type": "symbol", "strokes": ["b"], "kind": "data"}),
    ]
    ok(ann.post(f"{chart}/edits", {"edits": edits}))
    ok(ann.patch(f"/api/drawings/{sketch(ann).pk}", {"binned": True}))
    guest.get(ok(ann.post(f"{chart}/links", {"role": "view"}))["url"])
    ok(guest.post(f"/api/drawings/{guest.get('/').url.split('/')[2]}/edits", {"edits": [add(box())]}))

    organiser = Organiser(tom.user, voters=2)
    ok(organiser.upload({"ink.jsonl": lines({"strokes": [elbow(n)]} for n in range(2))}))
    organiser.set(status="open")
    for voter in organiser.people(2):
        voter.finish()
    accepted(ann, tom)
    report(ann, sketch(ann, left=50), note="Still open")
    dataset = datasets.freeze([], tom.user)

    def answers(client, paths):
        return {path: client.get(path).getvalue().decode() for path in paths}

    drawings = [f"/api/drawings/{drawing.pk}" for drawing in ann.user.drawings.all()]
    owned = [f"{path}{part}" for path in drawings for part in ("", "/edits")]
    crowd = [
        f"{organiser.api}{part}" for part in ("", "/contributors", "/exports/votes.csv", "/exports/accepted.jsonl")
    ]
    same = {
        "ann": answers(ann, [*owned, f"{chart}/links", "/api/cases", "/api/drawings?q=fetch"]),
        "tom": answers(tom, crowd),
        "guest": answers(guest, ["/api/drawings", chart]),
    }
    words = ["", "a", "b", "ab", "ba", "0", "1", "01", "10", "11", "001"]
    verdicts = {word: ann.post(f"{machine}/run", {"word": word}).json().get("accepted") for word in words}

    # Real weights take megabytes, and an upgrade must not try to load these anyway.
    (DATA / "candidate").mkdir()
    (DATA / "candidate" / "encoder.safetensors").write_bytes(b"stands for trained weights")
    bundle = bundles.store(DATA / "candidate")
    shutil.rmtree(DATA / "candidate")
    run = Run.objects.create(dataset=dataset, status="done", base=bundles.active_version(), candidate=bundle)
    tom.post(f"/review/runs/{run.pk}/promote/")
    assert bundles.active_version() == bundle.version
    Session.objects.update(expire_date=datetime(2100, 1, 1, tzinfo=UTC))
    return {
        "cookies": {
            name: {key: cookie.value for key, cookie in client.cookies.items()}
            for name, client in zip(same, (ann, tom, guest), strict=True)
        },
        "token": Token.issue(ann.user),
        "same": same,
        "chart": chart,
        "machine": machine,
        "verdicts": {word: verdict for word, verdict in verdicts.items() if verdict is not None},
        "model": bundle.version,
    }


def main():
    from sketchweb import environment

    environment.make_data_folder()
    django.setup()
    from django.core.management import call_command
    from django.db import connection
    from django.utils.module_loading import import_string

    from sketchweb.jobs import dispatch

    class Inline(dispatch.Backend):
        def submit(self, job):
            import_string(job.function)(job.argument)

        def ready(self):
            return True

    call_command("migrate", verbosity=0)
    dispatch.use(Inline())
    expected = fill()
    (HERE / f"{connection.vendor}.json").write_text(json.dumps(expected, indent=1) + "\n")
    call_command("backup", HERE / f"{connection.vendor}-backup.zip")
    connection.close()
    if connection.vendor == "sqlite":
        with zipfile.ZipFile(HERE / "sqlite-folder.zip", "w", zipfile.ZIP_DEFLATED) as packed:
            for path in DATA.rglob("*"):
                packed.write(path, path.relative_to(DATA))
    shutil.rmtree(DATA)


if __name__ == "__main__":
    main()
