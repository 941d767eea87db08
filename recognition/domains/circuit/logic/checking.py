"""Marks a circuit against a specification. Nobody is marked wrong for how a handwritten name was read."""

from collections import Counter
from typing import cast

from recognition.domains.base import Board, Json, Verdict
from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.logic import references
from recognition.domains.circuit.logic.comparing import Comparison, Rivals, compare, namesakes
from recognition.domains.circuit.logic.evaluation import upstream
from recognition.domains.circuit.logic.specifications import Constraints, constraints_of, table_in
from recognition.domains.circuit.netlist import BUBBLE, Circuit, Gate, Port, circuit_of
from recognition.ink.document import Diagram, InkError

_NOT_A_DIAGRAM = '"diagram" must be one of the "diagrams" of a result, unchanged.'
_AT_THE_TIP = dict(family.kinds for family in FAMILIES.values())
_AT_EVERY_INPUT = {"or": "nand", "and": "nor"}


def check(diagram: Diagram, specification: Json, board: Board) -> Verdict:
    """docs/circuits.md has the specifications."""
    circuit, given = circuit_of(diagram), specification.get("diagram")
    if "diagram" in specification and not (isinstance(given, dict) and "domain" in given):
        raise InkError(_NOT_A_DIAGRAM)
    tabled = bool(specification.keys() & {"formula", "logic"})
    if not tabled and not (given and given["domain"] == "circuit"):
        return {"verdict": "wrong", "message": "This is a circuit, and the exercise asks for another kind of diagram."}
    constraints, table = constraints_of(specification), table_in(specification) if tabled else None
    if not table:
        _vet(cast(Diagram, given))
    try:
        rivals = (
            references.against_table(circuit, table)
            if table
            else references.against_diagram(circuit, cast(Diagram, given))
        )
        verdict = _behaviour(circuit, rivals)
    except InkError as error:
        verdict = {"verdict": "unsure", "message": str(error)}
    if verdict["verdict"] == "right":
        verdict = _broken(circuit, constraints) or verdict
    if diagram["problems"]:
        return {
            "verdict": "unsure",
            "message": f"The circuit cannot be marked yet. {diagram['problems'][0]['message']}",
        }
    return verdict


def _vet(reference: Diagram) -> None:
    """A fault of the specification must not pass for one of the answer."""
    try:
        references.against_diagram(circuit_of(reference), reference)
    except (KeyError, TypeError, IndexError, AttributeError):
        raise InkError(_NOT_A_DIAGRAM) from None


def _behaviour(circuit: Circuit, rivals: Rivals) -> Verdict:
    found = compare(rivals)
    note = references.pairing_note(found)
    if found.equal and (inner := _inner_stand_in(circuit, found)):
        return {
            "verdict": "unsure",
            "message": f"Only {inner} does what was asked, and it is not the circuit's last output.",
        }
    if found.equal:
        return {"verdict": "right", "message": f"The circuit does what was asked.{note}"}
    if found.differences:
        shown = references.witness_of(circuit, found, "should be")
    else:
        shown = {"message": f"The circuit has nothing for {', '.join(found.lacking)}."}
    doubt = _doubt(circuit, rivals, found)
    message = f"{shown['message']}{note} {doubt}".strip()
    return cast(Verdict, {**shown, "verdict": "unsure" if doubt else "wrong", "message": message})


def _inner_stand_in(circuit: Circuit, found: Comparison) -> str | None:
    """A wire that was paired without its name, although it leads on to an output that was paired with nothing."""
    nets, used = {port["name"]: port["net"] for port in circuit["outputs"]}, set(found.outputs.values())
    spare = [net for name, net in nets.items() if name not in used]
    behind = upstream(spare, circuit["gates"]) - set(spare)
    unnamed = (mine for theirs, mine in found.outputs.items() if not namesakes([mine], [theirs]))
    return next((name for name in unnamed if nets[name] in behind and not circuit["feedback"]), None)


