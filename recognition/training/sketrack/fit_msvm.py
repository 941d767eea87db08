"""Fitting the MSVM (§4.4.1): scikit-learn's SVC on the hybrid kernel, tuned by the lion optimiser.

Fit it on drawings that the encoder has not seen, or it learns only to trust the encoder.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.svm import SVC

from recognition.ctpd.detector import Detector
from recognition.domains.base import Notation
from recognition.ink.document import Document
from recognition.ink.geometry import Floats, points_of
from recognition.sketrack import lion
from recognition.sketrack.constraints import Constraints
from recognition.sketrack.descriptor import RASTER, describe, summarise
from recognition.sketrack.encoder import Encoder
from recognition.sketrack.hypotheses import NODE, Scorer
from recognition.sketrack.msvm import COMPONENTS, Msvm, hybrid_kernel, nearest_distance
from recognition.sketrack.neighbours import Indices, normalise, sample
from recognition.sketrack.opinion import consult, encoding
from recognition.sketrack.recogniser import NO_CACHE
from recognition.sketrack.settings import Settings

TUNING_ROWS, FITTING_ROWS, KNOWN_ROWS = 700, 4000, 1500
FOLDS, ROUNDS = 3, 8


@dataclass(frozen=True)
class Candidates:
    descriptors: Floats
    classes: Indices  # the index of the kind of node, or one more for "no whole node"
    drawings: Indices

    def some(self, count: int, seed: int) -> "Candidates":
        rows = np.random.default_rng(seed).permutation(len(self.classes))[:count]
        return Candidates(self.descriptors[rows], self.classes[rows], self.drawings[rows])


def collect(documents: Iterable[Document], domain: Notation, encoder: Encoder, detector: Detector) -> Candidates:
    """The node candidates that the pipeline would score. Variations of one drawing must share its `id`."""
    descriptors, classes, drawings = [], [], []
    for number, document in enumerate(documents):
        if any("spans" in symbol for symbol in document["symbols"]):
            continue
        lines = [points_of(stroke) for stroke in document["strokes"]]
        samples = normalise(sample(lines))
        opinion = consult(encoding(encoder), samples, [domain.name])
        truth = {tuple(sorted(symbol["strokes"])): symbol["kind"] for symbol in document["symbols"]}
        labelled = {stroke for group in truth for stroke in group}
        plausible = Scorer(samples, opinion, domain, Constraints(), Settings()).plausible()
        groups = [h.strokes for h in plausible if h.kind == NODE and labelled.issuperset(h.strokes)]
        if not groups:
            continue
        used = sorted({stroke for group in groups for stroke in group})
        summaries = np.zeros((len(lines), 3))
        summaries[used] = [summarise(found) for found in detector.analyse([lines[s] for s in used])]  # type: ignore[arg-type]
        descriptors.append(describe(groups, samples, summaries, opinion, NO_CACHE))
        classes += [(*domain.nodes, truth.get(group)).index(truth.get(group)) for group in groups]
        drawings += [document.get("id", str(number))] * len(groups)
    rows = np.concatenate(descriptors) if descriptors else np.zeros((0, 0))
    return Candidates(rows, np.array(classes, dtype=np.intp), np.unique(drawings, return_inverse=True)[1])


def parameters(place: Floats) -> tuple[float, float, float]:
    """λ, γ and C at a place in the unit cube."""
    return float(place[0]), float(10 ** (-3 + 2.3 * place[1])), float(10 ** (-1 + 2.5 * place[2]))


def reduction(descriptors: Floats) -> tuple[Floats, Floats]:
    """The mean and the projection: the raster's principal components (§4.2), and the rest at unit variance."""
    components = PCA(COMPONENTS, random_state=0).fit(descriptors[:, :RASTER])
    rest = np.diag(1 / (descriptors[:, RASTER:].std(axis=0) + 0.1))
    projection = np.zeros((descriptors.shape[1], COMPONENTS + len(rest)))
    projection[:RASTER, :COMPONENTS] = components.components_.T / np.sqrt(1.5 * components.explained_variance_.mean())
    projection[RASTER:, COMPONENTS:] = rest
    return descriptors.mean(axis=0), projection


