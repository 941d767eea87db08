"""The cast: Ann, who draws and reports; Rita and Rob, who review; and Tom, who also trains and runs campaigns."""

import pytest
from django.contrib.auth.models import Group
from rest_framework.test import APIClient

from annotation.campaigns.models import Campaign
from annotation.review.models import Case
from sketchweb.accounts.models import User
from sketchweb.drawings import library, log
from sketchweb.drawings.edits import clean_edit
from tests.campaigns.cast import Person
from tests.clients import add, box, edit, new_id

TITLE = "Ann's private plans"


def person(name, *groups):
    """A signed-in client, whose `user` is the person."""
    client = APIClient()
    client.user = User.objects.create_user(name, is_staff=bool(groups))
    client.user.groups.set(Group.objects.filter(name__in=groups))
    client.force_login(client.user)
    return client


def called(kind, stroke="a"):
    return {"id": new_id(), "type": "symbol", "strokes": [stroke], "kind": kind}


def change(drawing, who, *edits):
    log.append(drawing.pk, who.user.pk, [clean_edit(each) for each in edits])


def sketch(who, *corrections, left=0):
    """A flowchart of two boxes, "a" and "b". No model takes a box for a connection, so calling it one is an error."""
    drawing = library.create(who.user, TITLE)
    said = [edit("correct", correction=correction) for correction in corrections]
    change(drawing, who, edit("domain", domain="flowchart"), add(box(left, 0, "a"), box(0, 300, "b")), *said)
    return drawing


def report(who, drawing, **body):
    response = who.post(f"/api/drawings/{drawing.pk}/report", body)
    assert response.status_code == 201, response.content
    return Case.objects.get(pk=response.json()["id"])


def decide(who, case, action, **body):
    return who.post(f"/api/review/{case.pk}/decide", {"action": action, "revision": case.revision, **body})


def accepted(who, reviewer, left=0):
    case = report(who, sketch(who, called("connection"), left=left))
    assert decide(reviewer, case, "accept").status_code == 200
    case.refresh_from_db()
    return case


def voted(campaign, answer):
    """Have the campaign's one voter give this answer to everything."""
    Campaign.objects.filter(pk=campaign.pk).update(voters=1)
    Person(campaign.invitations.create().get_absolute_url()).finish(answer)


def sent(who, case, campaign):
    case.refresh_from_db()
    assert decide(who, case, "send", campaign=str(campaign.pk)).status_code == 200
    return fresh(case)


def fresh(row):
    row.refresh_from_db()
    return row


def submit(who, path, **form):
    """The text of the page that a form leads to."""
    return who.post(path, form, format="multipart", follow=True).text


@pytest.fixture
def ann(inline_jobs):
    return person("ann")


@pytest.fixture
def rita(inline_jobs):
    return person("rita", "Reviewers")


@pytest.fixture
def rob(inline_jobs):
    return person("rob", "Reviewers")


@pytest.fixture
def tom(inline_jobs):
    return person("tom", "Trainers", "Organisers")


@pytest.fixture
def case(ann):
    return report(ann, sketch(ann, called("connection")), note="<b>It is round</b>")


@pytest.fixture
def campaign(tom):
    return Campaign.objects.create(owner=tom.user, title="What is it?", kind="symbol", status="open")
