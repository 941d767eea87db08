"""Mealy machines: each rule is an input and the output that it gives."""

import re
from collections import Counter
from functools import lru_cache
from itertools import product

from recognition.domains.automaton import grammars
from recognition.domains.automaton.alphabet import ANY, EMPTY, NAME, or_empty, split_label, unshielded
from recognition.domains.automaton.draft import Dialect, Draft, Line, several, short
from recognition.domains.automaton.finite import expand_any
from recognition.domains.automaton.interpreting import meaning
from recognition.domains.automaton.model import Rule

WITH_FINALS = 3.5
"""Nats against a machine with output that has final states."""
MOST_BITS = 6
"""In an input with bits that do not matter, such as `1x0`."""

_PART = "[^,;/|:→()]+"
_RULE = re.compile(f"({_PART}(?:,{_PART})*)([/|:→])({_PART})(?:[,;]|$)")
_PAIR = re.compile(rf"\(?({_PART}),({_PART})\)?")
_BITS = re.compile("[01xX-]+")


def _one(text: str) -> Line | None:
    if pair := _PAIR.fullmatch(text):
        return Line(((or_empty(pair[1]), or_empty(pair[2])),), style="comma")
    rules: list[Rule] = []
    place, cost = 0, 0.0
    while found := _RULE.match(text, place):
        inputs = [
            symbol
            for item in found[1].split(",")
            for symbol in ([item] if _BITS.fullmatch(item) else split_label(item))
        ]
        rules += [(symbol, or_empty(found[3])) for symbol in inputs]
        # `a,b/c` is more often a pushdown rule, and `a→R` a Turing machine's.
        cost += 1.5 * ("," in found[1]) + {"/": 0.0, "→": 3.0}.get(found[2], 1.5)
        cost += 7.0 * (EMPTY in inputs)
        place = found.end()
    return Line(tuple(rules), cost) if rules and place == len(text) else None


@lru_cache(4096)
def _parse(line: str) -> Line | None:
    # Joined up, `0/0 1/1` would have the output 01.
    return several(
        re.sub(r"(?<=[^\s,;/|:→])\s+(?=[^\s,;/|:→]+\s*[/|:→])", ";", line) if line.count("/") > 1 else line, _one
    )


def settle_inputs(draft: Draft) -> None:
    """Inputs are names, or all of one width. In several bits, an x or a dash stands for both values."""
    inputs = [move.rule[0] for move in draft.moves if move.rule[0] not in (EMPTY, ANY)]
    width = Counter(map(len, inputs)).most_common(1)[0][0] if inputs else 1
    bits = all(map(_BITS.fullmatch, inputs)) and any(char in "01" for symbol in inputs for char in symbol)
    named = not bits and all(NAME.fullmatch(unshielded(symbol)) for symbol in inputs)
    # Numbers such as the coins 5, 10 and 25 differ in width, and none of them could be a list of bits.
    numbers = not bits and all(symbol.isdigit() for symbol in inputs)

    def unclear(rule: Rule) -> str | None:
        if rule[0] == EMPTY:
            return "The transition {arrow} reads nothing. A machine with output reads one input at each step."
        if rule[0] == ANY or named or numbers or len(rule[0]) == width:
            return None
        return f"“{short(unshielded(rule[0]))}” {{arrow}} is not as long as the other inputs."

    def spelt_out(rule: Rule) -> list[Rule]:
        free = "xX-" if width > 1 else "-"
        return [("".join(each), *rule[1:]) for each in product(*("01" if bit in free else bit for bit in rule[0]))]

    draft.refuse(unclear)
    if bits and width <= MOST_BITS:
        draft.rewrite(spelt_out)
    expand_any(draft)


def _finish(draft: Draft) -> None:
    draft.settle_e()
    settle_inputs(draft)


def _strangeness(draft: Draft) -> float:
    reads = Counter((source, move.rule[0]) for source, move, _ in draft.ways())
    clashes = sum(times - 1 for times in reads.values())
    commas, one_input = any(line.style for line in draft.lines), len({symbol for _, symbol in reads}) == 1
    return 0.5 + WITH_FINALS * draft.has_finals + 2.0 * commas + 2.0 * one_input + 1.5 * min(clashes, 2)


MEANING = meaning(Dialect("mealy", _parse, "Write input/output, such as a/0.", _finish, _strangeness, grammars.MEALY))
