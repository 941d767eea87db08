"""Draws an exact chain as a hand and a device would: wobble, rounded corners, hooks, uneven speed and pixels."""

import math
from collections.abc import Iterable
from random import Random

import numpy as np
from scipy.ndimage import gaussian_filter1d

from recognition.ctpd.trace import Path, Trace
from recognition.ink.document import Stroke
from recognition.ink.geometry import Floats, points_of
from recognition.training.ctpd.chains import DENSE, Chain

ALONG = np.linspace(0, 1, DENSE + 1)
WOBBLE_SAMPLES = 64
PLAIN = 2
"""A stroke of at most this many pieces may well be small, so that a flick of the pen and a pixel are much of it."""
LONG_HOOK = 0.11
"""The longest hook of such a stroke, as a share of its length."""


def real_wobble(strokes: Iterable[Stroke]) -> Floats:
    """How real straight sides leave their chords, as shares of their length: (sides, WOBBLE_SAMPLES)."""
    found = []
    for stroke in strokes:
        trace = Trace.of(points_of(stroke))
        for side in stroke["primitives"]:
            if side["kind"] == "line" and (span := side["end"] - side["start"]) > 0.15:
                ink = trace.at(np.linspace(side["start"] + 0.06 * span, side["end"] - 0.06 * span, WOBBLE_SAMPLES))
                if abs(chord := ink[-1] - ink[0]) > 0.1:
                    found.append(((ink - ink[0]) / chord).imag)
    wobble = np.array(found).reshape(-1, WOBBLE_SAMPLES)
    return wobble[np.abs(wobble).max(1, initial=0) < 0.07]


