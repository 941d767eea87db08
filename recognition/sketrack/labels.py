"""Text strokes into blocks, and blocks to the node or arrow that they label (§4.1)."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from recognition.domains.base import Notation
from recognition.ink.corrections import Group
from recognition.sketrack.calibration import Choice
from recognition.sketrack.clustering import greedy_groups
from recognition.sketrack.encoder import OWNER, SMOOTHING
from recognition.sketrack.maxsum import Hypothesis
from recognition.sketrack.neighbours import Samples
from recognition.sketrack.opinion import Opinion, pooled_chance
from recognition.sketrack.settings import Settings

RIVAL = 0.05
"""An arrow with more evidence than this for owning a label is weighed by its distance too."""
INSIDE = 0.5
"""The evidence that a node has for owning writing inside it which nothing else claims."""
MOST_OWNERS = 3


@dataclass(frozen=True)
class Block:
    """The options of `owners` are symbols' strokes, or None for a free note."""

    strokes: Group
    owners: Choice
    in_node: bool


def find_blocks(
    letters: list[int],
    fixed: list[Group],
    symbols: list[Hypothesis],
    samples: Samples,
    opinion: Opinion,
    domain: Notation,
    settings: Settings,
) -> list[Block]:
    """`letters` are the strokes of text to be grouped, and `fixed` the blocks that a user has settled."""
    owners = {stroke: symbol for symbol in symbols if symbol.kind in domain.labelled for stroke in symbol.strokes}

    def block_of(group: Group) -> Block:
        choice = _owners(group, owners, samples, opinion, domain, settings)
        return Block(group, choice, choice.options[0] is not None and owners[choice.options[0][0]].is_node)

    blocks = [block_of(group) for group in fixed]
    in_node: dict[Group, list[Block]] = defaultdict(list)
    for block in map(block_of, greedy_groups(letters, opinion.affinity)):
        (in_node[block.owners.options[0]] if block.in_node else blocks).append(block)
    # All the writing in one node is one label, however it is spaced. Its largest part speaks for it.
    for parts in in_node.values():
        strokes = tuple(sorted(stroke for part in parts for stroke in part.strokes))
        blocks.append(Block(strokes, max(parts, key=lambda part: len(part.strokes)).owners, True))
    return blocks


def _owners(
    block: Group,
    owners: dict[int, Hypothesis],
    samples: Samples,
    opinion: Opinion,
    domain: Notation,
    settings: Settings,
) -> Choice:
    """The evidence: taken; the encoder's log-chance; that after nearness has had its say; no owner."""
    members = list(block)
    votes: dict[Group, list[float]] = defaultdict(list)
    neighbours, chances = opinion.neighbours[members].ravel(), opinion.links[members, :, OWNER].ravel()
    for other, chance in zip(neighbours.tolist(), chances.tolist(), strict=True):
        if other in owners:
            votes[owners[other].strokes].append(chance)
    believed = {group: pooled_chance(chances) for group, chances in votes.items()}
    rivals = {group: chance for group, chance in believed.items() if chance > RIVAL}
    weighed = dict(believed)
    if len(rivals) > 1 and not any(owners[group[0]].is_node for group in rivals):
        weighed |= _favour_nearest(rivals, samples[members], samples)
    if max(weighed.values(), default=1) < settings.least_ownership:
        middle = samples[members].mean(axis=(0, 1))
        for group in believed:
            holder, outline = owners[group[0]], samples[list(group)].reshape(-1, 2)
            inside = (outline.min(axis=0) < middle).all() and (middle < outline.max(axis=0)).all()
            if inside and holder.is_node and holder.kind not in domain.frames:
                weighed[group] = INSIDE
                break
    ranked = sorted(weighed, key=lambda group: -weighed[group])[:MOST_OWNERS]
    owned = bool(ranked) and weighed[ranked[0]] >= settings.least_ownership
    options: list[Group | None] = [*ranked, None] if owned else [None, *ranked]

    def log(chances: dict[Group, float], owner: Group | None) -> float:
        return math.log(SMOOTHING + (chances[owner] if owner else max(1 - max(chances.values(), default=0), 0)))

    return Choice(options, [(float(o == options[0]), log(believed, o), log(weighed, o), float(not o)) for o in options])


def _favour_nearest(evidence: dict[Group, float], label: Samples, samples: Samples) -> dict[Group, float]:
    """Share the evidence out again among arrows, more to the nearer, as the paper's rule has it."""
    ink = label[:, ::4].reshape(-1, 2) @ [1, 1j]
    slack = 0.5 * np.abs(ink - ink.mean()).max() + 1e-9
    gaps = {group: np.abs(ink[:, None] - samples[list(group)].reshape(-1, 2) @ [1, 1j]).min() for group in evidence}
    weights = {group: float(chance / (gaps[group] + slack) ** 2) for group, chance in evidence.items()}
    total = sum(evidence.values()) / (sum(weights.values()) or 1)
    return {group: weight * total for group, weight in weights.items()}
