"""A circuit as one Verilog module of gate primitives."""

import re

from recognition.domains.circuit.logic.evaluation import stages, upstream
from recognition.domains.circuit.netlist import BUBBLE
from recognition.formats.netlists import identifiers, sound_circuit_of
from recognition.ink.document import Document

MODULE = "sketch"

# The reserved words of Verilog, then those that SystemVerilog adds, since many tools read both alike.
_RESERVED = """
always and assign automatic begin buf bufif0 bufif1 case casex casez cell cmos config deassign default defparam design
disable edge else end endcase endconfig endfunction endgenerate endmodule endprimitive endspecify endtable endtask
event for force forever fork function generate genvar highz0 highz1 if ifnone incdir include initial inout input
instance integer join large liblist library localparam macromodule medium module nand negedge nmos nor
noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1 pulldown pullup
pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat rnmos rpmos rtran rtranif0 rtranif1
scalared showcancelled signed small specify specparam strong0 strong1 supply0 supply1 table task time tran tranif0
tranif1 tri tri0 tri1 triand trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor xnor xor

alias assert assume before bind bins bit bool break byte checker class clocking const constraint context continue cover
cross dist do enum expect export extends extern final foreach global iff implies import inside int interface
intersect let local logic longint matches modport new null package packed priority program property protected pure rand
ref restrict return sequence shortint soft solve static string strong struct super tagged this type typedef union
unique until var virtual void weak wildcard with within wreal
"""


def write(result: Document) -> bytes:
    """Ports are in the truth table's order. A name that Verilog would refuse is changed as little as will do."""
    circuit = sound_circuit_of(result)
    inputs, outputs = circuit["inputs"], circuit["outputs"]
    needed = upstream([port["net"] for port in outputs], circuit["gates"])
    gates = [gate for stage in stages(circuit["gates"]) for gate in stage if gate["output"] in needed]
    port_nets = [port["net"] for port in (*inputs, *outputs)]
    has_port = set(port_nets)
    inner = [gate["output"] for gate in gates if gate["output"] not in has_port]
    wanted = [port["name"] for port in (*inputs, *outputs)] + [f"n{number + 1}" for number in range(len(inner))]
    names = identifiers(wanted, set(re.findall(r"\w+", _RESERVED)))

    signal = {net["id"]: f"1'b{net['constant']}" for net in circuit["nets"] if "constant" in net}
    copies = []
    for net, name in zip(port_nets + inner, names, strict=True):
        if signal.setdefault(net, name) != name:
            copies.append(f"  assign {name} = {signal[net]};")
    directions = ["input"] * len(inputs) + ["output"] * len(outputs)
    ports = ",\n".join(f"  {direction} wire {name}" for direction, name in zip(directions, names, strict=False))
    lines = [f"module {MODULE} (", ports, ");", *(f"  wire {signal[net]};" for net in inner)]
    for gate in gates:
        terminals = ", ".join(signal[net] for net in (gate["output"], *gate["inputs"]))
        lines.append(f"  {'not' if gate['kind'] == BUBBLE else gate['kind']} ({terminals});")
    return "\n".join([*lines, *copies, "endmodule", ""]).encode()