class Hand:
    """`wobble` comes from `real_wobble`. Without it, all wobble is filtered noise."""

    def __init__(self, seed: int, wobble: Floats | None = None) -> None:
        self.rng, self.noise = Random(seed), np.random.default_rng(seed)
        self.wobble = wobble if wobble is not None and len(wobble) else None

    def draw(self, chain: Chain) -> tuple[Path, list[float]]:
        """The ink, and the chain's cuts as fractions of its arc length."""
        rng = self.rng
        care = rng.choices([0.0, rng.uniform(0.15, 0.8), rng.uniform(0.6, 1.4), rng.uniform(1.2, 2)], [4, 38, 44, 14])[
            0
        ]
        corners = [cut for cut, link in zip(chain.cuts[1:], chain.links[1:], strict=False) if link.kink]
        points = self._round_corners(chain, care)
        if care:
            points = self._distort(self._wobble(points, chain, care), care)
        points, places = self.hook(points, ALONG, len(chain.links)) if care else (points, ALONG)
        points, places = self._sample(points * np.exp(1j * rng.uniform(0, math.tau)), places, corners, care)
        points = self.digitise(points, rng.lognormvariate(6.4, 0.8), len(chain.links))
        along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
        return points, [0.0, *(np.interp(chain.cuts[1:-1], places, along) / along[-1]).tolist(), 1.0]

    def digitise(self, points: Path, pixels: float, pieces: int) -> Path:
        """Scale ink that is about 1 long to `pixels`, on a device that may jitter and may know only whole pixels."""
        rng = self.rng
        if rng.random() < (0.35 if pieces <= PLAIN else 0.12):
            pixels = rng.uniform(20, 120)
        points = points * max(pixels, 22 * pieces)
        if rng.random() < 0.2:
            step = float(np.abs(np.diff(points)).mean())
            points = points + self._complex_noise(len(points)) * min(rng.uniform(0, 0.7), 0.2 * step)
        return np.round(points + complex(rng.random(), rng.random())) if rng.random() < 0.6 else points

    def _complex_noise(self, count: int) -> Path:
        return self.noise.standard_normal(2 * count).view(np.complex128)

    def _round_corners(self, chain: Chain, care: float) -> Path:
        rng, points = self.rng, chain.points.copy()
        roundness = rng.choice([0.2, 0.6, 1, 1.5]) * min(care + 0.2, 1) * bool(care)
        for index, link in enumerate(chain.links[1:], 1):
            before, here, after = chain.cuts[index - 1 : index + 2]
            room = min(here - before, after - here)
            reach = round(DENSE * min(rng.uniform(0.004, 0.02) * roundness, 0.3 * room))
            if link.kink and reach > 1:
                middle = round(here * DENSE)
                a, b, c = points[[middle - reach, middle, middle + reach]].tolist()
                if rng.random() < 0.08:
                    # The pen runs on past the corner and comes back.
                    b += (b - a) * rng.uniform(0.5, 1.5)
                t = np.linspace(0, 1, 2 * reach + 1)
                points[middle - reach : middle + reach + 1] = (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c
        return points

    def _wobble(self, points: Path, chain: Chain, care: float) -> Path:
        rng = self.rng
        normals = np.exp(1j * np.angle(gaussian_filter1d(np.gradient(points), 4))) * 1j
        if self.wobble is not None and rng.random() < 0.55:
            # Real sides end to end: one for each piece, or at lengths that take no notice of the pieces.
            if rng.random() < 0.5:
                cuts = chain.cuts
            else:
                step = rng.uniform(0.12, 0.5)
                cuts = np.arange(-rng.random() * step, 1 + step, step).tolist()
            spans = np.diff(cuts)[:, None]
            sides = self.wobble[self.noise.integers(len(self.wobble), size=len(spans))]
            sides = sides * np.minimum(spans, 0.4) * self.noise.choice([-1, 1], spans.shape)
            places = np.array(cuts[:-1])[:, None] + spans * np.linspace(0, 1, WOBBLE_SAMPLES)
            offsets = gaussian_filter1d(np.interp(ALONG, places.ravel(), sides.ravel()), rng.uniform(0.5, 2.5))
            return points + normals * offsets * min(care, 1.3) * (1 if cuts is chain.cuts else _calm(chain))
        cycles = np.arange(DENSE + 1) / 2
        spectrum = (1 + (cycles / rng.uniform(2, 7)) ** 2) ** -rng.uniform(0.7, 1.3) * (cycles < rng.uniform(20, 80))
        offsets = np.fft.irfft(spectrum * self._complex_noise(DENSE + 1))[: DENSE + 1]
        return points + normals * (offsets - offsets.mean()) / offsets.std() * 0.0026 * care * _calm(chain)

    def _distort(self, points: Path, care: float) -> Path:
        """A slant, a squash and a slow drift, so that nothing is quite parallel and nothing quite closes."""
        squash, drift, warp = (self._complex_noise(3) * care).tolist()
        points = points - points.mean()
        return points + 0.035 * squash * points.conj() + 0.008 * drift * ALONG + 0.06 * warp * points**2

    def hook(self, points: Path, places: Floats, pieces: int) -> tuple[Path, Floats]:
        """Perhaps add flicks to the ends of ink that is about 1 long, and extend its points' `places` to them."""
        rng = self.rng
        for _ in range(2):
            if rng.random() < 0.2:
                steps = rng.randint(2, rng.choice([6, 9, 13]))
                turn = rng.choice([-1, 1]) * rng.uniform(0.6, 3) * np.linspace(rng.uniform(0.3, 1), 1, steps)
                if pieces <= PLAIN and rng.random() < 0.6:
                    # The pen is already on its way back, to the next stroke.
                    steps = rng.randint(8, round(LONG_HOOK * DENSE))
                    turn = rng.choice([-1, 1]) * np.linspace(rng.uniform(1.6, 3.1), rng.uniform(2, 3.2), steps)
                hook = points[-1] + np.exp(1j * (np.angle(points[-1] - points[-4]) + turn)).cumsum() / DENSE
                points = np.concatenate([points, hook])
                places = np.concatenate([places, places[-1] + np.sign(places[-1] - places[0]) * ALONG[1 : steps + 1]])
            points, places = points[::-1], places[::-1]
        return points, places

    def _sample(self, points: Path, places: Floats, corners: list[float], care: float) -> tuple[Path, Floats]:
        """Sample at even times a pen that slows down for corners, tight curves and the ends."""
        rng = self.rng
        stops = np.abs(places[:, None] - np.array([0, *corners, 1])).min(1)
        steps = np.diff(points)
        bend = np.abs(gaussian_filter1d(np.pad(np.angle(steps[1:] * steps[:-1].conj()), 1), 5)) * DENSE
        pace = (1 + bend / 6) ** (1 / 3) * (1 + rng.uniform(0, 4) * np.exp(-stops / rng.uniform(0.01, 0.04)))
        time = (pace ** rng.choice([0, 1, 1, 1])).cumsum()
        count = int(min(max(rng.lognormvariate(4.7, 0.7), 14 + 7 * len(corners) + bend.mean() * 2.5), 500))
        ticks = np.linspace(time[0], time[-1], count)
        ticks[1:-1] += self.noise.uniform(-0.45, 0.45, count - 2) * (ticks[1] - ticks[0]) * rng.choice([0, 0.4, 1])
        if not care:
            ticks = np.sort(np.concatenate([ticks, np.interp(corners, places, time)]))
        return np.interp(ticks, time, points), np.interp(ticks, time, places)


def _calm(chain: Chain) -> float:
    """People draw an intricate shape larger, so its wobble is a smaller share of it."""
    return min(1.0, (4 / len(chain.links)) ** 0.5)
