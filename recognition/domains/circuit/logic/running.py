"""Answers the questions that a user asks of a recognised circuit. docs/circuits.md has the replies."""

from collections.abc import Callable

from recognition.domains.base import Board, Json
from recognition.domains.circuit.components.writing import negated, plain
from recognition.domains.circuit.draw.placing import placed_circuit
from recognition.domains.circuit.logic import evaluation, formula
from recognition.domains.circuit.logic.minimal import minimal_sums
from recognition.domains.circuit.logic.references import compare_with
from recognition.domains.circuit.logic.simulation import Simulator, Values, require_clock
from recognition.domains.circuit.logic.states import placed_states, state_table
from recognition.domains.circuit.netlist import Circuit, Output, circuit_of
from recognition.ink.document import Diagram, InkError

MOST_COMPARED_INPUTS = 16
MOST_TICKS, MOST_TRACED_TICKS = 10_000, 256
MOST_WORK = 10_000_000
"""Ticks times the cost of a wave, which is a few seconds."""


_VIEWS: dict[str, Callable[[Circuit], Json]] = {"minimal": minimal_sums, "table": state_table, "machine": placed_states}


def run(diagram: Diagram, request: Json, board: Board) -> Json:
    circuit = circuit_of(diagram)
    if "formula" in request:
        return _compare(circuit, request["formula"], request.get("output"))
    if "ticks" in request:
        return _tick(circuit, request)
    if "inputs" in request:
        return _simulate(circuit, _levels(circuit, request["inputs"], '"inputs"'), _state(request))
    if "compare" in request:
        if not (other := next((each for each in board if each["id"] == request["compare"]), None)):
            raise InkError('"compare" must be the id of a circuit or a state machine on this page.')
        return compare_with(circuit, other)
    if request.get("placed"):
        return placed_circuit(diagram)
    if asked := next((key for key in _VIEWS if request.get(key)), None):
        return _VIEWS[asked](circuit)
    raise InkError(
        f'Give either "inputs" or "ticks" to simulate, or one of formula, compare, placed, {", ".join(_VIEWS)}.'
    )


def _levels(circuit: Circuit, given: object, what: str) -> dict[str, int]:
    """Handwriting cannot be trusted to tell x from X, so a name may be in either case."""
    if not isinstance(given, dict) or any(value not in (0, 1) for value in given.values()):
        raise InkError(f"{what} must give 0 or 1 for each input's name.")
    names = [port["name"] for port in circuit["inputs"]]
    known = {name.casefold(): name for name in names} | {name: name for name in names}
    levels = {}
    for name, value in given.items():
        if not (found := known.get(name) or known.get(str(name).casefold())):
            raise InkError(f"“{str(name)[:40]}” is not an input of this circuit.")
        levels[found] = int(value)
    return levels


def _state(request: Json) -> Values:
    state = request.get("state") or {}
    if not isinstance(state, dict) or any(value not in (0, 1, None) for value in state.values()):
        raise InkError('"state" must be the "state" or the "nets" of an earlier reply.')
    return {net: None if value is None else int(value) for net, value in state.items()}


def _moment(simulator: Simulator) -> Json:
    return {
        "nets": simulator.nets(),
        "outputs": simulator.outputs(),
        "memory": simulator.bits(),
        "state": simulator.state(),
        "stable": not simulator.reasons,
        "reasons": list(simulator.reasons),
    }


def _simulate(circuit: Circuit, levels: dict[str, int], state: Values) -> Json:
    simulator = Simulator(circuit, state, levels)
    simulator.apply(levels)
    simulator.set_clock(levels.get(simulator.clock or "", 0))
    return _moment(simulator)


