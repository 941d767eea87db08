"""The one meaning of a flowchart. One that is only a picture has it too, and no problem for not running."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, cast

from recognition.domains.base import Grammar, Interpretation, Meaning
from recognition.domains.flowchart.chart import ARROWS, NODES, Chart, chart_in, chart_of
from recognition.domains.flowchart.program import checking, parsing, running, words
from recognition.domains.flowchart.program.expressions import SyntaxFault
from recognition.domains.flowchart.program.linking import MAX_NODES
from recognition.domains.flowchart.program.noticing import oddity, with_suspicions
from recognition.domains.flowchart.program.steps import Routine, routine_of
from recognition.domains.flowchart.program.tree import Place, walk
from recognition.domains.graph import graph_problems
from recognition.ink.document import Document, Meant


def interpret(sketch: Document) -> Interpretation:
    chart = chart_in(sketch)
    routine = routine_of(chart) if len(chart["nodes"]) <= MAX_NODES else Routine()
    return Interpretation(
        {"program": cast(dict[str, Any], chart)},
        graph_problems(sketch, NODES, ARROWS),
        with_suspicions(sketch["symbols"], routine),
        oddity=oddity(routine, len(chart["nodes"])),
    )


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
