"""Reading JSON from strangers."""

import json
from collections.abc import Mapping
from typing import IO, Any

from rest_framework import parsers

from recognition.ink.document import InkError

MAX_DEPTH = 32


def parse_json(text: str | bytes) -> Any:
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
        return parse_json(stream.read())
