"""Small labelled drawings whose every coordinate a test can choose."""

import numpy as np

from recognition.domains import DOMAINS
from recognition.domains.diagrams import as_one_diagram


class Sketch:
    def __init__(self, domain):
        self.document = {"domain": domain, "strokes": [], "symbols": []}

    def add(self, kind, *lines, **keys):
        strokes = self.document["strokes"]
        indices = list(range(len(strokes), len(strokes) + len(lines)))
        strokes += [{"x": [float(x) for x, _ in line], "y": [float(y) for _, y in line]} for line in lines]
        name = f"s{len(self.document['symbols'])}"
        given = {key: value for key, value in keys.items() if value is not None}
        self.document["symbols"].append({"id": name, "kind": kind, "strokes": indices, **given})
        return name

    def node(self, kind, x, y, text=None, size=None):
        width, height = size or ((60, 60) if self.document["domain"] == "automaton" else (120, 50))
        angles = np.linspace(0, 2 * np.pi, 17)
        name = self.add(kind, list(zip(x + width / 2 * np.cos(angles), y + height / 2 * np.sin(angles), strict=True)))
        if text is not None:
            self.label(text, x, y, name)
        return name

    def label(self, text, x, y, owner=None, **keys):
        return self.add("text", [(x - 8, y - 8), (x, y + 8), (x + 8, y - 8)], text=text, owner=owner, **keys)

    def arrow(self, source, target, path, text=None, kind="arrow"):
        path = [[float(x), float(y)] for x, y in path]
        name = self.add(kind, path, source=source, target=target, path=path)
        if text is not None:
            x, y = (np.array(path[(len(path) - 1) // 2]) + path[len(path) // 2]) / 2
            self.label(text, x + 12, y - 14, name)
        return name

    def result(self):
        return as_one_diagram(DOMAINS[self.document["domain"]], self.document)


def arc(start, end, bulge):
    """From start to end, bowed to the left by so much."""
    a, b = complex(*start), complex(*end)
    points = [a + (b - a) * t - 4j * bulge * t * (1 - t) * (b - a) / abs(b - a) for t in np.linspace(0, 1, 15)]
    return [(point.real, point.imag) for point in points]


def loop(x, y):
    """Clockwise above the state at (x, y)."""
    return [(x + 18 * np.cos(angle), y - 46 + 20 * np.sin(angle)) for angle in np.linspace(2.3, 7.1, 15)]


def flowchart(text="x = x + 1"):
    """All five kinds of node, a level arrow, an elbow, a join and a note. `text` is on a node, an arrow and nothing."""
    sketch = Sketch("flowchart")
    start = sketch.node("terminator", 100, 0, "Start")
    read = sketch.node("data", 104, 100, "Read x")
    test = sketch.node("decision", 97, 230, "x < 9?", size=(130, 80))
    step = sketch.node("process", 330, 234, text)
    end = sketch.node("connection", 101, 350, size=(30, 30))
    sketch.arrow(start, read, [(100, 26), (101, 73)])
    sketch.arrow(read, test, [(101, 127), (99, 188)])
    sketch.arrow(test, step, [(164, 231), (268, 231)], text)
    sketch.arrow(step, test, [(332, 207), (329, 156), (103, 153)])
    sketch.arrow(test, end, [(98, 272), (100, 333)], "no")
    sketch.label(text, 330, 30)
    sketch.add("other", [(260, 330), (280, 345), (300, 328), (320, 347)], [(335, 345)], corrected=True)
    return sketch


def automaton(on="a", name="q0"):
    """Accepts the words over `on` and b that end in b."""
    sketch = Sketch("automaton")
    first, second = sketch.node("state", 100, 100, name), sketch.node("final_state", 280, 104, "q1")
    sketch.arrow(None, first, [(20, 102), (68, 100)], kind="initial_arrow")
    sketch.arrow(first, first, loop(100, 100), on)
    sketch.arrow(first, second, arc((128, 88), (252, 92), 22), "b")
    sketch.arrow(second, first, arc((252, 118), (128, 114), 22), on)
    sketch.arrow(second, second, loop(280, 104), "b")
    return sketch


def machine(moves, final, states=None):
    """A result from (source, label, target) triples of numbered states, of which 0 is initial."""
    sketch = Sketch("automaton")
    count = states or 1 + max([0, *(max(source, target) for source, _, target in moves)])
    names = [sketch.node("final_state" if k in final else "state", 150 * k, 0, f"q{k}") for k in range(count)]
    sketch.arrow(None, names[0], [(-80, 0), (-32, 0)], kind="initial_arrow")
    for source, label, target in moves:
        path = loop(150 * source, 0) if source == target else arc((150 * source, -20), (150 * target, -20), 30)
        sketch.arrow(names[source], names[target], path, label)
    return sketch
