import io
import json
import zipfile

import pytest

from annotation.campaigns import uploads
from annotation.campaigns.models import Ink
from tests.campaigns.cast import Organiser, elbow, lines, ok

INKML = b'<ink xmlns="http://www.w3.org/2003/InkML"><trace>0 0, 0 9, 9 9</trace><trace>5 5</trace></ink>'
NOTEBOOK = b'<xournal><page height="9"><layer><stroke>0 0 4 4 8 0</stroke></layer></page></xournal>'


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.fixture
def campaign(olga):
    return Organiser(olga)


def test_a_zip_as_a_file_manager_makes_it(campaign):
    files = {
        "ink/": b"",
        "ink/13-4-14.inkml": INKML,
        "ink/notes.xopp": zipped({"content.xml": NOTEBOOK}),
        "ink/README.txt": b"Hello",
        "ink/.DS_Store": b"\0",
        "__MACOSX/ink/._13-4-14.inkml": b"\0",
    }
    added = ok(campaign.upload({"ink.zip": zipped(files)}))
    assert added["tasks"] == 2
    dot, readme = added["notes"]
    assert "13-4-14.inkml" in dot and "dot" in dot
    assert readme.startswith("ink/README.txt: ")
    assert Ink.objects.get(name="ink/13-4-14#0").writer == "13"


def test_a_zipped_notebook_is_one_file(campaign):
    assert ok(campaign.upload({"notes.xopp": zipped({"content.xml": NOTEBOOK, "mimetype": b"x"})})) == {
        "tasks": 1,
        "notes": [],
    }


def test_the_same_ink_is_not_added_twice(campaign):
    ok(campaign.upload({"a.json": lines([{"strokes": [elbow(1)]}])}))
    added = ok(campaign.upload({"b.json": lines([{"strokes": [elbow(1), elbow(2)]}])}))
    assert added == {"tasks": 1, "notes": ["1 already in the campaign was not added again."]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "photo"),
        (zipped({}), "no files"),
        (zipped({"a.inkml": INKML})[:-9], "damaged zip"),
        (lines([{"strokes": [{"x": [1, 1], "y": [2, 2]}]}]), "no stroke longer than a dot"),
    ],
)
def test_an_upload_with_no_ink_says_why(campaign, data, cause):
    refused = campaign.upload({"upload": data})
    assert refused.status_code == 400
    assert cause in refused.json()["detail"]


def test_a_zip_that_unpacks_past_the_limit_is_refused_whole(campaign, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED_BYTES", 2**20)
    assert campaign.upload({"ink.zip": zipped({"a.inkml": INKML, "b": bytes(2**20)})}).status_code == 413
    assert not Ink.objects.exists()


def test_too_many_loose_files_are_told_to_be_zipped(campaign):
    assert "Zip them" in campaign.upload({f"{n}.inkml": INKML for n in range(101)}).json()["detail"]


def test_bare_ink_is_one_symbol_once_its_domain_is_known(olga):
    campaign = Organiser(olga, kind="symbol")
    assert "Choose a domain" in campaign.upload({"a.inkml": INKML}).json()["detail"]
    campaign.set(domain="circuit")
    assert ok(campaign.upload({"a.inkml": INKML}))["tasks"] == 1
    assert "nand" in campaign.get("/preview")[0]["choices"]


def test_an_upload_that_a_worker_starts_again_counts_what_it_had_added(campaign):
    first, whole = (lines({"strokes": [elbow(n)]} for n in range(count)) for count in (2, 3))
    ok(campaign.upload({"ink.jsonl": first}))
    answer = uploads.add_joined(whole, campaign.id, [("ink.jsonl", len(whole))], tasks_before=0)
    assert json.loads(answer) == {"tasks": 3, "notes": []}
