"""A box's kind and pins come from its caption and labels, and by convention where they are missing."""

import numpy as np
import pytest

from recognition import recognize, run
from recognition.domains.circuit import NOTATION
from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.doubt.trials import with_corrections
from tests.circuits.bench import Bench, interpreted
from tests.circuits.parts import built, placed

SIZE = 240 + 360j
SIDES = {"left": (0, 360j, -1), "right": (240, 360j, 1), "top": (0, 240, -1j), "bottom": (360j, 240, 1j)}


def box(caption="", kind="block", **sides):
    """A side lists its wires. Each has a name, after any of `>` (a wedge), `o` (a bubble) and `D:` (a label)."""
    bench, marks = Bench(), []
    for side, wires in sides.items():
        start, along, out = SIDES[side]
        for rank, wire in enumerate(wires := wires.split(", ")):
            at = start + along * (rank + 0.5) / len(wires)
            *flags, name = wire.split(" ")
            label, _, name = name.rpartition(":")
            if ">" in "".join(flags):
                marks.append([at + 22j * out, at - 30 * out, at - 22j * out])
            if bubble := "o" in "".join(flags):
                bench.bubble(at + 11 * out)
            if label:
                bench.name(label, at - 32 * out)
            if name != "-":
                bench.wire(at + 22 * bubble * out, at + 200 * out)
                bench.name(name, at + 240 * out)
    bench.add(kind, [[0, SIZE.real, SIZE, SIZE.imag * 1j, 0], *marks])
    if caption:
        bench.name(caption, SIZE / 2)
    return bench


def read(result):
    """The kind, each named wire's pin with ~ if it is inverted, and whether the diagram is sure."""
    [block], circuit = result["circuit"]["blocks"], result["circuit"]
    names = {port["net"]: port["name"] for port in circuit["inputs"] + circuit["outputs"]}
    pins = sorted(f"{names.get(lead['net'])}={'~' * lead['inverted']}{lead['pin']}" for lead in block["leads"])
    return block["kind"], " ".join(pins), result["diagrams"][0]["sure"]


@pytest.mark.parametrize(
    ("drawn", "kind", "pins"),
    [
        ({"left": "a, > k", "right": "y"}, "d_flip_flop", "a=D k=clk y=Q"),
        ({"left": "a", "top": "> k", "right": "y, z"}, "d_flip_flop", "a=D k=clk y=Q z=Qn"),
        ({"left": "a", "bottom": ">o k", "right": "y, o z"}, "d_flip_flop", "a=D k=~clk y=Q z=Qn"),
        ({"left": "a, > -", "right": "Q':y"}, "d_flip_flop", "a=D y=Qn"),
        ({"right": "D:a, > k", "left": "Q:y"}, "d_flip_flop", "a=D k=clk y=Q"),
        ({"left": "T:a, > k", "right": "Q:y"}, "t_flip_flop", "a=T k=clk y=Q"),
        ({"left": "K:a, > k, J:b", "right": "y"}, "jk_flip_flop", "a=K b=J k=clk y=Q"),
        ({"left": "S:a, > k, R:b", "right": "y"}, "sr_flip_flop", "a=S b=R k=clk y=Q"),
        (
            {"left": "D:a, EN:b, > k", "top": "o PRE:p", "bottom": "CLR:r", "right": "y"},
            "d_flip_flop",
            "a=D b=en k=clk p=~set r=reset y=Q",
        ),
        ({"left": "D:a, EN:b", "right": "Q:y"}, "d_latch", "a=D b=en y=Q"),
        ({"caption": "D latch", "left": "a", "top": "CLK", "right": "y"}, "d_latch", "CLK=en a=D y=Q"),
        ({"left": "R:a, S:b", "right": "Q:y, Q:z"}, "sr_latch", "a=R b=S y=Q z=Qn"),
        ({"kind": "multiplexer", "left": "a, b", "bottom": "s", "right": "y"}, "multiplexer", "a=I0 b=I1 s=S0 y=Y"),
        ({"left": "1:a, 0:b", "top": "s", "right": "y"}, "multiplexer", "a=I1 b=I0 s=S0 y=Y"),
        (
            {"caption": "MUX", "left": "a, b, c, d", "bottom": "S0:p, S1:q", "right": "y"},
            "multiplexer_4",
            "a=I0 b=I1 c=I2 d=I3 p=S0 q=S1 y=Y",
        ),
        ({"caption": "2:4", "left": "A0:a, A1:b", "right": "w, x, y, z"}, "decoder_4", "a=A0 b=A1 w=Y0 x=Y1 y=Y2 z=Y3"),
        ({"caption": "HA", "left": "a, b", "right": "C:y, S:z"}, "half_adder", "a=A b=B y=Cout z=S"),
        (
            {"caption": "+", "top": "a, b", "right": "Ci:c", "left": "Co:y", "bottom": "z"},
            "full_adder",
            "a=A b=B c=Cin y=Cout z=S",
        ),
        ({"caption": "=1", "left": "a, b", "right": "y"}, "iec_xor", "a=A b=B y=Y"),
        ({"caption": "≥1", "left": "a, b", "right": "o y"}, "iec_or", "a=A b=B y=~Y"),
        ({"caption": "SR Latoh", "left": "S:a, b", "right": "y, z"}, "sr_latch", "a=S b=R y=Q z=Qn"),
        ({"caption": "1", "left": "a", "right": "y"}, "iec_buffer", "a=A y=Y"),
    ],
)
def test_what_is_clear_is_read_without_a_question(drawn, kind, pins):
    assert read(box(**drawn).result()) == (kind, pins, True)


