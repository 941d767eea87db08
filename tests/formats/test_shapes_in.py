"""draw.io and Excalidraw files, which come in as placed symbols."""

import base64
import io
import json
import zlib
from html import escape
from urllib.parse import quote

import pytest
from PIL import Image, PngImagePlugin

from recognition import recognize, run
from recognition.formats import export, read
from recognition.formats.wrapped import unwrap
from recognition.ink.document import InkError
from tests.domains import sketches
from tests.formats import boards
from tests.formats.boards import graph_of


def opened(data):
    (document,) = read(data if isinstance(data, bytes) else data.encode())
    return recognize(document)


@pytest.mark.parametrize("format", ["drawio", "excalidraw", "inkml", "json"])
@pytest.mark.parametrize("make", [boards.chart, boards.machine])
def test_our_own_export_comes_back_the_same(format, make):
    result = make()
    again = opened(export(result, format))
    assert graph_of(again) == graph_of(result) and len(graph_of(result)) >= 7
    pens = [[(s["pen"]["kind"], s["pen"]["colour"]) for s in page["strokes"]] for page in (again, result)]
    assert pens[0] == pens[1]


@pytest.mark.parametrize("format", ["drawio", "excalidraw"])
@pytest.mark.parametrize("make", [sketches.flowchart, sketches.automaton])
def test_a_drawn_diagram_comes_back_as_placed_symbols(format, make):
    result = make("total = total + price * count + a rather long tail").result()
    assert graph_of(opened(export(result, format))) == graph_of(result)


def vertex(name, style, x, y, value="", size=(120, 60), parent="1"):
    box = f'<mxGeometry x="{x}" y="{y}" width="{size[0]}" height="{size[1]}" as="geometry"/>'
    return f'<mxCell id="{name}" value="{escape(value)}" style="{style}" vertex="1" parent="{parent}">{box}</mxCell>'


def edge(name, style="", value="", **ends):
    bound = " ".join(f'{end}="{at}"' for end, at in ends.items() if isinstance(at, str))
    loose = "".join(
        f'<mxPoint x="{at[0]}" y="{at[1]}" as="{end}Point"/>' for end, at in ends.items() if isinstance(at, tuple)
    )
    geometry = f"<mxGeometry>{loose}</mxGeometry>"
    return f'<mxCell id="{name}" value="{value}" style="{style}" edge="1" parent="1" {bound}>{geometry}</mxCell>'


def model(*cells):
    return f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel>'


ABSOLUTE = model(
    vertex("start", "shape=mxgraph.flowchart.terminator;html=1;", 0, 0, "<b>Start</b>"),
    '<UserObject id="in" label="read&amp;nbsp;n">'
    + vertex("", "shape=parallelogram;html=1;", 0, 100).replace('id=""', "")
    + "</UserObject>",
    vertex("test", "rhombus;html=1;", 0, 200, "n &lt; 0"),
    vertex("both", "group", 200, 200),
    vertex(
        "flip",
        "rounded=1;absoluteArcSize=1;arcSize=40;html=1;",
        0,
        0,
        "n = -n<div>n = n<sup>1</sup></div>",
        parent="both",
    ),
    vertex("out", "shape=parallelogram;", 0, 360, "print n"),
    vertex("end", "ellipse;", 0, 460, "End"),
    '<mxCell id="hidden" parent="0" visible="0"/>' + vertex("secret", "", 500, 0, "x", parent="hidden"),
    edge("a", source="start", target="in"),
    edge("backwards", "startArrow=classic;endArrow=none;", source="test", target="in"),
    edge("yes", source="test", target="flip"),
    vertex("label", "edgeLabel;html=1;", 0, 0, "yes", (0, 0), parent="yes"),
    edge("no", source="test", target="out"),
    vertex("beside", "text;html=1;", 10, 270, "no", (50, 30)),
    edge("onto", "edgeStyle=orthogonalEdgeStyle;", source="flip", target=(62, 330)),
    edge("near", source=(60, 424), target=(60, 452)),
)


def deflated(text):
    return base64.b64encode(zlib.compress(quote(text).encode(), wbits=-15)).decode()


def png(key, text, zip=False):
    file, chunks = io.BytesIO(), PngImagePlugin.PngInfo()
    chunks.add_text(key, text, zip=zip)
    Image.new("RGB", (4, 4)).save(file, "PNG", pnginfo=chunks)
    return file.getvalue()


COMPRESSED = f"<mxfile><diagram>{deflated(ABSOLUTE)}</diagram></mxfile>"


