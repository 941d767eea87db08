from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone
from rest_framework.test import APIClient

from annotation.campaigns.models import Contributor, Lease, Vote
from tests.campaigns.cast import BENT, ROUND, Organiser, elbow, lines, number_of, ok


def expire_leases():
    Lease.objects.update(expires=timezone.now() - timedelta(seconds=1))


def test_a_fifth_vote_closes_the_task(running):
    campaign = running()
    *first, fifth, sixth = campaign.people(6)
    for person in first:
        person.finish()
    assert campaign.states() == ["open"]
    fifth.finish(ROUND)
    assert campaign.tasks()[0]["result"] == BENT
    assert sixth.desk()["state"] == "finished"


def test_a_resent_vote_counts_once_and_the_first_answer_stands(running):
    campaign = running(voters=2)
    [person] = campaign.people(1)
    [task] = person.tasks()
    assert [ok(person.vote(task, answer))["answered"] for answer in (BENT, BENT, ROUND)] == [1, 1, 1]
    assert [vote.answer for vote in Vote.objects.all()] == [BENT]
    assert campaign.states() == ["open"]


def test_the_database_refuses_a_second_vote_and_the_model_a_change(running):
    running().people(1)[0].finish()
    vote = Vote.objects.get()
    with pytest.raises(IntegrityError), transaction.atomic():
        Vote.objects.create(task=vote.task, contributor=vote.contributor, answer=ROUND, seconds=1)
    with pytest.raises(TypeError):
        vote.save()


def test_a_refused_answer_can_be_mended(running):
    [person] = running().people(1)
    [task] = person.tasks()
    refused = person.vote(task, {**BENT, "stretches": ["line"]})
    assert refused.status_code == 400
    assert "these marks make 2" in refused.json()["detail"]
    assert ok(person.vote(task, BENT))["answered"] == 1


def test_the_next_task_comes_with_the_present_one_and_asking_again_takes_no_more(running):
    [person] = running(5).people(1)
    hand = [task["id"] for task in person.tasks()]
    assert len(hand) == 2
    assert [task["id"] for task in person.tasks()] == hand
    assert ok(person.vote({"id": hand[0]}, BENT))["tasks"][0]["id"] == hand[1]


def test_a_leased_place_is_kept_until_it_expires(running):
    campaign = running(voters=1)
    slow, keen = campaign.people(2)
    [held] = slow.tasks()
    assert keen.desk()["state"] == "waiting"
    expire_leases()
    assert len(keen.tasks()) == 1
    assert slow.tasks() == []
    keen.finish()
    # The slow answer is kept and paid for, and does not change the result.
    assert ok(slow.vote(held, ROUND))["answered"] == 1
    detail = campaign.get(f"/tasks/{campaign.tasks()[0]['id']}")
    assert detail["result"] == BENT
    assert [vote["status"] for vote in detail["votes"]] == ["counted", "spare"]


def test_an_expired_lease_that_nobody_took_is_still_its_holders(running):
    [person] = running(voters=1).people(1)
    [before] = person.tasks()
    expire_leases()
    assert [task["id"] for task in person.tasks()] == [before["id"]]


def test_a_skipped_task_goes_to_somebody_else_and_never_comes_back(running):
    first, second = running(voters=1).people(2)
    [task] = first.tasks()
    assert ok(first.skip(task))["tasks"] == []
    assert first.vote(task, BENT).status_code == 409
    assert len(second.tasks()) == 1


def test_nobody_votes_on_anothers_lease_or_without_a_token(running):
    first, second = running().people(2)
    [task] = first.tasks()
    assert second.vote(task, BENT).status_code == 404
    assert APIClient().post("/api/contribute/tasks").status_code == 401
    assert (
        APIClient(headers={"Authorization": "Contributor " + "x" * 24}).post("/api/contribute/tasks").status_code == 401
    )


