"""What each role of label is likely to say, as nats added to the network's own score.

A prior only tips the balance: clear writing is read as written, whatever the role.
"""

import re
import string
from dataclasses import dataclass, field

from recognition.domains.base import Role
from recognition.text.alphabet import ACCENTS, GREEK, SIGNS, spelt_out

LOWER, UPPER, DIGITS = string.ascii_lowercase, string.ascii_uppercase, string.digits
LETTERS = frozenset(string.ascii_letters).union(ACCENTS)
MARKS = "".join(ACCENTS)
_OPERATORS = frozenset("+-*/×÷%^=<>≤≥≠←(")
_NEEDS_OPERAND = frozenset("*/×÷%^)],.≤≥≠")
_BRACKETS = re.compile(r"[][(){}]")
_PAIR = re.compile(r"\(\)|\[\]|\{\}")
ODDITY = 2.0
"""Nats against each slip of syntax: a bracket with no partner, an operator with no operand."""


def _table(*rows: tuple[str, float]) -> dict[str, float]:
    """Later rows override earlier ones."""
    return {character: nats for characters, nats in rows for character in characters}


def _words(*rows: tuple[str, float]) -> dict[str, float]:
    return {spelt_out(word): nats for words, nats in rows for word in words.split()}


def _forms(*rows: tuple[str, float]) -> tuple[tuple[re.Pattern[str], float], ...]:
    return tuple((re.compile(pattern), nats) for pattern, nats in rows)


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
    commands: frozenset[str] = frozenset()
    """Words that begin a line, in lower case. What follows one is often written so close that no space is heard."""
    letter: float = 0.0
    """Nats for a letter that stands alone, as a variable does."""
    name: float = 0.0
    """Nats for any longer run of letters."""
    forms: tuple[tuple[re.Pattern[str], float], ...] = ()
    """Nats for a typeset line in which the pattern is found."""
    strictness: float = 4.0
    """Nats against a line that a meaning's grammar does not allow."""
    twins: dict[str, str] = field(default_factory=dict)
    """Signs that in this role are only another way to write a character."""
    lookalikes: dict[str, str] = field(default_factory=dict)
    """Characters that may be a sign of the same shape, which only their neighbours tell."""
    spellings: dict[str, str] = field(default_factory=dict)
    """What is written, and how the label's text has it."""
    code: bool = False
    """Whether a root and a lone Greek letter are spelt as a keyboard has them, so that typed labels share the names."""
    prose: bool = True
    """Whether it is words and formulas, and not a name."""
    lists: bool = False
    stacks: bool = False
    """Whether single characters are likely to stand one above another."""
    fractions: bool = True

    def step(self, before: str, spaced: bool, character: str) -> float:
        """`before` is the last character but for a space, or empty, and `spaced` whether one follows it."""
        if before in LETTERS and not spaced:
            nats = self.after_letter.get(character, self.unlisted)
            return nats - 1.0 if before.islower() and character.isupper() else nats
        if character in ACCENTS:
            return -20.0
        nats = (self.after_digit if before.isalnum() and not spaced else self.first).get(character, self.unlisted)
        lacking = self.prose and before in _OPERATORS and character in _NEEDS_OPERAND and before + character != "()"
        return nats - ODDITY * lacking

    def ending(self, text: str) -> float:
        brackets, paired = "".join(_BRACKETS.findall(text)), int(len(text) > 1)
        while paired:
            brackets, paired = _PAIR.subn("", brackets)
        unpaired = min(len(brackets), 3) * (len(text) > 1)
        return sum(nats for pattern, nats in self.forms if pattern.search(text)) - ODDITY * unpaired


