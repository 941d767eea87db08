"""A sketch's notation and symbols. What SKETRACK finds is kept, so a letter that it skims costs it nothing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recognition.domains.base import Notation
from recognition.ink.cache import Cache, digest
from recognition.ink.corrections import Corrections
from recognition.ink.document import Correction, Document, Stroke, Symbol, stroke_ids
from recognition.ink.geometry import Points
from recognition.sketrack.constraints import constraints_of
from recognition.sketrack.recogniser import Recogniser
from recognition.sketrack.skimming import Letters, Skimmer, is_wordy

PASSES = 2
"""Tries at a skimmed drawing, each with the strays of the last put back, before it is taken whole."""


@dataclass(frozen=True)
class Found:
    """`obeyed` has the corrections of symbols, text and ends that no newer one overruled."""

    notation: Notation
    symbols: list[Symbol]
    obeyed: list[Correction]


def find_symbols(
    sketch: Document,
    lines: list[Points],
    letters: Letters,
    choices: Sequence[Notation],
    recogniser: Recogniser,
    cache: Cache,
) -> Found:
    """Of at least one analysed stroke, in the likeliest notation of `choices`. The symbols are the caller's own."""
    ids = stroke_ids(sketch)
    given = [said for said in sketch.get("corrections", []) if said["type"] in ("symbol", "text", "ends")]

    def among(rows: list[int]) -> Found:
        strokes, names = [sketch["strokes"][row] for row in rows], [ids[row] for row in rows]
        own_lines = [lines[row] for row in rows]

        def afresh() -> Found:
            drawing = recogniser.study(strokes, own_lines, names, list(choices))
            notation = next(choice for choice in choices if choice.name == drawing.opinion.domain)
            named: list[Stroke] = [{**stroke, "id": name} for stroke, name in zip(strokes, names, strict=True)]
            constraints, obeyed = constraints_of(Corrections({"strokes": named}, given), notation)
            return Found(notation, recogniser.find_symbols(drawing, notation, constraints, cache), obeyed)

        sizes = [(len(s["x"]), len(s["corners"]), len(s["tangents"])) for s in strokes]
        about = json.dumps([[choice.name for choice in choices], names, sizes, given])
        return cache.one(digest("symbols", about, np.concatenate(own_lines)), afresh, weight=len(rows))

    if recogniser.settings.skimming and is_wordy(choices[0]):
        named = {row for said in Corrections(sketch, given).holding for row in said.all_strokes}
        skimmer = Skimmer(lines, letters, named, known=len(choices) == 1)
        for _ in range(PASSES):
            if not skimmer.runs or not is_wordy((found := among(skimmer.rows())).notation):
                break
            if (symbols := skimmer.restored(found.symbols, found.notation, ids)) is not None:
                return replace(found, symbols=symbols)
    found = among(list(range(len(lines))))
    return replace(found, symbols=[symbol.copy() for symbol in found.symbols])
