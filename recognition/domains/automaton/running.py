"""Stepping through a word, testing a list of words, and comparing with a regular expression."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from recognition.domains.automaton import expression
from recognition.domains.automaton.alphabet import EMPTY, join_word, split_word
from recognition.domains.automaton.meaning import Automaton, Transition, meaning_of
from recognition.domains.base import Board
from recognition.ink.document import Diagram, InkError
from recognition.ink.validate import check_count

# automata-lib brings in networkx, so it is imported on the first run and not by every process.
if TYPE_CHECKING:
    from automata.fa.nfa import NFA

MAX_STATES = 500
MAX_WORD = 1_000
"""Characters."""
MAX_WORDS = 1_000
MAX_WORK = 2_000_000
"""States visited in one request, which is about a second."""

States = frozenset[Any]


class _Budget:
    """Subsets of states can be exponentially many, and automata-lib's conversions have no limit of their own."""

    def __init__(self, task: str) -> None:
        self.task, self.left = task, MAX_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise InkError(f"{self.task} would take more than the limit of {MAX_WORK:,} steps, so there is no answer.")


def run(diagram: Diagram, request: dict[str, Any], board: Board) -> dict[str, Any]:
    """Answers {"word"}, {"words"} or {"regex"}, as docs/automata.md describes. Raises `InkError` if it cannot."""
    asked = [key for key in ("word", "words", "regex") if isinstance(request, dict) and key in request]
    if len(asked) != 1:
        raise InkError('Ask an automaton for exactly one of "word", "words" and "regex".')
    automaton = meaning_of(diagram, "run")
    check_count(len(automaton["states"]), MAX_STATES, "states", "The automaton to run")
    return {"word": _step, "words": _test, "regex": _compare}[asked[0]](automaton, request[asked[0]])


def _machine(automaton: Automaton) -> "NFA":
    from automata.fa.nfa import NFA

    moves: dict[str, dict[str, set[str]]] = {state["id"]: {} for state in automaton["states"]}
    for transition in automaton["transitions"]:
        for symbol in transition["symbols"]:
            moves[transition["source"]].setdefault(symbol, set()).add(transition["target"])
    return NFA(
        states=set(moves),
        input_symbols=set(automaton["alphabet"]),
        transitions=moves,
        initial_state=next(state["id"] for state in automaton["states"] if state["initial"]),
        final_states={state["id"] for state in automaton["states"] if state["final"]},
    )


