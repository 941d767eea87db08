"""What a network sees of a point: its surroundings at four scales (§4.1), as numbers or as pictures.

Strokes are complex tensors (strokes, COUNT) from `Trace.resampled`. Asking for fewer scales drops the
smallest first, as the paper's Table 5 does.
"""

import torch
from torch import Tensor
from torch.nn import functional

from recognition.ctpd.trace import COUNT, LAST

WINDOWS = (256, 128, 64, 32)
"""Sides of the context images, in pixels of a stroke that is `STROKE_PIXELS` across."""
STROKE_PIXELS = 450
REACHES = (12, 6, 3, 1)
"""Points on each side that those windows hold of a typical stroke, about 1,400 pixels long."""
CANVAS = 480


def sequence_channels(scales: int) -> int:
    return 4 * scales + 4


def sequence_contexts(paths: Tensor, scales: int) -> Tensor:
    """From x and y (strokes, COUNT, 2), (strokes, COUNT, channels): how it bends at each scale, and its ends."""
    index = torch.arange(COUNT, device=paths.device)
    before = torch.stack([index - reach for reach in REACHES[:scales]]).clamp(min=0)
    after = torch.stack([index + reach for reach in REACHES[:scales]]).clamp(max=LAST)
    x, y = paths[..., 0].contiguous(), paths[..., 1].contiguous()

    def chords(places: Tensor) -> tuple[Tensor, Tensor]:
        dx, dy = (axis.index_select(1, places.flatten()).view(-1, scales, COUNT) - axis[:, None] for axis in (x, y))
        return dx, dy

    (bx, by), (ax, ay) = chords(before), chords(after)
    lengths = ((bx * bx + by * by) * (ax * ax + ay * ay)).sqrt()
    sine, cosine = (by * ax - bx * ay) / (lengths + 1e-4), -(bx * ax + by * ay) / (lengths + 1e-4)
    inner = (index > 0) & (index < LAST)
    slack = 1 - lengths / ((index - before) * (after - index)).clamp(min=1)
    # The first channel magnifies slight bends, which are all that tells a shallow arc from a line.
    bends = [functional.softsign(8 * sine) * 1.5, 2 * sine, (1 - cosine) * inner, 4 * slack * inner]
    to_ends = [((x - x[:, end, None]) ** 2 + (y - y[:, end, None]) ** 2).sqrt() for end in (0, LAST)]
    nearness = [6 / (3 + distance) for distance in to_ends]
    along = [(6 / (3 + steps)).expand_as(x) for steps in (index, LAST - index)]
    return torch.cat([*bends, torch.stack(nearness + along, 1)], 1).transpose(1, 2)


def image_contexts(paths: Tensor, places: Tensor, scales: int, pixels: int) -> Tensor:
    """(strokes, places, scales, pixels, pixels): pictures centred on the points `places` (strokes, places).

    Unlike the paper's, each is turned so that the pen travels to the right. That shows which way a curve
    bends, and spares a small network from learning every rotation.
    """
    xy = torch.view_as_real(paths)
    low, high = xy.amin(1, keepdim=True), xy.amax(1, keepdim=True)
    xy = (xy - (low + high) / 2) * STROKE_PIXELS / (high - low).amax(2, keepdim=True).clamp(min=1e-6)
    canvas = _draw(xy + CANVAS / 2)
    points = torch.view_as_complex(xy.contiguous())
    travel = points.gather(1, (places + 2).clamp(max=LAST)) - points.gather(1, (places - 2).clamp(min=0))
    heading = torch.polar(torch.ones_like(travel.real), travel.angle())
    side = (torch.arange(pixels, device=paths.device) + 0.5) / pixels - 0.5
    square = torch.complex(*torch.meshgrid(side, side, indexing="xy")).flatten()
    pictures = []
    for window in WINDOWS[:scales]:
        shrink = max(window // pixels, 1)
        level = functional.avg_pool2d(canvas, shrink) * shrink
        grid = points.gather(1, places)[..., None] + heading[..., None] * square * window
        pictures.append(functional.grid_sample(level, torch.view_as_real(grid) * 2 / CANVAS, align_corners=False))
    return torch.stack(pictures, 3).view(*places.shape, scales, pixels, pixels).clamp(max=2)


def _draw(xy: Tensor) -> Tensor:
    """(strokes, 1, CANVAS, CANVAS), with a soft line about two pixels wide."""
    dots = LAST * 64 + 1
    x, y = functional.interpolate(xy.transpose(1, 2), size=dots, mode="linear", align_corners=True).long().unbind(1)
    canvas = xy.new_zeros(len(xy), CANVAS * CANVAS).scatter_(1, y * CANVAS + x, 1.0)
    return functional.avg_pool2d(canvas.view(-1, 1, CANVAS, CANVAS), 3, stride=1, padding=1) * 3
