"""Whether two machines do the same, and the shortest word on which they do not."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar, cast

from recognition.domains.automaton.budget import MAX_LIST_WORK, MAX_WORK, Budget, OutOfSteps
from recognition.domains.automaton.model import TITLES, TRANSDUCERS, Automaton, initial_of, moves_of, reachable
from recognition.domains.automaton.simulators import simulator
from recognition.domains.automaton.simulators.base import Outcome, Simulator
from recognition.domains.automaton.simulators.finite import Finite
from recognition.domains.automaton.simulators.transducer import Move, Transducer
from recognition.domains.automaton.words import Word, quoted
from recognition.ink.document import InkError, Meant

MOST_WORDS = 6_000
"""Tried where no exact comparison exists: all those up to 11 symbols of two, or 7 of three."""
MOST_LENGTH = 30
WORD_WORK = 100_000
"""Steps for each of those words."""
MOST_UNDECIDED = 10
"""Words with no answer, after which a comparison gives up."""
SAME_WORK = 20_000
"""Steps for comparing two readings of a drawing, past which they are taken to differ."""

_Pair = TypeVar("_Pair", bound=Hashable)


@dataclass(frozen=True)
class Comparison:
    """`equivalent` is None if a run went past its limit and no other word tells the two apart.

    `word` is the shortest on which they differ, the first in order of those, or else one with no answer.
    `length` is None if the comparison is exact, and else that up to which every word over `alphabet` was tried.
    """

    equivalent: bool | None
    alphabet: Sequence[str]
    word: Word | None = None
    outcomes: tuple[Outcome, Outcome] | None = None
    length: int | None = None
    by_output: bool = False
    """Whether it is their outputs that differ, and not their verdicts."""

    @property
    def extent(self) -> str:
        symbols = ", ".join(self.alphabet[:12]) + ", …" * (len(self.alphabet) > 12)
        return f"every word over {{{symbols}}} up to length {self.length}"


def compare(
    first: Automaton,
    second: Automaton,
    *,
    alphabet: Collection[str] | None = None,
    length: int | None = None,
    tapes: bool | None = None,
    lenient: bool = False,
    work: int = MAX_WORK,
) -> Comparison:
    """Exact for finite, Mealy and Moore machines, where it raises `OutOfSteps` past `work`.

    A Moore machine's output before any input counts only against another Moore machine. If `lenient`, the first
    may do anything where the second, a machine with output, has no move. Two Turing machines are also compared by
    what they leave on the tape if `tapes` says so, or by default if the second rejects nothing or accepts nothing.
    """
    if (first["type"] in TRANSDUCERS) != (second["type"] in TRANSDUCERS):
        titles = [TITLES[machine["type"]] for machine in (first, second)]
        raise InkError(
            f"One gives output and the other accepts words, so they cannot be compared: {' and '.join(titles)}."
        )
    symbols = sorted(_shared_alphabet(first, second) if alphabet is None else alphabet)
    one, other, budget = simulator(first), simulator(second), Budget("Comparing these", work)
    if isinstance(one, Finite) and isinstance(other, Finite):
        word = _between_finite(one, other, symbols, budget)
    elif isinstance(one, Transducer) and isinstance(other, Transducer):
        word = _between_transducers(one, other, symbols, lenient, budget)
    else:
        return _word_by_word(one, other, symbols, length, tapes)
    if word is None:
        return Comparison(True, symbols)
    budget = Budget("Comparing these")
    return Comparison(
        False,
        symbols,
        word,
        (one.outcome(word, budget), other.outcome(word, budget)),
        by_output=first["type"] in TRANSDUCERS,
    )


def _shared_alphabet(first: Automaton, second: Automaton) -> set[str]:
    """What a Turing machine writes over its input may be only a mark, unless the other machine reads it too."""

    def inputs(machine: Automaton) -> set[str]:
        marks = {rule[1] for _, rule in moves_of(machine) if machine["type"] == "turing" and rule[0] != rule[1]}
        return set(machine["alphabet"]) - marks

    return inputs(first) | inputs(second) | (set(first["alphabet"]) & set(second["alphabet"]))


def shortest(
    start: _Pair, symbols: Sequence[str], after: Callable[[_Pair, str], _Pair | None], wanted: Callable[[_Pair], bool]
) -> list[str] | None:
    """Breadth first: the first in order of the shortest words that lead from `start` to something wanted."""
    came_from: dict[_Pair, tuple[_Pair, str] | None] = {start: None}
    queue = [start]
    for pair in queue:
        if wanted(pair):
            word = []
            while origin := came_from[pair]:
                pair, symbol = origin
                word.append(symbol)
            return word[::-1]
        for symbol in symbols:
            if (following := after(pair, symbol)) is not None and following not in came_from:
                came_from[following] = pair, symbol
                queue.append(following)
    return None


def _between_finite(one: Finite, other: Finite, symbols: list[str], budget: Budget) -> list[str] | None:
    return shortest(
        (one.closed(one.initial, budget), other.closed(other.initial, budget)),
        symbols,
        lambda pair, symbol: (one.after(pair[0], symbol, budget), other.after(pair[1], symbol, budget)),
        lambda pair: one.accepts(pair[0]) != other.accepts(pair[1]),
    )


def _between_transducers(
    one: Transducer, other: Transducer, symbols: list[str], lenient: bool, budget: Budget
) -> list[str] | None:
    def pair_of(mine: Move | None, theirs: Move | None) -> tuple[str, str, bool] | None:
        if mine and theirs:
            return mine.state, theirs.state, mine.output != theirs.output
        return ("", "", True) if theirs or (mine and not lenient) else None

    def after(pair: tuple[str, str, bool], symbol: str) -> tuple[str, str, bool] | None:
        budget.spend(4)
        return pair_of(one.after(pair[0], symbol), other.after(pair[1], symbol))

    both_moore = one.automaton["type"] == other.automaton["type"] == "moore"
    start = one.start.state, other.start.state, both_moore and one.start.output != other.start.output
    return shortest(start, symbols, after, lambda pair: pair[2])


def _word_by_word(
    one: Simulator, other: Simulator, symbols: list[str], length: int | None, tapes: bool | None
) -> Comparison:
    left, tried, reached = MAX_LIST_WORK, 0, -1
    undecided: list[Word] = []
    other_tape: Comparison | None = None
    verdicts = set()
    both_turing = one.automaton["type"] == other.automaton["type"] == "turing"
    halting = both_turing and not other.finals

    def outcome(machine: Simulator, word: Word) -> Outcome | None:
        nonlocal left
        budget = Budget("Running this word", WORD_WORK)
        try:
            return machine.outcome(word, budget)
        except OutOfSteps:
            return None
        finally:
            left -= budget.spent

    for size in range(1 + (MOST_LENGTH if length is None else length)):
        if (tried := tried + len(symbols) ** size) > MOST_WORDS:
            break
        for word in product(symbols, repeat=size):
            if left < 0 or len(undecided) == MOST_UNDECIDED:
                break
            if not (mine := outcome(one, word)) or not (theirs := outcome(other, word)):
                undecided.append(word)
                continue
            verdicts.add(theirs.accepted)
            if mine.accepted != theirs.accepted and not halting:
                return Comparison(False, symbols, word, (mine, theirs), size)
            if both_turing and (halting or theirs.accepted) and mine.output != theirs.output:
                other_tape = other_tape or Comparison(False, symbols, word, (mine, theirs), size, by_output=True)
                if tapes or (halting and tapes is None):
                    return other_tape
        else:
            reached = size
            continue
        break
    if other_tape and tapes is None and len(verdicts) == 1:
        return other_tape
    return Comparison(None if undecided else True, symbols, next(iter(undecided), None), length=reached)


def does(found: Comparison, type: str) -> tuple[str, str]:
    """What each of two machines that differ does with the word. `type` is that of either."""

    def one(outcome: Outcome) -> str:
        if not found.by_output:
            return "accepts it" if outcome.accepted else "rejects it"
        shown = quoted(outcome.output) if outcome.output else "nothing"
        if type in TRANSDUCERS:
            return f"gives {shown}" + " and then has no move" * (not outcome.accepted)
        return f"leaves {shown} on the tape"

    assert found.outcomes
    return one(found.outcomes[0]), one(found.outcomes[1])


def same(first: Meant, second: Meant) -> bool:
    """Whether two readings of a drawing give the same answers. Being deterministic is one: exercises ask for it."""
    one, other = cast(Automaton, first["automaton"]), cast(Automaton, second["automaton"])
    if one.get("deterministic") != other.get("deterministic"):
        return False
    if _wiring(one) == _wiring(other):
        return True
    if not (one.get("runnable") and other.get("runnable")) or one["type"] not in ("finite", *TRANSDUCERS):
        return False
    try:
        return bool(compare(one, other, work=SAME_WORK).equivalent)
    except OutOfSteps:
        return False


def _wiring(automaton: Automaton) -> object:
    """All that a run depends on. Until the drawing runs, any state may yet be reached."""
    everything = [state["id"] for state in automaton["states"]]
    used = set(reachable(automaton) if automaton.get("runnable") else everything)
    return (
        initial_of(automaton),
        {(s["id"], s["final"], s.get("output"), s.get("reject")) for s in automaton["states"] if s["id"] in used},
        {(way["source"], rule, way["target"]) for way, rule in moves_of(automaton) if way["source"] in used},
        [automaton.get(key) for key in ("bottom", "acceptance", "tape")],
    )