def test_the_code_comes_at_the_quota_and_not_before(running):
    [person] = running(5, quota=3, completion_code="C0DE", return_url="https://example.org/done").people(1)
    start = person.desk()
    assert (start["expected"], start["completion_code"], start["return_url"]) == (3, "", "")
    end = person.finish()
    assert (end["answered"], end["completion_code"], end["may_return"]) == (3, "C0DE", False)
    assert Lease.objects.count() == 3


def test_the_code_comes_when_tasks_run_out(running):
    [person] = running(3, completion_code="C0DE").people(1)
    assert person.desk()["expected"] == 3
    assert person.finish()["completion_code"] == "C0DE"


def test_a_pause_takes_answers_in_hand_and_a_close_does_not(running):
    campaign = running(3, completion_code="C0DE")
    [person] = campaign.people(1)
    first, second = person.tasks()
    campaign.set(status="paused")
    desk = ok(person.vote(first, BENT))
    assert (desk["state"], desk["tasks"], desk["answered"], desk["completion_code"]) == ("paused", [], 1, "")
    campaign.set(status="closed")
    assert person.vote(second, BENT).status_code == 409
    assert ok(person.vote(first, BENT))["completion_code"] == "C0DE"


def test_voting_is_blind(olga):
    campaign = Organiser(olga)
    told = {"corners": [0.4321], "tangents": [], "primitives": [{"kind": "line", "start": 0, "end": 1}], "t": [1, 2, 3]}
    ok(campaign.upload({"a.jsonl": lines({"writer": "ann", "strokes": [elbow(n) | told]} for n in range(2))}))
    campaign.put(0, "gold", BENT)
    campaign.set(status="open")
    first, second = campaign.people(2)
    first.finish()
    tasks = second.tasks()
    assert sorted(map(number_of, tasks)) == [0, 1]
    for task in tasks:
        assert set(task) == {"id", "expires", "kind", "strokes", "candidates"}
        assert set(task["strokes"][0]) == {"x", "y"}
        assert task["candidates"] == [pytest.approx(0.5, abs=0.01)]
    for path in ("", "/report", "/tasks", "/contributors", "/exports/votes.csv"):
        assert second.client.get(campaign.api + path).status_code in (401, 403)


def test_failing_the_gold_stops_a_persons_votes_and_reopens_their_tasks(running):
    campaign = running(4, voters=1, completion_code="C0DE")
    for number in range(3):
        campaign.put(number, "gold", BENT)
    careless, careful = campaign.people(2)
    assert careless.finish(ROUND)["completion_code"] == "C0DE"
    assert campaign.states()[3] == "open"
    careful.finish()
    assert campaign.tasks()[3]["result"] == BENT
    people = campaign.get("/contributors")["results"]
    assert [(one["status"], one["gold_accuracy"]) for one in people] == [("failed gold", 0), ("counted", 1)]


def test_one_slip_in_three_gold_tasks_passes_until_the_mark_is_raised(running):
    campaign = running(4, voters=1)
    for number in range(3):
        campaign.put(number, "gold", BENT)
    campaign.people(1)[0].finish(lambda task: ROUND if number_of(task) == 0 else BENT)
    assert campaign.states()[3] == "accepted"
    campaign.set(pass_mark=70)
    assert campaign.states()[3] == "open"
    assert campaign.stand(1, "trusted")["status"] == "counted"
    assert campaign.states()[3] == "accepted"


def test_mending_a_wrong_gold_answer_brings_people_back(running):
    campaign = running(2, voters=1)
    [person] = campaign.people(1)
    person.finish()
    campaign.put(0, "gold", ROUND)
    assert campaign.states() == ["gold", "open"]
    campaign.put(0, "gold", BENT)
    assert campaign.states() == ["gold", "accepted"]
    campaign.put(0, "gold", None)
    assert campaign.states() == ["accepted", "accepted"]


