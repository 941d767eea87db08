"""A visitor to a real server, as a browser would be one, and a drawing's socket."""

import itertools
import json
import uuid
from urllib.parse import urlsplit

import requests
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.processes import PATIENCE


def new_id():
    return uuid.uuid4().hex[:16]


def box(left=0, top=0, stroke_id=None):
    corners = [(0, 0), (160, 0), (160, 80), (0, 80), (0, 0)]
    sides = itertools.pairwise(corners)
    points = [(x + (u - x) * step / 10, y + (v - y) * step / 10) for (x, y), (u, v) in sides for step in range(11)]
    return {"id": stroke_id or new_id(), "x": [left + x for x, _ in points], "y": [top + y for _, y in points]}


def edit(op, **fields):
    return {"id": new_id(), "op": op, **fields}


def add(*strokes):
    return edit("add", strokes=list(strokes))


class Visitor:
    """A new guest, who has an empty drawing."""

    def __init__(self, server):
        self.url = server.url
        self.http = requests.Session()
        self.http.trust_env = False
        self.drawing = self.open("/")

    def request(self, method, path, **options):
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken")}
        return self.http.request(method, self.url + path, headers=headers, timeout=PATIENCE, **options)

    def open(self, link):
        """Follow a link to the editor, and give the id of its drawing."""
        page = self.request("GET", urlsplit(link).path)
        page.raise_for_status()
        return page.url.split("/")[-2]

    def api(self, method, path="", body=None):
        response = self.request(method, f"/api/drawings/{self.drawing}{path}", json=body)
        assert response.ok, response.text
        return response.json() if response.content else None

    def invite(self, server, role):
        """Another guest, who came by a new link, and that link."""
        link, other = self.api("POST", "/links", {"role": role}), Visitor(server)
        other.drawing = other.open(link["url"])
        return other, link

    def address(self, url=None):
        """The arguments that a websocket library needs."""
        url = url or self.url
        cookie = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        uri = f"{url.replace('http', 'ws', 1)}/ws/drawings/{self.drawing}/"
        return {"uri": uri, "origin": url, "additional_headers": {"Cookie": cookie}, "proxy": None, "max_size": None}

    def socket(self, since=0, **changes):
        return Socket(self.address() | changes, since)


class Socket:
    def __init__(self, address, since):
        self._opening = connect(**address, open_timeout=PATIENCE, max_queue=None)
        self.since = since
        self.seen = []
        self._unread = []

    def __enter__(self):
        self.line = self._opening.__enter__()
        if self.since is not None:
            self.send(type="hello", since=self.since)
        return self

    def __exit__(self, *error):
        self._opening.__exit__(*error)

    def send(self, **message):
        self.line.send(json.dumps(message))

    def expect(self, kind, **fields):
        """The first message of this type and with these fields that no earlier call took."""
        place = 0
        while True:
            if place == len(self._unread):
                self._receive()
            message = self._unread[place]
            if message["type"] == kind and fields.items() <= message.items():
                return self._unread.pop(place)
            place += 1

    def commit(self, change):
        self.send(type="edit", edit=change)
        return self.expect("ack", id=change["id"])["rev"]

    def log(self):
        return [entry for message in self.seen if message["type"] == "edits" for entry in message["edits"]]

    def close_code(self):
        try:
            while True:
                self._receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code

    def _receive(self):
        message = json.loads(self.line.recv(PATIENCE))
        self.seen.append(message)
        self._unread.append(message)
