"""Builds the reader's word list from SCOWL: `python -m recognition.training.text.wordlist /usr/share/dict/scowl`."""

import gzip
import json
import sys
from pathlib import Path

from recognition.text.words import SHIPPED_WORDS

LEVELS = (10, 20, 35, 40, 50)
"""SCOWL's sizes, from the commonest words to those of a mid-sized dictionary."""
PARTS = ("words", "upper", "contractions", "proper-names", "abbreviations")


def build(scowl: Path) -> dict[str, str]:
    """Each level's new words, in lower case and joined by spaces."""
    seen: set[str] = set()
    levels = {}
    for level in LEVELS:
        paths = [
            scowl / f"{spelling}-{part}.{level}" for spelling in ("english", "american", "british") for part in PARTS
        ]
        listed = {word.lower() for path in paths if path.exists() for word in path.read_text("utf-8").split()}
        words = {word for word in listed if word.isascii() and not word.endswith("'s")} - seen
        seen |= words
        levels[str(level)] = " ".join(sorted(words))
    return levels


if __name__ == "__main__":
    SHIPPED_WORDS.write_bytes(gzip.compress(json.dumps(build(Path(sys.argv[1]))).encode(), mtime=0))
