"""InkML's traces, contexts and labels."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.formats import export, keep_labels, read
from recognition.formats.inkml_trace import parse_trace
from recognition.ink.document import InkError
from recognition.training.corpus import load
from tests.domains import sketches


def strokes(body):
    return read(f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'.encode())[0]["strokes"]


def channels(*listed):
    return "<traceFormat>" + "".join(f"<channel name={channel}/>" for channel in listed) + "</traceFormat>"


@pytest.mark.parametrize(
    "text, points",
    [
        ("1125 18432,'23'43,\"7\"-8", [[1125, 18432], [1148, 18475], [1178, 18510]]),
        ("0 0,'1'2,3 4,!9!9,8 8", [[0, 0], [1, 2], [4, 6], [9, 9], [8, 8]]),
        ("0 0,'1 5,* *", [[0, 0], [1, 5], [2, 5]]),
        ('0 0,1 1,"1"0,* *', [[0, 0], [1, 1], [3, 2], [6, 3]]),
        ("0-1347,-1.5-.5", [[0, -1347], [-1.5, -0.5]]),
        ("1\r\n 2 ,\n3\t4,\n", [[1, 2], [3, 4]]),
        ("#1F -#A,1e2 2E-1,+3+4", [[31, -10], [100, 0.2], [3, 4]]),
        ("1 2 T F,3 4 ? 7", [[1, 2], [3, 4]]),
        ("1 2,? ?", [[1, 2], [math.nan, math.nan]]),
    ],
)
def test_the_grammar_of_a_trace(text, points):
    np.testing.assert_array_equal(parse_trace(text, 2), points)


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=3, max_size=20))
def test_every_encoding_gives_the_same_points(points):
    table = np.array(points)
    first, second = np.diff(table, axis=0), np.diff(table, 2, axis=0)
    start = "{} {},'{}'{},".format(*table[0], *first[0])
    for text in (
        ",".join(f"{x} {y}" for x, y in table),
        start + ",".join(f"{x} {y}".replace(" -", "-") for x, y in first[1:]),
        start + ",".join(f'"{x}"{y}' for x, y in second),
    ):
        np.testing.assert_array_equal(parse_trace(text, 2), table)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("1 2,three 4", "'three 4' as its point 1"),
        ("'1'2,3 4", "no value before it"),
        ("1,2 3,4", "lacks X or Y"),
        ("1 2 3 4 5 6 7 8", "no commas"),
        ("1e999 1", "too large"),
        pytest.param("9" * 400 + " 1", "too large", id="digits"),
        ('1e308 1,-1e308 1,1e308 1,"* 1', "too large"),
        ("1 1,nan nan", "not made of numbers"),
    ],
)
def test_a_bad_trace_is_refused_with_its_cause(text, cause):
    with pytest.raises(InkError, match=f"Trace 0.*{cause}"):
        strokes(f"<trace>{text}</trace>")


def test_channels_come_in_any_order_with_their_units():
    format = channels('"T" units="s"', '"Y" orientation="-ve"', '"F" max="200"', '"X"')
    assert strokes(f"{format}<trace>0 1 50 2, 0.5 3 200 4</trace>") == [
        {"x": [2, 4], "y": [-1, -3], "t": [0, 500], "pressure": [0.25, 1]}
    ]


def test_unequal_resolutions_do_not_stretch_the_ink():
    resolution = '<channelProperty channel="{}" name="resolution" value="{}" units="1/in"/>'.format
    format = channels('"X"', '"Y"')
    properties = resolution("X", 96) + resolution("Y", 192)
    source = f"<inkSource>{format}<channelProperties>{properties}</channelProperties></inkSource>"
    body = f'<definitions><context xml:id="c">{source}</context></definitions><trace contextRef="#c">10 20</trace>'
    assert strokes(body) == [{"x": [10], "y": [10]}]


def test_contexts_are_inherited_named_or_current():
    swapped = channels('"Y"', '"X"')
    body = f"""<definitions><context xml:id="a">{swapped}</context><context xml:id="b" contextRef="#a"/>
        <context xml:id="circle" contextRef="#circle"/></definitions>
        <trace>1 2</trace><trace contextRef="#circle">1 2</trace>
        <traceGroup contextRef="#b"><trace>1 2</trace></traceGroup><context contextRef="#a"/><trace>1 2</trace>"""
    assert [stroke["x"] for stroke in strokes(body)] == [[1], [1], [2], [2]]


def test_only_ink_that_is_shown_counts_and_a_continued_trace_is_one_stroke():
    body = """<definitions><trace xml:id="shown">1 1</trace><trace xml:id="spare">2 2</trace></definitions>
        <traceView traceDataRef="#shown"/><trace type="penUp">3 3</trace><trace/>
        <trace xml:id="a" continuation="begin">4 4</trace><trace continuation="end" priorRef="#a">5 5</trace>"""
    assert [stroke["x"] for stroke in strokes(body)] == [[1], [4, 5]]


def test_labelled_flowcharts_agree_with_the_corpus(corpus):
    truth = {d["id"]: d for part in ("train", "test") for d in load(f"flowcharts/fca-{part}", corpus)}

    def graph(document):
        ink = {s["id"]: tuple(sorted(s["strokes"])) for s in document["symbols"]}
        return {
            (ink[s["id"]], s["kind"], *(ink.get(s.get(k)) for k in ("source", "target", "owner")))
            for s in document["symbols"]
        }

    paths = sorted((corpus / "formats/fca").glob("*.inkml"))
    assert len(paths) == 4
    for path in paths:
        (document,) = read(path.read_bytes())
        assert len(document["strokes"]) == len(truth[f"fca-{path.stem}"]["strokes"])
        assert graph(document) == graph(truth[f"fca-{path.stem}"])


numbers = st.floats(-1e9, 1e9) | st.integers(-99, 99)


@given(
    st.lists(
        st.tuples(st.lists(numbers, min_size=1, max_size=4), st.sets(st.sampled_from(["t", "pressure"]))), max_size=4
    )
)
def test_ink_comes_back_to_the_last_digit(drawn):
    ink = [
        {"id": f"<{k}> é", "x": xs, "y": xs[::-1], **dict.fromkeys(extra, xs)} for k, (xs, extra) in enumerate(drawn)
    ]
    assert read(export({"strokes": ink}, "inkml"))[0]["strokes"] == ink


def test_labels_become_corrections_before_the_file_s_own():
    sketch = sketches.Sketch("flowchart")
    a, b = sketch.node("process", 0, 0, "n = 1"), sketch.node("data", 0, 100)
    sketch.arrow(a, b, [(0, 25), (0, 75)])
    sketch.label("unsure", 200, 0, doubtful=True)
    sketch.add("text", text="typed", owner=b)
    own = {"id": "c", "type": "symbol", "strokes": ["2"], "kind": "decision"}
    document = {**sketch.document, "corrections": [own], "model": "old"}
    kept = keep_labels(document, model="new")
    assert [{key: value for key, value in item.items() if key != "id"} for item in kept["corrections"][:-1]] == [
        {"type": "symbol", "strokes": ["0"], "kind": "process"},
        {"type": "symbol", "strokes": ["1"], "kind": "text"},
        {"type": "text", "strokes": ["1"], "text": "n = 1"},
        {"type": "owner", "strokes": ["1"], "owner": ["0"]},
        {"type": "symbol", "strokes": ["2"], "kind": "data"},
        {"type": "symbol", "strokes": ["3"], "kind": "arrow"},
        {"type": "ends", "strokes": ["3"], "source": ["0"], "target": ["2"]},
        {"type": "label", "strokes": ["2"], "text": "typed"},
    ]
    assert kept["corrections"][-1] == own
    assert keep_labels(kept) == kept
    assert keep_labels(document, model="old") == document
