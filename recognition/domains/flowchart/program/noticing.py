"""What a person would notice in a program, and the readings that would explain it."""

import re

from recognition.domains.doubt.suspicions import is_open, with_runners_up
from recognition.domains.flowchart.program.linking import given_variables, variable_counts
from recognition.domains.flowchart.program.steps import Routine
from recognition.domains.flowchart.program.tree import Place, walk
from recognition.ink.document import Symbol
from recognition.ink.validate import MAX_TEXT

OBSTACLE, LONE_VARIABLE = 1.5, 1.5
"""Nats against a reading of a program for each thing that stops it running, and each variable that is named once."""
MOSTLY = 0.3
"""A chart with a larger share of labels that do not parse is prose, and nothing is odd in that."""
OTHER_NAME = 0.04
"""The odds that a variable which is named once is a given other one."""
MOST_NAMES = 3
"""Of one label that are suspected, and of those that are offered for each."""
AS_READ = 0.5
"""The chance that a formula which does not parse was written so. In copied charts none was, but students do slip."""
_FORMULA = re.compile(r"[=<>≤≥≠←^*%+]|[^\W\d][^\w\s]\d")
"""A sign that prose lacks, or any sign between a letter and a digit."""


def oddity(routine: Routine, nodes: int) -> float:
    # Capped alike on both sides of the share, so that no one reading gains by making the chart prose.
    unparsed = len(routine.unparsed)
    counted = min(unparsed, MOSTLY * nodes)
    lone = 0 if unparsed > counted else list(variable_counts(routine).values()).count(1)
    return OBSTACLE * (len(routine.obstacles) - unparsed + counted) + LONE_VARIABLE * lone


def with_suspicions(symbols: list[Symbol], routine: Routine) -> list[Symbol]:
    if routine.unparsed:
        return [_if_garbled(label) if label.get("owner") in routine.unparsed else label for label in symbols]
    return _with_other_names(symbols, routine)


def _if_garbled(label: Symbol) -> Symbol:
    """A formula that does not parse may say none of its readings, however clearly it was read."""
    if not is_open(label) or not _FORMULA.search(label["text"]):
        return label
    return {**label, "readings": [{**r, "confidence": round(AS_READ * r["confidence"], 4)} for r in label["readings"]]}


def _with_other_names(symbols: list[Symbol], routine: Routine) -> list[Symbol]:
    """Where a variable is never given a value, one that is named once may be another, however clearly it was read."""
    counts, given = variable_counts(routine), given_variables(routine)
    if counts.keys() <= given:
        return symbols
    commonest = [name for name, _ in counts.most_common()]
    others = {side: [name for name in commonest if (name in given) != side][:MOST_NAMES] for side in (False, True)}
    lone: dict[str, list[str]] = {}
    for step in routine.steps:
        names = (part.name for part in walk(step.trees) if isinstance(part, Place) and counts[part.name] == 1)
        lone.setdefault(step.node["id"], []).extend(names)

    def suspected(label: Symbol) -> Symbol:
        names = lone.get(label.get("owner", ""), []) if is_open(label) else []
        texts = [
            re.sub(rf"(?<![^\W\d]){re.escape(name)}(?!\w)", other, label["text"])
            for name in names[:MOST_NAMES]
            for other in others[name in given]
        ]
        offered = {text: OTHER_NAME for text in texts if text != label["text"] and len(text) <= MAX_TEXT}
        return with_runners_up(label, offered) if offered else label

    return list(map(suspected, symbols))
