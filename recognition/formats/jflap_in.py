"""Reading JFLAP's .jff file as placed symbols. `left_out` names whatever is not taken as JFLAP takes it."""

from itertools import count, pairwise
from xml.etree.ElementTree import Element

from recognition.domains.automaton.alphabet import EMPTY, EMPTY_NAMES, NAME
from recognition.domains.automaton.budget import MAX_STATES
from recognition.domains.automaton.draft import short
from recognition.domains.automaton.model import BLANK, Rule, State, assembled
from recognition.domains.automaton.placing import placed_machine
from recognition.formats.findings import Findings, number
from recognition.ink.document import Document, InkError
from recognition.ink.validate import MAX_STROKES, check_count

ROOT = "structure"
TYPES = {"fa": "finite", "mealy": "mealy", "moore": "moore", "pda": "pushdown", "turing": "turing"}
FIELDS = {
    "finite": ("read",),
    "moore": ("read",),
    "mealy": ("read", "transout"),
    "pushdown": ("read", "pop", "push"),
    "turing": ("read", "write", "move"),
}
BOTTOM = "Z"
"""On JFLAP's stack at the start."""
MAX_RULES = 2 * MAX_STROKES
"""Once ranges and wildcards are written out."""
LONGEST_FIELD = 100
FARTHEST = 1e6
"""A position beyond this many pixels is damaged, and the machine is laid out anew."""
SCALE = 1.6
"""From JFLAP's states, 40 pixels wide, to ours."""

_OTHER_TYPES = {
    "grammar": "a grammar",
    "re": "a regular expression",
    "lsystem": "an L-system",
    "turingbb": "a Turing machine of building blocks",
    "regular pumping lemma": "a pumping lemma game",
    "context-free pumping lemma": "a pumping lemma game",
}
_KNOWN = {"state", "block", "transition", "note", "type", "tapes"}

Moves = list[tuple[str, Rule, str]]


def _refusal(what: str) -> InkError:
    return InkError(
        f"This JFLAP file holds {what}, which Sketchweb cannot open. It opens finite and pushdown automata, "
        "Mealy and Moore machines, and Turing machines with one tape."
    )


def read(root: Element) -> Document:
    name = (root.findtext("type") or "").strip()
    if name not in TYPES:
        raise _refusal(_OTHER_TYPES.get(name, f"the type “{short(name)}”" if name else "no type of machine"))
    if (tapes := (root.findtext("tapes") or "1").strip()) != "1":
        raise _refusal(f"a Turing machine with {short(tapes)} tapes")
    # JFLAP 4 has no <automaton>.
    body = root.find("automaton")
    return _File(TYPES[name], root if body is None else body).document()


