"""Rate limits. They are counted in the database, so that all web processes share them.

A limit by address leaves room for a lecture hall behind one router.
"""

import hashlib
import ipaddress
import time
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from sketchweb.accounts.models import Tally
from sketchweb.refusals import TooOften


@dataclass(frozen=True)
class Rate:
    what: str
    most: int
    minutes: int

    def spend(self, who: object, count: int = 1) -> None:
        """Count so many more for `who`, or raise `TooOften`."""
        key = self._key(who)
        fresh = Tally(key=key, expires=timezone.now() + timedelta(minutes=self.minutes))
        Tally.objects.bulk_create([fresh], ignore_conflicts=True)
        # The condition is in the UPDATE, so requests that race cannot all take the last place.
        if not Tally.objects.filter(key=key, count__lte=self.most - count).update(count=F("count") + count):
            raise TooOften(f"The limit is {self.most:,} {self.what} in {self.minutes} minutes. Try again later.")

    def refund(self, who: object) -> None:
        Tally.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def _key(self, who: object) -> str:
        return hashed((self.what, who, window_of(self.minutes)))


def hashed(who: object) -> str:
    """Addresses are stored only like this."""
    return hashlib.sha256(ascii(who).encode()).hexdigest()


def window_of(minutes: int) -> int:
    return int(time.time() // (60 * minutes))


GUESTS = Rate("new guests from one address", 2000, 10)
SIGN_UPS = Rate("sign-ups from one address", 1000, 10)
WRONG_PASSWORDS = Rate("wrong passwords from one address", 500, 10)
WRONG_PASSWORDS_FOR_ONE = Rate("wrong passwords for one account from one address", 10, 10)
FILES = Rate("files from one address", 3000, 10)
NEW_DRAWINGS = Rate("new drawings by one user", 1000, 10)


def address(request: HttpRequest) -> str:
    """Who is asking. One IPv6 customer has a whole /64 to choose from."""
    text = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = ipaddress.IPv6Address(text)
    except ValueError:
        return text
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
