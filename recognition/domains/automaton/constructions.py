"""New machines from old: each does the same as the one that it is made from."""

from collections.abc import Callable
from itertools import count
from typing import cast

from recognition.domains.automaton.alphabet import EMPTY
from recognition.domains.automaton.budget import MAX_STATES, Budget
from recognition.domains.automaton.model import Automaton, Rule, State, assembled, moves_of, names_by_id, reachable
from recognition.domains.automaton.simulators.finite import Finite, States
from recognition.domains.automaton.simulators.transducer import Transducer
from recognition.ink.document import InkError

LONGEST_NAME = 16
"""If a set of states would have a longer name, all the new states are numbered instead."""
MOST_SUBSETS = 20_000
"""On the way to a minimal machine."""

Moves = list[tuple[str, Rule, str]]


def _set_names(automaton: Automaton, sets: list[States], braced: bool) -> list[str]:
    names = names_by_id(automaton)
    order = {state: place for place, state in enumerate(names)}
    listed = [[names[state] for state in sorted(states, key=order.__getitem__)] for states in sets]
    found = [each[0] if len(each) == 1 and not braced else f"{{{','.join(each)}}}" if each else "∅" for each in listed]
    if max(map(len, found)) > LONGEST_NAME or len(set(found)) < len(found):
        return [f"q{number}" for number in range(len(sets))]
    return found


def determinised(automaton: Automaton, most: int = MAX_STATES) -> Automaton:
    """The subset construction, with the empty set as a state where it is reached."""
    machine, budget = Finite(automaton), Budget("Making this deterministic")
    sets = [machine.closed(machine.initial, budget)]
    numbers, moves = {sets[0]: "0"}, Moves()
    for live in sets:
        for symbol in automaton["alphabet"]:
            if (following := machine.after(live, symbol, budget)) not in numbers:
                numbers[following] = str(len(sets))
                sets.append(following)
            moves.append((numbers[live], (symbol,), numbers[following]))
        if len(sets) > most:
            raise InkError(f"The deterministic automaton would have more than {most:,} states, which is the limit.")
    states: list[State] = [
        {"id": numbers[live], "name": name, "initial": live is sets[0], "final": machine.accepts(live)}
        for live, name in zip(sets, _set_names(automaton, sets, braced=True), strict=True)
    ]
    return assembled("finite", states, moves)


def without_empty(automaton: Automaton) -> Automaton:
    """Each state takes over the moves, and the being final, of those that ε leads it to."""
    machine, budget = Finite(automaton), Budget("Removing ε")
    states, moves = list[State](), Moves()
    for state in automaton["states"]:
        closure = sorted(machine.closed([state["id"]], budget))
        states.append({**state, "final": machine.accepts(closure)})
        for symbol in automaton["alphabet"]:
            ways = [way for near in closure for way, _ in machine.moves.get((near, symbol), ())]
            budget.spend(len(closure) + 10 * len(ways))
            moves += [(state["id"], (symbol,), way["target"]) for way in ways]
    return _trimmed(assembled("finite", states, moves))


def _trimmed(automaton: Automaton) -> Automaton:
    used = set(reachable(automaton))
    moves = [(way["source"], rule, way["target"]) for way, rule in moves_of(automaton) if way["source"] in used]
    return assembled(automaton["type"], [state for state in automaton["states"] if state["id"] in used], moves)


