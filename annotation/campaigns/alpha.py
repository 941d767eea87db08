"""Krippendorff's alpha for nominal values, from small sums kept with each task.

The `krippendorff` package wants every unit at once and memory for units × values², which rules out a
live dashboard and free text. Nominal alpha needs only each value's total and one sum of disagreement.
The tests hold this module to that package.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from annotation.campaigns.answers import TOLERANCE
from annotation.campaigns.consensus import Outcome

Unit = dict[str, int]
"""One thing that was judged: how many voters gave it each value."""


def units(outcome: Outcome, candidates: Sequence[float]) -> dict[str, list[Unit]]:
    """A task's units by measure. Measures are not pooled, for telling them apart would pass as agreement."""
    if outcome.choices:
        return {"answers": [outcome.choices]}
    return {
        "points": _places(outcome, candidates),
        "stretches": [{"line": stretch.line, "curve": stretch.curve} for stretch in outcome.stretches],
    }


def _places(outcome: Outcome, candidates: Sequence[float]) -> list[Unit]:
    """Each candidate and each marked point, as a corner, a tangent point or neither."""
    tangents = [point for point in outcome.points if point.name == "tangent"]
    counts = []
    for corner in (point for point in outcome.points if point.name == "corner"):
        # Some calling a place a corner and others a tangent point is one disagreement, not two.
        rivals = (t for t in tangents if abs(t.at - corner.at) <= TOLERANCE["corner"] and not t.voters & corner.voters)
        if rival := next(rivals, None):
            tangents.remove(rival)
        counts.append((len(corner.voters), len(rival.voters) if rival else 0))
    counts += [(0, len(tangent.voters)) for tangent in tangents]
    counts += [(0, 0) for at in candidates if all(abs(at - p.at) > TOLERANCE["corner"] for p in outcome.points)]
    return [{"corner": c, "tangent": t, "neither": outcome.usable - c - t} for c, t in counts]


def tally(measures: dict[str, list[Unit]]) -> str:
    """A task's share of the sums, as canonical JSON so that the database can count equal ones."""
    sums = {}
    for measure, found in measures.items():
        disagreement = 0.0
        totals: Counter[str] = Counter()
        for unit in found:
            if (voters := sum(unit.values())) > 1:
                disagreement += (voters**2 - sum(count**2 for count in unit.values())) / (voters - 1)
                totals.update(unit)
        if totals:
            sums[measure] = [round(disagreement, 6), +totals]
    return json.dumps(sums, sort_keys=True, separators=(",", ":")) if sums else ""


def alphas(tallies: Iterable[tuple[str, int]]) -> dict[str, float | None]:
    """Alpha by measure, from tallies and how often each occurs. It is None while only one value was ever given."""
    disagreement: defaultdict[str, float] = defaultdict(float)
    totals: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
    for text, times in tallies:
        for measure, (own, counts) in json.loads(text or "{}").items():
            disagreement[measure] += own * times
            for value, count in counts.items():
                totals[measure][value] += count * times
    found = {}
    for measure, counts in sorted(totals.items()):
        values = sum(counts.values())
        by_chance = values**2 - sum(count**2 for count in counts.values())
        found[measure] = 1 - (values - 1) * disagreement[measure] / by_chance if by_chance else None
    return found