class _File:
    def __init__(self, type: str, body: Element) -> None:
        self.type, self.body = type, body
        self.states: list[State] = []
        self.ids: set[str] = set()
        self.centres: dict[str, complex] = {}
        self.remarks: dict[str, None] = {}
        self.found = Findings()

    def document(self) -> Document:
        self._read_states()
        moves = [self._move(place, each) for place, each in enumerate(self.body.iterfind("transition"), 1)]
        check_count(len(moves), MAX_RULES, "transitions", "The file")
        if self.type == "finite":
            moves = self._finite(moves)
        elif self.type == "pushdown":
            moves = self._one_symbol_each(moves)
        elif self.type == "turing":
            moves = self._turing(moves)
        if self.type != "turing" and (sign := next((p for _, rule, _ in moves for p in rule if p in EMPTY_NAMES), "")):
            self.remarks[f"the usual sense of “{sign}” (in JFLAP, and so here, a typed one is an ordinary symbol)"] = (
                None
            )
        machine = assembled(self.type, self.states, moves)
        if self.type == "pushdown":
            machine |= {"bottom": BOTTOM}
        apart = len(set(self.centres.values())) == len(self.states)
        placement = placed_machine(machine, self.centres, 20 * SCALE) if apart else placed_machine(machine)
        self.found.placed, self.found.corrections = placement["placed"], placement["corrections"]
        for note in self.body.iterfind("note"):
            self.found.add_text(note.findtext("text") or "", _position(note) or 0j, note=True)
        document = self.found.document()
        return (
            {**document, "left_out": [*self.remarks][:10] + document.get("left_out", [])} if self.remarks else document
        )

    def _read_states(self) -> None:
        # JFLAP 7.0 writes each state of a Turing machine as a block with an empty machine inside.
        inner = {(block.findtext("tag") or "").strip() for block in self.body.iterfind("block")}
        for element in self.body:
            if element.tag in inner and len(element):
                raise _refusal(_OTHER_TYPES["turingbb"])
            if element.tag not in _KNOWN | inner:
                self.found.skipped[f"<{element.tag[:40]}> element"] += 1
        elements = [element for element in self.body if element.tag in ("state", "block")]
        check_count(len(elements), MAX_STATES, "states", "The machine")
        if not elements:
            raise InkError("This JFLAP file has no states.")
        for element in elements:
            name = element.get("id", "").strip()
            if not name or name in self.ids:
                raise InkError(f"Each state of a JFLAP file needs an id of its own, and one has “{short(name)}”.")
            self.ids.add(name)
            initial, final = (element.find(mark) is not None for mark in ("initial", "final"))
            self.states.append(
                {"id": name, "name": element.get("name") or f"q{name}", "initial": initial, "final": final}
            )
            if self.type == "moore":
                self.states[-1]["output"] = _field(element, "output", f"State {short(name)}")
            if (centre := _position(element)) is not None:
                self.centres[name] = centre
            self.found.skipped.update(["state's label"] * bool((element.findtext("label") or "").strip()))

    def _move(self, place: int, element: Element) -> tuple[str, Rule, str]:
        source, target = ((element.findtext(end) or "").strip() for end in ("from", "to"))
        if missing := {source, target} - self.ids:
            raise InkError(f"Transition {place} names the state “{short(min(missing))}”, which the file does not have.")
        if element.get("block") == "true":
            raise _refusal(_OTHER_TYPES["turingbb"])
        return source, tuple(_field(element, tag, f"Transition {place}") for tag in FIELDS[self.type]), target

    def _finite(self, moves: Moves) -> Moves:
        reads = sorted({rule[0] for _, rule, _ in moves} - {EMPTY})
        # Words such as coin and push stay whole, if no input can be cut into them in two ways.
        are_names = all(len(read) > 2 and NAME.fullmatch(read) and len(set(read)) > 2 for read in reads)
        if are_names and not any(later.startswith(read) for read, later in pairwise(reads)):
            return moves
        found: Moves = []
        for source, (read,), target in moves:
            found += [(source, (symbol,), target) for symbol in self._choices(read)]
            check_count(len(found), MAX_RULES, "transitions", "With its ranges written out, the machine")
        return self._one_symbol_each(found)

    def _choices(self, read: str) -> list[str]:
        if "[" in read and len(ends := read[read.index("[") + 1 :]) > 2:
            return [char for code in range(ord(ends[0]), ord(ends[2]) + 1) if (char := chr(code)).isprintable()]
        parts = [part.strip() for part in read.split(",")]
        if len(parts) > 1 and all(parts):
            self.remarks[
                f"JFLAP's reading of “{short(read)}” as one string (here it is a list, so verdicts may differ)"
            ] = None
            return parts
        return [read]

    def _one_symbol_each(self, moves: Moves) -> Moves:
        """A transition that reads a string becomes a chain, whose first link does the rest of its work."""
        taken = {state["name"] for state in self.states} | self.ids
        spare = (name for n in count() if (name := f"r{n}") not in taken)
        found: Moves = []
        for source, (read, *rest), target in moves:
            stops = [source, *(next(spare) for _ in read[1:]), target]
            if len(read) > 1:
                self.remarks[f"the label “{short(read)}” as one step (new states read it a symbol at a time)"] = None
                self.states += [{"id": name, "name": name, "initial": False, "final": False} for name in stops[1:-1]]
                check_count(
                    len(self.states), MAX_STATES, "states", "With a state for each symbol of its labels, the machine"
                )
            for place, (start, end) in enumerate(pairwise(stops)):
                found.append((start, (read[place : place + 1], *(EMPTY if place else part for part in rest)), end))
        return found

    def _turing(self, moves: Moves) -> Moves:
        """`~` reads any symbol or writes what was read, and `!x` reads any but x."""
        written = {cell.removeprefix("!") for _, rule, _ in moves for cell in rule[:2]}
        if BLANK in written:
            self.remarks["the difference between “_” and the blank (verdicts may differ)"] = None
        cells = sorted({cell for cell in written if len(cell) == 1} - {"~", "□"} | {BLANK})
        found: Moves = []
        for source, (read, write, move), target in moves:
            read, write = (cell.replace("□", BLANK) or BLANK for cell in (read, write))
            if len(write) > 1 or len(read.removeprefix("!")) > 1:
                raise _refusal(f"a Turing machine with variables or strings, as in “{short(f'{read};{write}')}”")
            if move.strip() not in ("L", "R", "S"):
                raise InkError(f"A transition of this JFLAP file has the move “{short(move)}”. It must be L, R or S.")
            reads = [read]
            if read[0] in "~!":
                self.remarks[f"“{read}” on symbols that the machine names nowhere (it is written out for the rest)"] = (
                    None
                )
                reads = [cell for cell in cells if read == "~" or cell != (read[1:] or BLANK)]
            found += [(source, (cell, cell if write == "~" else write, move.strip()), target) for cell in reads]
            check_count(len(found), MAX_RULES, "transitions", "With its wildcards written out, the machine")
        return found


def _field(element: Element, tag: str, where: str) -> str:
    text = element.findtext(tag) or ""
    # An editor may have spread an element over lines. A space alone is a symbol.
    text = text.strip() if "\n" in text else text
    check_count(len(text), LONGEST_FIELD, f"characters in its <{tag}>", where)
    if not text.isprintable():
        raise InkError(f"{where} has an unprintable character in its <{tag}>.")
    return text


def _position(element: Element) -> complex | None:
    point = complex(number(element.findtext("x")), number(element.findtext("y")))
    return SCALE * point if abs(point.real) + abs(point.imag) < FARTHEST else None
