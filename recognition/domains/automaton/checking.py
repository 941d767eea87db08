"""Marking a machine against a specification. No message gives the specification away."""

from collections.abc import Iterator
from typing import cast

from recognition.domains.automaton import expression
from recognition.domains.automaton.budget import MAX_STATES, OutOfSteps
from recognition.domains.automaton.comparing import MOST_LENGTH, compare, does
from recognition.domains.automaton.model import TITLES, TRANSDUCERS, Automaton, a_machine, machine_of, whole_number
from recognition.domains.automaton.simulators import outcomes
from recognition.domains.automaton.words import MAX_WORDS, Word, joined, list_of, quoted, typed, word_of
from recognition.domains.base import Board, Json, Verdict
from recognition.ink.document import Diagram, InkError
from recognition.ink.validate import check_count

_ACCEPTORS = ("finite", "pushdown", "turing")
_FITTING = {"regex": _ACCEPTORS, "accept": _ACCEPTORS, "reject": _ACCEPTORS, "runs": (*TRANSDUCERS, "turing")}
"""The types of machine that can meet each kind of specification."""
CONSTRAINTS = ("deterministic", "max_states", "type")


def check(diagram: Diagram, specification: Json, board: Board) -> Verdict:
    """docs/automata.md has the specifications. Where one has several parts, the machine must meet them all."""
    fitting: list[tuple[str, ...]] = [types for key, types in _FITTING.items() if key in specification]
    if reference := _reference(specification):
        fitting.append(TRANSDUCERS if reference["type"] in TRANSDUCERS else _ACCEPTORS)
    if not fitting or ("diagram" in specification and not reference):
        return {
            "verdict": "wrong",
            "message": "This is a state machine, and the exercise asks for another kind of diagram.",
        }
    constraints = _constraints(specification)
    try:
        automaton = machine_of(diagram, "marked")
        check_count(len(automaton["states"]), MAX_STATES, "states", "The automaton to mark")
    except InkError as error:
        return {"verdict": "unsure", "message": str(error)}
    type = automaton["type"]
    if not all(type in types for types in fitting) or constraints.get("type", type) != type:
        asked = a_machine(constraints["type"]) if "type" in constraints else "another kind of machine"
        return {"verdict": "wrong", "message": f"This is {a_machine(type)}, and the exercise asks for {asked}."}
    found = [*_behaviour(automaton, reference, specification), *_broken(automaton, constraints)]
    return min(found, key=lambda verdict: ("wrong", "unsure", "right").index(verdict["verdict"]))


def _reference(specification: Json) -> Automaton | None:
    if "diagram" not in specification:
        return None
    given = specification["diagram"]
    if not isinstance(given, dict) or "domain" not in given:
        raise InkError('"diagram" must be one of the "diagrams" of a result.')
    if given["domain"] != "automaton":
        return None
    try:
        reference = machine_of(cast(Diagram, given), "used as a specification")
        next(outcomes(reference, [()]))
    except (KeyError, TypeError, IndexError, AttributeError):
        raise InkError('"diagram" must be one of the "diagrams" of a result, unchanged.') from None
    return reference


def _constraints(specification: Json) -> Json:
    constraints = specification.get("constraints") or {}
    if not isinstance(constraints, dict) or not set(constraints) <= set(CONSTRAINTS):
        raise InkError(f'The "constraints" of a machine are an object with any of {", ".join(CONSTRAINTS)}.')
    if constraints.get("type", "finite") not in list(TITLES):
        raise InkError(f'The constraint "type" must be one of {", ".join(TITLES)}.')
    if not isinstance(constraints.get("deterministic", False), bool):
        raise InkError('The constraint "deterministic" must be true or false.')
    whole_number(constraints, "max_states", MAX_STATES)
    return constraints


def _broken(automaton: Automaton, constraints: Json) -> Iterator[Verdict]:
    if constraints.get("deterministic") and automaton["choices"]:
        yield {"verdict": "wrong", "message": f"It must be deterministic. {automaton['choices'][0]['message']}"}
    if (count := len(automaton["states"])) > (most := constraints.get("max_states") or count):
        yield {"verdict": "wrong", "message": f"It has {count} states, and may have at most {most}."}


