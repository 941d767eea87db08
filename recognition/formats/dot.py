"""Graphviz's DOT language. `dot` makes its own layout, and `neato -n` keeps the drawn one."""

from recognition.domains.tidy.parts import Label, Node
from recognition.formats.graphs import as_set, by_frame, layout_of, left_as_ink, runs_across, type_colour
from recognition.ink.document import Document

_UNSEEN = "none, width=0, height=0"
_DIRECTIONS = ("none", "forward", "both")
# Graphviz reads backslash codes and HTML entities inside quotes.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})


def write(result: Document) -> bytes:
    layout = layout_of(result)
    lines = [
        f"rankdir={'LR' if runs_across(layout) else 'TB'};",
        "compound=true;",
        'node [fontname="Helvetica"];',
        'edge [fontname="Helvetica"];',
    ]
    names: dict[Node | None, str] = {node: f"n{place}" for place, node in enumerate(layout.nodes)}

    held, ends = by_frame(layout), {node for edge in layout.edges for node in (edge.source, edge.target)}

    def add_node(name: str, shape: str, labels: list[Label], at: complex, colour: str | None = None) -> str:
        place = f'pos="{round(at.real)},{round(-at.imag)}"'
        lines.append(f"{name} [{', '.join([f'shape={shape}', *_label(labels), place, *_colour(colour)])}];")
        return name

    def add_nodes(frame: Node | None) -> None:
        for node in held[frame]:
            if not node.outline.frame:
                add_node(names[node], node.outline.dot, node.labels, node.centre, node.colour)
                continue
            lines.append(f"subgraph cluster_{names[node]} {{")
            lines.append(f"graph [{', '.join(_label(node.labels) + _colour(node.colour))}];")
            # An edge cannot end on a cluster, and an empty one is not drawn.
            if node in ends or not held[node]:
                add_node(names[node], _UNSEEN, [], node.centre)
            add_nodes(node)
            lines.append("}")

    add_nodes(None)
    for place, label in enumerate(layout.free_labels):
        add_node(f"note{place}", "plaintext", [label], label.centre)
    for place, edge in enumerate(layout.edges):
        tail = names.get(edge.source) or add_node(f"tail{place}", _UNSEEN, [], edge.points[0])
        head = names.get(edge.target) or add_node(f"head{place}", _UNSEEN, [], edge.points[-1])
        options = [*(_label(edge.labels) if edge.labels else []), *_colour(edge.colour)]
        options += [f"dir={_DIRECTIONS[edge.heads]}"] * (edge.heads != 1) + ["style=dashed"] * edge.dashed
        for key, node in (("ltail", edge.source), ("lhead", edge.target)):
            options += [f"{key}=cluster_{names[node]}"] if node and node.outline.frame else []
        lines.append(f"{tail} -> {head}" + (f" [{', '.join(options)}];" if options else ";"))
    body = [f"    {line}" for line in lines]
    if remark := left_as_ink(layout):
        body.append(f"    // {remark}")
    return "\n".join([f"digraph {result['domain']} {{", *body, "}\n"]).encode()


def _label(labels: list[Label]) -> list[str]:
    return [f'label="{as_set(labels).translate(_ESCAPES)}"', *_colour(type_colour(labels), "fontcolor")]


def _colour(colour: str | None, key: str = "color") -> list[str]:
    return [f'{key}="{colour}"'] if colour else []
