"""Joins wires, gates and names into nets.

Links are taken cheapest first, as in Kruskal's algorithm. A small gap is always closed, and a wide one
only if something on one side lacks a signal. No link may join two sources: a plain touch that would
is kept as a `Clash`, and a gap that would is just a gap.
"""

import heapq
from dataclasses import dataclass, field

import numpy as np

from recognition.domains.circuit.layout import Layout
from recognition.domains.circuit.links import Link, dotted
from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.tags import Tag, end_cost
from recognition.domains.circuit.plane import Nearby
from recognition.domains.circuit.wires import STEP

TOUCH = 0.06
NEAR = 0.3
"""A gap that is closed whether or not anything needs it."""
FAR = 0.62
"""The widest gap that is closed for a wire that needs a signal."""
FAR_FROM_GATE = 1.0
"""The widest that is closed for a gate with too few wires."""
HAS_SIGNAL, SECOND_LINK, NAMED_END = 0.12, 0.22, 0.25
"""Extra costs: of a wire that has a signal seeking another wire, and of an end that is linked or named already."""
SAME_TERMINAL = 0.09


@dataclass
class Group:
    """Nodes that are joined so far."""

    driver: int | None = None
    source: Tag | None = None
    """A name that stands where an input's would."""
    named: bool = False
    feeds: int = 0
    size: int = 1

    @property
    def live(self) -> bool:
        return self.driver is not None or self.source is not None

    @property
    def wanting(self) -> bool:
        return not self.live and (self.feeds > 0 or self.named)


@dataclass(frozen=True)
class Contact:
    """A signal that enters a gate."""

    node: int
    place: complex
    end: int | None = None


@dataclass(frozen=True)
class Clash:
    first: int
    second: int
    place: complex
    end: int | None


@dataclass
class Tracing:
    layout: Layout
    parent: list[int] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    contacts: list[list[Contact]] = field(default_factory=list)
    taken: dict[int, Link] = field(default_factory=dict)
    """By end."""
    joins: list[tuple[int, int, complex]] = field(default_factory=list)
    """Two nodes that are joined by something other than the link in `taken`, and where."""
    dots: list[tuple[str, int]] = field(default_factory=list)
    """(symbol, the piece that it is on)"""
    clashes: list[Clash] = field(default_factory=list)

    def root(self, node: int) -> int:
        while self.parent[node] != node:
            node = self.parent[node]
        return node

    def group(self, node: int) -> Group:
        return self.groups[self.root(node)]

    def node_of(self, link: Link) -> int:
        return link.target if link.to == "wire" else len(self.layout.pieces) + link.target

    def conflict(self, first: int, second: int) -> bool:
        a, b = self.group(first), self.group(second)
        if a is b:
            return False
        if a.driver is not None and b.driver is not None:
            return True
        return a.source is not None and b.source is not None and a.driver is None and b.driver is None

    def unite(self, first: int, second: int) -> None:
        first, second = self.root(first), self.root(second)
        if first == second:
            return
        if self.groups[first].size < self.groups[second].size:
            first, second = second, first
        a, b = self.groups[first], self.groups[second]
        self.parent[second] = first
        a.driver = b.driver if a.driver is None else a.driver
        a.source, a.named = a.source or b.source, a.named or b.named
        a.feeds, a.size = a.feeds + b.feeds, a.size + b.size


def trace(layout: Layout) -> Tracing:
    nodes = len(layout.pieces) + len(layout.parts)
    groups = [Group() for _ in layout.pieces] + [Group(driver=index) for index in range(len(layout.parts))]
    for index, part in enumerate(layout.parts):
        if part.kind == BUBBLE:
            # Either side of a lone bubble may turn out to be the driven one.
            groups[len(layout.pieces) + index] = Group(named=True)
    tracing = Tracing(layout, list(range(nodes)), groups, [[] for _ in layout.parts])
    for tag in layout.tags:
        if tag.node is not None:
            groups[tag.node].named = True
            upstream = tag.end is not None and (layout.ends[tag.end].heading / layout.flow).real < 0.5
            if upstream and tag.node < len(layout.pieces):
                groups[tag.node].source = tag
    _Linker(tracing).run()
    _merge_terminals(tracing)
    _share_names(tracing)
    _join_crossings(tracing)
    _touch_backs(tracing)
    return tracing


