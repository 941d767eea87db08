"""What tracing asks, and what the answers and other corrections do."""

import tracemalloc

import numpy as np
import pytest

from recognition.domains.circuit import NOTATION
from recognition.domains.doubt.trials import with_corrections
from recognition.domains.graph import box_of
from tests.circuits.bench import Bench, interpreted
from tests.circuits.test_tracing import on_rails


def asked(result):
    return {item["message"]: item for item in result["diagrams"][0]["questions"]}


def corrected(bench, *corrections):
    sketch = bench.sketch()
    sketch["symbols"] = [{**symbol, "box": box_of(sketch, symbol)} for symbol in sketch["symbols"]]
    return interpreted(with_corrections(NOTATION, sketch, [{"id": f"c{k}", **c} for k, c in enumerate(corrections)]))


def answered(bench, item, title):
    return corrected(bench, *next(answer for answer in item["answers"] if answer["title"] == title)["corrections"])


def junction(first, second, positions, joined):
    return {"type": "junction", "strokes": [first[1:], second[1:]], "positions": positions, "joined": joined}


def test_a_plain_circuit_on_rails_is_sure():
    bench = on_rails()
    bench.wire(170j, 300 + 170j)
    bench.wire(70 + 230j, 300 + 230j)
    assert bench.result()["diagrams"][0]["sure"]


def test_a_wire_that_starts_between_two_rails_is_asked_about_and_either_answer_settles_it():
    tables = set()
    for start in range(20, 52, 4):
        bench = on_rails()
        bench.wire(start + 170j, 300 + 170j)
        bench.wire(140 + 230j, 300 + 230j)
        for item in asked(bench.result()).values():
            assert abs(item["at"][1] - 170) < 10
            for answer in item["answers"]:
                tables |= set(answered(bench, item, answer["title"]).get("logic", {"outputs": {}})["outputs"].values())
    assert tables == {"00000101", "00010001"}


def test_the_user_parts_a_junction_and_joins_a_crossing():
    bench = on_rails()
    wire = bench.wire(170j, 300 + 170j)
    bench.wire(140 + 230j, 300 + 230j)
    parted, joined = junction(wire, "m1", [0, 0.425], False), junction(wire, "m3", [0.233, 0.425], True)
    adrift = corrected(bench, parted)
    assert not adrift["diagrams"][0]["sure"]
    assert adrift.get("logic", {}).get("outputs") != {"y": "00000101"}
    result = corrected(bench, parted, joined)
    assert result["logic"]["outputs"] == {"y": "00010001"}
    assert result["diagrams"][0]["sure"]
    assert corrected(bench, parted, {**parted, "joined": True})["logic"]["outputs"] == {"y": "00000101"}


def test_the_user_joins_wires_that_are_far_apart_and_cuts_one_in_two():
    bench = Bench()
    first = bench.input("a", -500 - 30j, -350 - 30j)
    second = bench.wire(-150 - 30j, -30j)
    third = bench.input("b", -500 + 130j, -100 + 130j, -100 + 30j, 30j)
    bench.simple("and", inputs=[])
    far = junction(first, second, [1, 0], True)
    assert corrected(bench, far)["logic"] == {"inputs": ["a", "b"], "outputs": {"y": "0001"}}
    assert "floating" in corrected(bench, far, junction(third, third, [0.3, 0.3], False))["problems"][0]["message"]


def test_a_name_given_to_a_wire_names_its_input():
    bench = Bench()
    wire = bench.wire(-200 + 30j, 30j)
    bench.simple("and", inputs=["a", ""])
    result = corrected(bench, {"type": "label", "strokes": [wire[1:]], "text": "en", "at": [-100, 30]})
    assert result["logic"] == {"inputs": ["a", "en"], "outputs": {"y": "0001"}}


def test_a_bare_triangle_is_asked_about():
    bench = Bench()
    bench.input("a", -120, 0)
    bench.output("y", 100, 220)
    bench.add("not", [[-50j, 100, 50j, -50j]], confidence=0.99)
    [item] = asked(bench.result()).values()
    tables = {title: answered(bench, item, title)["logic"]["outputs"]["y"] for title in ("NOT", "Buffer")}
    assert tables == {"NOT": "10", "Buffer": "01"}


@pytest.mark.parametrize("place", [50, 50 - 85j], ids=["inside", "beside"])
def test_a_gates_name_names_no_wire_and_is_asked_about_if_it_disagrees(place):
    for kind in ("and", "or"):
        bench = Bench()
        bench.simple(kind)
        bench.name("AND", place)
        result = bench.result()
        assert list(result["logic"]["outputs"]) == ["y"]
        assert result["diagrams"][0]["sure"] == (kind == "and")
    [item] = asked(result).values()
    assert answered(bench, item, "AND")["logic"]["outputs"] == {"y": "0001"}


@pytest.mark.parametrize(("kind", "names", "odd"), [("and", "aa", 1), ("or", ["a", "a'"], 1), ("nand", "aa", 0)])
def test_a_gate_fed_twice_by_one_signal_is_asked_about_unless_it_is_tied(kind, names, odd):
    bench = Bench()
    bench.simple(kind, inputs=names)
    questions = asked(bench.result())
    assert len(questions) == odd
    for item in questions.values():
        assert answered(bench, item, "Yes, as drawn")["diagrams"][0]["sure"]


def test_a_name_that_names_nothing_is_asked_about():
    bench = Bench()
    bench.simple("nand", inputs=["a", ""])
    bench.wire(-80 - 30j, -80 + 30j, 30j)
    bench.name("b", -130 + 75j)
    assert not bench.result()["diagrams"][0]["sure"]