def _doubt(circuit: Circuit, rivals: Rivals, found: Comparison) -> str:
    """Why a difference may be our fault and not the drawing's, or nothing."""
    if found.differences and found.shortest()[1].found is None:
        return "A value that the simulation cannot know is not marked."
    if not found.thorough:
        return "There are too many inputs without the given names to try them in every order."
    written = [port for port in (*circuit["inputs"], *circuit["outputs"]) if not _typed(port)]
    if not written:
        return ""
    if not found.differences:
        return "An output may have been missed in reading."
    # One name that is read in two ways makes an input too many, and two that are read alike one too few.
    mine, theirs = rivals.inputs
    repeated = any(len(port["at"]) > 1 for port in written)
    if len(mine) > len(theirs) or (repeated and len(mine) < len(theirs)):
        return f"It is read as having the inputs {', '.join(mine)}, so a name may have been misread."
    named = namesakes(mine, theirs) or namesakes(*rivals.outputs)
    if named and (anyhow := compare(rivals, by_name=False)).equal:
        return f"It would be right if its names were misread.{references.pairing_note(anyhow)}"
    return ""


def _typed(port: Port) -> bool:
    """A typed label has no strokes to take its id from, and that id starts with t."""
    return any(symbol.startswith("t") for symbol in port["symbols"])


def parts_of(circuit: Circuit) -> list[tuple[str, str]]:
    """The kind and symbol of each gate and component. A bubble is a NOT, and an inverse that is only named is free."""
    parts = [
        ("not" if gate["kind"] == BUBBLE else gate["kind"], gate["symbol"])
        for gate in circuit["gates"]
        if "at" in gate or gate.get("copied")
    ]
    for block in (block for block in circuit["blocks"] if block["kind"] in COMPONENTS and "circuit" not in block):
        inverted = any(lead["inverted"] and lead["output"] for lead in block["leads"])
        gate = COMPONENTS[block["kind"]].gate
        parts.append(((_AT_THE_TIP[gate] if inverted else gate) if gate else block["kind"], block["symbol"]))
    return parts


def _broken(circuit: Circuit, constraints: Constraints) -> Verdict | None:
    parts = _joined_bubbles(circuit, parts_of(circuit))
    if constraints.only and (others := [part for part in parts if part[0] not in constraints.only]):
        used = ", ".join(f"{count} {_title(kind)}" for kind, count in Counter(kind for kind, _ in others).items())
        message = f"It works, but only {', '.join(map(_title, constraints.only))} may be used, and it has {used}."
        return {"verdict": "wrong", "message": message, "witness": {"symbols": [symbol for _, symbol in others]}}
    if constraints.max_gates is not None and len(parts) > constraints.max_gates:
        message = f"It works, but it has {len(parts)} gates, and at most {constraints.max_gates} are allowed."
        return {"verdict": "wrong", "message": message, "witness": {"gates": len(parts)}}
    return None


def _joined_bubbles(circuit: Circuit, parts: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """An AND with a bubble at its tip is one NAND, and so is an OR with one at every input. The same goes for NOR."""
    kinds = {symbol: kind for kind, symbol in parts}
    bubbles: dict[str, list[Gate]] = {}
    for gate in circuit["gates"]:
        if "on" in gate:
            bubbles.setdefault(gate["on"], []).append(gate)
    merged: dict[str, str | None] = {}
    for gate in (gate for gate in circuit["gates"] if "at" in gate and gate["symbol"] in bubbles):
        own, kind = bubbles[gate["symbol"]], kinds[gate["symbol"]]
        if len(own) == 1 and own[0]["inputs"] == [gate["output"]]:
            twin = _AT_THE_TIP.get(kind)
        else:
            twin = _AT_EVERY_INPUT.get(kind) if sorted(b["output"] for b in own) == sorted(gate["inputs"]) else None
        if twin:
            merged |= {gate["symbol"]: twin} | {bubble["symbol"]: None for bubble in own}
    return [(found, symbol) for kind, symbol in parts if (found := merged.get(symbol, kind))]


def _title(kind: str) -> str:
    return COMPONENTS[kind].title if kind in COMPONENTS else kind.upper()
