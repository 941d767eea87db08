"""Writing JFLAP's .jff file. Where JFLAP's conventions differ, the machine is changed so that it means the same."""

import statistics
import string
from itertools import chain, count
from xml.etree.ElementTree import Element, SubElement

from recognition.domains.automaton.model import BLANK, NO_INITIAL, Automaton, Rule, State, machine_of, moves_of
from recognition.domains.automaton.simulators.pushdown import stack_symbols
from recognition.domains.doubt.wording import caution
from recognition.formats.graphs import layout_of
from recognition.formats.jflap_in import BOTTOM, FIELDS, TYPES
from recognition.formats.xmlio import serialise
from recognition.ink.boxes import Rect
from recognition.ink.document import Document, InkError

_STATE_WIDTH = 48
"""JFLAP's states are 40 pixels wide, and a little more room suits its labels."""
_CORNER = 80 + 90j
_ASIDE = 2 * _STATE_WIDTH
"""How far from the drawn states an added one stands."""


class _Machine:
    """A copy to change. `centres` are in JFLAP's pixels."""

    def __init__(self, automaton: Automaton, centres: dict[str, complex]) -> None:
        self.automaton, self.centres = automaton, centres
        self.states: list[State] = [state.copy() for state in automaton["states"]]
        self.moves = [(way["source"], rule, way["target"]) for way, rule in moves_of(automaton)]
        self.remarks: list[str] = []

    def _marked(self, mark: str) -> list[str]:
        return [state["id"] for state in self.states if state.get(mark)]

    def _add(self, name: str, mark: str | None = None) -> str:
        """A state below the others, which takes the `mark` from them."""
        around = Rect.around(list(self.centres.values()))
        self.centres[added := f"\0{name}"] = complex(
            around.right if mark == "final" else around.left, around.bottom + _ASIDE
        )
        for state in self.states:
            state["initial"] &= mark != "initial"
            state["final"] &= mark != "final"
        self.states.append({"id": added, "name": name, "initial": mark == "initial", "final": mark == "final"})
        return added

    def finite(self) -> None:
        if len(initial := self._marked("initial")) > 1:
            start = self._add("start", "initial")
            self.moves += [(start, ("",), state) for state in initial]
        # JFLAP takes a bracket for the start of a range, so a bracket is the range from itself to itself.
        self.moves = [(a, ("[[-[]",) if rule == ("[",) else rule, b) for a, rule, b in self.moves]

    def moore(self) -> None:
        outputs = {state["id"]: state["output"] for state in self.states}
        self.moves = [(source, (rule[0], outputs[target]), target) for source, rule, target in self.moves]

    def pushdown(self) -> None:
        """JFLAP's stack starts with Z, and its symbols are single characters."""
        symbols, bottom, acceptance = (
            self.automaton["stack_alphabet"],
            self.automaton["bottom"],
            self.automaton["acceptance"],
        )
        # Its file does not say how it accepts, so an empty stack is turned into a final state.
        own_bottom = bool(bottom) and acceptance == "final"
        spare = (char for char in chain(string.ascii_uppercase[-2::-1], map(chr, count(0xC0))) if char not in symbols)
        names = {symbol: next(spare) if symbol == BOTTOM or len(symbol) > 1 else symbol for symbol in symbols}
        names |= {bottom: BOTTOM} if own_bottom else {}
        self.remarks += [f"{new} stands for the stack symbol {old}." for old, new in names.items() if old != new]

        def renamed(text: str) -> str:
            return "".join(names[symbol] for symbol in stack_symbols(text, symbols))

        self.moves = [(a, (read, renamed(pop), renamed(push)), b) for a, (read, pop, push), b in self.moves]
        ending = self._marked("id" if acceptance == "empty" else "final")
        if bottom and not own_bottom and (initial := self._marked("initial")):
            self.moves.append((self._add("start", "initial"), ("", "", names[bottom]), initial[0]))
        if acceptance != "final" or not ending:
            end = self._add("accept", "final")
            self.moves += [(state, ("", BOTTOM, ""), end) for state in ending]

    def turing(self) -> None:
        """JFLAP's tape is endless both ways, and it accepts on entering a final state."""
        cells, rejecting = self.automaton["tape_alphabet"], self._marked("reject")
        if signs := [cell for cell in cells if cell in "~!"]:
            raise InkError(f"JFLAP gives “{signs[0]}” a meaning of its own on a tape. Use another symbol.")
        self.moves = [move for move in self.moves if move[0] not in rejecting]
        halting = self._marked("final") if self.automaton["acceptance"] == "halt" else []
        used = {(source, rule[0]) for source, rule, _ in self.moves}
        if any(source in halting for source, _ in used):
            end = self._add("accept", "final")
            self.moves += [(s, (cell, cell, "S"), end) for s in halting for cell in cells if (s, cell) not in used]
        if self.automaton["tape"] == "one-way" and (initial := self._marked("initial")):
            self._mark_left_end(initial[0], next(char for char in map(chr, count(0x22A2)) if char not in cells))
        self.moves = [(a, tuple("" if cell == BLANK else cell for cell in rule), b) for a, rule, b in self.moves]

    def _mark_left_end(self, initial: str, mark: str) -> None:
        """Two new states write the mark, and a state that a move to the left leads to steps back off it."""
        finals = self._marked("final")
        bouncing = dict.fromkeys(target for _, rule, target in self.moves if rule[2] == "L" and target not in finals)
        self.moves += [(state, (mark, mark, "R"), state) for state in bouncing]
        start, marking = self._add("start", "initial"), self._add("mark")
        self.moves += [(start, (cell, cell, "L"), marking) for cell in self.automaton["tape_alphabet"]]
        self.moves.append((marking, (BLANK, mark, "R"), initial))
        self.remarks.append(f"{mark} marks the left end of the tape.")