_DANGLING = r"^[,.'`_^:].|.[,^]$", -ODDITY
_IN_FORMULAS = (
    (r"(^|[-+×÷*/=(] ?)(l\d*|[oO]|[SZ]\d+)( ?[-+×÷*/=)]|(?<=[^A-Za-z].)$)", -2),  # these are digits
    (r"\d[A-Z] [≤≥<>=]|(^|[ (])_", -2),
    (r"^[^|]+\|[^|]*$|^\|[^|]+$", -1),
    (r"\^($|[=^)])", -ODDITY),
)
_ANY = _table((string.printable + SIGNS + GREEK, 0), ("ελ∅⊔□¬⊕¿", -2.5), ("`~\\", -1), (MARKS, -2.5))
_CODE = _ANY | _table(("ελφβαθΣ∈→∅⊔□⊕¬", -3.5), ("`~\\$#@{}|", -3), ("\"';&^", -1.2))
KEYWORDS = _words(
    ("if then else while for do to mod div and or not abs int len get set yes no", 1.5),
    ("sqrt length random return display write begin stop", 3),
    ("start end read print input output true false inicio fin leer escribir imprimir mostrar", 5),
)
_VARIABLES = _words(("max min num avg temp init", 1.5), ("sum count total", 2.5), ("o", -2.5), ("l", -1.5))
_CODE_FORMS = (
    _DANGLING,
    *_IN_FORMULAS[1:],
    (r"^\d+( ==? |\+\+)", -2.5),  # nothing is assigned to a number
    (r"[\w)\]] (:?=|[<>=!+*-]=|[<>]|<-) [\w(\"'√-]|^\w+(\+\+|--);?$", 1.5),
    (r"\*$", -ODDITY),  # again, as an x may be heard as one
    (r"\w\[\]", -ODDITY),  # an index is missing
    (r"(?<!\+)\+$|[*/%.]$|^[*/%)\]+]", -ODDITY),
    (r"\b([A-Za-z]\w*) (%|-|/|==|!=|[<>]=?) \1\b(?![\[(])|^(\w+) = \3$", -2.5),  # these say nothing
    (r"= \d [-+] \d$|^\d+ ==? \d+$", -2.5),  # nobody leaves these to the machine
    (r"(?i)=.*\b(?!exp)\w ?x ?\w\b", -4),  # that x is a times sign
    (r"(?i)^[a-z]{2,} - [a-z]{2,} =", -4),  # nor is anything assigned to a difference
    (r"(?i)\b([a-z]{2,})([a-z]) = \1(?!\2)[a-z]\b", -3),  # two names so alike are one
)
_START_OR_END = r"(?i)^(start|stop|begin|end|inicio|fin)$"
_COMMANDS = "read|print|input|output|display|write"
_AS_TYPED = {"≤": "<=", "≥": ">=", "≠": "!=", "←": "<-"}


def _program(vocabulary: dict[str, float], *forms: tuple[str, float]) -> Prior:
    return Prior(
        first=_CODE | _table(("i", 0.3)),
        after_letter=_CODE | _table((DIGITS, -1)),
        after_digit=_CODE | _table((string.ascii_letters, -1.5), ("oOlI", -3)),
        unlisted=0,
        words=1.6,
        vocabulary=vocabulary,
        commands=frozenset(_COMMANDS.split("|")),
        letter=-1.0,
        name=-2.0,
        forms=_forms(*_CODE_FORMS, *forms),
        strictness=1.5,
        twins={"×": "*", "÷": "/"},
        lookalikes={"x": "*", "X": "*", "J": "√"},
        spellings=_AS_TYPED,
        code=True,
    )


_IN_A_NAME = _table((LOWER + UPPER, -2.5), (DIGITS, 0), ("oOlI", -3.5), (" ", -0.5), ("'_", -2.5))
_BETWEEN_SYMBOLS = _table((",→", 0), (" ", -0.5), ("/", -1.5), (";)", -2.5), ("|+-$", -3.5))
_PORT_WORDS = "in out cin cout clk clock clr en sel sum set reset carry mux and or not nand nor xor xnor"

