"""What a label can say."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Constant:
    value: bool | int | float | str


@dataclass(frozen=True)
class Place:
    """A variable, or a cell of one."""

    name: str
    indices: tuple["Expression", ...] = ()


@dataclass(frozen=True)
class Array:
    items: tuple["Expression", ...]


@dataclass(frozen=True)
class Operation:
    """`operator` is spelt as in Python, but `&` joins values as text. `-` and `not` may have one operand."""

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple["Expression", ...]


Expression = Constant | Place | Array | Operation | Call


@dataclass(frozen=True)
class Assign:
    """All the values are worked out before any is stored."""

    targets: tuple[Place, ...]
    values: tuple[Expression, ...]


@dataclass(frozen=True)
class Read:
    """It is `implied` if only the shape says that it is input."""

    target: Place
    prompt: str = ""
    implied: bool = False


@dataclass(frozen=True)
class Write:
    values: tuple[Expression, ...]


@dataclass(frozen=True)
class Return:
    value: Expression | None = None


Statement = Assign | Read | Write | Return | Call


@dataclass(frozen=True)
class Count:
    """A counting loop's three parts."""

    start: Assign
    test: Expression
    advance: Assign


def walk(tree: object) -> Iterator[object]:
    """Every part of a tree, or of a tuple of trees."""
    waiting = [tree]
    while waiting:
        part = waiting.pop()
        if isinstance(part, tuple):
            waiting += part[::-1]
        elif hasattr(part, "__dataclass_fields__"):
            yield part
            waiting += reversed(vars(part).values())


def targets(tree: object) -> list[Place]:
    """The places that are given a value."""
    parts = (part for part in walk(tree) if isinstance(part, Assign | Read))
    return [place for part in parts for place in (part.targets if isinstance(part, Assign) else (part.target,))]


def names_used(tree: object) -> list[str]:
    """The variables whose values are needed, once for each use."""
    names = [part.name for part in walk(tree) if isinstance(part, Place)]
    for place in targets(tree):
        names.remove(place.name)
    return names