@pytest.mark.parametrize("holder", ["label", "wire", "other"])
def test_an_overbar_inverts_whichever_symbol_it_was_given_to(holder):
    bench = Bench()
    bench.simple("and", inputs=["", "b"])
    bench.wire(-120 - 30j, -30j)
    letter, bar = np.array([-175 - 15j, -160 - 55j, -145 - 15j]), [-178 - 65j, -142 - 66j]
    bench.add("text", [letter, bar][: 1 + (holder == "label")], text="a")
    if holder != "label":
        bench.add(holder, [bar])
    assert bench.tables() == {"y": "0100"}


@pytest.mark.parametrize("holder", ["wire", "other", "gate"])
def test_a_ring_on_a_gates_back_is_a_bubble_whatever_it_was_taken_for(holder):
    bench = Bench()
    bench.simple("and", inputs=["", "b"])
    ring = -11 - 30j + 11 * np.exp(1j * np.linspace(0, 6.3, 20))
    bench.marks[-1][1].extend([ring] * (holder == "gate"))
    bench.input("a", -150 - 30j, -22 - 30j)
    if holder != "gate":
        bench.add(holder, [ring], confidence=0.9)
    assert bench.tables() == {"y": "0100"}


def test_a_subscript_that_was_taken_for_a_label_joins_its_letter():
    bench = Bench()
    bench.simple("and", inputs=["", ""])
    for digit, y in (("o", -30j), ("1", 30j)):
        bench.wire(-120 + y, y)
        bench.name("D", -175 + y)
        bench.add("text", [y + np.array([-152 + 5j, -142 + 25j])], text=digit)
    assert bench.result()["logic"] == {"inputs": ["D0", "D1"], "outputs": {"y": "0001"}}


def test_a_gate_that_was_taken_for_a_box_is_what_its_name_says():
    bench = Bench()
    bench.simple("and")
    bench.marks[-1][2].update(kind="block", confidence=0.7)
    bench.name("AND2", 50 + 85j)
    assert bench.tables() == {"y": "0001"}


def test_values_written_by_a_junction_are_no_input():
    bench = Bench()
    bench.input("a", -300 - 30j, -30j)
    bench.simple("and", inputs=["", "b"], output="x")
    bench.wire(-250 - 27j, -250 + 270j, 270j)
    bench.simple("or", 300j, inputs=["", "b"])
    bench.name("O1", -250 - 70j)
    assert bench.result()["logic"] == {"inputs": ["a", "b"], "outputs": {"x": "0001", "y": "0111"}}


def test_a_bare_circle_on_a_wire_is_asked_about():
    bench = Bench()
    bench.simple("and", inputs=["", "b"])
    bench.input("a", -300 - 30j, -30j)
    bench.add("wire", [-150 - 30j + 10 * np.exp(1j * np.linspace(0, 6.3, 20))], confidence=0.95)
    [item] = asked(bench.result()).values()
    assert answered(bench, item, "Bubble")["logic"]["outputs"] == {"y": "0100"}


@pytest.mark.parametrize(("kind", "rival", "questions"), [("nand", "nand", []), ("and", "nand", ["AND or NAND?"])])
def test_a_stub_that_may_be_a_piece_of_its_gate_matters_only_if_it_would_change_the_gate(kind, rival, questions):
    bench = Bench()
    bench.simple(kind)
    bench.marks[-1][2].update(confidence=0.99, alternatives=[])
    bench.marks[-2][2].update(confidence=0.6, alternatives=[{"kind": rival, "confidence": 0.4}])
    assert list(asked(bench.result())) == questions


def test_a_short_circuit_is_no_way_to_hide_a_gate_that_is_fed_twice():
    bench = Bench()
    for name, x, top in (("a", 0, -100), ("b", 70, -27)):
        bench.name(name, x + 640j)
        bench.wire(x + 600j, x + 596j, x + 3 + 600j, x + top * 1j)
    bench.wire(-30j, 300 - 30j)
    for y in (30, 270, 330):
        bench.wire(70 + y * 1j, 300 + y * 1j)
    for kind, y, output in (("or", 0, "y"), ("xor", 300j, "z")):
        bench.simple(kind, 300 + y, inputs=[], output=output)
    assert bench.tables() == {"y": "0111", "z": "0000"}


def test_an_xor_with_one_back_curve_is_asked_about():
    bench = Bench()
    bench.simple("or")
    bench.marks[-1][2].update(kind="xor", confidence=0.99)
    assert list(asked(bench.result())) == ["XOR or OR?"]


def test_the_user_turns_a_gate():
    bench = Bench()
    gate = bench.simple("and")
    result = corrected(bench, {"type": "detail", "strokes": [gate[1:]], "name": "facing", "value": "left"})
    assert result["circuit"]["gates"][0]["facing"] == [-1, 0]


def test_a_slash_and_a_number_make_a_bus_which_gives_no_table():
    bench = Bench()
    bench.simple("and", inputs=["", "b"])
    bench.input("a", -300 - 30j, -30j)
    bench.wire(-165 - 12j, -135 - 48j)
    bench.name("8", -150 - 80j)
    result = bench.result()
    assert "logic" not in result
    assert any("bus" in problem["message"] for problem in result["problems"])


def test_a_scribble_of_20000_points_takes_little_memory():
    bench = Bench()
    bench.simple("and")
    bench.wire(*np.random.default_rng(0).uniform(0, 1000, (20_000, 2)) @ [1, 1j])
    sketch = bench.sketch()
    tracemalloc.start()
    NOTATION.meanings["logic"].interpret(sketch)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
