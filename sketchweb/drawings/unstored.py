"""Reading and recognising ink that is not stored."""

import io
import json
from collections.abc import Iterator, Sequence

import recognition
from recognition import formats
from recognition.ink.document import Document, InkError
from recognition.ink.validate import check_count
from sketchweb.drawings import recognising
from sketchweb.jobs import bundles, limits, runtime, tasks
from sketchweb.parsing import to_json

DRAWINGS_A_FILE = 5000


def recognise(documents: Sequence[Document], owner: object) -> list[Document]:
    """For a view. A web process has no model, so it hands the ink to a worker and waits."""
    upload = io.BytesIO(to_json(documents).encode())
    with tasks.call(recognise_documents, upload=upload, owner=owner, needs_model=True) as answer:
        return [json.loads(line) for line in answer]


def recognise_documents(data: bytes) -> Iterator[bytes]:
    """A task."""
    return _recognised(json.loads(data), "json", None)


def recognise_file(data: bytes, name: str, domain: str | None, format: str, diagram: str | None) -> Iterator[bytes]:
    """A task. The first line of its answer is the number of drawings."""
    documents = _read(data, name)
    if len(documents) > 1 and format != "json":
        raise InkError(f"The file has {len(documents)} drawings, and only json can hold more than one.")
    yield b"%d\n" % len(documents)
    yield from _recognised([{**each, "domain": domain} if domain else each for each in documents], format, diagram)


def read_file(data: bytes, name: str) -> bytes:
    """A task."""
    version = bundles.active_version()
    return to_json({"documents": [formats.keep_labels(each, version) for each in _read(data, name)]}).encode()


def _read(data: bytes, name: str) -> list[Document]:
    documents = formats.read(data, name)
    check_count(len(documents), DRAWINGS_A_FILE, "drawings", "The file")
    return documents


def _recognised(documents: Sequence[Document], format: str, diagram: str | None) -> Iterator[bytes]:
    model = runtime.loaded_model()
    for document in documents:
        limits.allow(recognising.seconds_for(len(document["strokes"]) + len(document.get("placed", ()))))
        yield recognition.export(recognition.recognize(document, model), format, diagram)
