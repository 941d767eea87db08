"""Decides what each wire end is attached to.

Links are taken cheapest first, as in Kruskal's algorithm. A small gap is always closed, and a wide one
only if something on one side lacks a signal. No link may join two sources: a plain touch that would
is kept as a `Clash`, and a gap that would is just a gap.
"""

import heapq

from recognition.domains.circuit.trace.candidates import Link, dotted
from recognition.domains.circuit.trace.groups import Clash, Contact, Group, Tracing
from recognition.domains.circuit.trace.parts import INLET
from recognition.domains.circuit.trace.pieces import STEP

# The dearest links, in gate sizes.
TOUCH = 0.06
NEAR = 0.24
"""A gap that is closed whether or not anything needs it."""
FAR = 0.34
"""One that is closed for a wire that needs a signal, or between a loose end and a gate."""
FAR_FROM_GATE = 0.7
"""One that is closed for a gate with too few wires."""

# These only put a link further down the queue.
HAS_SIGNAL, SECOND_LINK, NAMED_END, FROM_TIP, TO_WIRE = 0.12, 0.22, 0.25, 0.1, 0.03


class Linker:
    def __init__(self, tracing: Tracing) -> None:
        self.tracing, self.layout = tracing, tracing.layout
        self.named = {tag.end for tag in self.layout.tags if tag.end is not None}
        self.first_tip = 2 * len(self.layout.pieces)

    def run(self) -> None:
        for link in self.layout.fixed:
            self.fix(link)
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
                self.enter(links[index])
            else:
                self.join(links[index])
        if dots_due:
            self.join_dots(deliberate=True)
        self.join_dots(deliberate=False)

    def fix(self, link: Link) -> None:
        tracing, node = self.tracing, self.layout.ends[link.end].node
        other = tracing.node_of(link)
        if link.to == "input":
            one_pin = self.layout.parts[link.target].kind == INLET
            bound = self.layout.pieces[node].bound[link.end % 2]
            contacts = tracing.contacts[link.target]
            twin = next((c for c in contacts if one_pin or (bound and bound.pin and c.place == link.place)), None)
            if twin is None:
                contacts.append(Contact(node, link.place, link.end))
                tracing.group(node).feeds += 1
            other = twin.node if twin else node
        if tracing.conflict(node, other):
            tracing.clashes.append(Clash(node, other, link.place, None))
        else:
            tracing.unite(node, other)
            self.take(link)

    def price(self, link: Link) -> float:
        end, tracing = self.layout.ends[link.end], self.tracing
        price = link.cost + NAMED_END * (link.end in self.named)
        if link.end in tracing.taken:
            price += SECOND_LINK + link.cost
        if link.to == "wire":
            price += TO_WIRE + HAS_SIGNAL * tracing.group(end.node).live
        return price + FROM_TIP * (end.side is None)

    def short(self, node: int, length: float) -> bool:
        return node >= len(self.layout.pieces) or len(self.layout.pieces[node].line) * STEP < length

    def enter(self, link: Link) -> None:
        tracing, end, part = self.tracing, self.layout.ends[link.end], self.layout.parts[link.target]
        contacts, group = tracing.contacts[link.target], tracing.group(end.node)
        lacking = len(contacts) < part.wanted
        earlier = tracing.taken.get(link.end)
        if earlier:
            limit = -1.0 if earlier.to == "input" else NEAR if lacking else TOUCH if earlier.at_end else -1.0
        elif link.end in self.named:
            limit = NEAR if lacking else -1.0
        else:
            limit = (FAR_FROM_GATE if lacking else FAR) - 2 * FROM_TIP * (end.side is None)
        if link.cost > limit:
            return
        looping = tracing.root(end.node) == tracing.root(len(self.layout.pieces) + link.target)
        if looping and (link.cost > NEAR or self.short(end.node, 1.5 * part.length)):
            return
        if any(contact.node == end.node for contact in contacts[:16]) and self.short(end.node, 0.4):
            return
        if part.wanted == 1 and contacts and link.cost > NEAR / 2:
            return
        contacts.append(Contact(end.node, link.place, link.end))
        group.feeds += 1
        tracing.taken[link.end] = link

    def join(self, link: Link) -> None:
        tracing, end = self.tracing, self.layout.ends[link.end]
        other = tracing.node_of(link)
        mine, theirs = tracing.group(end.node), tracing.group(other)
        free = link.end not in tracing.taken
        if mine is theirs:
            if free and link.cost < NEAR and link.end not in self.named and link.overshoot < 0.15:
                self.take(link)
            return
        if tracing.conflict(end.node, other):
            if free and link.cost < TOUCH + 0.04 * (link.to == "output") and link.end not in self.named:
                tracing.clashes.append(Clash(end.node, other, link.place, link.end))
            return
        if link.cost <= self.limit(link, mine, theirs):
            tracing.unite(end.node, other)
            if free:
                self.take(link)
            else:
                tracing.joins.append((end.node, other, link.place))

    def limit(self, link: Link, mine: Group, theirs: Group) -> float:
        """The dearest that a link between two groups may be, given how much they need each other."""
        tracing, end, earlier = self.tracing, self.layout.ends[link.end], self.tracing.taken.get(link.end)
        driven, rest = (mine, theirs) if mine.driver is not None else (theirs, mine)
        wanted = (mine.wanting or theirs.wanting) and (mine.live or theirs.live or not (mine.feeds and theirs.feeds))
        wanted &= not (mine.unnamed_input and theirs.live) and not (theirs.unnamed_input and mine.live)
        if earlier and earlier.to == "input" and link.to == "output":
            return -1.0
        if driven.driver is not None:
            if any(tracing.group(contact.node) is rest for contact in tracing.contacts[driven.driver][:16]):
                # A gate that feeds itself is rarer than its two wires passing close by.
                return -1.0 if earlier else TOUCH
            if driven.size == 1 and not earlier:
                return FAR_FROM_GATE if link.to == "output" and not (rest.source and rest.feeds) else FAR
            if rest.source and not earlier:
                if link.overshoot > STEP and driven.feeds and rest.feeds:
                    return -1.0
                return TOUCH if rest.feeds and link.end not in self.named else -1.0 if rest.feeds else FAR
            wanted |= driven.size == 1
        if earlier:
            # Several wires may meet at one end, but one that ends in the middle of another goes no further.
            meeting = earlier.at_end or earlier.to == "output" or link.to == "output"
            return -1.0 if not wanted else NEAR if meeting else TOUCH
        if link.end in self.named:
            return NEAR if wanted and (link.overshoot < 2 * STEP or self.short(end.node, 1)) else -1.0
        return FAR if wanted else NEAR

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
                elif (a.unnamed_input or b.unnamed_input) and (rank or not deliberate) and gap > STEP:
                    continue
                elif rank == 0 or gap < dot.radius + STEP:
                    tracing.unite(first, piece)
            if touched:
                tracing.dots.append((dot.symbol, touched[0][1]))
            if len(touched) > 1 and tracing.group(touched[0][1]) is tracing.group(touched[1][1]):
                tracing.joins.append((touched[0][1], touched[1][1], dot.centre))
