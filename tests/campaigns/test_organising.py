import csv
import io
import json

import pytest
from django.test import Client
from rest_framework.test import APIClient

from annotation.campaigns import cases, results
from annotation.campaigns.models import Campaign, Ink, Task, Vote
from recognition import InkError
from recognition.ink.validate import clean
from sketchweb.accounts.models import User
from tests.campaigns.cast import BENT, ROUND, UNUSABLE, Organiser, Person, elbow, lines, number_of, ok

PAGES = ["", "tasks/", "tasks/?state=undecided", "people/", "links/", "settings/", "preview/"]


@pytest.fixture
def split(running):
    """Five have voted: all agree on the first stroke, and the last two differ on the second."""
    campaign = running(2)
    for place, person in enumerate(campaign.people(5)):
        person.finish(lambda task, late=place >= 3: ROUND if late and number_of(task) else BENT)
    assert campaign.states() == ["accepted", "undecided"]
    return campaign


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_defaults_are_five_voters_80_per_cent_and_invitations(olga):
    made = Organiser(olga).get()
    assert (made["voters"], made["threshold"], made["access"], made["status"]) == (5, 80, "invitation", "draft")


def test_changing_the_rule_recomputes_and_leaves_the_votes_alone(split):
    raw = list(Vote.objects.values())
    for change, states in [
        ({"threshold": 60}, ["accepted", "accepted"]),
        ({"threshold": 80, "voters": 6}, ["open", "open"]),
        ({"voters": 3}, ["accepted", "accepted"]),
        ({"voters": 5}, ["accepted", "undecided"]),
    ]:
        split.set(**change)
        assert split.states() == states
    assert list(Vote.objects.values()) == raw
    assert split.get("/events")["results"][0]["text"] == "Changed voters from 3 to 5."


def test_a_recomputation_that_was_cut_short_is_finished_by_the_next_reader(split, monkeypatch):
    with monkeypatch.context() as crashed:
        crashed.setattr(results, "catch_up", lambda _: None)
        split.set(threshold=60)
    assert Task.objects.filter(state="accepted").count() == 1
    assert len(split.accepted()) == 2


def test_excluding_somebody_reopens_their_tasks_and_can_be_taken_back(split):
    split.stand(5, "excluded")
    assert split.states() == ["open", "open"]
    split.people(1)[0].finish()
    assert split.states() == ["accepted", "accepted"]
    split.stand(5, "normal")
    assert split.states() == ["accepted", "undecided"]


def test_more_votes_go_to_the_undecided_alone(split):
    assert ok(split.client.post(f"{split.api}/more-votes", {"count": 5})) == {"reopened": 1}
    assert split.states() == ["accepted", "open"]
    assert [person.finish()["answered"] for person in split.people(6)] == [1, 1, 1, 1, 1, 0]
    assert split.states() == ["accepted", "accepted"]


def test_an_overruling_is_recorded_as_such_and_outlasts_a_new_rule(split):
    detail = split.put(1, "ruling", ROUND, reason="It is an arc.")
    assert (detail["state"], detail["decided_by"], detail["voters_say"]) == ("accepted", "organiser", "undecided")
    event = split.get("/events")["results"][0]
    assert event["user"] == "olga"
    assert event["text"] == "Overruled a result: undecided became accepted. It is an arc."
    split.set(threshold=60)
    assert [(d["decided_by"], d["strokes"][0]["corners"]) for d in split.accepted()] == [
        ("consensus", [0.5]),
        ("organiser", []),
    ]
    assert split.put(1, "ruling", None)["result"] == BENT
    assert split.put(0, "ruling", UNUSABLE)["state"] == "unusable"
    assert len(split.accepted()) == split.get("/report")["overruled"] == 1


def test_the_report_and_each_persons_agreement(split):
    split.set(threshold=60)
    report = split.get("/report")
    assert (report["accepted"], report["votes_counted"], report["votes_wanted"]) == (2, 10, 0)
    # Two places, with 5 of 5 and 3 of 5 for a corner: 1 - 9 * 3 / 32.
    assert report["alpha"]["points"] == pytest.approx(5 / 32)
    assert [person["agreement"] for person in split.get("/contributors")["results"]] == [1, 1, 1, 0.5, 0.5]


def test_the_export_is_a_corpus_file_and_what_is_left_out_is_kept(split):
    [document] = split.accepted()
    assert clean(document)["domain"] == "shapes"
    assert document["strokes"] == [
        elbow(0)
        | {"corners": [0.5], "tangents": []}
        | {"primitives": [{"kind": "line", "start": 0, "end": 0.5}, {"kind": "line", "start": 0.5, "end": 1}]}
    ]
    everything = [json.loads(line) for line in split.export("ink.jsonl").splitlines()]
    assert [one["tasks"][0]["state"] for one in everything] == ["accepted", "undecided"]
    assert len(table(split.export("votes.csv"))) == 10


