"""Random clocked circuits of every component, tick for tick, here and in the programs that their exports are for."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from recognition import run
from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.formats import circuitikz, export, logisim, verilog
from tests.circuits.bench import Bench
from tests.circuits.parts import counter, netlist, placed, random_circuit
from tests.circuits.test_exports import awkward
from tests.circuits.test_identifying import FULL_ADDER, board, box, chained
from tests.conftest import require

TICKS = 24


def case(seed, ticks=TICKS):
    """A result, its inputs at each tick, and our outputs as digits."""
    rng = np.random.default_rng(seed)
    result = netlist(*random_circuit(rng, 26))
    rows = [
        {name: int(rng.random() < (0.1 if name == "rst" else 0.5)) for name in ("a", "b", "c", "rst")}
        for _ in range(ticks)
    ]
    return result, rows, expected(result, rows)


def expected(result, rows):
    return ["".join(str(level) for level in row.values()) for row in run(result, {"ticks": rows})["outputs"]]


@pytest.fixture(scope="module")
def cases():
    found = [case(seed) for seed in range(12)]
    assert {block["kind"] for result, *_ in found for block in result["circuit"]["blocks"]} == set(COMPONENTS)
    assert all(len(set(outputs)) > 4 and "None" not in "".join(outputs) for *_, outputs in found)
    parts = {
        f"f{k}": ("t_flip_flop", {"T": "1", "~clk": f"f{k - 1}.Q" if k else "clk", "~reset": "six"}) for k in range(3)
    }
    sixes = netlist(["clk"], parts | {"six": ("nand", {"A": "f1.Q", "B": "f2.Q"})}, counter(3)[2])
    found.append((sixes, [{}] * TICKS, expected(sixes, [{}] * TICKS)))
    _, diagrams = board(("add", placed(*FULL_ADDER)), ("top", chained("add", 2, 3000j, "t")))
    adder = {"domain": "circuit", "diagrams": [diagrams["top"]], "circuit": diagrams["top"]["circuit"]}
    names = diagrams["top"]["logic"]["inputs"]
    rows = [dict(zip(names, row, strict=True)) for row in np.random.default_rng(0).integers(0, 2, (TICKS, 5)).tolist()]
    return [*found, (adder, rows, expected(adder, rows))]


def in_icarus(folder, result, rows):
    require(shutil.which("iverilog"), "iverilog")
    names, count = [port["name"] for port in result["circuit"]["inputs"]], len(result["circuit"]["outputs"])
    ports = ", ".join([*names, *(f"o[{k}]" for k in reversed(range(count)))])
    first = ", ".join(f"{name} = {level}" for name, level in {**rows[0], "clk": 0}.items())
    steps = "".join(
        "".join(f"{name} = {level}; " for name, level in row.items())
        + '#1 clk = 1; #1 $display("%b", o); clk = 0; #1;\n'
        for row in rows
    )
    (folder / "sketch.v").write_bytes(verilog.write(result))
    (folder / "bench.v").write_text(
        f"module bench; reg {first}; wire [{count - 1}:0] o; sketch tested({ports});\n"
        f"initial begin #1; {steps} end endmodule\n"
    )
    built = subprocess.run(["iverilog", "-Wall", "-o", "run", "sketch.v", "bench.v"], cwd=folder, capture_output=True)
    assert (built.returncode, built.stderr) == (0, b"")
    return subprocess.run(["vvp", "run"], cwd=folder, capture_output=True, text=True, timeout=60).stdout.split()


def in_logisim(folder, cases):
    """All on one sheet, since Java is slow to start. A counter steps through each input's ROM, four times a tick."""
    require(shutil.which("logisim") and shutil.which("java"), "logisim")
    project = ElementTree.fromstring(logisim.write(cases[0][0]))
    sheet, top, columns = project.find("circuit"), 300, []
    sheet.clear()
    sheet.set("name", "main")

    def put(library, name, x, y, **attributes):
        part = ElementTree.SubElement(sheet, "comp", lib=library, name=name, loc=f"({x},{y})")
        for key, value in attributes.items():
            ElementTree.SubElement(part, "a", name=key, val=value).text = value if key == "contents" else None

    def rom(label, levels):
        nonlocal top
        put(
            "4",
            "ROM",
            300,
            top,
            addrWidth="8",
            dataWidth="1",
            contents=f"addr/data: 8 1\n{' '.join(map(str, levels))}\n",
        )
        put("0", "Tunnel", 160, top, label="step", width="8")
        put("0", "Tunnel", 300, top, label=label)
        top += 100

    put("4", "Counter", 100, 100, width="8")
    put("0", "Clock", 80, 120)
    put("0", "Tunnel", 100, 100, label="step", width="8")
    put("0", "Pin", 100, 100, output="true", width="8")
    rom("halt", [0] * (4 * TICKS) + [1])
    put("0", "Pin", 300, top - 100, output="true", label="halt")
    for number, (result, rows, _) in enumerate(cases):
        ports, heights, pins = [port["name"] for port in result["circuit"]["inputs"]], [], {}
        for name in ports:
            rom(f"{name}_{number}", [int(s == 2) if name == "clk" else row[name] for row in rows for s in range(4)])
        for element in ElementTree.fromstring(logisim.write(result)).find("circuit"):
            for key in {"loc", "from", "to"} & element.attrib.keys():
                x, y = map(int, re.findall(r"\d+", element.get(key)))
                element.set(key, f"({x},{y + top})")
                heights.append(y)
            if element.find("a[@name='output']") is not None:
                pins[element.find("a[@name='label']").get("val")] = heights[-1] + top
            elif element.get("name") in ("Pin", "Clock"):
                element.set("name", "Tunnel")
                element[:] = [ElementTree.Element("a", name="label", val=f"{ports.pop(0)}_{number}")]
            sheet.append(element)
        top += max(heights) + 100
        columns.append([pins[port["name"]] for port in result["circuit"]["outputs"]])
    ElementTree.ElementTree(project).write(folder / "all.circ")
    command = ["java", "-Djava.awt.headless=true", f"-Djava.util.prefs.userRoot={folder}", "-XX:TieredStopAtLevel=1"]
    command += ["-jar", shutil.which("logisim"), "all.circ", "-tty", "table"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, check=True).stdout
    steps = {int(step.replace(" ", ""), 2): rest for step, *rest in (line.split("\t") for line in printed.splitlines())}
    order = sorted(height for column in columns for height in column)
    return [["".join(steps[4 * t + 2][order.index(y)] for y in column) for t in range(TICKS)] for column in columns]


