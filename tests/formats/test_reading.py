"""Choosing a reader, limits, and the JSON, Excalidraw and Xournal++ readers."""

import gzip
import io
import json
import math
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from recognition import recognize
from recognition.formats import ACCEPTED, export, read
from recognition.ink.document import InkError
from recognition.ink.geometry import bounds, points_of
from recognition.ink.validate import MAX_POINTS, MAX_STROKES
from tests.domains import sketches

DOCUMENT = {"domain": "flowchart", "id": "é", "strokes": [{"x": [0, 4.5], "y": [0, 9]}]}
LINE = json.dumps(DOCUMENT, ensure_ascii=False)
NOTEBOOK = b"""<?xml version="1.0"?><xournal><page height="100"><background type="pdf"/><layer>
<stroke tool="pen">1 2 3.5 4</stroke><text x="10" y="20" size="10">hi</text>
<stroke tool="highlighter" color="#ffff007f" width="8.5">0 0 9 0</stroke></layer></page>
<page height="100"><layer><stroke tool="pen">1,5 2 3 4</stroke></layer></page></xournal>"""


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def picture(format):
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, format)
    return file.getvalue()


def scene(*elements):
    return json.dumps({"type": "excalidraw", "elements": elements}).encode()


@pytest.mark.parametrize(
    "data, count",
    [
        (LINE.encode("utf-8-sig"), 1),
        (LINE.encode("utf-16"), 1),
        (json.dumps(DOCUMENT, indent=2).replace("\n", "\r\n").encode(), 1),
        (f"\n{LINE}\r\n\r\n{LINE}".encode(), 2),
        (f"[{LINE}, {LINE}]".encode(), 2),
        (gzip.compress(f"{LINE}\n{LINE}\n".encode(), mtime=0), 2),
    ],
    ids=["bom", "utf-16", "indented", "lines", "list", "gzip"],
)
def test_json_as_it_is_really_saved(data, count):
    assert read(data, "misleading.png") == [DOCUMENT] * count


