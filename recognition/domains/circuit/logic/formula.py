"""Reads a typed Boolean formula into a tree. Nothing is ever evaluated as code.

Tightest first: NOT, then AND and NAND (also written as `ab`), XOR and XNOR, OR and NOR.
"""

import re
from dataclasses import dataclass

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.ink.document import InkError

LONGEST = 2000
DEEPEST = 40
LONGEST_NAME = 100

_SPELLINGS = {
    "and": "and && & * · ⋅ . ∧ ×",
    "nand": "nand ↑ ⊼",
    "or": "or || | + ∨",
    "nor": "nor ↓ ⊽",
    "xor": "xor ^ ⊕ ⊻",
    "xnor": "xnor ⊙ ≡ ↔",
    "not": "not ! ~ ¬ /",
    "'": "' ’ ′ ` \u0304 \u0305",
    "(": "( [ {",
    ")": ") ] }",
    "0": "0 false",
    "1": "1 true",
}
_MEANING = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split(" ")}
_LEFT = re.compile(
    r"(?P<not>[!~¬/]|not\s)?\s*(?P<name>\w[\w ]*?)\s*(?P<primes>['’′`\u0304\u0305]*)\s*(\([\w, ]*\))?\s*:?",
    re.IGNORECASE,
)
_USUAL_NAME = re.compile(r"(?:c_?in|carry|sel(?:ect)?|enable|\ben\b|\bin(?=\d)|[^\W\d_])(?:_?\d+)?", re.IGNORECASE)
_LEVELS = (("or", "nor"), ("xor", "xnor"), ("and", "nand"))


@dataclass(frozen=True)
class Term:
    """`operator` is and, or, xor, not, 0, 1, or name for an input."""

    operator: str
    operands: tuple["Term", ...] = ()
    name: str = ""

    def names(self) -> set[str]:
        return {self.name} if self.operator == "name" else set().union(*(term.names() for term in self.operands))

    def column(self, inputs: dict[str, int], ones: int) -> int:
        if not self.operands:
            return inputs[self.name] if self.operator == "name" else ones * int(self.operator)
        value, *others = (term.column(inputs, ones) for term in self.operands)
        for other in others:
            value = FAMILIES[self.operator].combine(value, other)
        return value ^ ones if self.operator == "not" else value

    def __str__(self) -> str:
        if not self.operands:
            return self.name or self.operator
        bare = ("not",) if self.operator == "not" else ("not", "and", self.operator)
        texts = [f"({term})" if term.operands and term.operator not in bare else str(term) for term in self.operands]
        return f"¬{texts[0]}" if self.operator == "not" else FAMILIES[self.operator].sign.join(texts)


def _split(word: str, known: dict[str, str]) -> list[str] | None:
    """A run of letters as input names side by side, longer names first: `abcin` is a, b, cin."""
    longest = max(map(len, known), default=0)
    step: dict[int, int] = {len(word): len(word)}
    for start in range(len(word) - 1, -1, -1):
        for stop in range(min(len(word), start + longest), start, -1):
            if stop in step and (word[start:stop] in known or word[start:stop].casefold() in known):
                step[start] = stop
                break
    if 0 not in step:
        return None
    names, start = [], 0
    while start < len(word):
        part = word[start : step[start]]
        names.append(known.get(part) or known[part.casefold()])
        start = step[start]
    return names


def _tokens(text: str, inputs: list[str]) -> list[Term]:
    """Names, and operators as terms with no operands."""
    known = {name.casefold(): name for name in inputs} | {name: name for name in inputs}
    odd = [re.escape(name) for name in sorted(inputs, key=len, reverse=True) if re.search(r"\w\W+\w", name)]
    tokens = []
    for word in re.findall("|".join([*odd, r"\w+|&&|\|\||\S"]), text, re.IGNORECASE):
        if word not in inputs and word.casefold() in _MEANING:
            tokens.append(Term(_MEANING[word.casefold()]))
        elif names := _split(word, known):
            tokens += [Term("name", name=name) for name in names]
        elif word[0].isalnum() or word[0] == "_":
            listed = ", ".join(inputs[:20]) or "none"
            raise InkError(f"“{word[:40]}” is not an input of this circuit. Its inputs are: {listed}.")
        else:
            raise InkError(
                f"“{word}” has no meaning in a formula. Write AND as *, OR as +, XOR as ^ and NOT as ! or '."
            )
    return tokens


