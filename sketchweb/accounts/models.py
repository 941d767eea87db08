import hashlib
import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A guest is a user with no password, whose only key is the session cookie."""

    is_guest = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Guest {self.pk}" if self.is_guest else self.username


class Token(models.Model):
    """A user's key to the API. Only its hash is stored, so a backup gives nobody access."""

    user = models.OneToOneField(User, models.CASCADE, related_name="token")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Token of {self.user}"

    @staticmethod
    def hash(key: str) -> str:
        return hashlib.sha256(key.encode()).hexdigest()

    @classmethod
    def issue(cls, user: User) -> str:
        """A new key, which replaces any that the user had."""
        key = secrets.token_hex(24)
        cls.objects.update_or_create(user=user, defaults={"digest": cls.hash(key)})
        return key


class Tally(models.Model):
    """How often something happened in the current window of a rate limit."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
