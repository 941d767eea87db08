"""Letting the new strokes of several drawings share a job, which costs little more than a job for one stroke."""

import asyncio
from typing import Any

from sketchweb.drawings import recognising

WINDOW_SECONDS = 0.12
"""Shorter than the pause between one person's strokes, so that only a busy server makes a stroke wait."""
DRAWINGS_A_JOB = 16


class Batcher:
    """The first drawing gets its job at once. Those that come within the window after a job share the next."""

    def __init__(self) -> None:
        self._waiting: dict[Any, None] = {}
        self._timer: asyncio.TimerHandle | None = None

    def add(self, drawing_id: Any) -> None:
        self._waiting[drawing_id] = None
        if self._timer is None or len(self._waiting) == DRAWINGS_A_JOB:
            self._send()

    def _send(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, drawing_ids, self._waiting = None, list(self._waiting), {}
        if drawing_ids:
            self._timer = asyncio.get_running_loop().call_later(WINDOW_SECONDS, self._send)
            recognising.prompt_strokes(*drawing_ids)


new_ink = Batcher()
"""For the server's event loop."""
