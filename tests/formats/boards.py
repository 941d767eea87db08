"""Pages that have everything which a file can hold."""

from itertools import pairwise

from recognition import recognize


def node(name, kind, x, y, text, size=(140, 60)):
    return {"id": name, "kind": kind, "box": [x, y, x + size[0], y + size[1]], "text": text}


def arrow(source, target, **more):
    return {"id": f"{source}-{target}", "kind": "arrow", "source": source, "target": target, **more}


def chart():
    kinds = ["terminator", "data", "preparation", "decision", "process", "subroutine", "document", "database"]
    placed = [node(kind, kind, 260 * (k // 4), 130 * (k % 4), f"a {kind}") for k, kind in enumerate(kinds)]
    placed += [node("tag", "connection", 50, 520, "A", (40, 40)), node("frame", "group", 240, 220, "Store", (180, 250))]
    placed += [arrow(a, b) for a, b in pairwise(kinds[:4])]
    placed += [
        arrow("decision", "tag", text="no"),
        arrow("terminator", "process", heads=0),
        arrow("process", "subroutine", heads=2, text="x < 1 & y"),
        arrow("subroutine", "document", dashed=True),
        arrow("document", "database", heads=0, dashed=True),
    ]
    marker = {"kind": "highlighter", "colour": "#ffd400", "width": 16}
    strokes = [
        {"x": [500, 600], "y": [0, 0], "pen": marker},
        {"x": [500, 540, 600], "y": [60, 90, 60], "pen": {"kind": "note", "colour": "#d92d20", "width": 4}},
    ]
    return recognize({"strokes": strokes, "placed": placed})


def machine():
    placed = [node("p", "state", 0, 100, "q0", (64, 64)), node("q", "final_state", 220, 100, "q1", (64, 64))]
    placed += [{"id": "in", "kind": "initial_arrow", "target": "p"}]
    placed += [arrow(a, b, text=on) for a, b, on in ("ppa", "pqb", "qpa", "qqb")]
    return recognize({"strokes": [], "placed": placed})


def graph_of(result):
    """What a page shows, whatever its ids and places."""
    texts = {s["owner"]: s["text"] for s in result["symbols"] if s["kind"] == "text" and "owner" in s}
    return sorted(
        (
            s["kind"],
            *(texts.get(s.get(key), "") for key in ("id", "source", "target")),
            s.get("heads", 1),
            s.get("dashed", False),
        )
        for s in result["symbols"]
        if s["kind"] not in ("text", "other")
    )
