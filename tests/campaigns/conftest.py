import pytest
from django.contrib.auth.models import Group

from sketchweb.accounts.models import User
from tests.campaigns.cast import Organiser, elbow, lines, ok


@pytest.fixture
def organiser_named(db):
    def make(name):
        user = User.objects.create_user(name)
        user.groups.add(Group.objects.get(name="Organisers"))
        return user

    return make


@pytest.fixture
def olga(organiser_named):
    return organiser_named("olga")


@pytest.fixture
def running(olga):
    """Makes an open campaign with this many elbows."""

    def make(count=1, **settings):
        organiser = Organiser(olga, **settings)
        ok(organiser.upload({"elbows.jsonl": lines({"strokes": [elbow(n)]} for n in range(count))}))
        organiser.set(status="open")
        return organiser

    return make
