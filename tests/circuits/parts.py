"""Circuits of placed symbols, written as a list of parts, and random ones with a clock."""

from recognition import recognize
from recognition.domains.circuit import NOTATION
from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.logic.summary import summarise
from recognition.domains.circuit.netlist import GATES


def placed(inputs, parts, outputs, at=0j, prefix=""):
    """`parts` is {name: (kind, {pin: signal})}, where a signal is an input's name, a gate's, or "part.pin"."""
    found = []

    def node(name, kind, place, **more):
        low = at + place
        high = low + NOTATION.by_name[kind].size
        found.append({"id": prefix + name, "kind": kind, "box": [low.real, low.imag, high.real, high.imag], **more})

    def wire(signal, target, pin=None):
        source, _, source_pin = signal.partition(".")
        ends = {"source": prefix + source, "target": prefix + target}
        ends |= {"source_pin": source_pin or "Y"} if source in parts else {}
        found.append({"id": f"{prefix}w{len(found)}", "kind": "wire", **ends, **({"target_pin": pin} if pin else {})})

    for row, name in enumerate(inputs):
        node(name, "pin", 90j * row, text=name)
    for column, (name, (kind, pins)) in enumerate(parts.items(), 1):
        node(name, kind, 200 * column + 37j * column)
        for pin, signal in pins.items():
            wire(signal, name, pin)
    for row, (name, signal) in enumerate(outputs.items()):
        node(f"out{row}", "pin", 200 * (len(parts) + 1) + 90j * row, text=name)
        wire(signal, f"out{row}")
    return found


def built(*circuit):
    return recognize({"domain": "circuit", "strokes": [], "placed": placed(*circuit)})


def netlist(inputs, parts, outputs):
    """The same without tracing, which is much quicker. A pin that starts with ~ has a bubble."""
    gates, blocks, ports = [], [], []
    for number, (name, (kind, pins)) in enumerate(parts.items()):
        if kind not in COMPONENTS:
            gates.append({"symbol": name, "kind": kind, "inputs": list(pins.values()), "output": name})
            continue
        own = {terminal.name: f"{name}.{terminal.name}" for terminal in COMPONENTS[kind].terminals if terminal.output}
        wires = {pin: net for pin, net in own.items() if f"~{pin}" not in pins} | pins
        leads = [
            {"pin": pin.lstrip("~"), "net": net, "output": pin.lstrip("~") in own, "inverted": pin[0] == "~"}
            for pin, net in wires.items()
        ]
        blocks.append({"symbol": name, "kind": kind, "leads": leads, "fault": None, "box": [number] * 4})
    for side in ({name: name for name in inputs}, outputs):
        ports.append(
            [{"name": n, "net": net, "symbols": [f"t{n}"], "at": [[0, 0]], "named": True} for n, net in side.items()]
        )
    nets = [{"id": str(level), "constant": level, "held": False, "wires": []} for level in (0, 1)]
    circuit = {"inputs": ports[0], "outputs": ports[1], "gates": gates, "blocks": blocks, "nets": nets, "spoiled": []}
    meant, problems = summarise(circuit, [])
    diagram = {"id": "d", "domain": "circuit", "type": "logic", "problems": problems, "questions": [], **meant}
    return {"domain": "circuit", "strokes": [], "problems": problems, "diagrams": [diagram], **meant}


def counter(bits=2):
    """A ripple counter of D flip-flops."""
    parts = {f"f{k}": ("d_flip_flop", {"D": f"f{k}.Qn", "clk": f"f{k - 1}.Qn" if k else "clk"}) for k in range(bits)}
    return ["clk"], parts, {f"Q{k}": f"f{k}.Q" for k in range(bits)}


def random_circuit(rng, size=14, inputs=("a", "b", "c")):
    """Every kind of part, with bubbles, both edges, enables, a reset, gated clocks and ripple stages.

    It is free of races by design: the clocks that are not `clk` belong to flip-flops that read only inputs.
    """
    kinds = [*GATES, "buffer", *COMPONENTS]
    chosen = [kinds[index] for index in rng.permutation(max(size, len(kinds)))[:size] % len(kinds)]
    stores = {f"p{k}": kind for k, kind in enumerate(chosen) if "Qn" in getattr(COMPONENTS.get(kind), "by_name", ())}
    signals = [*inputs, *(f"{name}.{pin}" for name, kind in stores.items() for pin in ("Q", "Qn") if "flop" in kind)]
    parts, shown = {"gated": ("and", {"A": "clk", "B": inputs[0]})}, []

    def pick(among):
        return among[rng.integers(len(among))]

    def bubbled(pins):
        return {"~" * int(rng.random() < 0.2) + pin: net for pin, net in pins.items()}

    for name, kind in ((f"p{k}", kind) for k, kind in enumerate(chosen) if f"p{k}" not in stores):
        if kind not in COMPONENTS:
            count = 1 if kind in ("not", "buffer") else rng.integers(2, 4)
            parts[name], made = (kind, {str(k): pick(signals) for k in range(count)}), [name]
        else:
            wired = [t for t in COMPONENTS[kind].terminals if not t.optional or rng.random() < 0.4]
            pins = {t.name: f"{name}.{t.name}" if t.output else pick(signals) for t in wired}
            parts[name], made = (kind, bubbled(pins)), [pins[t.name] for t in wired if t.output]
        signals += made
        shown += made
    earlier = []
    for name, kind in stores.items():
        data = [t.name for t in COMPONENTS[kind].terminals if t.name in "DTJKSR"]
        clock = pick(["clk", "clk", "clk", "gated", *earlier[-1:]])
        among = signals if clock in ("clk", "gated") and "flop" in kind else inputs[1:]
        pins = {pin: pick(among) for pin in data}
        if "R" in pins:
            parts[f"{name}n"] = "not", {"A": pins["S"]}
            parts[f"{name}r"] = "and", {"A": f"{name}n", "B": pins["R"]}
            pins["R"] = f"{name}r"
        if "flop" in kind:
            pins |= bubbled({"en": pick(among)}) if rng.random() < 0.4 else {}
            pins |= {pick(["set", "reset"]): "rst"} if clock == "clk" and rng.random() < 0.4 else {}
            pins |= {"~set": "1"} if "set" not in pins and rng.random() < 0.2 else {}
            pins |= {"~" * int(clock != "gated" and rng.random() < 0.3) + "clk": clock}
            # An edge that a reset causes would come as the inputs change.
            earlier += [f"{name}.{pick(['Q', 'Qn'])}"] * (not pins.keys() & {"set", "reset"})
        else:
            pins["en"] = "clk"
        parts[name] = kind, pins
        shown.append(f"{name}.{pick(['Q', 'Qn'])}")
    return [*inputs, "clk", "rst"], parts, {f"y{k}": net for k, net in enumerate(shown)}
