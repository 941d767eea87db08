"""A machine's transitions share an alphabet and a form, and a symbol that is strange to them is never sure."""

import math
import re
from dataclasses import replace
from functools import lru_cache, partial

from recognition.text.agreement.votes import Votes
from recognition.text.alphabet import CLASSES
from recognition.text.line import Line
from recognition.text.priors import PRIORS

FORM = 2.5
"""The most nats for having the other lines' separators, and like them symbols of one character or of several."""
MOST_RELIEF = 1.5
"""Nats of a rare symbol's prior that other lines can win back for it. More would confirm a slip that a hand repeats."""
STRANGE = -2.0
"""Nats for a stranger, beyond those for any new symbol."""
STRANGER_LEAD = 1.0
"""However clearly a stranger is written, it is at most this many nats ahead of the best familiar reading."""
SPECIAL = frozenset("ελeΣ")
"""These belong with any alphabet."""
IN_RULES = frozenset("01abxyzABXYZ$#⊔□_ΔLRSN")
"""So do these where a transition also writes or moves."""
LONGEST = 12
"""Characters in a line for which other symbols are tried."""

_TOKEN = re.compile(r"[^,;/|+→ ]+")
_RULE = re.compile(r"[;/|→]|,[LRSN]\)?$")


def share_alphabet(lines: list[Line]) -> list[Line]:
    symbols, forms = Votes(lines, _symbols), Votes(lines, lambda text: [_form(text)])
    # `X` and `x` are two symbols.
    lines = [replace(line, identity=lambda text: text.replace(" ", "")) for line in lines]
    return [_Others(symbols, forms, place).judged(line) for place, line in enumerate(lines)]


class _Others:
    """What the other transitions say, as the one at `place` hears it."""

    def __init__(self, symbols: Votes[str], forms: Votes[str], place: int) -> None:
        self.support, self.form_support = partial(symbols.support, place), partial(forms.support, place)
        counts = {symbol: symbols.others(place, symbol) for symbol in symbols.totals if symbol not in SPECIAL}
        self.known = {symbol: count for symbol, count in counts.items() if count > 0.5}
        self.total = sum(counts.values())
        # Good and Turing's estimate: new symbols are as likely as those that were seen once.
        self.novelty = (1 + sum(count < 1.5 for count in self.known.values())) / (1 + self.total)

    def judged(self, line: Line) -> Line:
        best = line.guesses[0]
        if len(best.raw) <= LONGEST and (strangers := self.strangers(best.text)):
            usual = [symbol for symbol in sorted(self.known, key=lambda s: -self.known[s]) if symbol in CLASSES][:4]
            mended = best.raw
            for stranger in strangers[1:]:
                mended = mended.replace(stranger, usual[0] if usual else stranger)
            line = line.widened([mended.replace(strangers[0], symbol) for symbol in usual])
        line = line.rescored(self.gain)
        best = line.guesses[0]
        if self.strangers(best.text) and (rival := next((g for g in line.guesses if not self.strangers(g.text)), None)):
            lift = max(best.score - rival.score - STRANGER_LEAD, 0.0)
            return line.rescored(lambda text: 0.0 if self.strangers(text) else lift)
        return line

    def gain(self, text: str) -> float:
        nats = FORM * self.form_support(_form(text)) + STRANGE * len(self.strangers(text))
        for symbol in dict.fromkeys(_symbols(text)):
            relief = min(-PRIORS["transition"].first.get(symbol, -MOST_RELIEF), MOST_RELIEF)
            new = max(self.novelty, 0.5 if self._is_special(symbol, text) else 0.0)
            nats += math.log(max(self.support(symbol) * math.exp(relief), min(new, 1.0)))
        return nats

    def strangers(self, text: str) -> list[str]:
        """Those of a line's symbols that a person would look at twice, such as an `r` among 0s and 1s."""
        return [s for s in dict.fromkeys(_symbols(text)) if not self._is_special(s, text) and self._is_strange(s)]

    def _is_special(self, symbol: str, text: str) -> bool:
        return symbol in SPECIAL or (symbol in IN_RULES and bool(_RULE.search(text)))

    def _is_strange(self, symbol: str) -> bool:
        if self.total < 1.5 or len(symbol) > 1:
            return False
        kin = sum(count for other, count in self.known.items() if _kind(other) == _kind(symbol))
        if kin < 0.25 * self.total:
            return True
        follows = any(len(other) == 1 and abs(ord(other) - ord(symbol)) <= 1 for other in self.known)
        return not follows and self.novelty <= 0.5


@lru_cache(maxsize=4096)
def _symbols(text: str) -> list[str]:
    """A word such as `coin` is one symbol, and a range has its two ends."""
    if len(text) > 2 and text[0] + text[-1] in ("()", "{}", "[]"):
        text = text[1:-1]
    tokens = _TOKEN.findall(re.sub(r"(?<=\w)(-|\.\.+)(?=\w)", ",", text))
    return [symbol for token in tokens for symbol in ([token] if _is_word(token) else token)]


@lru_cache(maxsize=4096)
def _form(text: str) -> str:
    """Commas do not count, as lists differ in length. Nor does the length of what a rule writes."""
    first = _TOKEN.findall(_RULE.split(text)[0])
    return "".join(dict.fromkeys(re.findall(r"[;/|+→]", text))) + "long" * any(len(token) > 1 for token in first)


def _is_word(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and not set(token) <= IN_RULES


def _kind(symbol: str) -> tuple[bool, bool, bool]:
    return symbol.isdigit(), symbol.islower(), symbol.isupper()
