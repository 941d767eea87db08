"""What is joined to what so far, while a circuit is traced."""

from dataclasses import dataclass, field

from scipy.cluster.hierarchy import DisjointSet

from recognition.domains.circuit.trace.candidates import Link
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.name_tags import Tag


@dataclass
class Group:
    """Nodes that are joined so far."""

    driver: int | None = None
    source: Tag | None = None
    """A name that stands where an input's would."""
    named: bool = False
    open: bool = False
    """Whether it has an end out in the open, which may yet be given a name."""
    feeds: int = 0
    size: int = 1

    @property
    def live(self) -> bool:
        return self.driver is not None or self.source is not None

    @property
    def unnamed_input(self) -> bool:
        """It lacks a signal, but has a better explanation than that something near it was meant to touch."""
        return self.open and not self.live and not self.named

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
    joined: DisjointSet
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
        return int(self.joined[node])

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
        self.joined.merge(first, second)
        if self.root(first) != first:
            first, second = second, first
        a, b = self.groups[first], self.groups[second]
        a.driver = b.driver if a.driver is None else a.driver
        a.source, a.named, a.open = a.source or b.source, a.named or b.named, a.open or b.open
        a.feeds, a.size = a.feeds + b.feeds, a.size + b.size
