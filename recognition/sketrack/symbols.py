"""The chosen hypotheses and text blocks as the document's symbols."""

import numpy as np

from recognition.ink.corrections import Group
from recognition.ink.document import Symbol
from recognition.ink.geometry import Points, bounds, cut
from recognition.sketrack.labels import Block
from recognition.sketrack.maxsum import Hypothesis
from recognition.sketrack.neighbours import frame
from recognition.sketrack.spans import Pieces


def write_symbols(
    chosen: list[Hypothesis], blocks: list[Block], pieces: Pieces, lines: list[Points], ids: list[str], doubt: float
) -> list[Symbol]:
    """In the order of their first strokes. A symbol is named after its first stroke, so the name lasts."""
    origin, unit = frame(pieces.samples)
    decimals = int(np.clip(3 - np.floor(np.log10(unit)), 0, 300))
    everything = sorted(chosen, key=_first)
    holders = _holders(everything, pieces)
    symbol_at: dict[int, Symbol] = {}
    for found in everything:
        spans = [pieces.spans[row] for row in found.strokes]
        strokes = sorted({span["stroke"] for span in spans if holders[span["stroke"]] == found.strokes})
        parts = [span for span in spans if span["end"] - span["start"] < 1]
        parts = [span for span in parts if sum(other["stroke"] == span["stroke"] for other in parts) == 1]
        ink = (cut(lines[s["stroke"]], s["start"], s["end"]) if s in parts else lines[s["stroke"]] for s in spans)
        symbol: Symbol = {
            "id": f"s{ids[strokes[0]]}" if strokes else f"p{ids[spans[0]['stroke']]}",
            "kind": found.kind,
            "strokes": strokes,
            "box": bounds(ink),
            "confidence": round(float(found.confidence), 3),
            "alternatives": [{"kind": kind, "confidence": round(chance, 3)} for kind, chance in found.alternatives],
            "doubtful": bool(found.confidence < doubt),
        }
        if parts:
            symbol["spans"] = parts
        if found.shaft is not None:
            symbol["path"] = (
                (np.column_stack([found.shaft.real, found.shaft.imag]) * unit + origin).round(decimals).tolist()
            )
        symbol_at.update(dict.fromkeys(found.strokes, symbol))
    for found in chosen:
        if found.source is not None:
            symbol_at[_first(found)]["source"] = symbol_at[found.source]["id"]
        if found.target is not None:
            symbol_at[_first(found)]["target"] = symbol_at[found.target]["id"]
    for block in blocks:
        if block.owner:
            symbol_at[block.strokes[0]]["owner"] = symbol_at[_first(block.owner)]["id"]
    return [symbol_at[_first(found)] for found in everything]


def _first(hypothesis: Hypothesis) -> int:
    return hypothesis.strokes[0]


def _holders(everything: list[Hypothesis], pieces: Pieces) -> dict[int, Group]:
    """A cut stroke is listed by the symbol with most of it, unless the other is a node with no stroke besides."""
    claims: dict[int, tuple[bool, float, Group]] = {}
    for found in everything:
        spans = [pieces.spans[row] for row in found.strokes]
        needy = found.is_node and all(span["end"] - span["start"] < 1 for span in spans)
        for span in spans:
            claim = (needy, span["end"] - span["start"], found.strokes)
            claims[span["stroke"]] = max(claim, claims.get(span["stroke"], claim))
    return {stroke: claim[2] for stroke, claim in claims.items()}
