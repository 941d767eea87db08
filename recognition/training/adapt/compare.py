"""Scoring a candidate beside the active model, and deciding whether it is worse."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from recognition.ink.document import Document, Stroke
from recognition.model import Model
from recognition.pipeline import recognize
from recognition.training.adapt.reference import reference_set
from recognition.training.attribution import NO_SYMBOLS, Difference, differences, measure_of, measures_checked

TRAINING, HELD_OUT, REFERENCE = "training", "held-out", "reference"
SLACK_POINTS = 0.5
"""What the reference set may lose in all. Any change of weights tips a few near ties either way."""
PART_SLACK_POINTS, PART_SLACK_ERRORS = 1.5, 3
"""What one of its rows may lose, whichever is more. A row is a few hundred items, and so noisier."""
CHANGES_KEPT = 6
"""Of the drawings that were mended, and of those that broke, in each set."""


@dataclass(frozen=True)
class Row:
    """The errors of both models among the `total` items of one measure and one domain in one set."""

    set: str
    domain: str
    measure: str
    total: int
    active: int
    candidate: int


@dataclass(frozen=True)
class Change:
    """A drawing on which the models differ. `fixed` are the active model's errors and `broken` the candidate's."""

    set: str
    truth: Document
    before: Document
    after: Document
    fixed: list[Difference]
    broken: list[Difference]


@dataclass
class Comparison:
    rows: list[Row] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    """Why the candidate must not be promoted, in words."""


def errors_in(truth: Document, model: Model) -> tuple[Document, list[Difference]]:
    """What the model makes of the bare ink, and how that differs from the truth."""
    strokes: list[Stroke] = [{"x": stroke["x"], "y": stroke["y"]} for stroke in truth["strokes"]]
    result = recognize(
        {"domain": truth["domain"], "strokes": strokes, "placed": truth.get("placed", [])}, model, reuse=True
    )
    return result, differences(truth, result)


def compare(
    active: Model,
    candidate: Model,
    training: Sequence[Document],
    held_out: Sequence[Document],
    *,
    shipped: Model | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Comparison:
    """With `shipped`, the reference set may not fall below that model either, or small losses could add up."""
    sets = {HELD_OUT: held_out, REFERENCE: reference_set(), TRAINING: training}
    work = [(name, truth) for name, documents in sets.items() for truth in documents]
    counts: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    comparison, kept, floor = Comparison(), Counter[tuple[str, bool]](), 0
    done, size = 0, sum(len(truth["strokes"]) for _, truth in work)
    for name, truth in work:
        (before, old), (after, new) = errors_in(truth, active), errors_in(truth, candidate)
        for measure, total in measures_checked(truth).items():
            errors = [sum(measure_of(error) == measure for error in found) for found in (old, new)]
            counts[name, truth["domain"], measure].update(total=total, active=errors[0], candidate=errors[1])
        if shipped and name == REFERENCE:
            floor += len(errors_in(truth, shipped)[1])
        fixed, broken = _without(old, new), _without(new, old)
        if (fixed or broken) and kept[name, bool(broken)] < CHANGES_KEPT:
            kept[name, bool(broken)] += 1
            comparison.changes.append(Change(name, truth, before, after, fixed, broken))
        done += len(truth["strokes"])
        progress(done / size)
    comparison.rows = [Row(*key, n["total"], n["active"], n["candidate"]) for key, n in counts.items() if n["total"]]
    comparison.objections = objections(comparison.rows, floor if shipped else None)
    return comparison


def objections(rows: Sequence[Row], shipped_errors: int | None = None) -> list[str]:
    found = []
    held, reference, taught = (summed(rows, name) for name in (HELD_OUT, REFERENCE, TRAINING))
    if not held.total:
        found.append(
            "It was not checked on real ink that it did not learn from. Accept more drawings, and train again."
        )
    elif held.candidate > held.active:
        found.append(f"It makes more errors on the held-out cases: {held.candidate} against {held.active}.")
    if taught.candidate > taught.active:
        found.append(f"It makes more errors on its own training cases: {taught.candidate} against {taught.active}.")
    elif taught.candidate == taught.active and held.candidate == held.active:
        found.append("It makes no fewer errors on the cases than the active model does.")
    if (loss := _points(reference.candidate - reference.active, reference.total)) > SLACK_POINTS:
        found.append(f"It loses {loss:.1f} points on the reference set; the limit is {SLACK_POINTS}.")
    elif shipped_errors is not None and (
        (loss := _points(reference.candidate - shipped_errors, reference.total)) > SLACK_POINTS
    ):
        found.append(
            f"It is {loss:.1f} points below the shipped model on the reference set; the limit is {SLACK_POINTS}."
        )
    for row in rows:
        more = row.candidate - row.active if row.set == REFERENCE else 0
        if more > PART_SLACK_ERRORS and (loss := _points(more, row.total)) > PART_SLACK_POINTS:
            part = f"{row.domain} {row.measure}"
            found.append(f"It loses {loss:.1f} points on the reference set's {part}; the limit is {PART_SLACK_POINTS}.")
    return found


def summed(rows: Sequence[Row], name: str) -> Row:
    own = [row for row in rows if row.set == name]
    return Row(name, "", "", *(sum(getattr(row, count) for row in own) for count in ("total", "active", "candidate")))


def _points(errors: int, total: int) -> float:
    return 100 * errors / max(total, 1)


def _without(errors: list[Difference], others: list[Difference]) -> list[Difference]:
    """Those about a symbol or stroke that the others are not about."""

    def subject(error: Difference) -> tuple[tuple[int, ...], str]:
        return error.strokes, error.kind if error.kind in NO_SYMBOLS else ""

    known = set(map(subject, others))
    return [error for error in errors if subject(error) not in known]
