"""The kinds of symbol in a flowchart."""

from collections.abc import Callable

import numpy as np

from recognition.domains.base import Kind
from recognition.ink.plane import Polyline, stretched


def _polygon(*shares: complex) -> Callable[[complex], list[Polyline]]:
    return lambda size: [stretched(np.array([*shares, shares[0]]), size).tolist()]


def _stadium(size: complex) -> list[Polyline]:
    radius = min(size.real, size.imag) / 2
    half = radius * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 13))
    ends = [size / 2 + way * (half + size.real / 2 - radius) for way in (1, -1)]
    return [[*ends[0], *ends[1], ends[0][0]]]


KINDS = (
    Kind("process", "Process", role="statement"),
    Kind("decision", "Decision", tone="orange", role="statement", outline=_polygon(0.5, 1 + 0.5j, 0.5 + 1j, 0.5j)),
    Kind("data", "Input or output", tone="purple", role="statement", outline=_polygon(0.15, 1, 0.85 + 1j, 1j)),
    Kind("terminator", "Start or end", tone="green", role="statement", outline=_stadium),
    Kind("connection", "Connector", tone="pink", role="statement", outline=_stadium, size=32 + 32j),
    Kind("document", "Document", tone="purple", role="statement", seen_as="process"),
    Kind("database", "Database", tone="teal", role="statement", seen_as="process"),
    Kind("subroutine", "Call", role="statement", seen_as="process"),
    Kind("preparation", "Counting loop", tone="orange", role="statement", seen_as="data"),
    Kind("group", "Group", tone="slate", role="free", seen_as="process", size=320 + 200j),
    Kind("arrow", "Arrow", "arrow", "slate", role="branch"),
)