@pytest.mark.parametrize(
    ("drawn", "kind", "other"),
    [
        ({"left": "a, > k, b", "right": "y"}, "jk_flip_flop", "SR flip-flop"),
        ({"left": "D:a, CLK:k", "right": "Q:y"}, "d_flip_flop", "D latch"),
        ({"left": "W:a, > k", "right": "y"}, "d_flip_flop", "T flip-flop"),
        (
            {"kind": "multiplexer", "left": "a, b, c, d", "bottom": "p, q", "right": "y"},
            "multiplexer_4",
            "4:1 multiplexer",
        ),
        ({"caption": "HA", "left": "a, b", "right": "y, z"}, "half_adder", "Half adder"),
    ],
)
def test_where_conventions_differ_one_answer_settles_it(drawn, kind, other):
    result = box(**drawn).result()
    [question] = result["diagrams"][0]["questions"]
    chosen = next(answer for answer in question["answers"][1:] if answer["title"].startswith(other))
    found = read(interpreted(with_corrections(NOTATION, result, chosen["corrections"])))
    assert read(result)[0] == kind and found[:2] != read(result)[:2] and found[2]


@pytest.mark.parametrize(
    "drawn",
    [
        {"left": "a, b", "right": "y"},
        {"caption": "ALU", "left": "a, b", "right": "y"},
        {"caption": "=1", "left": "a, b, c", "right": "y"},
        {"caption": "counter", "left": "a, > k", "right": "w, x, y"},
    ],
)
def test_any_other_box_holds_back_what_depends_on_it(drawn):
    bench = box(**drawn)
    bench.simple("and", 900j, "uv", "free")
    result = bench.result()
    assert result["logic"]["outputs"].keys() == {"free"} and "not known" in result["problems"][0]["message"]


def test_the_user_picks_an_unknown_blocks_kind_and_pins():
    bench = box(left="a, b, s", right="y")
    pins = [{"side": "left", "along": at, "pin": pin} for at, pin in ((0.15, "I1"), (0.5, "I0"), (0.85, "S0"))]
    _, lines, _ = bench.marks.pop()
    bench.add("multiplexer", lines, corrected=True, details={"pins": [*pins, "junk", {"along": "x"}]})
    assert bench.tables() == {"y": "00100111"}


def test_a_tri_state_gate_and_a_bus_are_named_and_give_no_table():
    bench = Bench()
    bench.add("not", [[-50j, 100, 50j, -50j]])
    bench.input("a", -120, 0)
    bench.output("y", 100, 220)
    bench.wire(50 - 140j, 50 - 26j)
    bench.name("e", 50 - 175j)
    bench.simple("and", 500j, ["d[3:0]", "b"], "z")
    result = bench.result()
    said = " ".join(problem["message"] for problem in result["problems"])
    assert "logic" not in result and "tri-state" in said and "bus" in said


