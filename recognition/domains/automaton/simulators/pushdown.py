"""Pushdown automata.

Trying branches one by one never ends if ε-moves can push for ever, as they do for a left-recursive grammar. So the
verdict comes from summaries of what can happen between a push and its pop, as in Reps, Horwitz and Sagiv's tabulation
of 1995, which takes cubic time at worst. Branches are followed only to show them.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from recognition.domains.automaton.alphabet import EMPTY
from recognition.domains.automaton.budget import Budget
from recognition.domains.automaton.model import moves_of
from recognition.domains.automaton.simulators.base import SHOWN_BRANCHES, SHOWN_CELLS, WINDOW, Outcome, Simulator
from recognition.domains.automaton.words import Word
from recognition.domains.base import Json

INDEXED_MARKERS = ("Z0", "z0")
"""The only stack symbols of two characters."""
FOLLOWED = 64
"""Branches that a trace follows at once."""
ITEM_WORK = 4
"""Steps that one entry of the table counts as, for its time and its memory."""


def stack_symbols(text: str, alphabet: Collection[str]) -> tuple[str, ...]:
    return tuple(re.findall("|".join([*(m for m in INDEXED_MARKERS if m in alphabet), "."]), text))


class _Rule(NamedTuple):
    arrow: str
    source: str
    read: str
    pop: tuple[str, ...]
    push: tuple[str, ...]
    target: str


class _Branch(NamedTuple):
    state: str
    position: int
    stack: tuple[str, ...]

    def after(self, rule: _Rule) -> "_Branch":
        return _Branch(rule.target, self.position + bool(rule.read), rule.push + self.stack[len(rule.pop) :])


_Point = tuple[str | tuple[int, int], int]
"""A state, or a rule's number and how many of its pops and pushes are done; and the symbols read so far."""
_Item = tuple[_Point | None, _Point]
"""The second point follows from the first with the stack as high as it was. None stands for the empty stack."""


class _Table:
    """The items that can be reached on one word, each with the items that first gave it."""

    def __init__(self, machine: "Pushdown", word: Word, budget: Budget) -> None:
        self.machine, self.word, self.budget = machine, word, budget
        self.origins: dict[_Item, tuple[_Item, ...]] = {}
        self.waiting: list[_Item] = []
        self.pushers: defaultdict[tuple[_Point | None, str], list[_Item]] = defaultdict(list)
        self.poppers: defaultdict[tuple[_Point | None, str], list[_Item]] = defaultdict(list)
        self.opened_by: dict[_Point, _Item] = {}
        self.furthest = 0

    def _add(self, item: _Item, *origins: _Item) -> None:
        self.budget.spend(1 if item in self.origins else ITEM_WORK)
        if item not in self.origins:
            self.origins[item] = origins
            self.waiting.append(item)

    @cached_property
    def accepting(self) -> _Item | None:
        # A table that has run out of steps stays so.
        self.budget.spend(0)
        machine, word, acceptance = self.machine, self.word, self.machine.automaton["acceptance"]
        self._add((None, ((0, 0), 0)))
        for item in self.waiting:
            base, (where, position) = item
            if isinstance(where, tuple):
                self._carry_on(item, *where)
                continue
            self.furthest = max(self.furthest, position)
            in_final, emptied = acceptance == "empty" or where in machine.finals, acceptance == "final" or not base
            if position == len(word) and in_final and emptied:
                return item
            for number in machine.numbers(where, word, position):
                self._add((base, ((number, 0), position + bool(machine.rules[number].read))), item)
        return None

    def _carry_on(self, item: _Item, number: int, done: int) -> None:
        base, (_, position) = item
        rule, onward = self.machine.rules[number], ((number, done + 1), position)
        if done < len(rule.pop):
            self.poppers[base, rule.pop[done]].append(item)
            for pusher in self.pushers[base, rule.pop[done]]:
                self._add((pusher[0], onward), pusher, item)
        elif done < len(rule.pop) + len(rule.push):
            symbol = rule.push[len(rule.pop) - done - 1]
            self.pushers[onward, symbol].append(item)
            self.opened_by.setdefault(onward, item)
            self._add((onward, onward))
            for popper in self.poppers[onward, symbol]:
                other, read = popper[1]
                assert isinstance(other, tuple)
                self._add((base, ((other[0], other[1] + 1), read)), item, popper)
        else:
            self._add((base, (rule.target, position)), item)

    def rules_to(self, item: _Item, budget: Budget) -> Iterator[_Rule]:
        """Those of a run that ends at the item, from the one that sets up the stack."""
        pending = [item]
        while base := pending[-1][0]:
            pending.append(self.opened_by[base])
        begun: list[tuple[_Item, bool]] = [(each, False) for each in pending]
        while begun:
            budget.spend(1)
            each, expanded = begun.pop()
            if not expanded:
                begun += [(each, True), *((origin, False) for origin in self.origins[each][::-1])]
            elif isinstance(where := each[1][0], tuple) and not where[1]:
                yield self.machine.rules[where[0]]


