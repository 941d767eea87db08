"""The twenty template shapes that contributors copy, each one stroke of lines and circular arcs.

A shape is written as a walk, and its labels follow from the walk: a turn on the spot is a corner, and
any other joint is a tangent point. Angles are degrees, clockwise on the page, with 0 to the right.
"""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.campaigns.answers import CURVE, LINE, Answer
from recognition.ink.document import Stroke
from recognition.ink.geometry import stroke_of


class Move(NamedTuple):
    length: float
    bend: float


def line(length: float) -> Move:
    return Move(length, 0)


def arc(radius: float, degrees: float) -> Move:
    return Move(radius * math.radians(abs(degrees)), degrees)


def turn(degrees: float) -> Move:
    return Move(0, degrees)


@dataclass(frozen=True)
class Shape:
    stroke: Stroke
    answer: Answer


def walk(heading: float, *moves: Move, start: complex = 0) -> Shape:
    total = sum(move.length for move in moves)
    points, travelled, turned = [start], 0.0, False
    answer: Answer = {"corners": [], "tangents": [], "stretches": []}
    for move in moves:
        if move.length:
            if travelled:
                (answer["corners"] if turned else answer["tangents"]).append(round(travelled / total, 4))
            answer["stretches"].append(CURVE if move.bend else LINE)
            steps = math.ceil(move.length / 3)
            for step in range(steps):
                direction = math.radians(heading + move.bend * (step + 0.5) / steps)
                points.append(points[-1] + cmath.rect(move.length / steps, direction))
        heading += move.bend
        travelled += move.length
        turned = not move.length
    return Shape(stroke_of(np.array([(point.real, point.imag) for point in points])), answer)


SHAPES: dict[str, Shape] = {
    "crook": walk(-90, line(60), turn(90), line(45), turn(-90), line(70), arc(32, -200)),
    "lightning": walk(115, line(80), turn(-115), line(55), turn(120), line(95)),
    "crown": walk(
        -100, line(70), turn(145), line(48), turn(-100), line(58), turn(110), line(58), turn(-100), line(48),
        turn(145), line(70),
    ),
    "shark-fin": walk(0, line(50), turn(-80), arc(95, 65), turn(130), arc(110, -42), turn(-73), line(50)),
    "tunnel": walk(0, line(45), turn(-90), line(55), arc(40, 180), line(55), turn(-90), line(45)),
    "keyhole": walk(-75, line(75), turn(-75), arc(36, 300), turn(-75), line(75)),
    "sail": walk(-90, line(130), turn(115), arc(135, 62), turn(93), line(66)),
    "heart": walk(-135, line(76), arc(38, 180), turn(-90), arc(38, 180), line(64)),
    "shield": walk(0, line(100), turn(90), line(55), arc(88, 64), turn(52), arc(88, 64), line(43)),
    "cloud": walk(-150, arc(30, 170), turn(-105), arc(42, 170), turn(-105), arc(30, 170)),
    "ski-jump": walk(50, line(100), arc(55, -85), line(45), turn(125), line(60)),
    "mushroom": walk(
        -90, line(60), turn(-90), line(42), turn(90), arc(62, 180), turn(90), line(42), turn(-90), line(60),
    ),
    "paper-clip": walk(-90, line(80), arc(20, 180), line(100), arc(34, 180), line(115)),
    "drop": walk(62, line(85), arc(45, 236), line(72)),
    "vase": walk(50, arc(45, 80), arc(50, -100), turn(-30), line(60), turn(-30), arc(50, -100), arc(45, 80)),
    "slide": walk(-90, line(110), turn(90), line(45), arc(45, 70), arc(110, -70)),
    "sickle": walk(-60, line(65), turn(-100), arc(48, 215)),
    "ribbon": walk(-40, line(115), arc(32, -280), line(115)),
    "chair": walk(80, line(85), arc(30, -80), line(55), turn(90), line(65)),
    "swan": walk(-20, line(35), turn(-60), arc(26, 205), line(60), arc(28, -125), line(80)),
}  # fmt: skip
