"""A box that bears the name of another circuit on the board is that circuit."""

import re
from collections.abc import Sequence

from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.components.flip_flop import CLOCK_NAMES
from recognition.domains.circuit.components.matching import OUTWARDS
from recognition.domains.circuit.components.writing import negated, plain
from recognition.domains.circuit.logic.comparing import namesakes
from recognition.domains.circuit.logic.evaluation import MOST_TABLE_INPUTS, truth_tables
from recognition.domains.circuit.logic.summary import own_problems, summarise
from recognition.domains.circuit.netlist import BUFFER, CLOCK, Block, BlockLead, Circuit, Gate, Port, circuit_of
from recognition.ink.document import Diagram

MOST_GATES = 5000
"""In one circuit, once its blocks are opened up. Each level of nesting can multiply them."""
GATES_A_BLOCK = 6
DEEPEST = 16


class _UnusableError(Exception):
    """Why a block cannot stand for its circuit."""


def link(diagrams: list[Diagram]) -> list[Diagram]:
    if not any("name" in diagram for diagram in diagrams):
        return diagrams
    linker = _Linker(diagrams)
    return [linker.linked(diagram, ()) for diagram in diagrams]


class _Linker:
    def __init__(self, diagrams: list[Diagram]) -> None:
        self._done: dict[str, Diagram] = {}
        self._named: dict[str, list[Diagram]] = {}
        for diagram in diagrams:
            if name := plain(diagram.get("name", "")):
                self._named.setdefault(name, []).append(diagram)

    def _meant_by(self, block: Block) -> list[Diagram]:
        return next((self._named[name] for name in map(plain, block["captions"]) if name in self._named), [])

    def _contains(self, outer: Diagram, inner: Diagram) -> bool:
        seen = {outer["id"]}
        for diagram in (queue := [outer]):
            for used in (used for block in circuit_of(diagram)["blocks"] for used in self._meant_by(block)):
                if used["id"] not in seen:
                    seen.add(used["id"])
                    queue.append(used)
        return inner["id"] in seen

    def linked(self, diagram: Diagram, above: tuple[str, ...]) -> Diagram:
        if diagram["id"] not in self._done:
            uses = any(map(self._meant_by, circuit_of(diagram)["blocks"]))
            self._done[diagram["id"]] = self._link(diagram, (*above, diagram["id"])) if uses else diagram
        return self._done[diagram["id"]]

    def _link(self, diagram: Diagram, above: tuple[str, ...]) -> Diagram:
        drawn = circuit_of(diagram)
        circuit: Circuit = {**drawn, "gates": list(drawn["gates"]), "nets": list(drawn["nets"]), "blocks": []}
        questions = {question["id"]: question for question in diagram["questions"]}
        for block in (block.copy() for block in drawn["blocks"]):
            circuit["blocks"].append(block)
            if found := self._meant_by(block):
                block["circuit"], block["captions"], block["fault"] = found[0]["id"], [found[0]["name"]], None
                try:
                    inner = self._definition(diagram, found, above)
                    _open_up(circuit, block, inner)
                    questions |= {question["id"]: question for question in inner["questions"]}
                except _UnusableError as error:
                    block["fault"] = str(error)
        stale = own_problems(drawn)[0]
        meant, problems = summarise(circuit, [problem for problem in diagram["problems"] if problem not in stale])
        linked: Diagram = {**diagram, "problems": problems, "questions": list(questions.values())}
        linked.pop("logic", None)
        return {**linked, **meant, "sure": not problems and not questions}

    def _definition(self, diagram: Diagram, found: list[Diagram], above: tuple[str, ...]) -> Diagram:
        name = found[0]["name"]
        if len(found) > 1:
            raise _UnusableError(f"{len(found)} circuits are named {name}. Rename all but one.")
        if self._contains(found[0], diagram):
            raise _UnusableError(f"The block {name} contains itself.")
        if len(above) > DEEPEST:
            raise _UnusableError(f"Blocks may be nested {DEEPEST} deep.")
        inner = self.linked(found[0], above)
        if inner["problems"]:
            raise _UnusableError(f"The circuit {name} has a problem, so this block cannot work yet.")
        return inner


