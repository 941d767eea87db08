"""Where a machine has a choice of moves, and where it has none."""

from collections import defaultdict

from recognition.domains.automaton.alphabet import EMPTY
from recognition.domains.automaton.draft import short
from recognition.domains.automaton.model import Automaton, Rule, Transition, initial_of, leaving, moves_of, names_by_id
from recognition.ink.document import Problem


def choices_of(automaton: Automaton) -> list[Problem]:
    """Each reason why it is not deterministic."""
    names = {state: short(name) for state, name in names_by_id(automaton).items()}
    choices: list[Problem] = []
    if len(initial := initial_of(automaton)) > 1:
        choices.append({"message": f"It has {len(initial)} initial states.", "symbols": initial})
    if automaton["type"] == "pushdown":
        return choices + _stack_choices(automaton, names)
    for (source, symbol), ways in leaving(automaton).items():
        outcomes = len({(way["target"], rule) for way, rule in ways})
        if symbol == EMPTY:
            what = "has an ε-transition"
        elif outcomes == 1:
            continue
        elif len(ways[0][1]) == 1:
            what = f"goes to {outcomes} states on {symbol}"
        else:
            what = f"has {outcomes} moves on {symbol}"
        arrows = dict.fromkeys(way["id"] for way, _ in ways)
        choices.append({"message": f"{names[source]} {what}.", "symbols": [source, *arrows]})
    return choices


def _stack_choices(automaton: Automaton, names: dict[str, str]) -> list[Problem]:
    """Two moves clash if one input and one stack allow both. A state's first clash is named."""
    by_source: defaultdict[str, dict[tuple[str, Rule], Transition]] = defaultdict(dict)
    for transition, rule in moves_of(automaton):
        by_source[transition["source"]][transition["target"], rule] = transition
    choices: list[Problem] = []
    for source, moves in by_source.items():
        # In order of length, so that a move meets every one whose pop is a beginning of its own.
        earlier: defaultdict[str, dict[str, Transition]] = defaultdict(dict)
        for (_, (read, pop, _)), way in sorted(moves.items(), key=lambda item: len(item[0][1][1])):
            rivals = [
                (read or other, rival)
                for size in range(len(pop) + 1)
                for other, rival in earlier[pop[:size]].items()
                if EMPTY in (read, other) or read == other
            ]
            if rivals:
                message = f"{names[source]} has two moves on {rivals[0][0] or 'ε'}" + f" with {pop} on top" * bool(pop)
                choices.append({"message": f"{message}.", "symbols": [source, *{rivals[0][1]["id"]: 0, way["id"]: 0}]})
                break
            earlier[pop][read] = way
    return choices


def missing_moves(automaton: Automaton) -> int:
    """Pairs of a state and a symbol with no move."""
    moves = sum(symbol != EMPTY for _, symbol in leaving(automaton))
    return len(automaton["states"]) * len(automaton["alphabet"]) - moves


def is_complete(automaton: Automaton) -> bool | None:
    """None for the machines whose moves depend on more than the input."""
    return None if automaton["type"] in ("pushdown", "turing") else not missing_moves(automaton)
