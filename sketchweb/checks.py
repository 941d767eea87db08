"""System checks for settings that can be read, but will not do what was meant."""

import difflib
import ipaddress
import os
import re
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning

from sketchweb import environment

_READ_ELSEWHERE = {"SKETCHWEB_CORPUS", "SKETCHWEB_WORKER_QUEUES"}
_HOST = re.compile(r"\*|[a-z0-9._-]+|\[[0-9a-f:]+\]", re.IGNORECASE)


def check_environment(**_: Any) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    known = environment.names_read | _READ_ELSEWHERE
    for name in sorted(os.environ.keys() - known):
        if name.startswith("SKETCHWEB_"):
            hint = f"Did you mean {difflib.get_close_matches(name, known, 1, 0)[0]}?"
            found.append(Warning(f"{name} is not a setting, and has no effect.", hint, id="sketchweb.W001"))
    for host in settings.ALLOWED_HOSTS:
        if not _HOST.fullmatch(host):
            hint = "Give names or addresses alone, with no scheme or port: sketch.example.org,10.0.0.5"
            found.append(Error(f"SKETCHWEB_HOSTS has {host!r}, which no request can match.", hint, id="sketchweb.E001"))
    for proxy in settings.TRUSTED_PROXIES:
        if not _is_network(proxy):
            hint = "Give the proxies' addresses or networks, not their names: 10.0.0.2,172.16.0.0/12"
            found.append(Error(f"SKETCHWEB_PROXIES has {proxy!r}.", hint, id="sketchweb.E002"))
    return found


def check_deployment(**_: Any) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    if settings.REDIS_URL and not settings.DATABASE_URL:
        hint = "Set DATABASE_URL, unless every worker runs on this machine with the same SKETCHWEB_DATA."
        found.append(Warning("Celery workers would have to share a SQLite file.", hint, id="sketchweb.W002"))
    if settings.DATABASE_URL and not environment.text("SKETCHWEB_SECRET_KEY"):
        hint = "Set SKETCHWEB_SECRET_KEY, or web processes with different folders will sign each other's users out."
        found.append(Warning("The secret key is kept in this machine's data folder.", hint, id="sketchweb.W003"))
    return found


def _is_network(text: str) -> bool:
    try:
        ipaddress.ip_network(text)
    except ValueError:
        return text == "*"
    return True
