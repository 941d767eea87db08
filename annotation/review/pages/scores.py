"""A run's curves and scores, laid out for its page."""

from typing import Any

SETS = {
    "held-out": ("Held-out cases", "Real ink that the candidate did not learn from."),
    "reference": ("Reference set", "Generated ink, the same in every run."),
    "training": ("Training cases", "The candidate learnt from these, so they flatter it."),
}
PLOT = {"left": 38, "right": 352, "top": 10, "bottom": 140}


def curve(part: str, points: list[list[float]]) -> dict[str, Any]:
    """Two polylines in the units of PLOT: the loss on the cases, and the drift from the old model."""
    highest = max(max(point[1:]) for point in points) or 1

    def line(column: int) -> str:
        across, down = PLOT["right"] - PLOT["left"], PLOT["bottom"] - PLOT["top"]
        places = ((PLOT["left"] + across * p[0], PLOT["bottom"] - down * p[column] / highest) for p in points)
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in places)

    return {"part": part, "loss": line(1), "drift": line(2), "highest": f"{highest:.2g}", "last": points[-1], **PLOT}


def tables(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {"title": title, "about": about, "rows": [_row(row) for row in rows if row["set"] == name]}
        for name, (title, about) in SETS.items()
    ]


def _row(row: dict[str, Any]) -> dict[str, Any]:
    right = {f"{model}_right": 100 * (1 - row[model] / row["total"]) for model in ("active", "candidate")}
    return {**row, **right, "change": row["candidate"] - row["active"]}
