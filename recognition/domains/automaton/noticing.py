"""What a person would notice in a machine that has no problem, and the readings that would explain it."""

import math
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from recognition.domains.automaton.alphabet import EMPTY
from recognition.domains.automaton.determinism import missing_moves
from recognition.domains.automaton.draft import Draft, short
from recognition.domains.automaton.model import Automaton, initial_of, leaving, names_by_id, reachable
from recognition.domains.automaton.structure import directed
from recognition.domains.doubt.suspicions import is_open, with_runners_up
from recognition.domains.doubt.wording import answer, question
from recognition.domains.graph import text_of
from recognition.ink.corrections import correction
from recognition.ink.document import TEXT, Document, Problem, Question, Reading, Symbol, stroke_ids

# In nats against a reading.
STRANGER = 3.0
"""Each use of a symbol that does not belong with the others."""
DEFECT = 1.0
"""Each move too many or too few for a complete deterministic machine, up to two."""
UNREACHABLE = 1.5
"""Each state that nothing leads to, up to two."""
EXTRA_START = 1.5
NO_FINAL = 2.0
"""A finite automaton that accepts nothing."""
PROBLEM = 4.0
CLEARLY = 0.7
"""By how much a runner-up must win to be taken without a tap."""

# The chances given to readings that the reader did not offer.
LOOK_ALIKE = 0.2
OTHER_SYMBOL = 0.03
REVERSED = 0.04
MOST_TRIES = 30
"""Runners-up that are tried in one diagram."""

_ALIKE = ("0oOD", "1lI|/", "b6", "a9q", "2zZ", "5sS$", "cC", "xX", "yY", "uU", "vV", "wW", "kK", "pP")
_ROWS = (string.digits, string.digits[1:], string.ascii_lowercase, "xyz")


@dataclass(frozen=True)
class Seen:
    draft: Draft
    automaton: Automaton
    problems: list[Problem]
    oddity: float

    @property
    def cost(self) -> float:
        return PROBLEM * len(self.problems) + self.oddity


def _alike(symbol: str) -> str:
    return next((group for group in _ALIKE if symbol in group), symbol).replace(symbol, "")


def _strangers(uses: Counter[str], mixed: bool) -> dict[str, dict[str, float]]:
    """The symbols that do not belong, each with the chances of what it may be. A stack or a tape is `mixed` anyway."""

    def run_of(row: str) -> list[str]:
        return list(takewhile(lambda symbol: symbol in uses or any(twin in uses for twin in _alike(symbol)), row))

    def held(run: list[str]) -> int:
        return sum(uses[symbol] for symbol in run)

    run = max(map(run_of, _ROWS), key=lambda run: (held(run), len(run)))
    # The 2 of 0, 1, 2 is no reason to doubt a stack's Z.
    run = run[:2] + list(takewhile(uses.__contains__, run[2:])) if held(run) else []
    found = {}
    for symbol in uses.keys() - set(run):
        commoner = [twin for twin in _alike(symbol) if uses[twin] > uses[symbol]]
        if twins := [twin for twin in _alike(symbol) if twin in run] or commoner:
            found[symbol] = {twins[0]: LOOK_ALIKE}
        elif not mixed and uses[symbol] <= 2 and held(run) >= 3 * uses[symbol]:
            found[symbol] = dict.fromkeys(run[:3], OTHER_SYMBOL)
    return found


def _columns(draft: Draft) -> list[list[tuple[Symbol, str]]]:
    """The uses of symbols that should make one alphabet: a Mealy machine's inputs and outputs are two."""
    kind = draft.dialect.name
    groups = {"mealy": [[0], [1]], "pushdown": [[0], [1, 2]], "turing": [[0, 1]]}.get(kind, [[0]])
    return [
        [
            (move.label, char)
            for move in draft.moves
            for place in places
            if len(part := move.rule[place]) == 1 or kind == "pushdown" or part.isdigit()
            for char in part
        ]
        for places in groups
    ]


def _strange_uses(draft: Draft) -> Iterator[tuple[Symbol, str, dict[str, float]]]:
    for number, column in enumerate(_columns(draft)):
        mixed = draft.dialect.name == "turing" or (draft.dialect.name, number) == ("pushdown", 1)
        strangers = _strangers(Counter(symbol for _, symbol in column), mixed)
        yield from ((label, symbol, strangers[symbol]) for label, symbol in column if symbol in strangers)


def _defects(automaton: Automaton) -> int:
    if automaton["type"] in ("pushdown", "turing"):
        return 0
    spare = sum(len(ways) - (symbol != EMPTY) for (_, symbol), ways in leaving(automaton).items())
    return spare + missing_moves(automaton)


def oddity(draft: Draft, automaton: Automaton) -> float:
    starts = len(initial_of(automaton))
    unreachable = len(automaton["states"]) - len(reachable(automaton)) if starts else 0
    strange = sum(1 for _ in _strange_uses(draft))
    return (
        STRANGER * strange
        + DEFECT * min(_defects(automaton), 2)
        + UNREACHABLE * min(unreachable, 2)
        + EXTRA_START * (starts > 1)
        + NO_FINAL * (automaton["type"] == "finite" and not draft.has_finals)
    )


