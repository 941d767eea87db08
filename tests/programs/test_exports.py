"""Python and pseudocode."""

from hypothesis import given, settings
from hypothesis import strategies as st

from recognition import export, run
from tests.programs.charts import SUM, chart, python_prints, straight

COUNTING = (
    ["(start", "/input n", "{i = 1 to n", "<i mod 2 = 0", "~i", "(end"],
    [(0, 1), (1, 2), (2, 3), (3, 4, "yes"), (3, 2), (4, 2), (2, 5)],
)


def test_python_has_while_for_and_if():
    body = ["n = read()", "s = 0", "i = 1", "while i <= n:", "    s = s + i", "    i = i + 1", "print(text(s))"]
    assert "\n    ".join(["def main():", *body]) + "\n\n" in export(chart(*SUM), "python").decode()
    assert (
        "    for i in range(1, n + 1):\n        if i % 2 == 0:\n            print(text(i))\n\n"
        in export(chart(*COUNTING), "python").decode()
    )


def test_python_has_only_what_it_needs():
    source = 'def main():\n    print("Hello")\n\n\nif __name__ == "__main__":\n    main()\n'
    assert export(straight('~"Hello"'), "python").decode() == source


def test_pseudocode():
    lines = ["BEGIN", "INPUT n", "FOR i ← 1 TO n", "IF i MOD 2 = 0 THEN", "OUTPUT i", "END IF", "END FOR", "END"]
    assert [line.strip() for line in export(chart(*COUNTING), "pseudocode").decode().splitlines()] == lines


names = st.sampled_from("abi")
values = st.recursive(
    names | st.integers(0, 9).map(str),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(lambda parts: "({} {} {})".format(*parts)),
    max_leaves=3,
)
actions = st.tuples(names, values).map(lambda pair: "[{} = {} mod 7".format(*pair)) | values.map("~{}".format)
tests = st.tuples(values, st.sampled_from(["<", "=", "≥", "≠"]), values).map(" ".join)
blocks = st.recursive(
    st.lists(actions, min_size=1, max_size=2),
    lambda inner: st.lists(
        actions | st.tuples(st.sampled_from(["if", "while", "repeat", "for"]), tests, inner, inner),
        min_size=1,
        max_size=3,
    ),
    max_leaves=8,
)
OPENING = ["(start", "[a = 1, b = 2, i = 0, fuel = 0"]


def fuelled(test):
    return f"<fuel < 25 and {test}"


@st.composite
def structured(draw):
    nodes, arrows = list(OPENING), [(0, 1)]

    def add(node, loose):
        nodes.append(node)
        arrows.extend((source, len(nodes) - 1, label) for source, label in loose)
        return len(nodes) - 1

    def lay(block, loose):
        for part in block:
            if isinstance(part, str):
                loose = [(add(part, loose), "")]
                continue
            kind, test, first, second = part
            if kind == "if":
                branch = add(f"<{test}", loose)
                loose = lay(first, [(branch, "yes")]) + lay(second, [(branch, "no")])
            elif kind == "repeat":
                head = add("[fuel++", loose)
                branch = add(fuelled(test), lay(first, [(head, "")]))
                arrows.append((branch, head, "yes"))
                loose = [(branch, "no")]
            else:
                head = add(fuelled(test) if kind == "while" else f"{{k{len(nodes)} = 1 to 2", loose)
                last = lay(first, [(add("[fuel++", [(head, "yes")]), "")])
                arrows.extend((source, head, label) for source, label in last)
                loose = [(head, "no")]
        return loose

    add("(end", [(add("~a, b, i", lay(draw(blocks), [(1, "")])), "")])
    return nodes, arrows


@st.composite
def tangled(draw):
    """Each stage acts, and then jumps anywhere while there is fuel."""
    count = draw(st.integers(1, 6))
    nodes, arrows = list(OPENING), [(0, 1), (1, 2)]
    for stage in range(count):
        at = 2 + 3 * stage
        nodes += [draw(actions), "[fuel++", fuelled(draw(tests))]
        jump = 2 + 3 * draw(st.integers(0, count)) + draw(st.integers(0, 1))
        arrows += [(at, at + 1), (at + 1, at + 2), (at + 2, jump, "yes"), (at + 2, at + 3, "no")]
    return [*nodes, "~a, b, i", "(end"], [*arrows, (len(nodes), len(nodes) + 1)]


@settings(max_examples=60)
@given(structured())
def test_a_structured_chart_is_structured_python_that_prints_the_same(drawn):
    result = chart(*drawn)
    source = export(result, "python").decode()
    assert "next_step" not in source and source.count(" in range(") == sum(node[0] == "{" for node in drawn[0])
    assert python_prints(result) == run(result, {"input": []})["output"]


@settings(max_examples=100)
@given(tangled())
def test_any_chart_prints_the_same_as_its_python(drawn):
    result = chart(*drawn)
    assert python_prints(result) == run(result, {"input": []})["output"]
    assert export(result, "pseudocode").startswith(b"BEGIN")
