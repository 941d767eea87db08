"""Several names that were taken for one label, such as `abc` over three rails."""

import numpy as np

from recognition.domains.circuit.trace.candidates import End, Link
from recognition.domains.circuit.trace.name_tags import Tag, end_cost
from recognition.ink.boxes import Nearby

REACH = 1.1
"""The dearest attachment at which a wire counts as pointing at a label."""


def separated(tags: list[Tag], ends: list[End], links: list[Link]) -> list[Tag]:
    """Each label, or its letters or lines if each of those stands at a wire of its own."""
    linked = {link.end for link in links if link.cost + 1.5 * link.overshoot < 0.15}
    loose = [end for index, end in enumerate(ends) if index not in linked and end.side is not None]
    centres = Nearby(np.array([tag.centre for tag in tags], complex))
    nearest: dict[int, tuple[float, int]] = {}
    for mine, theirs in zip(*centres.pairs(np.array([end.place for end in loose], complex), 4, 3), strict=True):
        offer = end_cost(tags[theirs], loose[mine], centred=False), int(theirs)
        nearest[mine] = min(offer, nearest.get(mine, offer))
    facing: dict[int, list[End]] = {}
    for end, (cost, tag) in nearest.items():
        if cost < REACH:
            facing.setdefault(tag, []).append(loose[end])
    return [part for index, tag in enumerate(tags) for part in _split(tag, facing.get(index, []))]


def _split(tag: Tag, ends: list[End]) -> list[Tag]:
    label, size = tag.label, tag.high - tag.low
    if label is None or len(ends) < 2:
        return [tag]
    for text in [label.get("text", ""), *(reading["text"] for reading in label.get("readings", []))]:
        axis = 1j if "\n" in text else 1
        places = sorted((end.place / axis).real for end in ends if abs((end.heading / axis).imag) > 0.8)
        words = text.split("\n") if "\n" in text else text.replace(",", " ").split()
        names = words if len(words) > 1 else list("".join(words))
        if len(names) != len(places) or len(names) < 2 or not all(n[:1].isalpha() and len(n) < 6 for n in names):
            continue
        step = (size / axis).real / len(names) * axis
        cell = size - (len(names) - 1) * step
        cells = [Tag(tag.low + k * step, tag.low + k * step + cell, label, text=name) for k, name in enumerate(names)]
        # A word at one wire, next to a wire that has no name, is not as wide as the two.
        if abs(step) > 0.45 * (places[-1] - places[0]) / (len(places) - 1):
            return cells
    return [tag]
