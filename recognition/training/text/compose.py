"""Lines set from one writer's real characters and words."""

import math
import random

import numpy as np

from recognition.ink.geometry import Points
from recognition.training.text.generated import SPELLINGS
from recognition.training.text.hands import FLAT, Hand, Hands, Piece, zone_of
from recognition.training.text.strings import OVERBAR, POWER, REAL_WORD, SUBSCRIPT

Line = tuple[str, list[Points]]


def compose(template: str, hands: Hands, rng: random.Random) -> Line:
    """The text and strokes of a string from `Strings`. What the writer never wrote is borrowed, or else skipped."""
    hand = rng.choice(hands.printers)
    gap = rng.uniform(0.05, 0.6)
    loose = gap + rng.uniform(0, 0.5)
    space = loose + rng.uniform(0.4, 1.7)
    narrowing, unsteadiness = math.exp(rng.gauss(-0.05, 0.14)), rng.uniform(0.03, 0.13)
    small, drop = rng.uniform(0.4, 0.85), rng.uniform(0.15, 0.85)
    joining = rng.random() < 0.12
    wordy = hand if hand.words or not hands.wordy else rng.choice(hands.wordy)
    text, x, baseline, lowered = "", 0.0, 0.0, False
    raised, signs = False, math.exp(rng.gauss(0.08, 0.22))
    strokes: list[Points] = []
    for character in template:
        if character == SUBSCRIPT:
            lowered = True
            continue
        if character == POWER:
            text += "^"
            raised = True
            continue
        if character == OVERBAR:
            if strokes:
                strokes.append(_overbar(strokes, rng))
                text += "'"
            continue
        lowered = lowered and character.isalnum()
        if character == " ":
            text, x = text + " ", x + space * rng.uniform(0.85, 1.3) - gap
            continue
        piece, unit = _choose(character, hand, wordy, hands, rng)
        if piece is None:
            text, raised = text.removesuffix("^") if raised else text, False
            continue
        bottom, top = zone_of(piece.text)
        # Characters written alone vary in size far more than they do in a line.
        excess = piece.size / unit / (top - bottom)
        height = (top - bottom) * min(max(excess, 0.5), 1.8) ** 0.6 * math.exp(rng.gauss(0, unsteadiness))
        if character in "+-=<>≤≥*":
            height *= signs
        if character == ".":
            height *= rng.random()
        middle = (top + bottom) / 2 if bottom or character in FLAT else height / 2
        if raised:
            height, middle, raised = height * small, rng.uniform(1.3, 2.1), False
        elif lowered:
            height, middle = height * small, middle * small - drop
        scale = height / piece.size
        joined = joining and text[-1:].islower() and character.islower() and rng.random() < 0.7
        if text:
            x += (gap if text[-1].isalnum() and piece.text[0].isalnum() else loose) * rng.uniform(0.3, 1.5)
            x -= rng.uniform(0, 0.3) if lowered or joined else 0
        baseline += rng.gauss(0, unsteadiness / 3)
        factor = np.array([scale * narrowing, scale])
        offset = np.array([x, -middle - baseline + rng.gauss(0, unsteadiness)])
        placed = [stroke * factor + offset for stroke in piece.strokes]
        if joined:
            strokes[-1] = np.concatenate([strokes[-1], placed.pop(0)])
        strokes += placed
        text, x = text + SPELLINGS.get(character, piece.text), x + piece.width * scale * narrowing
    return " ".join(text.split()), strokes


def _choose(character: str, hand: Hand, wordy: Hand, hands: Hands, rng: random.Random) -> tuple[Piece | None, float]:
    if character == REAL_WORD:
        return (rng.choice(wordy.words) if wordy.words else None), wordy.word_unit
    if character in hand.characters and rng.random() < 0.9:
        return rng.choice(hand.characters[character]), hand.character_unit
    if not hands.characters.get(character):
        return None, 1.0
    piece, lender = rng.choice(hands.characters[character])
    return piece, lender.character_unit


def _overbar(strokes: list[Points], rng: random.Random) -> Points:
    points = np.concatenate(strokes)
    (left, top), right = points.min(axis=0), points[:, 0].max()
    y = top - rng.uniform(0.15, 0.55)
    return np.array([[left - rng.uniform(-0.1, 0.3), y], [right + rng.uniform(-0.1, 0.3), y + rng.gauss(0, 0.07)]])