def _tick(circuit: Circuit, request: Json) -> Json:
    ticks, traced, clock = request["ticks"], bool(request.get("trace")), circuit.get("clock")
    if not isinstance(ticks, list) or len(ticks) > (MOST_TRACED_TICKS if traced else MOST_TICKS):
        raise InkError(
            f'"ticks" must be a list of at most {MOST_TICKS:,} sets of inputs, or {MOST_TRACED_TICKS} with "trace".'
        )
    rows = [_levels(circuit, row, "Each tick") for row in ticks]
    if any(clock in row for row in rows):
        raise InkError(f"{clock} is the clock, so a tick does not list it.")
    require_clock(circuit)
    simulator = Simulator(circuit, _state(request), rows[0] if rows else {})
    if len(rows) > (most := MOST_WORK // simulator.cost):
        raise InkError(f"A circuit of this size runs at most {most:,} ticks at a time.")
    reply: Json = {"outputs": []}
    simulator.set_clock(0)
    for row in rows:
        start = simulator.state() if traced else {}
        simulator.apply(row)
        low = simulator.bits() | simulator.outputs() if traced else {}
        simulator.set_clock(1)
        reply["outputs"].append(simulator.outputs())
        if traced:
            high = simulator.bits() | simulator.outputs()
            reply.setdefault("trace", []).append({"state": start, "low": low, "high": high})
        simulator.set_clock(0)
    if traced or "state" in request:
        reply["end"] = _moment(simulator)
    return reply | ({"reasons": list(simulator.reasons)} if simulator.reasons else {})


def _output(circuit: Circuit, name: str) -> Output | None:
    ports = circuit["outputs"]
    matching = [port for port in ports if port["name"] == name]
    matching = matching or [port for port in ports if not name or _spelt(port["name"]) == _spelt(name)]
    return matching[0] if len(matching) == 1 else None


def _spelt(name: str) -> tuple[str, bool]:
    return plain(name), negated(name)


def _left_side(circuit: Circuit, name: str, chosen: str) -> tuple[Output, bool]:
    """The output that a formula is about, and whether the formula gives its inverse, as in S' = …"""
    ports = circuit["outputs"]
    listed = ", ".join(port["name"] for port in ports[:20])
    if not ports:
        raise InkError("The circuit has no output yet.")
    if port := _output(circuit, name or chosen):
        return port, False
    if not name:
        raise InkError(f"Say which output to compare: {listed}.")
    if len(inverses := [port for port in ports if plain(port["name"]) == plain(name)]) == 1:
        return inverses[0], True
    # A name that we made up is no reason to refuse the user's.
    if (port := _output(circuit, chosen)) and not port["named"]:
        return port, negated(name)
    raise InkError(f"There is no output named “{name[:40]}”. The outputs are: {listed}.")


def _compare(circuit: Circuit, text: object, output: object) -> Json:
    if not isinstance(text, str) or not isinstance(output, str | None):
        raise InkError('"formula" and "output" must be text.')
    name, right = formula.sides(text)
    port, inverse = _left_side(circuit, name, output or "")
    if port["held"]:
        raise InkError(f"{port['name']} cannot be compared until the problems marked on the drawing are fixed.")
    if port["feedback"]:
        raise InkError(
            f"{port['name']} depends on a feedback loop or a flip-flop, so no formula of the inputs describes it."
        )
    term = formula.parse(right, [other["name"] for other in circuit["inputs"]])
    term = formula.Term("not", (term,)) if inverse else term

    cone, mentioned = evaluation.upstream([port["net"]], circuit["gates"]), term.names()
    used = [other for other in circuit["inputs"] if other["net"] in cone or other["name"] in mentioned]
    if len(used) > MOST_COMPARED_INPUTS:
        raise InkError(f"A comparison may involve at most {MOST_COMPARED_INPUTS} inputs, and this one has {len(used)}.")
    columns, ones = evaluation.columns(len(used))
    by_name = {other["name"]: column for other, column in zip(used, columns, strict=True)}
    drawn = evaluation.evaluate(circuit, {other["net"]: by_name[other["name"]] for other in used}, ones)[port["net"]]
    differing = drawn ^ term.column(by_name, ones)
    reply: Json = {"output": port["name"], "equal": not differing, "read_as": str(term)}
    if differing:
        first = differing & -differing
        reply["row"] = {other["name"]: int(bool(by_name.get(other["name"], 0) & first)) for other in circuit["inputs"]}
        reply["drawn"], reply["typed"] = int(bool(drawn & first)), int(not drawn & first)
    return reply
