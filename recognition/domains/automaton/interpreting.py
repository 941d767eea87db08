"""From a drawing and a dialect to a machine, and how well the dialect fits."""

import math
from collections import defaultdict
from itertools import count
from typing import Any, cast

from recognition.domains.automaton import checking, running
from recognition.domains.automaton.alphabet import EMPTY, lines_of, unshielded
from recognition.domains.automaton.comparing import same
from recognition.domains.automaton.determinism import choices_of, is_complete
from recognition.domains.automaton.draft import Dialect, Draft, ends_of, short
from recognition.domains.automaton.model import (
    BLANK,
    NO_INITIAL,
    TITLES,
    TRANSDUCERS,
    Automaton,
    Rule,
    a_machine,
    initial_of,
    transition_of,
)
from recognition.domains.automaton.noticing import Seen, best_seen, doubts_about, oddity
from recognition.domains.automaton.rings import with_rings_settled
from recognition.domains.automaton.strays import with_strays_settled
from recognition.domains.automaton.structure import loose_ends, questions_about
from recognition.domains.base import Interpretation, Meaning
from recognition.domains.graph import problem, text_of
from recognition.ink.document import Document, Reading, Symbol

UNPARSED = 7.0
"""Nats against a type for each label that it cannot read."""
NOTHING_PARSED = 5.0
"""Nats against any type but the plainest while no label speaks for it."""


def meaning(dialect: Dialect) -> Meaning:
    return Meaning(
        dialect.name,
        TITLES[dialect.name],
        interpret=lambda sketch: interpret(sketch, dialect),
        fit=lambda sketch: fit(sketch, dialect),
        same=same,
        run=running.run,
        check=checking.check,
        grammars=dialect.grammars,
        panel="automaton",
    )


def fit(sketch: Document, dialect: Dialect) -> float:
    """Every reading of a label has its say, so that one slip of the reader does not change the type."""

    def line_cost(text: str) -> float:
        lines = [dialect.parse(line) for line in lines_of(text)]
        return min(sum(line.cost if line else UNPARSED for line in lines), UNPARSED * len(lines))

    draft = Draft(sketch, dialect)
    total = -dialect.strangeness(draft) - NOTHING_PARSED * (dialect.name != "finite" and not draft.moves)
    for arrow in draft.arrows:
        for label in draft.labels.get(arrow["id"], []):
            total += _log_mean([(r["confidence"], line_cost(r["text"])) for r in _readings(label)])
    for state, text in draft.texts.items():
        labels = draft.labels.get(state, [])
        readings: list[Reading] = _readings(labels[0]) if len(labels) == 1 else [{"text": text, "confidence": 1.0}]
        total += _log_mean([(r["confidence"], dialect.name_cost(r["text"])) for r in readings])
    return total


def _readings(label: Symbol) -> list[Reading]:
    readings = label.get("readings")
    return readings if readings and 0 < readings[0]["confidence"] < 1 else [{"text": text_of(label), "confidence": 1}]


def _log_mean(weighted: list[tuple[float, float]]) -> float:
    least = min(cost for chance, cost in weighted if chance > 0)
    return math.log(sum(chance * math.exp(least - cost) for chance, cost in weighted if chance > 0)) - least


def interpret(sketch: Document, dialect: Dialect) -> Interpretation:
    symbols, ring_questions = with_rings_settled(sketch)
    symbols = with_strays_settled({**sketch, "symbols": symbols}, dialect)
    seen = best_seen({**sketch, "symbols": symbols}, lambda changed: _see(changed, dialect))
    return Interpretation(
        {"automaton": cast(dict[str, Any], seen.automaton)},
        seen.problems,
        symbols=seen.draft.sketch["symbols"],
        doubts=doubts_about(seen),
        questions=[*questions_about(seen.draft), *ring_questions],
        oddity=seen.oddity,
    )


def _see(sketch: Document, dialect: Dialect) -> Seen:
    draft = Draft(sketch, dialect)
    dialect.finish(draft)
    draft.rewrite(lambda rule: [tuple(map(unshielded, rule))])
    taken = {state["name"] for state in draft.states}
    spare = (name for number in count() if (name := f"q{number}") not in taken)
    for state in draft.states:
        state["name"] = state["name"] or next(spare)

    rules: defaultdict[str, dict[Rule, None]] = defaultdict(dict)
    for move in draft.moves:
        rules[move.arrow["id"]][move.rule] = None
    automaton: Automaton = {
        "type": dialect.name,
        "states": draft.states,
        "transitions": [
            transition_of(dialect.name, arrow["id"], source, target, list(rules[arrow["id"]]))
            for arrow in draft.arrows
            for source, target in ends_of(arrow)
        ],
        "alphabet": sorted({move.rule[0] for move in draft.moves} - {BLANK if dialect.name == "turing" else EMPTY}),
    }
    cast(dict[str, Any], automaton).update(draft.keys)

    problems = loose_ends(draft) + draft.problems()
    known, choices, initial = bool(draft.states) and not problems, choices_of(automaton), initial_of(automaton)
    if draft.states and not initial:
        problems.append(problem(sketch, NO_INITIAL, [draft.symbols[draft.states[0]["id"]]]))
    elif len(initial) > 1 and dialect.name != "finite":
        names = " and ".join(short(state["name"]) for state in draft.states if state["initial"])
        message = f"{names} are initial, and {a_machine(dialect.name)} has one start arrow."
        problems.append(problem(sketch, message, [draft.symbols[name] for name in initial]))
    if dialect.name in TRANSDUCERS:
        for choice in choices[len(initial) > 1 :]:
            message = f"{choice['message']} A machine with output needs one move for each input."
            problems.append(problem(sketch, message, [draft.symbols[name] for name in choice["symbols"]]))
    automaton["runnable"] = bool(draft.states) and not problems
    automaton["deterministic"] = not choices if known else None
    automaton["complete"] = is_complete(automaton) if known else None
    automaton["choices"] = choices if known else []
    automaton["settings"] = draft.settings
    return Seen(draft, automaton, problems, oddity(draft, automaton))