PRIORS: dict[Role, Prior] = {
    "free": Prior(
        _ANY,
        _ANY,
        _ANY | _table(("oOlI", -2)),
        unlisted=0,
        words=1.9,
        vocabulary=_words(("sin cos tan log", 1)),
        # A lone character has no word's bonus to hold its own with.
        forms=_forms(_DANGLING, *_IN_FORMULAS, (r"^.$", 2), (r"^[^ -~]$|^['^]$", -1.5), (r".[-+*×÷=<>≤≥≠]$", -1)),
    ),
    "statement": _program(
        KEYWORDS | _VARIABLES,
        (_START_OR_END, 3),
        (rf"(?i)^({_COMMANDS})$", -2.5),
        (rf"(?i)^({_COMMANDS}) \w(, ?\w)*$", 1),
        (r"[a-z]{3}[-,][a-z]{3}", -1.5),
        (r"^[A-Za-z1-9]$", 1),  # a bare name
    ),
    "terminal": _program(KEYWORDS | _VARIABLES, (_START_OR_END, 8), (r"^[A-Za-z1-9]$", 4)),
    "branch": _program(
        _words(("yes no true false", 3), ("then else si sí", 2)),
        (r"(?i)^(yes|no|true|false|[yn])$", 3),
        (r"(?i)^(s[ií]|[tf01])$", 2),
        (r"^[01]$", 1),
    ),
    "state": Prior(
        first=_table(
            (LOWER, -2.5),
            (UPPER + DIGITS, -1.5),
            ("q", 0.5),
            ("sSABCD", -0.7),
            ("oOlIg", -4),
            ("9", -3),
            ("{ 01", -0.7),
            ("}∅", -2),
        ),
        after_letter=_IN_A_NAME | _table((",}/", -0.5), ("f", -1.5)),
        after_digit=_table((DIGITS, -2.5), (LOWER + UPPER, -4), (", }/", -0.5), ("'", -2.5)),
        unlisted=-6,
        words=2.2,
        forms=_forms(_DANGLING, (r"^[01]{2,3}(/|$)|/[01]{2,3}$", 2), (r"^/|/$", -4)),
        twins={"φ": "∅", "|": "/"},
        prose=False,
        stacks=True,
    ),
    "transition": Prior(
        first=_table(
            (LOWER + DIGITS, -3.5),
            (UPPER, -5),
            ("01ab ", 0),
            ("εc", -1),
            ("λ", -1.5),
            ("2dexyz$#⊔□", -2.3),
            ("ABXYZLRΣ_(", -3.5),
            ("ol", -5),
            ("OI", -7),
            (",→", -0.5),
            (";/)", -2.5),
        ),
        after_letter=_table((LOWER, -2.7), (UPPER + DIGITS, -4.5)) | _BETWEEN_SYMBOLS,
        after_digit=_table((DIGITS, -3.5), ("01", -2.7), (LOWER + UPPER, -5)) | _BETWEEN_SYMBOLS,
        unlisted=-6,
        words=1.8,
        forms=_forms(
            (r"^[,.;/→'`^]|[,.;/→]$|[,;/→]{2}", -5),
            (r"^[^,]+[→;/](.,)?[LRSN]$|^\(?.,.,[LRSN]\)?$", 4),  # a Turing machine's move
            (r"^.,.0?[→;/].", 1),
            (r"[→;/].*[ABXYZ]|[ABXYZ].*[→;/]", 2),  # what stacks and tapes hold
            (r"Z0", 3),
        ),
        twins={"∈": "ε", "×": "x"},
        spellings={"->": "→"},
        prose=False,
        lists=True,
        stacks=True,
        fractions=False,
    ),
    "port": Prior(
        first=_table(
            (LOWER + UPPER, -1.2), ("abcdexyzsABCDEFXYZSQ ", 0), ("lo", -2.5), (DIGITS + "¬~", -4), ("01&≥=", -2.5)
        ),
        # The network is apt to take an overbar for part of the letter, and losing one inverts the logic.
        after_letter=_IN_A_NAME | _table((LOWER + UPPER, -1.8), (DIGITS, -0.7), ("0123", 0), ("'", 0.7), ("=+", -3)),
        after_digit=_table((DIGITS, -2), (LOWER + UPPER, -3.5), (" ", -0.5), ("'", -0.5), (":x→", -3)),
        unlisted=-5,
        words=1.2,
        vocabulary={name: 1.5 * len(name) for name in _PORT_WORDS.split()},
        # A subscript 0 has the very shape of an o. Only a carry is called that.
        forms=_forms(
            _DANGLING, (r"^[ABD-Za-z][oOl]'?$", -3), (r"^[≥=]1$|^\d[:x→]\d$", 4), (r"^\d$", -0.5), (r"^[≥=]$", -3)
        ),
        strictness=2.5,
        twins={"×": "x"},
        spellings={">=": "≥"},
        prose=False,
        fractions=False,
    ),
}
