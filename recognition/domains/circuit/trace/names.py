"""From what a label reads to the name of a signal."""

import math
import re
from dataclasses import dataclass
from functools import partial

from recognition.domains.circuit.trace.name_tags import Tag
from recognition.ink.document import Symbol

LONGEST = 24
CONSTANTS = {"0": 0, "1": 1, "gnd": 0, "vcc": 1, "vdd": 1}
_NEGATED = re.compile(r"[~!¬/]\s*(?P<after>\w.*)|(?P<before>.*\w)\s*['’′`\u0304\u0305]")
_WORD = re.compile(r"[^\W\d_]\w*['’′]?")
_NUMBERED = re.compile(r"(\D+)(\d{1,3})")

# How much less likely than the reader thought a reading is, as natural logarithms.
NOT_A_WORD = 4.0
A_CONSTANT = 2.0
UNTHOUGHT = 1.0
IN_A_RUN = 1.3
"""How much more likely a letter or a numbered name is for each of its neighbours. Runs start at an input called a."""
OTHER_CASE = 1.3
"""A small letter among capitals, or the reverse."""
CASED = "abdeghqrt"
"""The letters whose case shows in their shape."""
FIRST_REPEAT = 1.0
"""A runner-up that would repeat a name, in a drawing that repeats none."""
REPEATED_INPUT, REPEATED_ODDLY = 0.7, 4.0

LIKELY, SURE = 0.35, 0.7
"""The confidence that a reading needs to repeat a name or be a constant or an inverse, and to repeat one oddly."""


@dataclass(frozen=True)
class Use:
    """Where a name stands. `spread` is a rail or a net that feeds several gates, and so need not be named twice."""

    net: int
    driven: bool
    spread: bool


def tidied(text: str) -> str:
    """`Y = AB` names Y, and `C\\nin` names Cin."""
    sides = [side.strip(" :") for side in text.replace("\n", "").split("=")]
    return " ".join(min((side for side in sides if side), key=len, default="").split())


def complemented(name: str) -> str | None:
    """A, given A', ~A, !A, ¬A or /A."""
    found = _NEGATED.fullmatch(name)
    return (found["after"] or found["before"]).strip() if found else None


def is_word(name: str) -> bool:
    return bool(_WORD.fullmatch(complemented(name) or name))


def typed(tag: Tag) -> bool:
    return tag.label is not None and (not tag.label["strokes"] or bool(tag.label.get("corrected")))


def key(tag: Tag, name: str, exact: set[str]) -> str:
    """What two names must share to be one signal. Handwriting cannot be trusted to tell c from C."""
    return name if typed(tag) and name in exact else name.casefold()


def _options(tag: Tag) -> list[tuple[float, str, str]]:
    """(cost, name, reading), cheapest first."""
    if tag.label is None:
        return []
    readings = [(reading["text"], reading["confidence"]) for reading in tag.label.get("readings", [])]
    text = tag.label.get("text", "") if tag.text is None else tag.text
    if typed(tag) or tag.text is not None or not readings or readings[0][0] != text:
        readings = [(text, 1.0)]
    options = []
    for reading, confidence in readings:
        name = tidied(reading)
        if 0 < len(name) <= LONGEST:
            oddness = A_CONSTANT if name in CONSTANTS else NOT_A_WORD * (not is_word(name))
            options.append((oddness - math.log(max(confidence, 1e-9)), name, reading))
    return sorted(options, key=lambda option: option[0])