def test_a_short_quota_still_holds_enough_gold_to_judge_by(running):
    campaign = running(12, quota=5, voters=25)
    for number in range(4):
        campaign.put(number, "gold", BENT)
    for person in campaign.people(6):
        person.finish()
    assert all(3 <= person.gold_answered < person.answered == 5 for person in Contributor.objects.all())


def test_time_is_the_servers_and_a_break_is_not_paid(running):
    campaign = running(2)
    [person] = campaign.people(1)
    for task, seconds in zip(person.tasks(), (60, 7200), strict=True):
        Contributor.objects.update(active_at=timezone.now() - timedelta(seconds=seconds))
        ok(person.vote(task, BENT))
    assert campaign.get("/contributors/1")["minutes"] == pytest.approx(6, abs=0.2)


def draw(person, task, stroke):
    body = {"round": task["round"], "shape": task["shape"], "stroke": stroke}
    return person.client.post("/api/contribute/drawings", body)


def test_collected_ink_is_kept_by_person_round_and_shape_and_then_labelled(olga):
    campaign = Organiser(olga, rounds=2, shapes=["sail", "drop"], voters=1)
    campaign.set(status="open")
    [person] = campaign.people(1)
    first = person.tasks()[0]
    assert "only a dot" in draw(person, first, {"x": [1], "y": [1]}).json()["detail"]
    assert draw(person, {"round": 3, "shape": "sail"}, elbow()).status_code == 409
    while (task := person.tasks()[0])["kind"] == "draw":
        ok(draw(person, task, elbow()))
    assert ok(draw(person, first, elbow(7)))["drawn"] == 4
    person.finish()
    documents = campaign.accepted()
    assert [document["id"] for document in documents] == ["1-1-sail", "1-1-drop", "1-2-sail", "1-2-drop"]
    assert (documents[2]["round"], documents[2]["shape"]) == (2, "sail")
    assert len({document["writer"] for document in documents}) == 1


def test_ink_can_be_collected_now_and_labelled_later(olga):
    campaign = Organiser(olga, rounds=1, shapes=["sail"], labelling=False)
    campaign.set(status="open")
    [person] = campaign.people(1)
    assert ok(draw(person, person.tasks()[0], elbow()))["state"] == "finished"
    campaign.set(labelling=True)
    assert [task["kind"] for task in person.tasks()] == ["stroke"]


CHART = {
    "domain": "flowchart",
    "strokes": [elbow(0), elbow(40), elbow(900)],
    "symbols": [
        {"id": "a", "kind": "data", "strokes": [0]},
        {"id": "b", "kind": "text", "strokes": [1], "text": "secret", "owner": "a"},
        {"id": "c", "kind": "arrow", "strokes": [2]},
    ],
}


def test_symbols_are_voted_on_among_their_surroundings(olga):
    campaign = Organiser(olga, kind="symbol", voters=1)
    ok(campaign.upload({"chart.json": lines([CHART])}))
    campaign.set(status="open")
    [person] = campaign.people(1)
    task = person.tasks()[0]
    assert task["context"] == [elbow(40)]
    assert "decision" in task["choices"]
    assert person.vote(task, {"kind": "nand"}).status_code == 400
    person.finish(lambda task: {"unusable": True} if number_of(task) else {"kind": "process"})
    [document] = campaign.accepted()
    assert document["strokes"] == CHART["strokes"]
    assert document["symbols"] == [{"id": "s0", "kind": "process", "strokes": [0], "decided_by": "consensus"}]


def test_labels_are_voted_on_without_their_old_reading(olga):
    campaign = Organiser(olga, kind="text", voters=1)
    ok(campaign.upload({"chart.json": lines([CHART])}))
    campaign.set(status="open")
    [person] = campaign.people(1)
    assert "secret" not in str(person.desk())
    person.finish({"text": "n = 1"})
    [document] = campaign.accepted()
    assert (document["domain"], document["strokes"]) == ("text", [elbow(40)])
    assert [(s["kind"], s["strokes"], s["text"]) for s in document["symbols"]] == [("text", [0], "n = 1")]
