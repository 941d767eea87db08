import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from recognition.formats import exports_for
from recognition.training.compose.examples import EXAMPLES
from sketchweb.drawings import library
from sketchweb.drawings.models import Drawing
from sketchweb.jobs import dispatch
from sketchweb.jobs.models import Task, TaskPart
from tests.clients import Visitor, add, box, edit

INKML = b'<ink xmlns="http://www.w3.org/2003/InkML"><trace xml:id="a b">0 0, 90 0, 90 50, 0 50, 0 0</trace></ink>'


def upload(api, data, name="sketch.json"):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return api.post("/api/import", {"file": SimpleUploadedFile(name, data)}, format="multipart")


def imported(api, data, name="sketch.json"):
    response = upload(api, data, name)
    assert response.status_code == 201, response.content
    return f"/api/drawings/{response.json()['drawings'][0]['id']}"


def titles(api, **query):
    return [drawing["title"] for drawing in api.get("/api/drawings", query).json()["results"]]


def test_anyone_can_have_a_file_recognised_and_nothing_is_kept(inline_jobs):
    stranger = Client(enforce_csrf_checks=True)
    # This is the type that curl gives any body.
    result = stranger.post("/api/recognize?domain=shapes", INKML, "application/x-www-form-urlencoded").json()
    assert (result["domain"], len(result["strokes"][0]["primitives"])) == ("shapes", 4)
    picture = stranger.post("/api/recognize?to=svg", {"file": SimpleUploadedFile("a.inkml", INKML)})
    assert (picture["Content-Type"], b"<svg" in picture.content) == ("image/svg+xml", True)
    assert not any(model.objects.exists() for model in (Task, TaskPart, Drawing))


def test_several_documents_give_one_result_a_line(either_server):
    lines = "\n".join(json.dumps({"id": str(n), "strokes": [box()] * n}) for n in (0, 1))
    response = Visitor(either_server).request("POST", "/api/recognize", data=lines)
    assert [json.loads(line)["id"] for line in response.text.splitlines()] == ["0", "1"]


