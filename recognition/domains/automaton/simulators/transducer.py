"""Mealy and Moore machines, which have one move at most for each input."""

from functools import cached_property
from typing import NamedTuple

from recognition.domains.automaton.budget import Budget
from recognition.domains.automaton.simulators.base import Outcome, Simulator
from recognition.domains.automaton.words import Word, joined
from recognition.domains.base import Json


class Move(NamedTuple):
    state: str
    output: str
    arrow: str | None


class Transducer(Simulator):
    @cached_property
    def outputs(self) -> dict[str, str]:
        """Of a Moore machine's states."""
        return {state["id"]: state.get("output", "") for state in self.automaton["states"]}

    @property
    def start(self) -> Move:
        return Move(self.initial[0], self.outputs[self.initial[0]], None)

    def after(self, state: str, symbol: str) -> Move | None:
        if not (ways := self.moves.get((state, symbol))):
            return None
        way, rule = ways[0]
        return Move(way["target"], rule[1] if len(rule) > 1 else self.outputs[way["target"]], way["id"])

    def _run(self, word: Word, budget: Budget) -> list[Move]:
        budget.spend(1 + len(word))
        run = [self.start]
        for symbol in word:
            if not (move := self.after(run[-1].state, symbol)):
                break
            run.append(move)
        return run

    def outcome(self, word: Word, budget: Budget) -> Outcome:
        run = self._run(word, budget)
        output = tuple(move.output for move in run if move.output)
        if len(run) <= len(word):
            symbol = word[len(run) - 1]
            cause = self.foreign([symbol]) or f"{self.names[run[-1].state]} has no move on “{symbol}”."
            return Outcome(False, f"Stopped at symbol {len(run)}. {cause}", output)
        return Outcome(True, f"The output is {joined(output) or 'empty'}.", output)

    def trace(self, word: Word, first: int, budget: Budget) -> Json:
        steps = [
            {"read": read, "position": place, "states": [state], "arrows": [arrow] if arrow else [], "output": output}
            for place, (read, (state, output, arrow)) in enumerate(
                zip([None, *word], self._run(word, budget), strict=False)
            )
        ]
        return {"steps": steps}
