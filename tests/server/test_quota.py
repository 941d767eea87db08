"""What one visitor may cost in storage."""

import gzip
import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from sketchweb import housekeeping
from sketchweb.accounts.models import User
from sketchweb.drawings import library, log, quota
from sketchweb.drawings.models import Drawing, Edit
from tests.clients import add, box, edit
from tests.server.test_api import upload
from tests.server.test_log import dots


@pytest.fixture
def one_megabyte(settings):
    settings.ACCOUNT_MEGABYTES = settings.GUEST_MEGABYTES = 1


def test_a_full_account_is_told_the_limit_by_every_way_in_and_can_make_room(one_megabyte, api, alice):
    path = f"/api/drawings/{library.create(alice, document={'strokes': dots(600)}).pk}"
    more = [box() for _ in range(300)]
    refused = [
        api.post(f"{path}/duplicate"),
        api.post(f"{path}/edits", {"edits": [add(*more)]}),
        upload(api, {"strokes": more}),
    ]
    for response in refused:
        assert (response.status_code, "may take 1 MB" in response.json()["detail"]) == (413, True)
    assert [drawing.stroke_count for drawing in Drawing.objects.all()] == [600]
    assert api.post(f"{path}/edits", {"edits": [edit("erase", strokes=["d0"])]}).status_code == 200

    api.patch(path, {"binned": True})
    assert upload(api, {"strokes": more}).status_code == 413
    api.delete(path)
    assert upload(api, {"strokes": more}).status_code == 201


def test_a_small_upload_that_unpacks_past_a_guests_quota_stores_nothing(one_megabyte, client, db):
    client.get("/")
    packed = gzip.compress((json.dumps({"strokes": [{"x": [0], "y": [0]}] * 500}) + "\n").encode() * 14)
    response = client.post("/api/import", packed, "application/octet-stream")
    assert (response.status_code, "Sign up, or delete" in response.json()["detail"]) == (413, True)
    assert not Edit.objects.exists()


def test_what_an_editor_adds_counts_against_the_owner(api, alice, bob):
    drawing = library.create(bob)
    drawing.links.create(role="edit").members.create(user=alice)
    before = quota.used(bob)
    api.post(f"/api/drawings/{drawing.pk}/edits", {"edits": [add(box())]})
    assert (quota.used(alice), quota.used(bob) > before) == (0, True)


def test_an_import_is_written_in_short_transactions(transactional_db, alice, monkeypatch):
    append, sizes = log.append, []

    def counted(drawing_id, author_id, changes):
        assert len(connection.atomic_blocks) == 1, "no transaction spans the batches"
        sizes.append(sum(len(change["strokes"]) for change in changes))
        return append(drawing_id, author_id, changes)

    monkeypatch.setattr(log, "append", counted)
    library.create(alice, document={"strokes": dots(1500)})
    assert (sum(sizes), max(sizes) <= 300) == (1500, True)


def test_only_old_guests_with_nothing_to_lose_are_dropped(alice, drawing):
    guests = {}
    for name in ("empty", "new", "drew", "named", "shared", "invited"):
        Client().get("/")
        guests[name] = User.objects.latest("pk")
    library.commit(guests["drew"].drawings.get().pk, guests["drew"].pk, [add(box())])
    guests["named"].drawings.update(title="Plans")
    guests["shared"].drawings.get().links.create(role="view")
    library.create(alice).links.create(role="view").members.create(user=guests["invited"])
    long_ago = timezone.now() - housekeeping.EMPTY_GUEST_AGE - timedelta(days=1)
    User.objects.exclude(pk=guests["new"].pk).update(date_joined=long_ago)
    Drawing.objects.update(created=long_ago)

    housekeeping.clean_up()
    assert set(User.objects.all()) == {alice, *guests.values()} - {guests["empty"]}
