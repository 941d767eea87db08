"""Figures that are no diagram of ours, though they are made of the same lines, rings and arrows."""

from collections.abc import Callable

import numpy as np

from recognition.ink.plane import Ink, centre_and_size, centred, fractions, turn, unit_vector
from recognition.training.board.pieces import Notes
from recognition.training.board.writing import Writer, paragraph, scribble, title
from recognition.training.compose.chance import log_uniform, pick, scatter, weighted
from recognition.training.compose.extras import doodle


def _rules(writer: Writer, cell: complex, columns: int, rows: int, style: str) -> Ink:
    width, height = cell.real * columns, 1j * cell.imag * rows
    across = {"cross": [1], "inner": range(1, columns), "grid": range(columns + 1), "frame": range(1, columns)}
    down = {"cross": [1], "inner": [1], "grid": range(rows + 1), "frame": range(1, rows)}
    ink = writer.outline("process", (width + height) / 2, width + height) if style == "frame" else []
    for column in across.get(style, []):
        ink += writer.line(column * cell.real, column * cell.real + height + scatter(writer.rng, 0.15))
    for row in down.get(style, []):
        ink += writer.line(1j * row * cell.imag, 1j * row * cell.imag + width + scatter(writer.rng, 0.15))
    return ink


def table(writer: Writer) -> Notes:
    """A truth table or a table of transitions, ruled or not."""
    notes, rng = Notes(), writer.rng
    columns, rows, bits = int(rng.integers(2, 5)), int(rng.integers(2, 7)), rng.random() < 0.4
    cell = complex(rng.uniform(1.4, 2.6) if bits else rng.uniform(2.4, 5), rng.uniform(1.4, 2.5))
    style = weighted(rng, {"none": 4, "cross": 3, "inner": 2, "grid": 2, "frame": 1})
    notes.draw(_rules(writer, cell, columns, rows, style))
    for row in range(rows):
        ink: Ink = []
        for column in range(columns):
            at = complex((column + 0.5) * cell.real, (row + 0.5) * cell.imag) + scatter(rng, 0.13)
            text = pick(rng, "01" if row else "ABCXYS") if bits else writer.token()
            ink += centred(writer.signs(text + writer.token() * (not bits and rng.random() < 0.15)), at)
            if rng.random() < 0.04:
                notes.draw(writer.outline("circle", at, 1.8 + 1.6j))
            elif not column and not bits and rng.random() < 0.12:
                notes.draw(writer.arrow(at - 2.6, at - 1))
        notes.write(ink)
    return notes


