"""Sending a task's answer without holding all of it in memory."""

import asyncio
import os
from collections.abc import AsyncIterator
from typing import IO

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from recognition.formats import EXPORTS
from sketchweb.jobs.models import PART_BYTES

JSON = "application/json"
_BLOCK_BYTES = 2**17


def media_type(format: str) -> str:
    kind = EXPORTS[format].media_type
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


def respond(file: IO[bytes], content_type: str, save_as: str = "") -> HttpResponseBase:
    """The rest of the file, which this closes."""
    start = file.tell()
    size = file.seek(0, os.SEEK_END) - start
    file.seek(start)
    headers = {"Content-Length": str(size)}
    if save_as:
        headers["Content-Disposition"] = str(content_disposition_header(True, save_as))
    if size > PART_BYTES:
        return StreamingHttpResponse(_blocks(file), content_type, headers=headers)
    with file:
        return HttpResponse(file.read(), content_type, headers=headers)


async def _blocks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads the whole of a synchronous iterator before it sends any."""
    with file:
        while block := await asyncio.to_thread(file.read, _BLOCK_BYTES):
            yield block
