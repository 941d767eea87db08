"""A drawing's websocket. docs/protocol.md is its contract."""

import asyncio
import random
import time
from contextlib import suppress
from functools import partial
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.utils import await_many_dispatch
from django.http import Http404
from rest_framework.exceptions import PermissionDenied

from recognition.ink.document import InkError
from sketchweb import database, metrics, push
from sketchweb.accounts.sockets import socket_user
from sketchweb.drawings import access, batching, incoming, log, recognising
from sketchweb.drawings.edits import Change
from sketchweb.drawings.feed import Feed
from sketchweb.drawings.models import VIEW, Drawing
from sketchweb.parsing import to_json
from sketchweb.refusals import STORAGE_DOWN, STORAGE_FAULTS, Refusal, as_refusal

SESSION_ENDED, NO_ACCESS, TRY_AGAIN = 4401, 4403, 1013
RECHECK_SECONDS = 45
"""How often a socket asks again who its user is. Signing out is pushed, so this is only a backstop."""
SIGNED_OUT = "signed-out"
"""The reason beside NO_ACCESS when nobody is signed in, so that signing in may help."""
ARRIVED: push.Event = {"type": "arrived"}
PRESENT: push.Event = {"type": "present"}
"""The answer to ARRIVED. It is also said at each recheck, since a push may be lost."""