class _Linker:
    def __init__(self, tracing: Tracing) -> None:
        self.tracing, self.layout = tracing, tracing.layout
        self.named = {tag.end for tag in self.layout.tags if tag.end is not None}
        self.first_tip = 2 * len(self.layout.pieces)

    def run(self) -> None:
        links = self.layout.links
        queue = [(self.price(link), index) for index, link in enumerate(links)]
        heapq.heapify(queue)
        dots_due = True
        while queue:
            price, index = heapq.heappop(queue)
            if dots_due and price > TOUCH:
                dots_due = False
                self.join_dots(deliberate=True)
            # Prices only rise as links are taken, so a stale one can wait until it comes up.
            if (now := self.price(links[index])) > price:
                heapq.heappush(queue, (now, index))
            elif links[index].to == "input":
                self.enter(links[index], price)
            else:
                self.join(links[index], price)
        if dots_due:
            self.join_dots(deliberate=True)
        self.join_dots(deliberate=False)

    def price(self, link: Link) -> float:
        end, tracing = self.layout.ends[link.end], self.tracing
        price = link.cost + NAMED_END * (link.end in self.named)
        if link.end in tracing.taken:
            price += SECOND_LINK + link.cost
        if link.to == "wire":
            price += 0.03 + HAS_SIGNAL * tracing.group(end.node).live
        return price + 0.1 * (end.side is None)

    def short(self, node: int, length: float) -> bool:
        return node >= len(self.layout.pieces) or len(self.layout.pieces[node].line) * STEP < length

    def enter(self, link: Link, price: float) -> None:
        tracing, end, part = self.tracing, self.layout.ends[link.end], self.layout.parts[link.target]
        contacts, group = tracing.contacts[link.target], tracing.group(end.node)
        lacking = len(contacts) < part.wanted
        earlier = tracing.taken.get(link.end)
        if price > (FAR_FROM_GATE if lacking else NEAR + 0.1) or (earlier and (earlier.to == "input" or not lacking)):
            return
        looping = tracing.root(end.node) == tracing.root(len(self.layout.pieces) + link.target)
        if looping and (price > NEAR or self.short(end.node, 1.5 * part.length)):
            return
        if any(contact.node == end.node for contact in contacts[:16]) and self.short(end.node, 0.4):
            return
        if part.wanted == 1 and contacts and price > NEAR / 2:
            return
        contacts.append(Contact(end.node, link.place, link.end))
        group.feeds += 1
        tracing.taken[link.end] = link

    def join(self, link: Link, price: float) -> None:
        tracing, end = self.tracing, self.layout.ends[link.end]
        other = tracing.node_of(link)
        mine, theirs = tracing.group(end.node), tracing.group(other)
        free = link.end not in tracing.taken
        if mine is theirs:
            if free and link.cost < NEAR:
                self.take(link)
            return
        if tracing.conflict(end.node, other):
            if free and link.cost < TOUCH + 0.04 * (link.to == "output") and link.end not in self.named:
                tracing.clashes.append(Clash(end.node, other, link.place, link.end))
            return
        driven, rest = (mine, theirs) if mine.driver is not None else (theirs, mine)
        bare_tip = (link.to == "output" and theirs.size == 1) or (end.side is None and mine.size == 1)
        if driven.driver is not None and any(
            tracing.group(c.node) is rest for c in tracing.contacts[driven.driver][:16]
        ):
            # A gate that feeds itself is rarer than its two wires passing close by.
            limit = 0.0 if link.cost > TOUCH or not free else NEAR
        elif bare_tip:
            limit = FAR if rest.source and rest.feeds else FAR_FROM_GATE
        elif driven.driver is not None and rest.source:
            idle = not (rest.feeds or driven.feeds or driven.named)
            limit = FAR if idle else NEAR + 0.1 if free and (link.cost < TOUCH or not rest.feeds) else 0.0
        elif not free and not tracing.taken[link.end].at_end and tracing.taken[link.end].to == "wire":
            limit = 0.0
        elif (mine.wanting or theirs.wanting) and (mine.live or theirs.live or not (mine.feeds and theirs.feeds)):
            limit = FAR
        else:
            limit = NEAR + 0.03 + HAS_SIGNAL * mine.live if free else 0.0
        if price <= limit:
            tracing.unite(end.node, other)
            if free:
                self.take(link)
            else:
                tracing.joins.append((end.node, other, link.place))

    def take(self, link: Link) -> None:
        self.tracing.taken[link.end] = link
        if link.to == "output":
            self.tracing.taken.setdefault(self.first_tip + link.target, link)

    def join_dots(self, deliberate: bool) -> None:
        """A deliberate dot joins whatever it is on. A speck does so only where a wire would otherwise be dead."""
        tracing = self.tracing
        dots = [dot for dot in self.layout.dots if dot.deliberate == deliberate]
        for dot, touched in zip(dots, dotted(dots, self.layout.samples), strict=True):
            for rank, (gap, piece) in enumerate(touched[1:]):
                first = touched[0][1]
                a, b = tracing.group(first), tracing.group(piece)
                if a is not b and a.live and b.live:
                    if deliberate and rank == 0 and gap < dot.radius:
                        if tracing.conflict(first, piece):
                            tracing.clashes.append(Clash(first, piece, dot.centre, None))
                        else:
                            tracing.unite(first, piece)
                elif rank == 0 or gap < dot.radius + STEP:
                    tracing.unite(first, piece)
            if touched:
                tracing.dots.append((dot.symbol, touched[0][1]))
            if len(touched) > 1 and tracing.group(touched[0][1]) is tracing.group(touched[1][1]):
                tracing.joins.append((touched[0][1], touched[1][1], dot.centre))