def karnaugh_map(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    columns, rows, side = pick(rng, [2, 4, 4]), pick(rng, [2, 2, 4]), rng.uniform(1.6, 2.8)
    notes.draw(_rules(writer, side * (1 + 1j), columns, rows, pick(rng, ["grid", "frame"])))
    notes.draw(writer.line(0, -1.5 - 1.5j))
    notes.write(centred(writer.signs("AB"), -0.1 - 1.7j, 0.7))
    codes, blanks = ["00", "01", "11", "10"], rng.random() < 0.4
    notes.write([s for c in range(columns) for s in centred(writer.signs(codes[c]), (c + 0.5) * side - 0.7j, 0.7)])
    for row in range(rows):
        y = (row + 0.5) * side * 1j
        ink = centred(writer.signs(codes[row]), y - 0.9, 0.7)
        for column in range(columns):
            if (value := pick(rng, "00011X")) != "0" or not blanks:
                ink += centred(writer.signs(value), (column + 0.5) * side + y)
        notes.write(ink)
    for _ in range(int(rng.integers(4))):
        size = pick(rng, [2 + 1j, 1 + 2j, 2 + 2j])
        corner = complex(rng.integers(columns - int(size.real) + 1), rng.integers(rows - int(size.imag) + 1))
        notes.draw(writer.outline("terminator", (corner + size / 2) * side, size * side - 0.3 - 0.3j))
    return notes


def tape(writer: Writer) -> Notes:
    """A row of cells with a head, or a stack."""
    notes, rng = Notes(), writer.rng
    count, side = int(rng.integers(3, 9)), rng.uniform(1.4, 2.4)
    columns, rows = (count, 1) if rng.random() < 0.7 else (1, count)
    notes.draw(_rules(writer, side * (1 + 1j), columns, rows, pick(rng, ["grid", "frame"])))
    cells = [(0.5 + 0.5j + place * (1 if rows == 1 else 1j)) * side for place in range(count)]
    inks = [centred(writer.signs(pick(rng, "ab01x#⊔")), at) for at in cells[: int(rng.integers(1, count + 1))]]
    for ink in [[line for cell in inks for line in cell]] if rows == 1 else inks:
        notes.write(ink)
    if rng.random() < 0.6:
        at, away = pick(rng, cells), 1j if rows == 1 else 1
        notes.draw(writer.arrow(at + away * (side + 1.8), at + away * 0.65 * side))
    return notes


def tree(writer: Writer) -> Notes:
    """A parse tree, or a search tree with its nodes in rings."""
    notes, rng = Notes(), writer.rng
    ringed, pointed = rng.random() < 0.25, rng.random() < 0.15
    drop, spread, clear = log_uniform(rng, 2.8, 6), log_uniform(rng, 2.2, 7), rng.uniform(0.7, 1.1)
    waiting, taken = [(0j, 0)], [0j]
    while waiting and len(taken) < 16:
        at, depth = waiting.pop(pick(rng, [0, -1]))
        ink = writer.words(1) if rng.random() < 0.08 and not ringed else writer.signs(pick(rng, "SSEETABab+*01ε7"))
        notes.write(centred(ink, at))
        if ringed:
            notes.draw(writer.outline("circle", at, 2 * clear * (1 + 1j)))
        count = weighted(rng, {0: depth**2 * 2, 1: 0.7 * bool(depth), 2: 3, 3: 2 * (not ringed)})
        for child in range(count):
            place = (
                at + (child - (count - 1) / 2) * spread * pick(rng, [0.7**depth, 1]) + 1j * drop + scatter(rng, 0.25)
            )
            if min(abs(place - other) for other in taken) > 2:
                way = unit_vector(place - at) * clear
                notes.draw((writer.arrow if pointed and not ringed else writer.line)(at + way, place - way))
                waiting.append((place, depth + 1))
                taken.append(place)
    return notes


def timing(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    ticks, tick, high = int(rng.integers(5, 14)), rng.uniform(1, 2.5), rng.uniform(1, 2)
    signals, lifts = int(rng.integers(2, 5)), pick(rng, [0, 0, 0.15, 0.6])
    for signal in range(signals):
        base = 1j * signal * high * 1.9
        notes.write(centred(writer.signs(pick(rng, ["A", "B", "Q", "D", "Y"]) if signal else "clk"), base - 1.6 - 0.5j))
        edges = np.flatnonzero(rng.random(ticks) < (0.35 if signal else 1)) + 1
        level = int(rng.integers(2))
        corners = [base - 1j * high * level]
        for edge in edges:
            corners += [base + edge * tick - 1j * high * side for side in (level, 1 - level)]
            level = 1 - level
        notes.draw(writer.corners(*corners, base + (ticks + 1) * tick - 1j * high * level, lifts=lifts))
    for mark in range(1, ticks, 2) if rng.random() < 0.3 else []:
        notes.draw(writer.line(mark * tick - 1j * high, mark * tick + 1.9j * high * (signals - 0.7)))
    return notes


def sequence(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    actors, messages = int(rng.integers(2, 5)), int(rng.integers(2, 6))
    names = [writer.words(1) for _ in range(actors)]
    box = complex(max(centre_and_size(name)[1].real for name in names), 1) + rng.uniform(0.8, 3) * (1 + 0.7j)
    apart, step, boxed = box.real * rng.uniform(1.2, 2.6), rng.uniform(2, 4), rng.random() < 0.85
    dashed, length = rng.random() < 0.2, (messages + rng.uniform(0.5, 1.5)) * step
    for actor, name in enumerate(names):
        top = actor * apart + 0.5j * box.imag
        notes.draw(writer.outline("process", actor * apart, box) if boxed else [])
        notes.write(centred(name, actor * apart))
        for start in np.arange(0, length, 1.5) if dashed else [0]:
            notes.draw(writer.line(top + 1j * start, top + 1j * (start + 0.9 if dashed else length)))
    for message in range(messages):
        first = int(rng.integers(actors - 1))
        last, y = min(actors - 1, first + pick(rng, [1, 1, 1, 2])), 1j * (box.imag / 2 + (message + 0.8) * step)
        start, end = (first * apart + y, last * apart + y)[:: pick(rng, [1, -1])]
        notes.draw(writer.arrow(start, end + 1j * step * pick(rng, [0, 0, 0, 0.4])))
        if rng.random() < 0.85:
            notes.write(centred(writer.words(1), (first + 0.5) * apart + y - 0.9j, 0.9))
    return notes


def plot(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    width, height, x = rng.uniform(6, 14), rng.uniform(4, 9), fractions(20)
    for end in (width + 0j, -1j * height):
        notes.draw((writer.arrow if rng.random() < 0.7 else writer.line)(-0.05 * end, end))
        notes.write(centred(writer.signs(pick(rng, "xytnV")), end * 1.12))
    for _ in range(int(rng.integers(1, 3))):
        rise = 0.5 + 0.4 * np.sin(log_uniform(rng, 1.5, 14) * x + rng.uniform(0, 7))
        notes.draw(writer.line(*(0.9 * width * x - 1j * height * rise)))
    return notes


def venn(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    size, nested = rng.uniform(4, 8), rng.random() < 0.4
    for ring in range(3 if nested else pick(rng, [2, 3])):
        at = 0j if nested else 0.3 * size * turn(2.1 * ring)
        notes.draw(writer.outline("circle", at, size * (1.2 + 1j) * (1 + 0.7 * ring * nested)))
        ink = writer.words(1) if nested else writer.signs("ABC"[ring])
        notes.write(centred(ink, -0.35j * size * (ring + 0.7 * bool(ring)) if nested else 1.8 * at, 0.8))
    return notes


def mind_map(writer: Writer) -> Notes:
    """Bare words and formulas with arrows between them."""
    notes, rng = Notes(), writer.rng
    places: list[tuple[complex, complex]] = []
    for _ in range(int(rng.integers(2, 6))):
        ink = writer.row(pick(rng, [1, 1, 2]), 0.5)
        size, at = centre_and_size(ink)[1] / 2 + 0.4 + 0.4j, 0j
        if places:
            (start, other), way = pick(rng, places), turn(pick(rng, [0, 0, 0.5, -0.5, 1.57, 1.57, 1.1, 2.1]))
            leave, arrive = (
                min(s.real / (abs(way.real) + 1e-6), s.imag / (abs(way.imag) + 1e-6)) for s in (other, size)
            )
            at = start + way * (leave + arrive + rng.uniform(1.5, 5))
            if any(abs((at - p).real) < (size + s).real and abs((at - p).imag) < (size + s).imag for p, s in places):
                continue
            notes.draw(writer.arrow(start + way * leave, at - way * arrive, pick(rng, [0, 0, 0.2, -0.3])))
            if rng.random() < 0.25:
                notes.write(
                    centred(writer.signs(writer.token()), (start + way * leave + at - way * arrive) / 2 - 0.8j * way)
                )
        notes.write(centred(ink, at))
        places.append((at, size))
    return notes


def divider(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    end = log_uniform(rng, 8, 35) * pick(rng, [1, 1, 1j])
    bent = [0, end / 2, end / 2 + 0.3j * end, end + 0.3j * end]
    notes.draw(writer.line(0, end) if rng.random() < 0.75 else writer.corners(*bent))
    return notes


def scrawl(writer: Writer) -> Notes:
    """A doodle, a tick, a speck, or a word that was scribbled out."""
    notes, rng = Notes(), writer.rng
    form = weighted(rng, {"doodle": 5, "tick": 1, "speck": 1, "blot": 2})
    if form == "doodle":
        notes.draw([line / writer.pixels for line in doodle(writer.hand, writer.pixels * log_uniform(rng, 2, 7))])
    elif form == "blot":
        notes.write(ink := writer.row(1, 0.5))
        notes.draw(scribble(writer, *centre_and_size(ink)))
    else:
        notes.draw(writer.corners(0, 0.5 + 0.7j, 2 - 1.2j) if form == "tick" else [np.array([0, scatter(rng, 0.04)])])
    return notes


NOTES: dict[Callable[[Writer], Notes], float] = {
    paragraph: 36,
    title: 18,
    table: 9,
    karnaugh_map: 3,
    tape: 3,
    tree: 7,
    timing: 3,
    sequence: 4.5,
    plot: 1.5,
    venn: 1.5,
    mind_map: 5,
    divider: 3,
    scrawl: 5,
}
"""Each kind of note, and how common it is."""
