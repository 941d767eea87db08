"""Checking and pacing what a socket's client sends, so that no client can hold up the event loop."""

import asyncio
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from recognition.ink.document import InkError
from sketchweb.drawings.edits import clean_edit, clean_live, is_id
from sketchweb.drawings.log import MAX_MESSAGE_BYTES
from sketchweb.parsing import parse_json

T = TypeVar("T")

MESSAGES_A_SECOND, BURST = 200, 1000
BYTES_A_MESSAGE = 4096
"""A larger message counts as several."""
SLOWED = f"The limit is {MESSAGES_A_SECOND} messages of {BYTES_A_MESSAGE >> 10} KiB a second, so yours are slowed down."
ON_THE_LOOP_BYTES = 32 * 2**10
_MOST_VALUES = 500_000
"""In a refused message that is still searched for its id. Each list, object or string takes some 60 bytes."""

_large_messages = ThreadPoolExecutor(1, "parse")


class Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self.tokens: float = BURST
        self.filled = time.monotonic()

    def spend(self, size: int) -> float:
        """Take a message's tokens, and say how many seconds early the taker is."""
        now = time.monotonic()
        self.tokens = min(BURST, self.tokens + (now - self.filled) * MESSAGES_A_SECOND) - 1 - size // BYTES_A_MESSAGE
        self.filled = now
        return max(0, -self.tokens / MESSAGES_A_SECOND)


_allowances: WeakValueDictionary[int | None, Allowance] = WeakValueDictionary()


def allowance_of(user_id: int | None) -> Allowance:
    """All of a user's sockets in this process share one."""
    return _allowances.setdefault(user_id, Allowance())


async def off_the_loop(read: Callable[[str | None], T], text: str | None) -> T:
    if len(text or "") <= ON_THE_LOOP_BYTES:
        return read(text)
    return await asyncio.get_running_loop().run_in_executor(_large_messages, read, text)


def parse(text: str | None) -> dict[str, Any]:
    """A message with its fields checked. Raises `InkError`."""
    if text is None:
        raise InkError("A message must be JSON in a text frame, and this frame is binary.")
    if len(text.encode()) > MAX_MESSAGE_BYTES:
        raise InkError(f"The message is too large; the limit is {MAX_MESSAGE_BYTES >> 20} MiB.")
    match message := parse_json(text):
        case {"type": "ping"}:
            return {"type": "ping"}
        case {"type": "hello"}:
            if type(since := message.get("since", 0)) is not int or since < 0:
                raise InkError("In hello, since must be a whole number of 0 or more.")
            return {"type": "hello", "since": since}
        case {"type": "edit"}:
            return {"type": "edit", "edit": clean_edit(message.get("edit"))}
        case {"type": "live"}:
            return {"type": "live", **clean_live(message)}
        case dict():
            raise InkError("A message's type must be hello, edit, live or ping.")
    raise InkError("A message must be a JSON object with a type.")


def edit_id(text: str | None) -> str | None:
    """The id of the edit in a refused message, if it can be had. Without it a client would resend for ever."""
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        if text and sum(map(text.count, '[{"')) <= _MOST_VALUES:
            # Numbers are not needed, and making them is most of the work.
            found = json.loads(text, parse_float=len, parse_int=len)["edit"]["id"]
            return found if is_id(found) else None
    return None
