"""Each export, read back by the program that it is for where that can run here."""

import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from recognition.formats import export, picture
from recognition.formats.latex import maths
from recognition.formats.page import DOUBT
from recognition.formats.thumbnail import thumbnail
from recognition.ink.document import InkError
from tests.domains import sketches
from tests.domains.strategies import HOSTILE
from tests.formats import boards
from tests.formats.programs import NODE_MODULES, in_browser, program

SVG = "{http://www.w3.org/2000/svg}"
RENDER_MERMAID = """async (sources) => {
  const found = [];
  for (const [place, source] of sources.entries()) {
    document.body.innerHTML = (await mermaid.render(`chart${place}`, source)).svg;
    const all = (selector) => [...document.querySelectorAll(selector)];
    found.push({
      labels: all("g.node, g.edgeLabel, g.cluster").map((label) => label.textContent),
      arrows: all(".flowchart-link").length,
      dashed: all(".flowchart-link.edge-pattern-dotted").length,
      heads: all(".flowchart-link .marker").length,
    });
  }
  return found;
}"""
hostile = pytest.mark.parametrize("text", HOSTILE)


def squeezed(text):
    """Tidying may break a line at a space."""
    return "".join(text.split())


@hostile
def test_svg_keeps_a_label_as_text(text):
    root = ElementTree.fromstring(export(sketches.flowchart(text).result(), "svg"))
    assert {element.tag for element in root.iter()} == {SVG + tag for tag in ("svg", "rect", "g", "path", "text")}
    assert squeezed("".join(element.text for element in root.iter(SVG + "text"))).count(squeezed(text)) == 3


def test_png_is_light_cropped_and_shows_a_level_arrow():
    sketch = sketches.Sketch("flowchart")
    sketch.arrow(None, None, [(5000, -70), (5200, -70)])
    dark = np.asarray(Image.open(io.BytesIO(export(sketch.result(), "png"))).convert("L")) < 128
    assert dark.any(axis=0).mean() > 0.75 and dark.mean() < 0.1
    assert not dark[[0, -1]].any() and not dark[:, [0, -1]].any()


def test_png_of_a_vast_drawing_is_scaled_down(monkeypatch):
    monkeypatch.setattr(picture, "MAX_PIXELS", 100_000)
    sketch = sketches.flowchart()
    sketch.node("process", 900_000, 500_000)
    image = Image.open(io.BytesIO(export(sketch.result(), "png")))
    assert 90_000 < image.width * image.height < 101_000


@pytest.mark.parametrize("text", [HOSTILE[0], HOSTILE[3], HOSTILE[-1]])
def test_pdf_keeps_a_label_as_text(text):
    shown = program("pdftotext", "-raw", "-", "-", input=export(sketches.flowchart(text).result(), "pdf"))
    assert squeezed(shown).count(squeezed(text)) == 3


@pytest.mark.parametrize("format", ["svg", "drawio", "excalidraw", "mermaid", "dot", "tikz", "jflap"])
def test_a_doubtful_label_is_marked(format):
    sketch, mark = sketches.automaton(), {"tikz": "[doubtful]", "jflap": "Doubtful: b"}.get(format, DOUBT)
    assert mark not in export(sketch.result(), format).decode()
    sketch.document["symbols"][-1]["doubtful"] = True
    assert mark in export(sketch.result(), format).decode()


@hostile
def test_drawio_has_nodes_with_attached_edges_and_plain_labels(text):
    cells = {
        c.get("id"): c
        for c in ElementTree.fromstring(export(sketches.flowchart(text).result(), "drawio")).iter("mxCell")
    }
    values = {name: squeezed(cell.get("value", "")) for name, cell in cells.items()}
    edges = [
        (values[c.get("source")], values[name], values[c.get("target")]) for name, c in cells.items() if c.get("source")
    ]
    text = squeezed(text)
    assert edges == [
        ("Start", "", "Readx"),
        ("Readx", "", "x<9?"),
        ("x<9?", text, text),
        (text, "", "x<9?"),
        ("x<9?", "no", ""),
    ]
    assert all("html=0" in cell.get("style") for cell in cells.values() if cell.get("value"))
    assert sum("endArrow=none" in cell.get("style", "") for cell in cells.values()) == 2, "the note's two strokes"


