"""What every simulator offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from recognition.domains.automaton.budget import Budget
from recognition.domains.automaton.draft import short
from recognition.domains.automaton.model import Automaton, finals_of, initial_of, leaving, names_by_id
from recognition.domains.automaton.words import Word
from recognition.domains.base import Json

WINDOW = 300
"""Steps of a pushdown or Turing run in one answer."""
SHOWN_BRANCHES = 8
SHOWN_CELLS = 40
"""Of a stack from its top, and of a tape on each side of the head."""


@dataclass(frozen=True)
class Outcome:
    """A machine with output has `accepted` a word if it has read it all."""

    accepted: bool
    message: str
    output: tuple[str, ...] | None = None
    moves: int | None = None


class Simulator(ABC):
    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.initial, self.finals = initial_of(automaton), finals_of(automaton)
        self.names = {state: short(name) for state, name in names_by_id(automaton).items()}
        self.moves = dict(leaving(automaton))
        self.alphabet = set(automaton.get("tape_alphabet", automaton["alphabet"]))

    @abstractmethod
    def outcome(self, word: Word, budget: Budget) -> Outcome:
        """Raises `OutOfSteps` if the budget does not reach one."""

    @abstractmethod
    def trace(self, word: Word, first: int, budget: Budget) -> Json:
        """`steps`, and if the run may be too long for one answer, the number of the `first` and if there are `more`."""

    def foreign(self, word: Word) -> str:
        unknown = next((symbol for symbol in word if symbol not in self.alphabet), None)
        return f"No transition reads “{unknown[:30]}”." if unknown else ""
