"""Work that somebody is paid for is not lost, and nobody is paid for none."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.campaigns import deleting
from annotation.campaigns.models import Campaign, Ink, Lease, Task, Vote
from sketchweb.accounts.models import User
from tests.campaigns.cast import BENT, Organiser, Person, join

PAID = {"access": "platform", "voters": 1, "completion_code": "C0DE", "return_url": "https://study.example/?cc=C0DE"}


def worker(campaign, name):
    return Person(campaign.get()["link"], participant=name)


def ending(desk):
    return desk["state"], desk["completion_code"], bool(desk["return_url"])


def test_a_worker_waits_while_the_last_tasks_are_leased_and_is_paid_only_for_work(running):
    campaign = running(**PAID)
    idle, patient, late = (worker(campaign, name) for name in "abc")
    assert idle.tasks()
    assert ending(patient.desk()) == ending(late.desk()) == ("waiting", "", False)
    Lease.objects.update(expires=timezone.now())
    assert ending(patient.finish()) == ("finished", "C0DE", True)
    assert ending(late.desk()) == ending(idle.desk()) == ("finished", "", False)


def test_skipping_everything_or_joining_before_the_close_earns_no_code(running):
    campaign = running(**PAID)
    skipper, lurker = worker(campaign, "a"), worker(campaign, "b")
    assert ending(skipper.skip(skipper.tasks()[0]).json()) == ("finished", "", False)
    campaign.set(status="closed")
    assert ending(lurker.desk()) == ("finished", "", False)


def test_an_organisers_account_goes_and_the_votes_and_pay_stay(running, olga, django_capture_on_commit_callbacks):
    campaign, unused = running(3, **PAID), running(title="Never joined")
    person = worker(campaign, "a")
    person.vote(person.tasks()[0], BENT)
    olga.set_password("hers")
    olga.save()
    browser = Client()
    browser.force_login(olga)
    page = browser.get(reverse("delete-account")).text
    assert "payment table of 1 person" in page and "is deleted with its ink" in page
    with django_capture_on_commit_callbacks(execute=True):
        browser.post(reverse("delete-account"), {"password": "hers"})

    assert not User.objects.exists() and not Campaign.with_deleted.filter(pk=unused.id).exists()
    assert ending(person.desk()) == ("finished", "C0DE", True)
    admin = User.objects.create_superuser("admin")
    campaign.client.force_authenticate(admin)
    assert '"1","a","","counted","1"' in campaign.export("contributors.csv")
    assert len(campaign.export("votes.csv").splitlines()) == 2
    browser.force_login(admin)
    assert "account was deleted" in browser.get("/campaigns/").text


def test_the_settings_page_names_what_deleting_takes(running, olga):
    campaign = running(3, **PAID)
    worker(campaign, "a").finish()
    browser = Client()
    browser.force_login(olga)
    assert "3 answers and the payment table of 1 person" in browser.get(f"/campaigns/{campaign.id}/settings/").text


@pytest.mark.django_db(transaction=True)
def test_a_campaign_goes_at_once_and_its_rows_in_short_transactions(running, monkeypatch):
    campaign = running(5, **PAID)
    link, [invitation] = campaign.get()["link"], campaign.links()
    worker(campaign, "a").finish()
    left = []

    def between_batches():
        assert not connection.in_atomic_block
        assert campaign.client.get(campaign.api).status_code == 404
        assert join(link, participant="b").status_code == join(invitation).status_code == 404
        left.append(Task.objects.count())

    monkeypatch.setattr(deleting, "BATCH", 2)
    monkeypatch.setattr(deleting, "let_others_write", between_batches)
    assert campaign.client.delete(campaign.api).status_code == 204
    assert left[:2] == [3, 1]
    assert not (Campaign.with_deleted.exists() or Ink.objects.exists() or Vote.objects.exists())


def test_a_deletion_that_a_restart_cut_short_is_finished(running, olga):
    running()
    kept = Organiser(olga)
    Campaign.objects.exclude(pk=kept.id).update(deleted=timezone.now() - timedelta(hours=1))
    browser = Client()
    browser.force_login(olga)
    browser.get("/campaigns/")
    assert (Campaign.with_deleted.count(), Ink.objects.count()) == (1, 0)


def test_a_link_that_cannot_be_used_says_why_and_shows_no_error_number(running):
    campaign = running()
    used, unused = campaign.links(2)
    join(used)
    campaign.set(status="paused")
    for link, said in ((used, "has been used"), (unused, "not open just now"), ("/contribute/cut/", "is whole")):
        page = Client().get(link).text
        assert said in page
        assert not any(words in page for words in ("Error", "Conflict", "Gone", "Your drawings"))
