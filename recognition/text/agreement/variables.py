"""A program's variables recur, and each is spelt one way."""

import re
from collections import defaultdict
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache, partial

from recognition.text.agreement.votes import Votes
from recognition.text.alphabet import CLASSES
from recognition.text.line import Line, sense
from recognition.text.priors import KEYWORDS
from recognition.text.spelling import SPELT_GREEK

KNOWN_LETTER, KNOWN_WORD = 2.0, 4.0
"""The most nats for a name that other lines have."""
SECOND_USE = 0.7
"""More for a name that would otherwise be in just one line, since a variable is both set and used."""
REPEATED = 0.5
"""The share of those nats that a name earns by standing twice in its own line."""
OTHER_CASE = -4.5
"""For each use of a variable in another case than its usual one."""
SAME_IN_BOTH_CASES = frozenset("ckmopsuvwxyz")
LONGEST, MOST_TRIALS, REACH = 60, 6, 20.0
"""Characters in a line for which other names are tried, how many, and the nats past which no gain can save one."""

_COMMANDS = [word for word, nats in KEYWORDS.items() if nats >= 3]
_WRITTEN = {name: letter for letter, name in SPELT_GREEK.items()}
_NAME = re.compile(r"[^\W\d_]+")
_FORMULA = re.compile(r"[=<>+*/%\[(]")


def share_variables(lines: list[Line]) -> list[Line]:
    names, spellings = Votes(lines, lambda text: [name.lower() for name in _names(text)]), _spellings(lines)
    agreed = []
    for place, line in enumerate(lines):
        if len(line.guesses[0].raw) <= LONGEST:
            line = line.widened(_trials(line.guesses[0].raw, names, place, spellings), REACH)
        line = replace(line, identity=lambda text: (sense(text), _clashes(text, spellings)))
        agreed.append(line.rescored(partial(_gain, names, place, spellings)))
    return agreed


def _clashes(text: str, spellings: dict[str, str]) -> int:
    return sum(spellings.get(name.lower(), name) != name for name in _names(text))


def _spellings(lines: list[Line]) -> dict[str, str]:
    """The usual case of each variable that is used more than once. Words that are in no formula are no variables."""
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for line in lines:
        for text, chance in line.opinion():
            for name in _names(text):
                # A capital that is just a larger small letter is often no more than the start of a line.
                counts[name.lower()][name] += chance * (1.2 if name[0] in SAME_IN_BOTH_CASES else 1.0)
    formulas = [line.guesses[0].text for line in lines if _FORMULA.search(line.guesses[0].text)]
    variables = {name.lower() for text in formulas for name in _names(text)}
    return {
        name: max(sorted(ways), key=lambda way: ways[way])
        for name, ways in counts.items()
        if name in variables and sum(ways.values()) > 1.5
    }


def _gain(names: Votes[str], place: int, spellings: dict[str, str], text: str) -> float:
    found = [name.lower() for name in _names(text)]
    nats = OTHER_CASE * _clashes(text, spellings)
    for name in dict.fromkeys(found):
        others = names.others(place, name)
        support = max(min(others, 1.0), REPEATED * (found.count(name) > 1))
        if len(name) > 1:
            nats += KNOWN_WORD * support
        elif len(text) > 1:
            nats += KNOWN_LETTER * support + SECOND_USE * max(1 - abs(others - 1), 0.0)
    return nats


def _trials(raw: str, names: Votes[str], place: int, spellings: dict[str, str]) -> list[str]:
    """The line with its variables in their usual case, and with each lone name as a known one or keyword like it."""
    usual = _NAME.sub(lambda name: spellings.get(name[0].lower(), name[0]), raw)
    trials, known = [usual], [_WRITTEN.get(name, name) for name in names.totals if names.others(place, name) > 0.5]
    for found in _NAME.finditer(usual):
        name = found[0].lower()
        if name in _names(name) and names.others(place, name) < 0.5:
            likes = [spellings.get(other, other) for other in known if _alike(name, other)]
            for keyword in _keywords_like(name):
                likes.append(
                    keyword.upper() if found[0].isupper() else keyword.title() if found[0].istitle() else keyword
                )
            trials += [usual[: found.start()] + like + usual[found.end() :] for like in likes]
    return [trial for trial in trials if all(c in CLASSES for c in trial)][:MOST_TRIALS]


def _alike(name: str, known: str) -> bool:
    if min(len(name), len(known)) < 3:
        return len(known) == 1 and len(name) <= 2
    return abs(len(name) - len(known)) <= 2 and len(set(name) & set(known)) >= 0.6 * len(set(known))


@lru_cache(maxsize=4096)
def _keywords_like(name: str) -> list[str]:
    return get_close_matches(name, _COMMANDS, n=2, cutoff=0.55) if len(name) > 2 else []


@lru_cache(maxsize=4096)
def _names(text: str) -> list[str]:
    """Words too, since a chart repeats those as well, but no keywords of its language."""
    return [name for name in _NAME.findall(text) if name.lower() not in KEYWORDS]
