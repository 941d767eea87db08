"""What operators and built-in functions do to values, within limits on their size."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

Value = Any
"""A bool, int, float or str; a list, for an array that was written out; or a dict, for one filled cell by cell."""

MAX_DIGITS = 4_000
"""In a whole number. Python prints no more than 4,300."""
MAX_STRING = 10_000
"""Characters, in a string or in a printed line."""

_LARGEST = 10**MAX_DIGITS
_NUMBERS = (int, float)
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


class Fault(Exception):
    """The message goes on from the name of the shape where it happened."""


def text(value: Value, depth: int = 0) -> str:
    """As it is printed."""
    if isinstance(value, list | dict):
        if depth > 1:
            raise Fault("has arrays nested more than two deep.")
        items = value if isinstance(value, list) else [value[index] for index in sorted(value)]
        parts, size = [], 0
        for item in items:
            parts.append(text(item, depth + 1))
            if (size := size + len(parts[-1])) > MAX_STRING:
                raise Fault(f"makes a text of more than {MAX_STRING:,} characters, which is the limit.")
        return f"[{', '.join(parts)}]"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value + 0.0:.12g}" if isinstance(value, float) else str(value)


def typed_in(line: str) -> Value:
    """A line of input is a number or an array if it looks like one, and else a string."""
    line = line.strip()
    if _NUMBER.fullmatch(line):
        return float(line) if "." in line else int(line)
    if line.startswith("[") and line.endswith("]"):
        return [typed_in(item.strip("[] ")) for item in line[1:-1].split(",") if item.strip()]
    return {"true": True, "false": False}.get(line.lower(), line)


def described(value: Value) -> str:
    if isinstance(value, list | dict):
        return "an array"
    return f"the text “{value[:20]}”" if isinstance(value, str) else text(value)[:20]


def number(value: Value) -> Value:
    if type(value) not in _NUMBERS:
        raise Fault(f"needs a number, and has {described(value)}.")
    return value


def whole(value: Value) -> int:
    if number(value) % 1:
        raise Fault(f"needs a whole number, and has {described(value)}.")
    return int(value)


def truth(value: Value) -> bool:
    if type(value) is not bool:
        raise Fault(f"needs true or false, and has {described(value)}.")
    return value


def _bounded(value: Value) -> Value:
    if type(value) is complex:
        raise Fault("takes a root of a negative number.")
    if not -_LARGEST < value < _LARGEST:
        raise OverflowError
    return value


def _arithmetic(operate: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    return lambda left, right: _bounded(operate(number(left), number(right)))


def _power(base: Value, exponent: Value) -> Value:
    if abs(base) > 1 and exponent * math.log10(abs(base)) > MAX_DIGITS:
        raise OverflowError
    return base**exponent


def joined(*values: Value, between: str = "") -> str:
    if len(line := between.join(map(text, values))) > MAX_STRING:
        raise Fault(f"makes a text of more than {MAX_STRING:,} characters, which is the limit.")
    return line


def _add(left: Value, right: Value) -> Value:
    return joined(left, right) if type(left) is type(right) is str else _bounded(number(left) + number(right))


def _ordered(compare: Callable[[Value, Value], bool]) -> Callable[[Value, Value], bool]:
    return lambda a, b: compare(a, b) if type(a) is type(b) is str else compare(number(a), number(b))


def _equal(left: Value, right: Value) -> bool:
    if isinstance(left, list | dict) or isinstance(right, list | dict):
        raise Fault("compares a whole array. Compare its items one by one.")
    return bool(left == right)


OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": _add,
    "&": joined,
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv),
    "//": _arithmetic(operator.floordiv),
    "%": _arithmetic(operator.mod),
    "**": _arithmetic(_power),
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "<": _ordered(operator.lt),
    "<=": _ordered(operator.le),
    ">": _ordered(operator.gt),
    ">=": _ordered(operator.ge),
}


def _sqrt(value: Value) -> float:
    if number(value) < 0:
        raise Fault("takes a root of a negative number.")
    return math.sqrt(value)


def _length(value: Value) -> int:
    if not isinstance(value, str | list | dict):
        raise Fault(f"needs an array or a text, and has {described(value)}.")
    return len(value)


def _numeric(function: Callable[..., Value]) -> Callable[..., Value]:
    return lambda *values: function(*map(number, values))


FUNCTIONS: dict[str, tuple[Callable[..., Value] | None, Sequence[int]]] = {
    "sqrt": (_sqrt, [1]),
    "length": (_length, [1]),
    "abs": (_numeric(abs), [1]),
    "int": (_numeric(int), [1]),
    "floor": (_numeric(math.floor), [1]),
    "ceil": (_numeric(math.ceil), [1]),
    "round": (_numeric(lambda value: math.floor(value + 0.5)), [1]),
    "min": (_numeric(min), range(2, 10)),
    "max": (_numeric(max), range(2, 10)),
    "random": (None, [0, 1, 2]),
}
"""Each with how many values it takes. The machine has the dice for `random`."""
