"""Boxes in the corpus: students' flip-flops, and the synthetic pages of notation."""

import pytest

from recognition import recognize
from recognition.training.corpus import load

# Model-labelled from pictures: these are all the drawings of the file that have a flip-flop or a latch as a box.
FLIP_FLOPS = ("hw-0502-0-4.3.1", "hw-0502-1-4.2.1", "hw-3141-1-4.1.1")


def read(name, ids):
    return {page["id"]: recognize({"strokes": page["strokes"]}) for page in load(name) if page["id"] in ids}


@pytest.mark.usefixtures("corpus")
def test_every_flip_flop_of_the_homework_is_found_as_one():
    results = read("circuits/homework-test", FLIP_FLOPS)
    assert [len(results[name]["circuit"]["memory"]) for name in FLIP_FLOPS] == [1, 1, 1]


@pytest.mark.usefixtures("corpus")
def test_notation_that_is_no_plain_gate_is_not_taken_for_one():
    results = read("pages/notation", ("multiplexer", "buffer", "iec-xor", "flip-flop", "tri-state"))
    assert results["multiplexer"]["logic"] == {"inputs": [*"ABES"], "outputs": {"Y": "0000000100100011"}}
    assert list(results["iec-xor"]["logic"]["outputs"].values()) == ["0110"]
    assert not results["buffer"]["diagrams"][0]["sure"] or "0001" in results["buffer"]["logic"]["outputs"].values()
    assert "logic" not in results["flip-flop"] and results["flip-flop"]["circuit"]["clock"]
    assert "logic" not in results["tri-state"] and "tri-state" in results["tri-state"]["problems"][0]["message"]
