"""A finite automaton's regular expression, by taking out its states one at a time.

automata-lib's own has no limit, where an expression can be exponentially long, and takes only plain letters.
"""

from collections import defaultdict

from recognition.domains.automaton.alphabet import ANY, EMPTY_SIGNS, has_names
from recognition.domains.automaton.budget import Budget
from recognition.domains.automaton.model import Automaton, moves_of, reachable
from recognition.ink.document import InkError

LONGEST = 10_000
"""Characters."""

_Choice = tuple[str, ...]
"""The alternatives of a union, each safe to write next to another. ε is ""."""


def expression_of(automaton: Automaton) -> str:
    gap, budget = " " * has_names(automaton["alphabet"]), Budget("Finding the expression")
    onward: defaultdict[str | None, dict[str | None, _Choice]] = defaultdict(dict)
    backward: defaultdict[str | None, dict[str | None, None]] = defaultdict(dict)

    # None is the new start as a source, and the new end as a target.
    def join(source: str | None, target: str | None, choice: _Choice) -> None:
        onward[source][target] = merged = tuple(dict.fromkeys(onward[source].get(target, ()) + choice))
        backward[target][source] = None
        budget.spend(5 + (size := sum(map(len, merged)) + len(merged)) // 50)
        if size > LONGEST:
            raise InkError(f"The expression would be longer than {LONGEST:,} characters, which is the limit.")

    def cost(state: str) -> int:
        """About how much longer the labels grow if it goes."""
        ins = [sum(map(len, onward[source][state])) for source in backward[state] if source != state]
        outs = [sum(map(len, choice)) for target, choice in onward[state].items() if target != state]
        loop = sum(map(len, onward[state].get(state, ())))
        budget.spend(len(ins) + len(outs))
        return sum(ins) * (len(outs) - 1) + sum(outs) * (len(ins) - 1) + loop * (len(ins) * len(outs) - 1)

    left = dict.fromkeys(reachable(automaton))
    for state in (state for state in automaton["states"] if state["id"] in left):
        if state["initial"]:
            join(None, state["id"], ("",))
        if state["final"]:
            join(state["id"], None, ("",))
    for way, (symbol,) in moves_of(automaton):
        if way["source"] in left:
            join(way["source"], way["target"], (_escaped(symbol),))
    while left:
        del left[gone := min(left, key=cost)]
        loop = _starred(onward[gone].pop(gone, ()))
        backward[gone].pop(gone, None)
        for source in backward[gone]:
            before = onward[source].pop(gone)
            for target, after in onward[gone].items():
                parts = [part for part in (before, loop, after) if part != ("",)] or [("",)]
                join(source, target, parts[0] if len(parts) == 1 else (gap.join(map(_grouped, parts)),))
        for target in onward.pop(gone):
            del backward[target][gone]
    return _written(onward[None].get(None, ()))


def _escaped(symbol: str) -> str:
    is_sign = len(symbol) == 1 and (not symbol.isalnum() or symbol in EMPTY_SIGNS + ANY + "Ø")
    return "\\" * is_sign + symbol


def _written(choice: _Choice) -> str:
    return "|".join(part or "ε" for part in choice) or "∅"


def _grouped(choice: _Choice) -> str:
    return choice[0] if len(choice) == 1 else f"({_written(choice)})"


def _starred(choice: _Choice) -> _Choice:
    if not (choice := tuple(filter(None, choice))):
        return ("",)
    return (f"{choice[0]}*" if len(choice) == len(choice[0]) == 1 else f"({_written(choice)})*",)
