"""Reading JSON from strangers."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.http import QueryDict
from rest_framework import parsers

from recognition.ink.document import InkError
from recognition.ink.validate import check_count
from sketchweb.refusals import TooLarge

MAX_DEPTH = 32
MAX_CONTAINERS = 200_000
"""Lists and objects. Each takes some 60 bytes of memory, for 3 of text."""
MAX_BODY_BYTES = 2**20
"""Of a request's JSON that is parsed in the web process."""


def parse_json(text: str | bytes) -> Any:
    openers = sum(text.count(each) for each in "[{") if isinstance(text, str) else text.count(b"[") + text.count(b"{")
    check_count(openers, MAX_CONTAINERS, "lists and objects", "The JSON")
    try:
        value = json.loads(text, parse_constant=_refuse_constant)
        _check(value, MAX_DEPTH)
    except InkError:
        raise
    except RecursionError:
        raise InkError(f"The JSON is nested deeper than the limit of {MAX_DEPTH} levels.") from None
    except ValueError as error:
        raise InkError(f"This is not JSON: {error}.") from None
    return value


def to_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _refuse_constant(name: str) -> None:
    raise InkError(f"{name} is not a finite number.")


def _check(value: Any, depth: int) -> None:
    if isinstance(value, str):
        # PostgreSQL stores no NUL, and half a surrogate pair has no encoding at all.
        if "\0" in value or value.encode(errors="replace").decode() != value:
            raise InkError("The JSON has a string with a NUL or half a surrogate pair in it.")
    elif isinstance(value, dict | list):
        if depth == 0:
            raise RecursionError
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            if type(inner) is not float and type(inner) is not int:
                _check(inner, depth - 1)


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping | None = None) -> Any:
        if len(body := stream.read(MAX_BODY_BYTES + 1)) > MAX_BODY_BYTES:
            raise TooLarge(f"The request's JSON is larger than the limit of {MAX_BODY_BYTES >> 20} MiB.")
        return parse_json(body)


class UnreadBody(parsers.BaseParser):
    """For a view that reads the body itself. The CSRF check looks for a form in any body, whatever its type."""

    media_type = "*/*"

    def parse(self, *_: Any, **__: Any) -> QueryDict:
        return QueryDict()
