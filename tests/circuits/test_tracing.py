import numpy as np
import pytest

from recognition.training.compose import synthetic
from tests.circuits.bench import Bench, in_order, interpreted

TABLES = {"and": "0001", "or": "0111", "nand": "1110", "nor": "1000", "xor": "0110", "xnor": "1001"}


def on_rails(kind="and"):
    """Rails a, b and c at x = 0, 70 and 140, and a gate whose inputs are at y = 170 and 230."""
    bench = Bench()
    for text, x in zip("abc", (0, 70, 140), strict=True):
        bench.name(text, x - 40j)
        bench.wire(x, x + 400j)
    bench.simple(kind, 300 + 200j, inputs=[])
    return bench


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("turn", [1, 1j, -1, -1j, np.exp(0.8j), 1e-4, 1e5])
def test_each_gate_works_facing_any_way_and_at_any_size(kind, turn):
    bench = Bench()
    bench.simple(kind)
    assert bench.tables(turn) == {"y": TABLES[kind]}


@pytest.mark.parametrize("turn", [1, 1j, -1, -1j])
def test_an_inverter_may_face_another_way_than_the_rest(turn):
    bench = Bench()
    bench.input("a", -200 - 300j, -100 - 300j, -100 - 230j)
    bench.gate("not", -100 - 230j, 1j)
    bench.wire(-100 - 100j, -100 - 30j, -30j)
    bench.simple("and", inputs=["", "b"])
    assert bench.tables(turn) == {"y": "0100"}


def test_three_inputs_of_an_xor_give_their_parity():
    bench = Bench()
    bench.simple("xor", inputs="abc")
    assert bench.tables() == {"y": "01101001"}


@pytest.mark.parametrize("miss", [0, 18, -18], ids=["touching", "short", "overshooting"])
def test_a_wire_joins_the_rail_it_starts_on_and_none_that_it_crosses(miss):
    bench = on_rails()
    bench.wire(miss + 170j, 300 - miss + 170j)
    bench.wire(70 + miss + 230j, 300 - miss + 230j)
    assert bench.tables() == {"y": "00000011"}


def test_a_hop_is_a_crossing():
    bench = on_rails()
    bench.wire(170j, *(70 + 170j - 12 * np.exp(1j * np.linspace(0, np.pi, 9))), 300 + 170j)
    bench.wire(140 + 230j, 300 + 230j)
    assert bench.tables() == {"y": "00000101"}


def test_a_wire_taken_up_again_on_a_crossing_goes_on():
    bench = on_rails()
    bench.wire(170j, 70 + 170j)
    bench.wire(300 + 171j, 73 + 171j)
    bench.wire(140 + 230j, 300 + 230j)
    assert bench.tables() == {"y": "00000101"}


def test_a_dot_joins_a_crossing():
    bench = on_rails()
    bench.wire(-80 + 170j, 300 + 170j)
    bench.dot(70 + 170j)
    bench.wire(140 + 230j, 300 + 230j)
    assert bench.tables() == {"y": "00010001"}


def test_a_rail_may_end_on_a_wire_that_crosses_it():
    bench = on_rails("or")
    bench.wire(70 + 170j, 300 + 170j)
    bench.wire(398j, 220 + 398j, 220 + 230j, 300 + 230j)
    bench.wire(140 + 200j, 310 + 200j)
    assert bench.tables() == {"y": "01111111"}


def test_a_name_written_twice_is_one_input_in_either_case():
    bench = Bench()
    bench.simple("and", inputs="ab", output="x")
    bench.simple("or", 300j, inputs="bA")
    result = bench.result()
    assert result["logic"] == {"inputs": ["a", "b"], "outputs": {"x": "0001", "y": "0111"}}
    assert [len(port["at"]) for port in result["circuit"]["inputs"]] == [2, 2]


def test_a_name_carries_an_output_to_another_gate():
    bench = Bench()
    bench.simple("and", output="t")
    bench.simple("not", 300j, inputs="t")
    assert bench.tables() == {"t": "0001", "y": "1110"}


@pytest.mark.parametrize("text", ["a'", "~a", "¬a", "!a"])
def test_a_complemented_name_is_the_inverse(text):
    bench = Bench()
    bench.simple("and", inputs=[text, "b"])
    assert bench.result()["logic"] == {"inputs": ["a", "b"], "outputs": {"y": "0100"}}


