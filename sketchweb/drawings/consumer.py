"""A drawing's websocket. docs/protocol.md is its contract."""

import asyncio
import json
import random
import time
from contextlib import suppress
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
from sketchweb.drawings import access, gathering, jobs, log
from sketchweb.drawings.edits import clean_edit, clean_live, is_id
from sketchweb.drawings.feed import Feed
from sketchweb.drawings.models import VIEW, Drawing
from sketchweb.parsing import parse_json, to_json
from sketchweb.refusals import STORAGE_DOWN, STORAGE_FAULTS, as_refusal

SESSION_ENDED, NO_ACCESS, TRY_AGAIN = 4401, 4403, 1013
RECHECK_SECONDS = 45
"""How often a socket asks again who its user is. Signing out is pushed, so this is only a backstop."""
MESSAGES_A_SECOND = 200
BURST = 1000
ARRIVED: push.Event = {"type": "arrived"}
PRESENT: push.Event = {"type": "present"}
"""The answer to ARRIVED. It is also said at each recheck, since a push may be lost."""


class Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self.tokens: float = BURST
        self.filled = time.monotonic()

    def spend(self) -> float:
        """Take a token, and say how many seconds early the taker is."""
        now = time.monotonic()
        self.tokens = min(BURST, self.tokens + (now - self.filled) * MESSAGES_A_SECOND) - 1
        self.filled = now
        return max(0, -self.tokens / MESSAGES_A_SECOND)


class DrawingConsumer(AsyncWebsocketConsumer):
    """Messages and pushes are handled one at a time, which is what keeps edits in order."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, send
        self.drawing_id = scope["url_route"]["kwargs"]["drawing_id"]
        self.user_id: int | None = None
        self.role = ""
        self.feed: Feed | None = None
        self.closed = self.has_company = False
        self.allowance = Allowance()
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
        except OSError:
            # The client left while it was being written to.
            raise StopConsumer from None

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        raise StopConsumer

    async def connect(self) -> None:
        # A browser sees a close code only on a socket that was accepted.
        await self.accept()
        self.user_id = await database.read(socket_user, self.scope)
        if await self._look():
            self.board.join(self.room, self.inbox)
            self.board.join(push.user_room(self.user_id), self.inbox)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        on_time = await self._pace()
        try:
            message = _parse(text_data)
            match message.get("type"):
                case "ping":
                    await self._say(type="pong")
                case "hello":
                    await self._hello(message.get("since", 0))
                case "edit" | "live" if self.feed is None:
                    raise InkError('The first message must be {"type": "hello", "since": 0}.')
                case "edit":
                    await self._edit(message.get("edit"))
                case "live":
                    if on_time and self.role != VIEW:
                        text = to_json({"type": "live", "author": self.user_id, **clean_live(message)})
                        self.board.send(self.room, {"type": "live", "text": text}, self.inbox)
                case _:
                    raise InkError("A message's type must be hello, edit, live or ping.")
        except InkError as error:
            await self._refuse(str(error), _edit_id(text_data))

    async def _pace(self) -> bool:
        """Slow a flood down. Refusing edits would lose them, or let later ones overtake."""
        if not (early := self.allowance.spend()):
            return True
        if time.monotonic() - self.warned_at > 60:
            self.warned_at = time.monotonic()
            await self._refuse(f"The limit is {MESSAGES_A_SECOND} messages a second, so yours are slowed down.")
        await asyncio.sleep(early)
        return False

    async def _hello(self, since: object) -> None:
        if type(since) is not int or since < 0:
            raise InkError("In hello, since must be a whole number of 0 or more.")
        if drawing := await self._look():
            reset = since > drawing.revision
            self.feed = Feed(self.drawing_id, self.send, 0 if reset else since)
            self.feed.title = title = drawing.title
            await self._say(
                type="welcome", rev=drawing.revision, author=self.user_id, role=self.role, title=title, reset=reset
            )
            await self.feed.send_edits()
            await self.feed.level_with(drawing)
            self.board.send(self.room, ARRIVED, self.inbox)

    async def _meet(self) -> None:
        """Tell the client, once, that its strokes in progress are worth relaying."""
        if not self.has_company:
            self.has_company = True
            await self._say(type="company")

    async def _edit(self, value: object) -> None:
        assert self.feed is not None
        edit = clean_edit(value)
        try:
            with metrics.COMMIT_SECONDS.time():
                receipt = await database.write(log.append, self.drawing_id, self.user_id, [edit])
        except PermissionDenied as error:
            raise InkError(str(error.detail)) from None
        except Http404:
            await self._shut_out()
            return
        except STORAGE_FAULTS:
            await self._refuse(STORAGE_DOWN, edit["id"], retry=True)
            raise
        if receipt.fresh:
            event = receipt.event()
            (gathering.new_ink.add if receipt.adds_ink else jobs.prompt)(self.drawing_id)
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
        await self._close(NO_ACCESS if same_user else SESSION_ENDED)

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

    async def _close(self, code: int) -> None:
        self.closed = True
        with suppress(OSError):
            await self.close(code)


def _parse(text: str | None) -> dict[str, Any]:
    if text is None:
        raise InkError("A message must be JSON in a text frame, and this frame is binary.")
    if len(text.encode()) > log.MAX_MESSAGE_BYTES:
        raise InkError(f"The message is too large; the limit is {log.MAX_MESSAGE_BYTES >> 20} MiB.")
    message = parse_json(text)
    if not isinstance(message, dict):
        raise InkError("A message must be a JSON object with a type.")
    return message


def _edit_id(text: str | None) -> str | None:
    """The id of the edit in a refused message, if it can be had. Without it a client would resend for ever."""
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        # Numbers are not needed, and making them is most of the work.
        found = json.loads(text or "", parse_float=len, parse_int=len)["edit"]["id"]
        return found if is_id(found) else None
    return None
