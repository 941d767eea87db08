"""What every domain promises to the pipeline."""

import copy
import json
import subprocess
import sys
import typing

import numpy as np
import pytest
from fontTools.pens.boundsPen import BoundsPen
from fontTools.svgLib.path import parse_path
from hypothesis import given
from hypothesis import strategies as st

from recognition.domains import DOMAINS
from recognition.domains.base import Role
from recognition.domains.diagrams import as_one_diagram
from recognition.training.compose.synthetic import drawing
from tests.domains.strategies import labelled

every_domain = pytest.mark.parametrize("domain", DOMAINS.values(), ids=list(DOMAINS))


def finished(domain, document):
    before = copy.deepcopy(document)
    result = as_one_diagram(domain, document)
    assert document == before
    return result


def check(domain, document):
    result = finished(domain, document)
    json.dumps(result, allow_nan=False)
    assert result["strokes"] == document["strokes"]
    ids = {symbol["id"] for symbol in result["symbols"]}
    for problem in result["problems"]:
        assert problem["message"] and set(problem["symbols"]) <= ids
    scene = result["tidy"]
    left, top, right, bottom = scene["box"]
    slack = scene["line_width"]
    assert slack > 0 and left <= right and top <= bottom
    for figure in scene["figures"]:
        pen = BoundsPen(None)
        parse_path(figure["d"], pen)
        x0, y0, x1, y1 = pen.bounds
        assert left - slack <= x0 <= x1 <= right + slack and top - slack <= y0 <= y1 <= bottom + slack
    for caption in scene["captions"]:
        assert caption["size"] > 0 and left <= caption["x"] <= right and top <= caption["y"] <= bottom
    assert {item["symbol"] for item in scene["figures"] + scene["captions"]} <= ids
    return result


@every_domain
def test_its_description_is_consistent(domain):
    assert len(set(domain.kinds)) == len(domain.kinds)
    assert set(domain.sourceless) <= set(domain.arrows) and set(domain.labelled) <= set(domain.kinds)
    owners = [None, *({"id": "s", "kind": kind, "strokes": []} for kind in domain.labelled)]
    assert {domain.role(owner) for owner in owners} <= set(typing.get_args(Role))


@every_domain
def test_an_empty_drawing_has_no_problems_and_nothing_to_draw(domain):
    result = check(domain, {"domain": domain.name, "strokes": [], "symbols": []})
    assert result["problems"] == result["tidy"]["figures"] == result["tidy"]["captions"] == []


@every_domain
@given(data=st.data())
def test_any_labelling_gives_a_sound_result(domain, data):
    check(domain, data.draw(labelled(domain.name)))


@every_domain
def test_every_node_and_label_of_a_composed_drawing_is_shown_and_the_same_each_time(domain):
    document = drawing(domain.name, np.random.default_rng(3))
    result = check(domain, document)
    shown = {item["symbol"] for item in result["tidy"]["figures"] + result["tidy"]["captions"]}
    assert {symbol["id"] for symbol in document["symbols"] if symbol["kind"] not in domain.wires} <= shown
    assert finished(domain, result) == result


@every_domain
def test_unknown_ink_is_still_drawn(domain):
    note = {"id": "n", "kind": "other", "strokes": [0]}
    result = check(domain, {"domain": domain.name, "strokes": [{"x": [0, 30, 60], "y": [0, 25, 0]}], "symbols": [note]})
    assert [figure["symbol"] for figure in result["tidy"]["figures"]] == ["n"]


def test_domains_and_formats_load_no_heavy_library():
    code = "import sys, recognition.formats, recognition.domains; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "django", "matplotlib", "networkx", "ezdxf"} & set(loaded)