def test_a_wire_that_doubles_back_ends_where_it_turns():
    bench = Bench()
    bench.simple("and", inputs=["", ""])
    bench.input("a", -120 - 30j, -30j, -30 - 55j)
    bench.input("b", -120 + 30j, 30j, -60 + 32j, -60 + 300j, 300j)
    bench.simple("not", 300j, inputs=[], output="z")
    assert bench.tables() == {"y": "0001", "z": "1010"}


def test_a_runner_up_reading_keeps_an_output_from_sharing_an_inputs_name():
    bench = Bench()
    bench.simple("and", output="")
    bench.wire(100, 250)
    bench.name("a", 285, readings=[{"text": "a", "confidence": 0.6}, {"text": "d", "confidence": 0.3}])
    result = bench.result()
    assert result["logic"]["outputs"] == {"d": "0001"}
    assert result["symbols"][-1]["text"] == "d"


def test_letters_in_a_run_settle_a_close_reading_but_not_a_clear_one():
    for sureness, expected in ((0.45, "c"), (0.9, "L")):
        bench = Bench()
        bench.simple("and", inputs=["a", "b", ""])
        bench.wire(-120 + 30j, 30j)
        readings = [{"text": "L", "confidence": sureness}, {"text": "c", "confidence": 0.6 * (1 - sureness)}]
        bench.name("L", -155 + 40j, readings=readings)
        assert bench.result()["logic"]["inputs"] == ["a", "b", expected]


def test_a_name_typed_onto_a_wire_or_a_gate_names_it():
    bench = Bench()
    gate = bench.simple("and", inputs=["a", ""], output="")
    wire = bench.wire(-400 + 30j, 30j)
    bench.add("text", [], text="b", box=[-210, 20, -190, 40], owner=wire, corrected=True)
    bench.add("text", [], text="both", box=[30, -10, 70, 10], owner=gate, corrected=True)
    assert bench.result()["logic"] == {"inputs": ["a", "b"], "outputs": {"both": "0001"}}


def test_an_inverter_with_two_wires_becomes_its_likeliest_alternative():
    bench = Bench()
    bench.simple("not")
    bench.marks[-1][2]["alternatives"] = [{"kind": "nand", "confidence": 0.2}, {"kind": "nor", "confidence": 0.1}]
    assert bench.tables() == {"y": "1110"}


@pytest.mark.parametrize(("drawn", "heard"), [("and", "or"), ("or", "and"), ("nand", "nor"), ("nor", "nand")])
def test_a_gates_back_overrules_an_unsure_recogniser_but_never_the_user(drawn, heard):
    bench = Bench()
    bench.simple(drawn)
    extra = bench.marks[-1][2]
    extra |= {"kind": heard, "confidence": 0.8, "alternatives": [{"kind": drawn, "confidence": 0.15}]}
    assert bench.tables(1j) == {"y": TABLES[drawn]}
    extra["corrected"] = True
    assert bench.tables() == {"y": TABLES[heard]}


def test_going_back_over_a_wire_at_a_crossing_joins_nothing():
    bench = on_rails()
    bench.wire(170j, 140 + 170j, 70 + 171j, 300 + 170j)
    bench.wire(140 + 230j, 300 + 230j)
    assert bench.tables() == {"y": "00000101"}


@pytest.mark.parametrize("text", ["a", "1", "a'"])
def test_a_guess_at_a_name_never_changes_the_logic(text):
    bench = Bench()
    bench.simple("and", inputs=["a", ""])
    bench.wire(-120 + 30j, 30j)
    bench.name(text, -155 + 30j, readings=[{"text": text, "confidence": 0.2}])
    assert bench.result()["logic"] == {"inputs": ["a", "in1"], "outputs": {"y": "0001"}}


def test_names_that_were_read_as_one_word_are_dealt_out_to_their_rails():
    bench = on_rails()
    bench.marks = [mark for mark in bench.marks if mark[2].get("text", "y") == "y"]
    bench.add("text", [[-20 - 20j, 70 - 60j, 160 - 20j]], text="pqr")
    bench.wire(170j, 300 + 170j)
    bench.wire(140 + 230j, 300 + 230j)
    assert bench.result()["logic"] == {"inputs": ["p", "q", "r"], "outputs": {"y": "00000101"}}


