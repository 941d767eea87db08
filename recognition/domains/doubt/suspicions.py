"""Readings that the rest of a diagram suggests for a label, whatever the reader made of its ink."""

from collections.abc import Mapping

from recognition.ink.document import Symbol


def is_open(label: Symbol) -> bool:
    """Whether its text is the reader's, and not the user's."""
    readings = label.get("readings")
    return bool(
        readings and readings[0]["confidence"] and not (label.get("corrected") and readings[0]["confidence"] == 1)
    )


def with_runners_up(label: Symbol, offered: Mapping[str, float]) -> Symbol:
    """Each text that is `offered` has at least its odds against the label's first reading."""
    first, *rest = label["readings"]
    chances = {reading["text"]: reading["confidence"] for reading in rest}
    chances |= {text: max(odds * first["confidence"], chances.get(text, 0)) for text, odds in offered.items()}
    scale = 1 / max(1, first["confidence"] + sum(chances.values()))
    ranked = [(first["text"], first["confidence"]), *sorted(chances.items(), key=lambda item: -item[1])]
    return {**label, "readings": [{"text": text, "confidence": round(p * scale, 4)} for text, p in ranked]}