def _one_against_rest(gram: Floats, classes: Indices, count: int, penalty: float) -> tuple[Floats, Floats]:
    """(rows, count) dual coefficients and (count) biases."""
    duals, biases = np.zeros((len(classes), count)), -np.ones(count)
    for own in np.unique(classes):
        machine = SVC(kernel="precomputed", C=penalty, max_iter=100_000).fit(gram, classes == own)
        duals[machine.support_, own], biases[own] = machine.dual_coef_[0], machine.intercept_[0]
    return duals, biases


def unseen_margins(reduced: Floats, data: Candidates, count: int, blend: float, gamma: float, penalty: float) -> Floats:
    """Each candidate's margins from machines that saw nothing of its drawing."""
    gram, margins = hybrid_kernel(reduced, reduced, blend, gamma), np.zeros((len(reduced), count))
    for seen, unseen in GroupKFold(FOLDS).split(reduced, groups=data.drawings):
        duals, biases = _one_against_rest(gram[np.ix_(seen, seen)], data.classes[seen], count, penalty)
        margins[unseen] = gram[np.ix_(unseen, seen)] @ duals + biases
    return margins


def soft_accuracy(margins: Floats, classes: Indices) -> float:
    """The paper's fitness is accuracy. Here it is smoothed, since nearly every setting is nearly always right."""
    rows = np.arange(len(classes))
    rivals = margins.copy()
    rivals[rows, classes] = -np.inf
    return float((1 + np.tanh(2 * (margins[rows, classes] - rivals.max(axis=1)))).mean() / 2)


def tuning_fitness(data: Candidates, count: int, mean: Floats, projection: Floats) -> Callable[[Floats], float]:
    """How good a place in the unit cube is, judged on few enough candidates to be quick."""
    few = data.some(TUNING_ROWS, 0)
    reduced = (few.descriptors - mean) @ projection
    return lambda place: soft_accuracy(unseen_margins(reduced, few, count, *parameters(place)), few.classes)


def tune(fitness: Callable[[Floats], float], rounds: int = ROUNDS, seed: int = 0) -> Floats:
    return lion.maximise(fitness, 3, lions=10, rounds=rounds, patience=4, seed=seed)[0]


def fit_msvm(data: Candidates, domain: Notation, *, rounds: int = ROUNDS, seed: int = 0) -> Msvm:
    count = len(domain.nodes) + 1
    data = data.some(FITTING_ROWS, seed)
    mean, projection = reduction(data.descriptors)
    reduced = (data.descriptors - mean) @ projection
    blend, gamma, penalty = parameters(tune(tuning_fitness(data, count, mean, projection), rounds, seed))
    duals, biases = _one_against_rest(hybrid_kernel(reduced, reduced, blend, gamma), data.classes, count, penalty)
    # Margins become probabilities by a softmax. One made-up row a class keeps a class with no examples in it.
    margins = np.vstack([unseen_margins(reduced, data, count, blend, gamma, penalty), 2 * np.eye(count) - 1])
    calibration = LogisticRegression(max_iter=500).fit(margins, np.concatenate([data.classes, np.arange(count)]))
    weights, offsets = calibration.coef_.T, calibration.intercept_
    if count == 2:
        weights, offsets = np.hstack([0 * weights, weights]), np.array([0, offsets[0]])
    support = duals.any(axis=1)

    symbols = data.classes < count - 1
    shapes, even = reduced[symbols, :COMPONENTS], data.drawings[symbols] % 2 == 0
    boundary = 1.1 * np.quantile(nearest_distance(shapes[even], shapes[~even][:KNOWN_ROWS]), 0.997)
    return Msvm(
        mean,
        projection,
        reduced[support],
        duals[support] @ weights,
        biases @ weights + offsets,
        np.array([blend, gamma, penalty]),
        shapes[:KNOWN_ROWS],
        np.array([boundary]),
    )
