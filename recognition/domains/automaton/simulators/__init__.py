"""One simulator for each type of machine. They spend from a budget, which automata-lib's cannot."""

from collections.abc import Iterator, Sequence

from recognition.domains.automaton.budget import MAX_LIST_WORK, MAX_WORK, Budget, OutOfSteps
from recognition.domains.automaton.model import Automaton
from recognition.domains.automaton.simulators.base import Outcome, Simulator
from recognition.domains.automaton.simulators.finite import Finite
from recognition.domains.automaton.simulators.pushdown import Pushdown
from recognition.domains.automaton.simulators.transducer import Transducer
from recognition.domains.automaton.simulators.turing import Turing
from recognition.domains.automaton.words import Word

_BY_TYPE: dict[str, type[Simulator]] = {
    "finite": Finite,
    "mealy": Transducer,
    "moore": Transducer,
    "pushdown": Pushdown,
    "turing": Turing,
}


def simulator(automaton: Automaton) -> Simulator:
    return _BY_TYPE[automaton["type"]](automaton)


def outcomes(automaton: Automaton, words: Sequence[Word]) -> Iterator[Outcome | None]:
    """None where there is no answer yet. A word that never ends leaves steps for those after it."""
    machine, left = simulator(automaton), MAX_LIST_WORK
    for place, word in enumerate(words):
        kept_back = (len(words) - place - 1) * (MAX_LIST_WORK // 2 // len(words))
        budget = Budget("Running this word", min(MAX_WORK, left - kept_back))
        try:
            yield machine.outcome(word, budget)
        except OutOfSteps:
            yield None
        left -= budget.spent
