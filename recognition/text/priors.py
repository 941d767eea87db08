"""What each role of label is likely to say, as nats added to the network's own score.

A prior only tips the balance: clear writing is read as written, whatever the role.
"""

import re
import string
from dataclasses import dataclass, field

from recognition.domains.base import Role

LOWER, UPPER, DIGITS = string.ascii_lowercase, string.ascii_uppercase, string.digits
GREEK = "ελ"
LETTERS = frozenset(string.ascii_letters)


def _table(*rows: tuple[str, float]) -> dict[str, float]:
    """Later rows override earlier ones."""
    return {character: nats for characters, nats in rows for character in characters}


@dataclass(frozen=True)
class Prior:
    """The tables give a character's nats by what stands before it. One that is missing gets `unlisted`."""

    first: dict[str, float]
    """At the start, or after a space or sign."""
    after_letter: dict[str, float]
    after_digit: dict[str, float]
    """Or after a Greek letter."""
    unlisted: float
    words: float
    """The weight of the English word list."""
    vocabulary: dict[str, float] = field(default_factory=dict)
    """Nats for a run of letters, in lower case, wherever it stands."""
    whole: dict[str, float] = field(default_factory=dict)
    """Nats for a whole line."""
    lone: float = 0.0
    """Nats for a line of one character, which has no word's bonus to hold its own with."""
    prose: bool = True
    """Whether it is words and formulas, and not a name."""
    lists: bool = False

    def step(self, before: str, character: str) -> float:
        """`before` is the previous character, or empty."""
        if before in LETTERS:
            nats = self.after_letter.get(character, self.unlisted)
            return nats - 1.0 if before.islower() and character.isupper() else nats
        table = self.after_digit if before.isalnum() else self.first
        return table.get(character, self.unlisted)

    def ending(self, text: str) -> float:
        unpaired = sum(abs(text.count(opening) - text.count(closing)) for opening, closing in ("()", "[]", "{}"))
        dangling = len(text) > 1 and (text[0] in ",.'`" or (not self.prose and text[-1] in ",."))
        assigns_to_number = bool(re.match(r"\d+( ==? |\+\+)", text))
        oddities = min(unpaired, 2) + dangling + 1.5 * assigns_to_number
        return self.whole.get(text.lower().replace(" ", ""), 0.0) + self.lone * (len(text) == 1) - 1.5 * oddities


_ANY = _table((string.printable, 0), (GREEK, -2.5), ("`~\\", -1))
_CODE = _ANY | _table((GREEK, -4), ("`~\\$#@{}|", -3), ("\"';&^", -1.2))
_KEYWORDS = (
    "start stop begin end read write print input output return if then else while for do true false "
    "sum count max min mod div sqrt abs len temp num init avg"
)
_PORT_WORDS = "in out cin cout clk en sel sum set reset carry"
_STATEMENT_FIRST = _CODE | _table(("i", 0.3))
_STATEMENT_AFTER_LETTER = _CODE | _table((DIGITS, -1))
_STATEMENT_AFTER_DIGIT = _CODE | _table((string.ascii_letters, -1.5), ("oOlI", -3))
_IN_A_NAME = _table((LOWER + UPPER, -2.5), (DIGITS, 0), ("oOlI", -3.5), (" ", -0.5), ("'_", -2.5))

PRIORS: dict[Role, Prior] = {
    # Composed transitions and numbers make a lone 1 or ε commoner in training than it is elsewhere.
    "free": Prior(_ANY, _ANY, _ANY, unlisted=0, words=1.9, lone=2, whole={"1": -0.3, "ε": -1, "^": -1, "'": -0.5}),
    "statement": Prior(
        _STATEMENT_FIRST,
        _STATEMENT_AFTER_LETTER,
        _STATEMENT_AFTER_DIGIT,
        unlisted=0,
        words=1.6,
        vocabulary=dict.fromkeys(_KEYWORDS.split(), 1.5) | {"o": -2.5, "l": -1.5},
    ),
    "branch": Prior(
        _STATEMENT_FIRST,
        _STATEMENT_AFTER_LETTER,
        _STATEMENT_AFTER_DIGIT,
        unlisted=0,
        words=1.6,
        vocabulary={"yes": 3, "no": 3, "true": 3, "false": 3, "then": 2, "else": 2},
        whole={"yes": 3, "no": 3, "true": 2, "false": 2, "y": 3, "n": 3, "t": 2, "f": 2, "0": 1, "1": 1},
    ),
    "state": Prior(
        first=_table(
            (LOWER, -2.5),
            (UPPER, -1.5),
            (DIGITS, -1.5),
            ("q", 0.5),
            ("sSABCD", -0.7),
            ("oOlIg", -4),
            ("9", -3),
            ("{ ", -0.5),
            ("}", -2),
        ),
        after_letter=_IN_A_NAME | _table((",}", -0.5), ("f", -1.5)),
        after_digit=_table((DIGITS, -1.5), (LOWER + UPPER, -4), (", }", -0.5), ("'", -2.5)),
        unlisted=-6,
        words=2.2,
        prose=False,
    ),
    "transition": Prior(
        first=_table(
            (LOWER + DIGITS, -3.5),
            (UPPER, -5.5),
            ("01ab ", 0),
            ("εc", -1),
            ("λ", -1.5),
            ("2dexyz", -2.3),
            ("ol", -5),
            ("OI", -7),
        ),
        after_letter=_table((LOWER, -2.7), (UPPER + DIGITS, -4.5), (",", 0), (" ", -0.5), ("/|+", -3.5)),
        after_digit=_table((DIGITS, -3.5), (LOWER + UPPER, -5), (",", 0), (" ", -0.5), ("/|+", -3.5)),
        unlisted=-6,
        words=1.8,
        prose=False,
        lists=True,
    ),
    "port": Prior(
        first=_table((LOWER + UPPER, -1.2), ("abcdexyzsABCDEFXYZSQ ", 0), ("lo", -2.5), (DIGITS, -4), ("01", -2.5)),
        # The network is apt to take an overbar for part of the letter, and losing one inverts the logic.
        after_letter=_IN_A_NAME | _table((LOWER + UPPER, -1.8), (DIGITS, -0.7), ("'", 1.7)),
        after_digit=_table((DIGITS, -2), (LOWER + UPPER, -3.5), (" ", -0.5), ("'", -0.5)),
        unlisted=-5,
        words=1.2,
        vocabulary={name: 1.5 * len(name) for name in _PORT_WORDS.split()},
        prose=False,
    ),
}

_RELATION = r"(?:[<>!:+*=-] ?=|< ?-(?! ?\d)|< ?>|[<>=])"


def typeset(text: str, prior: Prior) -> str:
    """Even spacing, since the gaps that a hand leaves round signs mean nothing."""
    text = " ".join(text.split())
    if not prior.prose:
        # A name keeps a space only between two words. A transition's symbols may be listed with spaces alone.
        return re.sub(r"(?<=\W) | (?=\W)" if prior.lists else r"(?<![A-Za-z]{2}) | (?![A-Za-z]{2})", "", text)
    text = re.sub(r" (?=[,;?)\]])|(?<=[(\[]) |(?<=\+) (?=\+)| (?=\+ ?\+)", "", text)
    text, relations = re.subn(
        rf"(?<=[\w)\]]) ?({_RELATION}) ?(?=[\w(\[\"'-])", lambda found: f" {found[1].replace(' ', '')} ", text
    )
    between = r"(?<=[\w)\]]) ?([-+*/%]) ?(?=[\w(])"
    return re.sub(between, lambda found: f" {found[1]} " if relations or " " in found[0] else found[0], text)
