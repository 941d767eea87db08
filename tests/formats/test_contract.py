"""What every export format promises, for every domain that it holds."""

import copy
import functools
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.ctpd.fit import fit_stroke
from recognition.domains import DOMAINS
from recognition.domains.diagrams import as_one_diagram
from recognition.formats import EXPORTS, export, exports_for, read
from recognition.ink.document import InkError
from recognition.ink.geometry import points_of
from recognition.training.compose import examples
from recognition.training.compose.synthetic import drawing
from tests.domains import sketches
from tests.domains.strategies import HOSTILE, labelled

MEANINGS = ("python", "pseudocode", "jflap", "verilog", "logisim")
"""The formats that a problem may hold back. The others are pictures or ink."""
PAIRS = [(entry.name, domain) for domain in DOMAINS for entry in exports_for(domain)]
every_pair = pytest.mark.parametrize("format, domain", PAIRS)


def finished(document):
    for stroke in document["strokes"]:
        stroke |= {"corners": [], "tangents": [], "primitives": fit_stroke(points_of(stroke), [], [], ["line"])}
    return as_one_diagram(DOMAINS[document["domain"]], document)


@functools.cache
def sound(domain):
    if domain == "flowchart":
        # A generated chart's labels make no program.
        return finished(examples.flowchart())
    results = (finished(drawing(domain, np.random.default_rng(seed))) for seed in range(50))
    return next(result for result in results if not result["problems"] and len(result["symbols"]) > 6)


def check_file(format, data):
    entry = EXPORTS[format]
    assert isinstance(data, bytes) and data
    if entry.binary:
        assert data.startswith((b"\x89PNG", b"%PDF"))
    elif entry.media_type.endswith(("xml", "mxfile")):
        ElementTree.fromstring(data)
    elif entry.media_type.endswith("json"):
        json.loads(data, parse_constant=pytest.fail)
    else:
        data.decode()


@every_pair
def test_a_sound_drawing_is_written_and_left_unchanged(format, domain):
    result = copy.deepcopy(sound(domain))
    data = export(result, format)
    check_file(format, data)
    assert result == sound(domain)
    # A DXF header holds the time and a fresh id.
    assert format == "dxf" or export(json.loads(json.dumps(result)), format) == data


@pytest.mark.parametrize("domain", DOMAINS)
@settings(max_examples=12)
@given(data=st.data())
def test_no_problem_holds_back_a_picture(domain, data):
    result = finished(data.draw(labelled(domain)))
    for entry in exports_for(domain):
        try:
            # PDF is slow, and is painted by the same code as PNG.
            if entry.name != "pdf":
                check_file(entry.name, export(result, entry.name))
        except InkError:
            assert entry.name in MEANINGS


@every_pair
def test_an_empty_drawing_is_a_blank_file_or_a_refusal(format, domain):
    result = finished({"domain": domain, "strokes": [], "symbols": []})
    if format in MEANINGS:
        with pytest.raises(InkError):
            export(result, format)
    else:
        check_file(format, export(result, format))


@pytest.mark.parametrize("format, domain", [(f, d) for f in EXPORTS for d in DOMAINS if (f, d) not in PAIRS])
def test_a_format_for_another_domain_says_which_would_do(format, domain):
    with pytest.raises(InkError, match=f"this drawing's is {domain}. Its formats are svg, png"):
        export({"domain": domain, "strokes": []}, format)


def test_an_unknown_format_lists_the_known():
    with pytest.raises(InkError, match=r"no format 'gif'\. The formats are svg"):
        export({"strokes": []}, "gif")


@pytest.mark.parametrize("format", ["json", "inkml"])
@pytest.mark.parametrize("text", [*HOSTILE[:3], " two\n lines "])
def test_ink_formats_round_trip_with_their_labels(format, text):
    result = sketches.flowchart(text).result()
    result["corrections"] = [{"id": "c", "type": "text", "strokes": ["1"], "text": text}]
    (again,) = read(export(result, format))
    assert all(again[key] == result[key] for key in ("domain", "strokes", "symbols", "corrections"))
