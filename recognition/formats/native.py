"""Sketchweb's own document: one JSON object, a list of them, or one a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from recognition.ink.document import Document, InkError
from recognition.ink.validate import MAX_DEPTH, check_count

BYTES_A_CONTAINER, CONTAINERS_ANYWAY = 6, 100_000
"""Text with more lists and objects than this is no ink, and would take thirty times its size in memory."""

_NOT_BLANK = re.compile(r"\S")


def values(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each JSON value of a file, with the number of the line on which it starts."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InkError(f"The file is not valid Unicode at byte {error.start:,}. Save it as UTF-8.") from None
    most = CONTAINERS_ANYWAY + len(text) // BYTES_A_CONTAINER
    check_count(text.count("[") + text.count("{"), most, "lists and objects", "For its size, the JSON")
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _NOT_BLANK.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InkError(
                f"The file is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
            ) from None
        except RecursionError:
            raise InkError(f"The JSON is nested too deeply; the limit is {MAX_DEPTH} levels.") from None
        except ValueError:
            raise InkError(f"The JSON from line {line} on has a number with too many digits.") from None
        yield line, value


def write(result: Document) -> bytes:
    return json.dumps(result, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode() + b"\n"
