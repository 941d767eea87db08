"""Each ready exercise can be solved as its prompt says."""

import pytest

from assignments.setting import ready_exercises
from recognition import mark, recognize
from tests.circuits.parts import built
from tests.formats.boards import arrow, node
from tests.programs.charts import SUM, chart


def machine(states, **moves):
    """The first state is initial, and those in upper case are final. A move is named by its two states."""
    placed = [
        node(name[0], "final_state" if name[0].isupper() else "state", 260 * place, 140 * (place % 2), name, (64, 64))
        for place, name in enumerate(states.split())
    ]
    placed += [{"id": "in", "kind": "initial_arrow", "target": states[0]}]
    placed += [arrow(*ends, text=label) for ends, label in moves.items()]
    return recognize({"domain": "automaton", "strokes": [], "placed": placed})


def circuit(inputs, outputs, **gates):
    parts = {name: (kind, dict(zip("AB", pins, strict=True))) for name, (kind, *pins) in gates.items()}
    return built(inputs, parts, outputs)


ANSWERS = {
    "Ends in b": lambda: machine("p Q", pp="a, b", pQ="b"),
    "An even number of ones": lambda: machine("P q", PP="0", Pq="1", qq="0", qP="1"),
    "The third symbol from the end": lambda: machine("p q r S", pp="a, b", pq="a", qr="a, b", rS="a, b"),
    "As many b as a": lambda: machine(
        "p q r S", pq="ε, ε → $", qq="a, ε → x", qr="b, x → ε", rr="b, x → ε", rS="ε, $ → ε"
    ),
    "Palindromes with a middle mark": lambda: machine(
        "p q r S", pq="ε, ε → $", qq="a, ε → a\nb, ε → b", qr="c, ε → ε", rr="a, a → ε\nb, b → ε", rS="ε, $ → ε"
    ),
    "Rising edges": lambda: machine("p q", pp="1/0", pq="0/0", qq="0/0", qp="1/1"),
    "Parity so far": lambda: machine("p/0 q/1", pp="0", pq="1", qq="0", qp="1"),
    "Flip every bit": lambda: machine("p Q", pp="0 → 1, R\n1 → 0, R", pQ="□ → □, L"),
    "Add one": lambda: machine("p q S", pp="0 → 0, R\n1 → 1, R", pq="□ → □, L", qq="1 → 0, L", qS="0 → 1, L\n□ → 1, L"),
    "Half adder": lambda: circuit("AB", {"S": "s", "C": "c"}, s=("xor", "A", "B"), c=("and", "A", "B")),
    "Majority": lambda: circuit(
        "ABC", {"M": "m"}, x=("xor", "A", "B"), y=("and", "x", "C"), z=("and", "A", "B"), m=("or", "y", "z")
    ),
    "Exclusive or from NAND gates": lambda: circuit(
        "AB", {"Y": "y"}, n=("nand", "A", "B"), p=("nand", "A", "n"), q=("nand", "n", "B"), y=("nand", "p", "q")
    ),
    "The larger of two": lambda: chart(["(start", "/input a, b", "/print max(a, b)", "(end"]),
    "The sum up to n": lambda: chart(*SUM),
    "Greatest common divisor": lambda: chart(
        ["(start", "/input a, b", "<b = 0?", "[a = a mod b; swap(a, b)", "/print a", "(end"],
        [(0, 1), (1, 2), (2, 3, "no"), (3, 2), (2, 4, "yes"), (4, 5)],
    ),
}


@pytest.mark.parametrize("exercise", ready_exercises(), ids=lambda exercise: exercise["title"])
def test_a_model_answer_is_marked_right(exercise):
    verdict = mark(ANSWERS[exercise["title"]](), exercise["specification"])
    assert verdict["verdict"] == "right", verdict["message"]
