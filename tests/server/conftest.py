import pytest
from rest_framework.test import APIClient

from sketchweb.accounts.models import Token, User
from sketchweb.drawings import library

PASSWORD = "a long test password"


@pytest.fixture
def alice(db):
    return User.objects.create_user("alice", password=PASSWORD)


@pytest.fixture
def bob(db):
    return User.objects.create_user("bob", password=PASSWORD)


@pytest.fixture
def drawing(alice):
    return library.create(alice)


@pytest.fixture
def api(alice):
    """Alice, with her token."""
    return APIClient(headers={"Authorization": f"Token {Token.issue(alice)}"})
