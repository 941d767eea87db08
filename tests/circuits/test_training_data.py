import numpy as np

from recognition.domains.circuit.netlist import GATES
from recognition.training.compose import circuit
from recognition.training.compose.circuit_gates import Gates
from recognition.training.compose.circuit_hints import weakly_labelled
from recognition.training.compose.hand import Simulated


def hinted(**changes):
    drawing = circuit.example()
    hints = [symbol | {"kind": changes.get(symbol["kind"], symbol["kind"])} for symbol in drawing.pop("symbols")]
    return drawing | {"hints": hints}


def test_hints_become_labels_only_if_they_give_the_truth_table():
    kinds = [symbol["kind"] for symbol in weakly_labelled(hinted())["symbols"]]
    assert kinds == [symbol["kind"] for symbol in circuit.example()["symbols"]]
    assert weakly_labelled(hinted(xor="or")) is None


def test_circuits_are_composed_from_borrowed_gates_with_every_stroke_labelled():
    rng = np.random.default_rng(0)
    gates = Gates(circuit.compose(Simulated(), rng) for _ in range(25))
    assert gates.by_kind.keys() == set(GATES)
    for _ in range(5):
        drawing = circuit.compose(Simulated(), rng, gates)
        labelled = sorted(stroke for symbol in drawing["symbols"] for stroke in symbol["strokes"])
        assert labelled == list(range(len(drawing["strokes"])))