def _suspects(seen: Seen) -> Iterator[tuple[Symbol, str, dict[str, float]]]:
    """Labels with a symbol that may be another: a stranger, or the one that keeps the machine from being a DFA."""
    yield from _strange_uses(seen.draft)
    moves = leaving(seen.automaton)
    if _defects(seen.automaton) != 2 or len(moves) < 3:
        return
    for source, move, _ in seen.draft.ways():
        lacking = [symbol for symbol in seen.automaton["alphabet"] if (source, symbol) not in moves]
        if lacking and len(moves[source, move.rule[0]]) > 1:
            yield move.label, move.rule[0], {lacking[0]: OTHER_SYMBOL}


def _with_suspicions(seen: Seen) -> dict[str, Symbol]:
    """The labels that gain runners-up from the rest of the diagram."""
    more: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for label, symbol, others in _suspects(seen):
        if is_open(label) and symbol and symbol in label["text"]:
            more[label["id"]] |= {label["text"].replace(symbol, other): chance for other, chance in others.items()}
    return {name: with_runners_up(seen.draft.symbols[name], offered) for name, offered in more.items()}


def _runners_up(seen: Seen) -> list[tuple[float, Symbol]]:
    """Each label as it might be instead, with the nats that the ink holds against that, the likeliest first."""
    found: list[tuple[float, Symbol]] = []
    for label in (symbol for symbol in seen.draft.symbols.values() if symbol["kind"] == TEXT):
        names_state = label.get("owner") in seen.draft.texts and seen.automaton["type"] != "moore"
        if is_open(label) and "owner" in label and not names_state:
            readings: list[Reading] = label["readings"]
            for other in (reading for reading in readings[1:] if reading["confidence"] > 0):
                ranked = [other, *(reading for reading in readings if reading is not other)]
                against = math.log(readings[0]["confidence"] / other["confidence"])
                found.append((against, {**label, "text": other["text"], "readings": ranked}))
        owners = label.get("other_owners", [])
        present = max(1 - sum(owner["confidence"] for owner in owners), 1e-3)
        for owner in (owner for owner in owners if "owner" in owner and "owner" in label and owner["confidence"] > 0):
            rest = [each for each in owners if each is not owner]
            rest.insert(0, {"owner": label["owner"], "confidence": present})
            found.append(
                (math.log(present / owner["confidence"]), {**label, "owner": owner["owner"], "other_owners": rest})
            )
    return sorted(found, key=lambda pair: pair[0])


def best_seen(sketch: Document, see: Callable[[Document], Seen]) -> Seen:
    """Takes each runner-up that the diagram as a whole makes clearly better.

    The chances of the ink alone stay as they were, so what was passed over is still asked about if it is plausible.
    """

    def with_labels(seen: Seen, labels: dict[str, Symbol]) -> Seen:
        return see({**sketch, "symbols": list((seen.draft.symbols | labels).values())})

    seen = see(sketch)
    if suspected := _with_suspicions(seen):
        seen = with_labels(seen, suspected)
    tries = MOST_TRIES
    taken: set[str] = set()
    while True:
        best, gain = None, CLEARLY
        for against, label in _runners_up(seen):
            if tries and label["id"] not in taken and seen.cost - against > gain:
                tries -= 1
                other = with_labels(seen, {label["id"]: label})
                if seen.cost - other.cost - against > gain:
                    best, gain = (label["id"], other), seen.cost - other.cost - against
        if not best:
            return seen
        taken.add(best[0])
        seen = best[1]


def doubts_about(seen: Seen) -> list[Question]:
    return [*_guessed_settings(seen.draft), *_unreachable(seen)]


def _guessed_settings(draft: Draft) -> Iterator[Question]:
    names = stroke_ids(draft.sketch)
    for setting in (setting for setting in draft.settings if setting["name"] in draft.unsettled):
        doubt = draft.unsettled[setting["name"]]
        options = sorted(setting["options"], key=lambda option: option["value"] != setting["value"])[:4]
        chances = [1 - doubt, *[doubt / (len(options) - 1)] * (len(options) - 1)]
        answers = [
            answer(option["title"], chance, correction("setting", names, name=setting["name"], value=option["value"]))
            for option, chance in zip(options, chances, strict=True)
        ]
        about = next(
            (move.label for move in draft.moves if setting["name"] in text_of(move.label)), draft.moves[0].label
        )
        yield question(draft.sketch, setting["title"], [about], answers)


def _unreachable(seen: Seen) -> Iterator[Question]:
    """An arrow from a state that nothing leads to may have been taken the wrong way round."""
    draft, names, reached = seen.draft, names_by_id(seen.automaton), set(reachable(seen.automaton))
    for arrow in draft.arrows:
        source, target = arrow["source"], arrow["target"]
        guessed = "confidence" in arrow and not arrow.get("corrected") and not arrow.get("other_ends")
        if guessed and arrow.get("heads", 1) == 1 and source not in reached and target in reached:
            answers = [
                answer(f"From {short(names[a])} to {short(names[b])}", chance, directed(draft, arrow, a, b))
                for a, b, chance in ((source, target, 1 - REVERSED), (target, source, REVERSED))
            ]
            message = f"Nothing leads to {short(names[source])}. Which way does this arrow run?"
            yield question(draft.sketch, message, [arrow], answers)
