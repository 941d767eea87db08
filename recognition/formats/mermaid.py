"""Mermaid's flowchart language, which has the circles of an automaton too. Mermaid makes its own layout."""

import re
from collections.abc import Iterator, Mapping

from recognition.domains.tidy.parts import Label, Node
from recognition.formats.graphs import by_frame, doubtful, joined, layout_of, left_as_ink, runs_across
from recognition.formats.page import DOUBT
from recognition.ink.document import Document

_LINKS = {False: ("---", "-->", "<-->"), True: ("-.-", "-.->", "<-.->")}
"""Solid and dashed, by the number of heads."""
# Inside quotes Mermaid still reads HTML, Markdown, maths, icons, directives and "direction TB".
_MEANINGFUL = re.compile(
    r"""["#$%&*:;<>\[\\\]_`|~]|^[-+= ]|(?<=\d)[.)](?= |$)|(?<=direction) |(?<=www)\.|@|[^\S \n]""", re.MULTILINE
)


def write(result: Document) -> bytes:
    layout = layout_of(result)
    names = {node: f"n{place}" for place, node in enumerate(layout.nodes)}
    lines = list(_nodes(None, by_frame(layout), names))
    unsure = [names[node] for node in layout.nodes if doubtful(node.labels)]
    bare: list[str] = []

    def bare_node(labels: list[Label]) -> str:
        name = f"x{len(bare)}"
        bare.append(name)
        unsure.extend([name] * doubtful(labels))
        lines.append(f"{name}[{_quoted(labels)}]")
        return name

    def end(node: Node | None) -> str:
        return names[node] if node else bare_node([])

    for edge in layout.edges:
        arrow = _LINKS[edge.dashed][edge.heads] + (f"|{_quoted(edge.labels)}|" if edge.labels else "")
        lines.append(f"{end(edge.source)} {arrow} {end(edge.target)}")
    for label in layout.free_labels:
        bare_node([label])
    if bare:
        lines += ["classDef bare fill:none,stroke:none", f"class {','.join(bare)} bare"]
    if unsure:
        lines += [f"classDef doubtful color:{DOUBT},font-style:italic", f"class {','.join(unsure)} doubtful"]
    lines += [f"style {names[node]} stroke:{node.colour}" for node in layout.nodes if node.colour]
    lines += [f"linkStyle {k} stroke:{edge.colour}" for k, edge in enumerate(layout.edges) if edge.colour]
    lines += [f"linkStyle {k} color:{DOUBT}" for k, edge in enumerate(layout.edges) if doubtful(edge.labels)]
    if remark := left_as_ink(layout):
        lines.append(f"%% {remark}")
    return "\n    ".join([f"flowchart {'LR' if runs_across(layout) else 'TD'}", *lines]).encode() + b"\n"


def _nodes(frame: Node | None, held: Mapping[Node | None, list[Node]], names: dict[Node, str]) -> Iterator[str]:
    for node in held[frame]:
        if node.outline.frame:
            yield f"subgraph {names[node]} [{_quoted(node.labels)}]"
            yield from (f"    {line}" for line in _nodes(node, held, names))
            yield "end"
        else:
            yield names[node] + node.outline.mermaid.format(_quoted(node.labels))


def _quoted(labels: list[Label]) -> str:
    text = _MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", joined(labels))
    return '"' + (text.replace("\n", "<br>") or " ") + '"'