@pytest.mark.parametrize("sketch, joined", [(sketches.flowchart(HOSTILE[0]), 5), (sketches.automaton(HOSTILE[0]), 4)])
def test_excalidraw_binds_arrows_and_text_both_ways(sketch, joined):
    elements = {element["id"]: element for element in json.loads(export(sketch.result(), "excalidraw"))["elements"]}
    arrows = [element for element in elements.values() if element["type"] == "arrow"]
    assert sum(bool(arrow["startBinding"] and arrow["endBinding"]) for arrow in arrows) == joined
    for arrow in arrows:
        assert arrow["points"][0] == [0, 0] and max(arrow["width"], arrow["height"]) > 10
        for binding in filter(None, (arrow["startBinding"], arrow["endBinding"])):
            shape = elements[binding["elementId"]]
            assert shape["type"] in ("rectangle", "diamond", "ellipse")
            assert shape["boundElements"].count({"id": arrow["id"], "type": "arrow"}) == 1
    texts = [element for element in elements.values() if element["type"] == "text"]
    assert HOSTILE[0] in [text["originalText"] for text in texts]
    for text in (text for text in texts if text["containerId"]):
        assert {"id": text["id"], "type": "text"} in elements[text["containerId"]]["boundElements"]


@hostile
def test_graphviz_draws_a_label_as_text(text):
    graph = json.loads(program("dot", "-Tjson", input=export(sketches.flowchart(text).result(), "dot")))
    shown = [
        "".join(op.get("text", "") for op in item.get("_ldraw_", [])) for item in graph["objects"] + graph["edges"]
    ]
    assert list(map(squeezed, shown)).count(squeezed(text)) == 3
    assert [node["shape"] for node in graph["objects"]] == [
        "box",
        "parallelogram",
        "diamond",
        "box",
        "circle",
        "plaintext",
    ]
    assert sorted((edge["tail"], edge["head"]) for edge in graph["edges"]) == [(0, 1), (1, 2), (2, 3), (2, 4), (3, 2)]


def test_graphviz_keeps_shapes_groups_heads_and_dashes():
    graph = json.loads(program("dot", "-Tjson", input=export(boards.chart(), "dot")))
    cluster, *nodes = graph["objects"]
    assert [graph["objects"][held]["shape"] for held in cluster["nodes"]] == ["note", "cylinder"]
    assert cluster["label"] == "Store" and "hexagon" in [node["shape"] for node in nodes]
    looks = [(edge.get("dir", ""), edge.get("style", "")) for edge in graph["edges"]]
    assert sorted(filter(any, looks)) == [("", "dashed"), ("both", ""), ("none", ""), ("none", "dashed")]


@pytest.mark.parametrize("format", ["svg", "png"])
def test_a_picture_keeps_the_pens(format):
    data = export(boards.chart(), format)
    if format == "svg":
        paths = [path.attrib for path in ElementTree.fromstring(data).iter(SVG + "path")]
        assert [(p["stroke"], p["opacity"]) for p in paths if "stroke" in p] == [("#ffd400", "0.35"), ("#d92d20", "1")]
        assert sum("stroke-dasharray" in path for path in paths) == 2
    else:
        colours = {colour for _, colour in Image.open(io.BytesIO(data)).convert("RGB").getcolors(100_000)}
        assert (0xD9, 0x2D, 0x20) in colours and any(red == 255 and 160 < blue < 170 for red, _, blue in colours)


def test_neato_keeps_an_automaton_s_drawn_layout():
    nodes = json.loads(program("neato", "-n", "-Tjson", input=export(sketches.automaton().result(), "dot")))["objects"]
    assert [node["shape"] for node in nodes] == ["circle", "doublecircle", "none"]
    (x0, y0), (x1, y1), (start, _) = (map(float, node["pos"].split(",")) for node in nodes)
    assert start < x0 < x1 and y0 == y1


def test_mermaid_draws_every_label_as_text():
    unsure = sketches.automaton("ε")
    for symbol in unsure.document["symbols"]:
        symbol["doubtful"] = True
    sources = [export(sketch.result(), "mermaid").decode() for sketch in [*map(sketches.flowchart, HOSTILE), unsure]]
    sources.append(export(boards.chart(), "mermaid").decode())
    *charts, machine, shapes = in_browser(NODE_MODULES / "mermaid/dist/mermaid.min.js", RENDER_MERMAID, sources)
    assert {"a document", "a database", "a subroutine", "a preparation", "Store"} <= set(shapes["labels"])
    assert (shapes["arrows"], shapes["dashed"], shapes["heads"]) == (8, 2, 7)
    for text, chart in zip(HOSTILE, charts, strict=True):
        assert (list(map(squeezed, chart["labels"])).count(squeezed(text)), chart["arrows"]) == (3, 5), chart
    assert sorted(filter(str.strip, machine["labels"])) == ["b", "b", "q0", "q1", "ε", "ε"] and machine["arrows"] == 5


