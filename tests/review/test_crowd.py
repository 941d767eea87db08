"""A case's way to a campaign and back, and what becomes of the work that the crowd was paid for."""

import pytest

from annotation.campaigns import organising
from annotation.campaigns.models import Campaign, Vote
from annotation.review import datasets
from tests.campaigns.cast import Person, ok
from tests.review.conftest import decide, fresh, report, sent, sketch, submit, voted
from tests.review.test_datasets import kinds_of_a

DECISION = {"kind": "decision"}


def crowd_on_page(who, case):
    return who.get(case.get_absolute_url()).context["crowd"]


def pay(campaign):
    return list(campaign.contributors.values_list("answered", flat=True))


def test_the_answer_comes_back_and_can_be_taken_over(case, tom, campaign):
    assert sent(tom, case, campaign).status == "campaign"
    voted(campaign, DECISION)
    assert fresh(case).status == "open"
    page = tom.get(case.get_absolute_url()).text
    assert all(words in page for words in ("Decision.", "Differs", "All its votes are in"))

    assert "differs from the crowd" in submit(tom, "/review/bulk/", action="accept", case=f"{case.pk}:{case.revision}")
    assert decide(tom, case, "accept").status_code == 409
    [answer] = crowd_on_page(tom, case)
    ok(decide(tom, case, "accept", draft={"domain": "flowchart", "corrections": [answer["correction"]]}))
    assert kinds_of_a(datasets.freeze([campaign], tom.user)) == ["decision"]


def test_a_reviewer_who_overrules_the_crowd_gives_the_only_truth(case, tom, campaign):
    sent(tom, case, campaign)
    voted(campaign, DECISION)
    ok(decide(tom, fresh(case), "accept", overrule=[crowd_on_page(tom, case)[0]["key"]]))
    assert kinds_of_a(datasets.freeze([campaign], tom.user)) == ["connection"]
    assert "Overruled" in tom.get(case.get_absolute_url()).text


@pytest.mark.parametrize(("kind", "status"), [("decision", "open"), ("connection", "accepted")])
def test_an_answer_that_contradicts_an_accepted_case_puts_it_back_in_the_queue(case, tom, campaign, kind, status):
    ok(decide(tom, sent(tom, case, campaign), "accept"))
    voted(campaign, {"kind": kind})
    assert fresh(case).status == status


@pytest.mark.parametrize(
    ("question", "answer", "said"),
    [
        ("text", {"text": "go on"}, "“go on”"),
        ("stroke", {"corners": [0.1], "tangents": [], "stretches": ["curve", "line"]}, "1 and 0, between curve, line"),
    ],
)
def test_texts_and_corners_come_back_too(ann, tom, question, answer, said):
    campaign = Campaign.objects.create(owner=tom.user, title="Which?", kind=question, status="open")
    label = {"id": "label", "type": "symbol", "strokes": ["b"], "kind": "text"}
    case = sent(tom, report(ann, sketch(ann, label)), campaign)
    voted(campaign, answer)
    assert said in tom.get(case.get_absolute_url()).text
    answers = crowd_on_page(tom, case)
    assert answers[-1]["strokes"] == ["b"] and all(each["disputed"] for each in answers)
    draft = {"domain": "flowchart", "corrections": [label, *(each["correction"] for each in answers)]}
    ok(decide(tom, fresh(case), "accept", draft=draft))


def test_rejecting_keeps_votes_and_pay_and_reopening_restores_the_result(case, tom, campaign):
    sent(tom, case, campaign)
    voted(campaign, DECISION)
    ok(decide(tom, fresh(case), "reject"))
    task = campaign.tasks.get()
    assert (task.state, task.result, Vote.objects.count(), pay(campaign)) == ("shelved", None, 1, [1])
    assert "was rejected, so its tasks are shelved" in tom.get(campaign.get_absolute_url()).text
    assert "rejected its case" in tom.get(task.get_absolute_url()).text
    assert not b"".join(tom.get(f"/api/campaigns/{campaign.pk}/exports/accepted.jsonl").streaming_content)
    ok(decide(tom, fresh(case), "reopen"))
    assert (fresh(task).state, task.result) == ("accepted", DECISION)


def test_a_rejected_case_is_not_handed_out_but_an_answer_in_hand_is_paid(case, tom, campaign):
    sent(tom, case, campaign)
    busy, late = (Person(campaign.invitations.create().get_absolute_url()) for _ in range(2))
    [task] = busy.tasks()
    ok(decide(tom, case, "reject"))
    assert late.tasks() == []
    ok(busy.vote(task, DECISION))
    assert pay(campaign) == [1, 0]


def test_a_withdrawal_is_recorded_and_the_work_is_still_owed(ann, case, tom, campaign):
    sent(tom, case, campaign)
    voted(campaign, DECISION)
    ann.delete(f"/api/cases/{case.pk}")
    assert (campaign.ink.count(), pay(campaign)) == (0, [1])
    assert "and votes (1)" in campaign.events.get().text


@pytest.mark.parametrize(
    ("end", "said"),
    [
        (lambda who, campaign: who.delete(f"/api/campaigns/{campaign.pk}"), "deleted"),
        (lambda who, campaign: organising.change(campaign, who.user, {"status": "closed"}), "closed"),
        (lambda who, campaign: who.user.delete(), "deleted"),
    ],
)
def test_a_case_returns_to_the_queue_when_its_campaign_ends(case, tom, campaign, end, said):
    sent(tom, case, campaign)
    end(tom, campaign)
    assert (fresh(case).status, case.entries.all()[0].detail) == ("open", f"Its campaign was {said}.")
