"""The paper's experiments that need training: cross-validation, the number of scales, and a change of source (§6).

There are some twenty models, so each gets a short schedule. To make that go further, most start from one model
that has seen simulated strokes only. Its wobble is filtered noise, so no real stroke leaks into a fold.
"""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from sklearn.model_selection import GroupKFold

from recognition.ctpd.contexts import WINDOWS
from recognition.ctpd.detector import NETWORKS, Detector
from recognition.ctpd.networks import Examples, Networks
from recognition.ink.document import Document, InkError
from recognition.training.ctpd.examples import balanced, labelled_strokes, simulated_stroke
from recognition.training.ctpd.hand import Hand
from recognition.training.ctpd.scores import HEADS, Scores, measure
from recognition.training.ctpd.train import BATCH, RATE, REAL_SHARE, learn, make_examples
from recognition.training.tables import table

FOLDS = 5
GROUPS = ("writer", "shape")
MOST_EXAMPLES = 60_000
MOST_FOR_IMAGES = 300
"""The image networks are slow, so they are measured on this many strokes of a fold."""

Documents = Sequence[Document]


class Experiments:
    """A model is trained for `steps`; the one that others start from, for four times as many."""

    def __init__(self, documents: Documents, steps: int = 200, seed: int = 0, device: str = "cpu") -> None:
        self.documents = [document for document in documents if labelled_strokes([document])]
        self.steps, self.seed, self.device = steps, seed, device
        self.folds = {group: self._folds(group) for group in GROUPS}
        count = min(steps * BATCH["sequence", device != "cpu"], MOST_EXAMPLES)
        self.simulated = make_examples([], count, seed)
        self.base = self._train(self._new(), self.simulated, 4 * steps)

    def report(self) -> Iterator[str]:
        for group in GROUPS:
            yield f"Five-fold cross-validation by {group}\n\n{self.cross_validation(group)}"
        yield f"The number of scales, and the image networks, on the last fold of each kind\n\n{self.scales()}"
        yield f"All-or-nothing when trained on one source and tested on another\n\n{self.sources()}"

    def cross_validation(self, group: str) -> str:
        scores = []
        for fold in self.folds[group]:
            model = self._adapted([d for d in self.documents if _name(d, group) not in fold])
            scores.append(self._measure(model, self._having(group, fold)))
        rows = [[i + 1, len(self._having(group, fold)), *scores[i]] for i, fold in enumerate(self.folds[group])]
        return table(["Fold", "Strokes", *HEADS], [*rows, ["mean", "", *np.mean(scores, axis=0).tolist()]])

    def scales(self) -> str:
        """Each model is new, and sees neither the writers nor the shapes that it is tested on."""
        unseen = {group: folds[-1] for group, folds in self.folds.items()}
        examples = self._mixed([d for d in self.documents if all(_name(d, g) not in unseen[g] for g in GROUPS)])
        rows = []
        for networks, scales in [*(("sequence", count + 1) for count in range(len(WINDOWS))), ("image", len(WINDOWS))]:
            model = self._train(self._new(networks, scales=scales), examples, 2 * self.steps, networks)
            row: list[Any] = [networks, scales]
            for group in GROUPS:
                tested = self._having(group, unseen[group])
                scores = self._measure(
                    model, tested[:: 1 + len(tested) // MOST_FOR_IMAGES] if networks == "image" else tested
                )
                row += [scores.points, scores.all_or_nothing]
            rows.append(row)
        heads = [f"{name}, new {group}s" for group in GROUPS for name in (HEADS[0], HEADS[-1])]
        return table(["Networks", "Scales", *heads], rows)

    def sources(self) -> str:
        """A cell is empty where the model was trained on those very strokes."""
        names = sorted({_name(document, "source") for document in self.documents})
        hand = Hand(self.seed + 1)
        tests: dict[str, Documents] = {name: self._having("source", {name}) for name in names}
        tests["simulated"] = [{"strokes": [simulated_stroke(hand) for _ in range(min(2 * self.steps, 1000))]}]
        real = make_examples(balanced(self.documents), len(self.simulated.paths) // 3 + 1, self.seed, real_share=1)
        models = [
            ("simulated", self.base, []),
            ("all real, no simulated", self._train(self._new(), real, 2 * self.steps), names),
            *((f"{name} and simulated", self._adapted(tests[name]), [name]) for name in names),
        ]
        rows = [
            [title, *("" if name in seen else self._measure(model, tests[name]).all_or_nothing for name in tests)]
            for title, model, seen in models
        ]
        return table(["Trained on", *tests], rows)

    def _folds(self, group: str) -> list[set[str]]:
        names = [_name(document, group) for document in self.documents]
        if len(set(names)) < FOLDS:
            raise InkError(f'Cross-validation needs labelled strokes with {FOLDS} different values of "{group}".')
        return [{names[index] for index in tested} for _, tested in GroupKFold(FOLDS).split(names, groups=names)]

    def _having(self, group: str, names: set[str]) -> list[Document]:
        return [document for document in self.documents if _name(document, group) in names]

    def _new(self, networks: str = "sequence", **options: Any) -> Networks:
        torch.manual_seed(self.seed)
        return NETWORKS[networks](**options)

    def _mixed(self, documents: Documents) -> Examples:
        count = round(len(self.simulated.paths) * REAL_SHARE / (1 - REAL_SHARE))
        real = make_examples(balanced(documents), count, self.seed, real_share=1)
        return Examples(*(torch.cat(fields) for fields in zip(self.simulated, real, strict=True)))

    def _adapted(self, documents: Documents) -> Networks:
        return self._train(copy.deepcopy(self.base), self._mixed(documents), self.steps, rate=RATE / 2)

    def _train(
        self, model: Networks, examples: Examples, steps: int, networks: str = "sequence", rate: float = RATE
    ) -> Networks:
        torch.manual_seed(self.seed)
        learn(model, examples, batch=BATCH[networks, self.device != "cpu"], steps=steps, rate=rate, device=self.device)
        return model

    def _measure(self, model: Networks, documents: Documents) -> Scores:
        return measure(Detector(model, self.device), labelled_strokes(documents))


def _name(document: Document, group: str) -> str:
    return str(document.get(group, ""))
