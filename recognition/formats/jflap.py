"""JFLAP's .jff file for a finite automaton."""

import statistics
from xml.etree.ElementTree import Element, SubElement

from recognition.domains.automaton.meaning import NO_INITIAL, meaning_of
from recognition.formats.graphs import layout_of
from recognition.formats.xmlio import serialise
from recognition.ink.boxes import Rect
from recognition.ink.document import Document

_STATE_WIDTH = 48
"""JFLAP's states are 40 pixels wide, and a little more room suits its labels."""
_CORNER = 80 + 90j


def write(result: Document) -> bytes:
    """Refuses an automaton with problems: JFLAP would run a transition that has no label as λ."""
    automaton = meaning_of(result, "written for JFLAP", tolerated=(NO_INITIAL,))
    layout = layout_of(result)
    centres = {node.id: node.centre for node in layout.nodes}
    scale = _STATE_WIDTH / statistics.median([node.size.real for node in layout.nodes] or [_STATE_WIDTH])
    low = Rect.around([*centres.values(), *(label.centre for label in layout.labels)] or [0j]).corners[0]

    def place(element: Element, point: complex) -> None:
        point = _CORNER + (point - low) * scale
        SubElement(element, "x").text = f"{round(point.real)}.0"
        SubElement(element, "y").text = f"{round(point.imag)}.0"

    structure = Element("structure")
    SubElement(structure, "type").text = "fa"
    body = SubElement(structure, "automaton")
    numbers = {state["id"]: str(number) for number, state in enumerate(automaton["states"])}
    for state in automaton["states"]:
        element = SubElement(body, "state", id=numbers[state["id"]], name=state["name"])
        place(element, centres.get(state["id"], low))
        element.extend(Element(mark) for mark in ("initial", "final") if state[mark])
    for transition in automaton["transitions"]:
        for symbol in transition["symbols"]:
            element = SubElement(body, "transition")
            SubElement(element, "from").text = numbers[transition["source"]]
            SubElement(element, "to").text = numbers[transition["target"]]
            SubElement(element, "read").text = symbol
    notes = [(label.text, label.centre) for label in layout.free_labels]
    notes += [(f"Doubtful: {label.text}", label.centre + 20j) for label in layout.labels if label.doubtful]
    for text, point in notes:
        element = SubElement(body, "note")
        SubElement(element, "text").text = text
        place(element, point)
    return serialise(structure)