@pytest.mark.parametrize(
    ("query", "data", "cause"),
    [
        ("", b"", "empty"),
        ("", b"\x89PNG....", "picture, which has no pen strokes"),
        ("", b'{"strokes": [{"x": [1, 2], "y": [1]}]}', "unequal"),
        ("", b'{"domain": "poem", "strokes": []}', "no domain 'poem'"),
        ("", b'<!DOCTYPE ink [<!ENTITY a "1 1">]><ink><trace>&a;</trace></ink>', "ntit"),
        ("", gzip.compress(b" " * 26 * 2**20), "25 MB"),
        ("?to=gif", INKML, "not a valid choice"),
        ("?to=verilog&domain=flowchart", INKML, "needs the domain circuit"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(inline_jobs, client, query, data, cause):
    response = client.post(f"/api/recognize{query}", data, "application/octet-stream")
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_an_upload_past_the_limit_is_refused_before_it_is_read(server):
    response = Visitor(server).request("POST", "/api/import", files={"file": b" " * 26 * 2**20})
    assert (response.status_code, response.json()["detail"]) == (413, "The upload is larger than the limit of 25 MB.")


def test_with_no_worker_the_ink_can_still_be_had(api):
    path = imported(api, {"strokes": [box(stroke_id="a")]})
    assert api.get(f"{path}/export/json").json()["strokes"] == [box(stroke_id="a")]
    for response in (api.get(f"{path}/export/svg"), api.post("/api/recognize", INKML, content_type="text/xml")):
        assert (response.status_code, response.json()["detail"][:18]) == (503, "No worker is alive")


def test_an_import_keeps_its_corrections_whatever_its_ids(inline_jobs, api):
    said = {"id": "my choice", "type": "symbol", "strokes": ["the box"], "kind": "data"}
    path = imported(
        api, {"domain": "flowchart", "strokes": [box(stroke_id="the box")], "corrections": [said]}, "é.json"
    )
    assert api.get(path).json()["title"] == "é"
    assert [symbol["kind"] for symbol in api.get(f"{path}/export/json").json()["symbols"]] == ["data"]


@pytest.mark.parametrize("media_type", ["application/json", "application/x-www-form-urlencoded"])
def test_a_page_may_send_a_file_as_the_body(alice, media_type):
    browser = Client(enforce_csrf_checks=True, headers={"X-CSRFToken": "a" * 32})
    browser.force_login(alice)
    browser.cookies["csrftoken"] = "a" * 32
    assert browser.post("/api/import", INKML, media_type).json()["drawings"][0]["strokes"] == 1


def test_an_import_says_what_was_left_out(api):
    pen = {"type": "freedraw", "x": 0, "y": 0, "points": [[0, 0], [9, 9]]}
    answer = upload(api, {"type": "excalidraw", "elements": [pen, {"type": "image"}]}).json()
    assert answer["drawings"][0]["strokes"] == 1
    assert "image" in answer["left_out"][0]


def test_an_import_that_fails_halfway_leaves_nothing(api):
    assert upload(api, [{"strokes": [box()]}, {"strokes": [], "domain": "poem"}]).status_code == 400
    assert not Drawing.objects.exists()


@pytest.mark.parametrize("name", ["json", "inkml"])
def test_ink_comes_back_with_its_labels(inline_jobs, api, name):
    def symbols(path):
        result = api.get(f"{path}/export/json").json()
        return sorted((symbol["strokes"], symbol["kind"], symbol.get("text")) for symbol in result["symbols"])

    first = imported(api, EXAMPLES["flowchart"]())
    assert symbols(imported(api, api.get(f"{first}/export/{name}").content)) == symbols(first)


def test_every_export_of_an_automaton_is_served_under_the_drawings_name(inline_jobs, api):
    path = imported(api, EXAMPLES["automaton"]())
    api.patch(path, {"title": 'a<b & "c"\r\n'})
    for export in exports_for("automaton"):
        response = api.get(f"{path}/export/{export.name}")
        assert response.status_code == 200, response.content
        assert response["Content-Disposition"] == f'attachment; filename="ab-c{export.suffix}"'


def test_an_automaton_runs_and_plain_shapes_do_not(inline_jobs, api):
    path = imported(api, EXAMPLES["automaton"]())
    letter = api.get(f"{path}/export/json").json()["automaton"]["alphabet"][0]
    assert [step["read"] for step in api.post(f"{path}/run", {"word": letter}).json()["steps"]] == [None, letter]
    assert api.post(f"{path}/run", {"regex": "(("}).status_code == 400
    api.post(f"{path}/edits", {"edits": [edit("domain", domain="shapes")]})
    assert "no diagram" in api.post(f"{path}/run", {"word": ""}).json()["detail"]


def test_a_stored_drawing_of_shapes_exports_its_strokes_joined(inline_jobs, api):
    strokes = [{"x": [0, 100, 196], "y": [0, 0, 0]}, {"x": [200, 200, 200], "y": [5, 80, 150]}]
    path = imported(api, {"domain": "shapes", "strokes": strokes})
    first, second = (s["primitives"][0]["geometry"] for s in api.get(f"{path}/export/json").json()["strokes"])
    assert first["to"] == second["from"] == [200, 0]


def test_a_circuit_runs_as_its_truth_table_says(inline_jobs, api):
    path = imported(api, EXAMPLES["circuit"]())
    logic = api.get(f"{path}/export/json").json()["logic"]
    answer = api.post(f"{path}/run", {"inputs": dict.fromkeys(logic["inputs"], 1)}).json()
    assert answer["outputs"] == {name: int(rows[-1]) for name, rows in logic["outputs"].items()}


def test_the_gallery_finds_drawings_by_their_words(inline_jobs, api, client, alice, bob):
    label = {"id": "c", "type": "label", "strokes": [], "at": [0, 0], "text": "Größe\nof 50%"}
    for owner in (alice, bob):
        library.create(owner, "Éclair plan", {"strokes": [box()], "corrections": [label]})
    library.create(alice, "Other")
    for query in ("éclair", "GRÖSSE", "plan 50%", "%"):
        assert titles(api, q=query) == ["Éclair plan"]
    assert titles(api, q="plan missing") == titles(api, q="_") == []
    client.force_login(alice)
    assert [entry["title"] for entry in client.get("/drawings/?q=größe").context["page"]] == ["Éclair plan"]


def test_a_drawing_is_renamed_binned_restored_and_deleted(api, drawing):
    path = f"/api/drawings/{drawing.pk}"
    api.patch(path, {"title": "Neu", "binned": True, "revision": 9})
    assert (titles(api), titles(api, binned=True, q="neu")) == ([], ["Neu"])
    assert api.post(f"{path}/edits", {"edits": [add(box())]}).status_code == 404
    assert api.patch(path, {"binned": False}).json()["revision"] == 0
    assert titles(api) == ["Neu"]
    assert api.patch(path, {"title": "x" * 201}).json()["detail"].startswith("title: ")
    assert (api.delete(path).status_code, api.get(path).status_code) == (204, 404)


def test_a_copy_has_the_ink_as_it_stands_and_no_links(api, drawing):
    path = f"/api/drawings/{drawing.pk}"
    changes = [add(box(stroke_id="a"), box(stroke_id="b")), edit("move", strokes=["a"], dx=5, dy=0)]
    api.post(f"{path}/edits", {"edits": [*changes, edit("erase", strokes=["b"])]})
    api.post(f"{path}/links", {"role": "edit"})
    copy = f"/api/drawings/{api.post(f'{path}/duplicate').json()['id']}"
    assert [entry["strokes"] for entry in api.get(f"{copy}/edits").json()["edits"]] == [[box(5, stroke_id="a")]]
    assert api.get(f"{copy}/links").json() == []


def test_links_use_the_public_address_and_stop_working_in_the_bin(api, drawing, client, settings):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    url = api.post(f"/api/drawings/{drawing.pk}/links", {"role": "view"}).json()["url"]
    assert url.startswith("http://192.168.1.20:8000/s/")
    page = client.get(url.removeprefix(settings.PUBLIC_URL), follow=True)
    assert page.context["role"] == "view"
    Drawing.objects.update(binned=True)
    assert client.get(drawing.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[" * 40 + "]" * 40, "32 levels"),
        ("[" * 10**5, "32 levels"),
        ('{"title": "\\ud800"}', "surrogate"),
        ("{", "not JSON"),
    ],
    ids=range(4),
)
def test_bad_json_is_refused_with_the_cause(api, body, cause):
    response = api.post("/api/drawings", body, content_type="application/json")
    assert (response.status_code, cause in response.json()["detail"]) == (400, True)


def test_health_needs_a_worker(db, client):
    assert not dispatch.backend().ready()
    response = client.get("/healthz")
    assert (response.status_code, response.json()) == (503, {"storage": True, "recognition": False})