def _behaviour(automaton: Automaton, reference: Automaton | None, specification: Json) -> Iterator[Verdict]:
    alphabet = specification.get("alphabet")
    if alphabet is not None:
        if not isinstance(alphabet, list) or not all(isinstance(symbol, str) and symbol for symbol in alphabet):
            raise InkError('"alphabet" must be a list of symbols.')
        check_count(len(alphabet), MAX_WORDS, "symbols", "The alphabet")
    if "regex" in specification:
        text = typed(specification["regex"], "The expression")
        yield _against(automaton, expression.parse(text, alphabet or automaton["alphabet"]).automaton, specification)
    if reference:
        yield _against(automaton, reference, specification)
    if "accept" in specification or "reject" in specification:
        yield _on_words(automaton, specification)
    if "runs" in specification:
        yield _on_runs(automaton, specification["runs"])


def _about(verdict: str, message: str, word: Word, automaton: Automaton) -> Verdict:
    text = joined(word, automaton["alphabet"])
    return cast(Verdict, {"verdict": verdict, "message": message, "witness": text, "request": {"word": text}})


def _undecided(word: Word, automaton: Automaton) -> Verdict:
    return _about(
        "unsure", f"There is no answer yet on {quoted(word)}: the run passes the limit of steps.", word, automaton
    )


def _misjudged(word: Word, accepted: bool, automaton: Automaton) -> Verdict:
    did, should = ("accepts", "reject") if accepted else ("rejects", "accept")
    return _about("wrong", f"It {did} {quoted(word)}, and should {should} it.", word, automaton)


def _against(automaton: Automaton, reference: Automaton, specification: Json) -> Verdict:
    tapes = specification.get("tapes")
    try:
        found = compare(
            automaton,
            reference,
            alphabet=specification.get("alphabet"),
            length=whole_number(specification, "length", MOST_LENGTH),
            tapes=None if tapes is None else bool(tapes),
            lenient=True,
        )
    except OutOfSteps as error:
        return {"verdict": "unsure", "message": str(error)}
    if found.word is None:
        return {
            "verdict": "right",
            "message": f"It is right on {'every word' if found.length is None else found.extent}.",
        }
    if not found.outcomes:
        return _undecided(found.word, automaton)
    if not found.by_output:
        return _misjudged(found.word, found.outcomes[0].accepted, automaton)
    mine, theirs = does(found, automaton["type"])
    return _about("wrong", f"On {quoted(found.word)} it {mine}. A right machine {theirs}.", found.word, automaton)


def _on_words(automaton: Automaton, specification: Json) -> Verdict:
    cases = [
        (word, key == "accept")
        for key in ("accept", "reject")
        for word, _ in list_of(specification.get(key, []), automaton, f'"{key}"')
    ]
    if not cases:
        raise InkError('"accept" and "reject" have no word between them.')
    cases.sort(key=lambda case: (len(case[0]), case[0]))
    undecided = None
    for (word, wanted), outcome in zip(cases, outcomes(automaton, [word for word, _ in cases]), strict=True):
        if outcome is None:
            undecided = undecided or _undecided(word, automaton)
        elif outcome.accepted != wanted:
            return _misjudged(word, outcome.accepted, automaton)
    return undecided or {"verdict": "right", "message": f"It is right on {len(cases)} of {len(cases)} words."}


def _on_runs(automaton: Automaton, runs: object) -> Verdict:
    if not isinstance(runs, list) or not runs or not all(isinstance(each, dict) and "output" in each for each in runs):
        raise InkError('"runs" must be a list of runs, each with its "input" and "output".')
    check_count(len(runs), MAX_WORDS, "runs", "The specification")
    # Outputs are compared as they are spelt, so that it does not matter how they are grouped into symbols.
    plain: Automaton = {**automaton, "alphabet": []}
    cases = [
        (word_of(each.get("input", ""), automaton, '"input"'), "".join(word_of(each["output"], plain, '"output"')))
        for each in runs
    ]
    cases.sort(key=lambda case: len(case[0]))
    at_first = next(state.get("output", "") for state in automaton["states"] if state["initial"])
    undecided = None
    for (word, wanted), outcome in zip(cases, outcomes(automaton, [word for word, _ in cases]), strict=True):
        if outcome is None:
            undecided = undecided or _undecided(word, automaton)
            continue
        output = "".join(outcome.output or ())
        if not outcome.accepted and automaton["type"] in TRANSDUCERS:
            return _about("wrong", f"It cannot read {quoted(word)}. {outcome.message}", word, automaton)
        # Courses differ on whether a Moore machine's output before any input is listed.
        if output not in (wanted, at_first + wanted):
            given, due = (quoted(text) if text else "nothing" for text in (output, wanted))
            return _about("wrong", f"On {quoted(word)} it gives {given}, and should give {due}.", word, automaton)
    return undecided or {
        "verdict": "right",
        "message": f"It gives the right output in {len(cases)} of {len(cases)} runs.",
    }
