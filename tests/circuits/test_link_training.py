import numpy as np

from recognition.domains.circuit.trace.link_network import Table, costs, shipped
from recognition.training.circuit import sources
from recognition.training.circuit.examples import Examples, examples_of
from recognition.training.circuit.network import fit


def share_right(examples, weights):
    starts = np.cumsum(examples.sizes) - examples.sizes
    nats = costs(Table([None] * len(examples.right), examples.sorts, examples.measures, starts), weights)
    return np.add.reduceat(np.exp(-nats) * examples.right, starts).mean()


def test_training_learns_links_that_tracing_can_use_and_the_shipped_network_fits_the_measures():
    rng = np.random.default_rng(7)
    made = [examples_of(known.sketch, known.circuit, 0.5, rng) for known in sources.composed(14, rng)]
    learnt, unseen = Examples.joined(made[4:]), Examples.joined(made[:4])
    assert share_right(unseen, fit(learnt, 60, rng)) > 0.85
    assert share_right(unseen, shipped()) > 0.95


def test_each_label_of_the_homework_is_a_formula():
    rows = [line.split("\t") for line in sources.HOMEWORK.read_text().splitlines()[1:]]
    assert all(sources.table_of(formulas)["outputs"] for _, formulas in rows)
    assert sources.table_of("A^B;A*B")["outputs"] == {"y0": "0110", "y1": "0001"}