def _open_up(circuit: Circuit, block: Block, diagram: Diagram) -> None:
    """Adds a copy of the diagram's parts to the circuit, joined to the block's wires."""
    inner, symbol = circuit_of(diagram), block["symbol"]
    block["choices"] = [
        {"pin": port["name"], "output": output} for output in (False, True) for port in _ports(inner, output)
    ]
    block["leads"] = [lead.copy() for lead in block["leads"]]
    _pair(block, inner, diagram["name"])
    if len(circuit["gates"]) + GATES_A_BLOCK * len(circuit["blocks"]) + len(inner["gates"]) > MOST_GATES:
        raise _UnusableError(f"With this block the circuit would have more than {MOST_GATES:,} gates.")

    def own(name: str) -> str:
        return f"{symbol}/{name}"

    joins: list[Gate] = []
    wired = {(lead["output"], lead["pin"]): lead for lead in block["leads"]}
    for port in inner["inputs"]:
        lead = wired.get((False, port["name"]))
        if not lead and port["name"] != inner.get("clock"):
            raise _UnusableError(f"This {diagram['name']} has a floating input: nothing is wired to {port['name']}.")
        kind = "not" if lead and lead["inverted"] else BUFFER
        joins.append(
            {"symbol": symbol, "kind": kind, "inputs": [lead["net"] if lead else CLOCK], "output": own(port["net"])}
        )
    for port in inner["outputs"]:
        if lead := wired.get((True, port["name"])):
            kind = "not" if lead["inverted"] else BUFFER
            joins.append({"symbol": symbol, "kind": kind, "inputs": [own(port["net"])], "output": lead["net"]})
    circuit["gates"] += joins
    for gate in (gate for gate in inner["gates"] if not gate.get("inner")):
        copy: Gate = {
            "symbol": symbol,
            "kind": gate["kind"],
            "inputs": [*map(own, gate["inputs"])],
            "output": own(gate["output"]),
        }
        circuit["gates"].append({**copy, "copied": "at" in gate or bool(gate.get("copied"))})
    for part in (part for part in inner["blocks"] if part["kind"] in COMPONENTS and "circuit" not in part):
        leads: list[BlockLead] = [{**lead, "net": own(lead["net"])} for lead in part["leads"]]
        if COMPONENTS[part["kind"]].clocked and all(lead["pin"] != "clk" for lead in leads):
            leads.append({**leads[0], "net": own(CLOCK), "pin": "clk", "output": False, "inverted": False})
        part = {**part, "symbol": own(part["symbol"]), "leads": leads, "labels": [], "captions": []}
        part.pop("box", None)
        circuit["blocks"].append(part)
    circuit["nets"] += [
        {**net, "id": own(net["id"]), "symbols": [], "wires": [], "joins": []}
        for net in inner["nets"]
        if "constant" in net
    ]


def _ports(circuit: Circuit, output: bool) -> Sequence[Port]:
    """From the top down, as they are drawn."""
    ports: Sequence[Port] = circuit["outputs"] if output else circuit["inputs"]
    return sorted(ports, key=lambda port: port["at"][0][::-1] if port["at"] else [float("inf")])


def _pair(block: Block, inner: Circuit, title: str) -> None:
    """Sets each lead's `pin` to a port: the one picked, else the one that it is labelled as, else the next in order."""
    free = {choice["pin"]: choice["output"] for choice in block["choices"]}
    left, guesses = list(block["leads"]), {id(lead): lead["pin"] for lead in block["leads"]}
    terminals = COMPONENTS[block["kind"]].by_name if block["kind"] in COMPONENTS else {}

    def said(lead: BlockLead, port: str, rank: int) -> bool:
        guess, fits = guesses[id(lead)], free[port] == lead["output"]
        if rank == 0:
            return lead["picked"] and guess == port
        if rank == 1:
            return bool(namesakes([lead["label"]], [port]))
        if rank == 2:
            clocks = lead["wedge"] or re.fullmatch(CLOCK_NAMES, plain(lead["name"]))
            return fits and bool(namesakes([lead["name"]], [port]) or (clocks and port == inner.get("clock")))
        terminal = terminals.get(guess or "")
        return fits and bool(
            terminal and re.fullmatch(terminal.says, plain(port)) and terminal.inverse == negated(port)
        )

    for rank in range(4):
        for lead in list(left):
            if port := next((port for port in free if said(lead, port, rank)), None):
                if free.pop(port) != lead["output"]:
                    raise _UnusableError(
                        f"It is not clear which way the wire at {port} goes. Pick the pins on the card."
                    )
                lead["pin"], lead["inverted"] = port, lead["inverted"] and (lead["picked"] or not negated(port))
                left = [other for other in left if other is not lead]
    for output in (False, True):
        leads = [lead for lead in left if lead["output"] == output]
        ports = [port for port in free if free[port] == output]
        ports = ports if len(ports) == len(leads) else [port for port in ports if port != inner.get("clock")]
        scattered = len({lead["side"] for lead in leads}) > 1 and (output or not _symmetric(inner))
        if leads and (len(leads) != len(ports) or scattered):
            for lead in leads:
                lead["pin"] = None
            raise _UnusableError(
                f"It is not clear which wire is which port of {title}. Label them, or pick them on the card."
            )
        leads.sort(key=lambda lead: (list(OUTWARDS).index(lead["side"]), lead["along"]))
        for lead, port in zip(leads, ports, strict=False):
            lead["pin"] = port


def _symmetric(circuit: Circuit) -> bool:
    """Whether its outputs depend only on how many inputs are 1, as an adder's do."""
    if circuit["feedback"] or len(circuit["inputs"]) > MOST_TABLE_INPUTS:
        return False
    tables = truth_tables(circuit).values()
    return all(table[row] == table[(1 << row.bit_count()) - 1] for table in tables for row in range(len(table)))
