"""Turing machines with one tape. One that has no choice runs on a tape that changes in place."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from recognition.domains.automaton.budget import Budget, OutOfSteps
from recognition.domains.automaton.model import BLANK
from recognition.domains.automaton.simulators.base import SHOWN_BRANCHES, SHOWN_CELLS, WINDOW, Outcome, Simulator
from recognition.domains.automaton.words import Word
from recognition.domains.base import Json

BRANCH_WORK = 10
"""Steps that one branch of a machine with choices counts as, besides one for every `CELLS_A_STEP` that it copies."""
CELLS_A_STEP = 40
_SHIFTS = {"L": -1, "S": 0, "R": 1}


class _Rule(NamedTuple):
    target: str
    write: str
    shift: int
    arrow: str


class _Branch(NamedTuple):
    """`cells` covers the head, and its first is `offset` cells right of where the input began."""

    state: str
    cells: str
    head: int
    offset: int


_Level = dict[_Branch, tuple[_Branch | None, str]]
"""The branches after some number of moves, each with the one before it and the arrow between them."""


class Turing(Simulator):
    @cached_property
    def rules(self) -> dict[str, dict[str, list[_Rule]]]:
        """By state and cell. A state that ends the run has none."""
        ending = {state["id"] for state in self.automaton["states"] if state.get("reject")}
        ending |= set() if self.automaton.get("acceptance") == "halt" else self.finals
        rules: dict[str, dict[str, list[_Rule]]] = {state: {} for state in self.names}
        for (state, read), ways in self.moves.items():
            if state not in ending:
                distinct = {(way["target"], write, _SHIFTS[move]): way["id"] for way, (_, write, move) in ways}
                rules[state][read] = [_Rule(*does, arrow) for does, arrow in distinct.items()]
        return rules

    @cached_property
    def _has_choices(self) -> bool:
        return any(len(rules) > 1 for by_cell in self.rules.values() for rules in by_cell.values())

    @cached_property
    def _one_way(self) -> bool:
        return self.automaton["tape"] == "one-way"

    def _start(self, word: Word) -> _Branch:
        return _Branch(self.initial[0], "".join(word) or BLANK, 0, 0)

    def _halted(self, branch: _Branch) -> bool:
        return branch.cells[branch.head] not in self.rules[branch.state]

    def _advance(self, start: _Branch, most: int) -> tuple[_Branch, int]:
        """After so many moves of a machine with no choices, or as many as it makes; and their number."""
        state, cells, head, offset = start.state, list(start.cells), start.head, start.offset
        rules, one_way, moves = self.rules, self._one_way, 0
        while moves < most and (found := rules[state].get(cells[head])):
            state, cells[head], shift, _ = found[0]
            head += shift
            moves += 1
            if head == len(cells):
                cells.append(BLANK)
            elif head < 0 and one_way:
                head = 0
            elif head < 0:
                # Doubling keeps a long walk to the left linear.
                head, offset, cells = len(cells) - 1, offset - len(cells), [BLANK] * len(cells) + cells
        return _Branch(state, "".join(cells), head, offset), moves

    def _after(self, branch: _Branch, rule: _Rule) -> _Branch:
        _, cells, head, offset = branch
        cells, head = cells[:head] + rule.write + cells[head + 1 :], head + rule.shift
        if head < 0 and not self._one_way:
            cells, offset = BLANK + cells, offset - 1
        return _Branch(rule.target, cells + BLANK * (head == len(cells)), max(head, 0), offset)

    def _levels(self, start: _Branch, budget: Budget) -> Iterator[_Level]:
        """Breadth first, until a branch accepts or none is left."""
        level: _Level = {start: (None, "")}
        while level:
            yield level
            if self._accepting(level):
                return
            before, level = level, {}
            for branch in before:
                for rule in self.rules[branch.state].get(branch.cells[branch.head], ()):
                    budget.spend(BRANCH_WORK + len(branch.cells) // CELLS_A_STEP)
                    level.setdefault(self._after(branch, rule), (branch, rule.arrow))

    def _accepting(self, level: _Level) -> _Branch | None:
        return next((branch for branch in level if branch.state in self.finals and self._halted(branch)), None)

    def outcome(self, word: Word, budget: Budget) -> Outcome:
        if self._has_choices:
            moves = -1
            for level in self._levels(self._start(word), budget):
                end, moves = self._accepting(level) or next(iter(level)), moves + 1
        else:
            end, moves = self._advance(self._start(word), budget.left)
            budget.spend(moves + (not self._halted(end)))
        accepted, after = end.state in self.finals, f"after {moves:,} step{'s' * (moves != 1)}"
        if accepted:
            message = f"Accepted {after}."
        elif self._has_choices:
            message = f"Rejected {after}. No branch accepts."
        elif not self.finals:
            message = f"Halted in {self.names[end.state]} {after}. No state is final."
        else:
            cell = end.cells[end.head].replace(BLANK, "⊔")
            cause = f"has no move on “{cell}”" if self.rules[end.state] else "does not accept"
            message = f"Rejected {after}. {self.names[end.state]} {cause}."
        return Outcome(accepted, message, tuple(end.cells.strip(BLANK)), moves)

    def trace(self, word: Word, first: int, budget: Budget) -> Json:
        """One step a move. The first branch is an accepting path, or else one that runs as long as any."""
        start, levels = self._start(word), []
        if self._has_choices:
            with suppress(OutOfSteps):
                for level in self._levels(start, budget):
                    levels.append(level)
        else:
            # From one move earlier, so that the first step has its arrow.
            start, skipped = self._advance(start, min(max(first - 1, 0), budget.left))
            levels = self._single_levels(start, WINDOW + 2)
            first, beyond = first - skipped, skipped
        accepting = self._accepting(levels[-1]) if self._has_choices else None
        followed = [accepting or next(iter(levels[-1]))]
        for level in levels[:0:-1]:
            followed.append(level[followed[-1]][0] or start)
        pairs = islice(zip(levels, followed[::-1], strict=True), first, first + WINDOW)
        return {
            "steps": [self._step(level, branch, bool(accepting)) for level, branch in pairs],
            "first": first if self._has_choices else first + beyond,
            "more": len(levels) > first + WINDOW,
        }

    def _single_levels(self, start: _Branch, count: int) -> list[_Level]:
        """Only the cells that so many moves can reach or show are kept, since the tape may be very long."""
        low = max(start.head - count - SHOWN_CELLS, 0)
        cells = start.cells[low : start.head + count + SHOWN_CELLS]
        near = _Branch(start.state, cells, start.head - low, start.offset + low)
        return list(islice(self._levels(near, Budget("Showing this run")), count))

    def _step(self, level: _Level, followed: _Branch, accepting: bool) -> Json:
        def shown(branch: _Branch) -> Json:
            state, cells, head, offset = branch
            left, right = cells[max(head - SHOWN_CELLS, 0) : head], cells[head + 1 : head + 1 + SHOWN_CELLS]
            tape = left.lstrip(BLANK) + cells[head] + right.rstrip(BLANK)
            return {"state": state, "position": offset + head, "tape": list(tape), "head": len(left.lstrip(BLANK))}

        before, arrow = level[followed]
        branches = [followed, *islice((branch for branch in level if branch != followed), SHOWN_BRANCHES - 1)]
        return {
            "read": before.cells[before.head] if before else None,
            "position": followed.offset + followed.head,
            "states": sorted({branch.state for branch in level}),
            "arrows": sorted({arrow for _, arrow in level.values()} - {""}),
            "branches": [shown(branch) for branch in branches],
            "more_branches": len(level) > SHOWN_BRANCHES,
            **({"path": {"state": followed.state, "arrows": [arrow] if arrow else []}} if accepting else {}),
        }
