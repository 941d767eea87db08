"""Matching a page's recognised diagrams to its true ones."""

from collections.abc import Iterator
from typing import Any, cast

import shapely

from recognition.domains.base import Json
from recognition.ink.boxes import Rect
from recognition.ink.document import Box, Diagram, Document
from recognition.ink.geometry import bounds, points_of
from recognition.training.meaning.truth import truths


def bare(page: Document) -> Document:
    """As a user would bring it: with no domain, and nothing known of its strokes."""
    return {
        "strokes": [{"x": s["x"], "y": s["y"]} for s in page["strokes"]],
        "corrections": page.get("corrections", []),
    }


def alone(page: Document) -> Iterator[Document]:
    """Each true diagram as a page of its own, with the strokes whose middles lie in its box."""
    middles = [Rect(*bounds([points_of(stroke)])).centre for stroke in page["strokes"]]
    for place, truth in enumerate(truths(page)):
        inside = [s for s, at in zip(page["strokes"], middles, strict=True) if not Rect(*truth["box"]).distance(at)]
        yield cast(Document, {"id": f"{page.get('id')}#{place}", "strokes": inside, "truth": [truth]})


def _overlap(first: Box, second: Box) -> float:
    a, b = shapely.box(*first), shapely.box(*second)
    return float(a.intersection(b).area / (a.union(b).area or 1))


def matched(wanted: list[Json], diagrams: list[Diagram]) -> list[Diagram | None]:
    """Each truth's diagram, the best overlaps first. A truth with no box has the largest."""
    fits = [
        (
            _overlap(truth["box"], diagram["box"]) if "box" in truth else 1 + shapely.box(*diagram["box"]).area,
            row,
            column,
        )
        for row, truth in enumerate(wanted)
        for column, diagram in enumerate(diagrams)
    ]
    found: list[Diagram | None] = [None] * len(wanted)
    for fit, row, column in sorted(fits, reverse=True):
        if fit and found[row] is None and diagrams[column] not in found:
            found[row] = diagrams[column]
    return found


def has_phantom(page: Document, diagrams: list[Diagram]) -> bool:
    """Whether a diagram is sure where there is none, whole or unfinished. A circuit with no table claims nothing."""
    true, unfinished = matched(truths(page), diagrams), cast(Any, page).get("partial", [])
    claims = (d for d in diagrams if d["sure"] and (d["domain"] != "circuit" or d.get("logic", {}).get("outputs")))
    return any(d not in true and not any(_overlap(d["box"], box) for box in unfinished) for d in claims)
