"""Choosing a reader by a file's content."""

import re

from recognition.formats import drawio, excalidraw, inkml, jflap_in, native, packed, wrapped, xmlio, xournal
from recognition.ink.document import Document, InkError
from recognition.ink.validate import MAX_DOCUMENTS, MAX_UPLOAD_BYTES, clean, located

ACCEPTED = (
    "Sketchweb reads InkML, Excalidraw, draw.io, JFLAP and Xournal++ files, the pen strokes of a PDF, and its own JSON."
)
SUFFIXES = (
    *(".inkml", ".ink", ".xml", ".paper", ".xopp", ".xoj", ".pdf", ".json", ".jsonl", ".gz"),
    *(".excalidraw", ".drawio", ".jff", ".png", ".svg", ".md"),
)
"""For a file picker. Reading pays no attention to them."""

# Byte-order marks, and the zero bytes of UTF-16, come before the first character.
_FIRST_MARK = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*(.?)", re.DOTALL)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp|II\*\0|MM\0\*|BM....\0\0\0\0", re.DOTALL)
_RNOTE = re.compile(rb'"data"\s*:\s*\{\s*"(engine_snapshot|store_snapshot|document)"')


def read(data: bytes, name: str = "", limit: int | None = MAX_UPLOAD_BYTES) -> list[Document]:
    """The checked documents of a file, at least one. `left_out` in each says what could not be kept.

    `name` is only for messages. `limit` is in bytes, before and after unpacking; None lifts it, and also
    the limit on the number of drawings.
    """
    with located(name):
        data = wrapped.unwrap(packed.unpack(packed.check_size(data, limit), limit), limit)
        match = _FIRST_MARK.match(data)
        first = match[1] if match else b""
        if first == b"<":
            return [clean(_read_xml(data, limit))]
        if first in (b"{", b"["):
            return _read_json(data, None if limit is None else MAX_DOCUMENTS)
        if not first:
            raise _refusal("The file is empty.")
        if _PICTURE.match(data):
            raise _refusal("This is a photo or another picture, which has no pen strokes.")
        if b"%PDF" in data[:1024]:
            # Its library is loaded only where a PDF is read.
            from recognition.formats import pdf

            return [clean(document) for document in pdf.read(data)]
        if data.startswith(packed.ZIP):
            raise _refusal("This is a zip archive. Unpack it and open the ink files inside.")
        raise _refusal("This kind of file is not known: it starts neither as JSON nor as XML does.")


def _refusal(cause: str) -> InkError:
    return InkError(f"{cause} {ACCEPTED}")


def _read_xml(data: bytes, limit: int | None) -> Document:
    root = xmlio.parse(data)
    if root.tag in xournal.ROOTS:
        return xournal.read(root)
    if root.tag in drawio.ROOTS:
        return drawio.read(root, limit)
    if root.tag == jflap_in.ROOT:
        return jflap_in.read(root)
    if next(root.iter("ink"), None) is not None:
        return inkml.read(root)
    if root.tag == "svg":
        raise _refusal("This is an SVG picture, which has no pen strokes.")
    raise _refusal(f"This XML (<{root.tag[:40]}>) holds no ink.")


def _read_json(data: bytes, most: int | None) -> list[Document]:
    if _RNOTE.search(data, 0, 400):
        raise InkError("This is an Rnote file. In Rnote, choose Export, Document and Xopp, and open that file.")
    found: list[Document] = []
    for line, value in native.values(data):
        listed = isinstance(value, list)
        for place, item in enumerate(value if listed else [value]):
            if len(found) == most:
                raise InkError(f"The file has more than {most:,} drawings, which is the limit.")
            with located(f"item {place}" if listed else f"line {line}" if found else ""):
                if excalidraw.owns(item):
                    item = excalidraw.read(item)
                elif not isinstance(item, dict) or "strokes" not in item:
                    raise _refusal('This JSON has no "strokes".')
                found.append(clean(item))
    if not found:
        raise _refusal("The file holds no drawing.")
    return found
