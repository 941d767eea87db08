"""From symbols and labels to states and transitions, and to the problems that stand in the way."""

from collections import defaultdict
from itertools import count
from typing import Any, TypedDict, cast

from recognition.domains.automaton.alphabet import ANY, EMPTY, split_label, unclear
from recognition.domains.base import Interpretation
from recognition.domains.graph import graph_problems, labels_by_owner, problem, text_of
from recognition.ink.document import Diagram, Document, InkError, Meant, Problem, Symbol

STATES = ("state", "final_state")
ARROWS = ("arrow", "initial_arrow")
NO_INITIAL = "There is no initial state. Draw an arrow from nowhere to one of the states."

Labels = dict[str | None, list[Symbol]]


class State(TypedDict):
    id: str
    name: str
    initial: bool
    final: bool


class Transition(TypedDict):
    """`id` is the arrow's. An empty string among the `symbols` is ε."""

    id: str
    source: str
    target: str
    symbols: list[str]


class Automaton(TypedDict):
    """A result's `automaton`. `deterministic` and `complete` are None while a problem could change them."""

    states: list[State]
    transitions: list[Transition]
    alphabet: list[str]
    runnable: bool
    deterministic: bool | None
    complete: bool | None
    choices: list[Problem]
    """Each reason why it is not deterministic."""


def interpret(result: Document) -> Interpretation:
    symbols, labels = result.get("symbols", []), labels_by_owner(result)
    states = _states(symbols, labels)
    transitions, label_problems = _transitions(result, labels, {state["id"] for state in states})
    alphabet = sorted({symbol for transition in transitions for symbol in transition["symbols"]} - {EMPTY})
    spoiling = graph_problems(result, STATES, ARROWS, ARROWS[1:]) + label_problems
    initial = [state["id"] for state in states if state["initial"]]
    choices, moves = _choices(states, transitions)

    problems = list(spoiling)
    if states and not initial:
        problems.append(problem(result, NO_INITIAL, [next(s for s in symbols if s["kind"] in STATES)]))
    elif len(initial) > 1:
        arrows = [symbol for symbol in symbols if symbol["kind"] == "initial_arrow"]
        problems.append(problem(result, f"There are {len(initial)} initial states. Keep one initial arrow.", arrows))
    known = bool(states) and not spoiling and len(initial) <= 1
    automaton: Automaton = {
        "states": states,
        "transitions": transitions,
        "alphabet": alphabet,
        "runnable": bool(states) and not problems,
        "deterministic": not choices if known else None,
        "complete": moves == len(states) * len(alphabet) if known else None,
        "choices": choices if known else [],
    }
    return Interpretation({"automaton": cast(dict[str, Any], automaton)}, problems)


def same(first: Meant, second: Meant) -> bool:
    def behaviour(meant: Meant) -> object:
        automaton = cast(Automaton, meant["automaton"])
        moves = {(t["source"], symbol, t["target"]) for t in automaton["transitions"] for symbol in t["symbols"]}
        return moves, [(state["id"], state["initial"], state["final"]) for state in automaton["states"]]

    return behaviour(first) == behaviour(second)


def meaning_of(result: Document | Diagram, purpose: str, tolerated: tuple[str, ...] = ()) -> Automaton:
    """The automaton, unless it has a problem other than those `tolerated`. `purpose` ends "cannot be ..."."""
    if "automaton" not in result:
        raise InkError("This drawing has not been recognised as an automaton.")
    automaton = cast(Automaton, result["automaton"])
    if not automaton["states"]:
        raise InkError(f"The automaton cannot be {purpose} yet. It has no states.")
    if messages := [item["message"] for item in result.get("problems", []) if item["message"] not in tolerated]:
        more = f" ({len(messages) - 1} more to fix.)" if len(messages) > 1 else ""
        raise InkError(f"The automaton cannot be {purpose} yet. {messages[0]}{more}")
    return automaton


def _states(symbols: list[Symbol], labels: Labels) -> list[State]:
    initial = {symbol.get("target") for symbol in symbols if symbol["kind"] == "initial_arrow"}
    drawn = [symbol for symbol in symbols if symbol["kind"] in STATES]
    names = [" ".join(" ".join(map(text_of, labels.get(symbol["id"], []))).split()) for symbol in drawn]
    taken = set(names)
    spare = (name for number in count() if (name := f"q{number}") not in taken)
    return [
        {"id": s["id"], "name": name or next(spare), "initial": s["id"] in initial, "final": s["kind"] == "final_state"}
        for s, name in zip(drawn, names, strict=True)
    ]


def _transitions(result: Document, labels: Labels, states: set[str]) -> tuple[list[Transition], list[Problem]]:
    arrows = [
        symbol
        for symbol in result.get("symbols", [])
        if symbol["kind"] == "arrow" and symbol.get("source") in states and symbol.get("target") in states
    ]
    read = {label["id"]: split_label(text_of(label)) for arrow in arrows for label in labels.get(arrow["id"], [])}
    written = {symbol for symbols in read.values() for symbol in symbols}
    guesses = unclear(written)
    alphabet = sorted(written - guesses - {EMPTY, ANY})
    if not alphabet:
        guesses.add(ANY)

    transitions: list[Transition] = []
    problems = []
    for arrow in arrows:
        own = labels.get(arrow["id"], [])
        if not own:
            problems.append(problem(result, "This transition has no label. Write its symbols, or ε.", [arrow]))
        symbols: list[str] = []
        for label in own:
            if not read[label["id"]]:
                problems.append(problem(result, "This transition's label is unread. Type it.", [label, arrow]))
            elif bad := [symbol for symbol in read[label["id"]] if symbol in guesses]:
                message = f"“{bad[0][:30]}” is not one symbol. Separate a transition's symbols with commas."
                problems.append(problem(result, message, [label, arrow]))
            else:
                symbols += [each for symbol in read[label["id"]] for each in (alphabet if symbol == ANY else [symbol])]
        symbols = list(dict.fromkeys(symbols))
        transitions.append(
            {"id": arrow["id"], "source": arrow["source"], "target": arrow["target"], "symbols": symbols}
        )

    # A title spoils nothing, but a stray "b" is probably meant for a transition.
    usable = {*alphabet, EMPTY}
    for label in labels.get(None, []):
        if label["strokes"] and (symbols := split_label(text_of(label))) and usable.issuperset(symbols):
            message = "This label belongs to no transition. Move it nearer to one, or mark it as a note."
            problems.append(problem(result, message, [label]))
    return transitions, problems


def _choices(states: list[State], transitions: list[Transition]) -> tuple[list[Problem], int]:
    """Where the automaton may go more than one way, and how many pairs of state and symbol have a move."""
    names = {state["id"]: state["name"] for state in states}
    moves: defaultdict[tuple[str, str], list[Transition]] = defaultdict(list)
    for transition in transitions:
        for symbol in transition["symbols"]:
            moves[transition["source"], symbol].append(transition)
    choices: list[Problem] = []
    for (source, symbol), ways in moves.items():
        targets = len({way["target"] for way in ways})
        if symbol == EMPTY or targets > 1:
            what = "has an ε-transition" if symbol == EMPTY else f"goes to {targets} states on {symbol}"
            choices.append({"message": f"{names[source]} {what}.", "symbols": [source, *(way["id"] for way in ways)]})
    return choices, sum(symbol != EMPTY for _, symbol in moves)