def choose(tags: list[Tag], uses: list[Use]) -> None:
    """Set each tag's `name`, preferring readings that suit the others: no odd repeats, and letters in a run."""
    options = [_options(tag) for tag in tags]
    lettered = 2 * sum(len(own[0][1]) == 1 for own in options if own) > len(tags)
    firsts = [own[0][1] for own in options if own]
    capitals = sum(1 if name.isupper() else -1 for name in firsts if len(name) == 1 and name.lower() in CASED)
    repeats = len({name.casefold() for name in firsts}) < len(firsts)
    chosen: dict[int, tuple[str, str]] = {}
    holders: dict[str, dict[int, Use]] = {}

    def price(index: int, option: tuple[float, str, str]) -> float:
        name, use = option[1].casefold(), uses[index]
        cost = option[0] + _repeat(use, next(iter(holders.get(name, {}).values()), None))
        cost += FIRST_REPEAT * (not repeats and bool(holders.get(name)))
        cost += OTHER_CASE * (len(name) == 1 and name in CASED and capitals * (1 if option[1].isupper() else -1) < -1)
        # A bar is in the ink or it is not, so the other names say nothing for it or against it.
        plain = complemented(name) or name
        if len(plain) == 1 and plain.isalpha():
            cost -= IN_A_RUN * sum(is_held(chr(ord(plain) + step)) for step in (-1, 1))
            cost += (IN_A_RUN if use.driven else -IN_A_RUN) * (plain == "a")
        elif numbered := _NUMBERED.fullmatch(plain):
            cost -= IN_A_RUN * sum(is_held(f"{numbered[1]}{int(numbered[2]) + step}") for step in (-1, 1))
        return cost + IN_A_RUN * (lettered and len(plain) > 1)

    def is_held(name: str) -> bool:
        return bool(holders.get(name) or holders.get(f"{name}'"))

    def margin(index: int) -> float:
        (best, name), *others = sorted((price(index, option), option[1].casefold()) for option in options[index])
        return next((cost - best for cost, other in others if other != name), math.inf)

    # The surest go first. In the second round each is chosen again, knowing all the others.
    for index in 2 * sorted((index for index in range(len(tags)) if options[index]), key=margin, reverse=True):
        if index in chosen:
            del holders[chosen[index][0].casefold()][index]
        chosen[index] = min(options[index], key=partial(price, index))[1:]
        holders.setdefault(chosen[index][0].casefold(), {})[index] = uses[index]
    by_sureness = sorted(chosen, key=lambda index: sureness(tags[index], chosen[index][1]))
    surest = {chosen[index][0].casefold(): index for index in by_sureness}
    for index, (name, reading) in chosen.items():
        tag, sure = tags[index], sureness(tags[index], reading)
        repeat = _repeat(uses[index], uses[surest[name.casefold()]])
        # These readings change the logic and not only a name, so a guess must not be enough for them.
        special = name.casefold() in CONSTANTS or complemented(name) is not None
        needed = SURE if repeat == REPEATED_ODDLY else LIKELY if repeat or (special and not uses[index].driven) else 0
        tag.unread = sure < needed
        tag.name = "" if tag.unread else name
    for index, (name, reading) in chosen.items():
        if (label := tags[index].label) is not None and len(options[index]) > 1:
            del holders[name.casefold()][index]
            _reorder(label, reading, {option[2]: price(index, option) for option in options[index]})
            holders[name.casefold()][index] = uses[index]


def _reorder(label: Symbol, text: str, prices: dict[str, float]) -> None:
    """Give a label's readings the probabilities that they have among the other names, the chosen one first."""
    own = {reading["text"]: reading["confidence"] for reading in label["readings"]}
    weights = {reading: math.exp(-price) for reading, price in prices.items()}
    # What the reader did not think of has nothing in its favour, and is as a rule no word.
    total = sum(weights.values()) + max(1 - sum(own.values()), 0) * math.exp(-UNTHOUGHT)
    ranked = sorted(own, key=lambda reading: (reading != text, -weights.get(reading, 0)))
    label["readings"] = [{"text": each, "confidence": round(weights.get(each, 0) / total, 3)} for each in ranked]
    label["text"] = text


def sureness(tag: Tag, text: str) -> float:
    readings = tag.label.get("readings", []) if tag.label and not typed(tag) else []
    return next((reading["confidence"] for reading in readings if reading["text"] == text), 1.0)


def _repeat(use: Use, earlier: Use | None) -> float:
    if earlier is None or earlier.net == use.net:
        return 0.0
    return REPEATED_ODDLY if use.driven or earlier.driven or use.spread or earlier.spread else REPEATED_INPUT


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key under which d2 comes before d10."""
    return [(int(run), "") if run.isdecimal() else (-1, run) for run in re.findall(r"\d+|\D+", name.casefold())]
