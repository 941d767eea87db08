"""The costliest requests that the limits allow. The bodies are made first, so that sending them costs little."""

import gzip
import json
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import requests
from requests.adapters import HTTPAdapter

from recognition.ink.validate import MAX_POINTS, MAX_STROKES
from tests.clients import Visitor
from tests.processes import Server

REGEXES = 24
"""The most requests that one guest makes at once."""
CAMPAIGN_TASKS = 20_000
SET_UP_CAMPAIGN = f"""
from annotation.campaigns import uploads
import json
owner = User.objects.create_superuser("organiser")
campaign = Campaign.objects.create(owner=owner, title="Large")
inks = ([dict(x=[0, 50, 50], y=[0, k, 50 + n]) for n in range(500)] for k in range({CAMPAIGN_TASKS // 500}))
uploads.add_files(campaign, [("ink.jsonl", "\\n".join(json.dumps(dict(strokes=ink)) for ink in inks).encode())])
print(campaign.pk, Token.issue(owner))
"""
ANY_WORD = [
    {"id": "p", "kind": "final_state", "box": [0, 0, 60, 60], "text": "p"},
    {"id": "start", "kind": "initial_arrow", "target": "p"},
    {"id": "loop", "kind": "arrow", "source": "p", "target": "p", "text": "a,b"},
]


@cache
def bodies() -> dict[str, bytes]:
    rng = np.random.default_rng(0)
    dots = json.dumps({"strokes": [{"x": [n % 100 * 9], "y": [n // 100 * 9]} for n in range(MAX_STROKES)]})
    scribble = {axis: rng.integers(0, 1000, MAX_POINTS).tolist() for axis in "xy"}
    texts = {
        "dots": dots,
        "many dots": "\n".join([dots] * 14),
        "lists": '{"strokes": [], "unknown": [' + "[[]]," * 5_000_000 + "[]]}",
        "points": json.dumps({"strokes": [scribble] * 140}, separators=(",", ":")),
        "scribble": json.dumps({"domain": "circuit", "strokes": [scribble]}),
        "picture": json.dumps({"domain": "shapes", "strokes": [scribble]}),
        "automaton": json.dumps({"strokes": [], "placed": ANY_WORD}),
    }
    return {name: gzip.compress(text.encode(), 1) for name, text in texts.items()}


@dataclass
class Burden:
    """The guests who make one kind of request, and the statuses that they were answered with."""

    server: Server
    campaign: list[str]
    guests: list[Visitor] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)

    def guest(self) -> Visitor:
        self.guests.append(guest := Visitor(self.server))
        guest.http.mount(guest.url, HTTPAdapter(pool_maxsize=REGEXES))
        return guest

    def ask(self, guest: Visitor, method: str, path: str, **options: Any) -> requests.Response:
        response = guest.request(method, path, **options)
        self.statuses[response.status_code] += 1
        return response

    def imported(self, guest: Visitor, body: str) -> str:
        response = self.ask(guest, "POST", "/api/import", data=bodies()[body])
        response.raise_for_status()
        return f"/api/drawings/{response.json()['drawings'][0]['id']}"

    def bear(self, load: Callable[["Burden"], object]) -> None:
        # `lift` may delete what a request is about, which leaves an import with no drawing to name, and the server
        # may be stopped before it answers.
        with suppress(requests.RequestException, IndexError):
            load(self)

    def lift(self) -> None:
        for guest in self.guests:
            guest.request("POST", "/accounts/delete/")


def _at_once(count: int, request: Callable[[int], object]) -> None:
    with ThreadPoolExecutor(count) as threads:
        list(threads.map(request, range(count)))


def _recognised(body: str, guests: int) -> Callable[[Burden], None]:
    def one(burden: Burden) -> None:
        guest = burden.guest()
        burden.ask(guest, "GET", f"{burden.imported(guest, body)}/export/png")

    return lambda burden: _at_once(guests, lambda _: one(burden))


def _posted(path: str, body: str, count: int) -> Callable[[Burden], None]:
    return lambda burden: _at_once(count, lambda _: burden.ask(burden.guest(), "POST", path, data=bodies()[body]))


def _regexes(burden: Burden) -> None:
    guest = burden.guest()
    path, regexes = burden.imported(guest, "automaton"), ["(a|b)*a" + "(a|b)" * 18, "a" + "*" * 499]
    _at_once(REGEXES, lambda n: burden.ask(guest, "POST", f"{path}/run", json={"regex": regexes[n % 2]}))


def _in_the_bin(burden: Burden, body: str) -> tuple[Visitor, str]:
    """That stops the drawing's recognition, which the requests to be measured would only queue behind."""
    guest = burden.guest()
    guest.request("PATCH", path := burden.imported(guest, body), json={"binned": True})
    return guest, path


def _thumbnails(burden: Burden) -> None:
    guest, path = _in_the_bin(burden, "points")
    asked = [("GET", "thumbnail")] * 8 + [("POST", "report")] * 2
    _at_once(len(asked), lambda n: burden.ask(guest, asked[n][0], f"{path}/{asked[n][1]}"))


def _duplicates(burden: Burden) -> None:
    guest, path = _in_the_bin(burden, "dots")
    _at_once(4, lambda _: burden.ask(guest, "POST", f"{path}/duplicate"))


def _campaign(burden: Burden) -> None:
    (key, token), guest = burden.campaign, burden.guest()
    answer = guest.http.delete(f"{guest.url}/api/campaigns/{key}", headers={"Authorization": f"Token {token}"})
    burden.statuses[answer.status_code] += 1


LOADS: dict[str, tuple[str, Callable[[Burden], None]]] = {
    "regex": (f"{REGEXES} costly regex comparisons at once", _regexes),
    "read": ("4 files of five million empty lists", _posted("/api/read", "lists", 4)),
    "campaign": (f"Deleting a campaign of {CAMPAIGN_TASKS:,} tasks", _campaign),
    "import": ("An import of 14 drawings of 10,000 dots", _recognised("many dots", 1)),
    "guests": ("3 guests, each with 10,000 dots to recognise", _recognised("dots", 3)),
    "duplicate": ("4 duplicates of 10,000 dots", _duplicates),
    "thumbnail": ("2.8 million points, with 8 thumbnails and 2 reports", _thumbnails),
    "circuit": ("2 circuits of one random stroke of 20,000 points", _recognised("scribble", 2)),
    "recognize": ("2 such strokes recognised as PNG, not stored", _posted("/api/recognize?to=png", "picture", 2)),
}
"""The last cannot be cancelled, so nothing follows it."""