class _Parser:
    def __init__(self, tokens: list[Term]) -> None:
        self.tokens = tokens[::-1]

    def peek(self) -> str:
        return self.tokens[-1].operator if self.tokens else ""

    def level(self, rank: int, depth: int) -> Term:
        if rank == len(_LEVELS):
            return self.operand(depth)
        plain, inverted = _LEVELS[rank]
        operands, spelled = [self.level(rank + 1, depth)], set()
        while self.peek() in (plain, inverted) or (plain == "and" and self.peek() in ("name", "not", "(", "0", "1")):
            spelled.add(self.tokens.pop().operator if self.peek() in (plain, inverted) else plain)
            operands.append(self.level(rank + 1, depth))
        if inverted in spelled and len(operands) > 2:
            raise InkError(f"Add brackets: a chain with {inverted.upper()} in it can be read in more than one way.")
        term = Term(plain, tuple(operands)) if spelled else operands[0]
        return Term("not", (term,)) if inverted in spelled else term

    def operand(self, depth: int) -> Term:
        if depth > DEEPEST:
            raise InkError(f"The formula has brackets more than {DEEPEST} deep.")
        negated = self.count("not")
        if self.peek() == "(":
            self.tokens.pop()
            term = self.level(0, depth + 1)
            if self.peek() != ")":
                raise InkError("The formula has a bracket that is never closed.")
            self.tokens.pop()
        elif self.peek() in ("name", "0", "1"):
            term = self.tokens.pop()
        else:
            place = f"before {self.peek().upper()}" if self.tokens else "at its end"
            raise InkError(f"The formula lacks an input {place}.")
        return Term("not", (term,)) if (negated + self.count("'")) % 2 else term

    def count(self, operator: str) -> int:
        found = 0
        while self.peek() == operator:
            self.tokens.pop()
            found += 1
        return found


def parse(text: str, inputs: list[str]) -> Term:
    """Raises InkError, with a message for the user, unless `text` is a formula of these inputs."""
    if len(text) > LONGEST:
        raise InkError(f"A formula may have at most {LONGEST} characters.")
    if not text.strip():
        raise InkError("Type a formula, such as ab + c'.")
    parser = _Parser(_tokens(text, inputs))
    term = parser.level(0, 0)
    if parser.tokens:
        raise InkError("The formula closes a bracket that was never opened.")
    return term


def sides(text: str) -> tuple[str, str]:
    """The output's name before "=", if there is one, and the formula. `Y(A, B)` is Y, and `not Y` is Y'."""
    left, equals, right = text.partition("=")
    if not equals:
        return "", text
    found = _LEFT.fullmatch(left.strip()) if len(left) <= LONGEST_NAME else None
    if not found:
        raise InkError("Only an output's name may stand before “=”.")
    inverse = (bool(found["not"]) + len(found["primes"])) % 2
    return found["name"] + "'" * inverse, right


def names_in(texts: list[str]) -> list[str]:
    """The inputs of formulas that come with no circuit, in alphabetical order.

    Letters side by side are multiplied, but for usual names such as Cin and x1. Where the formulas write AND out, a
    longer word in lower case or with one capital is a name too.
    """
    words = [word for text in texts for word in re.findall(r"\w+|&&|\S", text)]
    explicit = any(_MEANING.get(word.casefold()) in ("and", "nand") for word in words)
    names: dict[str, str] = {}
    for word in (word for word in words if word[0].isalpha() and word.casefold() not in _MEANING):
        whole = explicit and len(word) > 3 and word[1:].islower() and not re.search("(?i)cin", word)
        for name in [word] if whole else _USUAL_NAME.findall(word):
            names.setdefault(name.casefold(), name)
    return [names[key] for key in sorted(names)]
