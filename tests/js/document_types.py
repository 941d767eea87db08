"""Writes static/js/document.d.ts from recognition/ink/document.py: `python -m tests.js.document_types`."""

from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

from recognition.ink import document

TARGET = Path(__file__).parents[2] / "static/js/document.d.ts"
HEADER = """\
// Generated from recognition/ink/document.py by `python -m tests.js.document_types`. Do not edit.

export type XY = [number, number];
/** Left, top, right, bottom. */
export type Box = [number, number, number, number];
// biome-ignore lint/suspicious/noExplicitAny: each meaning describes its own model.
export type Json = any;
"""
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", Any: "Json"}
RENAMED = {"Symbol": "RecognisedSymbol", "Document": "InkDocument"}
"""The browser has types of its own by these names."""
TUPLES = {"box": "Box", "at": "XY", "path": "XY[]"}
"""By key, since to Python a point and a box are both lists of floats."""
WIDTH = 120


def _name(shape: type) -> str:
    return RENAMED.get(shape.__name__, shape.__name__)


def _type(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(f'"{value}"' for value in arguments)
    if origin is list:
        return f"{_type(arguments[0])}[]"
    if origin is dict:
        return f"Record<string, {_type(arguments[1])}>"
    return _name(hint) if is_typeddict(hint) else PLAIN[hint]


def _field(key: str, hint: Any, optional: bool) -> str:
    start, written = f"  {key}{'?' * optional}:", TUPLES.get(key) or _type(hint)
    line = f"{start} {written};"
    return line if len(line) <= WIDTH else start + "".join(f"\n    | {each}" for each in written.split(" | ")) + ";"


def _interface(shape: Any) -> str:
    fields = [_field(key, hint, key in shape.__optional_keys__) for key, hint in get_type_hints(shape).items()]
    return "\n".join([f"export interface {_name(shape)} {{", *fields, "}\n"])


def declarations() -> str:
    return "\n".join([HEADER, *(_interface(shape) for shape in vars(document).values() if is_typeddict(shape))])


if __name__ == "__main__":
    TARGET.write_text(declarations())