def test_jflap_has_a_transition_for_each_symbol():
    root = ElementTree.fromstring(export(sketches.automaton("<, ε", HOSTILE[0]).result(), "jflap"))
    states = [(state.get("name"), [child.tag for child in state]) for state in root.iterfind("automaton/state")]
    assert root.findtext("type") == "fa"
    assert states == [(HOSTILE[0], ["x", "y", "initial"]), ("q1", ["x", "y", "final"])]
    moves = ["".join(child.text or "λ" for child in move) for move in root.iterfind("automaton/transition")]
    assert moves == ["00<", "00λ", "01b", "10<", "10λ", "11b"]


def test_jflap_is_refused_an_unlabelled_transition_but_not_a_missing_start():
    with pytest.raises(InkError, match="no label"):
        export(sketches.automaton(None).result(), "jflap")
    sketch = sketches.automaton()
    del sketch.document["symbols"][4]
    assert b"<initial" not in export(sketch.result(), "jflap")


@pytest.mark.parametrize(
    "text, expected",
    [
        *((text, "$q_0$") for text in ("q0", "q_0", "q₀")),
        ("{q1, q12}", r"$\{q_1,q_{12}\}$"),
        ("q_acc", "$q_{acc}$"),
        ("a,ε", r"$a,\varepsilon $"),
        ("a→⊔,R", r"$a\to {\sqcup},R$"),
        ("even", r"$\mathrm{even}$"),
        ("中", r"$\mbox{[U+4E2D]}$"),
    ],
)
def test_labels_are_set_as_maths(text, expected):
    assert maths(text) == expected


def test_tikz_keeps_loops_and_bends():
    snippet = export(sketches.automaton().result(), "tikz").decode()
    assert snippet.count("edge[bend left=") == 2 and snippet.count("edge[loop, out=114, in=66") == 2
    assert "initial where=left" in snippet and "accepting" in snippet and "documentclass" not in snippet


def test_tikz_compiles_to_one_page_whatever_the_labels(tmp_path):
    texts = [*HOSTILE, "".join(map(chr, range(33, 127))), "q0' q1_2 x^^41 αΩ中ñ∅→\n\n[a]"]
    sketch = sketches.machine([(place, text, place + place % 2) for place, text in enumerate(texts)], {1})
    for place, text in enumerate(texts):
        sketch.node("state", 300 * place, 400, text)
    sketch.node("state", 0, 700, "W" * 1000)
    sketch.node("state", 300, 700, "中\n" * 499)
    sketch.arrow("s0", "s2", [(30, 20), (75, 60), (120, 20)], "⊔→□,L\nε,$→⊥#")
    sketch.label("notice", 0, 200, doubtful=True)
    sketch.arrow("s0", None, [(0, 30), (40, 90), (-40, 150), (0, 190)], "loose")
    sketch.label("start", -100, -10, next(s["id"] for s in sketch.document["symbols"] if s["kind"] == "initial_arrow"))
    sketch.add("other", [(0, 250), (30, 270)], [(50, 250)])
    (tmp_path / "sketch.tex").write_bytes(export(sketch.result(), "tex"))
    log = program(
        "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "sketch.tex", cwd=tmp_path
    )
    assert "(1 page" in log
    shown = squeezed(program("pdftotext", "-raw", "sketch.pdf", "-", cwd=tmp_path))
    assert all(part in shown for part in ('a<b&"c"]', r"\input{x}", "notice", "loose", "start"))


@pytest.mark.parametrize("strokes", [[], [{"x": [3], "y": [3]}], [{"x": list(range(9000)), "y": [0, 900] * 4500}] * 40])
def test_a_thumbnail_is_small_whatever_the_ink(strokes):
    data = thumbnail({"strokes": strokes})
    assert len(data) < 200_000
    assert sum(path.get("d").count("M") for path in ElementTree.fromstring(data).iter(SVG + "path")) == len(strokes)
