"""Getting events to the sockets in a room, in whichever web process they are.

Delivery is best effort: a socket notices what it missed by reading the database. Sockets of the sender's
own process are reached directly, so they work while Redis is down.
"""

import asyncio
import logging
import threading
import uuid
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

log = logging.getLogger(__name__)

Event = dict[str, Any]
CHECK: Event = {"type": "check"}
"""Makes a socket compare itself with the database."""
RECHECK_USER: Event = {"type": "recheck_user"}
"""Makes a socket ask again who is at its other end."""

REJOIN_SECONDS = 5
DRAWING_ROOMS = "drawing."


def drawing_room(drawing_id: object) -> str:
    return f"{DRAWING_ROOMS}{drawing_id}"


def user_room(user_id: object) -> str:
    return f"user.{user_id}"


class Inbox(asyncio.Queue[Event]):
    def __init__(self) -> None:
        super().__init__(maxsize=128)

    def offer(self, event: Event) -> None:
        """A socket that has fallen behind drops its backlog, and reads the present state instead."""
        if self.full():
            while not self.empty():
                self.get_nowait()
            self.put_nowait(RECHECK_USER)
        self.put_nowait(event)


class Switchboard:
    """The rooms of one process. Only `publish` may be called from other threads."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self.rooms: dict[str, set[Inbox]] = {}
        self._name = uuid.uuid4().hex
        self._layer: Any = get_channel_layer() if settings.REDIS_URL else None
        self._channel = ""
        self._outgoing: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue(maxsize=2000)

    def join(self, room: str, inbox: Inbox) -> None:
        self.rooms.setdefault(room, set()).add(inbox)
        self._relay(partial(self._subscribe, room))

    def leave(self, room: str, inbox: Inbox) -> None:
        self.rooms.get(room, set()).discard(inbox)
        if not self.rooms.get(room):
            self.rooms.pop(room, None)
            self._relay(partial(self._subscribe, room))

    def publish(self, room: str, event: Event) -> None:
        self.loop.call_soon_threadsafe(self.send, room, event)

    def send(self, room: str, event: Event, sender: Inbox | None = None) -> None:
        self.deliver(room, event, sender)
        self._relay(lambda: self._layer.group_send(room, {"origin": self._name, "room": room, "event": event}))

    async def run(self, listen: bool = True) -> None:
        """Carry events to and from the other processes, until cancelled."""
        if self._layer is not None:
            await asyncio.gather(self._send_all(), *([self._receive_all()] if listen else []))

    def deliver(self, room: str, event: Event, sender: Inbox | None = None) -> None:
        """In this process only."""
        for inbox in self.rooms.get(room, ()):
            if inbox is not sender:
                inbox.offer(event)

    def _relay(self, step: Callable[[], Awaitable[None]]) -> None:
        if self._layer is not None and not self._outgoing.full():
            self._outgoing.put_nowait(step)

    async def _subscribe(self, room: str) -> None:
        if self._channel:
            await (self._layer.group_add if room in self.rooms else self._layer.group_discard)(room, self._channel)

    async def _send_all(self) -> None:
        while True:
            step = await self._outgoing.get()
            try:
                await step()
            except Exception as error:
                log.warning("Redis is out of reach, so pushes are dropped", extra={"error": str(error)})
                await asyncio.sleep(1)
                while not self._outgoing.empty():
                    self._outgoing.get_nowait()

    async def _receive_all(self) -> None:
        self._channel = f"web.{self._name}"
        await asyncio.gather(self._listen(), self._rejoin())

    async def _listen(self) -> None:
        while True:
            try:
                message = await self._layer.receive(self._channel)
            except Exception as error:
                log.warning("Redis is out of reach, so no pushes arrive", extra={"error": str(error)})
                await asyncio.sleep(1)
                continue
            if message["origin"] != self._name:
                self.deliver(message["room"], message["event"])

    async def _rejoin(self) -> None:
        """Make up for subscriptions that were dropped while Redis was away. The layer skips those that it has."""
        while True:
            await asyncio.sleep(REJOIN_SECONDS)
            self._relay(self._subscribe_all)

    async def _subscribe_all(self) -> None:
        for room in list(self.rooms):
            await self._subscribe(room)


_board: Switchboard | None = None
_route: Callable[[str, Event], None] | None = None
_starting = threading.Lock()


def switchboard() -> Switchboard:
    """That of the running loop, which is the server's."""
    global _board
    if _board is None or _board.loop is not asyncio.get_running_loop():
        _board = Switchboard(asyncio.get_running_loop())
    return _board


def route_through(route: Callable[[str, Event], None]) -> None:
    """For a child process, whose parent holds the sockets."""
    global _route
    _route = route


def publish(room: str, event: Event) -> None:
    """Send from synchronous code in any process, once the present transaction is committed. Never blocks."""
    transaction.on_commit(partial(_route or _publish, room, event))


def _publish(room: str, event: Event) -> None:
    global _board
    with _starting:
        if _board is None and settings.REDIS_URL:
            # A worker has no loop, and making one for each message would make a connection for each.
            _board = Switchboard(asyncio.new_event_loop())
            threading.Thread(target=_board.loop.run_until_complete, args=[_board.run(False)], daemon=True).start()
    if _board is not None and not _board.loop.is_closed():
        _board.publish(room, event)
