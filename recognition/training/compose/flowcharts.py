"""Draws flowcharts, in layouts that no corpus has."""

from dataclasses import replace

import numpy as np

from recognition.ink.boxes import Rect
from recognition.ink.document import TEXT, Document
from recognition.ink.plane import Ink, Line, centre_and_size, centred, resampled, travelled, unit_vector
from recognition.training.compose import wording
from recognition.training.compose.arrows import arrow, beside, headed
from recognition.training.compose.chance import happens, pick, scatter, weighted
from recognition.training.compose.charts import Chart, Link, Node, random_chart, route
from recognition.training.compose.extras import add_extras, touch_up
from recognition.training.compose.flowchart_style import Style
from recognition.training.compose.hand import Hand, Source
from recognition.training.compose.order import Habits, drawing_order
from recognition.training.compose.outlines import RARE_KINDS, frame, outline, rounded
from recognition.training.compose.page import Mark, Page, random_thinning


def _size(kind: str, label: Ink, style: Style, rng: np.random.Generator) -> complex:
    text = centre_and_size(label)[1] if label else complex(rng.uniform(40, 130), rng.uniform(20, 45))
    width, height = (side + 2 * style.padding * rng.uniform(0.8, 1.25) for side in (text.real, text.imag))
    if kind == "connection":
        return (max(width, height) if label else rng.uniform(22, 50)) * complex(rng.uniform(0.9, 1.1), 1)
    if kind == "decision":
        width = text.real * rng.uniform(1.15, 1.5) + 2 * style.padding + text.imag
        return complex(width, max(height * rng.uniform(1.3, 1.8), width * rng.uniform(0.35, 0.75)))
    if kind == "terminator":
        return complex(max(1.15 * width, (1.3 if label else 1.7) * height), height)
    if kind == "database":
        return complex(width, max(1.7 * height, width * rng.uniform(0.6, 1.4)))
    if kind in RARE_KINDS:
        more = {"document": 0.35j, "subroutine": 0.5, "preparation": 0.8}[kind]
        return complex(max(width, 1.1 * height), height) + more * height
    return complex(max(width, 0.9 * height) + (0.8 * height if kind == "data" else 0), height)


def _axis(sizes: dict[int, float], lane: float, wide: set[int], rng: np.random.Generator) -> dict[int, float]:
    """The middle of each column or row, given the sizes of those with nodes. `wide` lanes hold a label."""
    middles, edge = {}, 0.0
    for index in range(min(sizes) - 1, max(sizes) + 2):
        size = sizes.get(index, max(lane * rng.uniform(0.8, 1.25), 55 * (index in wide)) if index % 2 else 20)
        middles[index] = edge + size / 2
        edge += size
    return middles


