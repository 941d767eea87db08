"""Flowcharts written as text."""

import contextlib
import io
import sys

from recognition import export, recognize

KINDS = {"(": "terminator", "[": "process", "<": "decision", "/": "data", "~": "document"}
KINDS |= {"{": "preparation", "|": "subroutine", "o": "connection"}


def placed(nodes, arrows=None, prefix="n", left=0):
    """A node is its shape's sign and its label. An arrow is (source, target) or (source, target, label)."""
    arrows = [(k, k + 1) for k in range(len(nodes) - 1)] if arrows is None else arrows
    symbols = [
        {"id": f"{prefix}{k}", "kind": KINDS[node[0]], "text": node[1:], "box": [left, 90 * k, left + 140, 90 * k + 50]}
        for k, node in enumerate(nodes)
    ]
    for k, (a, b, *label) in enumerate(arrows):
        ends = {"source": f"{prefix}{a}", "target": f"{prefix}{b}"}
        symbols.append({"id": f"{prefix}a{k}", "kind": "arrow", **ends, "text": "".join(label)})
    return symbols


def chart(nodes, arrows=None):
    return board((nodes, arrows))


def board(*charts):
    """The first is the diagram `dn0`."""
    parts = [placed(*each, prefix="nmkj"[number], left=900 * number) for number, each in enumerate(charts)]
    ids = [[symbol["id"] for symbol in part] for part in parts]
    said = [
        {
            "id": own[0],
            "type": "diagram",
            "strokes": own,
            "apart": [n for other in ids if other is not own for n in other],
        }
        for own in ids
    ]
    return recognize({"strokes": [], "placed": [symbol for part in parts for symbol in part], "corrections": said})


def straight(*labels):
    return chart(["(start", *labels, "(end"])


def python_prints(result, lines=(), diagram=None):
    source, printed, before = export(result, "python", diagram).decode(), io.StringIO(), sys.stdin
    sys.stdin = io.StringIO("".join(f"{line}\n" for line in lines))
    try:
        with contextlib.redirect_stdout(printed):
            exec(source, {"__name__": "__main__"})
    finally:
        sys.stdin = before
    return printed.getvalue().splitlines()


SUM = (
    ["(start", "/input n", "[s = 0\ni = 1", "<i <= n?", "[s = s + i; i++", "/print s", "(end"],
    [(0, 1), (1, 2), (2, 3), (3, 4, "yes"), (4, 3), (3, 5), (5, 6)],
)
FACTORIAL = (
    ["(fact(n)", "<n <= 1", "(return 1", "(return n * fact(n - 1)"],
    [(0, 1), (1, 2, "T"), (1, 3, "F")],
)