@pytest.mark.parametrize(
    "data, cause",
    [
        *((picture(format), "photo") for format in ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")),
        (b" \n", "empty"),
        (b"x,y\n1,2\n", "not known"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG picture"),
        (b"<html/>", "holds no ink"),
        (b'{"name": "package"}', 'no "strokes"'),
        (b"[]", "no drawing"),
        (zipped("word/document.xml", "<a/>"), "zip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_ink_is_told_what_is_accepted(data, cause):
    with pytest.raises(InkError, match=f"^holiday: .*{cause}") as refusal:
        read(data, "holiday")
    assert ACCEPTED in str(refusal.value)


@pytest.mark.parametrize(
    "data, cause",
    [
        (f'{LINE}\n{LINE}\n{{"strokes": [{{"x": [NaN], "y": [1]}}]}}'.encode(), r"line 3: Stroke 0's x\[0\] is NaN"),
        (f"{LINE}\n{LINE[:-5]}".encode(), "not valid JSON at line 2"),
        (LINE.encode("latin-1"), "Save it as UTF-8"),
        (b'{"strokes": []}' * 10_001, "more than 10,000 drawings"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"strokes": ' + b"9" * 5000 + b"}", "too many digits"),
        (b"<ink>" + b"<traceGroup>" * 100_000, "nested too deeply"),
        (b"<ink>" + b"<a/>" * 100_001, "more than 100,000 elements"),
        (b'<!DOCTYPE ink [<!ENTITY a "1 1">]><ink><trace>&a;</trace></ink>', "entities"),
        (b'<!DOCTYPE ink [<!ENTITY a SYSTEM "other.txt">]><ink><trace>&a;</trace></ink>', "entities"),
        (b'<?xml version="1.0" encoding="no-such"?><ink/>', "not valid XML"),
        (b"<ink><trace>1 1", "not valid XML"),
        (gzip.compress(NOTEBOOK, mtime=0)[:-12], "cannot be unpacked"),
        (zipped("content.xml", NOTEBOOK)[:-12], "cannot be unpacked"),
        (b"<ink>" + b"<trace>1 1</trace>" * (MAX_STROKES + 1) + b"</ink>", "limit is 10,000"),
        *(
            (f"<ink {' '.join(f'a{n}={n!r}' for n in map(str, range(201)))}/>".encode(encoding), "200 attributes")
            for encoding in ("utf-8", "utf-16")
        ),
        (("<ink " + " ".join(f'a{n}="ļ"' for n in range(201)) + "/>").encode("utf-16"), "limit is 200"),
        (b"<ink><trace>" + b"1 1," * (MAX_POINTS + 1) + b"</trace></ink>", "limit is 20,000"),
        (NOTEBOOK.replace(b"1 2 3.5 4", b"1 2 " * (MAX_POINTS + 1)), "limit is 20,000"),
        (scene({"type": "freedraw", "points": [[0, 0]] * (MAX_POINTS + 1)}), "limit is 20,000"),
        (scene({"type": "freedraw", "points": [[0]]}), "only 1 damaged stroke"),
        (scene({"type": "image"}, {"type": "image"}), "no pen strokes, shapes or text, only 2 image elements"),
        (b"%PDF-1.7", "PDF is damaged"),
        (b"<mxfile><diagram>not base64</diagram></mxfile>", "damaged|cannot be unpacked"),
        (
            b'<ink><definitions><trace id="t">1 1</trace></definitions><traceView traceDataRef="t" to="0"/></ink>',
            "from 1",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_outsize_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InkError, match=cause):
        read(data)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped("content.xml", data)])
def test_the_size_limit_holds_after_unpacking_and_can_be_lifted(pack):
    data = pack(NOTEBOOK + b" " * 2**20)
    with pytest.raises(InkError, match="limit of 1 MB"):
        read(data, limit=2**20)
    assert read(data, limit=None) == read(NOTEBOOK)


def test_a_notebook_s_pages_are_stacked_and_its_highlights_are_notes():
    (document,) = read(NOTEBOOK)
    assert [stroke["y"] for stroke in document["strokes"]] == [[2, 4], [0, 0], [122, 124]]
    assert document["strokes"][2]["x"] == [1.5, 3]
    assert document["strokes"][1]["pen"] == {"kind": "highlighter", "colour": "#ffff00", "width": 8.5}
    assert [(item["text"], item["at"]) for item in document["corrections"]] == [("hi", [14.5, 26])]
    assert document["left_out"] == ["1 page background"]


@pytest.mark.parametrize("bad", [b"3.5", b"nan 4", b"-nan(ind) 4", b"1e999 4"])
def test_a_bad_value_in_a_notebook_costs_only_its_point(bad):
    (document,) = read(NOTEBOOK.replace(b"3.5 4", bad).replace(b'height="100"', b'height="nan"'))
    assert [len(stroke["x"]) for stroke in document["strokes"]] == [1, 2, 2]
    assert "1 damaged point" in document["left_out"]


def test_a_bad_value_in_a_scene_costs_only_its_element():
    line = {"type": "freedraw", "x": None, "points": [[0, 0], None, [5, 5]], "pressures": [1, None, None]}
    box = {"type": "rectangle", "id": "r", "width": 90, "height": 40}
    text = {"type": "text", "containerId": "r", "text": "a\0b\vc" + "d" * 2000}
    (document,) = read(scene(None, line, box, text, {**box, "id": "bad", "x": "far"}, {"type": "arrow", "points": 3}))
    assert document["strokes"] == [{"x": [0, 5], "y": [0, 5]}]
    assert [(p["kind"], p["text"][:5], len(p["text"])) for p in document["placed"]] == [("process", "ab\ncd", 1000)]
    assert document["left_out"][0] == "2 damaged shapes"


def test_free_draw_is_placed_and_turned_and_the_rest_is_listed():
    line = {"type": "freedraw", "x": 100, "y": 50, "points": [[0, 0], [-20, 0]]}
    pressed = {**line, "pressures": [0.2, 0.7], "simulatePressure": False}
    (document,) = read(scene(pressed, {**line, "angle": math.pi / 2}, {**line, "isDeleted": True}, {"type": "image"}))
    plain, turned = document["strokes"]
    assert plain == {"x": [100, 80], "y": [50, 50], "pressure": [0.2, 0.7]}
    assert (turned["x"], turned["y"]) == (pytest.approx([90, 90]), pytest.approx([60, 40]))
    assert document["left_out"] == ["1 image element"]


SAMPLES = [
    LINE.encode(),
    NOTEBOOK,
    gzip.compress(NOTEBOOK, mtime=0),
    zipped("content.xml", NOTEBOOK),
    scene({"type": "freedraw", "x": 1, "angle": 2, "points": [[0, 0], [3, 4]], "pressures": [1, 1]}),
    export(sketches.automaton().document, "inkml"),
    export(sketches.flowchart().document, "drawio"),
    export(sketches.automaton().document, "excalidraw"),
]


@pytest.mark.parametrize(
    "sample", SAMPLES, ids=["json", "xournal", "gzip", "zip", "excalidraw", "inkml", "drawio", "shapes"]
)
@given(
    share=st.floats(0, 1),
    cut=st.integers(0, 4),
    patch=st.binary(max_size=3) | st.sampled_from([b"9e999", b"null", b"[]"]),
)
def test_any_damage_gives_ink_or_a_refusal(sample, share, cut, patch):
    place = int(share * len(sample))
    try:
        documents = read(sample[:place] + patch + sample[place + cut :])
    except InkError:
        return
    assert json.dumps(documents, allow_nan=False)


@pytest.mark.parametrize(
    "name, count",
    {
        "w3c/hello.ink": 5,
        "microsoft-office/ink1.xml": 13,
        "microsoft-office/word_output.xml": 1,
        "microsoft-onenote/onenote_web.xml": 6,
        "microsoft-onenote/highlighter_onenote.xml": 1,
        "microsoft-journal/journal_output.xml": 116,
        "wacom/HelloInk.paper": 9,
        "crohme/formulaire001-equation001.inkml": 5,
        "crohme/exp.inkml": 16,
        "excalidraw/test_input.excalidraw": 6,
        "excalidraw/freedraw.excalidraw": 7,
        "xournalpp/strokes.xopp": 12,
        "xournalpp/new.xopp": 1,
    }.items(),
)
def test_files_from_other_programs_open(corpus, name, count):
    (document,) = read((corpus / "formats" / name).read_bytes())
    assert len(document["strokes"]) == count


def test_office_ink_fills_the_box_that_office_recorded_for_it(corpus):
    data = (corpus / "formats/microsoft-office/ink1.xml").read_bytes()
    corners = data.split(b'rotatedBoundingBox="')[1].split(b'"')[0].split()
    xs, ys = zip(*(map(int, corner.split(b",")) for corner in corners), strict=True)
    left, top, right, bottom = bounds(map(points_of, read(data)[0]["strokes"]))
    # The box is in the tablet's steps, of which this file has 3,972 to the inch across and 5,295 down.
    expected = (max(xs) - min(xs)) * 96 / 3972, (max(ys) - min(ys)) * 96 / 5295
    assert (right - left, bottom - top) == pytest.approx(expected, rel=0.03)


def test_awkward_files_open(corpus):
    def opened(name):
        return read((corpus / "formats/awkward" / name).read_bytes())[0]

    def extent(document):
        return [len(stroke["x"]) for stroke in document["strokes"]], bounds(map(points_of, document["strokes"]))

    assert extent(nan := opened("nan-stroke.xopp"))[0] == [5] and nan["left_out"] == ["1 damaged stroke"]
    assert extent(opened("null-point.excalidraw"))[0] == [5, 5]
    assert extent(opened("box.excalidraw.png")) == extent(opened("box.excalidraw.md")) == ([5], [10, 10, 130, 70])
    assert extent(opened("view-range.inkml")) == ([3], [0, 0, 100, 50])
    assert [node["text"] for node in recognize(opened("typed-labels.xopp"))["program"]["nodes"]] == ["Fetch", "Store"]
    with pytest.raises(InkError, match=r"Rnote.*Export"):
        opened("box.rnote")


@pytest.mark.parametrize(
    "views, xs",
    [
        ('<traceView traceDataRef="#a" to="2"/><traceView traceDataRef="#a" from="3"/>', [[1, 2], [3]]),
        ('<traceView traceDataRef="#g" from="1:2" to="2:1"/>', [[2, 3], [4]]),
        ('<traceView traceDataRef="#v" from="2"/>', [[6]]),
        ('<traceGroup><traceView traceDataRef="#b"/></traceGroup><traceView traceDataRef="#b"/>', [[4, 5, 6]]),
    ],
)
def test_an_inkml_view_shows_its_range(views, xs):
    group = '<traceGroup id="g"><trace id="a">1 0,2 0,3 0</trace><trace id="b">4 0,5 0,6 0</trace></traceGroup>'
    data = f'<ink><definitions>{group}<traceView id="v" traceDataRef="#b" from="2"/></definitions>{views}</ink>'
    assert [stroke["x"] for stroke in read(data.encode())[0]["strokes"]] == xs