def _merge_terminals(tracing: Tracing) -> None:
    """Wires that reach a gate at one place are one input, unless each has a signal of its own."""
    for part, contacts in zip(tracing.layout.parts, tracing.contacts, strict=True):
        contacts.sort(key=lambda contact: part.local(contact.place).imag)
        kept = contacts[:1]
        for contact in contacts[1:]:
            a, b = tracing.group(kept[-1].node), tracing.group(contact.node)
            apart = ((contact.place - kept[-1].place) / part.facing).imag / part.width
            if (part.wanted == 1 or apart < SAME_TERMINAL) and (a is b or not (a.live and b.live)):
                tracing.unite(kept[-1].node, contact.node)
            else:
                kept.append(contact)
        contacts[:] = kept


def _share_names(tracing: Tracing) -> None:
    """A second wire may leave the same name, in another direction."""
    layout = tracing.layout
    tags = [tag for tag in layout.tags if tag.end is not None]
    loose = [e for index, e in enumerate(layout.ends) if index not in tracing.taken and tracing.group(e.node).wanting]
    if not tags or not loose:
        return
    near = Nearby(np.array([tag.centre for tag in tags])).pairs(np.array([end.place for end in loose]), 1.5, 2)
    for end, tag in ((loose[mine], tags[theirs]) for mine, theirs in zip(*near, strict=True)):
        first, group = layout.ends[tag.end or 0], tracing.group(end.node)
        turned = (end.heading / first.heading).real < 0.7
        if turned and not group.named and not group.live and end_cost(tag, end) < NEAR + 0.1:
            tracing.unite(end.node, first.node)


def _join_crossings(tracing: Tracing) -> None:
    """A wire with a gate at every end must take its signal from what it crosses, if that is one net only."""
    layout, samples = tracing.layout, tracing.layout.samples
    open_ = {tracing.root(end.node) for index, end in enumerate(layout.ends) if index not in tracing.taken}
    starved = [
        node for node in range(len(layout.pieces)) if tracing.group(node).wanting and tracing.root(node) not in open_
    ]
    if not starved:
        return
    own = np.flatnonzero(np.isin(samples.piece, starved))
    mine, theirs = samples.nearby.pairs(samples.points[own], 0.12, 12)
    apart = samples.piece[own[mine]] != samples.piece[theirs]
    met: dict[int, dict[int, tuple[int, int, complex]]] = {}
    for here, there in zip(own[mine[apart]].tolist(), theirs[apart].tolist(), strict=True):
        join = int(samples.piece[here]), int(samples.piece[there]), complex(samples.points[there])
        if tracing.group(join[1]).live:
            met.setdefault(tracing.root(join[0]), {})[tracing.root(join[1])] = join
    for others in met.values():
        if len(others) == 1:
            (join,) = others.values()
            tracing.unite(*join[:2])
            tracing.joins.append(join)


def _touch_backs(tracing: Tracing) -> None:
    """An inverter that is drawn with its back against a wire needs no wire of its own."""
    layout = tracing.layout
    for index, part in enumerate(layout.parts):
        if part.wanted == 1 and not tracing.contacts[index]:
            rear = part.ink[((part.ink - part.centre) / part.facing).real < -0.15 * part.length]
            mine, theirs = layout.samples.nearby.pairs(rear, 0.25, 2)
            for point in theirs[np.argsort(np.abs(rear[mine] - layout.samples.points[theirs]))].tolist():
                node = int(layout.samples.piece[point])
                if tracing.root(node) != tracing.root(len(layout.pieces) + index):
                    tracing.contacts[index].append(Contact(node, complex(layout.samples.points[point])))
                    tracing.group(node).feeds += 1
                    break
