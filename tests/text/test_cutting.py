import pytest

from recognition.ink.geometry import stroke_of
from recognition.training.text.cutting import cut_hands, cut_label
from tests.text.conftest import write


def spelt(pieces):
    return "".join(piece.text for piece in pieces).lower()


def test_each_piece_has_the_ink_of_its_letter(reader):
    pieces = cut_label(reader, write("read n + 5"), "Read n+5")
    assert spelt(pieces) == "readn+5"
    assert [len(piece.strokes) for piece in pieces] == [len(write(letter)) for letter in "readn+5"]


@pytest.mark.parametrize(("written", "text", "absent"), [("read a", "read x", "x"), ("sum", "sum = 0", "=")])
def test_a_character_that_was_not_written_gets_no_piece(reader, written, text, absent):
    found = spelt(cut_label(reader, write(written), text))
    assert found.startswith(text[:2]) and absent not in found


def test_only_writers_with_many_letters_make_a_hand(reader):
    def labelled(writer, text):
        strokes = [stroke_of(points) for points in write(text)]
        label = {"id": "s0", "kind": "text", "strokes": list(range(len(strokes))), "text": text}
        return {"domain": "text", "writer": writer, "strokes": strokes, "symbols": [label]}

    words = ["the", "quick", "brown", "fox", "jumps", "over", "lazy", "dog"]
    [hand] = cut_hands(reader, [*(labelled("fluent", word) for word in words), labelled("terse", "42")])
    assert set("thbrwn") <= hand.characters.keys() and "4" not in hand.characters
