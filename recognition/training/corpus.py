"""Reading labelled documents from .jsonl and .jsonl.gz files."""

import gzip
import json
import os
import zlib
from pathlib import Path

from recognition.ink.document import Document


def corpus_folder() -> Path:
    """`SKETCHWEB_CORPUS`, or shared/corpus beside the checkout. It may not exist."""
    return Path(os.environ.get("SKETCHWEB_CORPUS") or Path(__file__).resolve().parents[3] / "shared" / "corpus")


def read_documents(path: Path) -> list[Document]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def load(name: str, folder: Path | None = None) -> list[Document]:
    """One file of the corpus, named like `flowcharts/fca-train`."""
    return read_documents((folder or corpus_folder()) / f"{name}.jsonl.gz")


def set_aside(document: Document) -> bool:
    """Whether a training document is kept for choosing thresholds: about a fifth of the writers."""
    return zlib.crc32(document.get("writer", "").encode()) % 5 == 0