def test_tables_are_safe_in_a_spreadsheet_and_only_payment_names_people(olga):
    campaign = Organiser(olga, kind="text", voters=1, access="platform")
    ok(campaign.upload({"a.json": lines([{"id": "@ink", "strokes": [elbow()]}])}))
    Person(campaign.set(status="open")["link"], participant="-pid7").finish({"text": '=SUM(A1), "é"'})
    [vote] = table(campaign.export("votes.csv"))
    assert (vote["ink"], vote["text"], vote["status"]) == ("'@ink", '\'=SUM(A1), "é"', "counted")
    [person] = table(campaign.export("contributors.csv"))
    assert (person["participant"], person["tasks"]) == ("'-pid7", "1")
    assert {"minutes", "gold_accuracy"} <= set(person)
    assert not any("pid7" in campaign.export(name) for name in ("votes.csv", "accepted.jsonl", "ink.jsonl"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"threshold": 50}, "threshold"),
        ({"threshold": 0.8}, "threshold"),
        ({"voters": 0}, "voters"),
        ({"quota": 0}, "quota"),
        ({"return_url": "javascript:alert(1)"}, "return_url"),
        ({"shapes": ["blob"]}, "The templates are"),
        ({"rounds": 1, "shapes": []}, "at least one shape"),
        ({"labelling": False}, "nothing to do"),
        ({"kind": "text"}, "cannot change"),
        ({"status": "draft"}, "Pause it instead"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(running, settings, cause):
    campaign = running()
    before = campaign.get()
    refused = campaign.client.patch(campaign.api, settings)
    assert refused.status_code in (400, 409)
    assert cause in refused.json()["detail"]
    assert campaign.get() == before


def test_an_empty_campaign_does_not_open(olga):
    campaign = Organiser(olga)
    assert "Add ink" in campaign.client.patch(campaign.api, {"status": "open"}).json()["detail"]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def test_only_organisers_make_campaigns(db):
    guest, member = User.objects.create_user("guest", is_guest=True), User.objects.create_user("member")
    for user in (None, guest, member):
        client = APIClient()
        client.force_authenticate(user)
        assert client.post("/api/campaigns", {"title": "Mine"}).status_code in (401, 403)
    assert signed_in(guest).get("/campaigns/new/").url.startswith("/accounts/login/")
    refused = signed_in(member).get("/campaigns/")
    assert refused.status_code == 403
    assert "group Organisers" in refused.content.decode()


def test_a_campaign_is_hidden_from_other_organisers(running, organiser_named):
    campaign = running()
    task = campaign.tasks()[0]["id"]
    other = Organiser(organiser_named("otto"))
    assert [one["id"] for one in ok(other.client.get("/api/campaigns"))["results"]] == [other.id]
    for path in ("", "/report", "/preview", "/tasks", "/contributors", "/invitations", "/events", "/exports/votes.csv"):
        assert other.client.get(campaign.api + path).status_code == 404
    assert other.client.delete(campaign.api).status_code == 404
    assert other.client.put(f"{other.api}/tasks/{task}/gold", {"answer": BENT}).status_code == 404
    browser = signed_in(other.user)
    assert {browser.get(f"/campaigns/{campaign.id}/{page}").status_code for page in PAGES} == {404}
    assert browser.get(f"/campaigns/{other.id}/tasks/{task}/").status_code == 404


def test_every_page_shows_and_users_words_stay_text(split):
    mark = "<img src=x>"
    split.set(title=mark, instructions=mark, consent=mark)
    ok(split.client.post(f"{split.api}/invitations", {"names": [mark]}))
    task = split.put(1, "ruling", ROUND, reason=mark)["id"]
    Ink.objects.update(name=mark)
    browser = signed_in(split.user)
    for page in ["../", *PAGES, f"tasks/{task}/"]:
        shown = browser.get("/campaigns/" if page == "../" else f"/campaigns/{split.id}/{page}")
        assert shown.status_code == 200
        assert mark not in shown.content.decode()
        assert "&lt;img src=x&gt;" in shown.content.decode()


def test_deleting_a_campaign_leaves_nothing(split):
    ok(split.client.delete(split.api))
    assert not (Ink.objects.exists() or Vote.objects.exists())


def test_a_case_is_sent_labelled_and_withdrawn(running):
    organiser = running(voters=1)
    campaign = Campaign.objects.get()
    document = {"writer": "w1", "strokes": [elbow(0), elbow(5), elbow(6)]}
    assert [cases.send_case(campaign, "case-1", document, [0, 2]) for _ in range(2)] == [2, 0]
    organiser.people(1)[0].finish()
    assert [d.get("case") for d in cases.accepted_results(campaign)] == [None, "case-1", "case-1"]

    organiser.put(1, "gold", ROUND)
    organiser.set(status="closed")
    assert cases.withdraw_case("case-1") == 2
    assert [d.get("case") for d in cases.accepted_results(campaign)] == [None]
    assert (Ink.objects.count(), Vote.objects.count()) == (1, 1)
    assert organiser.get("/contributors/1")["answered"] == 3
    with pytest.raises(InkError, match="closed"):
        cases.send_case(campaign, "case-2", document)