@pytest.mark.parametrize(
    "data",
    [
        ABSOLUTE,
        COMPRESSED,
        png("mxfile", quote(COMPRESSED)),
        png("mxfile", quote(ABSOLUTE), True),
        f'<svg content="{escape(COMPRESSED)}"/>',
    ],
    ids=["plain", "compressed", "png", "zipped png", "svg"],
)
def test_a_chart_as_people_make_it_in_drawio_runs(data):
    result = opened(data)
    assert [run(result, {"input": [n]})["output"] for n in ("-4", "3")] == [["4"], ["3"]]
    assert len(result["program"]["nodes"]) == 6


def test_drawio_s_pages_do_not_overlap_and_a_compressed_one_is_held_to_the_limit():
    page = f"<diagram>{deflated(model(vertex('a', '', 0, 0, 'x' * 900)))}</diagram>"
    first, second = read(f"<mxfile>{page * 2}</mxfile>".encode())[0]["placed"]
    assert first["box"][3] < second["box"][1] and first["id"] != second["id"]
    with pytest.raises(InkError, match="when unpacked"):
        read(f"<mxfile>{page * 20}</mxfile>".encode(), limit=10_000)


def element(kind, x, y, width=0, height=0, **more):
    return {"type": kind, "x": x, "y": y, "width": width, "height": height, **more}


ENDS_IN_B = json.dumps(
    {
        "type": "excalidraw",
        "elements": [
            element("ellipse", 0, 0, 80, 80, id="p"),
            element("text", 30, 30, text="p", containerId="p"),
            element("ellipse", 208, 8, 64, 64, id="inner"),
            element("ellipse", 200, 0, 80, 80),
            element("text", 232, 30, 16, 20, text="q₁"),
            element("arrow", -60, 40, points=[[0, 0], [54, 0]]),
            element("arrow", 84, 40, points=[[0, 0], [120, 0]], endBinding={"elementId": "inner"}),
            element("text", 135, 12, 12, 20, text="b"),
            element("arrow", 20, 0, points=[[0, 0], [0, -40], [40, -40], [40, 0]], id="loop"),
            element("text", 30, -50, text="a,\nb", originalText="a, b", containerId="loop"),
        ],
    }
)
ENVELOPE = json.dumps(
    {"encoding": "bstring", "compressed": True, "encoded": zlib.compress(ENDS_IN_B.encode()).decode("latin-1")},
    ensure_ascii=False,
)


@pytest.mark.parametrize(
    "data",
    [
        ENDS_IN_B,
        png("application/vnd.excalidraw+json", ENVELOPE),
        f"<svg><!-- payload-start -->{base64.b64encode(ENVELOPE.encode('latin-1')).decode()}<!-- payload-end --></svg>",
        f"---\r\nexcalidraw-plugin: parsed\r\n---\r\n## Drawing\r\n```json\r\n{ENDS_IN_B}\r\n```\r\n%%",
    ],
    ids=["json", "png", "svg", "obsidian"],
)
def test_an_automaton_as_people_make_it_in_excalidraw_runs(data):
    result = opened(data)
    assert result["diagrams"][0]["sure"]
    assert [run(result, {"word": word})["accepted"] for word in ("aab", "ba")] == [True, False]


def test_closed_lines_are_shapes_and_a_box_round_others_is_a_group():
    slanted = element("line", 20, 40, points=[[20, 0], [140, 0], [120, 50], [0, 50], [20, 0]])
    rule = element("line", 0, 400, points=[[0, 0], [300, 0]])
    scene = {"type": "excalidraw", "elements": [element("rectangle", 0, 0, 300, 200), slanted, rule]}
    (document,) = read(json.dumps(scene).encode())
    assert [symbol["kind"] for symbol in document["placed"]] == ["group", "data", "arrow"]
    assert not recognize(document)["problems"], "the rule is a note"


def test_obsidian_s_compressed_note_is_read_and_held_to_the_limit():
    packed = """N4IgLgngDgpiBcIYA8DGBDANgSwCYCd0B3EAGiUxgFsYA7MAZwQG1RJYFwUwyRkEADOQiD

yYbp3RTp6AASBW4EBJhIF4NwAB7s9ACMtG7ZpABfALoGgA"""  # by lz-string 1.5
    note = f"---\nexcalidraw-plugin: parsed\n---\n## Drawing\n```compressed-json\n{packed}\n```\n%%".encode()
    assert read(note)[0]["corrections"][0]["text"] == "aaaaaaa ε→😀 abab abab"
    with pytest.raises(InkError, match="when unpacked"):
        unwrap(note, 50)
    with pytest.raises(InkError, match="damaged"):
        read(note.replace(packed[-30:].encode(), b""))
