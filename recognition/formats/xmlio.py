"""Parsing XML from strangers, and writing it."""

import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from recognition.ink.document import InkError
from recognition.ink.validate import MAX_DEPTH, MAX_STROKES, check_count

MAX_ELEMENTS = 10 * MAX_STROKES
"""A stroke needs an element and its label a few more. Millions of empty ones would fit in an upload."""
_MAX_ATTRIBUTES = 200
_CROWDED_TAG = re.compile(rb"""<(?:[^<>=]++=[\s\0]*+(?:"[^"<]*+"|'[^'<]*+')){%d}""" % (_MAX_ATTRIBUTES + 1))
"""The parser reports a tag only once it has all of it, which takes seconds for a million attributes.
This is only a short cut to that refusal: a character of UTF-16 can hold a byte that hides a tag from it."""


class _Builder(TreeBuilder):
    """Drops namespaces, which producers use carelessly, and stops at a limit without reading on."""

    depth = 0
    count = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Any:
        self.depth += 1
        self.count += 1
        if self.depth > MAX_DEPTH:
            raise InkError(f"The XML is nested too deeply; the limit is {MAX_DEPTH} levels.")
        if self.count > MAX_ELEMENTS:
            raise InkError(
                f"The XML has more than {MAX_ELEMENTS:,} elements, which is the limit; "
                f"a drawing may have {MAX_STROKES:,} strokes."
            )
        check_count(len(attributes), _MAX_ATTRIBUTES, "attributes", "An XML element")
        return super().start(_local(tag), {_local(name): value for name, value in attributes.items()})

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(_local(tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def parse(data: bytes) -> Element:
    if _CROWDED_TAG.search(data):
        raise InkError(f"An XML element has more than {_MAX_ATTRIBUTES} attributes, which is the limit.")
    parser = XMLParser(target=_Builder())
    try:
        # Editors and templates leave blank lines before the declaration, which XML forbids.
        parser.feed(data.lstrip())
        root: Element = parser.close()
    except InkError:
        raise
    except DefusedXmlException:
        raise InkError("The XML declares entities, which are not accepted.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise InkError(f"The file is not valid XML: {error}.") from None
    return root


def serialise(root: Element) -> bytes:
    indent(root)
    data: bytes = tostring(root, encoding="UTF-8", xml_declaration=True)
    return data + b"\n"
