"""Checking documents that come from outside, and the limits on their size.

Each `clean` function returns a new object or raises `InkError`; arrays are shared with the input.
Keys that it does not know are kept, and a null stands for a missing key.
"""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from recognition.ink.document import Correction, Document, InkError, Placed, Stroke, stroke_ids

MAX_STROKES = 10_000
"""In a drawing. A placed symbol counts as one."""
MAX_POINTS = 20_000
"""In a stroke."""
MAX_UPLOAD_BYTES = 25 * 2**20
"""Of a file, before and after unpacking."""
MAX_DOCUMENTS = 10_000
"""In an uploaded file."""
MAX_DEPTH = 32
"""Levels of JSON or XML."""
MAX_SYMBOLS = 20_000
"""In a drawing: every stroke by itself, and as many typed labels."""
MAX_CORRECTIONS = 40_000
"""In a drawing: enough to say what each symbol is and what it is joined to."""
MAX_BENDS = 200
"""Points in the path of a placed arrow or wire."""
MAX_TEXT = 1_000
"""Characters in a label."""
MAX_DETAIL = 4_000
"""Characters of JSON in the value of a detail or a setting, and in the details of a symbol."""
MAX_NAME = 100
"""Characters in an id, a kind or a domain."""
MAX_COORDINATE = 1e12
"""Far above any device's range, and low enough that products of coordinates stay finite."""
MAX_TIME = 1e16
"""Leaves room for microseconds since 1970."""

# Databases refuse NUL, UTF-8 refuses half a surrogate pair, and XML refuses the rest of these.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBERS = {int, float}
_NEEDED = {
    "symbol": ("kind",),
    "ends": (),
    "text": ("text",),
    "owner": (),
    "label": ("text",),
    "corners": ("corners",),
    "detail": ("name", "value"),
    "junction": ("positions", "joined"),
    "diagram": (),
    "note": (),
    "setting": ("name", "value"),
}
"""The types of correction, and the keys that each must have besides its id."""

Check = Callable[[Any, str], Any]


def clean(value: object) -> Document:
    """A whole document. Its domain and its symbols' kinds may be any name: the pipeline knows which exist."""
    document = _fields(value, "The document", _DOCUMENT, ("strokes",))
    placed = [symbol["id"] for symbol in document.get("placed", ())]
    check_count(len(document["strokes"]) + len(placed), MAX_STROKES, "strokes and placed symbols", "The drawing")
    _unique(stroke_ids(cast(Document, document)) + placed, "strokes or placed symbols" if placed else "strokes")
    _unique([correction["id"] for correction in document.get("corrections", ())], "corrections")
    _check_references(document.get("symbols", []), len(document["strokes"]))
    return cast(Document, document)


def clean_stroke(value: object, what: str = "The stroke") -> Stroke:
    stroke = _fields(value, what, _STROKE, ("x", "y"))
    count = len(stroke["x"])
    for key in ("y", "t", "pressure"):
        if key != "y" and stroke.get(key) == []:
            del stroke[key]
        elif key in stroke and len(stroke[key]) != count:
            raise InkError(f"{what} has arrays of unequal length: x has {count} values and {key} {len(stroke[key])}.")
    if not count:
        raise InkError(f"{what} has no points.")
    return cast(Stroke, stroke)


def clean_correction(value: object, what: str = "The correction") -> Correction:
    correction = {"strokes": [], **_fields(value, what, _CORRECTION, ("id", "type"))}
    kind = correction["type"]
    if kind not in _NEEDED:
        raise InkError(f"{what} has the unknown type {kind!r}. The types are {', '.join(_NEEDED)}.")
    _require(correction, what, _NEEDED[kind])
    if not correction["strokes"] and not (kind == "label" and "at" in correction):
        raise InkError(f"{what} names no strokes" + (' and has no "at".' if kind == "label" else "."))
    if kind == "corners" and len(correction["strokes"]) != 1:
        raise InkError(f"{what} sets corners, so it must name exactly one stroke.")
    if kind == "junction" and not len(correction["strokes"]) == len(correction["positions"]) == 2:
        raise InkError(f"{what} is a junction, so it must name two strokes and a position on each.")
    if kind == "detail" and (check := _ARROW_STYLE.get(correction["name"])):
        check(correction["value"], f"{what}'s value")
    return cast(Correction, correction)


def clean_placed(value: object, what: str = "The placed symbol") -> Placed:
    """Its kind may be any name: the pipeline knows which exist."""
    placed = _fields(value, what, _PLACED, ("id", "kind"))
    if "box" not in placed and not placed.keys() & {"source", "target"} and len(placed.get("path", ())) < 2:
        raise InkError(f'{what} has no place. Give it a "box", a "source", a "target" or a "path" of two points.')
    return cast(Placed, placed)


