"""Finding labelled documents that say different things of the same ink."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.campaigns import answers
from annotation.diagrams import parts_of
from recognition.ink.cache import digest
from recognition.ink.document import Document, Stroke
from recognition.training.junctions import junctions_in, rows_of

LEAST_POINTS = 3
"""A dot or a two-point line may be at the same place in two drawings by chance."""


def ink_key(stroke: Stroke) -> bytes:
    return digest(np.array([stroke["x"], stroke["y"]], dtype=float).tobytes())


@dataclass(frozen=True)
class Claim:
    """A document says `value` of something. It binds only the documents that have all the ink that it `rests_on`."""

    about: Hashable
    value: Any
    rests_on: frozenset[bytes]


@dataclass(frozen=True)
class Claims:
    ink: frozenset[bytes]
    """The strokes that tell this drawing from others."""
    said: list[Claim]

    @classmethod
    def of(cls, document: Document) -> "Claims":
        keys = [ink_key(stroke) for stroke in document["strokes"]]
        long = (len(stroke["x"]) >= LEAST_POINTS for stroke in document["strokes"])
        ink = frozenset(key for key, telling in zip(keys, long, strict=True) if telling)
        said = [Claim(about, value, on & ink) for about, value, on in _statements(document, keys) if on & ink]
        return cls(ink, said)


def _statements(document: Any, keys: list[bytes]) -> Iterator[tuple[Hashable, Any, frozenset[bytes]]]:
    for key, stroke in zip(keys, document["strokes"], strict=True):
        if "corners" in stroke:
            stretches = [
                answers.LINE if part["kind"] == answers.LINE else answers.CURVE for part in stroke["primitives"]
            ]
            marks = {"corners": stroke["corners"], "tangents": stroke["tangents"], "stretches": stretches}
            yield ("corners", key), marks, frozenset([key])
    symbols = [symbol for symbol in document.get("symbols", []) if symbol["strokes"]]
    groups = {symbol["id"]: frozenset(keys[place] for place in symbol["strokes"]) for symbol in symbols}
    for said in junctions_in(document):
        sides = [keys[row] for row in rows_of(document, said)]
        places = frozenset(zip(sides, (round(share, 1) for share in said["positions"]), strict=True))
        yield ("junction", places), said["joined"], frozenset(sides)
    if "diagrams" in document:
        # Any further stroke may change a split, so it binds only pages with the same ink.
        extents = {
            (part.is_notes or part.domain, frozenset(keys[row] for row in part.rows)) for part in parts_of(document)
        }
        yield ("split", frozenset(keys)), extents, frozenset(keys)
    for symbol in symbols:
        group = groups[symbol["id"]]
        yield from ((("group", key), group, group) for key in group)
        yield ("kind", group), symbol["kind"], group
        if symbol.get("text"):
            yield ("text", group), {"text": symbol["text"]}, group
        yield from (((style, group), symbol[style], group) for style in ("heads", "dashed") if style in symbol)
        for link in ("source", "target", "owner"):
            if other := groups.get(symbol.get(link)):
                yield (link, group), other, group | other


def contradictions(documents: Sequence[Claims]) -> set[tuple[int, int]]:
    """Pairs of places in `documents`, the earlier first. A drawing that has only grown contradicts nothing."""
    made: dict[Hashable, list[tuple[int, Claim]]] = defaultdict(list)
    pairs = set()
    for later, claims in enumerate(documents):
        for claim in claims.said:
            for earlier, other in made[claim.about]:
                both_bound = claim.rests_on <= documents[earlier].ink and other.rests_on <= claims.ink
                if earlier != later and both_bound and not _agree(claim.value, other.value):
                    pairs.add((earlier, later))
            made[claim.about].append((later, claim))
    return pairs


def _agree(ours: Any, theirs: Any) -> bool:
    return answers.matches(ours, theirs) if isinstance(ours, dict) else bool(ours == theirs)  # type: ignore[arg-type]
