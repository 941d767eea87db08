"""The names of states follow one pattern and differ. Those of ports share a case, come in series and recur."""

import re
from functools import lru_cache, partial

from recognition.domains.base import Role
from recognition.text.agreement.votes import Votes
from recognition.text.line import Line

WEIGHTS = {"pattern": 3.0, "output": 3.0, "state": -2.5, "case": 1.5, "series": 2.0, "port": 1.0}
"""The most nats that a trait can give."""
BEYOND = -2.0
"""Nats for a state whose number is higher than the count of states."""

_NUMBER = re.compile(r"[A-Za-z]?([2-9]\d?)(/|$)")
Trait = tuple[str, str]


def share_names(lines: list[Line]) -> list[Line]:
    """The lines have one role."""
    traits = partial(_traits, lines[0].role)
    votes = Votes(lines, traits)

    def gain(place: int, text: str) -> float:
        number = _NUMBER.match(text) if lines[0].role == "state" else None
        beyond = number is not None and int(number[1]) > len(lines) > 1
        return BEYOND * beyond + sum(WEIGHTS[trait[0]] * votes.support(place, trait) for trait in traits(text))

    return [line.rescored(partial(gain, place)) for place, line in enumerate(lines)]


@lru_cache(maxsize=4096)
def _traits(role: Role, text: str) -> list[Trait]:
    name, slash, _ = text.partition("/") if role == "state" else (text.rstrip("'"), "", "")
    numbered = re.fullmatch(r"(\D+)\d+", name)
    if role == "state":
        # A lone digit may be an output that stands under its state's name, and those repeat.
        unique = [] if name in ("0", "1") else [("state", name)]
        return [("pattern", f"{numbered[1]}#" if numbered else _shape(name[:2])), ("output", slash), *unique]
    return [("case", _shape(name[:1])), ("port", name), *([("series", numbered[1])] if numbered else [])]


def _shape(text: str) -> str:
    return "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c for c in text)
