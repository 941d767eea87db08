"""Accuracy on ways of drawing that the corpus lacks. All of this ink is synthetic, and from the composers
that also feed training, so it finds weak spots and does not predict accuracy on real ink."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from recognition.ink.document import TEXT, Document
from recognition.model import Model
from recognition.training.compose import circuit, flowcharts, synthetic, wording
from recognition.training.compose.charts import random_chart
from recognition.training.compose.extras import add_extras, touch_up
from recognition.training.compose.hand import Simulated, Source
from recognition.training.compose.order import Habits, drawing_order
from recognition.training.compose.tiling import tiled
from recognition.training.sketrack.evaluate import HEADLINE, measure, study
from recognition.training.tables import table


def _chart(source: Source, rng: Generator, habit: str = "") -> Document:
    """A flowchart with the one named habit and none of the others."""
    chart, style = random_chart(rng), replace(flowcharts.Style.random(rng), empty=float(habit == "empty boxes"))
    if habit == "very long labels":
        for node in chart.nodes:
            node.text = wording.prose(rng, 8) if node.kind == "process" else node.text
    page = flowcharts.draw(chart, source.hand(rng), style)
    size = page.extent()[1]
    if habit == "left to right" and size.real < 2 * size.imag:
        return _chart(source, rng, habit)
    for mark in page.marks if habit == "retraced outlines" else ():
        if mark.kind != TEXT and rng.random() < 0.4:
            touch_up(mark, page.hand)
    if habit == "titles, notes and doodles":
        add_extras(page, style.text_height, 0.6)
    habits = Habits(straggler=0.4, afterthought=0.4) if habit == "redrawn much later" else Habits()
    return page.document(
        drawing_order(page.marks, habits, rng), thinning=0.5 * (habit == "few points, as from a finger")
    )


def report(model: Model, source: Source, drawings: int, seed: int) -> str:
    named: tuple[str, ...] = ("few points, as from a finger", "left to right", "empty boxes", "very long labels")
    named += ("titles, notes and doodles", "retraced outlines", "redrawn much later")
    makers: dict[str, Callable[[Generator], Document]] = {
        "plain": lambda rng: _chart(source, rng),
        "mouse": lambda rng: _chart(Simulated("mouse"), rng),
        **{habit: lambda rng, habit=habit: _chart(source, rng, habit) for habit in named},
        "twelve charts on one board": lambda rng: tiled([_chart(source, rng) for _ in range(12)]),
        "a box and its arrow in one stroke": lambda rng: synthetic.joined(_chart(source, rng), rng),
        "a gate and its wire in one stroke": lambda rng: synthetic.joined(circuit.compose(source, rng), rng),
    }
    rows: list[tuple[str, *tuple[float, ...]]] = []
    for name, make in makers.items():
        rng = np.random.default_rng(seed)
        documents = [make(rng) for _ in range(max(1, drawings // 12) if "board" in name else drawings)]
        rows.append((name, *measure(model.recogniser, study(model, documents)).headline()))
    return table(("habit", *HEADLINE), rows)
