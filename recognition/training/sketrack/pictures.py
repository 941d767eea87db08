"""A sheet of the drawings that came out wrong, with each error marked and named."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from recognition.ink.document import TEXT, Document
from recognition.training.metrics import Error

COLUMNS, MOST = 4, 24


def draw_failures(failures: Sequence[tuple[Document, list[Error]]], path: Path) -> None:
    """Each result's symbols have colours of their own, and the true symbols that it missed are shaded red."""
    failures = failures[:MOST]
    rows = -(-len(failures) // COLUMNS)
    figure = Figure(figsize=(4.5 * COLUMNS, 4.5 * rows), layout="constrained")
    for place, (result, errors) in enumerate(failures, 1):
        axes = figure.add_subplot(rows, COLUMNS, place, aspect="equal")
        missed = {stroke for error in errors for stroke in error.symbol["strokes"]}
        for number, symbol in enumerate(result["symbols"]):
            for index in symbol["strokes"]:
                x, y = result["strokes"][index]["x"], result["strokes"][index]["y"]
                axes.plot(x, y, color="grey" if symbol["kind"] == TEXT else f"C{number % 10}", linewidth=1)
                if index in missed:
                    axes.plot(x, y, color="red", linewidth=6, alpha=0.25, solid_capstyle="round")
        notes = [f"{error.stage}: {error.symbol['kind']} as {error.found['kind']}" for error in errors[:3]]
        axes.set_title("\n".join([result.get("id", ""), *notes]), fontsize=9, parse_math=False)
        axes.invert_yaxis()
        axes.axis("off")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