class Pushdown(Simulator):
    _last: _Table | None = None

    @cached_property
    def rules(self) -> list[_Rule]:
        """The first puts the bottom marker on the stack."""
        symbols, bottom = self.automaton["stack_alphabet"], self.automaton["bottom"]
        return [_Rule("", "", EMPTY, (), (bottom,) if bottom else (), self.initial[0])] + [
            _Rule(
                way["id"], way["source"], read, stack_symbols(pop, symbols), stack_symbols(push, symbols), way["target"]
            )
            for way, (read, pop, push) in moves_of(self.automaton)
        ]

    @cached_property
    def _by_read(self) -> dict[tuple[str, str], list[int]]:
        numbers = defaultdict(list)
        for number, rule in enumerate(self.rules):
            numbers[rule.source, rule.read].append(number)
        return numbers

    def numbers(self, state: str, word: Word, position: int) -> list[int]:
        """Of the rules that the input allows."""
        reading = self._by_read.get((state, word[position]), []) if position < len(word) else []
        return reading + self._by_read.get((state, EMPTY), [])

    def _table(self, word: Word, budget: Budget) -> _Table:
        """A word's trace is asked for after its outcome, and needs the same table."""
        if not self._last or self._last.word is not word:
            self._last = _Table(self, word, budget)
        return self._last

    def outcome(self, word: Word, budget: Budget) -> Outcome:
        table = self._table(word, budget)
        if table.accepting:
            return Outcome(True, "Accepted.")
        if (stuck := table.furthest) < len(word):
            cause = self.foreign([word[stuck]]) or f"No branch can read “{word[stuck]}” there."
            return Outcome(False, f"Rejected at symbol {stuck + 1}. {cause}")
        end = {
            "final": "in a final state",
            "empty": "with an empty stack",
            "both": "in a final state with an empty stack",
        }
        return Outcome(False, f"Rejected. No branch ends {end[self.automaton['acceptance']]}.")

    def trace(self, word: Word, first: int, budget: Budget) -> Json:
        """One step a move. The first branch is an accepting path, or else one that reads as far as any."""
        table = self._table(word, budget)
        accepting = table.accepting
        ends = (item for item in table.waiting[::-1] if isinstance(item[1][0], str) and item[1][1] == table.furthest)
        path = list(table.rules_to(accepting or next(ends), budget))
        followed, steps = _Branch("", 0, ()), []
        branches: dict[_Branch, str] = {}
        for place, rule in enumerate(path[: first + WINDOW]):
            followed = followed.after(rule)
            others = self._next(branches, word, budget)
            others.pop(followed, None)
            branches = {followed: rule.arrow, **dict(list(others.items())[: FOLLOWED - 1])}
            if place >= first:
                steps.append(self._step(branches, rule, bool(accepting)))
        return {"steps": steps, "first": first, "more": len(path) > first + WINDOW}

    def _next(self, branches: dict[_Branch, str], word: Word, budget: Budget) -> dict[_Branch, str]:
        found = {}
        for branch in branches:
            for rule in (self.rules[number] for number in self.numbers(branch.state, word, branch.position)):
                budget.spend(1 + len(branch.stack) // 200)
                if branch.stack[: len(rule.pop)] == rule.pop:
                    found[branch.after(rule)] = rule.arrow
        return found

    @staticmethod
    def _step(branches: dict[_Branch, str], rule: _Rule, accepting: bool) -> Json:
        shown = [
            {"state": state, "position": position, "stack": list(stack[:SHOWN_CELLS]), "height": len(stack)}
            for state, position, stack in list(branches)[:SHOWN_BRANCHES]
        ]
        return {
            "read": rule.read or None,
            "position": shown[0]["position"],
            "states": sorted({branch.state for branch in branches}),
            "arrows": sorted(set(branches.values()) - {""}),
            "branches": shown,
            "more_branches": len(branches) > SHOWN_BRANCHES,
            **({"path": {"state": rule.target, "arrows": [rule.arrow] if rule.arrow else []}} if accepting else {}),
        }
