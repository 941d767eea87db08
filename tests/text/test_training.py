import random

import numpy as np
import pytest

from recognition.ink.geometry import bounds, stroke_of
from recognition.ink.networks import save_network
from recognition.text.alphabet import ACUTE, ALPHABET, CLASSES, FIRST_ALPHABET
from recognition.text.network import NETWORK_FILE, load_network
from recognition.text.reader import Reader
from recognition.text.words import SHIPPED_WORDS
from recognition.training.text.compose import compose
from recognition.training.text.evaluate import edit_distance, outcomes, report
from recognition.training.text.hands import Hands
from recognition.training.text.strings import OVERBAR, ROOT_END, SUBSCRIPT, Strings
from recognition.training.text.train import train
from tests.text.conftest import write


def labelled(text, written=None):
    strokes = [stroke_of(points) for points in write(written or text)]
    label = {"id": "s0", "kind": "text", "strokes": list(range(len(strokes))), "text": text}
    return {"domain": "text", "writer": "generated", "strokes": strokes, "symbols": [label]}


@pytest.fixture(scope="module")
def hands():
    return Hands([labelled(text) for text in [*"qA012,", "word"]], random.Random(0))


def test_composed_lines_say_only_what_has_ink(hands):
    rng = random.Random(0)
    strings = Strings(rng)
    lines = [compose(strings.any(), hands, rng) for _ in range(200)]
    assert all(bool(text) == bool(strokes) for text, strokes in lines)
    assert set("ελq") <= set("".join(text for text, _ in lines)) <= set(ALPHABET) - set("xyz")


@pytest.mark.parametrize(
    ("template", "text"),
    [(f"A{OVERBAR} ≤ q{SUBSCRIPT}1", "A' ≤ q1"), (f"√q{ROOT_END}", "√q"), (f"√10{ROOT_END},2", "√(10),2")],
)
def test_marks_are_spelt_as_they_are_typed(hands, template, text):
    assert compose(template, hands, random.Random(0))[0] == text


def test_an_accent_is_learnt_as_a_mark_after_its_letter():
    assert [word.text for word in Hands([labelled("sí", "si")], random.Random(0)).words] == [f"si{ACUTE}"]


def test_weights_with_the_first_alphabet_load_and_keep_their_outputs(reader, tmp_path):
    first = load_network(SHIPPED_WORDS.parent / NETWORK_FILE)
    rows = [0, *(CLASSES[character] for character in FIRST_ALPHABET)]
    output = first.head[1]
    output.weight.data, output.bias.data = output.weight.data[rows], output.bias.data[rows]
    save_network(first, tmp_path / NETWORK_FILE, width=128, depth=6)
    older = Reader(load_network(tmp_path / NETWORK_FILE), reader.words)
    assert older.network.head[1].weight[rows].equal(reader.network.head[1].weight[rows])
    assert outcomes(older, [labelled("x = 10")])[0].errors == 0


def test_a_subscript_is_set_lower(hands):
    _, (plain, lowered) = compose(f"0{SUBSCRIPT}0", hands, random.Random(0))
    assert bounds([lowered])[1] > bounds([plain])[1]


def test_a_label_of_two_lines_gives_two_examples():
    assert [word.text for word in Hands([labelled("one\nmore")], random.Random(0)).words] == ["one", "more"]


def test_training_needs_labels_with_text(tmp_path):
    with pytest.raises(ValueError, match="handwritten label"):
        train([{"strokes": []}], tmp_path, steps=1)


def test_one_seed_gives_one_network(tmp_path):
    for name in "ab":
        train([labelled("go")], tmp_path / name, steps=1, seed=3)
    assert (tmp_path / "a" / NETWORK_FILE).read_bytes() == (tmp_path / "b" / NETWORK_FILE).read_bytes()


def test_further_training_learns_a_correction(reader, tmp_path):
    documents = [labelled("bo", written="ba")]
    train(documents, tmp_path, start=SHIPPED_WORDS.parent, steps=8, rate=1e-3)
    before, after = (outcomes(each, documents)[0].readings[0]["text"] for each in (reader, Reader.load(tmp_path)))
    assert (before, after) == ("ba", "bo")


def test_the_report_counts_characters_and_labels(reader):
    rows = dict(row.split() for row in report(reader, [labelled("start"), labelled("stamp", "start")]).splitlines())
    assert (rows["characters_right"], rows["labels_right"]) == ("80.0", "50.0")
    assert np.array_equal([edit_distance("", "ab"), edit_distance("abc", "bcd")], [2, 2])