def write(result: Document) -> bytes:
    """Refuses a machine with problems: JFLAP would run a transition that has no label as λ."""
    automaton = machine_of(result, "written for JFLAP", tolerated=(NO_INITIAL,))
    layout, type = layout_of(result), automaton["type"]
    scale = _STATE_WIDTH / statistics.median([node.size.real for node in layout.nodes] or [_STATE_WIDTH])
    low = Rect.around([each.centre for each in (*layout.nodes, *layout.labels)] or [0j]).corners[0]  # type: ignore[attr-defined]
    centres = {state["id"]: 0j for state in automaton["states"]}
    machine = _Machine(automaton, centres | {node.id: (node.centre - low) * scale for node in layout.nodes})
    adapt = {"finite": machine.finite, "moore": machine.moore, "pushdown": machine.pushdown, "turing": machine.turing}
    if type in adapt:
        adapt[type]()

    structure = Element("structure")
    SubElement(structure, "type").text = next(name for name, ours in TYPES.items() if ours == type)
    body = SubElement(structure, "automaton")
    numbers = {state["id"]: str(number) for number, state in enumerate(machine.states)}
    for state in machine.states:
        element = SubElement(body, "state", id=numbers[state["id"]], name=state["name"])
        _place(element, machine.centres[state["id"]])
        element.extend(Element(mark) for mark in ("initial", "final") if state.get(mark))
        if "output" in state:
            SubElement(element, "output").text = state["output"]
    for source, rule, target in machine.moves:
        _transition(body, numbers[source], numbers[target], type, rule)

    notes = [(label.text, (label.centre - low) * scale) for label in layout.free_labels]
    notes += [
        (f"Doubtful: {label.text}", (label.centre - low) * scale + 20j) for label in layout.labels if label.doubtful
    ]
    if remarks := " ".join([caution(result.get("diagrams", [])), *machine.remarks]).strip():
        notes.append((remarks, -_CORNER * 0.9))
    for text, point in notes:
        element = SubElement(body, "note")
        SubElement(element, "text").text = text
        _place(element, point)
    return serialise(structure)


def _transition(body: Element, source: str, target: str, type: str, rule: Rule) -> None:
    element = SubElement(body, "transition")
    tags = ("from", "to", *FIELDS["mealy" if type == "moore" else type])
    for tag, text in zip(tags, (source, target, *rule), strict=True):
        SubElement(element, tag).text = text


def _place(element: Element, point: complex) -> None:
    SubElement(element, "x").text = f"{round((_CORNER + point).real)}.0"
    SubElement(element, "y").text = f"{round((_CORNER + point).imag)}.0"
