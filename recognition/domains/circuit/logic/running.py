"""Answers the questions that a user asks of a recognised circuit. JSON in, JSON out."""

from typing import Any

from recognition.domains.base import Board
from recognition.domains.circuit.logic import evaluation, formula
from recognition.domains.circuit.logic.simulation import simulate
from recognition.domains.circuit.netlist import Circuit, Output, circuit_of
from recognition.ink.document import Diagram, InkError

MOST_COMPARED_INPUTS = 16


def run(diagram: Diagram, request: dict[str, Any], board: Board) -> dict[str, Any]:
    """Simulate for {"inputs", "state"}, or compare for {"formula", "output"}. docs/circuits.md has the replies."""
    circuit = circuit_of(diagram)
    if not isinstance(request, dict) or not request.keys() & {"inputs", "formula"}:
        raise InkError('Give either "inputs" to simulate or a "formula" to compare with.')
    if "formula" in request:
        return _compare(circuit, request["formula"], request.get("output"))
    return _simulate(circuit, request["inputs"], request.get("state") or {})


def _simulate(circuit: Circuit, inputs: object, state: object) -> dict[str, Any]:
    if not isinstance(inputs, dict) or any(value not in (0, 1) for value in inputs.values()):
        raise InkError('"inputs" must give 0 or 1 for each input\'s name.')
    if not isinstance(state, dict) or any(value not in (0, 1, None) for value in state.values()):
        raise InkError('"state" must be the "nets" of an earlier reply.')
    if unknown := inputs.keys() - {port["name"] for port in circuit["inputs"]}:
        raise InkError(f"“{str(min(unknown))[:40]}” is not an input of this circuit.")
    before = {net: None if value is None else int(value) for net, value in state.items()}
    nets, stable = simulate(circuit, {name: int(value) for name, value in inputs.items()}, before)
    outputs = {port["name"]: None if port["held"] else nets[port["net"]] for port in circuit["outputs"]}
    return {"nets": nets, "outputs": outputs, "stable": stable}


def _output(circuit: Circuit, name: str) -> Output:
    ports = circuit["outputs"]
    if not ports:
        raise InkError("The circuit has no output yet.")
    matching = [port for port in ports if port["name"] == name]
    matching = matching or [port for port in ports if not name or port["name"].casefold() == name.casefold()]
    if len(matching) != 1:
        raise InkError(f"Say which output to compare: {', '.join(port['name'] for port in ports[:20])}.")
    port = matching[0]
    if port["held"]:
        raise InkError(f"{port['name']} cannot be compared until the problems marked on the drawing are fixed.")
    if port["feedback"]:
        raise InkError(f"{port['name']} depends on a feedback loop, so no formula of the inputs describes it.")
    return port


def _compare(circuit: Circuit, text: object, output: object) -> dict[str, Any]:
    if not isinstance(text, str) or not isinstance(output, str | None):
        raise InkError('"formula" and "output" must be text.')
    left, equals, right = text.partition("=")
    named = left.strip() if equals else ""
    if equals and not named.replace("'", "").replace(" ", "").replace("_", "").isalnum():
        raise InkError("Only an output's name may stand before “=”.")
    is_output = any(port["name"].casefold() == named.casefold() for port in circuit["outputs"])
    port = _output(circuit, named if is_output else output or "")
    term = formula.parse(right if equals else text, [other["name"] for other in circuit["inputs"]])

    cone, mentioned = evaluation.upstream([port["net"]], circuit["gates"]), term.names()
    used = [other for other in circuit["inputs"] if other["net"] in cone or other["name"] in mentioned]
    if len(used) > MOST_COMPARED_INPUTS:
        raise InkError(f"A comparison may involve at most {MOST_COMPARED_INPUTS} inputs, and this one has {len(used)}.")
    columns, ones = evaluation.columns(len(used))
    by_name = {other["name"]: column for other, column in zip(used, columns, strict=True)}
    drawn = evaluation.evaluate(circuit, {other["net"]: by_name[other["name"]] for other in used}, ones)[port["net"]]
    differing = drawn ^ term.column(by_name, ones)
    reply: dict[str, Any] = {"output": port["name"], "equal": not differing, "read_as": str(term)}
    if differing:
        first = differing & -differing
        reply["row"] = {other["name"]: int(bool(by_name.get(other["name"], 0) & first)) for other in circuit["inputs"]}
        reply["drawn"], reply["typed"] = int(bool(drawn & first)), int(not drawn & first)
    return reply
