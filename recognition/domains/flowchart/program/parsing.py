"""Reading a whole label: the statements of a box, the test of a diamond, or the count of a hexagon."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from typing import Literal, TypeVar

from recognition.domains.flowchart.program import words
from recognition.domains.flowchart.program.expressions import ExpressionParser, SyntaxFault, is_text
from recognition.domains.flowchart.program.tree import (
    Assign,
    Call,
    Constant,
    Count,
    Expression,
    Operation,
    Place,
    Read,
    Return,
    Statement,
    Write,
)

T = TypeVar("T")
Bare = Literal["declare", "read", "write", "call"]
"""What a shape does with a name that stands alone in it."""

KEPT = 2048
"""Labels whose trees are remembered, since every stroke has the whole chart read again."""


class _Parser(ExpressionParser):
    def attempt(self, read: Callable[[], T]) -> T | None:
        before = self.at, self.depth, self.operators
        with suppress(SyntaxFault):
            return read()
        self.at, self.depth, self.operators = before
        return None

    def keyword(self, among: Collection[str]) -> bool:
        """A word is a variable instead if it is being assigned to."""
        found = self.peek().kind == "name" and words.plain(self.peek().text) in among
        if found := found and self.peek(1).text not in ("=", ":=", "+=", "-=", "*=", "/=", "++", "--"):
            self.at += 1
            self.take(":")
        return found

    def statements(self, bare: Bare) -> list[Statement]:
        found: list[Statement] = []
        while self.peek().kind != "end":
            found += self.statement(bare)
            self.take(",", ";", ".")
        return found

    def statement(self, bare: Bare) -> list[Statement]:
        self.assigning = False
        if self.keyword(words.INPUT):
            return self.reads()
        if self.keyword(words.OUTPUT):
            return [Write(self.values())]
        if self.keyword(words.RETURN):
            return [Return(None if self.peek().kind == "end" else self.expression())]
        if self.peek(1).kind == "name" and not self.peek(1).gap.count("\n"):
            bare = "call" if self.keyword(words.CALL) else bare
            while self.peek(1).kind == "name" and self.keyword(words.DECLARE | words.ASSIGN):
                bare = "declare"
        start = self.at
        if target := self.attempt(self.place):
            if assignment := self.assignment(target):
                return [assignment]
            self.at = start
        return self.alone(bare)

    def assignment(self, target: Place) -> Assign | Read | None:
        if sign := self.take("++", "--"):
            return Assign((target,), (Operation(sign[0], (target, Constant(1))),))
        if self.peek().text + self.peek(1).text == "<-" and not self.peek(1).gap:
            self.at, sign = self.at + 2, "="
        elif not (sign := self.take("=", ":=", "+=", "-=", "*=", "/=")):
            return None
        self.assigning = True
        value = self.expression()
        if isinstance(value, Call) and words.plain(value.name) in words.INPUT:
            return Read(target, _prompt(value.arguments))
        return Assign((target,), (value if sign in ("=", ":=") else self.operation(sign[0], target, value),))

    def alone(self, bare: Bare) -> list[Statement]:
        """With no keyword and no assignment, the shape says what is meant."""
        first, values = self.peek(), self.values(listed=bare != "declare")
        if self.peek().kind != "end" and "\n" not in self.peek().gap and self.peek().text not in ",;.":
            raise self.unexpected()
        places = [value for value in values if isinstance(value, Place)]
        match bare, values:
            case "read", _ if len(places) == len(values):
                return [Read(place, implied=True) for place in places]
            case "read" | "write", _:
                return [Write(values)]
            case "declare", (Place(),):
                return []
            case "call", (Place(name, ()),):
                return [Call(name, ())]
            case _, (Call(name, (Place() as one, Place() as other)),) if name.lower() == "swap":
                return [Assign((one, other), (other, one))]
            case _, (Call() as call,):
                return [call]
        raise SyntaxFault(f"it does nothing with “{first.text[:20]}”")

    def values(self, listed: bool = True) -> tuple[Expression, ...]:
        if listed and self.peek().text == "(":
            start = self.at
            if (values := self.attempt(self.bracketed)) is not None and len(values) != 1:
                return values
            self.at = start
        found = [self.expression()]
        while listed and not self.starts_assignment():
            beside_text = self.peek().kind == "string" or (is_text(found[-1]) and self.peek().kind == "name")
            if not self.take(",") and not (beside_text and "\n" not in self.peek().gap):
                break
            found.append(self.expression())
        return tuple(found)

    def starts_assignment(self) -> bool:
        return self.peek().text == "," and self.peek(2).text in ("=", ":=")

    def reads(self) -> list[Statement]:
        values = self.values()
        places = [value for value in values if isinstance(value, Place)]
        if not places or len(places) + sum(map(is_text, values)) < len(values):
            raise SyntaxFault("input needs the names of variables")
        return [Read(place, _prompt(values)) for place in places]

    def count(self) -> Count:
        self.keyword({"for", "para", "pour"})
        counter = self.place()
        if self.keyword({"from", "in", "desde", "de"}):
            start: Assign | Read | None = Assign((counter,), (self.expression(),))
        else:
            start = self.assignment(counter)
        self.assigning = False
        if not isinstance(start, Assign) or counter.indices:
            raise SyntaxFault("a counting loop is written as “i = 1 to n”")
        if self.take(";"):
            test = self.expression()
            self.expect(";")
            if not isinstance(advance := self.assignment(self.place()), Assign):
                raise self.unexpected()
            return Count(start, test, advance)
        down = self.keyword({"downto"})
        if not (down or self.take("..", ",", "→") or self.keyword({"to", "hasta", "a", "bis"})):
            raise self.unexpected()
        last = self.expression()
        step = self.expression() if self.take(",") or self.keyword({"step", "by", "paso"}) else Constant(1)
        match step:
            case Operation("-", (size,)):
                down, step = True, size
        advance = Assign((counter,), (Operation("-" if down else "+", (counter, step)),))
        return Count(start, Operation(">=" if down else "<=", (counter, last)), advance)


def _prompt(values: tuple[Expression, ...]) -> str:
    return " ".join(value.value for value in values if isinstance(value, Constant) and isinstance(value.value, str))


@lru_cache(maxsize=KEPT)
def statements(text: str, bare: Bare) -> tuple[Statement, ...]:
    """Each of these raises `SyntaxFault`."""
    return tuple(_Parser(text).statements(bare))


@lru_cache(maxsize=KEPT)
def test(text: str) -> Expression:
    parser = _Parser(text.replace("\n", " ").strip().lstrip("¿").rstrip("? "))
    if parser.peek(1).kind != "sign" or parser.peek(1).text in ("(", "not"):
        parser.keyword(words.ASK)
    found = parser.expression()
    parser.finish()
    return found


@lru_cache(maxsize=KEPT)
def count(text: str) -> Count:
    parser = _Parser(text.replace("\n", " "))
    found = parser.count()
    parser.finish()
    return found


def heading(text: str) -> tuple[str, tuple[str, ...]] | None:
    """The name and parameters in a start such as `gcd(a, b)` or `Start greet`, if it has any."""
    match = re.fullmatch(r"(?:(\w+)\s+)?([^\W\d]\w*)\s*(?:\(([\w\s,]*)\))?", text.strip())
    if not match or (match[3] is None and words.plain(match[2]) in words.START):
        return None
    parameters = tuple(part.split()[-1] for part in (match[3] or "").split(",") if part.strip())
    usable = len(set(parameters)) == len(parameters) and all(map(str.isidentifier, (match[2], *parameters)))
    return (match[2], parameters) if usable else None


def parses(line: str) -> bool:
    """Whether a line could stand in any shape."""
    for read in (lambda text: statements(text, "write"), test, count):
        with suppress(SyntaxFault):
            read(line)
            return True
    return False