def test_icarus_agrees_on_every_tick(cases, tmp_path):
    for result, rows, outputs in cases:
        assert in_icarus(tmp_path, result, rows) == outputs


def test_logisim_agrees_on_every_tick(cases, tmp_path):
    assert in_logisim(tmp_path, cases) == [outputs for *_, outputs in cases]


def test_logisim_evolution_has_no_cause_to_warn_or_to_change_a_label():
    bench = Bench()
    bench.simple("and", 0, ["wire", "x_"], "OUT")
    bench.simple("or", 300j, ["a__b", "a b"], "signal")
    project = ElementTree.fromstring(export(bench.result(), "logisim"))
    labels = sorted(label.get("val") for label in project.findall(".//a[@name='label']"))
    assert labels == ["OUT_pin", "a_b", "a_b_pin", "signal_pin", "wire_pin", "x"] and project.get("source") == "2.7.2"


@pytest.mark.parametrize("format_", ["verilog", "logisim", "circuitikz"])
def test_an_export_that_rests_on_a_question_says_so(format_):
    assert b"open question" in export(box(left="a, > k, b", right="y").result(), format_)
    assert b"open question" not in export(box(left="a, > k", right="y").result(), format_)


def test_latex_sets_the_circuitikz(tmp_path):
    require(shutil.which("pdflatex"), "pdflatex")
    results = [awkward(), box(left="a, >o k", right="y, z").result(), Bench().result()]
    pictures = "\n\n".join(circuitikz.write(result).decode() for result in results)
    (tmp_path / "c.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{circuitikz}}\begin{{document}}{pictures}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "c.tex"], cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout[-600:]
    assert pictures.count(" port, ") == 6
