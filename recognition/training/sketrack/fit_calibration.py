"""Fitting the weights that turn the recogniser's evidence into probabilities, and measuring how true those are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from recognition.domains import DOMAINS
from recognition.ink.corrections import Group
from recognition.ink.document import TEXT, Document, Symbol
from recognition.ink.geometry import Floats, length
from recognition.sketrack.calibration import UNFITTED, Aspect, Calibration, Choice
from recognition.sketrack.choices import Finding
from recognition.sketrack.constraints import Constraints
from recognition.sketrack.recogniser import Drawing, Recogniser
from recognition.training.tables import table

SAME_INK = 0.75
"""A node or an arrow is whole if it shares this much of its ink with the true one. A label needs all of it."""
PENALTY = 10.0
"""Nats, on the squared distance of the weights from `UNFITTED`. Without it, a choice that happened never to be wrong
would be fitted as certain."""
BANDS = (0, 0.01, 0.03, 0.1, 0.3, 1)

Cases = dict[Aspect, list[tuple[Choice, int]]]
"""Choices, each with the place of its true option."""


def collect_cases(recogniser: Recogniser, studied: Iterable[tuple[Document, Drawing]]) -> Cases:
    """Leaves out drawings with a stroke that is cut, and a choice whose true option was not on offer."""
    cases: Cases = defaultdict(list)
    for truth, drawing in studied:
        findings, pieces = recogniser.find(drawing, DOMAINS[truth["domain"]], Constraints())
        if len(pieces.spans) == len(drawing.lines) and not any("spans" in symbol for symbol in truth["symbols"]):
            for aspect, choice, answer in _Marker(truth, drawing).answers(findings):
                if answer in choice.options and len(choice.options) > 1:
                    cases[aspect].append((choice, choice.options.index(answer)))
    return cases


class _Marker:
    def __init__(self, truth: Document, drawing: Drawing) -> None:
        self.truth, self.lengths = truth, [length(line) + 1e-9 for line in drawing.lines]
        self.symbols = {symbol["id"]: symbol for symbol in truth["symbols"]}
        self.holders = {stroke: symbol["id"] for symbol in truth["symbols"] for stroke in symbol["strokes"]}

    def _twin(self, group: Group | None) -> str | None:
        """The true symbol with most of this ink."""
        shares: Counter[Any] = Counter()
        for stroke in group or ():
            shares[self.holders.get(stroke)] += self.lengths[stroke]  # type: ignore[assignment]
        return shares.most_common(1)[0][0] if shares else None

    def _is_whole(self, group: Group, true: Symbol) -> bool:
        found = self.holders.keys() & group
        shared, joint = (sum(self.lengths[s] for s in op(true["strokes"])) for op in (found.intersection, found.union))
        return found == set(true["strokes"]) if true["kind"] == TEXT else shared >= SAME_INK * joint

    def answers(self, findings: list[Finding]) -> Iterator[tuple[Aspect, Choice, Any]]:
        for finding in findings:
            group, choices = finding.symbol.strokes, finding.choices
            if (name := self._twin(group)) is None:
                continue
            true = self.symbols[name]
            yield "kind", choices["kind"], true["kind"]
            if true["kind"] != finding.symbol.kind:
                continue
            whole = self._is_whole(group, true)
            if "ends" in choices and (ends := (true.get("source"), true.get("target")))[1]:
                # Either way round is right for a line with no head or two.
                allowed = [ends] if true.get("heads", 1) == 1 else [ends, ends[::-1]]
                right = [option for option in choices["ends"].options if tuple(map(self._twin, option)) in allowed]
                whole = whole and bool(right)
                if right and (len(allowed) == 1 or len(right) == 1):
                    yield "ends", choices["ends"], right[0]
            if "owner" in choices and self.truth["domain"] != "circuit":
                owners = [option for option in choices["owner"].options if self._twin(option) == true.get("owner")]
                yield from (("owner", choices["owner"], owner) for owner in owners[:1])
            if "heads" in choices:
                yield "heads", choices["heads"], true.get("heads", 1)
                yield "dashed", choices["dashed"], true.get("dashed", False)
            for aspect in ("node", "arrow", "label"):
                # The corpus's circuits group their writing by no rule.
                if aspect in choices and (aspect != "label" or self.truth["domain"] != "circuit"):
                    yield aspect, choices[aspect], whole


def _fit(cases: list[tuple[Choice, int]], start: Floats) -> Floats:
    evidence = np.zeros((len(cases), max(len(choice.options) for choice, _ in cases), len(start)))
    padding, wanted = np.full(evidence.shape[:2], -1e4), np.zeros(evidence.shape[:2])
    for row, (choice, answer) in enumerate(cases):
        evidence[row, : len(choice.options)], padding[row, : len(choice.options)] = choice.evidence, 0
        wanted[row, answer] = 1

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs, moved = log_softmax(evidence @ weights + padding, axis=1), weights - start
        slope = np.einsum("co,cof->f", np.exp(logs) - wanted, evidence)
        return PENALTY * moved @ moved / 2 - (wanted * logs).sum(), slope + PENALTY * moved

    return minimize(loss, start, jac=True, method="L-BFGS-B").x


def fit_calibration(cases: Cases) -> Calibration:
    """By maximum likelihood. Use ink that the encoder never saw."""
    return Calibration(
        {
            aspect: tuple(_fit(cases[aspect], np.array(start, dtype=float)).tolist()) if cases.get(aspect) else start
            for aspect, start in UNFITTED.items()
        }
    )


def reliability(calibration: Calibration, cases: Cases) -> str:
    """For each band of doubt, how many of its choices were expected to be wrong, and how many were."""
    rows = []
    for aspect in filter(cases.get, UNFITTED):
        chances = [calibration.chances(aspect, choice) for choice, _ in cases[aspect]]
        taken = [int(np.argmax(each)) if aspect in ("heads", "dashed") else 0 for each in chances]
        doubts = np.array([1 - each[place] for each, place in zip(chances, taken, strict=True)])
        wrong = np.array([answer for _, answer in cases[aspect]]) != taken
        bands = np.digitize(doubts, BANDS[1:-1])
        cells = [f"{doubts[bands == b].sum():.1f} / {wrong[bands == b].sum()}" for b in range(len(BANDS) - 1)]
        rows.append((aspect, len(doubts), *cells))
    return table(("choice", "cases", *(f"doubt to {most}" for most in BANDS[1:])), rows)
