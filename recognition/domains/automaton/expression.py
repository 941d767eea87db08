"""Regular expressions as students type them, and the automaton of one.

automata-lib's own parser knows none of the textbooks' spellings, and copies its whole automaton at every star.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from recognition.domains.automaton.alphabet import ANY, EMPTY, EMPTY_SIGNS, char_range, has_names
from recognition.domains.automaton.model import Automaton, Rule, State, assembled, reachable
from recognition.ink.document import InkError
from recognition.ink.validate import MAX_DEPTH, check_count

MAX_LENGTH = 500
"""Characters as typed."""
MAX_SIZE = 600
"""Symbols and operators once counts such as {3} are written out."""

_COUNT = re.compile(r"\{[0-9]{1,4}(?:,[0-9]{0,4})?\}")
_TOKEN = rf"\^[*+]|\\.|\[[^\]]*\]|{_COUNT.pattern}|\S"
_SPELLINGS = {"∪": "|", "∗": "*", "⋆": "*", "^*": "*", "^+": "⁺", "Ø": "∅"}
_REPEATS = ("*", "+", "?", "⁺")


@dataclass(frozen=True)
class Expression:
    automaton: Automaton
    reading: str
    """The expression with | for union, to show the user how it was understood."""
    note: str
    """Says what was chosen where another reading is as good."""


@dataclass(frozen=True)
class _Node:
    """A choice of `symbols` (none is ∅), or an operator over `parts`."""

    kind: Literal["symbols", "union", "sequence", "*", "+", "?"]
    size: int
    parts: tuple["_Node", ...] = ()
    symbols: tuple[str, ...] = ()


def parse(text: str, alphabet: Collection[str]) -> Expression:
    """Raises `InkError` for a malformed expression, or one that would make a large automaton."""
    check_count(len(text), MAX_LENGTH, "characters", "The expression")
    named = has_names(alphabet)
    # Anchors change nothing, since a whole word is always matched.
    text = text.strip().removeprefix("^").removesuffix("" if "$" in alphabet or text.endswith("\\$") else "$")
    text = re.sub(r"\{[0-9, ]+\}", lambda found: found[0].replace(" ", ""), text)
    tokens = [_SPELLINGS.get(t, t) for t in re.findall(r"\w+|" * named + _TOKEN, text) if t not in ("·", "∘", "•")]
    if not tokens:
        raise InkError("Type a regular expression, such as (a|b)*abb. The empty word is ε.")
    tokens, notes = _as_meant(tokens, alphabet)
    # Σ and its like range over the expression's own symbols too.
    parser = _Parser(tokens, sorted({*alphabet, *(t for t in tokens if t.isalnum() and t not in EMPTY_SIGNS + ANY)}))
    tree = parser.union(0)
    if parser.tokens:
        raise InkError("The expression has a ) with no ( before it.")
    return Expression(_automaton_of(tree), (" " if named else "").join(tokens), " ".join(notes))


def _between_operands(tokens: list[str], place: int) -> bool:
    before, after = ["(", *tokens][place], [*tokens, ")"][place + 1]
    return before not in ("(", "|", "{", ",", ".") and after not in (")", "|", "}", ",", ".", *_REPEATS)


def _as_meant(tokens: list[str], alphabet: Collection[str]) -> tuple[list[str], list[str]]:
    """Settles the signs that textbooks and programs use differently. Each keeps one sense in an expression."""

    def only_joins(sign: str) -> bool:
        return all(_between_operands(tokens, place) for place, token in enumerate(tokens) if token == sign)

    notes = []
    senses = {"⁺": "+", "+": "|" if only_joins("+") and "|" not in tokens else "+"}
    senses |= {sign: "|" for sign in "U," if sign not in alphabet and only_joins(sign)}
    senses |= {sign: bracket for sign, bracket in ("{(", "})") if sign not in alphabet}
    # {0,1} is a set where it has nothing to repeat, is itself starred, or has a leading zero.
    digits = {*alphabet, *tokens}
    spelt = {token for token in tokens if _COUNT.fullmatch(token) and digits.issuperset(token[1:-1].replace(",", ""))}
    sets = {
        token
        for before, token, after in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False)
        if _COUNT.fullmatch(token)
        and (
            senses.get(before, before) in ("(", "|")
            or (token in spelt and (after in "*⁺" or re.search(r"\b0\d", token)))
        )
    }
    if counts := sorted(token for token in spelt - sets if re.fullmatch(r"\{.+,.+\}", token)):
        notes.append(f"{counts[0]} was read as a count. For a choice, write ({counts[0][1:-1].replace(',', '|')}).")
    programmed = any(token[0] in "[?\\" or (_COUNT.fullmatch(token) and token not in sets) for token in tokens)
    if "." in tokens and "." not in alphabet and only_joins(".") and not programmed:
        senses["."] = ""
        notes.append("A dot was read as “followed by”. For any symbol, write Σ.")
    meant: list[str] = []
    for token in tokens:
        meant += (
            ["(", *token[1:-1].replace(",", "|"), ")"] if token in sets else filter(None, [senses.get(token, token)])
        )
    alone = [before in "(|" and after in "|)" for before, after in zip(["(", *meant], [*meant[1:], ")"], strict=False)]
    if (
        {"d", "e"}.isdisjoint(alphabet)
        and "d" not in meant
        and all(a for a, t in zip(alone, meant, strict=True) if t == "e")
    ):
        meant = ["ε" if token == "e" else token for token in meant]
    return meant, notes


class _Parser:
    """Recursive descent."""

    def __init__(self, tokens: list[str], alphabet: list[str]) -> None:
        self.tokens, self.alphabet = tokens[::-1], alphabet

    def union(self, depth: int) -> _Node:
        check_count(depth, MAX_DEPTH, "levels of brackets", "The expression")
        parts = [self._sequence(depth)]
        while self.tokens and self.tokens[-1] == "|":
            self.tokens.pop()
            parts.append(self._sequence(depth))
        return _over("union", parts)

    def _sequence(self, depth: int) -> _Node:
        parts = []
        while self.tokens and self.tokens[-1] not in ("|", ")"):
            part = self._operand(self.tokens.pop(), depth)
            while self.tokens and _repeats(self.tokens[-1]):
                part = _repeated(part, self.tokens.pop())
            parts.append(part)
        if not parts:
            raise InkError("Something is missing beside a union or inside brackets. The empty word is ε.")
        return _over("sequence", parts)

    def _operand(self, token: str, depth: int) -> _Node:
        if token == "(":
            inner = _NO_SYMBOL if self.tokens[-1:] == [")"] else self.union(depth + 1)
            if not self.tokens:
                raise InkError("The expression has a ( that is never closed.")
            self.tokens.pop()
            return inner
        if _repeats(token):
            raise InkError(f"The expression has a {token} with nothing before it to repeat.")
        symbols = self._symbols(token)
        return _Node("symbols", max(len(symbols), 1), symbols=tuple(symbols))

    def _symbols(self, token: str) -> list[str]:
        if token in EMPTY_SIGNS:
            return [EMPTY]
        if token in self.alphabet:
            return [token]
        if token == "∅":
            return []
        if token in (".", ANY):
            return self.alphabet
        if token == "\\d":
            return list(char_range("0", "9"))
        if len(token) == 2 and token[0] == "\\" and not (token[1].isalnum() and token[1].isascii()):
            return [token[1]]
        if len(token) > 2 and token[0] == "[":
            inner = "".join(token[1:-1].split())
            listed = re.sub(r"(.)-(.)", lambda ends: char_range(ends[1], ends[2]) or ends[0], inner.removeprefix("^"))
            listed = listed if "," in self.alphabet else listed.replace(",", "")
            return [s for s in self.alphabet if s not in listed] if inner.startswith("^") else sorted(set(listed))
        if not (token.replace("_", "").isalnum() or token in ("#", "$")):
            raise InkError(f"The expression has {token!a}, which is neither an operator nor a symbol of the automaton.")
        return [token]


_NO_SYMBOL = _Node("symbols", 1, symbols=(EMPTY,))


def _repeats(token: str) -> bool:
    return token in _REPEATS or bool(_COUNT.fullmatch(token))


def _over(kind: Literal["union", "sequence"], parts: list[_Node]) -> _Node:
    return parts[0] if len(parts) == 1 else _Node(kind, _bounded(sum(part.size for part in parts)), tuple(parts))


def _repeated(part: _Node, operator: str) -> _Node:
    if operator in ("*", "+", "?"):
        # A repetition of a repetition is one: the same again, or else a star.
        if part.kind in ("*", "+", "?"):
            return part if part.kind == operator else _Node("*", part.size, part.parts)
        return _Node(operator, _bounded(part.size + 1), (part,))  # type: ignore[arg-type]
    low, comma, high = operator[1:-1].partition(",")
    least, most = int(low), int(high or low)
    if most < least:
        raise InkError(f"The count {operator} ends before it starts.")
    endless = bool(comma and not high)
    copies = [part] * least + [_repeated(part, "?")] * (most - least) + [_repeated(part, "*")] * endless
    return _over("sequence", copies or [_NO_SYMBOL])


def _bounded(size: int) -> int:
    if size > MAX_SIZE:
        raise InkError(f"The expression is too large once its counts are written out; the limit is {MAX_SIZE} symbols.")
    return size


def _automaton_of(tree: _Node) -> Automaton:
    """Splits one arrow that bears the whole expression, until each arrow bears a symbol or ε."""
    names = ["start", "end"]
    moves: list[tuple[str, Rule, str]] = []

    def fresh() -> str:
        names.append(str(len(names)))
        return names[-1]

    def wire(node: _Node, source: str, target: str) -> None:
        if node.kind == "sequence":
            stops = [source, *(fresh() for _ in node.parts[1:]), target]
            for part, ends in zip(node.parts, pairwise(stops), strict=True):
                wire(part, *ends)
        elif node.kind in ("*", "+"):
            first = fresh()
            last = first if node.kind == "*" else fresh()
            moves.append((source, (EMPTY,), first))
            wire(node.parts[0], first, last)
            moves.extend((last, (EMPTY,), end) for end in (first, target) if end != last)
        else:
            moves.extend((source, (symbol,), target) for symbol in node.symbols + (EMPTY,) * (node.kind == "?"))
            for part in node.parts:
                wire(part, source, target)

    wire(tree, "start", "end")
    states: list[State] = [{"id": n, "name": "", "initial": n == "start", "final": n == "end"} for n in names]
    machine = assembled("finite", states, moves)
    order = {state: place for place, state in enumerate(dict.fromkeys([*reachable(machine), *names]))}
    states.sort(key=lambda state: order[state["id"]])
    for number, state in enumerate(states):
        state["name"] = f"q{number}"
    return machine
