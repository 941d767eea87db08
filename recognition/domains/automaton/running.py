"""The requests that a machine answers. docs/automata.md describes them."""

from collections.abc import Callable
from contextlib import suppress

from recognition.domains.automaton import expression
from recognition.domains.automaton.budget import MAX_STATES, MAX_WORK, Budget, OutOfSteps
from recognition.domains.automaton.comparing import MOST_LENGTH, Comparison, compare, does
from recognition.domains.automaton.constructions import CONSTRUCTIONS
from recognition.domains.automaton.elimination import expression_of
from recognition.domains.automaton.model import TRANSDUCERS, Automaton, a_machine, machine_of, whole_number
from recognition.domains.automaton.placing import placed_machine
from recognition.domains.automaton.simulators import outcomes, simulator
from recognition.domains.automaton.simulators.base import Outcome
from recognition.domains.automaton.table import table_of
from recognition.domains.automaton.words import MAX_WORD, joined, list_of, note_on, quoted, typed, word_of
from recognition.domains.base import Board, Json
from recognition.domains.doubt.wording import caution
from recognition.ink.document import Diagram, InkError
from recognition.ink.validate import check_count

SHOWN_OUTPUT = 2 * MAX_WORD
"""Symbols of what a Turing machine leaves on its tape."""


def run(diagram: Diagram, request: Json, board: Board) -> Json:
    """Raises `InkError` if it cannot answer."""
    asked = [key for key in _ANSWERS if key in request]
    if len(asked) != 1:
        raise InkError(f"Ask a machine for exactly one of {', '.join(f'“{key}”' for key in _ANSWERS)}.")
    # A machine from an expression needs nothing of this one but its alphabet.
    ignored = tuple(problem["message"] for problem in diagram["problems"] if asked == ["from_regex"])
    return _ANSWERS[asked[0]](_runnable(diagram, ignored), request, board)


def _runnable(diagram: Diagram, tolerated: tuple[str, ...] = ()) -> Automaton:
    automaton = machine_of(diagram, "run", tolerated)
    check_count(len(automaton["states"]), MAX_STATES, "states", "The automaton to run")
    return automaton


def _reported(outcome: Outcome | None, automaton: Automaton) -> Json:
    if outcome is None:
        return {"accepted": None}
    found: Json = {"finished" if automaton["type"] in TRANSDUCERS else "accepted": outcome.accepted}
    if outcome.output is not None:
        found["output"] = list(outcome.output[:SHOWN_OUTPUT])
        found |= {"output_length": len(outcome.output)} if len(outcome.output) > SHOWN_OUTPUT else {}
    return found if outcome.moves is None else {**found, "moves": outcome.moves}


def _step(automaton: Automaton, request: Json, board: Board) -> Json:
    word, machine = word_of(request["word"], automaton), simulator(automaton)
    first = whole_number(request, "from", MAX_WORK) or 0
    outcome = None
    trace: Json = {"steps": []}
    with suppress(OutOfSteps):
        outcome = machine.outcome(word, Budget("Running this word"))
    with suppress(OutOfSteps):
        trace = machine.trace(word, first, Budget("Showing this run"))
    return {
        "word": joined(word, automaton["alphabet"]),
        "symbols": word,
        **_reported(outcome, automaton),
        "message": outcome.message if outcome else f"No answer yet. The run passes the limit of {MAX_WORK:,} steps.",
        **({"note": note} if (note := note_on(request["word"], automaton)) else {}),
        **trace,
    }


def _test(automaton: Automaton, request: Json, board: Board) -> Json:
    words, machine, results = list_of(request["words"], automaton), simulator(automaton), []
    for (word, note), outcome in zip(words, outcomes(automaton, [word for word, _ in words]), strict=True):
        row = {"word": joined(word, automaton["alphabet"]), **_reported(outcome, automaton)}
        note = f"{note} {machine.foreign(word)}".strip()
        results.append({**row, "note": note} if note else row)
    return {"results": results}


def _compared(found: Comparison) -> Json:
    """What the answers to both kinds of comparison share."""
    answer: Json = {"equivalent": found.equivalent, "exact": found.length is None}
    if found.length is not None:
        answer["length"] = found.length
    if found.word is not None:
        answer["word"] = joined(found.word, found.alphabet)
        answer["message"] = f"No answer yet. The run on {quoted(found.word)} passes the limit of steps."
    else:
        answer["message"] = f"They agree on {found.extent}. Longer words were not tried."
    return answer


def _against_regex(automaton: Automaton, request: Json, board: Board) -> Json:
    parsed = expression.parse(typed(request["regex"], "The expression"), automaton["alphabet"])
    found = compare(automaton, parsed.automaton, length=whole_number(request, "length", MOST_LENGTH))
    answer = {**_compared(found), "reading": parsed.reading, **({"note": parsed.note} if parsed.note else {})}
    if found.outcomes and found.word is not None:
        accepted = found.outcomes[0].accepted
        did, matches = ("accepts", "does not match") if accepted else ("rejects", "matches")
        message = f"They differ: the automaton {did} {quoted(found.word)}, which {parsed.reading} {matches}."
        return {**answer, "message": message, "in_automaton": accepted, "in_regex": not accepted}
    if answer["exact"]:
        answer["message"] = f"The automaton accepts exactly the words of {parsed.reading}."
    return answer


def _against_machine(automaton: Automaton, request: Json, board: Board) -> Json:
    other = next((each for each in board if each["id"] == request["compare"] and each["domain"] == "automaton"), None)
    if not other:
        raise InkError("“compare” must be the id of a machine on this page.")
    if other["problems"]:
        raise InkError(f"The other machine cannot be run yet. {other['problems'][0]['message']}")
    found = compare(automaton, _runnable(other), length=whole_number(request, "length", MOST_LENGTH))
    answer = _compared(found) | ({"caution": caution([other])} if other["questions"] else {})
    if found.outcomes and found.word is not None:
        mine, theirs = does(found, automaton["type"])
        answer["message"] = f"They differ on {quoted(found.word)}: this one {mine}, and the other {theirs}."
    elif answer["exact"]:
        alike = "give the same output on every word" if automaton["type"] in TRANSDUCERS else "accept the same words"
        answer["message"] = f"They {alike}."
    return answer


def _placed(machine: Automaton) -> Json:
    count = len(machine["states"])
    message = f"The new machine has {count} state{'s' * (count != 1)}."
    return {**placed_machine(machine), "automaton": machine, "message": message}


def _construct(automaton: Automaton, request: Json, board: Board) -> Json:
    name = request["construct"]
    offered = [key for key, (_, types) in CONSTRUCTIONS.items() if automaton["type"] in types]
    offered += ["to_regex"] * (automaton["type"] == "finite")
    if name not in offered:
        raise InkError(f"The constructions for {a_machine(automaton['type'])} are: {', '.join(offered) or 'none'}.")
    if name == "to_regex":
        return {"regex": expression_of(automaton)}
    return _placed(CONSTRUCTIONS[name][0](automaton))


def _from_regex(automaton: Automaton, request: Json, board: Board) -> Json:
    parsed = expression.parse(typed(request["from_regex"], "The expression"), automaton["alphabet"])
    return {**_placed(parsed.automaton), "reading": parsed.reading, **({"note": parsed.note} if parsed.note else {})}


_ANSWERS: dict[str, Callable[[Automaton, Json, Board], Json]] = {
    "word": _step,
    "words": _test,
    "regex": _against_regex,
    "compare": _against_machine,
    "construct": _construct,
    "from_regex": _from_regex,
    "table": lambda automaton, request, board: table_of(automaton),
}