def _port(mark: Mark, direction: complex, slide: float) -> complex:
    """Where an arrow meets a node's side, `slide` from the side's middle. Diamonds are met at a corner."""
    middle, size = centre_and_size(mark.ink)
    rim = (np.concatenate([resampled(line, 96 // len(mark.ink) + 8) for line in mark.ink]) - middle) / direction
    if mark.kind == "decision":
        return middle + direction * rim[np.argmax(rim.real)]
    most = 0.25 * abs((size / direction).imag)
    offset = min(max(slide, -most), most)
    nearest = rim[np.argmin(abs(rim.imag - offset) + 1e6 * (rim.real < 0))]
    return middle + direction * complex(nearest.real, offset)


class _Drawing:
    def __init__(self, chart: Chart, hand: Hand, style: Style) -> None:
        self.chart, self.hand, self.style, self.rng = chart, hand, style, hand.rng
        self.page = Page("flowchart", hand)
        self.marks: dict[Node | Link, Mark] = {}
        self.shafts: dict[Link, Line] = {}
        route(chart, style.merge, self.rng)
        labels = {node: self._words(node) for node in chart.nodes}
        sizes = {node: _size(node.kind, ink, style, self.rng) for node, (_, ink) in labels.items()}
        widths: dict[int, float] = {}
        heights: dict[int, float] = {}
        for node, size in sizes.items():
            column, row = int(node.cell.real), int(node.cell.imag)
            widths[column] = max(widths.get(column, 0), size.real)
            heights[row] = max(heights.get(row, 0), size.imag)
        busy = [link.route[1] for link in chart.links if link.route and link.text]
        busy += [link.route[-1] for link in chart.links if link.joins]
        self.x = _axis(widths, style.lane.real, {int(cell.real) for cell in busy}, self.rng)
        self.y = _axis(heights, style.lane.imag, {int(cell.imag) for cell in busy}, self.rng)
        for node, (text, ink) in labels.items():
            at = self._place(node.cell) + scatter(self.rng, min(style.stray, style.lane.imag / 9))
            drawn = [line + at for line in outline(hand, node.kind, sizes[node])]
            self.marks[node] = self.page.add(Mark(node.kind, drawn))
            if ink:
                at += 1j * sizes[node].imag * {"database": 0.1, "document": -0.1}.get(node.kind, 0)
                at += scatter(self.rng, 0.16 * style.padding * hand.mess)
                self.page.add(Mark(TEXT, [line + at for line in ink], text=text, owner=self.marks[node]))

    def _words(self, node: Node) -> tuple[str, Ink]:
        if not node.text or self.rng.random() < self.style.empty:
            return "", []
        return self.hand.phrase(node.text, self.style.text_height * np.exp(self.rng.normal(0, 0.07 * self.hand.mess)))

    def _place(self, cell: complex) -> complex:
        return complex(self.x[int(cell.real)], self.y[int(cell.imag)])

    def _corners(self, link: Link) -> Line:
        rng, cells = self.rng, link.route
        leave, arrive = cells[1] - cells[0], cells[-1] - cells[-2]
        bends = [b for a, b, c in zip(cells, cells[1:], cells[2:], strict=False) if b - a != c - b]
        hosts = any(other.joins is link for other in self.chart.links)
        if len(cells) == 5 and bends and not link.joins and not hosts and rng.random() < self.style.direct:
            bends = []
            if link.source.kind != "decision":
                leave = unit_vector(leave + arrive)
        slide = rng.normal(0, 1.3 * self.style.stray)
        start = _port(self.marks[link.source], leave, slide)
        middle = [self._place(cell) + scatter(rng, self.style.stray / 2) for cell in bends]
        if link.joins:
            host = resampled(self.shafts[link.joins], 60)[6:-6]
            end = host[np.argmin(abs(host - self._place(cells[-1])))]
        else:
            end = _port(self.marks[link.target], -arrive, rng.normal(-slide, 0.3 * self.style.stray))
        if middle:
            # The first and last legs stay square to their nodes, wherever those stand.
            middle[0] = start + leave * max(8, ((middle[0] - start) / leave).real)
            middle[-1] = end - arrive * max(10, ((end - middle[-1]) / arrive).real)
        most = 0.18 * abs(end - start)
        start += leave * min(most, self.style.gap * rng.normal(0.5, 0.7))
        end -= arrive * min(most, self.style.gap * rng.normal(1, 0.8))
        return np.array([start, *middle, end])

    def _arrow(self, link: Link) -> None:
        hand, style = self.hand, self.style
        corners = self._corners(link)
        lines = replace(style.arrows, headless=0, two_headed=0) if link.joins else style.arrows
        legs: Ink = []
        if len(corners) > 2 and happens(self.rng, style.relay):
            *first, last = hand.polyline(corners, 1)
            legs = [line for leg in first for part in headed(hand, lines, [leg]) for line in part]
            lines, shaft = replace(lines, headless=0, two_headed=0, dashed=0), [last]
        elif style.rounding and len(corners) > 2:
            shaft = [hand.line(rounded(corners, style.rounding))]
        else:
            shaft = hand.polyline(corners, 0.6 * hand.lifts)
        self.shafts[link] = corners if legs else np.concatenate(shaft)
        mark = arrow(hand, lines, shaft, self.marks[link.source], self.marks[link.target])
        if legs:
            mark.ink, mark.path = legs + mark.ink, resampled(corners, 16)
        elif link.joins and not mark.dashed and style.stray and self.rng.random() < 0.15:
            mark.ink, mark.afterthoughts = shaft, 0  # The arrow that it runs into has the head.
        self.marks[link] = self.page.add(mark)

    def _label(self, link: Link) -> None:
        rng, shaft = self.rng, resampled(self.shafts[link], 40)
        ink = self.hand.write(link.text, self.style.text_height * rng.uniform(0.7, 1))
        length = travelled(shaft)[-1]
        side = 1 if (unit_vector(shaft[3] - shaft[0]) * (1 - 1j)).real > 0 else -1
        places = [
            beside(
                shaft,
                min(rng.uniform(0.35, 0.6), rng.uniform(20, 60 + 12 * attempt) / length),
                -side if attempt % 3 == 2 or rng.random() < 0.04 * self.style.stray else side,
            )
            for attempt in range(8)
        ]
        self.page.label(self.marks[link], link.text, ink, places, rng.uniform(4, 8 + self.style.stray))

    def _frame(self, free: list[Node]) -> None:
        """Round the nodes in a block of cells, unless one of them is in a frame already. They leave `free`."""
        rng, style, first = self.rng, self.style, pick(self.rng, free)
        other = pick(rng, sorted(free, key=lambda node: abs(node.cell - first.cell))[:5])
        cells = Rect.around([first.cell, other.cell])
        held = [node for node in self.chart.nodes if not cells.distance(node.cell)]
        if not set(held) <= set(free):
            return
        free[:] = [node for node in free if node not in held]
        middle, size = centre_and_size([line for node in held for line in self.marks[node].ink])
        text, name = self.hand.phrase(wording.prose(rng, 1), style.text_height * rng.uniform(0.75, 1.1))
        written, margin = centre_and_size(name)[1], style.lane.imag * rng.uniform(0.14, 0.35)
        inside = rng.random() < 0.75
        headroom = max(0, written.imag + 12 - margin) * inside
        middle, size = middle - 0.5j * headroom, size + 2 * margin * (rng.uniform(1, 1.4) + 1j) + 1j * headroom
        mark = self.page.add(Mark("group", [line + middle for line in frame(self.hand, size)]))
        if rng.random() < 0.8:
            slack = max(size.real - written.real - 20, 0) / 2
            rise = size.imag / 2 + (written.imag / 2 + rng.uniform(4, 9)) * (-1 if inside else 1)
            for across in (weighted(rng, {-1: 6, 0: 3, 1: 1}), -1, 1):
                if self.page.room(at := middle + across * slack - 1j * rise, written, but=mark) > 3:
                    self.page.add(Mark(TEXT, centred(name, at), text=text, owner=mark), outside=True)
                    break

    def finish(self) -> Page:
        links = [link for link in self.chart.links if link.route]
        for link in links:
            self._arrow(link)
        free = list(self.chart.nodes)
        for _ in range(self.style.frames):
            if free:
                self._frame(free)
        for link in links:
            if link.text:
                self._label(link)
        return self.page


def draw(chart: Chart, hand: Hand, style: Style) -> Page:
    return _Drawing(chart, hand, style).finish()


def compose(source: Source, rng: np.random.Generator, *, wide: bool = False) -> Document:
    """A random flowchart with its truth. An arrow that ends on another has that one's target.

    A `wide` one may have the whole notation: the rarer outlines, frames, and every kind of line.
    """
    style, chart = Style.random(rng), random_chart(rng)
    if wide:
        style, rare = style.widened(rng), weighted(rng, {0.15: 1, 0.45: 2, 0.8: 1})
        for node in chart.nodes:
            if node.kind != "connection" and rng.random() < rare:
                node.kind = pick(rng, RARE_KINDS)
        for link in chart.links:
            link.text = link.text or wording.prose(rng, 1) * (rng.random() < 0.1)
    page = draw(chart, source.hand(rng), style)
    if rng.random() < 0.025 and (arrows := [mark for mark in page.marks if mark.path is not None]):
        # A drawing may begin with an arrow. The first never ends on another, so it has a head.
        page.marks = [replace(arrows[0], source=None, target=None)]
        return page.document(drawing_order(page.marks, Habits(), rng))
    fussy = weighted(rng, {0.0: 6, 0.06: 3, 0.35: 1})
    for mark in page.marks:
        if mark.kind != TEXT and not mark.dashed and rng.random() < (fussy / 3 if mark.target else fussy):
            touch_up(mark, page.hand)
    add_extras(page, style.text_height, 0.14)
    return page.document(drawing_order(page.marks, Habits.random(rng, nodes_first=0.2), rng), random_thinning(rng))