def check_count(count: int, limit: int, things: str, where: str) -> None:
    """Readers call this before they parse the things, so that a refusal is quick."""
    if count > limit:
        raise InkError(f"{where} has {count:,} {things}; the limit is {limit:,}.")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts a file's name or a line's number before any error raised inside."""
    try:
        yield
    except InkError as error:
        if not place:
            raise
        raise InkError(f"{place}: {error}") from None


def _fields(value: object, what: str, checks: dict[str, Check], needed: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InkError(f"{what} must be a JSON object, not {_describe(value)}.")
    _require(value, what, needed)
    found = {}
    for key, item in value.items():
        if item is not None:
            check = checks.get(key)
            found[key] = check(item, f"{what}'s {key}") if check else _plain(item, f"{what}'s {_name(key, 'A key')}")
    return found


def _require(value: dict[str, Any], what: str, needed: tuple[str, ...]) -> None:
    for key in needed:
        if value.get(key) is None:
            raise InkError(f'{what} has no "{key}".')


def _describe(value: object) -> str:
    if isinstance(value, str):
        return f"the text {value[:20]!a}"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return "a number"
    return "an object" if isinstance(value, dict) else f"a {type(value).__name__}"


def _list(value: object, what: str, limit: int, things: str) -> list[Any]:
    if not isinstance(value, list):
        raise InkError(f"{what} must be a list, not {_describe(value)}.")
    check_count(len(value), limit, things, what)
    return value


def _number(value: object, what: str, limit: float = MAX_COORDINATE) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InkError(f"{what} must be a number, not {_describe(value)}.")
    if isinstance(value, float) and not math.isfinite(value):
        raise InkError(f"{what} is {'NaN' if math.isnan(value) else 'infinite'}; it must be a finite number.")
    if abs(value) > limit:
        raise InkError(f"{what} is too large; the limit is ±{limit:g}.")
    return value


def _numbers(value: object, what: str, limit: float = MAX_COORDINATE) -> list[float]:
    values = _list(value, what, MAX_POINTS, "points")
    try:
        # Both tests run in C, and any NaN makes the sum NaN. The loop below only finds the culprit.
        if set(map(type, values)) <= _NUMBERS and sum(map(abs, values)) <= limit:
            return values
    except OverflowError:
        pass
    return [_number(item, f"{what}[{place}]", limit) for place, item in enumerate(values)]


def _fraction(value: object, what: str) -> float:
    number = _number(value, what)
    if not 0 <= number <= 1:
        raise InkError(f"{what} must be a fraction from 0 to 1, not {number:g}.")
    return number


def _tuple(size: int) -> Check:
    def check(value: object, what: str) -> list[float]:
        numbers = _numbers(value, what, 10 * MAX_COORDINATE)
        if len(numbers) != size:
            raise InkError(f"{what} must have {size} numbers, not {len(numbers)}.")
        return numbers

    return check


def _box(value: object, what: str) -> list[float]:
    left, top, right, bottom = box = _tuple(4)(value, what)
    if left > right or top > bottom:
        raise InkError(f"{what} must be left, top, right and bottom, in that order.")
    return cast(list[float], box)


def _one_of(*allowed: object) -> Check:
    def check(value: object, what: str) -> object:
        if not any(type(value) is type(each) and value == each for each in allowed):
            raise InkError(f"{what} must be one of {json.dumps(allowed)[1:-1]}, not {_describe(value)}.")
        return value

    return check


def _colour(value: object, what: str) -> str:
    if not isinstance(value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise InkError(f"{what} must be a colour such as #1f6feb, not {_describe(value)}.")
    return value


def _width(value: object, what: str) -> float:
    if (width := _number(value, what)) <= 0:
        raise InkError(f"{what} must be more than 0.")
    return width


def _small(value: object, what: str) -> Any:
    check_count(len(json.dumps(_plain(value, what), ensure_ascii=False)), MAX_DETAIL, "characters", what)
    return value


def _details(value: object, what: str) -> Any:
    return _small(_fields(value, what, {}, ()), what)


def _each(check: Check, limit: int = MAX_POINTS) -> Check:
    return lambda value, what: [check(item, what) for item in _list(value, what, limit, "items")]


def _numbered(check: Check, thing: str, limit: int) -> Check:
    def every(value: object, what: str) -> list[Any]:
        check_count(len(value) if isinstance(value, list) else 0, limit, f"{thing}s", "The drawing")
        return [
            check(item, f"{thing.capitalize()} {place}") for place, item in enumerate(_list(value, what, limit, thing))
        ]

    return every


def _text(value: object, what: str, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise InkError(f"{what} must be text, not {_describe(value)}.")
    check_count(len(value), limit, "characters", what)
    if bad := UNWRITABLE.search(value):
        raise InkError(f"{what} has the unprintable character U+{ord(bad[0]):04X}.")
    return value


def _label(value: object, what: str) -> str:
    return unicodedata.normalize("NFC", _text(value, what)).replace("\r\n", "\n").replace("\r", "\n")


def _name(value: object, what: str) -> str:
    name = _text(str(value) if type(value) is int and abs(value) < MAX_TIME else value, what, MAX_NAME)
    if not name:
        raise InkError(f"{what} is empty.")
    return name


def _index(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < MAX_STROKES or value % 1:
        raise InkError(f"{what} must hold the indices of strokes, counted from 0.")
    return int(value)


def _plain(value: Any, what: str, depth: int = 2) -> Any:
    """Anything that JSON and a database can hold."""
    if isinstance(value, list | dict):
        if depth > MAX_DEPTH:
            raise InkError(f"{what} is nested too deeply; the limit is {MAX_DEPTH} levels.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _plain(item, what, depth + 1)
    elif isinstance(value, str):
        _text(value, what, MAX_UPLOAD_BYTES)
    elif value is not None and not isinstance(value, bool):
        _number(value, what, 1e300)
    return value


def _stretch(checks: dict[str, Check]) -> Check:
    checks = {"start": _fraction, "end": _fraction, **checks}

    def check(value: object, what: str) -> dict[str, Any]:
        stretch = _fields(value, what, checks, tuple(checks))
        if stretch["start"] > stretch["end"]:
            raise InkError(f"{what} has a stretch that ends before it starts.")
        return stretch

    return check


def _unique(names: list[str], things: str) -> None:
    if len(set(names)) < len(names):
        raise InkError(f"Two {things} have the id {Counter(names).most_common(1)[0][0]!r}.")


def _check_references(symbols: list[dict[str, Any]], count: int) -> None:
    names = [symbol["id"] for symbol in symbols]
    _unique(names, "symbols")
    known = set(names)
    for symbol in symbols:
        last = max([*symbol["strokes"], *(span["stroke"] for span in symbol.get("spans", ()))], default=-1)
        if last >= count:
            raise InkError(f"Symbol {symbol['id']!r} names stroke {last}, but there are only {count}, counted from 0.")
        for key in ("source", "target", "owner"):
            if key in symbol and symbol[key] not in known:
                raise InkError(f"Symbol {symbol['id']!r} has the {key} {symbol[key]!r}, which is no symbol.")


def _strokes(value: object, what: str) -> list[Stroke]:
    # Lengths come before values, so that an overlong stroke at the end of a large file is refused at once.
    for place, stroke in enumerate(value[:MAX_STROKES] if isinstance(value, list) else ()):
        if isinstance(stroke, dict) and isinstance(stroke.get("x"), list):
            check_count(len(stroke["x"]), MAX_POINTS, "points", f"Stroke {place}")
    return cast(list[Stroke], _numbered(clean_stroke, "stroke", MAX_STROKES)(value, what))


_SEGMENTS: dict[str, Check] = {
    "corners": _each(_fraction),
    "tangents": _each(_fraction),
    "primitives": _each(_stretch({"kind": _name})),
}
_FLAG = _one_of(True, False)
_ARROW_STYLE: dict[str, Check] = {"heads": _one_of(0, 1, 2), "dashed": _FLAG}
_PEN: dict[str, Check] = {"kind": _one_of("pen", "highlighter", "note"), "colour": _colour, "width": _width}
_STROKE: dict[str, Check] = {
    "id": _name,
    "x": _numbers,
    "y": _numbers,
    "t": lambda value, what: _numbers(value, what, MAX_TIME),
    "pressure": _numbers,
    "pen": lambda value, what: {key: item for key, item in _fields(value, what, _PEN, ()).items() if key in _PEN},
    **_SEGMENTS,
}
_READING: dict[str, Check] = {"text": _label, "confidence": _number}
_SYMBOL: dict[str, Check] = {
    **dict.fromkeys(("id", "kind", "source", "target", "owner"), _name),
    "strokes": _each(_index, MAX_STROKES),
    "spans": _each(_stretch({"stroke": _index})),
    "box": _tuple(4),
    "path": _each(_tuple(2)),
    "readings": _each(lambda item, what: _fields(item, what, _READING, tuple(_READING))),
    "text": _label,
    "details": _details,
    **_ARROW_STYLE,
}
_PLACED: dict[str, Check] = {
    **dict.fromkeys(("id", "kind", "source", "target", "source_pin", "target_pin"), _name),
    "box": _box,
    "path": _each(_tuple(2), MAX_BENDS),
    "text": _label,
    "details": _details,
    **_ARROW_STYLE,
}
_CORRECTION: dict[str, Check] = {
    **dict.fromkeys(("id", "type", "kind", "name", "domain"), _name),
    **dict.fromkeys(("strokes", "source", "target", "owner", "apart"), _each(_name, MAX_STROKES)),
    "value": _small,
    "positions": _each(_fraction, 2),
    "joined": _FLAG,
    "text": _label,
    "at": _tuple(2),
    **_SEGMENTS,
}
_DOCUMENT: dict[str, Check] = {
    "domain": _name,
    "strokes": _strokes,
    "symbols": _numbered(
        lambda item, what: _fields(item, what, _SYMBOL, ("id", "kind", "strokes")), "symbol", MAX_SYMBOLS
    ),
    "placed": _numbered(clean_placed, "placed symbol", MAX_STROKES),
    "corrections": _numbered(clean_correction, "correction", MAX_CORRECTIONS),
    "left_out": _each(_text),
}
