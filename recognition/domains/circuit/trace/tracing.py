"""Joins wires, gates and names into groups by the links that were chosen."""

from dataclasses import dataclass, field

from scipy.cluster.hierarchy import DisjointSet

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.faults import WITH_THE_FLOW
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.links import Link
from recognition.domains.circuit.trace.name_tags import Tag
from recognition.domains.circuit.trace.parts import LEAD

BESIDE = 0.6
"""Added to the gap of a name that is not at an end, so that one which is comes first."""


@dataclass
class Group:
    """Nodes that are joined so far. `driver` is a part."""

    driver: int | None = None
    source: Tag | None = None
    """A name that stands where an input's would."""
    feeds: int = 0

    @property
    def live(self) -> bool:
        return self.driver is not None or self.source is not None


@dataclass(frozen=True)
class Contact:
    """A signal that enters a gate, perhaps `via` one of its input bubbles."""

    node: int
    place: complex
    end: int | None = None
    via: int | None = None


@dataclass(frozen=True)
class Clash:
    """Two sources that a link would join. They are kept apart, so that each net has one."""

    first: int
    second: int
    place: complex


@dataclass
class Tracing:
    layout: Layout
    joined: DisjointSet
    groups: list[Group]
    contacts: list[list[Contact]]
    taken: dict[int, Link] = field(default_factory=dict)
    """By end."""
    joins: list[Link] = field(default_factory=list)
    """The links that leave from no end."""
    clashes: list[Clash] = field(default_factory=list)

    def root(self, node: int) -> int:
        return int(self.joined[node])

    def group(self, node: int) -> Group:
        return self.groups[self.root(node)]

    def loose_ends(self) -> list[int]:
        """Of wires, with those where the pen only turned back last."""
        turning, named = self.layout.samples.turning_back, {tag.end for tag in self.layout.tags}
        free = (end for end in range(self.layout.ends.first_tip) if end not in self.taken and end not in named)
        return sorted(free, key=lambda end: bool(turning[end]))

    def conflict(self, first: int, second: int) -> bool:
        a, b = self.group(first), self.group(second)
        if a.driver is not None or b.driver is not None:
            return a is not b and a.driver is not None and b.driver is not None
        return a.source is not None and b.source is not None and a.source.key != b.source.key

    def unite(self, first: int, second: int) -> None:
        a, b = self.group(first), self.group(second)
        if a is not b:
            self.joined.merge(first, second)
            driver = b.driver if a.driver is None else a.driver
            self.groups[self.root(first)] = Group(driver, a.source or b.source, a.feeds + b.feeds)

    def add(self, link: Link) -> None:
        if link.to in ("name", "beside"):
            other = self._name(link)
        elif link.to == "input":
            other = self._enter(link)
        else:
            other = link.target + len(self.layout.pieces) * (link.to == "output")
        if self.conflict(link.node, other):
            self.clashes.append(Clash(link.node, other, link.place))
            return
        self.unite(link.node, other)
        if link.end is not None:
            self.taken[link.end] = link
        elif link.to in ("wire", "output"):
            self.joins.append(link)

    def _name(self, link: Link) -> int:
        tag = self.layout.tags[link.target]
        if tag.node is None:
            tag.node, tag.cost = link.node, link.gap + BESIDE * (link.to == "beside" and not tag.chosen_owner)
            self.stand(tag, link.end)
        return tag.node

    def stand(self, tag: Tag, end: int | None) -> None:
        ends, tag.end = self.layout.ends, end
        if end is not None and end < ends.first_tip and (ends.headings[end] / self.layout.flow).real < WITH_THE_FLOW:
            self.group(end // 2).source = self.group(end // 2).source or tag

    def _enter(self, link: Link) -> int:
        """Wires into one bubble, one inverter or one pin of a placed gate are one input. Returns the first's node."""
        part, contacts = self.layout.parts[link.target], self.contacts[link.target]
        pieces = self.layout.pieces
        bound = pieces[link.node].bound[link.end % 2] if link.end is not None and link.node < len(pieces) else None
        for contact in contacts:
            if bound and bound.pin and contact.place == link.place:
                return contact.node
            single = contact.via == link.via and (part.wanted == 1 or link.via is not None)
            ours, theirs = self.group(link.node), self.group(contact.node)
            if single and (ours is theirs or not (ours.live and theirs.live)):
                return contact.node
        contacts.append(Contact(link.node, link.place, link.end, link.via))
        self.group(link.node).feeds += 1
        return link.node


def trace(layout: Layout, links: list[Link]) -> Tracing:
    """Of `links` that join two sources, the last is the one that is blamed. Each tag gets its `node`."""
    # Either side of a lone bubble, and any lead of a block, may turn out to be the driven one.
    groups = [Group() for _ in layout.pieces]
    groups += [Group(None if part.kind in (BUBBLE, LEAD) else index) for index, part in enumerate(layout.parts)]
    tracing = Tracing(layout, DisjointSet(range(len(groups))), groups, [[] for _ in layout.parts])
    for node, piece in enumerate(layout.pieces):
        if piece.follows:
            tracing.unite(node - 1, node)
    for link in sorted(links, key=lambda link: (link.to != "name", link.to == "input", link.gap * (link.to == "name"))):
        tracing.add(link)
    for tag in layout.tags:
        if tag.chosen_owner and tag.node is not None and tag.end is None and tag.node < len(layout.pieces):
            free = [end for end in (2 * tag.node, 2 * tag.node + 1) if end not in tracing.taken]
            tracing.stand(tag, min(free, key=lambda end: (layout.ends.places[end] / layout.flow).real, default=None))
    return tracing
