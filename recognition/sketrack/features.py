"""What the encoder sees of each stroke and each near pair. None of it has a unit, a position or a time."""

from dataclasses import dataclass

import torch
from torch import Tensor

from recognition.sketrack.neighbours import SAMPLES, choose_neighbours

WINDOW = 3
"""The recurrent network sees this many strokes before and after each one."""
COARSE = [0, 3, 6, 9, 11, 13, 14, 16, 17, 19, 20, 22, 25, 28, 31]
SHAPE_CHANNELS, STROKE_FEATURES, STEP_FEATURES, PAIR_FEATURES = 7, 11, 8, 84


@dataclass(frozen=True)
class Graph:
    """One or many drawings, their n strokes laid end to end."""

    shapes: Tensor  # (n, SHAPE_CHANNELS, SAMPLES)
    strokes: Tensor  # (n, STROKE_FEATURES)
    window: Tensor  # (n, 2 WINDOW + 1) indices, padded with the stroke itself
    steps: Tensor  # (n, 2 WINDOW + 1, STEP_FEATURES)
    neighbours: Tensor  # (n, k) indices, padded with the stroke itself
    real: Tensor  # (n, k), false on padding
    pairs: Tensor  # (n, k, PAIR_FEATURES)


def _squash(ratio: Tensor) -> Tensor:
    """Linear near zero and logarithmic beyond, so that both a hair's gap and a long way register."""
    return ratio.sign() * torch.log1p(8 * ratio.abs()) * 0.5


def _to_line(ends: Tensor, lines: Tensor) -> tuple[Tensor, Tensor]:
    """From (2, 2, n, k) ends, the step to the nearest place on (2, m, n, k) lines, and that place."""
    dx, dy = lines.diff(dim=1)[:, :, None]
    px, py = lines[:, :-1, None] - ends[:, None]
    along = ((px * dx + py * dy) / -(dx * dx + dy * dy + 1e-12)).clamp(0, 1)
    px, py = px + along * dx, py + along * dy
    best = (px * px + py * py).min(dim=0, keepdim=True).indices
    place = (best + along.gather(0, best)) / len(along)
    return torch.cat([px.gather(0, best), py.gather(0, best)]), 2 * place[0] - 1


def build_graph(samples: Tensor, listed: Tensor, drawing: Tensor) -> Graph:
    """`samples` and `listed` come from `neighbours.py`; `drawing` (n) numbers the drawing of each stroke."""
    count = len(samples)
    own = torch.arange(count, device=samples.device)[:, None]
    low, high = samples.amin(dim=1), samples.amax(dim=1)
    centre, extent = (low + high) / 2, high - low
    size = extent.norm(dim=1)
    near = choose_neighbours(samples, size, listed)
    real = near != own
    # The neighbourhood's scale. A mean of roots is swayed neither by dots nor by one long arrow.
    scale = ((size[near].sqrt() * real).sum(dim=1) + size.sqrt()).div(real.sum(dim=1) + 1).square() + 1e-5
    size = torch.maximum(size, 0.03 * scale)

    outline = (samples - centre[:, None]) / size[:, None, None]
    moves = outline.diff(dim=1)
    lengths = moves.norm(dim=2, keepdim=True)
    heading = moves / (lengths + 1e-4)
    heading = torch.cat([heading, heading[:, -1:]], dim=1)
    before = torch.cat([heading[:, :1], heading[:, :-1]], dim=1)
    turn_cos = (before * heading).sum(dim=2, keepdim=True)
    turn_sin = before[..., :1] * heading[..., 1:] - before[..., 1:] * heading[..., :1]
    place = torch.linspace(-1, 1, SAMPLES, device=samples.device).expand(count, -1)[..., None]
    shapes = torch.cat([3 * outline, heading, 1 - turn_cos, 2 * turn_sin, place], dim=2).transpose(1, 2)

    travel = lengths.sum(dim=1)
    strokes = torch.cat(
        [
            (size / scale).log()[:, None],
            _squash(extent / scale[:, None]),
            extent / size[:, None],
            torch.log1p(travel),
            _squash((outline[:, -1] - outline[:, 0]).norm(dim=1, keepdim=True)),
            turn_sin.sum(dim=1) / 4,
            turn_sin.abs().sum(dim=1) / 6,
            (1 - turn_cos).sum(dim=1) / 4,
            real.float().mean(dim=1, keepdim=True),
        ],
        dim=1,
    )

    window = (own + torch.arange(-WINDOW, WINDOW + 1, device=samples.device)).clamp(0, count - 1)
    apart = (centre[window] - centre[:, None]).norm(dim=2) > 3 * (size[window] + size[:, None]) + 3 * scale[:, None]
    window = torch.where((drawing[window] != drawing[:, None]) | apart, own, window)
    unit = scale[:, None, None]
    steps = torch.cat(
        [
            _squash((centre[window] - centre[:, None]) / unit),
            _squash((samples[:, 0][window] - samples[:, -1:]) / unit),
            _squash((samples[:, -1][window] - samples[:, :1]) / unit),
            (size[window] / size[:, None]).log().clamp(-5, 5)[..., None],
            (window == own)[..., None],
        ],
        dim=2,
    )

    pairs = _pair_features(samples, near, torch.cat([low, high], dim=1), size, scale, heading)
    return Graph(shapes, strokes, window, steps, near, real, pairs)


