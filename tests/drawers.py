"""A client that behaves as the editor does: it keeps each edit until it is acknowledged, and reconnects."""

import asyncio
import itertools
import json
import time
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException


class Drawer:
    """Times are of `time.perf_counter`, by edit id."""

    def __init__(self, visitor, urls=None):
        self.visitor = visitor
        self.urls = urls or [visitor.url]
        self.made = {}
        self.outbox = {}
        self.acked = {}
        self.log = []
        self.errors = []
        self.status = None
        self.has_company = False
        self.result_revision = 0
        self.connections = 0
        self.times = {name: {} for name in ("made", "ack", "primitives", "diagram")}
        self._edit_of_stroke = {}
        self._unrecognised = {}
        self._line = None

    @property
    def settled(self):
        """Whether all that it drew is saved and recognised."""
        return not self.outbox and self.result_revision == len(self.log)

    async def draw(self, change):
        self.times["made"][change["id"]] = time.perf_counter()
        self.made[change["id"]] = self.outbox[change["id"]] = change
        self._edit_of_stroke |= {stroke["id"]: change["id"] for stroke in change["strokes"]}
        await self.say(type="edit", edit=change)

    async def say(self, **message):
        if self._line:
            with suppress(WebSocketException):
                await self._line.send(json.dumps(message))

    async def run(self):
        for url in itertools.cycle(self.urls):
            with suppress(OSError, WebSocketException):
                async with connect(**self.visitor.address(url), open_timeout=60) as line:
                    await self._converse(line)
            self._line = self.status = None
            await asyncio.sleep(0.3)

    async def _converse(self, line):
        self.connections += 1
        await line.send(json.dumps({"type": "hello", "since": len(self.log)}))
        sent = set()
        # More may be drawn while the backlog goes out, and must not overtake it.
        while backlog := [change for change in self.outbox.values() if change["id"] not in sent]:
            for change in backlog:
                sent.add(change["id"])
                await line.send(json.dumps({"type": "edit", "edit": change}))
        self._line = line
        async for text in line:
            self._take(json.loads(text), time.perf_counter())

    def _take(self, message, now):
        match message["type"]:
            case "edits":
                self.log += [(entry["rev"], entry["id"]) for entry in message["edits"]]
                self._unrecognised |= {entry["id"]: entry["rev"] for entry in message["edits"]}
            case "ack":
                self.outbox.pop(message["id"], None)
                self.acked[message["id"]] = message["rev"]
                self.times["ack"].setdefault(message["id"], now)
            case "strokes":
                for stroke in message["strokes"].keys() & self._edit_of_stroke.keys():
                    self.times["primitives"].setdefault(self._edit_of_stroke[stroke], now)
            case "result":
                self.result_revision = max(self.result_revision, message["rev"])
                for key in [key for key, rev in self._unrecognised.items() if rev <= message["rev"]]:
                    del self._unrecognised[key]
                    self.times["diagram"][key] = now
            case "company":
                self.has_company = True
            case "status":
                self.status = message["state"]
            case "error":
                self.errors.append(message)

    def stored(self):
        """The server's log, read afresh over HTTP."""
        entries, more = [], True
        while more:
            part = self.visitor.api("GET", f"/edits?since={len(entries)}")
            entries, more = entries + part["edits"], part["more"]
        return entries

    def faults(self):
        """How the server's log differs from what was drawn, acknowledged and seen. It should not."""
        stored = self.stored()
        drawn = [{key: entry[key] for key in ("id", "op", "strokes")} for entry in stored]
        checks = {
            "the log is not what was drawn, once each and in order": drawn == list(self.made.values()),
            "an acknowledgement is untrue": self.acked == {entry["id"]: entry["rev"] for entry in stored},
            "the client saw another log": self.log == [(entry["rev"], entry["id"]) for entry in stored],
        }
        return [fault for fault, holds in checks.items() if not holds]
