"""What one socket has been sent, and sending it the rest."""

from collections.abc import Awaitable, Callable
from typing import Any

from sketchweb import database
from sketchweb.drawings import analyses, jobs, log
from sketchweb.drawings.models import Drawing, Result
from sketchweb.parsing import to_json
from sketchweb.upkeep import outlook

WAITING = "Recognition is waiting for a worker. Your ink is saved."


class Feed:
    """Edits and analyses are numbered, so a pushed batch is passed on only if it is the very next."""

    def __init__(self, drawing_id: Any, send: Callable[[str], Awaitable[None]], revision: int) -> None:
        self.drawing_id = drawing_id
        self.send = send
        self.revision = revision
        self.analysis_serial = 0
        self.result_serial = 0
        self.status = ""
        self.title = ""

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
        if drawing.result_serial > self.result_serial and (result := await database.read(self._result)):
            self.result_serial = result.serial
            await self.send(result.as_message())
        if drawing.title != self.title:
            self.title = drawing.title
            await self.send(to_json({"type": "title", "title": self.title}))
        if (status := _status(drawing)) != self.status:
            self.status = status
            await self.send(status)
        # A new model redoes the drawings that people have open, and no others.
        if _has_old_model(drawing):
            jobs.prompt(drawing.pk)

    async def send_edits(self) -> None:
        more = True
        while more:
            edits, more = await database.read(log.edits_since, self.drawing_id, self.revision)
            self.revision = edits[-1].revision if edits else self.revision
            await self.send(log.edits_message(edits, more))

    async def _send_analyses(self) -> None:
        while found := await database.read(analyses.message_since, self.drawing_id, self.analysis_serial):
            text, self.analysis_serial = found
            await self.send(text)

    def _result(self) -> Result | None:
        return Result.objects.filter(drawing=self.drawing_id).defer("words", "moved").first()


def _has_old_model(drawing: Drawing) -> bool:
    return drawing.revision > 0 and drawing.generation < outlook.generation and outlook.ready


def _status(drawing: Drawing) -> str:
    if drawing.failure and (outlook.ready or drawing.settled_revision == drawing.revision):
        state, message = "failed", drawing.failure
    else:
        state, message = ("ok", "") if outlook.ready else ("waiting", WAITING)
    return to_json({"type": "status", "state": state, "message": message})
