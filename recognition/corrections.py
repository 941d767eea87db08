"""A document's corrections: which still hold, the constraints that they set, and what they say of labels."""

from dataclasses import dataclass

from recognition.domains.base import Domain
from recognition.ink.document import TEXT, Correction, Document, Symbol, stroke_ids
from recognition.sketrack.constraints import Constraints, Ends, Group


@dataclass(frozen=True)
class Resolved:
    """A correction with its names turned into the indices of the strokes that are still there."""

    correction: Correction
    strokes: Group
    source: Group
    target: Group
    owner: Group

    @property
    def all_strokes(self) -> Group:
        return self.strokes + self.source + self.target + self.owner


class Corrections:
    """Those that hold, oldest first. One lapses when its ink is gone or the domain has no use for it."""

    def __init__(self, document: Document) -> None:
        self.given = document.get("corrections", [])
        index = {name: place for place, name in enumerate(stroke_ids(document))} if self.given else {}

        def present(names: list[str]) -> Group:
            return tuple(sorted({index[name] for name in names if name in index}))

        self.holding: list[Resolved] = []
        for correction in self.given:
            named = [correction["strokes"], correction.get("source", []), correction.get("target", [])]
            named.append(correction.get("owner", []))
            groups = [present(names) for names in named]
            gone = any(names and not group for names, group in zip(named, groups, strict=True))
            # What a label was said to read is no longer true once a letter of it is erased.
            altered = correction["type"] == "text" and len(groups[0]) < len(set(named[0]))
            if not gone and not altered:
                self.holding.append(Resolved(correction, *groups))

    def of_type(self, *types: str) -> list[Resolved]:
        return [resolved for resolved in self.holding if resolved.correction["type"] in types]

    def kinds(self) -> set[str]:
        return {resolved.correction["kind"] for resolved in self.of_type("symbol")}

    def _lapse(self, lapsed: list[Resolved]) -> None:
        names = {resolved.correction["id"] for resolved in lapsed}
        self.holding = [resolved for resolved in self.holding if resolved.correction["id"] not in names]

    def constraints(self, domain: Domain) -> Constraints:
        """Read from the newest back: an older correction gives way wherever a newer one contradicts it."""
        constraints = Constraints()
        grouped: set[int] = set()
        joined: set[int] = set()
        may_be: dict[int, set[str]] = {}
        unusable = []

        def claim(*claims: tuple[Group, tuple[str, ...]]) -> bool:
            allowed: dict[int, set[str]] = {}
            for strokes, kinds in claims:
                for stroke in strokes:
                    allowed[stroke] = allowed.get(stroke, may_be.get(stroke, set(kinds))).intersection(kinds)
            if agreed := all(allowed.values()):
                may_be.update(allowed)
            return agreed

        for said in reversed(self.of_type("symbol", "text", "ends")):
            kind = said.correction.get("kind", TEXT) if said.correction["type"] == "symbol" else TEXT
            if said.correction["type"] == "ends":
                source, target = said.source[:1], said.target[:1]
                if not domain.arrows:
                    unusable.append(said)
                elif joined.isdisjoint(said.strokes) and claim(
                    (said.strokes, domain.arrows), (source + target, domain.nodes)
                ):
                    joined.update(said.strokes)
                    constraints.ends.append(Ends(said.strokes, next(iter(source), None), next(iter(target), None)))
            elif kind not in domain.kinds:
                unusable.append(said)
            elif grouped.isdisjoint(said.strokes) and claim((said.strokes, (kind,))):
                grouped.update(said.strokes)
                constraints.symbols[said.strokes] = kind
        self._lapse(unusable)
        return constraints

    def mark(self, symbols: list[Symbol], constraints: Constraints) -> None:
        """Set `corrected` on the symbols that the user settled, and their labels' texts and owners."""
        holder = {stroke: symbol for symbol in symbols for stroke in symbol["strokes"]}
        for group in (*constraints.symbols, *(ends.strokes for ends in constraints.ends)):
            holder[group[0]].update({"corrected": True, "confidence": 1.0, "doubtful": False})
        for said in self.of_type("text", "owner"):
            label = holder[said.strokes[0]]
            if label["kind"] != TEXT:
                continue
            if said.correction["type"] == "text":
                if tuple(label["strokes"]) == said.strokes:
                    label["text"] = said.correction["text"]
                continue
            label["corrected"] = True
            label.pop("owner", None)
            if said.owner and holder[said.owner[0]]["kind"] != TEXT:
                label["owner"] = holder[said.owner[0]]["id"]

    def typed_labels(self, symbols: list[Symbol], size: float) -> list[Symbol]:
        """Labels with no ink. A symbol has one, the newest; `size` is the height of one that stands alone."""
        holder = {stroke: symbol for symbol in symbols for stroke in symbol["strokes"]}
        labels: dict[object, Symbol] = {}
        for said in self.of_type("label"):
            text = said.correction["text"]
            label: Symbol = {"id": f"t{said.correction['id']}", "kind": TEXT, "strokes": [], "text": text}
            label |= {"confidence": 1.0, "doubtful": False, "corrected": True}
            if said.strokes:
                owner = holder[said.strokes[0]]
                label["owner"] = owner["id"]
                left, top, right, bottom = owner["box"]
                x, y = path[len(path) // 2] if (path := owner.get("path")) else ((left + right) / 2, (top + bottom) / 2)
            else:
                x, y = said.correction["at"]
            lines = text.split("\n")
            across, down = 0.3 * size * max(map(len, lines)), 0.6 * size * len(lines)
            label["box"] = [x - across, y - down, x + across, y + down]
            labels[label.get("owner") or (x, y)] = label
        return [label for label in labels.values() if label["text"].strip()]

    def reported(self) -> list[Correction]:
        holding = {resolved.correction["id"] for resolved in self.holding}
        return [{**correction, "lapsed": correction["id"] not in holding} for correction in self.given]
