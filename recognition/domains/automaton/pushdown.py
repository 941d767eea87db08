"""Pushdown automata: each rule reads a symbol, pops a string and pushes one."""

import re
from functools import lru_cache

from recognition.domains.automaton import grammars
from recognition.domains.automaton.alphabet import EMPTY, or_empty, unshielded
from recognition.domains.automaton.draft import Dialect, Draft, Line, several, short
from recognition.domains.automaton.interpreting import meaning
from recognition.domains.automaton.simulators.pushdown import INDEXED_MARKERS, stack_symbols

MARKERS = (*INDEXED_MARKERS, "$", "Z", "⊥", "#", "z")
"""What textbooks put at the bottom of the stack."""
ACCEPTANCE = {"final": "Final state", "empty": "Empty stack", "both": "Final state and empty stack"}

_PART = "[^,;/|:→]+"
_RULE = re.compile(f"({_PART})([,;/])({_PART})([,;/|:→])({_PART})")
_SUBSCRIPT = re.compile(r"([Zz])(?:₀|_0|_\{0\})")
_FORM_COST = {",→": 0.0, ",;": 0.0, ",/": 0.0, ",|": 0.5, ",,": 1.5}
"""Nats, by the two separators. Any other pair costs 2."""


def _one(text: str) -> Line | None:
    found = text[:1] + text[-1:] == "()" and _RULE.fullmatch(text[1:-1])
    if not (found := found or _RULE.fullmatch(text)):
        return None
    read, pop, push = (or_empty(_SUBSCRIPT.sub(r"\g<1>0", part)) for part in found.group(1, 3, 5))
    # In `0,1→R` the R is a move of the head.
    cost = _FORM_COST.get(found[2] + found[4], 2.0) + 3.0 * (push in ("L", "R")) + 4.0 * (len(read) > 1)
    return Line(((read, pop, push),), cost)


@lru_cache(4096)
def _parse(line: str) -> Line | None:
    return several(line, _one)


def _never_pushed(draft: Draft) -> tuple[list[str], list[str]]:
    """The stack's symbols, and those that are popped although no rule brings them in."""
    rules = [tuple(map(unshielded, move.rule)) for move in draft.moves]
    pops = {move.rule[1] for move in draft.moves}
    indexed = [marker for marker in INDEXED_MARKERS if marker in pops and marker[0] not in pops]
    sides = [(set(stack_symbols(pop, indexed)), set(stack_symbols(push, indexed))) for _, pop, push in rules]
    popped = {symbol for pop, _ in sides for symbol in pop}
    brought = {symbol for pop, push in sides for symbol in push - pop}
    return sorted(popped | brought), sorted(popped - brought)


def _finish(draft: Draft) -> None:
    draft.settle_e()
    draft.refuse(
        lambda rule: (
            f"“{short(unshielded(rule[0]))}” is not one symbol. The rule {{arrow}} reads one, or ε."
            if len(rule[0]) > 1
            else None
        )
    )
    symbols, assumed = _never_pushed(draft)
    starts = {state["id"] for state in draft.states if state["initial"]}
    first_pops = {unshielded(move.rule[1]) for source, move, _ in draft.ways() if source in starts}
    # With an empty stack, a machine whose every first move pops could not begin.
    needed = [symbol for symbol in (*MARKERS, *assumed, *symbols) if symbol in first_pops and EMPTY not in first_pops]
    marker = next((symbol for symbol in MARKERS if symbol in assumed), None)
    usual = marker or next(iter(needed), EMPTY)
    options = {EMPTY: "Nothing", **{symbol: symbol for symbol in dict.fromkeys([*symbols, "Z"])}}
    doubt = 0.3 * (not marker and usual not in MARKERS and bool(assumed or usual))
    bottom = draft.choose("bottom", "What is on the stack at the start?", options, usual, doubt)
    acceptance = draft.choose("acceptance", "How does it accept?", ACCEPTANCE, "final" if draft.has_finals else "empty")
    draft.keys = {"stack_alphabet": sorted({*symbols, bottom} - {EMPTY}), "bottom": bottom, "acceptance": acceptance}


def _strangeness(draft: Draft) -> float:
    unexplained = [symbol for symbol in _never_pushed(draft)[1] if symbol not in (*MARKERS, "e")]
    return 1.0 + 2.5 * min(len(unexplained), 2)


_ADVICE = "Write read,pop→push, such as a,ε→X."
MEANING = meaning(Dialect("pushdown", _parse, _ADVICE, _finish, _strangeness, grammars.PUSHDOWN))
