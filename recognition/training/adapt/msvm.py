"""Bringing an MSVM level with a changed encoder or detector, whose outputs it reads.

It cannot be fitted afresh: it was fitted on real ink that an install lacks. So it keeps its support vectors, and
gains some where it is wrong about the cases, with weights that leave its answers on generated ink as they were.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from recognition.ink.geometry import Floats
from recognition.sketrack.msvm import COMPONENTS, Msvm, hybrid_kernel
from recognition.training.sketrack.fit_msvm import Candidates

MOST_ADDED = 200
"""Vectors in one run, so that recognition stays quick."""
SURE = 0.9
"""A candidate whose true class is likelier than this needs no vector."""
FAMILIAR = 0.8
"""A symbol within this share of the KNN boundary is known well enough."""
PENALTY = 0.05
"""On the squared norm of the change, in the kernel's space."""


def extend(msvm: Msvm, cases: Candidates, generated: Candidates) -> Msvm:
    chances, distances = msvm.predict(cases.descriptors)
    reduced = (cases.descriptors - msvm.mean) @ msvm.projection
    novel = np.flatnonzero((cases.classes < len(msvm.bias) - 1) & (distances > FAMILIAR))[:MOST_ADDED]
    msvm = replace(msvm, known=np.vstack([msvm.known, reduced[novel, :COMPONENTS]]))

    right = chances[np.arange(len(chances)), cases.classes]
    worst = np.argsort(right, kind="stable")[:MOST_ADDED]
    added = reduced[worst[right[worst] < SURE]]
    if not len(added):
        return msvm
    held = msvm.predict(generated.descriptors)[0]
    rows = np.vstack([reduced, (generated.descriptors - msvm.mean) @ msvm.projection])
    wanted = np.vstack([np.eye(len(msvm.bias))[cases.classes], held])
    margins = np.log(np.vstack([chances, held]) + 1e-12)
    gram, own = (hybrid_kernel(some, added, *msvm.kernel[:2]) for some in (rows, added))
    weights = _fit(margins, wanted, gram, own)
    return replace(msvm, support=np.vstack([msvm.support, added]), weights=np.vstack([msvm.weights, weights]))


def _fit(margins: Floats, wanted: Floats, gram: Floats, own: Floats) -> Floats:
    """Kernel logistic regression on top of fixed margins."""
    shape = (len(own), wanted.shape[1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape)
        logs, norm = log_softmax(margins + gram @ weights, axis=1), PENALTY * own @ weights
        return (norm * weights).sum() / 2 - (wanted * logs).sum(), (gram.T @ (np.exp(logs) - wanted) + norm).ravel()

    return minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x.reshape(
        shape
    )
