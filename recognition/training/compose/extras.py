"""What else ends up on a page: titles, side notes, doodles and touched-up outlines."""

import numpy as np

from recognition.ink.document import OTHER, TEXT
from recognition.ink.plane import Ink, centre_and_size, centred, fractions, resampled, stretched, travelled
from recognition.training.compose import wording
from recognition.training.compose.chance import log_uniform, pick, scatter
from recognition.training.compose.hand import Hand
from recognition.training.compose.page import Mark, Page


def touch_up(mark: Mark, hand: Hand) -> None:
    """Go over part of a symbol's longest stroke again, or all of it."""
    rng = hand.rng
    longest = resampled(max(mark.ink, key=lambda line: travelled(line)[-1]), 40)
    count = 40 if rng.random() < 0.25 else int(rng.integers(4, 22))
    start = pick(rng, [0, 40 - count, int(rng.integers(41 - count))])
    again = longest[start : start + count] + scatter(rng, 1.0) + scatter(rng, 1.3) * np.sin(5 * fractions(count))
    if count < 20 and rng.random() < 0.3:
        again = np.concatenate([again, again[::-1] + scatter(rng, 1.2)])
    mark.ink.append(again[::-1] if rng.random() < 0.4 else again)
    mark.afterthoughts += 1


def doodle(hand: Hand, size: float) -> Ink:
    """Ink that is no symbol of any domain, round the origin."""
    rng, steps = hand.rng, fractions(60)
    around = np.exp(2j * np.pi * steps)
    count = int(rng.integers(3, 8))
    match int(rng.integers(9)):
        case 0:  # a star
            ink = hand.polyline(-0.5j * size * np.exp(0.8j * np.pi * np.arange(6)))
        case 1:  # a spiral
            ink = [0.5 * size * steps * np.exp(1j * np.pi * (count + 1) * steps)]
        case 2:  # a scribble
            zigzag = fractions(2 * count + 2) + 0.4j * (-1) ** np.arange(2 * count + 2) * rng.uniform(0.4, 1)
            ink = hand.polyline(size * (zigzag + rng.normal(0, 0.06, len(zigzag))) * np.exp(1j * rng.normal(0, 0.6)))
        case 3:  # a cloud or flower
            ink = [stretched(around * (0.7 + 0.4 * abs(np.sin((count + 2) * np.pi * steps))), size * (0.6 + 0.45j))]
        case 4:  # a coil
            ink = [size * (1.5 * steps + 0.2 * np.exp(2j * np.pi * count * steps))]
        case 5:  # a wave
            ink = [size * (2 * steps + 0.12j * np.sin(2 * np.pi * count * steps))]
        case 6:  # a heart
            angle = 2 * np.pi * steps
            ink = [0.5 * size * (np.sin(angle) ** 3 - 1j * (0.8 * np.cos(angle) - 0.4 * np.cos(2 * angle)))]
        case 7:  # hatching
            ink = [hand.line(size * (np.array([0.3, 0.8j]) + 0.15 * place)) for place in range(count)]
        case _:  # a tangle
            rates = rng.uniform(-22, 22, 4)
            ink = [0.2 * size * np.exp(1j * (np.outer(steps, rates) + rng.uniform(0, 7, 4))).sum(axis=1)]
    return centred([line + 0.02 * size * np.sin(line.imag * 7 / size + rng.uniform(0, 7)) for line in ink])


def _in_the_margin(page: Page, ink: Ink, room: float) -> Ink:
    """Move ink to a free place in or round the drawing, at least `room` from everything."""
    rng, size = page.hand.rng, centre_and_size(ink)[1]
    middle, whole = page.extent()
    nodes = [centre_and_size(mark.ink) for mark in page.marks if mark.kind != TEXT and mark.target is None]
    reach = whole / 2 + size / 2 + 2 * room * (1 + 1j)
    for _ in range(8):
        at = middle + complex(reach.real * rng.uniform(-1, 1), reach.imag * rng.uniform(-1, 1))
        inside = any(abs((at - c).real) < s.real / 2 and abs((at - c).imag) < s.imag / 2 for c, s in nodes)
        if not inside and page.room(at, size) > room:
            return centred(ink, at)
    return centred(ink, middle + reach.real)


def add_extras(page: Page, height: float, chance: float) -> None:
    """Add a title, notes and doodles, each by `chance`. `height` is that of the page's writing."""
    hand, rng = page.hand, page.hand.rng
    if rng.random() < chance:
        text, ink = hand.phrase(wording.prose(rng, int(rng.integers(1, 4))).title(), height * rng.uniform(1, 1.9))
        (middle, whole), size = page.extent(), centre_and_size(ink)[1]
        at = middle + complex(rng.uniform(-0.4, 0.2) * whole.real, -(whole + size).imag / 2 - rng.uniform(35, 80))
        page.add(Mark(TEXT, centred(ink, at), text=text))
        if rng.random() < 0.35:
            under = at + 1j * (size.imag / 2 + rng.uniform(2, 8))
            page.add(Mark(OTHER, [hand.line(under + size.real * rng.uniform(0.45, 0.6, 2) * [-1, 1] + 0j)]))
    while rng.random() < chance:
        text, ink = hand.phrase(wording.wrapped(wording.prose(rng, int(rng.integers(1, 6))), rng), height)
        page.add(Mark(TEXT, _in_the_margin(page, ink, max(35, 2 * height)), text=text))
    while rng.random() < chance:
        page.add(Mark(OTHER, _in_the_margin(page, doodle(hand, log_uniform(rng, 40, 130)), 25)))
