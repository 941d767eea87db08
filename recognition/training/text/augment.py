"""Other hands and devices: changes to strokes before they are traced, and to whole batches after."""

import math
import random

import numpy as np
import torch
from torch import Tensor

from recognition.ink.geometry import Points, resample


def vary(strokes: list[Points], rng: random.Random, amount: float = 1.0) -> list[Points]:
    """Slant, tilt and width; odd stroke orders and directions; now and then a poor device."""
    strokes = list(strokes)
    if rng.random() < 0.1:
        place = rng.randrange(len(strokes))
        strokes[place] = strokes[place][::-1]
    if rng.random() < 0.08:
        late = strokes.pop(rng.randrange(len(strokes)))
        strokes.insert(rng.choice([len(strokes), rng.randint(0, len(strokes))]), late)
    strokes = _slips(strokes, rng)
    tilt, slant, width = rng.gauss(0, 0.07 * amount), rng.gauss(0, 0.2 * amount), math.exp(rng.gauss(0, 0.17 * amount))
    cos, sin = math.cos(tilt), math.sin(tilt)
    matrix = np.array([[width * cos, width * sin], [slant * cos - sin, slant * sin + cos]])
    strokes = [stroke @ matrix for stroke in strokes]
    chance = rng.random()
    if chance < 0.12:
        return thinned(strokes, rng)
    return with_mouse(strokes, rng) if chance < 0.2 else strokes


def _slips(strokes: list[Points], rng: random.Random) -> list[Points]:
    """What people do at a board and not on a form: go over a stroke again, drag or skip the pen, miss the place."""
    chance, place = rng.random() / min(0.5 + len(strokes) / 8, 1.6), rng.randrange(len(strokes))
    stroke = strokes[place]
    if chance > 0.4 or len(stroke) < 4:
        return strokes
    height = _height(strokes)
    if chance < 0.09:
        run = strokes[place : place + rng.choice([1, 1, 2])]
        if rng.random() < 0.4 or np.ptp(stroke[:, 0]) > height:
            first = rng.randrange(len(stroke) - 2)
            run = [stroke[first : first + rng.randint(3, 25)]]
        size = min(float(np.ptp(run[0], axis=0).max()), height)
        shift, stretch = np.array([[rng.gauss(0, 0.045 * size), rng.gauss(1, 0.06)] for _ in "xy"]).T
        again = [((each - each.mean(axis=0)) * stretch + each.mean(axis=0) + shift) for each in run]
        at = rng.choice([place + len(run), place + len(run), len(strokes)])
        return strokes[:at] + [each[:: rng.choice([1, 1, -1])] for each in again] + strokes[at:]
    if chance < 0.15:
        cut = rng.randrange(1, len(stroke) - 2)
        return [*strokes[:place], stroke[: cut + 1], stroke[cut + rng.choice([0, 1]) :], *strokes[place + 1 :]]
    if chance < 0.21 and place and np.hypot(*(stroke[0] - strokes[place - 1][-1])) < 0.6 * height:
        return [*strokes[: place - 1], np.vstack([strokes[place - 1], stroke]), *strokes[place + 1 :]]
    if chance < 0.225:  # the pen touches down before it starts
        return [*strokes[:place], stroke[:1] + rng.gauss(0, 0.02 * height), *strokes[place:]]
    return [each + np.array([rng.gauss(0, 0.025 * height) for _ in "xy"]) for each in strokes]


def _height(strokes: list[Points]) -> float:
    return max(float(np.ptp(np.concatenate(strokes)[:, 1])), 1e-6)


def thinned(strokes: list[Points], rng: random.Random) -> list[Points]:
    """As from a slow device, or a file that keeps few points."""
    spacing = _height(strokes) * rng.uniform(0.08, 0.26)
    kept = []
    for stroke in strokes:
        along = np.cumsum(np.hypot(*(stroke[1:] - stroke[:-1]).T)) // spacing
        inner = np.flatnonzero(along[1:] != along[:-1]) + 1
        kept.append(stroke[[0, *inner, -1]])
    return kept


def with_mouse(strokes: list[Points], rng: random.Random) -> list[Points]:
    """Drifting, favouring the axes, and on whole pixels."""
    noise = np.random.default_rng(rng.getrandbits(32))
    pixel = _height(strokes) / rng.uniform(14, 60)
    drift, stiffness = _height(strokes) * rng.uniform(0.004, 0.018), rng.uniform(0, 0.8)
    drawn = []
    for stroke in strokes:
        points = resample(stroke, max(2, len(stroke) // 2))
        steps = points[1:] - points[:-1]
        minor = np.abs(steps) < 0.45 * np.abs(steps[:, ::-1])
        error = np.cumsum(noise.normal(0, drift, steps.shape) - steps * minor * stiffness, axis=0)
        # The eye corrects most of the error before the stroke ends.
        points[1:] += error - np.linspace(0, 0.8, len(error))[:, None] * error[-1]
        drawn.append(np.round(points / pixel + noise.normal(0, 0.5, 2)) * pixel)
    return drawn


def warp(paths: Tensor, owners: Tensor, lines: int, most: float) -> Tensor:
    """A smooth random distortion of each line of a packed batch, on the batch's device. `most` is about 1."""
    normal = torch.randn(lines + 1, 17, device=paths.device)
    strength = torch.rand(lines + 1, 1, device=paths.device) * most
    r = (normal * strength)[owners].unbind(-1)
    phase = (torch.rand(lines + 1, 5, device=paths.device) * 2 * math.pi)[owners].unbind(-1)
    x, y = paths[..., 0], paths[..., 1]
    along = torch.arange(paths.shape[1], device=paths.device)
    size = 0.07 * r[0] + 0.1 * r[1] * torch.sin(x * 0.35 + phase[0])
    new_x = (
        x * torch.exp(0.07 * r[0] + 0.07 * r[2])
        + y * (0.08 * r[3] + 0.1 * r[4] * torch.sin(x * 0.4 + phase[1]))
        + 0.16 * r[5] * torch.sin(x * (0.9 + 0.3 * r[6]) + y * 0.6 * r[7] + phase[2])
        + 0.09 * r[8] * torch.sin(along * (0.25 + 0.08 * r[9]) + phase[3])
    )
    new_y = (
        y * torch.exp(size)
        + 0.1 * r[10]
        + 0.04 * r[11] * y.clamp(-3, 3).square()
        + 0.18 * r[12] * torch.sin(x * (0.5 + 0.25 * r[13]) + y * 0.5 * r[14] + phase[4])
        + 0.09 * r[15] * torch.sin(along * (0.25 + 0.08 * r[16]) + phase[0])
    )
    return torch.stack([new_x, new_y, paths[..., 2], paths[..., 3]], dim=-1)