def _pair_features(
    samples: Tensor, near: Tensor, boxes: Tensor, size: Tensor, scale: Tensor, heading: Tensor
) -> Tensor:
    """Every tensor here ends in (n, k), and x and y come first: a last axis of two is several times slower."""

    def both(values: Tensor) -> tuple[Tensor, Tensor]:
        flat = values.reshape(-1, len(near))
        theirs = flat.gather(1, near.flatten().expand(len(flat), -1)).view(*values.shape, -1)
        return values[..., None].expand_as(theirs).contiguous(), theirs

    def norm(vectors: Tensor) -> Tensor:
        return (vectors[0] * vectors[0] + vectors[1] * vectors[1]).sqrt()

    unit = scale[:, None]
    my_size, their_size = both(size)
    mine, theirs = both(samples[:, COARSE].permute(2, 1, 0))
    my_ends, their_ends = mine[:, :: len(COARSE) - 1], theirs[:, :: len(COARSE) - 1]
    to_them, their_place = _to_line(my_ends, theirs)
    to_me, my_place = _to_line(their_ends, mine)
    end_gaps = torch.cat([norm(to_them), norm(to_me)])
    end_to_end = norm(my_ends[:, :, None] - their_ends[:, None]).flatten(0, 1)

    my_box, their_box = both(boxes.T)
    least, most = torch.minimum(my_box, their_box), torch.maximum(my_box, their_box)
    middle, joint = ((least[:2] + most[2:]) / 2)[:, None], norm(most[2:] - least[:2]) + 0.03 * unit
    mine, theirs = mine[:, ::2], theirs[:, ::2]
    gap = torch.cat([norm(mine[:, 1:-1, None] - theirs[:, None, 1:-1]).flatten(0, 1), end_gaps]).amin(
        dim=0, keepdim=True
    )
    lengths = torch.cat([end_gaps, end_to_end, gap, their_box - my_box, least[2:] - most[:2]])

    # Eq. 1 and 2 over the two strokes' directions: the share that differ, and the Euclidean distance.
    my_way, their_way = both(heading[:, COARSE[::2]].permute(2, 1, 0))
    agreement = (my_way * their_way).sum(dim=0)
    p_distance = (agreement < 0.7).float().mean(dim=0)
    euclidean = (2 - 2 * agreement).mean(dim=0).clamp(min=0).sqrt()

    offset = near - torch.arange(len(near), device=near.device)[:, None]
    in_order = [offset == step for step in (-3, -2, -1, 1, 2, 3)]
    return (
        torch.cat(
            [
                ((mine - middle) * (3 / joint)).flatten(0, 1),
                ((theirs - middle) * (3 / joint)).flatten(0, 1),
                _squash(torch.cat([to_them.flatten(0, 1), to_me.flatten(0, 1), lengths]) / unit),
                _squash(lengths / torch.minimum(my_size, their_size)) * 0.7,
                their_place,
                my_place,
                torch.stack([(their_size / my_size).log().clamp(-5, 5), p_distance, euclidean]),
                torch.stack([*in_order, offset.abs() <= 8]).float(),
            ]
        )
        .permute(1, 2, 0)
        .contiguous()
    )
