"""People who draw and vote in the background while a test breaks things."""

import asyncio
import csv
import io
import json
import threading
import time
from contextlib import contextmanager, suppress

import requests

from tests.clients import Visitor, add, box
from tests.drawers import Drawer
from tests.processes import PATIENCE, until

PAUSE = 0.4
SET_UP_CAMPAIGN = """
from annotation.campaigns import uploads
from sketchweb.accounts.models import Token
owner = User.objects.create_superuser("organiser")
campaign = Campaign.objects.create(owner=owner, title="Faults", access="anyone", status="open", voters=25)
strokes = [{"x": [0, 50, 50], "y": [0, 0, 50 + n]} for n in range(200)]
uploads.add_files(campaign, [("ink.json", json.dumps({"domain": "shapes", "strokes": strokes}).encode())])
print(json.dumps({"id": str(campaign.pk), "key": campaign.key, "token": Token.issue(owner)}))
"""


def set_up_campaign(server):
    return json.loads(server.shell("import json\n" + SET_UP_CAMPAIGN))


class Voter:
    """Sends each vote until it is acknowledged. A vote's number is in its answer, so that it can be found again."""

    def __init__(self, urls, campaign):
        self.urls, self.campaign = urls, campaign
        self.http = requests.Session()
        self.http.trust_env = False
        self.acked = 0
        token = self._insist(f"/api/contribute/links/{campaign['key']}")["token"]
        self.http.headers["Authorization"] = f"Contributor {token}"
        self.desk = self._insist("/api/contribute/tutored")

    def vote(self):
        answer = {"corners": [(self.acked + 1) / 1000], "stretches": ["line", "line"]}
        if self.desk["tasks"]:
            self.desk = self._insist(f"/api/contribute/tasks/{self.desk['tasks'][0]['id']}/vote", {"answer": answer})
            self.acked += 1

    def stored(self):
        """The numbers of this person's votes on the server. They are the newest contributor."""
        headers = {"Authorization": f"Token {self.campaign['token']}"}
        path = f"/api/campaigns/{self.campaign['id']}/exports/votes.csv"
        rows = list(
            csv.DictReader(io.StringIO(self.http.get(self.urls[0] + path, headers=headers).content.decode("utf-8-sig")))
        )
        newest = max(int(row["person"]) for row in rows)
        return sorted(round(1000 * float(row["corners"])) for row in rows if int(row["person"]) == newest)

    def _insist(self, path, body=None):
        def answer():
            for url in self.urls:
                with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                    response = self.http.post(url + path, json=body or {}, timeout=PATIENCE)
                    if response.status_code < 500:
                        assert response.ok, response.text
                        return response.json()
            return None

        return until(answer, path)


class Classroom:
    def __init__(self, servers, campaign):
        urls = [server.url for server in servers]
        visitors = [Visitor(servers[n % len(servers)]) for n in range(2)]
        self.drawers = [Drawer(visitor, [visitor.url, *urls]) for visitor in visitors]
        self.voter = Voter(urls, campaign)
        self.working, self.open = True, True

    def goes_on(self):
        """Wait until everyone has had something more acknowledged."""

        def counts():
            return [self.voter.acked, *(len(drawer.acked) for drawer in self.drawers)]

        before = counts()
        until(lambda: all(now > then for now, then in zip(counts(), before, strict=True)), "more to be saved")

    def is_told(self, state):
        until(lambda: all(drawer.status == state for drawer in self.drawers), f"the status {state}")

    def vote_on(self):
        while self.working:
            self.voter.vote()
            time.sleep(PAUSE)

    async def draw_on(self):
        lines = [asyncio.create_task(drawer.run()) for drawer in self.drawers]
        while self.open:
            for drawer in self.drawers if self.working else ():
                await drawer.draw(add(box(200 * len(drawer.made))))
            await asyncio.sleep(PAUSE)
        for line in lines:
            line.cancel()


@contextmanager
def classroom(servers, campaign):
    """On leaving, with no help from anyone, all must be stored exactly once and recognised at its newest revision."""
    room = Classroom(servers, campaign)
    voting = threading.Thread(target=room.vote_on, daemon=True)
    drawing = threading.Thread(target=lambda: asyncio.run(room.draw_on()), daemon=True)
    voting.start()
    drawing.start()
    try:
        room.goes_on()
        yield room
        room.goes_on()
        room.working = False
        voting.join()
        until(lambda: all(drawer.settled for drawer in room.drawers), "the newest results")
        room.is_told("ok")
        assert [drawer.faults() for drawer in room.drawers] == [[], []]
        assert room.voter.stored() == list(range(1, room.voter.acked + 1))
    finally:
        room.working = room.open = False
        drawing.join()
