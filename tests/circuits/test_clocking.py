"""Flip-flops and latches in time, state tables, and minimal sums."""

from itertools import combinations

import numpy as np
import pytest

from recognition import recognize, run
from recognition.domains.circuit.logic.minimal import minimal_cover, primes
from recognition.ink.document import InkError
from tests.circuits.bench import latch
from tests.circuits.parts import built, counter, netlist
from tests.circuits.test_checking import HALF_ADDER, detector


def counts(reply):
    return [sum(level << int(name[1]) for name, level in row.items()) for row in reply["outputs"]]


def test_ticks_give_the_outputs_after_each_rising_edge_and_nothing_else():
    assert run(detector(), {"ticks": [{"x": 1}, {"X": 0}]}) == {"outputs": [{"y": 1}, {"y": 0}]}
    assert counts(run(built(*counter(3)), {"ticks": [{}] * 9})) == [1, 2, 3, 4, 5, 6, 7, 0, 1]


def test_a_ripple_counter_that_resets_itself_counts_to_five():
    parts = {
        f"f{k}": ("t_flip_flop", {"T": "1", "~clk": f"f{k - 1}.Q" if k else "clk", "~reset": "six"}) for k in range(3)
    }
    result = netlist(["clk"], parts | {"six": ("nand", {"A": "f1.Q", "B": "f2.Q"})}, counter(3)[2])
    assert counts(run(result, {"ticks": [{}] * 8})) == [0, 1, 2, 3, 4, 5, 0, 1]


def test_two_latches_make_a_flip_flop_and_a_gate_can_stop_its_clock():
    parts = {
        "g": ("and", {"A": "clk", "B": "go"}),
        "m": ("d_latch", {"D": "d", "~en": "g"}),
        "s": ("d_latch", {"D": "m.Q", "en": "g"}),
    }
    ticks = [{"d": 1}, {"d": 1, "go": 1}, {"d": 0}, {"d": 0, "go": 1}]
    assert counts(run(netlist(["clk", "d", "go"], parts, {"Q0": "s.Q"}), {"ticks": ticks})) == [0, 1, 1, 0]


_TOGGLES = {"a": ("t_flip_flop", {"T": "1", "clk": "clk"}), "b": ("t_flip_flop", {"T": "1", "clk": "clk"})}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"f": ("d_flip_flop", {"D": "clk", "clk": "clk"})}, "changes together with its clock"),
        (_TOGGLES | {"f": ("d_flip_flop", {"D": "a.Q", "clk": "b.Q"})}, "changes together with its clock"),
        (_TOGGLES | {"x": ("xor", {"A": "a.Q", "B": "b.Q"}), "f": ("d_flip_flop", {"D": "1", "clk": "x"})}, "glitch"),
        ({"f": ("d_latch", {"D": "f.Qn", "en": "clk"})}, "oscillates"),
        ({"f": ("sr_flip_flop", {"S": "1", "R": "1", "clk": "clk"})}, "both 1"),
        ({"f": ("sr_latch", {"S": "clk", "R": "clk"})}, "set and reset at once"),
    ],
)
def test_a_race_or_an_oscillation_is_unknown_with_its_reason(parts, words):
    reply = run(netlist(["clk"], parts, {"y": "f.Q"}), {"ticks": [{}]})
    assert reply["outputs"] == [{"y": None}] and words in " ".join(reply["reasons"])


def test_state_survives_an_edit_that_leaves_its_flip_flop_alone():
    state = run(built(*counter(2)), {"ticks": [{}] * 3, "state": {}})["end"]["state"]
    assert counts(run(built(*counter(3)), {"ticks": [{}] * 2, "state": state})) == [4, 5]


def test_a_latch_of_gates_keeps_its_value_when_a_note_is_added():
    bench = latch()
    state = run(bench.result(), {"inputs": {"S": 1}})["state"]
    bench.name("my latch", 100 - 600j)
    assert run(bench.result(), {"inputs": {}, "state": state})["outputs"] == {"Q": 1, "Q'": 0}


def test_the_clock_can_be_switched_by_hand():
    result, state, seen = netlist(*counter()), {}, []
    for level in (0, 1, 1, 0, 1):
        reply = run(result, {"inputs": {"clk": level}, "state": state})
        state = reply["nets"]
        seen.append(reply["outputs"])
    assert counts({"outputs": seen}) == [0, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"ticks": 3}, "a list"),
        ({"ticks": [{}] * 10_001}, "at most"),
        ({"ticks": [{"clk": 1}]}, "is the clock"),
        ({"ticks": [1]}, "0 or 1"),
        ({"compare": "x"}, "id of"),
    ],
)
def test_a_bad_request_is_refused(request_, words):
    with pytest.raises(InkError, match=words):
        run(netlist(*counter()), request_)


def test_the_state_table():
    table = run(detector(), {"table": True})
    assert (table["bits"], table["inputs"], table["outputs"]) == (["Q0"], ["x"], ["y"])
    assert ["".join(row) for row in table["rows"]] == ["0000", "0110", "1000", "1111"]


@pytest.mark.parametrize("result", [detector(), netlist(*counter())])
def test_the_placed_state_diagram_is_read_back_as_a_machine_that_agrees(result):
    reply = run(result, {"machine": True})
    [machine] = recognize({"strokes": [], "placed": reply["placed"], "corrections": reply["corrections"]})["diagrams"]
    page = {**result, "diagrams": [*result["diagrams"], machine]}
    assert machine["sure"] and run(page, {"compare": machine["id"]}, "d")["equal"]


def test_a_gated_clock_adds_no_states_to_the_diagram():
    parts = {"g": ("and", {"A": "clk", "B": "go"}), "f": ("t_flip_flop", {"T": "1", "clk": "g"})}
    automaton = run(netlist(["clk", "go"], parts, {"Q0": "f.Q"}), {"machine": True})["automaton"]
    assert [state["name"] for state in automaton["states"]] == ["0", "1"]


def test_a_minimal_sum_and_its_map():
    found = run(netlist(*HALF_ADDER), {"minimal": True})["minimal"]
    assert (found["S"]["sum"], found["C"]["sum"], found["S"]["column"]) == ("A · ¬B + ¬A · B", "A · B", "0110")
    assert found["C"]["terms"] == [{"text": "A · B", "rows": [3]}]


def test_no_sum_of_fewer_products_exists():
    def covered(products):
        return {row for row in range(16) for mask, value in products if row & mask == value}

    for table in np.random.default_rng(0).integers(0, 2, (30, 16)):
        rows = set(np.flatnonzero(table).tolist())
        cover, proven = minimal_cover(rows, 4)
        assert proven and covered(cover) == rows
        assert all(covered(fewer) != rows for fewer in combinations(primes(rows, 4), len(cover) - 1))


@pytest.mark.parametrize(
    ("text", "equal"),
    [
        ("S' = A xor B", False),
        ("S' = A xnor B", True),
        ("!s = AB + A'B'", True),
        ("C(A, B) = AB", True),
        ("C = A", False),
    ],
)
def test_the_left_side_of_a_formula_is_honoured(text, equal):
    assert run(netlist(*HALF_ADDER), {"formula": text, "output": "S"})["equal"] == equal


def test_an_output_that_does_not_exist_is_not_taken_for_the_selected_one():
    with pytest.raises(InkError, match="no output named “Carry”"):
        run(netlist(*HALF_ADDER), {"formula": "Carry = AB", "output": "S"})
