"""Lines set from one writer's real characters and words."""

import math
import random

import numpy as np

from recognition.ink.geometry import Points
from recognition.text.alphabet import ACCENTS, CEDILLA, FLAT
from recognition.training.text.generated import accent
from recognition.training.text.hands import Hand, Hands, Piece, zone_of
from recognition.training.text.strings import LEVEL, OVERBAR, POWER, REAL_WORD, ROOT_END, SUBSCRIPT

Line = tuple[str, list[Points]]

TWINS = {"0": "oO", "O": "0", "x": "X", "X": "x", "s": "S", "S": "s", "c": "C", "C": "c", "z": "Z", "Z": "z"}
"""Characters whose ink may stand for one another, since only size and neighbours tell them apart."""
LIFTED = {".": 0.6, "*": 0.7, ",": 0.25, "_": 0.2}
"""How far above its usual place, in small letters, a character is now and then written."""


def compose(template: str, hands: Hands, rng: random.Random, hand: Hand | None = None) -> Line:
    """The text and strokes of a string from `Strings`. What the writer never wrote is borrowed, or else skipped."""
    hand = hand or rng.choice(hands.printers)
    gap = rng.uniform(0.05, 0.6)
    loose = gap + rng.uniform(0, rng.choice([0.5, 0.5, 1.3]))
    space = loose + rng.uniform(0.4, 1.7)
    narrowing, unsteadiness = math.exp(rng.gauss(-0.05, 0.14)), rng.uniform(0.03, 0.13)
    small, drop = rng.uniform(0.4, 0.85), rng.uniform(0.15, 0.85)
    joining, trailing = rng.random() < 0.12, False
    wordy = hand if hand.words or not hands.wordy else rng.choice(hands.wordy)
    text, x, baseline, lowered = "", 0.0, 0.0, False
    raised, signs = False, math.exp(rng.gauss(0.08, 0.22))
    commas, digits = math.exp(rng.gauss(0.15, 0.3)), rng.choice([1, 1, rng.uniform(0.6, 1)])
    strokes: list[Points] = []
    # Where the last character, name and root sign began among the strokes, and the root sign in the text.
    last = name = root = radicand = 0
    for character in template:
        if character in (SUBSCRIPT, LEVEL):
            lowered = character == SUBSCRIPT
            continue
        if character in ACCENTS:
            if text[-1:].isalpha():
                strokes[last:] = _accented(strokes[last:], text[-1], character, rng)
                text += character
            continue
        if character == ROOT_END:
            if len(text) > radicand > 0:
                strokes[root:] = _under_root(strokes[root], strokes[root + 1 :], rng)
                text = text if len(text) == radicand + 1 else f"{text[:radicand]}({text[radicand:]})"
                last = name = root
            continue
        if character == POWER:
            text += "^"
            raised = True
            continue
        if character == OVERBAR:
            if strokes[name:]:
                # Over a name with a subscript, the bar often spans the letter alone.
                letter = lowered and last > name and rng.random() < 0.5
                bar = _overbar(strokes[name:last] if letter else strokes[name:], rng)
                strokes.insert(name if rng.random() < 0.12 else len(strokes), bar)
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
        if character != REAL_WORD:
            bottom, top = zone_of(character)
        height = (top - bottom) * min(max(excess, 0.5), 1.8) ** 0.6 * math.exp(rng.gauss(0, unsteadiness))
        if character in "+-=<>≤≥*":
            height *= signs
        height *= rng.random() if character == "." else commas if character == "," else 1
        height *= digits if character.isdigit() else 1
        middle = (top + bottom) / 2 if bottom or character in FLAT else height / 2
        if character in LIFTED and rng.random() < 0.3:
            middle += rng.uniform(0, LIFTED[character])
        if raised:
            height, middle, raised = height * small, rng.uniform(1.3, 2.3), False
        elif lowered:
            height, middle = height * small, middle * small - drop
        scale = height / piece.size
        linked, trailing = (trailing and piece.joins[0]) or (joining and rng.random() < 0.7), piece.joins[1]
        joined = linked and text[-1:].islower() and character.islower()
        if text:
            x += (gap if text[-1].isalnum() and piece.text[0].isalnum() else loose) * rng.uniform(0.3, 1.5)
            x -= rng.uniform(0, 0.3) if lowered or joined else 0
        baseline += rng.gauss(0, unsteadiness / 3)
        factor = np.array([scale * narrowing, scale])
        offset = np.array([x, -middle - baseline + rng.gauss(0, unsteadiness)])
        placed = [stroke * factor + offset for stroke in piece.strokes]
        name = name if text[-1:].isalnum() else len(strokes)
        last = len(strokes) - joined
        if character == "√":
            root, radicand = len(strokes), len(text) + 1
        if joined:
            strokes[-1] = np.concatenate([strokes[-1], placed.pop(0)])
        strokes += placed
        text += piece.text if character == REAL_WORD else character
        x += piece.width * scale * narrowing * (0.5 if character == "√" and ROOT_END in template else 1)
    return " ".join(text.split()), strokes


def _choose(character: str, hand: Hand, wordy: Hand, hands: Hands, rng: random.Random) -> tuple[Piece | None, float]:
    if character == REAL_WORD:
        return (rng.choice(wordy.words) if wordy.words else None), wordy.word_unit
    if character in TWINS and rng.random() < 0.12:
        character = rng.choice([twin for twin in TWINS[character] if hands.characters.get(twin)] or [character])
    if character in hand.characters and rng.random() < 0.9:
        return rng.choice(hand.characters[character]), hand.character_unit
    if not hands.characters.get(character):
        return None, 1.0
    piece, lender = rng.choice(hands.characters[character])
    return piece, lender.character_unit


def _accented(letter: list[Points], character: str, mark: str, rng: random.Random) -> list[Points]:
    if character == "i":  # the accent takes the place of the dot
        letter = [max(letter, key=lambda stroke: stroke[:, 1].max())]
    points = np.concatenate(letter)
    (_, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    size = rng.uniform(0.5, 0.75) if character == "i" else rng.uniform(0.3, 0.6)
    y = bottom if mark == CEDILLA else top - size - rng.uniform(0.1, 0.45)
    return letter + [stroke * size + (right - rng.uniform(0.2, 0.75), y) for stroke in accent(mark, rng)]


def _under_root(sign: Points, radicand: list[Points], rng: random.Random) -> list[Points]:
    points = np.concatenate(radicand)
    top, bottom = points[:, 1].min() - rng.uniform(0.15, 0.5), sign[:, 1].max()
    sign = sign.copy()
    sign[:, 1] = bottom + (sign[:, 1] - bottom) * max(bottom - top, 1) / max(np.ptp(sign[:, 1]), 1e-6)
    end = (max(points[:, 0].max(), sign[-1, 0]) + rng.uniform(0, 0.3), sign[-1, 1] + rng.gauss(0, 0.08))
    sign = np.vstack([sign, np.linspace(sign[-1], end, 8)])
    return [sign, *radicand] if rng.random() < 0.85 else [*radicand, sign]


def _overbar(strokes: list[Points], rng: random.Random) -> Points:
    points = np.concatenate(strokes)
    (left, top), right = points.min(axis=0), points[:, 0].max()
    y = top - rng.uniform(0.12, 0.8)
    return np.array([[left - rng.uniform(-0.1, 0.3), y], [right + rng.uniform(-0.1, 0.3), y + rng.gauss(0, 0.07)]])
