"""The draw.io and Excalidraw exports, opened by mxGraph and by Excalidraw."""

import json
from pathlib import Path

import pytest

from recognition import export, read, recognize
from tests.formats import boards
from tests.formats.boards import graph_of
from tests.formats.programs import NODE_MODULES, in_browser, program

OPEN_ALL = """async (pages) => {
  const found = [];
  for (const [xml, json] of pages) found.push([readDrawio(xml), await readExcalidraw(json)]);
  return found;
}"""


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The chart and the machine, each with what the two editors made of it."""
    script, source = tmp_path_factory.mktemp("editors") / "readers.js", Path(__file__).with_name("real_readers.js")
    # mxGraph needs sloppy mode, which the project's tsconfig.json would take from it.
    options = (
        "--tsconfig-raw={}",
        "--external:@excalidraw/mermaid-to-excalidraw",
        "--define:import.meta.url='http://localhost/'",
    )
    program(
        NODE_MODULES / ".bin/esbuild", source, "--bundle", "--conditions=production", *options, f"--outfile={script}"
    )
    results = [boards.chart(), boards.machine()]
    files = [[export(result, format).decode() for format in ("drawio", "excalidraw")] for result in results]
    return [(result, *found) for result, found in zip(results, in_browser(script, OPEN_ALL, files), strict=True)]


def test_mxgraph_finds_each_edge_and_keeps_it_on_its_shapes(opened):
    for result, drawio, _ in opened:
        assert sorted(map(tuple, drawio["edges"])) == sorted(row[1:] for row in graph_of(result) if "arrow" in row[0])
        assert set(drawio["moved"]) == {300}


def test_excalidraw_draws_every_label_and_saves_the_same_diagram(opened):
    for result, _, excalidraw in opened:
        assert {row[1] for row in graph_of(result)} - {""} == set(excalidraw["texts"])
        assert graph_of(recognize(read(excalidraw["saved"].encode())[0])) == graph_of(result)


def test_in_excalidraw_a_loop_and_its_label_move_with_their_state(opened):
    elements = json.loads(opened[1][2]["saved"])["elements"]
    state = next(e for e in elements if e.get("text") == "q0")
    together = [e.get("text", e["type"]) for e in elements if e["groupIds"] == state["groupIds"]]
    assert sorted(together) == ["a", "arrow", "arrow", "ellipse", "q0"], "with the start arrow"
