"""What labels mean, in Run and as exported Python alike."""

import pytest

from recognition import InkError, run
from tests.programs.charts import FACTORIAL, SUM, board, chart, python_prints, straight


def prints(result, *lines, diagram=None):
    output = run(result, {"input": list(lines)}, diagram)["output"]
    assert python_prints(result, lines, diagram) == output
    return output


@pytest.mark.parametrize(
    "expression, value",
    [
        ("1 + 2 * 3 ^ 2", "19"),
        ("-2^2", "-4"),
        ("(-2)^2", "4"),
        ("2^3^2", "512"),
        ("2^-1", "0.5"),
        ("8 / 2", "4"),
        ("0.1 + 0.2", "0.3"),
        ("7 div 2, 7 mod 2, 7 % 4", "3 1 3"),
        ("10 - (4 - 1)", "7"),
        ("12 / 2x", "2"),
        ("x² × 2 ÷ 3", "6"),
        ("√(x + 1) + |1 - x|", "4"),
        ("int(7 / 2), round(2.5), abs(-x), length('abc'), max(1, x)", "3 3 3 3 3"),
        ("0 < x ≤ 2", "false"),
        ("(x = 3) = true", "true"),
        ("not x <> 3 and (false or x ≠ 4)", "true"),
        ('"x is " + x + "!"', "x is 3!"),
        ("“x:” x", "x: 3"),
        ("(x, x)", "3 3"),
        ("(x + 1) / 2", "2"),
        ("[1, [2, 3]]", "[1, [2, 3]]"),
        ("'a\"); import os #\\'", 'a"); import os #\\'),
    ],
)
def test_an_expression_has_its_value(expression, value):
    assert prints(straight("[x = 3", f"/print {expression}")) == [value]


@pytest.mark.parametrize(
    "label",
    [
        "a = 1, b = 2",
        "a ← 1\nb := a + 1",
        "a<-1; b<-2",
        "a=1 b=2",
        "a=1b=2",
        "int a = 0, b = 4\na++ b /= 2",
        "set a = 2; b = 1; swap(a, b)",
    ],
)
def test_assignments_in_their_usual_forms(label):
    assert prints(straight(f"[{label}", "~a, b")) == ["1 2"]


@pytest.mark.parametrize(
    "label", ["/a, b", "/Read a, b", "/leer a\nleer b", '[a = input("a?") b = input()', "/Input: a; get b"]
)
def test_input_in_its_usual_forms(label):
    assert prints(straight("[a, b", label, "/Output a * b"), "1.5", "4") == ["6"]


def test_names_of_python_are_ordinary_variables():
    assert prints(
        straight("[print = 1, class = 2, text = 3, text_ = 4, len = 'ab'", "~text + text_ + class, length(len)")
    ) == ["9 2"]


def test_arrays_are_written_out_or_filled_from_any_index():
    result = straight("[A = [5, 6, 7]; T[1] = A[4 / 2]; T[2] = 9; M[1, 2] = 3", "~T, M[1][2], length(T)")
    assert prints(result) == ["[7, 9] 3 2"]


@pytest.mark.parametrize("yes, no", [("yes", ""), ("", "No"), ("Sí", "no"), ("T", "F"), ("1", "0"), ("true", "false")])
def test_exits_in_their_usual_words(yes, no):
    result = chart(["/read n", "<n mod 2 = 0 ?", '~"even"', '~"odd"'], [(0, 1), (1, 3, no), (1, 2, yes)])
    assert prints(result, "4") + prints(result, "7") == ["even", "odd"]


def test_a_sum():
    assert run(chart(*SUM), {"input": ["5"]}) == {"output": ["15"]}


@pytest.mark.parametrize(
    "count, values",
    [
        ("i = 1 to 3", "123"),
        ("for i = 3 to 1 step -1", "321"),
        ("i ← 1, 5, 2", "135"),
        ("i=0; i<3; i++", "012"),
        ("i in 2..1", ""),
    ],
)
def test_a_hexagon_counts(count, values):
    result = chart(["(start", "{" + count, "~i", "(end"], [(0, 1), (1, 3), (1, 2), (2, 1)])
    assert prints(result) == list(values)


def test_hexagons_nest():
    nodes = ["(start", "{i = 1 to 2", "{j = i to 2", "~i * 10 + j", "(end"]
    assert prints(chart(nodes, [(0, 1), (1, 2), (2, 1), (2, 3), (3, 2), (1, 4)])) == ["11", "12", "22"]


def test_connectors_join_by_their_letter_even_across_the_board():
    assert prints(chart(["(start", "oA", "oa", "~1", "(end"], [(0, 1), (2, 3), (3, 4)])) == ["1"]
    assert prints(board((["(start", "[x = 2", "oB"], None), (["oB", "~x", "(end"], None)), diagram="dn0") == ["2"]


def test_a_chart_calls_another_with_arguments_and_a_result():
    result = board(
        (["(start", "/input k", "|r = fact(k)", "|greet", "~r", "(end"], None),
        FACTORIAL,
        (["(greet", '~"hi"', "(end"], None),
    )
    assert prints(result, "5", diagram="dn0") == ["hi", "120"]
    assert prints(result, "4", diagram="dm0") == ["24"]


@pytest.mark.parametrize(
    "nodes, arrows, message",
    [
        (["(start", "<1 < 2", "(end"], None, "“1 < 2” has 1 exit, and needs two"),
        (["(start", "[x = 1", "~x", "(end"], [(0, 1), (1, 2), (1, 3), (2, 3)], "“x = 1” has 2 exits"),
        (["(start", "[x = 1", "(end"], [(0, 1), (1, 1)], "“end” cannot be reached"),
        (["(start", "~y", "(end"], None, "uses y, which is never given a value"),
        (["(start", "[wash the dishes", "(end"], None, "“wash the dishes” cannot be read as a program"),
        (["(start", "[a = b = 0", "(end"], None, "two “=”"),
        (["(start", "[x = " + "(" * 200 + "1" + ")" * 200, "(end"], None, "nested more than 40 deep"),
        (["(start", "[x = 1", "/x", "(end"], None, "may be input or output"),
        (["(start", "|draw(1)", "(end"], None, "no chart on the board starts with that name"),
        (["(start", "<1 < 2", "~1", "~2"], [(0, 1), (1, 2), (1, 3)], "one exit for yes and one for no"),
        (["(start", "<1 < 2", "~1", "~2"], [(0, 1), (1, 2, "maybe"), (1, 3, "no")], "labelled “maybe”"),
        (["(start", "oA"], None, "none leads on from it"),
    ],
)
def test_run_first_lists_what_stops_a_chart_being_a_program(nodes, arrows, message):
    result = chart(nodes, arrows)
    assert result["problems"] == [] and result["diagrams"][0]["sure"], "as a picture there is nothing wrong with it"
    [obstacle] = run(result, {"input": [], "trace": {}})["obstacles"]
    assert message in obstacle["message"] and obstacle["symbols"][0].startswith("sn")
    with pytest.raises(InkError, match="cannot be run yet"):
        run(result, {"input": []})
