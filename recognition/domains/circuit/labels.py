"""Several names that were taken for one label."""

import numpy as np

from recognition.domains.circuit.links import End, Link
from recognition.domains.circuit.plane import Nearby, clamped
from recognition.domains.circuit.tags import Tag


def separated(tags: list[Tag], ends: list[End], links: list[Link]) -> list[Tag]:
    """Split `abc` over three rails, or three lines of text beside three wires, into one name for each."""
    if not any(len(tag.label.get("text", "")) > 1 for tag in tags if tag.label):
        return tags
    linked = {link.end for link in links if link.cost + 1.5 * link.overshoot < 0.15}
    loose = [end for index, end in enumerate(ends) if index not in linked and end.side is not None]
    centres = np.array([tag.centre for tag in tags])
    facing: dict[int, list[End]] = {}
    for mine, theirs in zip(
        *Nearby(np.array([end.place for end in loose], complex)).pairs(centres, 4, 12), strict=True
    ):
        tag, end = tags[mine], loose[theirs]
        offset = (clamped(end.place, tag.low, tag.high) - end.place) / end.heading
        ahead = ((tag.centre - end.place) / end.heading).real
        if ahead > 0 and offset.real < 0.9 and abs(offset.imag) < 0.12 + 0.3 * offset.real:
            facing.setdefault(int(mine), []).append(end)
    return [part for index, tag in enumerate(tags) for part in _split(tag, facing.get(index, []))]


def _split(tag: Tag, ends: list[End]) -> list[Tag]:
    label = tag.label
    if label is None or len(ends) < 2:
        return [tag]
    upright = [end for end in ends if abs(end.heading.imag) > 0.8]
    level = [end for end in ends if abs(end.heading.real) > 0.8]
    size = tag.high - tag.low
    for text in [label.get("text", ""), *(reading["text"] for reading in label.get("readings", []))]:
        words, rows = text.replace(",", " ").split(), text.split("\n")
        if len(rows) > 1:
            names, step, count = rows, 1j * size.imag / len(rows), len(level)
        else:
            names = words if len(words) == len(upright) else list("".join(words))
            step, count = size.real / max(len(names), 1), len(upright)
        if len(names) == count > 1 and all(name[:1].isalpha() and len(name) < 6 for name in names):
            lows = [tag.low + index * step for index in range(count)]
            cell = size - (count - 1) * step
            return [Tag(low, low + cell, label, text=name) for low, name in zip(lows, names, strict=True)]
    return [tag]
