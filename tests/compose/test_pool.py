import pickle

import numpy as np
import pytest

from recognition.ink.plane import centre_and_size
from recognition.training.compose import alphabet, automata, flowcharts
from recognition.training.compose.hand import SUBSCRIPT, Hand
from recognition.training.compose.pool import Pool
from recognition.training.compose.synthetic import drawing


def test_the_corpus_gives_every_part(pool):
    assert set(pool.outlines) == {"process", "decision", "data", "terminator", "circle"}
    assert min(map(len, [*pool.outlines.values(), pool.heads, pool.barbs, pool.wobbles, pool.printers])) > 100
    assert set(alphabet.GLYPHS) - set(pool.characters) == set("ε←∅⊔□")


def test_a_hand_writes_with_the_borrowed_letter():
    stroke = {"x": [0, 10, 20, 30, 40], "y": [0, 50, 0, 50, 0]}
    pool = Pool([{"domain": "text", "strokes": [stroke], "symbols": [{"kind": "text", "strokes": [0], "text": "a"}]}])
    (line,) = pool.hand(np.random.default_rng(0)).write("a", 20)
    assert np.sign(np.diff(line.imag)).tolist() == [1, -1, 1, -1]


@pytest.mark.parametrize("composer", [automata, flowcharts])
def test_an_empty_pool_simulates_everything(composer):
    assert composer.compose(Pool([]), np.random.default_rng(0))["symbols"]


def test_a_pool_can_be_sent_to_another_process():
    pool = Pool(drawing("flowchart", np.random.default_rng(seed)) for seed in range(8))
    assert pool.outlines and pool.heads and pool.phrases
    first, second = (flowcharts.compose(p, np.random.default_rng(3)) for p in (pool, pickle.loads(pickle.dumps(pool))))
    assert first == second


def test_dots_are_passed_over():
    kinds = ["process", "arrow", "text"]
    symbols = [{"id": kind, "kind": kind, "strokes": [index], "text": "a"} for index, kind in enumerate(kinds)]
    pool = Pool([{"domain": "flowchart", "strokes": [{"x": [1], "y": [1]}] * 3, "symbols": symbols}])
    assert not (pool.outlines or pool.heads or pool.barbs or pool.phrases)


def test_writing_is_as_high_as_asked_and_subscripts_hang_low():
    hand = Hand(np.random.default_rng(0), mess=0.3)
    assert centre_and_size(hand.write("H", 20))[1].imag == pytest.approx(20, rel=0.1)
    big, small = hand.write(f"O{SUBSCRIPT}O", 20)
    assert np.ptp(small.imag) < 0.7 * np.ptp(big.imag)
    assert small.imag.max() > big.imag.max()
