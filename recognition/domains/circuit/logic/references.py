"""What a circuit can be compared with: a truth table, another circuit, or a state machine."""

from recognition.domains.base import Json
from recognition.domains.circuit.logic.behaviour import CircuitBehaviour, MachineBehaviour
from recognition.domains.circuit.logic.comparing import (
    ClockedRivals,
    Comparison,
    Rivals,
    Table,
    TableRivals,
    compare,
    namesakes,
    table_of,
)
from recognition.domains.circuit.netlist import Circuit, circuit_of
from recognition.domains.doubt.wording import caution
from recognition.ink.document import Diagram, InkError


def against_table(circuit: Circuit, table: Table) -> Rivals:
    sound = [port["name"] for port in circuit["outputs"] if not port["held"] and not port["feedback"]]
    return TableRivals(table_of(circuit, sound), _primes_honoured(table, sound))


def _primes_honoured(table: Table, outputs: list[str]) -> Table:
    """A column for Y' is the inverse of one for Y, where the circuit has only Y."""
    own, asked = ({name.casefold() for name in names} for names in (outputs, table.outputs))
    columns = {}
    for name, (ones, cared) in table.outputs.items():
        plain = name.removesuffix("'")
        inverse = name.casefold() not in own and plain.casefold() in own - asked
        columns[plain if inverse else name] = (~ones & cared if inverse else ones, cared)
    return Table(table.inputs, columns)


def against_diagram(circuit: Circuit, other: Diagram) -> Rivals:
    if other["problems"]:
        raise InkError(f"The other diagram cannot be run yet. {other['problems'][0]['message']}")
    sound, idle = [port["name"] for port in circuit["outputs"] if not port["held"]], circuit.get("idle", {})
    if "automaton" in other:
        machine = MachineBehaviour(other["automaton"])
        # A machine's output may be the state itself, but a stored bit must not stand in for a wrong output.
        bits = [bit["name"] for bit in circuit.get("memory", [])]
        own = [name for name in sound if name.removesuffix("'") not in bits]
        shown = own if len(own) >= len(machine.outputs) else bits + own
        mine = CircuitBehaviour(circuit, shown, {})
        return ClockedRivals(
            CircuitBehaviour(circuit, shown, idle) if len(mine.inputs) > len(machine.inputs) else mine, machine
        )
    if "circuit" not in other:
        raise InkError("A circuit can be compared with another circuit or with a state machine.")
    reference = circuit_of(other)
    if not (wanted := [port["name"] for port in reference["outputs"]]):
        raise InkError("The other circuit has no output.")
    if not any(port["feedback"] for side in (circuit, reference) for port in side["outputs"]):
        return against_table(circuit, table_of(reference, wanted))
    # A reset that only one of them has is left alone.
    idles = idle, reference.get("idle", {})
    inputs = [[port["name"] for port in side["inputs"]] for side in (reference, circuit)]
    resting = [
        {name: level for name, level in own.items() if not all(idles) and not namesakes([name], others)}
        for own, others in zip(idles, inputs, strict=True)
    ]
    return ClockedRivals(CircuitBehaviour(circuit, sound, resting[0]), CircuitBehaviour(reference, wanted, resting[1]))


def witness_of(circuit: Circuit, found: Comparison, other: str) -> Json:
    """The `message`, `witness` and `request` for a comparison with a difference. `other` words the reference."""
    output, difference = found.shortest()
    own = {port["name"] for port in circuit["inputs"]}
    shown = [{name: level for name, level in row.items() if name in own} for row in difference.rows]
    gives = (
        f"{output} is {'unknown' if difference.found is None else difference.found}, and {other} {difference.expected}"
    )
    witness: Json = {"output": output, "found": difference.found, "expected": difference.expected}
    if not difference.moment:
        message = f"With {_listed(difference.rows[0])}, {gives}." if difference.rows[0] else f"{gives}."
        return {
            "message": message,
            "witness": witness | {"inputs": difference.rows[0]},
            "request": {"inputs": shown[0]},
        }
    idle = {
        name: level for name, level in circuit.get("idle", {}).items() if all(row.get(name) == level for row in shown)
    }
    columns = [f"{name} = {' '.join(str(row[name]) for row in shown[:40])}" for name in shown[0] if name not in idle]
    given = f"With {' and '.join(columns)}: in" if columns else "In"
    message = f"{given} tick {len(shown)}, {difference.moment}, {gives}."
    return {"message": message, "witness": witness | {"ticks": shown}, "request": {"ticks": shown}}


def _listed(row: dict[str, int]) -> str:
    return ", ".join(f"{name} = {level}" for name, level in sorted(row.items()))


def pairing_note(found: Comparison) -> str:
    """A sentence on the ports that were paired although their names differ, or nothing."""
    pairs = [*found.inputs, *((mine, theirs) for theirs, mine in found.outputs.items())]
    odd = [f"{mine} as {theirs}" for mine, theirs in pairs if mine and theirs and not namesakes([mine], [theirs])]
    return f" This takes {', '.join(odd)}." if odd else ""


def compare_with(circuit: Circuit, other: Diagram) -> Json:
    """The reply to a `compare` request."""
    if held := [port["name"] for port in circuit["outputs"] if port["held"]]:
        raise InkError(f"{held[0]} cannot be compared until the problems marked on the drawing are fixed.")
    found = compare(against_diagram(circuit, other))
    noun = "machine" if "automaton" in other else "other circuit"
    reply: Json = {"equal": found.equal} | ({"caution": caution([other])} if other["questions"] else {})
    if found.differences:
        reply |= witness_of(circuit, found, f"the {noun} gives")
    elif found.lacking:
        reply["message"] = f"This circuit has nothing for the {noun}'s {', '.join(found.lacking)}."
    elif "automaton" in other and not MachineBehaviour(other["automaton"]).complete:
        reply["message"] = "They agree on every sequence of inputs for which the machine has transitions."
    else:
        clocked = "automaton" in other or circuit["feedback"]
        reply["message"] = f"They agree on every {'sequence of inputs' if clocked else 'row'}."
    return reply | {"message": reply["message"] + pairing_note(found)}
