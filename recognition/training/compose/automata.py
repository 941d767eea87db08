"""Draws automata. No real ones can be trained on, so every habit here is varied widely."""

from dataclasses import dataclass, field, replace

import numpy as np

from recognition.ink.document import TEXT, Document
from recognition.ink.plane import Ink, Line, centre_and_size, centred, fractions, resampled, turn, unit_vector
from recognition.training.compose.arrows import arrow, beside
from recognition.training.compose.automaton_style import RADIUS, Style
from recognition.training.compose.chance import happens, log_uniform, pick, scatter, weighted
from recognition.training.compose.extras import add_extras, touch_up
from recognition.training.compose.hand import SUBSCRIPT, Hand, Source
from recognition.training.compose.machine_labels import relabelled
from recognition.training.compose.machines import Machine, State, random_machine
from recognition.training.compose.order import Habits, drawing_order
from recognition.training.compose.page import Mark, Page, random_thinning


@dataclass(eq=False)
class _Circle:
    mark: Mark
    at: complex
    rim: Line
    """Points of the outer ring, from the centre."""
    taken: list[complex] = field(default_factory=list)
    """Directions in which arrows already meet it."""

    def radius(self, direction: complex) -> float:
        return float(abs(self.rim[np.argmax((self.rim / direction).real / abs(self.rim))]))


