"""Labelled documents that are valid and otherwise senseless."""

from hypothesis import strategies as st

from recognition.domains import DOMAINS

HOSTILE = [
    'a<b & "c"]',
    "</text><script>alert(1)</script>",
    "<b>x</b> &amp; &#65; #quot; #65;",
    r"\N \l \input{x} $y$ %z \\",
    "**a** _b_ `c` $$d$$ [e](f)",
    "1. one\n- two\n# three",
    "]]> --> }) |x| ; end",
    "direction TB",
    "%%{init: {}}%% fa:fa-car style a:#f;",
    "ε λ é ≤ ^~",
]


@st.composite
def labelled(draw, domain):
    """On a coarse grid, so that points, ends and boxes often coincide."""
    scale, origin = draw(st.sampled_from([(40.0, 0.0), (1e-4, 0.0), (3e5, -1e9), (7.0, 1e6)]))
    coordinate = st.integers(0, 8).map(lambda step: origin + step * scale)
    line = st.lists(st.tuples(coordinate, coordinate).map(list), min_size=1, max_size=5)
    described = DOMAINS[domain]
    kinds = draw(st.lists(st.sampled_from([*described.kinds, *described.arrows * 3, "text"]), max_size=10))
    nodes = [f"s{place}" for place, kind in enumerate(kinds) if kind in described.nodes]
    owners = [f"s{place}" for place, kind in enumerate(kinds) if kind in described.labelled]
    strokes, symbols = [], []
    for place, kind in enumerate(kinds):
        lines = draw(st.lists(line, min_size=1, max_size=2))
        symbol = {"id": f"s{place}", "kind": kind, "strokes": list(range(len(strokes), len(strokes) + len(lines)))}
        strokes += [{"x": [x for x, _ in points], "y": [y for _, y in points]} for points in lines]
        optional = {}
        if kind in described.arrows:
            optional = {"target": nodes, "path": lines[:1], "source": [] if kind in described.sourceless else nodes}
        elif kind == "text":
            optional = {
                "owner": owners,
                "text": ["a", "0,1", " ", "a long label " * 9, *HOSTILE[:2]],
                "doubtful": [True],
            }
        for key, choices in optional.items():
            if choices and draw(st.integers(0, 4)) < 4:
                symbol[key] = draw(st.sampled_from(choices))
        symbols.append(symbol)
    return {"domain": domain, "strokes": strokes, "symbols": symbols}
