"""Whole pages: diagrams and notes, each pushed up against what is there already."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from recognition.board.features import Samples, sample
from recognition.ink.plane import Line, fractions, to_points, turn
from recognition.training.board.pieces import NONE, Piece, together
from recognition.training.board.stock import Stock
from recognition.training.compose.chance import log_uniform, pick, weighted

MOST_STROKES = 320
"""No piece is added to a page that has as many."""
NOTE_GAP, DIAGRAM_GAP = (0.5, 4.0), (0.9, 7.0)
"""The clear space round a piece, in letters' heights: where either is a note, and between two diagrams."""
_WAVES = np.array([np.cos(np.pi * waves * fractions(25)) / waves for waves in range(1, 5)])


def _unfinished(piece: Piece, rng: Generator) -> Piece:
    """A diagram as it stood at some moment, or a few of its symbols alone."""
    if rng.random() < 0.7:
        part = piece.rows(np.arange(int(log_uniform(rng, 1, len(piece) + 1))))
    else:
        start = int(rng.integers(len(piece)))
        part = piece.rows(np.isin(piece.group, piece.group[start : start + pick(rng, [1, 3, 8, 15])]))
    if (part.writing != 1).any():
        return part
    return part.as_notes() if len(part) > 2 else piece


def _reordered(piece: Piece, rng: Generator) -> Piece:
    when, style = fractions(len(piece) + 1)[1:], rng.random()
    if style < 0.17:
        when = rng.random(piece.group.max() + 1)[piece.group] + when * 1e-3
    elif style < 0.25:
        when = when + (piece.writing == 1) * pick(rng, [1, 1, -1])
    if rng.random() < 0.3:
        when = np.where(rng.random(len(piece)) < 0.04, rng.uniform(0.5, 2.5, len(piece)), when)
    return piece.rows(np.argsort(when, kind="stable"))


def _broken(piece: Piece, rng: Generator) -> Piece:
    """With the pen lifted in the middle of some strokes, and a few specks where it came down too soon."""
    broken = ~piece.placed & (rng.random(len(piece)) < pick(rng, [0.02, 0.05, 0.15]))
    piece, firsts = piece.rows(np.repeat(np.arange(len(piece)), 1 + broken)), np.flatnonzero(broken)
    for row in firsts + np.arange(len(firsts)):
        line, at = to_points(piece.samples[row]), pick(rng, [0, 1, int(rng.integers(4, 21)), int(rng.integers(4, 21))])
        piece.samples[row : row + 2] = sample([line[: at + 1], line[at + int(rng.integers(2)) :]])
    return piece


def jostled(page: Piece, rng: Generator) -> Piece:
    """A page a little stretched, slanted and turned as a whole."""
    points, drawn = page.samples, not page.placed.any()
    points = points.real * np.exp(rng.normal(0, 0.13)) + points.imag * (1j + rng.normal(0, 0.06) * drawn)
    return replace(page, samples=points * turn(rng.normal(0, 0.04) * drawn))


def _varied(piece: Piece, rng: Generator) -> Piece:
    """Stretched, shaken, reordered and perhaps unfinished, so that no piece is seen twice alike."""
    is_diagram = piece.diagram[0] != NONE
    if is_diagram and rng.random() < 0.12:
        piece = piece.rows(piece.writing != 1)
    piece = _reordered(piece, rng)
    if is_diagram and len(piece) > 5 and rng.random() < 0.17:
        piece = _unfinished(piece, rng)
    elif (piece.writing == 1).all() and len(piece) > 3 and rng.random() < 0.15:
        piece = piece.rows(np.arange(int(rng.integers(3, len(piece)))))
    if rng.random() < 0.3:
        piece = _broken(piece, rng)
    points, drawn = piece.samples, ~piece.placed[:, None]
    middles = points.mean(axis=1, keepdims=True)
    sizes = np.minimum(abs(points - middles).max(axis=1, keepdims=True), 1.5)
    noise = rng.standard_normal((len(piece), 5, 2)) @ [1, 1j]
    points = points + drawn * rng.uniform(0, 0.06) * sizes * (noise[:, 1:] @ _WAVES + noise[:, :1])
    if is_diagram:
        members = np.maximum(np.bincount(piece.group), 1)
        sums = np.bincount(piece.group, middles.real[:, 0]) + 1j * np.bincount(piece.group, middles.imag[:, 0])
        centres, writing = (sums / members)[piece.group, None], (piece.writing == 1)[:, None]
        labels = (points - centres) * np.exp(rng.normal(0, 0.13))
        if rng.random() < 0.2 and (piece.writing != NONE).all():
            points, centres = points.conj(), centres.conj()
        points = np.where(writing, centres + labels, points)
    backwards = (piece.writing == 0) & (rng.random(len(piece)) < pick(rng, [0, 0.15, 0.4]))
    points = np.where(backwards[:, None] & drawn, points[:, ::-1], points)
    return jostled(replace(piece, samples=points * np.exp(rng.normal(0, 0.3 if is_diagram else 0.17))), rng)


