import json

import numpy as np
import pytest

from recognition.training.compose.examples import EXAMPLES, FOLDER, replayable


@pytest.mark.parametrize("domain", EXAMPLES)
def test_the_shipped_example_is_what_the_generator_draws(domain):
    shipped = json.loads((FOLDER / f"{domain}.json").read_text(encoding="utf-8"))
    assert set(shipped) == {"domain", "strokes"}
    assert shipped["domain"] == domain
    for stroke, fresh in zip(shipped["strokes"], replayable(EXAMPLES[domain]())["strokes"], strict=True):
        for key in "xyt":
            assert stroke[key] == pytest.approx(fresh[key], abs=1)
    times = np.concatenate([stroke["t"] for stroke in shipped["strokes"]])
    assert (np.diff(times) >= 0).all()
    assert times[-1] < 20_000


def test_the_automaton_accepts_multiples_of_three():
    symbols = EXAMPLES["automaton"]()["symbols"]
    by_id = {symbol["id"]: symbol for symbol in symbols}
    labelled = [(by_id[symbol["owner"]], symbol["text"]) for symbol in symbols if "owner" in symbol]
    moves = {(arrow["source"], text): arrow["target"] for arrow, text in labelled if arrow["kind"] == "arrow"}
    (start,) = (symbol["target"] for symbol in symbols if symbol["kind"] == "initial_arrow")
    for number in range(30):
        state = start
        for bit in f"{number:b}":
            state = moves[state, bit]
        assert (by_id[state]["kind"] == "final_state") == (number % 3 == 0)
