import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.ink.document import InkError
from recognition.ink.validate import MAX_POINTS, MAX_STROKES, clean, clean_correction, clean_stroke

DOT = {"x": [1], "y": [2]}


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    "stroke, message",
    [
        ([], "must be a JSON object, not a list"),
        ({"x": [1]}, 'has no "y"'),
        ({"x": [], "y": []}, "no points"),
        ({"x": [1, 2], "y": [1]}, "x has 2 values and y 1"),
        ({**DOT, "t": [1, 2]}, "x has 1 values and t 2"),
        ({"x": [1, math.nan], "y": [1, 2]}, r"x\[1\] is NaN"),
        ({"x": [1], "y": [-math.inf]}, r"y\[0\] is infinite"),
        ({"x": [1e200], "y": [1]}, "too large"),
        ({"x": [0.5, 10**400], "y": [1, 2]}, "too large"),
        ({"x": ["1"], "y": [1]}, "must be a number, not the text '1'"),
        ({"x": [True], "y": [1]}, "must be a number, not true"),
        ({"x": [None], "y": [1]}, "must be a number, not null"),
        ({"x": [0] * (MAX_POINTS + 1), "y": []}, "20,001 points; the limit is 20,000"),
        ({**DOT, "id": "a\0"}, r"U\+0000"),
        ({**DOT, "corners": [1.5]}, "fraction from 0 to 1"),
        ({**DOT, "extra": {"k": math.nan}}, "NaN"),
        ({**DOT, "extra": nested(40)}, "nested too deeply"),
    ],
)
def test_a_bad_stroke_is_refused_with_its_cause(stroke, message):
    with pytest.raises(InkError, match=message):
        clean_stroke(stroke)
    with pytest.raises(InkError, match=f"Stroke 1.*{message}"):
        clean({"strokes": [DOT, stroke]})


@pytest.mark.parametrize(
    "extra, message",
    [
        ({"strokes": [DOT] * (MAX_STROKES + 1)}, "10,001 strokes; the limit is 10,000"),
        ({"strokes": {}}, "must be a list"),
        ({"strokes": [{**DOT, "id": "1"}, DOT]}, "Two strokes have the id '1'"),
        ({"domain": ["flowchart"]}, "domain must be text"),
        ({"symbols": [{"id": "a", "kind": "text", "strokes": [1]}]}, "names stroke 1"),
        ({"symbols": [{"id": "a", "kind": "text", "strokes": [0], "owner": "b"}]}, "owner 'b', which is no symbol"),
        ({"symbols": [{"id": "a", "kind": "text", "strokes": [0], "text": "\ud800"}]}, r"U\+D800"),
    ],
)
def test_a_bad_document_is_refused_with_its_cause(extra, message):
    with pytest.raises(InkError, match=message):
        clean({"strokes": [DOT], **extra})


@pytest.mark.parametrize(
    "correction, message",
    [
        ({"type": "paint", "strokes": ["a"]}, "unknown type 'paint'"),
        ({"type": "symbol", "strokes": ["a"]}, 'no "kind"'),
        ({"type": "text", "strokes": [], "text": "x"}, "names no strokes"),
        ({"type": "label", "text": "x"}, 'no "at"'),
        ({"type": "label", "text": "x", "at": [1]}, "2 numbers"),
        ({"type": "text", "strokes": ["a"], "text": "x" * 1001}, "limit is 1,000"),
        ({"type": "corners", "strokes": ["a", "b"], "corners": []}, "exactly one stroke"),
    ],
)
def test_a_bad_correction_is_refused_with_its_cause(correction, message):
    with pytest.raises(InkError, match=message):
        clean_correction({"id": "c", **correction})


def test_ordinary_oddities_pass_and_unknown_keys_stay():
    strokes = [DOT, {"x": [3, 3], "y": [np.float64(4), 4], "t": [1.7e12, 1.7e12], "colour": "red"}]
    assert clean({"strokes": []}) == {"strokes": []}
    assert clean({"strokes": strokes, "shape": "star", "domain": None}) == {"strokes": strokes, "shape": "star"}
    assert clean_stroke({**DOT, "id": 7, "t": [], "pressure": None}) == {**DOT, "id": "7"}
    (symbol,) = clean(
        {"strokes": [DOT], "symbols": [{"id": 1, "kind": "text", "strokes": [0.0], "text": "e\u0301\r\n"}]}
    )["symbols"]
    assert repr(symbol) == repr({"id": "1", "kind": "text", "strokes": [0], "text": "é\n"})


keys = st.sampled_from(["strokes", "x", "t", "id", "type", "kind", "text", "at", "spans", "primitives", "start", "box"])
anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=10,
)


@given(st.sampled_from(["strokes", "symbols", "corrections"]), keys, anything)
def test_any_value_in_any_place_is_refused_or_becomes_plain_json(part, key, value):
    document = {
        "strokes": [dict(DOT)],
        "symbols": [{"id": "s", "kind": "text", "strokes": [0]}],
        "corrections": [{"id": "c", "type": "ends", "strokes": ["0"]}],
    }
    document[part][0][key] = value
    try:
        cleaned = clean(document)
    except InkError:
        return
    assert clean(json.loads(json.dumps(cleaned, allow_nan=False, ensure_ascii=False).encode())) == cleaned