def minimised(automaton: Automaton) -> Automaton:
    """The fewest states. A finite automaton comes out complete, so it may have a trap state."""
    if automaton["type"] == "finite" and not (automaton.get("deterministic") and automaton.get("complete")):
        automaton = determinised(automaton, MOST_SUBSETS)
        automaton["states"] = [{**state, "name": ""} for state in automaton["states"]]
    automaton = _trimmed(automaton)
    order = {state: place for place, state in enumerate(reachable(automaton))}
    blocks = sorted(_alike(automaton), key=lambda block: min(map(order.__getitem__, block)))
    block_of = {state: str(number) for number, block in enumerate(blocks) for state in block}
    by_id = {state["id"]: state for state in automaton["states"]}
    named = all(state["name"] for state in automaton["states"])
    names = _set_names(automaton, blocks, braced=False) if named else [f"q{number}" for number in range(len(blocks))]
    states: list[State] = [
        {**by_id[min(block)], "id": str(number), "name": name, "initial": not number}
        for number, (block, name) in enumerate(zip(blocks, names, strict=True))
    ]
    moves = [(block_of[way["source"]], rule, block_of[way["target"]]) for way, rule in moves_of(automaton)]
    return assembled(automaton["type"], states, moves)


def _alike(automaton: Automaton) -> list[States]:
    """The classes of states that no word tells apart. Outputs are made part of what a transition reads."""
    # automata-lib brings in networkx, so it is imported when it is needed and not by every process.
    from automata.fa.dfa import DFA

    outputs = {state["id"]: state["output"] for state in automaton["states"] if "output" in state}
    table: dict[str, dict[str, str]] = {state["id"]: {} for state in automaton["states"]}
    for way, rule in moves_of(automaton):
        table[way["source"]][repr(rule)] = way["target"]
    for state, output in outputs.items():
        table[state][repr(output)] = state
    finals = {state["id"] for state in automaton["states"] if state["final"] or automaton["type"] != "finite"}
    machine = DFA(
        states=set(table),
        input_symbols={symbol for row in table.values() for symbol in row},
        transitions=table,
        initial_state=reachable(automaton)[0],
        final_states=finals,
        allow_partial=automaton["type"] != "finite",
    )
    if not finals:
        return [frozenset(table)]
    return [cast(States, block) for block in machine.minify(retain_names=True).states]


def as_mealy(automaton: Automaton) -> Automaton:
    """Each arrow gives the output of the state that it enters."""
    outputs = Transducer(automaton).outputs
    states: list[State] = [
        {"id": s["id"], "name": s["name"], "initial": s["initial"], "final": False} for s in automaton["states"]
    ]
    moves: Moves = [
        (way["source"], (rule[0], outputs[way["target"]]), way["target"]) for way, rule in moves_of(automaton)
    ]
    return assembled("mealy", states, moves)


def as_moore(automaton: Automaton) -> Automaton:
    """A state is split by the outputs with which it is entered. The first output, which is new, is any of those."""
    machine, names = Transducer(automaton), names_by_id(automaton)
    start = machine.initial[0]
    entering = sorted((way["target"] != start, rule[1]) for way, rule in moves_of(automaton))
    pairs = [(start, entering[0][1] if entering else EMPTY)]
    numbers, moves = {pairs[0]: "0"}, Moves()
    for pair in pairs:
        for symbol in automaton["alphabet"]:
            if move := machine.after(pair[0], symbol):
                if (following := (move.state, move.output)) not in numbers:
                    numbers[following] = str(len(pairs))
                    pairs.append(following)
                moves.append((numbers[pair], (symbol,), numbers[following]))
        if len(pairs) > MAX_STATES:
            raise InkError(f"The Moore machine would have more than {MAX_STATES} states, which is the limit.")
    primes = {state: count() for state in names}
    states: list[State] = [
        {"id": str(n), "name": names[s] + "'" * next(primes[s]), "initial": not n, "final": False, "output": output}
        for n, (s, output) in enumerate(pairs)
    ]
    return assembled("moore", states, moves)


CONSTRUCTIONS: dict[str, tuple[Callable[[Automaton], Automaton], tuple[str, ...]]] = {
    "determinise": (determinised, ("finite",)),
    "minimise": (minimised, ("finite", "mealy", "moore")),
    "remove_epsilon": (without_empty, ("finite",)),
    "to_mealy": (as_mealy, ("moore",)),
    "to_moore": (as_moore, ("mealy",)),
}
"""By the name that a request gives, with the types of machine that each takes."""