def test_a_boxed_name_belongs_to_its_pin_and_a_typed_one_needs_no_ink():
    bench = Bench()
    bench.simple("and", inputs=["", ""])
    bench.wire(-120 - 30j, -30j)
    pin = bench.add("pin", [[-120 - 55j, -190 - 55j, -190 - 5j, -120 - 5j, -120 - 55j]])
    bench.name("a", -155 - 30j)
    bench.wire(-120 + 30j, 30j)
    bench.add("text", [], text="carry in", box=[-140, 30, -140, 30])
    result = bench.result()
    assert result["logic"]["inputs"] == ["a", "carry in"]
    assert result["symbols"][-3]["owner"] == pin


@pytest.mark.parametrize("stop", [-22, 0], ids=["wire to the bubble", "bubble over the wire"])
def test_a_bubble_inverts_only_the_input_that_it_is_on(stop):
    bench = Bench()
    bench.simple("and", inputs=["", "b"])
    bench.input("a", -150 - 30j, stop - 30j)
    bench.bubble(-11 - 30j)
    assert bench.tables() == {"y": "0100"}


@pytest.mark.parametrize("turn", [1, -1, 1j])
def test_a_bubble_on_a_wire_inverts_away_from_the_source(turn):
    bench = Bench()
    bench.simple("and", inputs=["", "b"])
    bench.input("a", -200 - 200j, 100 - 200j, 100 - 120j, -80 - 120j, -80 - 30j, -30j)
    bench.bubble(-120j)
    assert bench.tables(turn) == {"y": "0100"}


def test_a_separate_bubble_at_the_tip_inverts_a_gate_and_completes_a_triangle():
    bench = Bench()
    bench.simple("and", output="")
    bench.add("not", [[250j, 100 + 300j, 350j, 250j]])
    bench.input("a", -120 + 300j, 300j)
    for text, y in (("x", 0), ("y", 300j)):
        bench.bubble(111 + y)
        bench.output(text, 122 + y, 250 + y)
    assert bench.tables() == {"x": "1110", "y": "1100"}


def test_an_inverter_drawn_over_a_wire_cuts_it():
    bench = Bench()
    bench.input("a", -150, 300)
    bench.name("y", 335)
    bench.gate("not")
    assert bench.tables() == {"y": "10"}


def test_gates_that_touch_need_no_wire():
    bench = Bench()
    bench.simple("and", output="")
    bench.simple("not", 105, inputs=[])
    assert bench.tables() == {"y": "1110"}


def test_a_wire_and_its_gate_may_share_a_stroke():
    bench = Bench()
    bench.simple("and", output="")
    bench.name("y", 285)
    bench.add(
        "not", [[105 + 50j, 105 - 50j, 205, 105 + 50j, 205, 260]], spans=[{"stroke": 6, "start": 0, "end": 0.888}]
    )
    bench.add("wire", [], spans=[{"stroke": 6, "start": 0.888, "end": 1}])
    result = bench.result()
    assert result["logic"]["outputs"] == {"y": "1110"}
    assert result["circuit"]["outputs"][0]["net"] in {net["id"] for net in result["circuit"]["nets"] if net["wires"]}


def test_a_drawing_with_no_names_gets_some():
    bench = on_rails()
    bench.wire(170j, 300 + 170j)
    bench.wire(70 + 230j, 300 + 230j)
    bench.marks = [mark for mark in bench.marks if mark[0] != "text"]
    assert bench.result()["logic"] == {"inputs": ["in1", "in2"], "outputs": {"out1": "0001"}}


@pytest.mark.parametrize("tool", ["pen", "mouse"])
def test_composed_circuits_give_the_table_that_they_were_drawn_from(tool):
    drawings = [synthetic.drawing("circuit", np.random.default_rng(seed), tool=tool) for seed in range(50)]
    right = 0
    for drawing in drawings:
        result, truth = interpreted(drawing), drawing.get("logic")
        if truth is None:
            right += result["circuit"]["feedback"] and not result["problems"]
        elif "logic" in result and sorted(result["logic"]["inputs"]) == sorted(truth["inputs"]):
            right += in_order(result["logic"], truth["inputs"]) == truth["outputs"]
    assert right >= 48
