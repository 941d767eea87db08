"""Fitting the constants of `recognition.text.confidence`, on writers that the network was not trained on.

python -m recognition.training.text.calibrate [MODEL_FOLDER]
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from recognition.domains.base import Role
from recognition.ink.document import Document
from recognition.text.confidence import Calibration, signs_of_a_miss
from recognition.text.context import Context
from recognition.text.line import Line, chances
from recognition.text.reader import Reader
from recognition.text.words import SHIPPED_WORDS
from recognition.training import corpus
from recognition.training.text.drawings import Label, circuit, machine
from recognition.training.text.evaluate import context_of, labels_of
from recognition.training.text.hands import Hands
from recognition.training.text.train import CORPUS, DIAGRAMS

Trial = tuple[Line, list[bool]]
"""A line, and which of its guesses are right."""
Drawing = tuple[list[Label], Context]

COMPOSED, LONE_LABELS = 400, 500
"""Machines and as many circuits; and labels from each file of handwriting."""
LEAST_TEMPERATURE, LEAST_MISSED = 1.0, -3.0
"""A role with hardly an error in these labels must not be made surer than other hands would bear out."""
COPIED = 0.25
"""A template's text that is read in fewer of its labels than this is not what its writers wrote."""


def real(documents: Iterable[Document]) -> list[Drawing]:
    drawings = []
    for document in documents:
        inks, roles, texts = labels_of(document)
        drawings.append((list(zip(roles, texts, inks, strict=True)), context_of(document.get("domain", ""))))
    return drawings


def composed(hands: Hands, rng: random.Random, count: int = COMPOSED) -> list[Drawing]:
    makers = (machine, "automaton"), (circuit, "circuit")
    return [(make(hands, rng), context_of(domain)) for make, domain in makers for _ in range(count)]


def trials(reader: Reader, drawings: Iterable[Drawing]) -> Iterator[tuple[str, Trial]]:
    """Each label of one line, with its true text."""
    for labels, context in drawings:
        blocks = reader.lines([ink for _, _, ink in labels], [role for role, _, _ in labels], context)
        for (role, text, _), block in zip(labels, blocks, strict=True):
            if text and len(block) == 1 and block[0].guesses:
                plain = "".join if role == "transition" else lambda words: "".join(words).lower()
                yield text, (block[0], [plain(g.text.split()) == plain(text.split()) for g in block[0].guesses])


def copied(found: Iterable[tuple[str, Trial]]) -> list[Trial]:
    by_text: dict[str, list[Trial]] = defaultdict(list)
    for text, trial in found:
        by_text[text].append(trial)
    return [trial for same in by_text.values() if np.mean([right[0] for _, right in same]) >= COPIED for trial in same]


def fit(found: list[Trial]) -> tuple[dict[Role, Calibration], list[float]]:
    """By maximum likelihood: each role's temperature, then the odds that no guess is right."""
    roles = sorted({line.role for line, _ in found})
    signs = [[*signs_of_a_miss(line), *(line.role == role for role in roles)] for line, _ in found]
    misses = LogisticRegression(fit_intercept=False, C=100).fit(signs, [not any(right) for _, right in found])
    weights = misses.coef_[0].round(2).tolist()
    temperatures = [_temperature([each for each in found if each[0].role == role and any(each[1])]) for role in roles]
    missed = [max(odds, LEAST_MISSED) for odds in weights[-len(roles) :]]
    return dict(zip(roles, map(Calibration, temperatures, missed), strict=True)), weights[: -len(roles)]


def _temperature(found: list[Trial]) -> float:
    def loss(temperature: float) -> float:
        shares = (np.dot(chances([g.score / temperature for g in line.guesses]), right) for line, right in found)
        return -sum(np.log(share + 1e-9) for share in shares)

    return round(float(minimize_scalar(loss, bounds=(LEAST_TEMPERATURE, 4)).x), 2)


def main(folder: Path) -> None:
    reader, rng = Reader.load(folder), random.Random(0)
    files = [list(filter(corpus.set_aside, corpus.load(f"{name}-train"))) for name in CORPUS]
    lone = [document for file in files for document in rng.sample(file, min(len(file), LONE_LABELS))]
    drawings = real(lone) + composed(Hands([document for file in files for document in file], rng), rng)
    charts = copied(trials(reader, real(filter(corpus.set_aside, corpus.load(f"{DIAGRAMS}-train")))))
    print(*fit(charts + [trial for _, trial in trials(reader, drawings)]), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else SHIPPED_WORDS.parent)
