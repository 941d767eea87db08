"""The exports are run by the programs that they are for."""

import copy
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from recognition.formats import export
from recognition.ink.document import InkError
from recognition.training.compose import synthetic
from tests.circuits.bench import Bench, interpreted, latch
from tests.conftest import require


def awkward():
    """Wide gates, a constant, a complemented name, an input that is an output, and names that Verilog refuses."""
    bench = Bench()
    bench.simple("xor", 0, ["a", "b", "c"], "output")
    bench.simple("xnor", 300j, ["a", "b'", "c"], "y'")
    bench.simple("nand", 600j, ["wire", "1"], "y_n")
    bench.simple("nor", 900j, ["a", "0"], "n1")
    bench.simple("not", 1200j, ["é</a>);"], "2 x")
    bench.input("c", 1500j, 300 + 1500j)
    bench.name("copy", 335 + 1500j)
    bench.add(
        "and",
        [
            1800j + 100 * (line.real + 3j * line.imag)
            for line in (
                np.array([-0.5j, 0.5j]),
                np.exp(1j * np.linspace(-1.57, 1.57)).real + 0.5j * np.sin(np.linspace(-1.57, 1.57)),
            )
        ],
    )
    for text, y in zip(["a", "b", "c", "wire"], (1710, 1770, 1830, 1890), strict=True):
        bench.input(text, -120 + 1j * y, 1j * y)
    bench.output("four", 100 + 1800j, 250 + 1800j)
    return bench.result()


@pytest.fixture(scope="module")
def results():
    composed = [interpreted(synthetic.drawing("circuit", np.random.default_rng(seed))) for seed in range(12)]
    found = [result for result in [awkward(), *composed] if "logic" in result and not result["problems"]]
    assert len(found) >= 10 and len(found[0]["logic"]["outputs"]) == 7
    return found


def rows_of(result):
    return ["".join(row) for row in zip(*result["logic"]["outputs"].values(), strict=True)]


def run_verilog(folder, result, rows):
    require(shutil.which("iverilog"), "iverilog")
    inputs, outputs = (len(result["circuit"][side]) for side in ("inputs", "outputs"))
    ports = [f"i[{k}]" for k in reversed(range(inputs))] + [f"o[{k}]" for k in reversed(range(outputs))]
    steps = "".join(f'i = {row}; #1 $display("%b", o);\n' for row in rows)
    (folder / "sketch.v").write_bytes(export(result, "verilog"))
    (folder / "bench.v").write_text(
        f"module bench; reg [{inputs - 1}:0] i; wire [{outputs - 1}:0] o;\n"
        f"sketch tested({', '.join(ports)}); initial begin {steps} end endmodule\n"
    )
    built = subprocess.run(["iverilog", "-Wall", "-o", "run", "sketch.v", "bench.v"], cwd=folder, capture_output=True)
    assert (built.returncode, built.stderr) == (0, b"")
    return subprocess.run(["vvp", "run"], cwd=folder, capture_output=True, text=True, timeout=60).stdout.split()


def run_logisim(folder, cases):
    """The outputs for each (result, row). Java is slow to start, so all are copied onto one sheet."""
    require(shutil.which("logisim") and shutil.which("java"), "logisim")
    project = ElementTree.fromstring(export(cases[0][0], "logisim"))
    sheet, top, orders = project.find("circuit"), 100, []
    sheet[:] = ElementTree.fromstring(
        '<x><comp lib="0" loc="(50,50)" name="Constant"/>'
        '<comp lib="0" loc="(50,50)" name="Pin"><a name="output" val="true"/><a name="label" val="halt"/></comp></x>'
    )
    for result, row in cases:
        bits, heights, pins = list(f"{row:0{len(result['circuit']['inputs'])}b}"), [], []
        for element in copy.deepcopy(ElementTree.fromstring(export(result, "logisim")).find("circuit")):
            for key in {"loc", "from", "to"} & element.attrib.keys():
                x, y = map(int, re.findall(r"\d+", element.get(key)))
                element.set(key, f"({x},{y + top})")
                heights.append(y)
            if element.find("a[@name='output']") is not None:
                pins.append(heights[-1])
            elif element.get("name") == "Pin":
                element.set("name", "Constant")
                element[:] = [ElementTree.Element("a", name="value", val=f"0x{bits.pop(0)}")]
            sheet.append(element)
        top += max(heights) + 100
        orders.append(np.argsort(np.argsort(pins)))
    ElementTree.ElementTree(project).write(folder / "all.circ")
    command = ["java", "-Djava.awt.headless=true", f"-Djava.util.prefs.userRoot={folder}", "-XX:TieredStopAtLevel=1"]
    command += ["-jar", shutil.which("logisim"), "all.circ", "-tty", "table"]
    printed = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=300, check=True
    ).stdout.split()
    values = iter(printed)
    return ["".join(np.array([next(values) for _ in order])[order]) for order in orders]


def test_the_verilog_gives_our_truth_table(results, tmp_path):
    for result in results:
        assert run_verilog(tmp_path, result, range(len(rows_of(result)))) == rows_of(result)


def test_the_verilog_of_a_latch_remembers(tmp_path):
    assert run_verilog(tmp_path, latch().result(), [0b01, 0, 0b10, 0]) == ["10", "10", "01", "01"]


def test_the_circ_gives_our_truth_table_and_a_latch_is_set_and_reset(results, tmp_path):
    cases = [(result, row) for result in results[:7] for row in range(len(rows_of(result)))]
    expected = [rows_of(result)[row] for result, row in cases]
    looped = latch().result()
    assert run_logisim(tmp_path, [*cases, (looped, 0b01), (looped, 0b10)]) == [*expected, "10", "01"]


@pytest.mark.parametrize("format_", ["verilog", "logisim"])
def test_a_problem_holds_back_the_export_but_not_the_picture(format_):
    bench = Bench()
    bench.simple("and", inputs=["a", ""])
    result = bench.result()
    with pytest.raises(InkError, match="floating input"):
        export(result, format_)
    assert b"<path" in export(result, "svg")


@pytest.mark.parametrize("format_", ["verilog", "logisim"])
def test_an_empty_drawing_has_nothing_to_export(format_):
    with pytest.raises(InkError, match="no output"):
        export(Bench().result(), format_)