class _Drawing:
    def __init__(self, machine: Machine, hand: Hand, style: Style) -> None:
        self.machine, self.hand, self.style, self.rng = machine, hand, style, hand.rng
        self.page = Page("automaton", hand)
        names = [self._name(state.name) if state.name and not style.names_outside else [] for state in machine.states]
        sizes = [self._size(state, name) for state, name in zip(machine.states, names, strict=True)]
        places = [state.at for state in machine.states]
        least = (0.7 + 0.7 * style.label_height) * RADIUS
        clear = [
            (max(sizes[i].real, sizes[i].imag) / 2 + max(sizes[j].real, sizes[j].imag) / 2 + least) / abs(a - b)
            for i, a in enumerate(places)
            for j, b in enumerate(places[:i])
        ]
        spacing = max([style.spacing * RADIUS, *clear])
        self.circles = [
            self._state(state, state.at * spacing, size, name)
            for state, size, name in zip(machine.states, sizes, names, strict=True)
        ]

    def _name(self, name: str) -> Ink:
        """A Moore state's output under its name may have a bar over it."""
        ink = self.hand.write(name, self.style.name_height * RADIUS * (0.7 if "\n" in name else 1), name == "0")
        if "\n" in name and self.rng.random() < 0.6:
            half = centre_and_size(ink)[1].real / 2 + self.rng.uniform(2, 18)
            ink.insert(len(ink) - 1, self.hand.line(np.array([-half, half + 0j])))
        return ink

    def _size(self, state: State, name: Ink) -> complex:
        size = 2 * RADIUS * np.exp(self.rng.normal(0, self.style.uneven))
        width, height = size * self.style.oval * np.exp(self.rng.normal(0, self.style.uneven / 2)), size
        grown = 1 / self.style.inner if state.final else 1
        if name:
            needs = centre_and_size(name)[1] * self.rng.uniform(1.1, 1.45) * grown
            width, height = max(width, needs.real), max(height, needs.imag, 0.42 * needs.real)
        return complex(width, height) * (grown if self.rng.random() < 0.4 * self.style.whim else 1)

    def _state(self, state: State, at: complex, size: complex, name: Ink) -> _Circle:
        rng, hand = self.rng, self.hand
        rings = [hand.outline("circle", size)]
        rim = np.concatenate([resampled(line, 40) for line in rings[0]])
        if len(rings[0]) == 1 and rng.random() < 0.06 * self.style.whim:
            rings = [[rim[:21], rim[:19:-1] + scatter(rng, 1)]]
        if state.final:
            inset = (1 - self.style.inner) * size.imag * rng.uniform(0.8, 1.2)
            if not name and happens(rng, self.style.haste**0.3):
                # With no name to hold, the inner ring may be as small as a letter.
                inset = size.imag * rng.uniform(0.25, 0.68)
            drift = scatter(rng, (0.08 * hand.mess + 0.08 * self.style.haste) * inset)
            rings.append([line + drift for line in hand.outline("circle", size - inset * (1 + 1j))])
            if rng.random() < 0.5:
                rings.reverse()
        ink = [line + at for ring in rings for line in ring]
        mark = Mark("final_state" if state.final else "state", ink, afterthoughts=len(rings[-1]) * state.final)
        if state.final and rng.random() < 0.06 * self.style.whim:
            mark.ink, mark.afterthoughts = [np.concatenate(ink)] if len(ink) == 2 else ink, 0
        self.page.add(mark)
        if name:
            ink = centred(name, at + scatter(rng, 2.2 * hand.mess))
            self.page.add(Mark(TEXT, ink, text=state.name.replace(SUBSCRIPT, ""), owner=mark))
        return _Circle(mark, at, rim)

    def _gap(self) -> float:
        return RADIUS * min(0.95, self.style.gap * self.rng.exponential() + self.rng.normal(0, 0.035 * self.hand.mess))

    def _curve(self, source: _Circle, target: _Circle, bend: float, aside: float) -> Line:
        """Bulges to the traveller's left for a positive `bend`. `aside` moves both ends round their states."""
        rng = self.rng
        chord = unit_vector(target.at - source.at)
        out, back = (aside + 0.75 * bend + rng.normal(0, 0.1 * self.hand.mess) for _ in range(2))
        leave, arrive = chord * turn(-out), -chord * turn(back)
        start, end = source.at + leave * source.radius(leave), target.at + arrive * target.radius(arrive)
        most = 0.22 * abs(end - start)
        start, end = start + leave * min(most, 0.7 * self._gap()), end + arrive * min(most, self._gap())
        handle = (end - start) / (3 * np.cos(bend / 2) ** 2)
        lopsided = rng.normal(0, 0.2 * self.hand.mess) * bend
        first, second = start + handle * turn(-bend - lopsided), end - handle * turn(bend - lopsided)
        t = fractions(20)
        return (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end

    def _route(self, pair: tuple[int, int], bends: dict[tuple[int, int], float]) -> Line:
        """The first of several curves that clears the other states and does not run along another arrow."""
        rng, style = self.rng, self.style
        source, target = self.circles[pair[0]], self.circles[pair[1]]
        side = -1 if rng.random() < 0.5 * style.whim else 1
        bend, aside = side * style.bend * rng.uniform(0.8, 1.2), 0.0
        if pair[::-1] in self.machine.transitions:
            side = int(np.sign(bends.get(pair[::-1], side)))
            bend = side * abs(bend)
            if rng.random() < 0.35 * style.whim:
                bend, aside = 0.05 * side, side * rng.uniform(0.2, 0.45)
        elif rng.random() >= style.curvy:
            bend = side * 0.01
        others = [circle for circle in self.circles if circle not in (source, target)]
        centres = np.array([circle.at for circle in others])
        radii = np.array([abs(circle.rim).max() for circle in others])
        drawn = [mark.path[2:-2] for mark in self.page.marks if mark.path is not None]
        offers: list[tuple[float, int, float, Line]] = []
        for attempt in (bend, *(side * b for b in (0.5, -0.5, 0.8, -0.8, 1.15, -1.15, 1.5, -1.5))):
            path = self._curve(source, target, attempt, aside)
            cost = 10 * float(np.maximum(radii + 12 - abs(path[:, None] - centres), 0).sum())
            if drawn:
                cost += max(0, int((abs(path[:, None] - np.concatenate(drawn)).min(axis=1) < 14).sum()) - 4)
            offers.append((cost, len(offers), attempt, path))
            if not cost:
                break
        _, _, bends[pair], path = min(offers)
        source.taken.append(unit_vector(path[0] - source.at))
        target.taken.append(unit_vector(path[-1] - target.at))
        return path

    def _free_side(self, circle: _Circle, favourite: complex, reach: float) -> complex:
        """A direction from a state in which there is room for something `reach` long."""
        scores = {}
        for eighth in range(8):
            side = turn(np.pi / 4 * eighth)
            apart = min([1.2, *(abs(side - taken) for taken in circle.taken)])
            room = self.page.room(circle.at + side * (circle.radius(side) + 0.7 * reach), 0j, but=circle.mark)
            liking = 0.25 * (side / favourite).real - 0.12 * (eighth % 2) + self.style.whim * self.rng.random() * 0.7
            scores[side] = 2 * apart + 2 * min(room / reach, 0.8) + liking
        side = max(scores, key=scores.__getitem__) * turn(self.rng.normal(0, 0.1 * self.hand.mess))
        circle.taken += [side * turn(0.3), side * turn(-0.3)]
        return side

    def _loop(self, circle: _Circle) -> Line:
        rng = self.rng
        width = self.style.loop * RADIUS * rng.uniform(0.85, 1.15)
        height = width * (0.95 + self.style.whim * rng.uniform(-0.35, 0.55))
        if happens(rng, 0.4 * self.style.haste):
            width, height = (RADIUS * rng.uniform(0.8, 2.1) * rng.uniform(0.85, 1.15, 2)).tolist()
        side = self._free_side(circle, -1j, height)
        sweep = rng.uniform(1.9, 2.9) if self.style.whim else 2.45
        angles = sweep * (2 * fractions(24) - 1) * (1 if rng.random() < 0.6 else -1)
        rise = (np.cos(angles) - np.cos(sweep)) / (1 - np.cos(sweep))
        across = width / 2 * np.sin(angles) * (1 - rng.uniform(0, 0.4) * self.style.whim * (1 - rise))
        across += rise * height * rng.normal(0, 0.1 * self.hand.mess)
        rim = circle.rim / side
        rim = rim[rim.real > 0.5 * rim.real.max()]
        feet = [rim[np.argmin(abs(rim.imag - across[end]))].real + min(self._gap(), 0.5 * RADIUS) for end in (0, -1)]
        return circle.at + side * (feet[0] + (feet[1] - feet[0]) * fractions(24) + rise * height + 1j * across)

    def _entry(self, circle: _Circle) -> Line:
        rng = self.rng
        length = RADIUS * (log_uniform(rng, 0.7, 3.2) if self.style.whim else 1.4)
        side = self._free_side(circle, -1 if rng.random() > 0.4 * self.style.whim else turn(rng.uniform(0, 7)), length)
        tip = circle.at + side * (circle.radius(side) + min(self._gap(), 0.6 * RADIUS))
        bulge = rng.normal(0, 0.2) * (rng.random() < 0.3 * self.style.whim)
        steps = fractions(8)
        return tip + side * length * (1 - steps + 1j * bulge * np.sin(np.pi * steps))

    def _label(self, mark: Mark, text: str) -> None:
        rng, style, path = self.rng, self.style, mark.path
        assert path is not None
        chord = unit_vector(path[-1] - path[0])
        bulge = ((path[len(path) // 2] - path[0]) / chord).imag
        curved = abs(bulge) > 0.08 * abs(path[-1] - path[0])
        side = (-1 if bulge > 0 else 1) if curved else (1 if (chord * (1 - 0.3j)).real > 0 else -1)
        loop = mark.source is mark.target
        places = []
        for attempt in range(8):
            flip = not loop and (attempt in (2, 4, 6) or rng.random() < (0.12 if curved else 0.4) * style.whim)
            stray = 0.02 + 0.13 * style.whim + 0.03 * attempt
            places.append(beside(path, float(np.clip(rng.normal(0.5, stray), 0.12, 0.88)), -side if flip else side))
        ink = self.hand.write(text, style.label_height * RADIUS * np.exp(rng.normal(0, 0.1 * self.hand.mess)))
        gap = style.label_gap * RADIUS * rng.uniform(0.7, 1.4)
        if happens(rng, 0.4 * style.haste):
            gap = RADIUS * rng.uniform(-0.1, 0.8)
        self.page.label(mark, text, ink, places, gap)

    def _name_outside(self, circle: _Circle, name: str) -> None:
        ink = self.hand.write(name, self.style.name_height * RADIUS)
        sides = [side * turn(self.rng.normal(0, 0.3)) for side in (1j, 1j, -1j, 1j, -1j, 1, -1)]
        places = [(circle.at + side * circle.radius(side), side) for side in sides]
        self.page.label(circle.mark, name.replace(SUBSCRIPT, ""), ink, places, RADIUS * self.rng.uniform(0.1, 0.35))

    def finish(self) -> Page:
        labels: list[tuple[Mark, str]] = []

        def join(path: Line, source: _Circle | None, target: _Circle, text: str) -> None:
            lines = replace(self.style.arrows, two_headed=0) if source is target else self.style.arrows
            if not source and happens(self.rng, 0.08 * self.style.haste):
                lines = replace(lines, headless=1)
            mark = arrow(self.hand, lines, [self.hand.line(path)], source.mark if source else None, target.mark)
            labels.append((self.page.add(mark), text))

        bends: dict[tuple[int, int], float] = {}
        transitions, circles = self.machine.transitions, self.circles
        for source, target in sorted(transitions, key=lambda pair: abs(circles[pair[0]].at - circles[pair[1]].at)):
            if source != target:
                path = self._route((source, target), bends)
                join(path, circles[source], circles[target], transitions[source, target])
        for place, (state, circle) in enumerate(zip(self.machine.states, circles, strict=True)):
            if state.initial:
                named = self.rng.random() < 0.25 * self.style.whim + 0.2 * self.style.haste
                join(self._entry(circle), None, circle, pick(self.rng, ("start", "Start", "in")) * named)
            if (place, place) in transitions:
                join(self._loop(circle), circle, circle, transitions[place, place])
        for mark, text in labels:
            if text:
                self._label(mark, text)
        for state, circle in zip(self.machine.states, circles, strict=True):
            if state.name and self.style.names_outside:
                self._name_outside(circle, state.name)
        return self.page


def draw(machine: Machine, hand: Hand, style: Style) -> Page:
    return _Drawing(machine, hand, style).finish()


def compose(source: Source, rng: np.random.Generator, *, wide: bool = False) -> Document:
    """A random finite automaton with its truth. A `wide` one is a machine of any type, drawn as in quick notes."""
    style, machine, hand = Style.random(rng), random_machine(rng), source.hand(rng)
    if wide:
        machine = relabelled(machine, rng)
        style = style.widened(rng, machine)
        hand.overshoot, hand.round_zeros = weighted(rng, {0.0: 2, 1.0: 2, 2.4: 1}), rng.random() < 0.4
        hand.letter_width *= rng.uniform(0.9, 1.35)
    page = draw(machine, hand, style)
    for mark in page.marks:
        if mark.kind != TEXT and rng.random() < 0.012 + 0.03 * style.haste:
            touch_up(mark, page.hand)
    add_extras(page, style.label_height * RADIUS, 0.15 if wide else 0.05)
    return page.document(drawing_order(page.marks, Habits.random(rng, nodes_first=0.45), rng), random_thinning(rng))
