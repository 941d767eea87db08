"""Machines of every type, as drawings and as Hypothesis makes them."""

from itertools import product

from hypothesis import strategies as st

from recognition.domains.automaton.model import assembled
from tests.domains import sketches


def sketch_of(moves, final=(), names=(), **settings):
    """From (source, label, target) triples of numbered states, of which 0 is initial."""
    sketch = sketches.machine(moves, final, states=len(names) or None)
    for number, name in enumerate(names):
        sketch.document["symbols"][2 * number + 1]["text"] = name
    sketch.document["corrections"] = [
        {"id": name, "type": "setting", "strokes": ["0"], "name": name, "value": value}
        for name, value in settings.items()
    ]
    return sketch


def drawn(*arguments, **settings):
    return sketch_of(*arguments, **settings).result()


def diagram(*arguments, **settings):
    return drawn(*arguments, **settings)["diagrams"][0]


ENDS_IN_B = [(0, "a", 0), (0, "b", 1), (1, "a", 0), (1, "b", 1)], {1}
BALANCED = [(0, "ε,ε→$", 1), (1, "0,ε→0", 1), (1, "ε,ε→ε", 2), (2, "1,0→ε", 2), (2, "ε,$→ε", 3)], {3}
"""0ⁿ1ⁿ"""
TWO_ONES = [(0, "0/0", 0), (0, "1/0", 1), (1, "1/1", 1), (1, "0/0", 0)], ()
TWO_ONES_MOORE = (
    [(0, "0", 0), (0, "1", 1), (1, "0", 0), (1, "1", 2), (2, "0", 0), (2, "1", 2)],
    (),
    ["A/0", "B/0", "C/1"],
)
INCREMENT = [(0, "0,1→R", 0), (0, "⊔→L", 1), (1, "1→0,L", 1), (1, "0→1,S\n⊔→1,S", 2)], {2}
LOOPS_ON_B = [(0, "a→R", 0), (0, "b→S", 0), (0, "⊔→S", 1)], {1}


def words(alphabet, longest):
    return ["".join(letters) for size in range(longest + 1) for letters in product(alphabet, repeat=size)]


_state, _letter, _bit = st.sampled_from("pqr"), st.sampled_from("ab"), st.sampled_from("01")
_read, _cell = st.sampled_from(["a", "b", ""]), st.sampled_from("ab_")
_RULES = {
    "finite": st.tuples(_read),
    "mealy": st.tuples(_letter, _bit),
    "moore": st.tuples(_letter),
    "pushdown": st.tuples(
        _read, st.sampled_from(["", "", "X", "Z", "XX"]), st.sampled_from(["", "X", "Z", "XZ", "XX"])
    ),
    "turing": st.tuples(_cell, _cell, st.sampled_from("LRS")),
}


@st.composite
def machines(draw, type):
    """Of three states. Those with output are deterministic."""
    has_output = type in ("mealy", "moore")
    unique = (lambda move: (move[0], move[1][0])) if has_output else (lambda move: move)
    moves = draw(
        st.lists(st.tuples(_state, _RULES[type], _state), min_size=3, max_size=6 if has_output else 9, unique_by=unique)
    )
    initial = {"p"} | (draw(st.sets(_state, max_size=1)) if type == "finite" else set())
    finals = set() if has_output else draw(st.sets(_state, min_size=1, max_size=2))
    states = [{"id": name, "name": name, "initial": name in initial, "final": name in finals} for name in "pqr"]
    if type == "moore":
        states = [{**state, "output": draw(_bit)} for state in states]
    machine = assembled(type, states, moves)
    if type == "pushdown":
        bottom, acceptance = draw(st.sampled_from(["", "Z", "X"])), draw(st.sampled_from(["final", "empty", "both"]))
        machine |= {"stack_alphabet": ["X", "Z"], "bottom": bottom, "acceptance": acceptance}
    if type == "turing":
        tape, acceptance = draw(st.sampled_from(["two-way", "one-way"])), draw(st.sampled_from(["enter", "halt"]))
        machine |= {"tape_alphabet": ["_", "a", "b"], "tape": tape, "acceptance": acceptance}
    return machine
