import re

import pytest
from django.test import Client

from annotation.campaigns.models import Campaign, Contributor
from sketchweb.accounts.models import User
from tests.campaigns.cast import Person, join, ok


def form_of(page):
    return {"token": re.search(r'name="token" value="([^"]+)"', page.content.decode())[1]}


def test_an_invitation_works_once(running):
    [link] = running().links()
    ok(join(link))
    assert join(link).status_code == 410


def test_the_shared_link_does_not_work_unless_it_is_chosen(running):
    campaign = running()
    assert campaign.get()["link"] is None
    assert join(f"/contribute/{Campaign.objects.get().key}/").status_code == 404


def test_two_people_behind_one_address_both_count(running):
    campaign = running(voters=2, access="anyone")
    for _ in range(2):
        Person(campaign.get()["link"]).finish()
    assert campaign.states() == ["accepted"]


def test_one_participant_id_is_one_voter_who_can_resume(running):
    campaign = running(voters=2, access="platform")
    link = campaign.get()["link"]
    Person(link, participant="5f3Ab").finish()
    again = Person(link, participant=" 5F3AB ").desk()
    assert (again["answered"], again["tasks"]) == (1, [])
    assert campaign.states() == ["open"]


@pytest.mark.parametrize("participant", ["", "{{%PROLIFIC_PID%}}", "${workerId}", "=1+1", "x" * 101])
def test_a_missing_or_unfilled_participant_id_is_refused(running, participant):
    refused = join(running(access="platform").get()["link"], participant=participant)
    assert refused.status_code == 400
    assert "participant id" in refused.json()["detail"]


def test_consent_is_needed_and_kept_as_it_was_worded(running):
    campaign = running(consent="I agree.")
    [link] = campaign.links()
    assert join(link).status_code == 400
    ok(join(link, consents=True))
    campaign.set(consent="Something else.")
    assert Contributor.objects.get().consent == "I agree."


def test_a_link_is_not_spent_while_the_campaign_is_paused(running):
    campaign = running()
    [link] = campaign.links()
    campaign.set(status="paused")
    assert join(link).status_code == 409
    campaign.set(status="open")
    ok(join(link))


def test_the_page_joins_without_an_account_and_resumes_only_in_that_browser(running):
    [link] = running().links()
    browser = Client()
    # A mail scanner opens the link first.
    assert Client().get(link).status_code == 200
    page = browser.post(link, form_of(browser.get(link)), follow=True)
    assert Contributor.objects.get().token in page.content.decode()
    assert Client().get(link).status_code == 410
    assert User.objects.count() == 1


def test_a_form_sent_twice_makes_one_contributor_and_locks_nobody_out(running):
    [link] = running().links()
    form = form_of(Client().get(link))
    for _ in range(2):
        assert Client().post(link, form, follow=True).status_code == 200
    assert Contributor.objects.count() == 1


def test_the_page_takes_prolifics_parameter(running):
    link = running(access="platform").get()["link"] + "?PROLIFIC_PID=abc123&STUDY_ID=1"
    Client().post(link, form_of(Client().get(link)))
    assert Contributor.objects.get(participant="abc123").token in Client().get(link).content.decode()


def test_a_new_link_moves_a_person_to_another_browser(running):
    campaign = running(2)
    [old] = campaign.people(1)
    old.finish()
    link = ok(campaign.client.post(f"{campaign.api}/contributors/1/link"))["link"]
    assert Person(link).desk()["answered"] == 2
    assert old.client.post("/api/contribute/tasks").status_code == 401


def test_only_an_unused_invitation_can_be_revoked(running):
    campaign = running()
    used, unused = campaign.links(2)
    ok(join(used))
    answers = [
        campaign.client.delete(f"{campaign.api}/invitations/{one['id']}") for one in campaign.get("/invitations")
    ]
    assert [answer.status_code for answer in answers] == [409, 204]
    assert join(unused).status_code == 404


@pytest.mark.parametrize("key", ["short", "%00", "x" * 24])
def test_a_wrong_link_says_so(db, key):
    page = Client().get(f"/contribute/{key}/")
    assert page.status_code == 404
    assert "does not lead to a campaign" in page.content.decode()
