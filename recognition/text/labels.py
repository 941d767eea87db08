"""Giving a result's labels their text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recognition.domains.base import Meaning, Notation
from recognition.ink.cache import Cache
from recognition.ink.document import TEXT, Reading, Symbol
from recognition.ink.geometry import Points
from recognition.text.context import Context

if TYPE_CHECKING:
    from recognition.text.reader import Reader

MOST_WORDS, LONGEST_WORD = 64, 32
"""Of a vocabulary. Each word is tried against each port's ink."""


def read_labels(
    symbols: list[Symbol],
    lines: list[Points],
    notation: Notation,
    meanings: Sequence[Meaning],
    reader: "Reader",
    cache: Cache,
    vocabulary: object = None,
) -> list[Symbol]:
    """A diagram's symbols, with its written labels read. It has one of `meanings`.

    A label whose text the user gave keeps it, tells the others what the diagram says, and still gets its runners-up.
    `vocabulary` is the diagram's setting of that name, which guides the reader if it is a list of strings.
    """
    by_id = {symbol["id"]: symbol for symbol in symbols}
    labels = [symbol for symbol in symbols if symbol["kind"] == TEXT]
    roles = {label["id"]: notation.role(by_id.get(label.get("owner", ""))) for label in labels}
    typed = [(roles[label["id"]], label["text"]) for label in labels if "text" in label]
    context = Context([meaning.grammars for meaning in meanings], typed, _words_of(vocabulary))
    # Corrected labels are read apart, so that what they were misread as has no vote.
    for corrected in (False, True):
        written = [label for label in labels if label["strokes"] and ("text" in label) == corrected]
        inks = [[lines[stroke] for stroke in label["strokes"]] for label in written]
        found = reader.read(inks, [roles[label["id"]] for label in written], cache, context) if inks else []
        for label, readings in zip(written, found, strict=True):
            given: list[Reading] = [{"text": label["text"], "confidence": 1.0}] if corrected else []
            ranked = given + [reading for reading in readings if reading["text"] != label.get("text")]
            by_id[label["id"]] = {**label, "text": ranked[0]["text"], "readings": ranked}
    return list(by_id.values())


def _words_of(vocabulary: object) -> list[str]:
    words = (word.strip() for word in vocabulary if isinstance(word, str)) if isinstance(vocabulary, list) else ()
    return [word for word in dict.fromkeys(words) if 0 < len(word) <= LONGEST_WORD][:MOST_WORDS]
