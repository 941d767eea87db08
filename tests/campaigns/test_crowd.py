"""Fifty contributors at once, against real servers on each database."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.campaigns.cast import BENT, elbow, lines, number_of
from tests.campaigns.live import LiveOrganiser, call, fetch

PEOPLE, TASKS, VOTERS = 50, 30, 5


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request):
    """An organiser, and the addresses of the web processes. Those on PostgreSQL are two."""
    if request.param == "sqlite":
        servers = [request.getfixturevalue("server")]
    else:
        servers = request.getfixturevalue("cluster").webs
    return LiveOrganiser(servers[0]), [f"{server.url}/api/contribute" for server in servers]


def at_once(count, act):
    start = threading.Barrier(count)

    def when_all_are_ready(number):
        start.wait()
        return act(number)

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(when_all_are_ready, range(count)))


def test_no_task_is_over_assigned_and_no_vote_is_lost_or_doubled(site):
    organiser, webs = site
    campaign = organiser.open_campaign(lines({"strokes": [elbow(n)]} for n in range(TASKS)), access="platform")
    key = organiser.ask(campaign)["link"].split("/")[-2]
    tokens = at_once(PEOPLE, lambda n: fetch(f"{webs[n % len(webs)]}/links/{key}", body={"participant": f"p{n}"}))

    def contribute(number):
        token = f"Contributor {tokens[number]['token']}"
        given, voted = set(), []
        desk = fetch(f"{webs[number % len(webs)]}/tasks", token, {})
        while desk["tasks"]:
            given.update(map(number_of, desk["tasks"]))
            task = desk["tasks"][0]

            def send(copy, task=task):
                return fetch(f"{webs[copy % len(webs)]}/tasks/{task['id']}/vote", token, {"answer": BENT})

            # A person's first vote goes out twice at the same moment, as after a double tap.
            desk = at_once(1 if voted else 2, send)[-1]
            voted.append(number_of(task))
        return given, voted

    work = at_once(PEOPLE, contribute)
    assert Counter(task for given, _ in work for task in given) == dict.fromkeys(range(TASKS), VOTERS)
    people = organiser.ask(f"{campaign}/contributors")["results"]
    assert {p["participant"]: p["answered"] for p in people} == {f"p{n}": len(w[1]) for n, w in enumerate(work)}
    names = {person["number"]: int(person["participant"][1:]) for person in people}
    for number, task in enumerate(organiser.ask(f"{campaign}/tasks")["results"]):
        stored = [names[vote["person"]] for vote in organiser.ask(f"{campaign}/tasks/{task['id']}")["votes"]]
        assert sorted(stored) == [n for n, (_, voted) in enumerate(work) if number in voted]
        assert (len(stored), task["state"]) == (VOTERS, "accepted")


def test_a_race_for_one_invitation_or_one_id_makes_one_voter(site):
    organiser, webs = site
    campaign = organiser.open_campaign(rounds=1, access="platform")
    [invitation] = organiser.ask(f"{campaign}/invitations", {"count": 1})

    def race(link):
        return at_once(
            8, lambda n: call(f"{webs[n % len(webs)]}/links/{link.split('/')[-2]}", body={"participant": "p"})
        )

    assert sorted(status for status, _ in race(invitation["link"])) == [200] + [410] * 7
    assert len({answer["token"] for _, answer in race(organiser.ask(campaign)["link"])}) == 1
    assert organiser.ask(f"{campaign}/report")["contributors"] == 2
