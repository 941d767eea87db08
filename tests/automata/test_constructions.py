"""New machines do what the old ones did, and their placed symbols read back as them."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition import InkError, recognize, run
from recognition.domains.automaton import constructions, expression
from recognition.domains.automaton.comparing import compare
from recognition.domains.automaton.determinism import choices_of, is_complete
from recognition.domains.automaton.elimination import expression_of
from recognition.domains.automaton.model import TITLES, assembled, moves_of, names_by_id
from recognition.domains.automaton.placing import placed_machine
from tests.automata.machines import BALANCED, TWO_ONES, drawn, machines

THIRD_FROM_THE_END = [(0, "a,b", 0), (0, "a", 1), (1, "a,b", 2), (2, "a,b", 3)], {3}


@given(machines("finite"))
def test_determinising_and_removing_epsilon(machine):
    deterministic, plain = constructions.determinised(machine), constructions.without_empty(machine)
    assert compare(machine, deterministic).equivalent and not choices_of(deterministic) and is_complete(deterministic)
    assert compare(machine, plain).equivalent and all(rule[0] for _, rule in moves_of(plain))


@given(machines("finite") | machines("mealy") | machines("moore"))
def test_no_two_states_of_a_minimal_machine_are_alike(machine):
    least = constructions.minimised(machine)
    started = [{**least, "states": [{**s, "initial": s is at} for s in least["states"]]} for at in least["states"]]
    assert compare(machine, least).equivalent
    assert not any(compare(*pair).equivalent for pair in combinations(started, 2))


@given(machines("mealy"), machines("moore"))
def test_between_mealy_and_moore(mealy, moore):
    assert compare(mealy, constructions.as_moore(mealy)).equivalent
    assert compare(moore, constructions.as_mealy(moore)).equivalent


@given(machines("finite"))
def test_to_an_expression_and_back(machine):
    assert compare(machine, expression.parse(expression_of(machine), machine["alphabet"]).automaton).equivalent


def by_names(machine):
    names = names_by_id(machine)
    states = {(s["name"], s["initial"], s["final"], s.get("output")) for s in machine["states"]}
    return (
        machine["type"],
        states,
        {(names[way["source"]], rule, names[way["target"]]) for way, rule in moves_of(machine)},
    )


def read_back(placement):
    [diagram] = recognize({"strokes": [], "placed": placement["placed"], "corrections": placement["corrections"]})[
        "diagrams"
    ]
    assert diagram["sure"], (diagram["problems"], diagram["questions"])
    return diagram["automaton"]


@settings(max_examples=30)
@given(st.sampled_from(list(TITLES)).flatmap(machines))
def test_a_placed_machine_reads_back_as_itself(machine):
    found = read_back(placed_machine(machine))
    assert by_names(found) == by_names(machine)
    assert all(found[key] == machine[key] for key in ("bottom", "tape") if key in machine)


@pytest.mark.parametrize("type, rule", [("finite", "x"), ("mealy", "xx"), ("pushdown", "xxx"), ("turing", "xxR")])
def test_any_character_can_be_a_symbol(type, rule):
    states = [{"id": "p", "name": "p", "initial": True, "final": False}]
    signs = [chr(code) for code in range(32, 127)] + list("εΣ→⊔□λ")
    machine = assembled(type, states, [("p", tuple(rule.replace("x", sign)), "p") for sign in signs])
    assert by_names(read_back(placed_machine(machine))) == by_names(machine)


def test_a_construction_is_laid_out_with_no_state_on_another():
    answer = run(drawn(*THIRD_FROM_THE_END), {"construct": "determinise"})
    boxes = [symbol["box"] for symbol in answer["placed"] if "box" in symbol]
    assert len(boxes) == 8 and "{q0,q1}" in names_by_id(read_back(answer)).values()
    assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 1.5 * (a[2] - a[0]) for a, b in combinations(boxes, 2))


def test_an_expression_becomes_a_machine_even_beside_an_unfinished_one():
    made = read_back(run(drawn([(0, None, 1)]), {"from_regex": "(a|b)*a(a|b)(a|b)"}))
    assert compare(made, drawn(*THIRD_FROM_THE_END)["automaton"]).equivalent


def test_a_construction_that_does_not_apply_or_is_too_large_is_refused():
    with pytest.raises(InkError, match="pushdown automaton are: none"):
        run(drawn(*BALANCED), {"construct": "minimise"})
    with pytest.raises(InkError, match="more than 500 states"):
        run(
            drawn([(0, "a,b", 0), (0, "a", 1), *((n, "a,b", n + 1) for n in range(1, 10))], {10}),
            {"construct": "determinise"},
        )


@pytest.mark.parametrize(
    "machine, columns, cells",
    [
        (THIRD_FROM_THE_END, ["a", "b"], [["q0", "q1"], ["q0"]]),
        (TWO_ONES, ["0", "1"], [["q0/0"], ["q1/0"]]),
        (BALANCED, ["0, ε", "1, 0", "ε, $", "ε, ε"], [[], [], [], ["q1, $"]]),
    ],
)
def test_the_transition_table(machine, columns, cells):
    table = run(drawn(*machine), {"table": True})
    assert (table["columns"], table["rows"][0]["cells"]) == (columns, cells)
