"""A circuit as one Verilog module: gate primitives, and for each block the statements that its component gives."""

from collections.abc import Mapping

from recognition.domains.circuit.components.component import Component, Signals
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.logic.lowering import drawn_inputs, lowered
from recognition.domains.circuit.netlist import FAMILY, INVERTING, Block, Gate
from recognition.formats.netlists import identifiers, parts_behind_outputs, sound_circuit_of, warning_of
from recognition.formats.reserved_words import VERILOG
from recognition.ink.document import Document

MODULE = "sketch"
_STARTED = "`SKETCH_STARTED"
_PREAMBLE = [
    "// A simulator takes a signal's first value for an edge, which would clock a flip-flop at time 0.",
    "`ifdef SYNTHESIS",
    f"  `define {_STARTED[1:]} 1'b1",
    "`else",
    f"  `define {_STARTED[1:]} ($realtime > 0)",
    "`endif",
    "",
]


def write(result: Document) -> bytes:
    """Ports are in the truth table's order. A name that Verilog would refuse is changed as little as will do."""
    circuit = sound_circuit_of(result)
    inputs, outputs = circuit["inputs"], circuit["outputs"]
    gates, blocks = parts_behind_outputs(circuit)
    gates += [gate for block, component in blocks if not component.verilog for gate in lowered(block)]
    blocks = [(block, component) for block, component in blocks if component.verilog]
    port_nets = [port["net"] for port in (*inputs, *outputs)]
    driven = [gate["output"] for gate in gates]
    driven += [lead["net"] for block, _ in blocks for lead in block["leads"] if lead["output"]]
    has_port = set(port_nets)
    inner = [net for net in driven if net not in has_port]
    wanted = [port["name"] for port in (*inputs, *outputs)] + [f"n{number + 1}" for number in range(len(inner))]
    bits = circuit.get("memory", [])
    names = identifiers(wanted + [f"{bit['name']}_reg" for bit in bits], VERILOG)
    registers = dict(zip((bit["symbol"] for bit in bits), names[len(wanted) :], strict=True))

    signal = {net["id"]: f"1'b{net['constant']}" for net in circuit["nets"] if "constant" in net}
    copies = []
    for net, name in zip(port_nets + inner, names, strict=False):
        if signal.setdefault(net, name) != name:
            copies.append(f"assign {name} = {signal[net]};")
    body = [f"wire {signal[net]};" for net in inner] + [_gate(gate, signal) for gate in gates]
    for block, component in blocks:
        body += ["", *_block(block, component, signal, registers.get(block["symbol"], ""), {p["net"] for p in inputs})]
    directions = ["input"] * len(inputs) + ["output"] * len(outputs)
    ports = ",\n".join(f"  {direction} wire {name}" for direction, name in zip(directions, names, strict=False))
    lines = [f"// {warning}"] if (warning := warning_of(result)) else []
    lines += _PREAMBLE * any(_STARTED in line for line in body)
    lines += [f"module {MODULE} (", ports, ");", *(f"  {line}".rstrip() for line in body + copies), "endmodule", ""]
    return "\n".join(lines).encode()


def _gate(gate: Gate, signal: Mapping[str, str]) -> str:
    primitive = FAMILIES[FAMILY[gate["kind"]]].verilog[gate["kind"] in INVERTING]
    return f"{primitive} ({', '.join(signal[net] for net in (gate['output'], *gate['inputs']))});"


def _block(block: Block, component: Component, signal: Mapping[str, str], register: str, inputs: set[str]) -> list[str]:
    assert component.verilog
    drawn, inverted = drawn_inputs(block), {lead["pin"] for lead in block["leads"] if lead["inverted"]}
    pins = {pin: "~" * (pin in inverted) + signal[net] for pin, net in drawn.items()}
    straight = drawn.get("clk") in inputs and "clk" not in inverted
    form = component.verilog(Signals(pins, register, None if straight else _STARTED))
    lines = [f"// {component.title}", *form.statements]
    for lead in (lead for lead in block["leads"] if lead["output"]):
        value = form.outputs[lead["pin"] or ""]
        lines.append(f"assign {signal[lead['net']]} = {f'~({value})' if lead['inverted'] else value};")
    return lines
