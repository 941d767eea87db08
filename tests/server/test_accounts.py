import io
import json
import re
import zipfile
from dataclasses import replace

import pytest
from django.test import Client

from sketchweb.accounts import rates
from sketchweb.accounts.models import Token, User
from sketchweb.drawings import library
from sketchweb.drawings.models import Drawing, Edit
from tests.clients import add, box
from tests.server.conftest import PASSWORD

pytestmark = pytest.mark.django_db


def draw(client):
    path = client.get("/").url
    response = client.post(f"/api/drawings/{path.split('/')[2]}/edits", {"edits": [add(box())]}, "application/json")
    assert response.status_code == 200
    return path


def sign_in(client, password=PASSWORD, **options):
    return client.post("/accounts/login/", {"username": "alice", "password": password}, **options)


@pytest.fixture
def one_window(monkeypatch):
    monkeypatch.setattr(rates, "window_of", lambda minutes: 0)


def test_a_visitor_draws_at_once_and_comes_back_to_the_same_drawing(client):
    path = draw(client)
    assert client.get("/").url == path
    assert client.get(path).context["config"]["revision"] == 1
    assert Client().get("/").url != path


def test_signing_up_keeps_a_guests_drawings(client):
    path = draw(client)
    form = {"username": "carol", "password1": PASSWORD, "password2": PASSWORD, "next": path}
    assert client.post("/accounts/signup/", form).url == path
    assert client.get(path).status_code == 200
    assert Drawing.objects.get().owner == Edit.objects.get().author == User.objects.get(is_guest=False)
    assert User.objects.count() == 1


def test_signing_in_keeps_a_guests_drawings_and_links(client, alice, bob):
    both, new = (library.create(bob).links.create(role="view") for _ in range(2))
    both.members.create(user=alice)
    path = draw(client)
    for link in (both, new):
        client.get(link.get_absolute_url())
    sign_in(client)
    assert [drawing.get_absolute_url() for drawing in alice.drawings.all()] == [path]
    assert {membership.link for membership in alice.memberships.all()} == {both, new}


def test_signing_in_takes_nothing_from_a_real_account(client, alice, bob):
    client.force_login(bob)
    draw(client)
    sign_in(client)
    assert Drawing.objects.get().owner == bob


def test_signing_in_does_not_lead_to_another_site(client, alice):
    assert sign_in(client, query_params={"next": "https://elsewhere.test/"}).url == "/drawings/"


def test_the_admins_sign_in_is_ours(client):
    assert client.post("/admin/login/?next=/admin/jobs/").url == "/accounts/login/?next=/admin/jobs/"


def test_guessing_a_password_is_stopped_but_locks_nobody_else_out(client, alice, one_window):
    for _ in range(12):
        assert sign_in(Client()).status_code == 302
    for _ in range(10):
        assert b"The limit" not in sign_in(client, "wrong").content
    assert b"The limit is 10 wrong passwords" in sign_in(client).content
    assert sign_in(client, REMOTE_ADDR="10.1.1.1").status_code == 302


def test_too_many_guests_are_told_the_limit(monkeypatch, one_window):
    assert min(rates.GUESTS.most, rates.SIGN_UPS.most) >= 3 * 300, "a lecture hall, with room to spare"
    monkeypatch.setattr(rates, "GUESTS", replace(rates.GUESTS, most=2))
    answers = [Client().get("/", REMOTE_ADDR=f"2001:db8::{n}") for n in range(3)]
    assert [answer.status_code for answer in answers] == [302, 302, 429]
    assert b"2 new guests from one address" in answers[2].content


def test_a_token_is_shown_once_is_not_stored_and_can_be_revoked(client, alice):
    client.force_login(alice)
    key = client.post("/accounts/token/").context["new_token"]
    assert key not in client.get("/accounts/").text
    assert key not in str(Token.objects.values().get())
    program = Client(headers={"Authorization": f"Token {key}"})
    assert program.get("/api/drawings").status_code == 200
    client.post("/accounts/token/", {"revoke": "1"})
    assert program.get("/api/drawings").status_code == 401


