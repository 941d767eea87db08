"""Turing machines: each rule reads a cell, writes it and moves the head."""

import re
from functools import lru_cache

from recognition.domains.automaton import grammars
from recognition.domains.automaton.alphabet import BLANK_SIGNS, EMPTY_SIGNS, unshielded
from recognition.domains.automaton.draft import Dialect, Draft, Line, several
from recognition.domains.automaton.interpreting import meaning
from recognition.domains.automaton.model import BLANK

TAPES = {"two-way": "Both ways", "one-way": "To the right"}
HALTING = {"names": "Also accept and reject, by name", "circles": "Double circles only"}
ACCEPTANCE = {"enter": "On entering a final state", "halt": "On halting in a final state"}

_MOVES = {"L": "L", "←": "L", "<": "L", "R": "R", "→": "R", ">": "R", "S": "S", "N": "S", "-": "S"}
_CELL = "[^,;/|:→←]"
_READS = f"({_CELL}(?:,{_CELL})*)"
_MOVE = "([LRSNlrs←→<>-])"
_FORMS = [
    re.compile(f"{_READS}[→;/|:]({_CELL})[,;/|]?{_MOVE}"),
    re.compile(f"({_CELL}),({_CELL})[,;/]{_MOVE}"),
    re.compile(f"{_READS}→(){_MOVE}"),
]
_ACCEPT = re.compile(r"[qsh]?(?:acc|accept|accepted|accepting|yes)|ha|halt", re.IGNORECASE)
_REJECT = re.compile(r"[qsh]?(?:rej|reject|rejected|rejecting|no)|hr", re.IGNORECASE)
_MARKS = set("xy*")
"""Besides capitals, what machines cross their input out with."""


def _one(text: str) -> Line | None:
    text = text[1:-1] if text[:1] + text[-1:] == "()" else text
    if not (found := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return None
    reads, write, move = found.groups()
    cost = 0.0 if move in "LRS" else 2.5
    # Run together, `a/bR` may be a Mealy machine's output.
    cost += 2.0 * (bool(write) and found.end(2) == found.start(3) and move.isalpha())
    return Line(tuple((read, write or read, _MOVES[move.upper()]) for read in reads.split(",")), cost)


@lru_cache(4096)
def _parse(line: str) -> Line | None:
    return several(line, _one)


def _settle_blank(draft: Draft) -> None:
    """B is the blank unless another sign is, or it is a mark like A. Some books use #, and more a separator."""
    cells = {cell for move in draft.moves for cell in move.rule[:2]}
    blanks = {*BLANK_SIGNS, *EMPTY_SIGNS}
    if others := [sign for sign in "B#" if sign in cells]:
        is_mark = "A" in cells or (
            any(move.rule[:2] == ("b", "B") for move in draft.moves)
            and "B" not in {move.rule[1] for move in draft.moves if move.rule[0] == "a"}
        )
        usual = "B" if "B" in cells and not cells & blanks and not is_mark else BLANK
        doubt = 0.4 * (usual == BLANK and not cells & blanks)
        options = {BLANK: "⊔, □ or _", **{sign: sign for sign in others}}
        blanks.add(draft.choose("blank", "Which symbol is the blank?", options, usual, doubt))
    draft.rewrite(lambda rule: [(*(BLANK if cell in blanks else cell for cell in rule[:2]), rule[2])])


def _settle_halting(draft: Draft) -> None:
    names = {state["id"]: re.sub(r"[\W_]", "", state["name"]) for state in draft.states}
    accepting, rejecting = ({s for s, name in names.items() if kind.fullmatch(name)} for kind in (_ACCEPT, _REJECT))
    if (accepting or rejecting) and draft.choose("halting", "Which states halt?", HALTING, "names") == "names":
        for state in draft.states:
            state["final"] = (state["final"] or state["id"] in accepting) and state["id"] not in rejecting
            if state["id"] in rejecting:
                state["reject"] = True


def _finish(draft: Draft) -> None:
    _settle_blank(draft)
    _settle_halting(draft)
    rules = [tuple(map(unshielded, move.rule)) for move in draft.moves]
    read = {rule[0] for rule in rules} - {BLANK}
    marks = {new for old, new, _ in rules if new != old and (new.isupper() or new in _MARKS)}
    finals = {state["id"] for state in draft.states if state["final"]}
    goes_on = any(source in finals for source, _, _ in draft.ways())
    draft.keys = {
        "acceptance": draft.choose("acceptance", "When does it accept?", ACCEPTANCE, "enter") if goes_on else "enter",
        "alphabet": sorted(read - marks or read),
        "tape_alphabet": sorted({BLANK, *(cell for rule in rules for cell in rule[:2])}),
        "tape": draft.choose("tape", "Which way is the tape endless?", TAPES, "two-way"),
    }


_ADVICE = "Write read→write,move, such as a→b,R."
MEANING = meaning(Dialect("turing", _parse, _ADVICE, _finish, lambda draft: 1.0, grammars.TURING))
