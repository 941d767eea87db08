"""Regular expressions as students type them, put into the syntax of automata-lib."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from recognition.domains.automaton.alphabet import ANY, EMPTY_SIGNS, char_range, has_names
from recognition.ink.document import InkError
from recognition.ink.validate import MAX_DEPTH, check_count

MAX_LENGTH = 500
"""Characters as typed."""
MAX_SIZE = 600
"""Symbols and operators once counts such as {3} are written out."""

_NOTHING = "\uf8ff"
"""Stands for ∅, as a symbol that no word has."""
_TOKEN = r"\\.|\[[^\]]*\]|\{[0-9]{1,4}(?:,[0-9]{0,4})?\}|\S"
_SPELLINGS = {"∪": "|", "∗": "*", "^*": "*", "^+": "⁺", "∅": "Ø"}


@dataclass(frozen=True)
class Expression:
    """`pattern` spells each symbol as `letters` says, so that none can be taken for an operator."""

    pattern: str
    letters: dict[str, str]
    reading: str
    """The expression with | for union, to show the user how it was understood."""

    @property
    def pattern_symbols(self) -> set[str]:
        return {*self.letters.values(), _NOTHING}


def parse(text: str, alphabet: Collection[str]) -> Expression:
    """Raises `InkError` for a malformed expression, or one that would make a large automaton."""
    check_count(len(text), MAX_LENGTH, "characters", "The expression")
    named = has_names(alphabet)
    # Anchors change nothing, since a whole word is always matched.
    text = text.strip().removeprefix("^").removesuffix("" if "$" in alphabet else "$")
    tokens = re.findall(
        (r"\w+|" if named else "") + r"\^[*+]|" + _TOKEN,
        text,
    )
    tokens = [_SPELLINGS.get(token, token) for token in tokens if token not in ("·", "∘")]
    if not tokens:
        raise InkError("Type a regular expression, such as (a|b)*abb. The empty word is ε.")
    # Textbooks write union as +, and programs mean "once or more" by it. Any sign of the second settles it.
    after_plus = {after for token, after in zip(tokens, [*tokens[1:], ")"], strict=True) if token == "+"}
    plus = "+" if "|" in tokens or after_plus & {")", "+", "*", "?"} else "|"
    tokens = [{"+": plus, "⁺": "+"}.get(token, token) for token in tokens]

    parser = _Parser(tokens, alphabet)
    pattern, _ = parser.union(0)
    if parser.tokens:
        raise InkError("The expression has a ) with no ( before it.")
    return Expression(pattern, parser.letters, (" " if named else "").join(tokens).replace("Ø", "∅"))


class _Parser:
    """Recursive descent. Each rule returns its pattern and that pattern's size."""

    def __init__(self, tokens: list[str], alphabet: Collection[str]) -> None:
        self.tokens = tokens[::-1]
        self.alphabet = list(alphabet)
        self.letters: dict[str, str] = {}

    def union(self, depth: int) -> tuple[str, int]:
        check_count(depth, MAX_DEPTH, "levels of brackets", "The expression")
        parts = [self._sequence(depth)]
        while self.tokens and self.tokens[-1] == "|":
            self.tokens.pop()
            parts.append(self._sequence(depth))
        return "|".join(pattern for pattern, _ in parts), _bounded(sum(size for _, size in parts))

    def _sequence(self, depth: int) -> tuple[str, int]:
        patterns, total = [], 0
        while self.tokens and self.tokens[-1] not in ("|", ")"):
            pattern, size = self._operand(self.tokens.pop(), depth)
            while self.tokens and (self.tokens[-1] in ("*", "+", "?") or _is_count(self.tokens[-1])):
                pattern, size = _repeat(pattern, size, self.tokens.pop())
            patterns.append(pattern)
            total = _bounded(total + size)
        if not patterns:
            raise InkError("Something is missing beside a union or inside brackets. The empty word is ε.")
        return "".join(patterns), total

    def _operand(self, token: str, depth: int) -> tuple[str, int]:
        if token == "(":
            pattern, size = ("", 1) if self.tokens[-1:] == [")"] else self.union(depth + 1)
            if not self.tokens:
                raise InkError("The expression has a ( that is never closed.")
            self.tokens.pop()
            return f"({pattern})", size
        if token in ("*", "+", "?") or _is_count(token):
            raise InkError(f"The expression has a {token} with nothing before it to repeat.")
        if token in EMPTY_SIGNS:
            return "()", 1
        symbols = self._symbols(token)
        letters = [self.letters.setdefault(symbol, chr(0xF0000 + len(self.letters))) for symbol in symbols]
        return f"({'|'.join(letters) or _NOTHING})", max(len(letters), 1)

    def _symbols(self, token: str) -> list[str]:
        if token in self.alphabet:
            return [token]
        if token == "Ø":
            return []
        if token in (".", ANY):
            return self.alphabet
        if token == "\\d":
            return list(char_range("0", "9"))
        if len(token) == 2 and token[0] == "\\" and not token[1].isalnum():
            return [token[1]]
        if len(token) > 2 and token[0] == "[":
            inner = "".join(token[1:-1].split())
            listed = re.sub(r"(.)-(.)", lambda ends: char_range(ends[1], ends[2]) or ends[0], inner.removeprefix("^"))
            listed = listed if "," in self.alphabet else listed.replace(",", "")
            return [s for s in self.alphabet if s not in listed] if inner.startswith("^") else sorted(set(listed))
        if not token.replace("_", "").isalnum():
            raise InkError(f"The expression has {token!a}, which is neither an operator nor a symbol of the automaton.")
        return [token]


def _is_count(token: str) -> bool:
    return len(token) > 2 and token[0] == "{"


def _repeat(pattern: str, size: int, operator: str) -> tuple[str, int]:
    if not _is_count(operator):
        return f"({pattern}{operator})", _bounded(size + 1)
    low, comma, high = operator[1:-1].partition(",")
    least, most = int(low), int(high or low)
    if most < least:
        raise InkError(f"The count {operator} ends before it starts.")
    endless = bool(comma and not high)
    total = _bounded(1 + (size + 1) * (most + endless))
    return f"({pattern * least}{f'({pattern}?)' * (most - least)}{f'({pattern}*)' * endless})", total


def _bounded(size: int) -> int:
    if size > MAX_SIZE:
        raise InkError(f"The expression is too large once its counts are written out; the limit is {MAX_SIZE} symbols.")
    return size