def test_a_cookie_alone_changes_nothing(alice):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(alice)
    assert [browser.post(path).status_code for path in ("/api/drawings", "/drawings/new/")] == [403, 403]


def test_signing_up_in_another_tab_leaves_this_one_working(alice):
    browser = Client(enforce_csrf_checks=True)
    tab = browser.get("/", follow=True).context["config"]

    def rename():
        return browser.patch(tab["api"], {"title": "Mine"}, "application/json", headers={"X-CSRFToken": tab["csrf"]})

    form = {"username": "carol", "password1": PASSWORD, "password2": PASSWORD, "csrfmiddlewaretoken": tab["csrf"]}
    assert browser.post("/accounts/signup/", form).status_code == 302
    assert rename().json()["title"] == "Mine"
    sign_in(browser, headers={"X-CSRFToken": tab["csrf"]})
    assert rename().json()["detail"].startswith("You have signed in or out since")


@pytest.mark.parametrize("first_page", ["/accounts/login/", "/"], ids=["as nobody", "as a guest"])
def test_a_signed_out_owner_is_told_to_sign_in_and_returns_to_the_drawing(client, drawing, first_page):
    client.get(first_page)
    path = drawing.get_absolute_url()
    page = client.get(path, follow=True)
    assert re.search("[Ss]ign in to open", page.text)
    assert f"/accounts/login/?next={path}" in page.text + str(page.redirect_chain)
    assert sign_in(client, query_params={"next": path}, follow=True).context["config"]["role"] == "owner"


def test_a_drawing_opened_by_a_link_is_listed_as_shared_while_the_link_stands(client, alice, bob):
    def shared():
        return [(each["title"], each["role"]) for each in client.get("/drawings/?shared=1").context["page"]]

    client.force_login(alice)
    left, revoked, binned, own = (
        library.create(owner, title).links.create(role="view")
        for owner, title in [(bob, "Left"), (bob, "Revoked"), (bob, "Binned"), (alice, "Own")]
    )
    library.create(bob, "Never opened").links.create(role="view")
    for link in (left, revoked, binned, own, left.drawing.links.create(role="edit")):
        client.get(link.get_absolute_url())
    assert sorted(shared()) == [("Binned", "view"), ("Left", "edit"), ("Revoked", "view")]
    assert "Shared with me (3)" in client.get("/drawings/").text
    assert client.get("/api/drawings?shared=true&q=left").json()["count"] == 1
    client.post(f"/d/{left.drawing_id}/leave/")
    revoked.delete()
    Drawing.objects.filter(title="Binned").update(binned=True)
    assert shared() == []


def test_everything_can_be_downloaded(client, alice, bob):
    for owner, title in [(alice, "../Plan"), (alice, "../Plan"), (alice, "Old"), (bob, "His")]:
        library.create(owner, title, {"strokes": [box(stroke_id="a")]})
    Drawing.objects.filter(title="Old").update(binned=True)
    client.force_login(alice)
    packed = zipfile.ZipFile(io.BytesIO(client.get("/api/archive").getvalue()))
    assert sorted(re.sub(r"-[-\w]{36}", "", name) for name in packed.namelist()) == ["bin/old.json", *["plan.json"] * 2]
    assert all(json.loads(packed.read(name))["strokes"] == [box(stroke_id="a")] for name in packed.namelist())


def test_deleting_an_account_needs_its_password_and_takes_its_drawings(client, alice):
    client.force_login(alice)
    draw(client)
    assert b"not your password" in client.post("/accounts/delete/", {"password": "wrong"}).content
    assert Drawing.objects.exists()
    client.post("/accounts/delete/", {"password": PASSWORD})
    assert not any(model.objects.exists() for model in (User, Drawing, Edit))


def test_a_guest_can_delete_everything_too(client):
    draw(client)
    client.get("/accounts/delete/")
    assert User.objects.exists()
    client.post("/accounts/delete/")
    assert not User.objects.exists()