def _dots(samples: Samples) -> Line:
    """Points along the ink, close enough that nothing can be pushed through a long line."""
    long = samples[abs(np.diff(samples)).max(axis=1) > 0.8]
    between = long[:, :-1, None] + np.diff(long)[..., None] * fractions(5)[1:4]
    return np.concatenate([samples[:, ::2].ravel(), long.ravel(), between.ravel()])


def _pushed(dots: Line, taken: list[tuple[Line, float]], rng: Generator) -> complex:
    """The shift that brings `dots` up to the taken ones from one side, until it is their gap away from some."""
    side = weighted(rng, {1j: 5, 1: 3, -1: 1, -1j: 1.3})
    mine, beside = dots / side, (taken[-1] if rng.random() < 0.5 else pick(rng, taken))[0] / side
    slide = (
        np.median(beside.imag)
        - np.median(mine.imag)
        + rng.normal(0, 0.25) * max(np.ptp(beside.imag), np.ptp(mine.imag))
    )
    lanes = np.floor(2 * (mine.imag + slide)).astype(int)
    first, push = lanes.min(), beside.real.min() - mine.real.min()
    front = np.full(lanes.max() - first + 1, np.inf)
    np.minimum.at(front, lanes - first, mine.real)
    for others, gap in taken:
        theirs, reach = others / side, int(2 * gap) + 1
        spread = np.sqrt(np.maximum(gap**2 - (np.arange(-reach, reach + 1) / 2) ** 2, 0))
        windows = np.lib.stride_tricks.sliding_window_view(
            np.pad(front, 2 * reach, constant_values=np.inf), len(spread)
        )
        grown, at = (windows - spread).min(axis=1), np.floor(2 * theirs.imag).astype(int) - first + reach
        facing = (at >= 0) & (at < len(grown))
        push = max(push, (theirs.real[facing] - grown[at[facing]]).max(initial=-np.inf))
    return complex(push, slide) * side


def compose_page(stock: Stock, rng: Generator, count: int | None = None) -> Piece:
    """A page of up to `count` pieces. Left to chance, it is often one diagram alone."""
    count = count or weighted(rng, {1: 8, 2: 3, 3: 2.5, 5: 3, 8: 2})
    share = 0.75 if count == 1 else pick(rng, [0.15, 0.35, 0.5, 0.85])
    pieces: list[Piece] = []
    taken: list[tuple[Line, bool]] = []
    while len(pieces) < count and sum(map(len, pieces)) < MOST_STROKES:
        piece = _varied(stock.diagram(rng) if rng.random() < share else pick(rng, stock.notes), rng)
        dots, is_diagram, tightness = _dots(piece.samples), bool(piece.diagram[0] != NONE), rng.random()
        # A few strokes at a label's distance from a diagram could not be told from its own.
        room = 2.5 if len(piece) < 5 else 1
        gaps = [low * room * (high / low / room) ** tightness for low, high in (NOTE_GAP, DIAGRAM_GAP)]
        shift = _pushed(dots, [(other, gaps[both and is_diagram]) for other, both in taken], rng) if taken else 0
        pieces.append(replace(piece, samples=piece.samples + shift))
        taken.append((dots + shift, is_diagram))
    page = together(pieces)
    # People come back to a piece: its last strokes may follow other pieces. Stand-ins always come last.
    when = np.concatenate([place + fractions(len(piece) + 2)[1:-1] for place, piece in enumerate(pieces)])
    late = when % 1 > np.repeat(
        np.where(rng.random(len(pieces)) < 0.25, rng.random(len(pieces)), 1), [*map(len, pieces)]
    )
    if rng.random() < 0.08:
        when = rng.random(page.group.max() + 1)[page.group] + when * 1e-4
    page = page.rows(np.argsort(when + late * int(rng.integers(1, 4)) + 99 * page.placed, kind="stable"))
    pixel = rng.uniform(0.02, 0.1)
    return replace(page, samples=np.round(page.samples / pixel) * pixel) if rng.random() < 0.15 else page
