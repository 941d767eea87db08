"""Drawings that Excalidraw, draw.io and Obsidian save inside a picture or a Markdown note."""

import base64
import json
import re
import struct
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote_to_bytes

from recognition.formats import packed, xmlio
from recognition.ink.document import InkError

PNG = b"\x89PNG\r\n\x1a\n"
_EXCALIDRAW = b"application/vnd.excalidraw+json"
_PAYLOAD = re.compile(rb"<!-- payload-start -->([^<]*)<!-- payload-end -->")
_FENCE = re.compile(rb"# Drawing\s*```(compressed-)?json\s")
_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def unwrap(data: bytes, limit: int | None) -> bytes:
    """The drawing that a file holds within it. Any other file comes back as it is."""
    try:
        if data.startswith(PNG):
            return _from_png(data, limit)
        if b"<svg" in data[:1000]:
            if payload := _PAYLOAD.search(data):
                return _scene(base64.b64decode(payload[1]), limit)
            return xmlio.parse(data).get("content", "").encode() or data
        if b"excalidraw-plugin:" in data[:4000] and (fence := _FENCE.search(data)):
            block = data[fence.end() :].rpartition(b"```")[0]
            return _from_lz_string(block, limit) if fence[1] else block
    except InkError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, struct.error):
        raise InkError("The drawing that is saved inside this file is damaged.") from None
    return data


def _from_png(data: bytes, limit: int | None) -> bytes:
    """Its text chunks are read here, since an image library would hold them to a megabyte."""
    start = len(PNG)
    while start + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, start)
        if kind in (b"tEXt", b"zTXt"):
            key, _, text = data[start + 8 : start + 8 + size].partition(b"\0")
            if key in (_EXCALIDRAW, b"mxfile"):
                text = packed.inflate(text[1:], limit) if kind == b"zTXt" else text
                return _scene(text, limit) if key == _EXCALIDRAW else unquote_to_bytes(text)
        start += size + 12
    return data


def _scene(payload: bytes, limit: int | None) -> bytes:
    """Excalidraw's envelope is JSON, with a byte in each character of `encoded`. Early versions had none."""
    if b'"encoded"' not in payload[:200]:
        return payload
    envelope = json.loads(payload.decode("latin-1"))
    scene: bytes = envelope["encoded"].encode("latin-1")
    return packed.inflate(scene, limit) if envelope.get("compressed") else scene


def _from_lz_string(text: bytes, limit: int | None) -> bytes:
    """LZ-string is LZW over UTF-16, with codes for a new character of 8 or 16 bits and for the end.

    Its Python ports cannot stop at a limit.
    """
    bits: Iterator[int] = (
        digit >> shift & 1
        for digit in map(_DIGITS.index, b"".join(text.split()).rstrip(b"="))
        for shift in range(5, -1, -1)
    )

    def take(count: int) -> int:
        return sum(bit << place for place, bit in enumerate(islice(bits, count)))

    entries, written, previous = ["", "", ""], list[str](), ""
    total = 0
    for first in bits:
        code = first | take(max(len(entries).bit_length(), 2) - 1) << 1
        if code == 2:
            return "".join(written).encode("utf-16-le", "surrogatepass").decode("utf-16-le").encode()
        if code < 2:
            entries.append(chr(take(8 << code)))
            code = len(entries) - 1
        entry = previous + previous[0] if code == len(entries) else entries[code]
        if previous:
            entries.append(previous + entry[0])
        written.append(previous := entry)
        total += len(entry)
        packed.check_length(total, limit, packed.UNPACKED)
    raise ValueError("It has no end.")
