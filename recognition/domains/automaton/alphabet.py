"""From what is written on a transition to the symbols that it stands for, and back."""

import re
import string
from collections.abc import Collection

from recognition.domains.automaton.model import BLANK, Rule

EMPTY = ""
"""The symbol of a transition that reads nothing, as automata-lib and JFLAP spell it."""
EMPTY_SIGNS = "εϵɛλΛ∈"
EMPTY_NAMES = {*EMPTY_SIGNS, "eps", "epsilon", "lambda", "\\epsilon", "\\varepsilon", "\\lambda"}
BLANK_SIGNS = "_⊔□☐▢␣Δ"
ANY = "Σ"
NAME = re.compile(r"[^\W\d_]\w+")

_RANGE = re.compile(r"(.)(?:-|–|\.\.\.?|…)(.)")
_ALTERNATIVES = re.compile(r"[^+|∪]+(?:[+|∪][^+|∪]+)+")
_QUOTED = re.compile("['‘]([\x20-\ufffd])['’]")
_ARROW = re.compile("-+>|–>|=>|[⟶⇒↦➔]")
_SHIELD = 0xF0000
"""A quoted character is moved up by this much, into a private plane where no pattern takes it for a sign."""
_SIGNS = {*",;/|:+∪→←<>-–'{}[]() ", *EMPTY_SIGNS, *BLANK_SIGNS, ANY}


def lines_of(text: str) -> list[str]:
    """A label's lines, with one spelling of the arrow and each quoted character, such as ',', shielded."""
    text = _QUOTED.sub(lambda found: chr(_SHIELD + ord(found[1])), text)
    return [line.strip() for line in _ARROW.sub("→", text).split("\n") if line.strip()]


def unshielded(text: str) -> str:
    return "".join(chr(ord(char) - _SHIELD) if _SHIELD <= ord(char) < _SHIELD + 0xFFFE else char for char in text)


def or_empty(symbol: str) -> str:
    return EMPTY if symbol in EMPTY_NAMES else symbol


def split_label(text: str) -> list[str]:
    """`a,b`, `a b`, `a+b`, `a|b`, `{a,b}`, `a-c` and one symbol a line are all lists."""
    return list(dict.fromkeys(listed(text)))


def listed(text: str) -> list[str]:
    """The symbols of a list, repeats and all."""
    text = text.strip()
    if len(text) > 2 and text[0] + text[-1] in ("{}", "[]") and text[1] != ",":
        text = text[1:-1]
    found: list[str] = []
    for item in [text] if len(text) == 1 else re.split(r"[,;\n]", text):
        joined = "".join(item.split())
        if _ALTERNATIVES.fullmatch(joined):
            found += re.split(r"[+|∪]", joined)
        elif (ends := _RANGE.fullmatch(joined)) and (between := char_range(ends[1], ends[2])):
            found += between
        else:
            found += item.split()
    return [or_empty(symbol) for symbol in found]


def char_range(first: str, last: str) -> str:
    """The letters or digits from one to the other, or nothing if they make no range."""
    for row in (string.digits, string.ascii_lowercase, string.ascii_uppercase):
        if first in row and last in row:
            return row[row.index(first) : row.index(last) + 1]
    return ""


def has_names(alphabet: Collection[str]) -> bool:
    return any(len(symbol) > 1 for symbol in alphabet)


def spelled(text: str) -> str:
    """As a label must have it to be read back as itself."""
    if text in EMPTY_NAMES:
        return f"'{text[0]}'{text[1:]}"
    return (
        "".join(f"'{char}'" if char in _SIGNS and (char != BLANK or len(text) == 1) else char for char in text) or "ε"
    )


def label_lines(type: str, rules: list[Rule]) -> list[str]:
    """The lines of the label of a transition with these rules."""
    if type == "turing":
        cells = [["⊔" if symbol == BLANK else spelled(symbol) for symbol in rule] for rule in rules]
        return [f"{read}→{write},{move}" for read, write, move in cells]
    parts = [[spelled(part) for part in rule] for rule in rules]
    if type == "pushdown":
        # Z0 would be read as one marker.
        return [re.sub("([Zz])(?=0)", r"'\1'", f"{read},{pop}→{push}") for read, pop, push in parts]
    if type == "mealy":
        return ["/".join(rule) for rule in parts]
    return [",".join(rule[0] for rule in parts[start : start + 10]) for start in range(0, len(parts), 10)]
