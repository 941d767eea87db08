"""Cases, a campaign and a training run on PostgreSQL, with two web processes and Celery."""

import re

import numpy as np
import pytest

from tests.campaigns.cast import lines
from tests.campaigns.live import LiveOrganiser, fetch
from tests.clients import Visitor, add, box, edit
from tests.processes import until
from tests.review.conftest import called
from tests.review.test_adapting import stroke


@pytest.fixture(scope="module")
def organiser(cluster):
    organiser = LiveOrganiser(cluster.webs[0])
    cluster.webs[0].shell(f"User.objects.filter(username={organiser.name!r}).update(is_staff=True, is_superuser=True)")
    return organiser


@pytest.fixture(scope="module")
def staff(cluster, organiser):
    """The organiser's browser, on the other web process."""
    browser = Visitor(cluster.webs[1])
    browser.request("POST", "/accounts/login/", data={"username": organiser.name, "password": organiser.password})
    return browser


def vote(cluster, organiser, campaign, answer):
    """Two platform workers answer everything, each on a web process of their own."""
    key = organiser.ask(campaign)["link"].split("/")[-2]
    for number, web in enumerate(cluster.webs):
        api = f"{web.url}/api/contribute"
        token = "Contributor " + fetch(f"{api}/links/{key}", body={"participant": f"p{number}"})["token"]
        desk = fetch(f"{api}/tasks", token, {})
        while desk["tasks"]:
            desk = fetch(f"{api}/tasks/{desk['tasks'][0]['id']}/vote", token, {"answer": answer})


def test_a_case_goes_to_the_crowd_and_back_and_is_rejected_and_withdrawn(cluster, organiser, staff):
    ann = Visitor(cluster.webs[0])
    with ann.socket() as socket:
        for change in (edit("domain", domain="flowchart"), add(box(0, 0, "a"))):
            socket.commit(change)
        socket.commit(edit("correct", correction=called("connection")))
    case = ann.api("POST", "/report", {})["id"]
    campaign = "/" + organiser.ask("", {"title": "Kinds", "kind": "symbol", "access": "platform", "voters": 2})["id"]

    def decide(action, revision, **body):
        body |= {"action": action, "revision": revision}
        return staff.request("POST", f"/api/review/{case}/decide", json=body).status_code

    assert decide("send", 0, campaign=campaign[1:]) == 200
    organiser.ask(campaign, {"status": "open"}, "PATCH")
    vote(cluster, organiser, campaign, {"kind": "decision"})
    assert "Differs" in staff.request("GET", f"/review/cases/{case}/").text
    assert [decide("accept", 2), decide("reject", 2)] == [409, 200]
    assert organiser.ask(f"{campaign}/report").items() >= {"shelved": 1, "votes_counted": 2}.items()
    assert ann.request("POST", "/accounts/delete/").ok
    assert organiser.ask(f"{campaign}/report")["tasks"] == 0
    assert [person["answered"] for person in organiser.ask(f"{campaign}/contributors")["results"]] == [1, 1]
    assert staff.request("DELETE", f"/api/campaigns{campaign}").status_code == 204


def test_a_campaigns_labels_are_learnt_by_a_celery_trainer_and_served_by_the_workers(
    cluster, organiser, staff, tmp_path
):
    turns = np.linspace(0, 6 * np.pi, 90)
    # Their writer's way to write a “k”, which no shipped model knows.
    spirals = [stroke(size * turns * np.exp(1j * turns)) for size in (1, 1.1, 1.2)]
    ink = lines({"writer": "w", "strokes": [spiral]} for spiral in spirals)
    campaign = organiser.open_campaign(ink, kind="text", access="platform", voters=2)
    vote(cluster, organiser, campaign, {"text": "k"})
    page = staff.request("POST", "/review/datasets/", data={"campaigns": campaign[1:]}).text
    assert "2 to train on, 1 held out" in page

    def recognised():
        return staff.request("POST", "/api/recognize", json={"domain": "text", "strokes": spirals[-1:]}).json()

    before = recognised()
    assert before["symbols"][0]["text"] != "k"
    queued = staff.request("POST", re.search(r"/review/datasets/\d+/train/", page)[0], data={"effort": "quick"})
    assert "No trainer is running" in queued.text
    run = queued.url.removeprefix(staff.url)
    with cluster.webs[0].worker("--queues", "training", data=tmp_path):
        until(lambda: 'id="unfinished"' not in staff.request("GET", run).text, "the run to end", 600)
    page = staff.request("GET", run).text
    assert "Passed" in page, re.findall("<li>It .*|Training failed.*", page)

    assert "is active" in staff.request("POST", f"{run}promote/").text
    candidate = re.search(r'name="version" value="(.+?)"', staff.request("GET", "/review/models/").text)[1]
    try:
        after = recognised()
        assert (after["model"], after["symbols"][0]["text"]) == (candidate, "k")
    finally:
        assert "Rolled back" in staff.request("POST", "/review/models/roll-back/", data={"version": candidate}).text
    assert recognised()["model"] == before["model"]