@pytest.mark.parametrize("component", COMPONENTS.values(), ids=COMPONENTS)
def test_every_component_can_be_placed_and_wired_by_its_pins(component):
    pins = NOTATION.by_name[component.name].pins
    inputs = {pin.name: f"i{pin.name}" for pin in pins if not pin.output}
    outputs = {f"o{pin.name}": f"x.{pin.name}" for pin in pins if pin.output}
    result = built(list(inputs.values()), {"x": (component.name, inputs)}, outputs)
    expected = sorted(f"{'io'[pin.output]}{pin.name}={pin.name}" for pin in pins)
    assert read(result) == (component.name, " ".join(expected), True)


FULL_ADDER = (
    ["A", "B", "Cin"],
    {
        "p": ("xor", {"A": "A", "B": "B"}),
        "s": ("xor", {"A": "p", "B": "Cin"}),
        "m": ("multiplexer", {"I0": "A", "I1": "Cin", "S0": "p"}),
    },
    {"S": "s", "Cout": "m.Y"},
)


def chained(caption, stages, at, prefix, inputs="ab"):
    """Boxes with three wires in on the left and two out on the right, each one's carry going on to the next."""
    found = []

    def node(name, kind, place, size, text):
        low = at + place
        found.append(
            {
                "id": prefix + name,
                "kind": kind,
                "box": [low.real, low.imag, (low + size).real, (low + size).imag],
                "text": text,
            }
        )

    def wire(source, target, *path):
        way = [[(at + point).real, (at + point).imag] for point in path]
        found.append(
            {
                "id": f"{prefix}w{len(found)}",
                "kind": "wire",
                "source": prefix + source,
                "target": prefix + target,
                "path": way,
            }
        )

    for k in range(stages):
        top = 260j * k
        node(f"x{k}", "block", 200 + top, 120 + 180j, caption)
        for name, y in zip(
            [*(f"{letter}{k}" for letter in inputs), *["cin"] * (k == 0)], (30j, 90j, 150j), strict=False
        ):
            node(name, "pin", top + y - 16j, 48 + 32j, name)
            wire(name, f"x{k}", 199 + top + y)
        for name, y in zip([f"s{k}", *["cout"] * (k == stages - 1)], (45j, 135j), strict=False):
            node(name, "pin", 460 + top + y - 16j, 48 + 32j, name)
            wire(f"x{k}", name, 321 + top + y)
        if k:
            wire(
                f"x{k - 1}",
                f"x{k}",
                *(top + p for p in (321 - 125j, 360 - 125j, 360 - 40j, 150 - 40j, 150 + 150j, 199 + 150j)),
            )
    return found


def board(*diagrams):
    """Each is a name and its placed symbols."""
    said = [
        {"id": f"c{k}", "type": "setting", "strokes": [symbols[0]["id"]], "name": "name", "value": name}
        for k, (name, symbols) in enumerate(diagrams)
    ]
    result = recognize({"strokes": [], "placed": [s for _, symbols in diagrams for s in symbols], "corrections": said})
    return result, {diagram["name"]: diagram for diagram in result["diagrams"]}


@pytest.mark.parametrize("name", ["Add one", "FA"])
def test_four_drawn_full_adders_make_a_ripple_adder(name):
    result, diagrams = board((name, placed(*FULL_ADDER)), ("top", chained(name.lower(), 4, 3000j, "t")))
    # A known adder with both outputs on one side and no labels is asked about, whichever circuit it stands for.
    assert not diagrams["top"]["problems"] and diagrams["top"]["sure"] == (name != "FA")
    assert all("circuit" in b for b in diagrams["top"]["circuit"]["blocks"] if "box" in b)
    for a, b, carry in np.random.default_rng(0).integers(0, (16, 16, 2), (20, 3)).tolist():
        inputs = {f"{n}{k}": value >> k & 1 for n, value in (("a", a), ("b", b)) for k in range(4)} | {"cin": carry}
        outputs = run(result, {"inputs": inputs}, diagrams["top"]["id"])["outputs"]
        assert sum(outputs[n] << k for k, n in enumerate(["s0", "s1", "s2", "s3", "cout"])) == a + b + carry


def test_a_block_that_contains_itself_is_a_problem():
    _, diagrams = board(("one", chained("two", 1, 0, "p")), ("two", chained("one", 1, 3000j, "q", "cd")))
    for diagram in diagrams.values():
        assert "logic" not in diagram and "contains itself" in diagram["problems"][0]["message"]
