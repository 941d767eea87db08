"""The one meaning of a flowchart. One that is only a picture has it too, and no problem for not running."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, cast

from recognition.domains.base import Grammar, Interpretation, Meaning
from recognition.domains.flowchart.chart import ARROWS, NODES, Chart, chart_in, chart_of
from recognition.domains.flowchart.program import checking, parsing, running, words
from recognition.domains.flowchart.program.expressions import SyntaxFault
from recognition.domains.flowchart.program.linking import MAX_NODES, lone_variables
from recognition.domains.flowchart.program.steps import routine_of
from recognition.domains.flowchart.program.tree import Place, walk
from recognition.domains.graph import graph_problems
from recognition.ink.document import Document, Meant

OBSTACLE, LONE_VARIABLE = 1.5, 1.5
"""Nats against a reading of a program for each thing that stops it running, and each variable that is named once."""
MOSTLY = 0.3
"""A chart with a larger share of labels that do not parse is prose, and nothing is odd in that."""


def interpret(sketch: Document) -> Interpretation:
    chart = chart_in(sketch)
    problems = graph_problems(sketch, NODES, ARROWS)
    return Interpretation({"program": cast(dict[str, Any], chart)}, problems, oddity=_oddity(chart))


def _oddity(chart: Chart) -> float:
    if len(chart["nodes"]) > MAX_NODES:
        return 0.0
    routine = routine_of(chart)
    # Capped alike on both sides of the share, so that no one reading gains by making the chart prose.
    unparsed = min(routine.unparsed, MOSTLY * len(chart["nodes"]))
    lone = 0 if routine.unparsed > unparsed else len(lone_variables(routine))
    return OBSTACLE * (len(routine.obstacles) - routine.unparsed + unparsed) + LONE_VARIABLE * lone


@lru_cache(maxsize=parsing.KEPT)
def _gist(text: str) -> tuple[str, list[str]]:
    """Case and spaces change nothing but in the names of variables."""
    names: list[str] = []
    for parse in (lambda text: parsing.statements(text, "write"), parsing.test):
        with suppress(SyntaxFault):
            names = names or [part.name for part in walk(parse(text)) if isinstance(part, Place)]
    return "".join(text.casefold().split()), names


def same(first: Meant, second: Meant) -> bool:
    def gist(chart: Chart) -> object:
        ends = ("terminator", "connection")
        nodes = [(n["id"], n["kind"], _gist(n["text"])[: 1 if n["kind"] in ends else 2]) for n in chart["nodes"]]
        return nodes, [{**arrow, "text": _gist(arrow["text"])[0]} for arrow in chart["arrows"]]

    return gist(chart_of(first)) == gist(chart_of(second))


PROGRAM = Meaning(
    "program",
    "Flowchart",
    interpret,
    same=same,
    run=running.run,
    check=checking.check,
    grammars={
        "statement": Grammar(".+", parsing.parses),
        "branch": Grammar(".+", lambda line: words.plain(line) in words.AGAIN | words.DONE),
    },
    panel="program",
)
