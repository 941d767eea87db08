"""What pens, corrections and placed symbols say about a page's diagrams. The network decides only the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from scipy.cluster.hierarchy import DisjointSet

from recognition.domains import DOMAINS
from recognition.ink.corrections import Corrections, Group, Resolved
from recognition.ink.document import OTHER, TEXT, Document, stroke_ids


def notations_with(kind: str) -> frozenset[str]:
    return frozenset(name for name, notation in DOMAINS.items() if kind in notation.by_name)


class Groups:
    """Strokes that are in one diagram. Groups that the user has set apart never merge."""

    def __init__(self) -> None:
        self._sets = DisjointSet()
        self._sides: defaultdict[int, set[int]] = defaultdict(set)
        """By root: n for one side of the nth separation, and -n for the other."""
        self._notations: dict[int, frozenset[str]] = {}
        self._separations = 0

    def __iter__(self) -> Iterator[int]:
        """The strokes that anything has been said of."""
        return iter(self._sets)

    def root(self, row: int) -> int:
        self._sets.add(row)
        return int(self._sets[row])

    def notations(self, row: int) -> frozenset[str]:
        return self._notations.get(self.root(row)) or frozenset(DOMAINS)

    def narrow(self, row: int, notations: frozenset[str]) -> None:
        """Unless that would leave it none."""
        self._notations[self.root(row)] = self.notations(row) & notations or self.notations(row)

    def are_apart(self, first: int, second: int) -> bool:
        few, many = sorted((self._sides[self.root(row)] for row in (first, second)), key=len)
        return any(-side in many for side in few)

    def may_merge(self, first: int, second: int) -> bool:
        return bool(self.notations(first) & self.notations(second)) and not self.are_apart(first, second)

    def merge(self, first: int, second: int, *, told: bool = False) -> bool:
        """Whether they are now one. Groups of different notations merge only when `told` to."""
        first, second = self.root(first), self.root(second)
        if first == second:
            return True
        if self.are_apart(first, second) if told else not self.may_merge(first, second):
            return False
        notations = self.notations(first) & self.notations(second) or self.notations(first)
        few, many = sorted((self._sides.pop(root) for root in (first, second)), key=len)
        many |= few
        self._sets.merge(first, second)
        self._sides[self.root(first)], self._notations[self.root(first)] = many, notations
        return True

    def tie(self, rows: Iterable[int]) -> None:
        """Into as few groups as the separations allow."""
        leaders: list[int] = []
        for row in rows:
            if not any(self.merge(leader, row, told=True) for leader in leaders):
                leaders.append(self.root(row))

    def separate(self, rows: Iterable[int], others: Iterable[int]) -> None:
        """Those of `others` that are already with `rows` stay so."""
        self._separations += 1
        mine = {self.root(row) for row in rows}
        for root in mine | {self.root(row) for row in others}:
            self._sides[root].add(self._separations if root in mine else -self._separations)


@dataclass
class Told:
    groups: Groups = field(default_factory=Groups)
    inside: dict[int, bool] = field(default_factory=dict)
    """For each stroke that is certain, whether it is in a diagram."""
    labels: list[Group] = field(default_factory=list)
    """Strokes that are one label, in a diagram or not. The newest comes first."""
    drawn_notes: list[Group] = field(default_factory=list)
    """Strokes that are one symbol of the kind `other`. The newest comes first."""
    kinds: dict[int, str] = field(default_factory=dict)
    domains: dict[int, tuple[int, str]] = field(default_factory=dict)
    """The notation that a stroke's diagram was given, after the age of that correction."""


def what_is_told(page: Document, corrections: Corrections, domain: str | None, drawn: int) -> Told:
    """Corrections are read from the newest back, so that an older one holds only where no newer one speaks."""
    told = Told()
    told.inside = {
        row: False
        for row, stroke in enumerate(page["strokes"])
        if "pen" in stroke and stroke["pen"].get("kind", "pen") != "pen"
    }
    rows = {name: row for row, name in enumerate(stroke_ids(page))} if drawn < len(page["strokes"]) else {}
    for age, said in enumerate(reversed(corrections.holding)):
        _heed(told, said, age, domain, rows)
    for row, (_, name) in sorted(told.domains.items(), key=lambda item: item[1]):
        told.groups.narrow(row, frozenset([name]))
    for row, kind in told.kinds.items():
        if row >= drawn and not domain:
            told.groups.narrow(row, notations_with(kind))
    return told


def _heed(told: Told, said: Resolved, age: int, domain: str | None, rows: dict[str, int]) -> None:
    def in_one_diagram(strokes: Iterable[int]) -> list[int]:
        held = [row for row in strokes if told.inside.setdefault(row, True)]
        told.groups.tie(held)
        return held

    correction, kind = said.correction, said.correction.get("kind", "")
    match correction["type"], kind:
        case ("note", _) | ("symbol", "other"):
            told.inside |= {row: told.inside.get(row, False) for row in said.strokes}
            told.drawn_notes += [said.strokes] * (kind == OTHER)
        case "diagram", _:
            held = in_one_diagram(said.strokes)
            if said.apart:
                told.groups.separate(held, said.apart)
            if correction.get("domain") in DOMAINS:
                told.domains |= {row: told.domains.get(row, (age, correction["domain"])) for row in held}
        case ("text", _) | ("symbol", "text"):
            told.labels.append(said.strokes)
            told.kinds |= {row: told.kinds.get(row, TEXT) for row in said.strokes}
        case "symbol", _:
            known = notations_with(kind)
            if known and (not domain or domain in known or said.strokes[0] in told.domains):
                told.kinds |= {row: told.kinds.get(row, kind) for row in in_one_diagram(said.strokes)}
        case ("ends" | "junction", _):
            in_one_diagram(said.all_strokes)
        case "owner", _ if said.owner:
            in_one_diagram(said.all_strokes)
        case "detail", _ if correction["name"] in ("source", "target") and str(correction["value"]) in rows:
            in_one_diagram([*said.strokes, rows[str(correction["value"])]])
