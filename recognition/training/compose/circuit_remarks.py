"""What students add to a circuit: gates' names, overbars and scribbled dots. It suits real drawings too."""

import numpy as np

from recognition.domains.circuit.netlist import GATES, WIRE
from recognition.ink.document import TEXT, Document, Symbol
from recognition.ink.geometry import stroke_of
from recognition.ink.plane import Ink, Line, centre_and_size, centred, fractions, line_of, resampled, to_points, turn
from recognition.training.compose.chance import pick, scatter, weighted
from recognition.training.compose.hand import Hand

_WIRE_NAMES = ("n1", "n2", "X", "Y1", "AB", "A+B", "w", "0", "1", "0→1", "P", "G", "AC")


def overbar(hand: Hand, ink: Ink) -> Line:
    (middle, size), rng = centre_and_size(ink), hand.rng
    height = middle - 1j * size.imag * rng.uniform(0.6, 0.95)
    half = max(size.real, 0.5 * size.imag) * rng.uniform(0.4, 0.7, 2)
    return hand.line(height + half * [-1, 1] * turn(rng.normal(0, 0.07)))


def scribbled_dot(rng: np.random.Generator, radius: float) -> Line:
    steps = fractions(30)
    if rng.random() < 0.5:
        return radius * (1 - rng.uniform(0.3, 1) * steps) * np.exp(2j * np.pi * rng.uniform(2, 4.5) * steps)
    zigzag = 2 * steps - 1 + 1j * np.sin(np.pi * rng.uniform(4, 9) * steps) * np.sin(np.pi * (0.15 + 0.7 * steps))
    return radius * zigzag * turn(rng.uniform(0, 7))


def with_remarks(document: Document, hand: Hand) -> Document:
    """A copy of a labelled circuit with more ink, which comes straight after what it is about or at the end."""
    rng, lines = hand.rng, [line_of(stroke) for stroke in document["strokes"]]
    symbols: list[Symbol] = [{**s, "strokes": list(s["strokes"])} for s in document["symbols"] if s["strokes"]]
    inks = {symbol["id"]: [lines[row] for row in symbol["strokes"]] for symbol in symbols}
    if not (gates := [symbol for symbol in symbols if symbol["kind"] in GATES]):
        return document
    size = float(np.median([centre_and_size(inks[gate["id"]])[1].imag for gate in gates]))
    dots = np.concatenate([resampled(line, 30) for line in lines])
    times, late = list(map(float, range(len(lines)))), len(lines) * (rng.random() < 0.4)

    def add(ink: Ink, about: Symbol, kind: str | None) -> None:
        rows = list(range(len(lines), len(lines) + len(ink)))
        times.extend([max(about["strokes"]) + 0.5 + late * bool(kind)] * len(ink))
        lines.extend(ink)
        if kind:
            symbols.append({"id": f"r{rows[0]}", "kind": kind, "strokes": rows})
        else:
            about["strokes"] += rows

    def is_clear(ink: Ink) -> bool:
        middle, room = centre_and_size(ink)
        return not ((abs((dots - middle).real) < 0.6 * room.real) & (abs((dots - middle).imag) < 0.6 * room.imag)).any()

    where, case = weighted(rng, {"inside": 3, "beside": 3, "": 3}), pick(rng, (str.upper, str.lower))
    barred, dotted, named = (weighted(rng, {0.0: 1, chance: 1}) for chance in (0.45, 0.3, 0.15))
    for symbol in list(symbols):
        middle, room = centre_and_size(ink := inks[symbol["id"]])
        if symbol["kind"] in GATES and where and rng.random() < 0.85:
            name = hand.write(case(symbol["kind"]) if rng.random() < 0.8 else f"G{rng.integers(9)}", 30)
            written = centre_and_size(name)[1]
            if where == "inside" and symbol["kind"] != "not":
                scale = min(rng.uniform(0.4, 0.7) * room.real / written.real, 0.4 * room.imag / written.imag)
                add(centred(name, middle + scatter(rng, 0.04 * size), scale), symbol, TEXT)
                continue
            scale = size * rng.uniform(0.22, 0.45) / written.imag
            rise = room.imag / 2 + scale * written.imag * rng.uniform(0.65, 1.1)
            if is_clear(name := centred(name, middle + 1j * rise * pick(rng, (-1, 1)), scale)):
                add(name, symbol, TEXT)
        elif symbol["kind"] == TEXT and room.real < 2 * room.imag and rng.random() < barred:
            add([overbar(hand, ink)], symbol, None)
        elif symbol["kind"] == WIRE and rng.random() < named:
            name = centred(hand.write(pick(rng, _WIRE_NAMES), 30), scale=size * rng.uniform(0.25, 0.5) / 30)
            above = resampled(ink[0], 3)[1] - 1j * centre_and_size(name)[1].imag * rng.uniform(0.7, 1.1)
            if is_clear(name := centred(name, above)):
                add(name, symbol, TEXT)
        elif symbol["kind"] == WIRE and rng.random() < dotted:
            others = [resampled(inks[s["id"]][0], 40) for s in symbols if s["kind"] == WIRE and s["id"] in inks]
            if sum(abs(other - ink[0][0]).min() < 0.1 * size for other in others) > 1:
                add([scribbled_dot(rng, size * rng.uniform(0.04, 0.11)) + ink[0][0]], symbol, WIRE)
    order = np.argsort(times, kind="stable")
    places = np.argsort(order).tolist()
    for symbol in symbols:
        symbol["strokes"] = sorted(places[row] for row in symbol["strokes"])
    return {**document, "strokes": [stroke_of(to_points(lines[row])) for row in order], "symbols": symbols}
