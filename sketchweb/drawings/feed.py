"""What one socket has been sent, and sending it the rest."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from sketchweb import database
from sketchweb.drawings import analyses, recognising, results
from sketchweb.drawings.models import OWNER, Drawing, Result
from sketchweb.drawings.visibility import Reader
from sketchweb.housekeeping import outlook
from sketchweb.parsing import to_json

WAITING = "Recognition is waiting for a worker. Your ink is saved."
QUEUED = "This drawing takes long to recognise, so it shares a worker with others. Your ink is saved."
QUEUED_AFTER = timedelta(seconds=5)


class Feed:
    """Edits and analyses are numbered, so a pushed batch is passed on only if it is the very next."""

    def __init__(
        self, drawing: Drawing, user_id: int | None, role: str, send: Callable[[str], Awaitable[None]]
    ) -> None:
        self.drawing_id, self.role, self.send = drawing.pk, role, send
        self.reader = Reader(drawing.pk, user_id, role == OWNER)
        self.revision = self.analysis_serial = self.result_serial = 0
        self.status, self.title = "", drawing.title
        # An earlier result shows what was erased before this socket came.
        self.earliest_result = 0 if role == OWNER else drawing.removed_at

    async def start(self, drawing: Drawing, since: int) -> None:
        await self._welcome(drawing, since, reset=since > drawing.revision)
        await self.send_edits()
        await self.level_with(drawing)

    async def _welcome(self, drawing: Drawing, since: int, reset: bool) -> None:
        self.revision, self.result_serial = 0 if reset else since, 0
        self.reader.whole_until = 0 if self.revision else drawing.revision
        about = {"rev": drawing.revision, "author": self.reader.user_id, "role": self.role, "title": self.title}
        await self.send(to_json({"type": "welcome", **about, "reset": reset}))

    async def take(self, event: dict[str, Any]) -> None:
        match event["type"]:
            case "edits" if event["after"] == self.revision:
                self.revision = event["last"]
                await self.send(event["text"])
            case "edits" if event["last"] > self.revision:
                await self.send_edits()
            case "strokes" if event["after"] == self.analysis_serial:
                self.analysis_serial = event["last"]
                await self.send(event["text"])
            case "strokes" if event["last"] > self.analysis_serial:
                await self._send_analyses()
            case "result" if event["serial"] > self.result_serial:
                self.result_serial = event["serial"]
                if event["rev"] >= self.earliest_result:
                    await self.send(event["text"])
            case "live":
                await self.send(event["text"])

    def is_level_with(self, drawing: Drawing) -> bool:
        return (
            drawing.revision <= self.revision
            and drawing.analysis_serial <= self.analysis_serial
            and drawing.result_serial <= self.result_serial
            and (drawing.title, _status(drawing)) == (self.title, self.status)
            and not _has_old_model(drawing)
        )

    async def level_with(self, drawing: Drawing) -> None:
        """Send whatever the database has that the client has not."""
        if drawing.revision > self.revision:
            await self.send_edits()
        if drawing.analysis_serial > self.analysis_serial:
            await self._send_analyses()
        if drawing.result_serial > self.result_serial:
            result = await database.read(self._result)
            self.result_serial = result.serial if result else drawing.result_serial
            if result:
                await self.send(result.as_message())
        if drawing.title != self.title:
            self.title = drawing.title
            await self.send(to_json({"type": "title", "title": self.title}))
        if (status := _status(drawing)) != self.status:
            self.status = status
            await self.send(status)
        # A new model redoes the drawings that people have open, and no others.
        if _has_old_model(drawing):
            recognising.prompt(drawing.pk)

    async def send_edits(self) -> None:
        more = True
        while more:
            part = await database.read(self.reader.read, self.revision)
            if not part.needs_reload:
                self.revision, more = part.last, part.more
                await self.send(part.text)
            elif drawing := await database.read(Drawing.objects.filter(pk=self.drawing_id).first):
                await self._welcome(drawing, 0, reset=True)

    async def _send_analyses(self) -> None:
        while found := await database.read(analyses.message_since, self.drawing_id, self.analysis_serial):
            text, self.analysis_serial = found
            await self.send(text)

    def _result(self) -> Result | None:
        return results.since(self.drawing_id, self.earliest_result).defer("words", "moved").first()


def _has_old_model(drawing: Drawing) -> bool:
    return drawing.revision > 0 and drawing.generation < outlook.generation and outlook.ready


def _status(drawing: Drawing) -> str:
    if drawing.failure and (outlook.ready or drawing.settled_revision == drawing.revision):
        state, message = "failed", drawing.failure
    elif outlook.ready and drawing.task_id and drawing.modified < timezone.now() - QUEUED_AFTER:
        state, message = "waiting", QUEUED
    else:
        state, message = ("ok", "") if outlook.ready else ("waiting", WAITING)
    return to_json({"type": "status", "state": state, "message": message})
