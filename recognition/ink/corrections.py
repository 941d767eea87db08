"""A document's corrections: which still hold, which strokes they name now, and making new ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, cast

from recognition.ink.cache import digest
from recognition.ink.document import Correction, CorrectionType, Document, stroke_ids

Group = tuple[int, ...]
"""Indices of strokes, ascending."""

NAMING = ("strokes", "source", "target", "owner")
"""The keys of a correction that name the ink which it holds together."""


@dataclass(frozen=True)
class Resolved:
    """A correction with its names turned into the indices of the strokes that are still there."""

    correction: Correction
    strokes: Group
    source: Group
    target: Group
    owner: Group
    apart: Group

    @property
    def all_strokes(self) -> Group:
        return self.strokes + self.source + self.target + self.owner


class Corrections:
    """Those whose ink is still there, oldest first."""

    def __init__(self, document: Document, given: list[Correction] | None = None) -> None:
        """`given` stands in for the document's own."""
        given = document.get("corrections", []) if given is None else given
        index = {name: place for place, name in enumerate(stroke_ids(document))} if given else {}
        self.holding: list[Resolved] = []
        for correction in given:
            named = [cast(list[str], correction.get(key, [])) for key in (*NAMING, "apart")]
            groups = [tuple(sorted({index[name] for name in names if name in index})) for names in named]
            gone = any(names and not group for names, group in zip(named[:-1], groups, strict=False))
            # What a label was said to read is no longer true once a letter of it is erased, nor a junction of one wire.
            altered = correction["type"] in ("text", "junction") and len(groups[0]) < len(set(named[0]))
            if not gone and not altered:
                self.holding.append(Resolved(correction, *groups))

    def of_type(self, *types: CorrectionType) -> list[Resolved]:
        return [resolved for resolved in self.holding if resolved.correction["type"] in types]


def setting(sketch: Document, name: str) -> Any:
    """The newest value that the user gave to a setting of this diagram, or None."""
    values = (
        c["value"] for c in reversed(sketch.get("corrections", [])) if c["type"] == "setting" and c["name"] == name
    )
    return next(values, None)


def newest(corrections: Iterable[Correction]) -> list[Correction]:
    """Of two with one id, the later, in its place."""
    kept: dict[str, Correction] = {}
    for said in corrections:
        kept.pop(said["id"], None)
        kept[said["id"]] = said
    return [*kept.values()]


def correction(type: CorrectionType, strokes: Iterable[str], **fields: Any) -> Correction:
    """One to offer as an answer. Its id comes from what it says, so giving an answer twice adds it once."""
    said = {"type": type, "strokes": list(strokes), **fields}
    return cast(Correction, {"id": f"q{digest(repr(sorted(said.items()))).hex()[:16]}", **said})