def _typed(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InkError(f"{what} must be text.")
    check_count(len(value), MAX_WORD, "characters", what)
    if not "".join(value.split()).isprintable():
        raise InkError(f"{what} has an unprintable character.")
    return unicodedata.normalize("NFC", value)


def _live(machine: "NFA", symbols: list[str], budget: _Budget) -> Iterator[States]:
    """The live states before any input and after each symbol."""
    from automata.base.exceptions import RejectionException

    # It only iterates over its input, so a list serves where symbols are names.
    with suppress(RejectionException):
        for states in machine.read_input_stepwise(cast(str, symbols)):
            budget.spend(2 + len(states) + len(states) ** 2 // 20)
            yield frozenset(states)


def _foreign(symbols: list[str], automaton: Automaton) -> str:
    alphabet = set(automaton["alphabet"])
    unknown = [symbol for symbol in symbols if symbol not in alphabet]
    return f"No transition reads “{unknown[0][:30]}”." if unknown else ""


def _step(automaton: Automaton, word: object) -> dict[str, Any]:
    symbols = split_word(_typed(word, "The word"), automaton["alphabet"])
    machine, budget = _machine(automaton), _Budget("Running this word")
    leaving: defaultdict[tuple[str, str | None], list[Transition]] = defaultdict(list)
    for transition in automaton["transitions"]:
        for symbol in transition["symbols"]:
            leaving[transition["source"], symbol].append(transition)

    steps: list[dict[str, Any]] = []
    before: States = frozenset()
    for read, live in zip([None, *symbols], _live(machine, symbols, budget), strict=True):
        moves = [(state, read) for state in before] + [(state, EMPTY) for state in live]
        used = {transition["id"] for move in moves for transition in leaving.get(move, ())}
        budget.spend(10 * (len(used) + len(live)))
        steps.append({"read": read, "states": sorted(live), "arrows": sorted(used)})
        before = live
    accepted = not before.isdisjoint(machine.final_states)
    if accepted:
        message = "Accepted."
    elif stuck := next((place for place, step in enumerate(steps) if not step["states"]), 0):
        cause = _foreign([symbols[stuck - 1]], automaton) or f"No live state can read “{symbols[stuck - 1]}”."
        message = f"Rejected at symbol {stuck}. {cause}"
    else:
        message = "Rejected. It ends in no final state." if machine.final_states else "Rejected. No state is final."
    return {"word": join_word(symbols, automaton["alphabet"]), "accepted": accepted, "message": message, "steps": steps}


def _test(automaton: Automaton, words: object) -> dict[str, Any]:
    if isinstance(words, str):
        words = [line for line in words.splitlines() if line.strip()]
    if not isinstance(words, list):
        raise InkError("The words must be a list, or text with one word a line.")
    check_count(len(words), MAX_WORDS, "words", "The list")
    machine, budget = _machine(automaton), _Budget("Testing these words")
    results = []
    for place, word in enumerate(words, 1):
        symbols = split_word(_typed(word, f"Word {place}"), automaton["alphabet"])
        *_, last = _live(machine, symbols, budget)
        row = {"word": join_word(symbols, automaton["alphabet"]), "accepted": not last.isdisjoint(machine.final_states)}
        results.append({**row, "note": note} if (note := _foreign(symbols, automaton)) else row)
    return {"results": results}


def _compare(automaton: Automaton, text: object) -> dict[str, Any]:
    from automata.fa.nfa import NFA

    parsed = expression.parse(_typed(text, "The expression"), automaton["alphabet"])
    drawn, typed = _machine(automaton), NFA.from_regex(parsed.pattern, input_symbols=parsed.pattern_symbols)
    symbols = sorted({*automaton["alphabet"], *parsed.letters})
    difference = _shortest_difference(drawn, typed, {symbol: parsed.letters.get(symbol, symbol) for symbol in symbols})
    if difference is None:
        message = f"The automaton accepts exactly the words of {parsed.reading}."
        return {"equivalent": True, "reading": parsed.reading, "message": message}
    word, accepted = join_word(difference[0], automaton["alphabet"]), difference[1]
    shown = f"“{word}”" if word else "the empty word"
    verdict = (
        f"accepts {shown}, which {parsed.reading} does not match"
        if accepted
        else f"rejects {shown}, which {parsed.reading} matches"
    )
    return {
        "equivalent": False,
        "reading": parsed.reading,
        "message": f"They differ: the automaton {verdict}.",
        "word": word,
        "in_automaton": accepted,
        "in_regex": not accepted,
    }


def _shortest_difference(drawn: "NFA", typed: "NFA", letters: dict[str, str]) -> tuple[list[str], bool] | None:
    """Breadth first through pairs of live sets: the first in order of the shortest words, and if `drawn` accepts it."""
    budget = _Budget("Comparing these")

    def closed(machine: "NFA", states: Iterable[Any]) -> States:
        live, waiting = set(), list(states)
        while waiting:
            budget.spend(1)
            if (state := waiting.pop()) not in live:
                live.add(state)
                waiting.extend(machine.transitions.get(state, {}).get(EMPTY, ()))
        return frozenset(live)

    def after(machine: "NFA", live: States, symbol: str) -> States:
        budget.spend(5 + len(live))
        return closed(machine, (end for state in live for end in machine.transitions.get(state, {}).get(symbol, ())))

    start = closed(drawn, [drawn.initial_state]), closed(typed, [typed.initial_state])
    came_from: dict[tuple[States, States], Any] = {start: None}
    queue = deque([start])
    while queue:
        pair = queue.popleft()
        accepted = not pair[0].isdisjoint(drawn.final_states)
        if accepted == pair[1].isdisjoint(typed.final_states):
            word = []
            while came_from[pair]:
                pair, symbol = came_from[pair]
                word.append(symbol)
            return word[::-1], accepted
        for symbol, letter in letters.items():
            following = after(drawn, pair[0], symbol), after(typed, pair[1], letter)
            if following not in came_from:
                came_from[following] = pair, symbol
                queue.append(following)
    return None
