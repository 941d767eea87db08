"""Circuits whose nets are known: those whose tracing gives the truth table that they are known to have."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from numpy.random import Generator

from recognition.domains.circuit import NOTATION
from recognition.domains.circuit.logic import evaluation, formula
from recognition.domains.circuit.meaning import interpret
from recognition.domains.circuit.netlist import Circuit, circuit_of
from recognition.domains.doubt.trials import with_corrections
from recognition.ink.document import Document, Logic
from recognition.pipeline import recognize
from recognition.training.compose import synthetic
from recognition.training.compose.circuit_hints import same_function
from recognition.training.corpus import load

COPIES = {"circuits/homework": 20, "circuits/gate-study": 4, "circuits/formulas": 2}
"""How many distorted copies each drawing gives. Homework is the least tidy, and there is least of it."""
HOMEWORK = Path(__file__).with_name("homework.tsv")
AGREEING = 4
"""The gate study's writers copied a few circuits, so a table that this many drawings share is taken to be true."""
MOST_TRIED = 6


@dataclass(frozen=True)
class Known:
    sketch: Document
    circuit: Circuit
    copies: int


def table_of(formulas: str) -> Logic:
    """Of formulas in capital letters, with semicolons between them."""
    inputs = sorted(set(re.findall("[A-Z]", formulas)))
    columns, ones = evaluation.columns(len(inputs))
    found = (
        formula.parse(text, inputs).column(dict(zip(inputs, columns, strict=True)), ones)
        for text in formulas.split(";")
    )
    return {"inputs": inputs, "outputs": {f"y{k}": f"{c:0{ones.bit_length()}b}"[::-1] for k, c in enumerate(found)}}


def _gives(truth: Logic, found: Logic | None) -> bool:
    """A named inner wire may be an output too."""
    if not found:
        return False
    ones = {table.count("1") for table in truth["outputs"].values()}
    outputs = {name: table for name, table in found["outputs"].items() if table.count("1") in ones}
    return same_function(truth, found) or same_function(truth, {**found, "outputs": outputs})


def borne_out(sketch: Document, truth: Logic, copies: int, tries: int = MOST_TRIED) -> Iterator[Known]:
    """Its tracing, or else the first runner-up, if that has no problem and gives the true table."""
    first = interpret(sketch)
    doubts = sorted([*first.doubts, *first.questions], key=lambda doubt: doubt["answers"][0]["confidence"])
    others = [answer["corrections"] for doubt in doubts for answer in doubt["answers"][1:2]]
    for said in [[], *others[:tries]]:
        found = interpret(with_corrections(NOTATION, sketch, said)) if said else first
        if not found.problems and not circuit_of(found.meant)["blocks"] and _gives(truth, found.meant.get("logic")):
            yield Known({**sketch, "symbols": list(found.symbols or [])}, circuit_of(found.meant), copies)
            return


def recognised(name: str) -> list[Document]:
    """A training file as the shipped model sees it, with `logic` only where the corpus has one."""
    return [
        {**document, "symbols": recognize({"domain": "circuit", "strokes": document["strokes"]})["symbols"]}
        for document in load(f"{name}-train")
    ]


def truths(name: str, documents: list[Document]) -> list[Logic | None]:
    if name == "circuits/homework":
        rows = dict(line.split("\t") for line in HOMEWORK.read_text().splitlines() if not line.startswith("#"))
        return [table_of(rows[d["id"]]) if d["id"] in rows else None for d in documents]
    tables = [document.get("logic") or interpret(document).meant.get("logic") for document in documents]
    counts = Counter(str(sorted(table["outputs"].values())) for table in tables if table)
    return [
        table if table and ("logic" in document or counts[str(sorted(table["outputs"].values()))] >= AGREEING) else None
        for document, table in zip(documents, tables, strict=True)
    ]


def real(name: str, documents: list[Document]) -> Iterator[Known]:
    for document, truth in zip(documents, truths(name, documents), strict=True):
        if truth:
            yield from borne_out(document, truth, COPIES[name])


def composed(count: int, rng: Generator) -> Iterator[Known]:
    for _ in range(count):
        if "logic" in (document := synthetic.drawing("circuit", rng, tool="mouse" if rng.random() < 0.4 else "pen")):
            yield from borne_out(document, document["logic"], 1)