class DrawingConsumer(AsyncWebsocketConsumer):
    """Messages and pushes are handled one at a time, which is what keeps edits in order."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, partial(self._send_while_open, send)
        self.drawing_id = scope["url_route"]["kwargs"]["drawing_id"]
        self.user_id: int | None = None
        self.role = ""
        self.feed: Feed | None = None
        self.closed = self.has_company = False
        self.warned_at = float("-inf")
        self.board, self.inbox = push.switchboard(), push.Inbox()
        self.room = push.drawing_room(self.drawing_id)
        checking = asyncio.create_task(self._keep_checking())
        try:
            with metrics.SOCKETS.track_inprogress(), suppress(StopConsumer):
                await await_many_dispatch([receive, self.inbox.get], self.dispatch)
        finally:
            checking.cancel()
            for room in (self.room, push.user_room(self.user_id)):
                self.board.leave(room, self.inbox)

    async def _send_while_open(self, send: Any, message: dict[str, Any]) -> None:
        if self.closed:
            return
        self.closed = message["type"] == "websocket.close"
        try:
            await send(message)
        except (OSError, RuntimeError):
            # The client has left. uvicorn says so with a RuntimeError if it closed the socket itself, as on a timeout.
            self.closed = True
            raise StopConsumer from None

    async def dispatch(self, message: dict[str, Any]) -> None:
        if self.closed and message["type"] != "websocket.disconnect":
            return
        try:
            if message["type"].startswith("websocket."):
                await getattr(self, get_handler_name(message))(message)
            else:
                await self._pushed(message)
        except STORAGE_FAULTS as error:
            as_refusal(error)
            await self._close(TRY_AGAIN)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        raise StopConsumer

    async def connect(self) -> None:
        # A browser sees a close code only on a socket that was accepted.
        await self.accept()
        self.user_id = await database.read(socket_user, self.scope)
        self.allowance = incoming.allowance_of(self.user_id)
        if await self._look():
            self.board.join(self.room, self.inbox)
            self.board.join(push.user_room(self.user_id), self.inbox)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        on_time = await self._pace(len(text_data or bytes_data or ""))
        try:
            message = await incoming.off_the_loop(incoming.parse, text_data)
            match message["type"]:
                case "ping":
                    await self._say(type="pong")
                case "hello":
                    await self._hello(message["since"])
                case "edit" | "live" if self.feed is None:
                    raise InkError('The first message must be {"type": "hello", "since": 0}.')
                case "edit":
                    await self._edit(message["edit"])
                case "live":
                    if on_time and self.role != VIEW:
                        text = to_json({"author": self.user_id, **message})
                        self.board.send(self.room, {"type": "live", "text": text}, self.inbox)
        except InkError as error:
            await self._refuse(str(error), await incoming.off_the_loop(incoming.edit_id, text_data))

    async def _pace(self, size: int) -> bool:
        """Slow a flood down. Refusing edits would lose them, or let later ones overtake."""
        if not (early := self.allowance.spend(size)):
            return True
        if time.monotonic() - self.warned_at > 60:
            self.warned_at = time.monotonic()
            await self._refuse(incoming.SLOWED)
        await asyncio.sleep(early)
        return False

    async def _hello(self, since: int) -> None:
        if drawing := await self._look():
            self.feed = Feed(drawing, self.user_id, self.role, self.send)
            await self.feed.start(drawing, since)
            self.board.send(self.room, ARRIVED, self.inbox)

    async def _meet(self) -> None:
        """Tell the client, once, that its strokes in progress are worth relaying."""
        if not self.has_company:
            self.has_company = True
            await self._say(type="company")

    async def _edit(self, edit: Change) -> None:
        assert self.feed is not None
        try:
            with metrics.COMMIT_SECONDS.time():
                receipt = await database.write(log.append, self.drawing_id, self.user_id, [edit])
        except (PermissionDenied, Refusal) as error:
            raise InkError(str(error.detail)) from None
        except Http404:
            await self._shut_out()
            return
        except STORAGE_FAULTS:
            await self._refuse(STORAGE_DOWN, edit["id"], retry=True)
            raise
        if receipt.fresh:
            event = receipt.event()
            (batching.new_ink.add if receipt.adds_ink else recognising.prompt)(self.drawing_id)
            self.board.send(self.room, event, self.inbox)
            await self.feed.take(event)
        if self.feed.revision < receipt.revisions[0]:
            await self.feed.send_edits()
        await self._say(type="ack", id=edit["id"], rev=receipt.revisions[0])

    async def _pushed(self, event: push.Event) -> None:
        if event["type"] == "seen":
            if self._is_in_order(event["drawing"]):
                return
            event = push.CHECK
        if event == push.RECHECK_USER and await database.read(socket_user, self.scope) != self.user_id:
            await self._close(SESSION_ENDED)
        elif event in (push.CHECK, push.RECHECK_USER):
            if (drawing := await self._look()) and self.feed:
                await self.feed.level_with(drawing)
        elif self.feed and event in (ARRIVED, PRESENT):
            await self._meet()
            if event == ARRIVED:
                self.board.send(self.room, PRESENT, self.inbox)
        elif self.feed:
            await self.feed.take(event)

    def _is_in_order(self, drawing: Drawing | None) -> bool:
        """Whether the row alone shows that there is nothing to do. It cannot show that a link still stands."""
        if drawing is None or drawing.binned or drawing.owner_id != self.user_id:
            return False
        return self.feed is None or self.feed.is_level_with(drawing)

    async def _look(self) -> Drawing | None:
        """The drawing as it is now or, with the socket closed, None if the user may no longer see it."""
        with suppress(Http404):
            drawing, self.role = await database.read(access.get_drawing, self.user_id, self.drawing_id)
            if not drawing.binned:
                return drawing
        await self._shut_out()
        return None

    async def _shut_out(self) -> None:
        # A guest who signs in becomes someone else, who may well have access.
        same_user = await database.read(socket_user, self.scope) == self.user_id
        if same_user:
            await self._close(NO_ACCESS, SIGNED_OUT if self.user_id is None else None)
        else:
            await self._close(SESSION_ENDED)

    async def _keep_checking(self) -> None:
        while True:
            # Sockets that reconnected together should not all check together.
            await asyncio.sleep(RECHECK_SECONDS * random.uniform(0.7, 1.3))
            self.inbox.offer(push.RECHECK_USER)
            if self.feed:
                self.board.send(self.room, PRESENT, self.inbox)

    async def _say(self, **message: Any) -> None:
        await self.send(to_json(message))

    async def _refuse(self, message: str, edit_id: str | None = None, retry: bool = False) -> None:
        metrics.REFUSALS.inc()
        await self._say(type="error", message=message, retry=retry, **({"id": edit_id} if edit_id else {}))

    async def _close(self, code: int, reason: str | None = None) -> None:
        with suppress(OSError, StopConsumer):
            await self.close(code, reason)
