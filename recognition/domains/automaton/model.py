"""A machine as the result holds it, under `automaton`. docs/automata.md describes the keys."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NotRequired, TypedDict, cast

from recognition.ink.document import Diagram, Document, InkError, Problem

STATES = ("state", "final_state")
ARROWS = ("arrow", "initial_arrow")
BLANK = "_"
TITLES = {
    "finite": "Finite automaton",
    "mealy": "Mealy machine",
    "moore": "Moore machine",
    "pushdown": "Pushdown automaton",
    "turing": "Turing machine",
}
TRANSDUCERS = ("mealy", "moore")
NO_INITIAL = "There is no initial state. Draw an arrow from nowhere to one of the states."

Rule = tuple[str, ...]
"""(symbol), (input, output), (read, pop, push) or (read, write, move), by the type of machine."""


class State(TypedDict):
    id: str
    name: str
    initial: bool
    final: bool
    output: NotRequired[str]
    reject: NotRequired[bool]


class Transition(TypedDict):
    """`id` is the arrow's. Finite and Moore machines have `symbols`, and the others `rules`. Nothing is ""."""

    id: str
    source: str
    target: str
    symbols: NotRequired[list[str]]
    rules: NotRequired[list[list[str]]]


class Option(TypedDict):
    value: str
    title: str


class Setting(TypedDict):
    """A convention on which courses differ. A `setting` correction of this name changes it."""

    name: str
    title: str
    value: str
    options: list[Option]


class Automaton(TypedDict):
    """`deterministic` and `complete` are None while a problem could change them."""

    type: str
    states: list[State]
    transitions: list[Transition]
    alphabet: list[str]
    runnable: NotRequired[bool]
    deterministic: NotRequired[bool | None]
    complete: NotRequired[bool | None]
    choices: NotRequired[list[Problem]]
    """Each reason why it is not deterministic."""
    settings: NotRequired[list[Setting]]
    # Pushdown automata
    stack_alphabet: NotRequired[list[str]]
    bottom: NotRequired[str]
    acceptance: NotRequired[str]
    """`final`, `empty` or `both`. A Turing machine's is `enter` or `halt`."""
    # Turing machines
    tape_alphabet: NotRequired[list[str]]
    tape: NotRequired[str]


def moves_of(automaton: Automaton) -> Iterator[tuple[Transition, Rule]]:
    for transition in automaton["transitions"]:
        for rule in transition.get("rules") or [[symbol] for symbol in transition.get("symbols", [])]:
            yield transition, tuple(rule)


def leaving(automaton: Automaton) -> defaultdict[tuple[str, str], list[tuple[Transition, Rule]]]:
    """The moves by their source and the symbol that they read."""
    moves = defaultdict(list)
    for transition, rule in moves_of(automaton):
        moves[transition["source"], rule[0]].append((transition, rule))
    return moves


def names_by_id(automaton: Automaton) -> dict[str, str]:
    return {state["id"]: state["name"] for state in automaton["states"]}


def initial_of(automaton: Automaton) -> list[str]:
    return [state["id"] for state in automaton["states"] if state["initial"]]


def finals_of(automaton: Automaton) -> set[str]:
    return {state["id"] for state in automaton["states"] if state["final"]}


def reachable(automaton: Automaton) -> list[str]:
    """The states that arrows lead to from the start, the nearest first."""
    targets = defaultdict(list)
    for transition in automaton["transitions"]:
        targets[transition["source"]].append(transition["target"])
    found = initial_of(automaton)
    seen = set(found)
    for state in found:
        for target in targets[state]:
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def setting_of(automaton: Automaton, name: str) -> str | None:
    return next((setting["value"] for setting in automaton.get("settings", []) if setting["name"] == name), None)


def a_machine(type: str) -> str:
    """Its title in the middle of a sentence."""
    return f"a {TITLES[type].lower() if type in ('finite', 'pushdown') else TITLES[type]}"


def whole_number(given: Mapping[str, object], key: str, most: int) -> int | None:
    value = given.get(key)
    if value is not None and (type(value) is not int or not 0 <= value <= most):
        raise InkError(f"“{key}” must be a whole number from 0 to {most:,}.")
    return value


def assembled(type: str, states: list[State], moves: list[tuple[str, Rule, str]]) -> Automaton:
    """A machine from (source, rule, target) moves, with one transition for each pair of states."""
    pairs: dict[tuple[str, str], dict[Rule, None]] = defaultdict(dict)
    for source, rule, target in moves:
        pairs[source, target][rule] = None
    transitions = [
        transition_of(type, f"t{number}", *pair, list(rules)) for number, (pair, rules) in enumerate(pairs.items())
    ]
    alphabet = sorted({rule[0] for _, rule, _ in moves} - {"", BLANK if type == "turing" else ""})
    return {"type": type, "states": states, "transitions": transitions, "alphabet": alphabet}


def transition_of(type: str, name: str, source: str, target: str, rules: list[Rule]) -> Transition:
    if type in ("finite", "moore"):
        return {"id": name, "source": source, "target": target, "symbols": [rule[0] for rule in rules]}
    return {"id": name, "source": source, "target": target, "rules": [list(rule) for rule in rules]}


def machine_of(result: Document | Diagram, purpose: str, tolerated: tuple[str, ...] = ()) -> Automaton:
    """The machine, unless it has a problem other than those `tolerated`. `purpose` ends "cannot be ..."."""
    if "automaton" not in result:
        raise InkError("This drawing has not been recognised as an automaton.")
    # A stored result of version 0.1 has no type.
    automaton = cast(Automaton, {"type": "finite", **cast(dict[str, Any], result)["automaton"]})
    if not automaton["states"]:
        raise InkError(f"The automaton cannot be {purpose} yet. It has no states.")
    if messages := [item["message"] for item in result.get("problems", []) if item["message"] not in tolerated]:
        more = f" ({len(messages) - 1} more to fix.)" if len(messages) > 1 else ""
        raise InkError(f"The automaton cannot be {purpose} yet. {messages[0]}{more}")
    return automaton
