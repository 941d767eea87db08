import numpy as np
import pytest

from recognition.text.line import Line
from recognition.text.pieces import count_pieces, held_to_pieces
from recognition.text.search import Guess


def upright(x, top=0.0, bottom=20.0):
    return np.array([[x, top], [x + 1, bottom]])


@pytest.mark.parametrize(
    ("strokes", "pieces"),
    [
        ([upright(0)], 1),
        ([upright(10), upright(0, 12), upright(20)], 3),
        ([upright(0), upright(2)], 1),
        ([upright(0), upright(10), np.array([[0.0, 10], [10, 10]])], 1),
        ([upright(0), upright(10, 18)], 1),
        ([np.zeros((1, 2))], 1),
    ],
    ids=["a stroke", "out of order", "nearly touching", "an H", "a speck", "a dot"],
)
def test_pieces_are_counted(strokes, pieces):
    assert count_pieces(strokes) == pieces


@pytest.mark.parametrize(("behind", "pieces", "best"), [(2, 2, "Sb"), (2, 1, "S"), (9, 2, "S")])
def test_a_name_does_not_pass_over_a_piece_unless_the_network_is_sure(behind, pieces, best):
    line = Line("port", [Guess("S", 0.0, 0.5, "S"), Guess("Sb", -behind, 0.5, "Sb")])
    assert held_to_pieces(line, pieces).guesses[0].text == best
