"""Graphviz's DOT language. `dot` makes its own layout, and `neato -n` keeps the drawn one."""

from recognition.domains.tidy.parts import Label, Node
from recognition.formats.graphs import as_set, doubtful, layout_of, left_as_ink, runs_across
from recognition.formats.page import DOUBT
from recognition.ink.document import Document

_SHAPES = {
    "box": "box",
    "diamond": "diamond",
    "slanted": "parallelogram",
    "stadium": "box, style=rounded",
    "circle": "circle",
    "double_circle": "doublecircle",
}
# Graphviz reads backslash codes and HTML entities inside quotes.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})


def write(result: Document) -> bytes:
    layout = layout_of(result)
    lines = [
        f"rankdir={'LR' if runs_across(layout) else 'TB'}",
        'node [fontname="Helvetica"]',
        'edge [fontname="Helvetica"]',
    ]
    names: dict[Node | None, str] = {node: f"n{place}" for place, node in enumerate(layout.nodes)}

    def add_node(name: str, shape: str, labels: list[Label], at: complex) -> str:
        lines.append(f'{name} [shape={shape}, {_label(labels)}, pos="{round(at.real)},{round(-at.imag)}"]')
        return name

    for node in layout.nodes:
        add_node(names[node], _SHAPES[node.shape], node.labels, node.centre)
    for place, label in enumerate(layout.free_labels):
        add_node(f"note{place}", "plaintext", [label], label.centre)
    for place, edge in enumerate(layout.edges):
        tail = names.get(edge.source) or add_node(f"tail{place}", "none, width=0, height=0", [], edge.points[0])
        head = names.get(edge.target) or add_node(f"head{place}", "none, width=0, height=0", [], edge.points[-1])
        lines.append(f"{tail} -> {head}" + (f" [{_label(edge.labels)}]" if edge.labels else ""))
    body = [f"    {line};" for line in lines]
    if remark := left_as_ink(layout):
        body.append(f"    // {remark}")
    return "\n".join([f"digraph {result['domain']} {{", *body, "}\n"]).encode()


def _label(labels: list[Label]) -> str:
    return f'label="{as_set(labels).translate(_ESCAPES)}"' + (f', fontcolor="{DOUBT}"' if doubtful(labels) else "")
