"""A bar over a name that the reader missed, or that was taken for a wire. Losing one inverts the logic."""

import numpy as np

from recognition.domains.circuit.netlist import WIRE
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.names import complemented
from recognition.domains.circuit.trace.overbars import OVER, has_own_bar, lies_over
from recognition.ink.boxes import Nearby
from recognition.ink.document import OTHER, TEXT, Reading, Symbol
from recognition.ink.plane import longer_side

# The chance that a name is inverted, by whose stroke the bar is.
APART, OWN, OWN_OR_LETTER = 0.93, 0.85, 0.04
TOPPED = frozenset("TFEIJZ5tfjz")
"""Letters whose own top stroke may stand clear of the rest."""
FREE = 0.15
"""In gate sizes: a bar's ends are further than this from wires and gates."""


def weigh_bars(layout: Layout) -> None:
    wired = {
        piece.symbol for node, piece in enumerate(layout.pieces) if layout.busy[2 * node : 2 * node + 2].min() < FREE
    }
    strokes = [
        symbol
        for name, symbol in layout.symbols.items()
        if len(layout.inks[name]) == 1 and symbol["kind"] in (WIRE, OTHER, TEXT) and name not in layout.used
        if name not in wired and not symbol.get("corrected")
    ]
    near = Nearby(np.array([layout.inks[symbol["id"]][0].mean() for symbol in strokes], complex))
    for tag in layout.tags:
        if not (label := tag.label) or not (lines := layout.inks[label["id"]]) or tag.text is not None or tag.prose:
            continue
        letters = np.concatenate(lines)
        around = (strokes[k] for k in near.pairs(np.array([tag.centre]), 2 * longer_side(letters), 4)[1])
        bar = next((s for s in around if s is not label and lies_over(layout.inks[s["id"]][0], letters)), None)
        if bar:
            bar |= {"kind": OTHER, "alternatives": [], "details": {OVER: label["id"]}}
            _invert(label, APART)
        elif has_own_bar(lines):
            _invert(label, OWN if TOPPED.isdisjoint(tag.written) else OWN_OR_LETTER)


def _invert(label: Symbol, share: float) -> None:
    """Move this share of each plain reading's confidence to its inverse."""
    if label.get("corrected") or not label.get("text") or complemented(label["text"]):
        return
    chances: dict[str, float] = {}
    for reading in label.get("readings") or [{"text": label["text"], "confidence": 1.0}]:
        text, moved = reading["text"], 0 if complemented(reading["text"]) else share * reading["confidence"]
        chances[text] = chances.get(text, 0) + reading["confidence"] - moved
        if moved:
            chances[f"{text}'"] = chances.get(f"{text}'", 0) + moved
    readings: list[Reading] = [{"text": text, "confidence": round(p, 3)} for text, p in chances.items()]
    label["readings"] = sorted(readings, key=lambda reading: -reading["confidence"])
    label["text"] = label["readings"][0]["text"]
