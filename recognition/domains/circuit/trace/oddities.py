"""What a person would notice although it is no problem. Each weighs against a reading, and most are asked about."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from recognition.domains.circuit.netlist import FAMILY, INVERTING, Gate
from recognition.domains.circuit.trace import names
from recognition.domains.circuit.trace.candidates import name_gaps
from recognition.domains.circuit.trace.junctions import junction
from recognition.domains.circuit.trace.reading import Traced
from recognition.domains.doubt.trials import MOST_ANSWERS
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.ink.corrections import correction
from recognition.ink.document import Answer, Logic, Question

NOTICED = 2.0
"""Nats for each thing that is asked about."""
IDLE_INPUT = 1.0
"""Nats for an input that changes no output. Exercises have such inputs, so it only sways other doubts."""
BY_AN_END = 1.3
"""In gate sizes: a name this near a wire's end may have been meant for it."""
CLEARLY = 0.5
"""The reader's confidence at which a stray label is surely a name."""
SURE_NAME = 0.6
"""The probability that a port's name needs, case aside, where another would change nothing but the name."""
AS_DRAWN = "as_drawn"
"""The detail by which a user says that a gate's odd inputs are meant."""


def noticed(traced: Traced) -> list[Question]:
    return [*_odd_inputs(traced), *_miscalled(traced), *_idle_names(traced)]


def oddity(questions: list[Question], logic: Logic | None) -> float:
    if not logic:
        return NOTICED * len(questions)
    shape = (len(logic["outputs"]), *[2] * len(logic["inputs"]))
    cubes = np.frombuffer("".join(logic["outputs"].values()).encode(), np.uint8).reshape(shape)
    return NOTICED * len(questions) + IDLE_INPUT * sum(not np.diff(cubes, axis=k).any() for k in range(1, len(shape)))


def _odd_inputs(traced: Traced) -> Iterator[Question]:
    """A gate that is fed twice by one signal, or by a signal and its inverse."""
    circuit, layout = traced.circuit, traced.layout
    inverters = {g["output"]: g for g in circuit["gates"] if FAMILY[g["kind"]] == "not" and g["inputs"]}
    called = {port["net"]: port["name"] for port in (*circuit["outputs"], *circuit["inputs"]) if port["named"]}

    def source(net: str) -> tuple[str, bool]:
        inverse, seen = False, set()
        while net in inverters and net not in seen:
            seen.add(net)
            net, inverse = inverters[net]["inputs"][0], inverse != (inverters[net]["kind"] in INVERTING)
        return net, inverse

    def exact(gate: Gate) -> bool:
        symbol = layout.symbols[gate["symbol"]]
        return "placed" in symbol or bool(symbol.get("details", {}).get(AS_DRAWN))

    for gate in (gate for gate in circuit["gates"] if len(gate["inputs"]) > 1 and not exact(gate)):
        sources = sorted(map(source, gate["inputs"]))
        tied = gate["kind"] in ("nand", "nor") and len(set(sources)) == 1
        twins = next(((a, b) for a, b in pairwise(sources) if a[0] == b[0]), None)
        if twins and not tied and twins[0][0] not in circuit["spoiled"]:
            signal, symbol = called.get(twins[0][0], "one signal"), layout.symbols[gate["symbol"]]
            fed = f"{signal} twice" if twins[0] == twins[1] else f"both {signal} and its inverse"
            meant = correction("detail", names_of(layout.sketch, symbol), name=AS_DRAWN, value=True)
            message = f"This {gate['kind'].upper()} gate gets {fed}. Is that meant? If not, mend its wires or names."
            yield question(layout.sketch, message, [symbol], [answer("Yes, as drawn", 0.5, meant)])


def _miscalled(traced: Traced) -> Iterator[Question]:
    """The word AND written in an OR."""
    layout = traced.layout
    for caption in layout.captions:
        gates = [layout.symbols[gate.symbol["id"]] for gate in caption.gates]
        if caption.kind and all(gate["kind"] != caption.kind for gate in gates) and not gates[0].get("corrected"):
            drawn, said, strokes = gates[0]["kind"], caption.kind, names_of(layout.sketch, gates[0])
            chances = (drawn, 1 - caption.chance / 2), (said, caption.chance / 2)
            answers = [answer(kind.upper(), p, correction("symbol", strokes, kind=kind)) for kind, p in chances]
            message = f"This is drawn as {drawn.upper()} but labelled {said.upper()}. Which is it?"
            yield question(layout.sketch, message, [gates[0], caption.label], answers)


def _idle_names(traced: Traced) -> Iterator[Question]:
    """A name near a wire's end that names nothing, though it is the name of nothing else."""
    circuit, layout, ends = traced.circuit, traced.layout, traced.layout.ends
    ports = [*circuit["inputs"], *circuit["outputs"]]
    used = {symbol for port in ports for symbol in port["symbols"]}
    known = {port["name"].casefold() for port in ports}
    inputs = {port["net"] for port in circuit["inputs"]}
    at_gates = {link.end for link in traced.way.links if link.to in ("input", "output")}
    for tag in layout.tags:
        if not tag.label or not tag.label["strokes"] or tag.end is not None or tag.label["id"] in used or tag.pin:
            continue
        plain = (names.complemented(tag.written) or tag.written).casefold()
        lettered = tag.namelike and (len(plain) == 1 or plain[1:].isdigit()) and plain not in "ilo"
        # A numbered name beside a wire that has one is a pin's, as A1 and A2 on the branches of A.
        lettered &= not (len(plain) > 1 and plain[0] in known)
        if not lettered or plain in known or tag.chosen_owner or names.sureness(tag, tag.written) < CLEARLY:
            continue
        places, headings = ends.places[: ends.first_tip], ends.headings[: ends.first_tip]
        gaps = name_gaps(places, headings, np.array([tag.low]), np.array([tag.high]))[0]
        near = [end for end in np.argsort(gaps)[:3].tolist() if gaps[end] < BY_AN_END and end not in at_gates]
        # Only an input that was missed changes a table.
        if near := [end for end in near if traced.wiring.net(end // 2) in inputs]:
            wire, unit = layout.symbols[layout.symbol_of(near[0] // 2)], layout.frame.unit
            joined = junction(layout.sketch, [(wire, places[near[0]] * unit), (tag.label, tag.centre * unit)], True)
            answers: list[Answer] = [
                answer("Nothing", 0.6, correction("owner", names_of(layout.sketch, tag.label), owner=[])),
                answer("The nearest wire", 0.4, joined),
            ]
            yield question(layout.sketch, f"What does “{tag.written}” name?", [tag.label], answers)


def unsure_names(traced: Traced) -> Iterator[Question]:
    """A port's name that may well be another, or one that would change the logic and is too unsure to be used."""
    sketch, circuit = traced.layout.sketch, traced.circuit
    ports = {symbol for port in (*circuit["inputs"], *circuit["outputs"]) for symbol in port["symbols"]}
    for tag in traced.layout.tags:
        if not tag.label or tag.end is None or tag.text is not None or names.typed(tag):
            continue
        readings = tag.label.get("readings", [])
        alike = sum(r["confidence"] for r in readings if r["text"].casefold() == tag.key)
        if tag.unread or (readings and tag.label["id"] in ports and alike < SURE_NAME):
            strokes = names_of(sketch, tag.label)
            answers = [
                answer(r["text"], r["confidence"], correction("text", strokes, text=r["text"])) for r in readings
            ]
            yield {
                **question(sketch, "What does this name say?", [tag.label], answers),
                "answers": answers[:MOST_ANSWERS],
            }
