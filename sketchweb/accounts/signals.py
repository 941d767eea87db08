"""What other apps may want to know about accounts."""

from django.dispatch import Signal

guest_signing_in = Signal()
"""Sent with `request`, `guest` and `user`, while the guest still exists. A new account has no `last_login` yet."""
