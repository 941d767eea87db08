"""Random logic circuits, with their symbols and truth table as truth."""

from dataclasses import replace

import numpy as np

from recognition.domains.circuit.netlist import GATES
from recognition.ink.document import Document
from recognition.training.compose.chance import happens, pick
from recognition.training.compose.circuit_blocks import Row
from recognition.training.compose.circuit_gates import Gates
from recognition.training.compose.circuit_layout import Board, draw_latch
from recognition.training.compose.circuit_plans import Plan, Planned, random_plan
from recognition.training.compose.circuit_remarks import with_remarks
from recognition.training.compose.circuit_sheet import Sheet, Style
from recognition.training.compose.extras import add_extras, touch_up
from recognition.training.compose.hand import Hand, Source
from recognition.training.compose.page import Page, random_thinning

LATCHES = 0.04
BLOCKS = 0.65
"""The share of wide circuits that have boxes or multiplexers."""


def _document(page: Page, thinning: float = 0) -> Document:
    return page.document([(mark, index) for mark in page.marks for index in range(len(mark.ink))], thinning)


def compose(source: Source, rng: np.random.Generator, gates: Gates | None = None, *, wide: bool = False) -> Document:
    """Gates are borrowed from `gates` if given, and otherwise simulated.

    A `wide` circuit may have blocks, multiplexers, buffers, crowded gates and remarks. It and a latch have no `logic`.
    """
    hand, style = source.hand(rng), Style.random(rng)
    blocks = happens(rng, BLOCKS * wide)
    if wide:
        style = replace(style, crowded=rng.random() < 0.5, boxed=style.boxed and rng.random() < 0.4)
        style = replace(style, text=style.text * rng.uniform(0.6, 1))
    sheet = Sheet(hand, style, gates)
    sheet.gate_hand.buffers = 0.2 * wide
    plan = None if blocks or rng.random() < LATCHES else random_plan(rng)
    if plan:
        Board(sheet, plan).draw()
    elif blocks:
        Row(sheet).draw()
    else:
        draw_latch(sheet, pick(rng, ["nor", "nand"]), pick(rng, [["R", "S", "Q", "Q'"], ["S", "R", "Q", "P"]]))
    for _, mark in sheet.marks:
        if mark.kind in GATES and rng.random() < 0.03 * hand.mess:
            touch_up(mark, hand)
    page = sheet.page()
    add_extras(page, style.text * style.size * 0.8, 0.04)
    document = _document(page, random_thinning(rng) / 2)
    if wide:
        return with_remarks(document, hand) if rng.random() < 0.5 else document
    if plan:
        document["logic"] = plan.logic()
    return document


def draw(plan: Plan, hand: Hand, style: Style) -> Document:
    """One given circuit, with nothing else on the page."""
    sheet = Sheet(hand, style, None)
    board = Board(sheet, plan)
    board.wires_last = board.wires_lead = board.names_last = False
    board.draw()
    document = _document(sheet.page())
    document["logic"] = plan.logic()
    return document


def example() -> Document:
    """A half adder."""
    hand = Hand(np.random.default_rng(3), mess=0.4)
    hand.slant, hand.letter_width, hand.letter_gap, hand.lifts = 0.08, 1.05, 0.24, 0
    plan = Plan(["A", "B"], [Planned("xor", [0, 1], name="S"), Planned("and", [0, 1], name="C")])
    return draw(plan, hand, Style(size=80))
