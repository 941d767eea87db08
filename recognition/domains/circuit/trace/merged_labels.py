"""Names that were taken for one label, such as `abc` over three rails, and one name that was taken for two."""

import re

import numpy as np

from recognition.domains.circuit.trace.candidates import name_gaps
from recognition.domains.circuit.trace.links import Ends
from recognition.domains.circuit.trace.name_tags import Tag
from recognition.ink.boxes import Nearby, least_in_groups
from recognition.ink.geometry import Floats

REACH = 1.1
"""The largest gap at which a wire counts as pointing at a label."""
LOOSE = 0.12
"""An end that is further than this from wires and gates may have a name."""
_SUBSCRIPT = re.compile(r"\d{1,2}|[oOlI|]|in|out")
_AS_DIGITS = str.maketrans("oOlI|", "00111")


def with_subscripts(tags: list[Tag]) -> list[Tag]:
    """A letter and the small digit at its foot are one name."""
    small = [tag for tag in tags if _SUBSCRIPT.fullmatch(tag.written) and not tag.chosen_owner]
    letters = [tag for tag in tags if len(tag.written) == 1 and tag.written.isalpha() and not tag.chosen_owner]
    feet = Nearby(np.array([tag.centre for tag in small], complex))
    joined: dict[int, Tag | None] = {}
    for mine, theirs in zip(*feet.pairs(np.array([tag.high for tag in letters], complex), REACH, 2), strict=True):
        letter, foot = letters[mine], small[theirs]
        height, after = (letter.high - letter.low).imag, foot.low.real - letter.high.real
        placed = (
            -0.3 * height < after < 0.8 * height and -0.65 < (foot.centre - letter.high).imag / max(height, 1e-9) < 0.35
        )
        if (
            placed
            and (foot.high - foot.low).imag < 0.85 * height
            and foot.label
            and not {id(letter), id(foot)} & set(joined)
        ):
            high = complex(foot.high.real, max(foot.high.imag, letter.high.imag))
            text = letter.written + foot.written.translate(_AS_DIGITS if len(foot.written) == 1 else {})
            joined |= {id(letter): Tag(letter.low, high, letter.label, text=text, extra=[foot.label]), id(foot): None}
    return [kept for tag in tags if (kept := joined.get(id(tag), tag))]


def separated(tags: list[Tag], ends: Ends, busy: Floats) -> list[Tag]:
    """Each label, or its letters or lines if each of those stands at a wire of its own."""
    if not any(len(tag.written) > 1 for tag in tags):
        return tags
    loose = np.flatnonzero(busy[: ends.first_tip] > LOOSE)
    low, high = np.array([(tag.low, tag.high) for tag in tags], complex).T
    mine, theirs = Nearby((low + high) / 2).pairs(ends.places[loose], 4, 3)
    gaps, _, middles = name_gaps(ends.places[loose[mine]], ends.headings[loose[mine]], low[theirs], high[theirs], 0)
    facing: dict[int, list[tuple[complex, complex]]] = {}
    for row in least_in_groups(mine, 0 * mine, gaps):
        if gaps[row] < REACH and middles[row].real > 0:
            facing.setdefault(theirs[row], []).append((ends.places[loose[mine[row]]], ends.headings[loose[mine[row]]]))
    return [part for index, tag in enumerate(tags) for part in _split(tag, facing.get(index, []))]


def _split(tag: Tag, ends: list[tuple[complex, complex]]) -> list[Tag]:
    label, size = tag.label, tag.high - tag.low
    if label is None or len(ends) < 2 or tag.extra:
        return [tag]
    for text in [label.get("text", ""), *(reading["text"] for reading in label.get("readings", []))]:
        axis = 1j if "\n" in text else 1
        places = sorted((place / axis).real for place, heading in ends if abs((heading / axis).imag) > 0.8)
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
