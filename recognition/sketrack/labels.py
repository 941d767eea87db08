"""Text strokes into blocks, and blocks to the node or arrow that they label (§4.1)."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from recognition.domains.base import Notation
from recognition.ink.corrections import Group
from recognition.sketrack.clustering import greedy_groups, weakest_link
from recognition.sketrack.encoder import OWNER
from recognition.sketrack.maxsum import Hypothesis
from recognition.sketrack.neighbours import Samples
from recognition.sketrack.opinion import Opinion, pooled_chance
from recognition.sketrack.settings import Settings


@dataclass(frozen=True)
class Block:
    strokes: Group
    owner: Hypothesis | None
    confidence: float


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
    blocks: list[Block] = []
    in_node: dict[Group, list[Block]] = defaultdict(list)
    for group in greedy_groups(letters, opinion.affinity):
        owner, sureness = _owner(group, owners, samples, opinion, settings)
        # All the writing in one node is one label, however it is spaced.
        if owner and owner.is_node:
            in_node[owner.strokes].append(Block(group, owner, sureness))
        else:
            blocks.append(Block(group, owner, min(sureness, weakest_link(group, opinion.affinity))))
    for parts in in_node.values():
        strokes = tuple(sorted(stroke for part in parts for stroke in part.strokes))
        blocks.append(Block(strokes, parts[0].owner, min(part.confidence for part in parts)))
    writing = opinion.chance(("text",))
    return [
        *(
            Block(b.strokes, b.owner, min(b.confidence, writing[list(b.strokes)].min(), _apart(b, opinion)))
            for b in blocks
        ),
        *(Block(group, _owner(group, owners, samples, opinion, settings)[0], 1) for group in fixed),
    ]


def _apart(block: Block, opinion: Opinion) -> float:
    """The chance that no other stroke belongs with the block."""
    members = set(block.strokes)
    outside = (odds for a in members for b, odds in opinion.affinity[a].items() if b not in members)
    return float(expit(-max(outside, default=-np.inf)))


def _owner(
    block: Group, owners: dict[int, Hypothesis], samples: Samples, opinion: Opinion, settings: Settings
) -> tuple[Hypothesis | None, float]:
    members = list(block)
    votes: dict[Group, list[float]] = defaultdict(list)
    neighbours, chances = opinion.neighbours[members].ravel(), opinion.links[members, :, OWNER].ravel()
    for other, chance in zip(neighbours.tolist(), chances.tolist(), strict=True):
        if other in owners:
            votes[owners[other].strokes].append(chance)
    if not votes:
        return None, 1
    evidence = {group: pooled_chance(chances) for group, chances in votes.items()}
    rivals = {group: chance for group, chance in evidence.items() if chance > 0.05} or evidence
    if len(rivals) > 1 and not any(owners[group[0]].is_node for group in rivals):
        rivals = _favour_nearest(rivals, samples[members], samples)
    best = max(rivals, key=rivals.__getitem__)
    if max(rivals.values()) >= settings.least_ownership:
        return owners[best[0]], rivals[best] / max(1, sum(rivals.values()))
    middle = samples[members].mean(axis=(0, 1))
    for group in evidence:
        outline = samples[list(group)].reshape(-1, 2)
        if owners[group[0]].is_node and (outline.min(axis=0) < middle).all() and (middle < outline.max(axis=0)).all():
            return owners[group[0]], 0.5
    return None, 1 - evidence[best]


def _favour_nearest(evidence: dict[Group, float], label: Samples, samples: Samples) -> dict[Group, float]:
    """Share the evidence out again among arrows, more to the nearer, as the paper's rule has it."""
    ink = label[:, ::4].reshape(-1, 2) @ [1, 1j]
    slack = 0.5 * np.abs(ink - ink.mean()).max() + 1e-9
    gaps = {group: np.abs(ink[:, None] - samples[list(group)].reshape(-1, 2) @ [1, 1j]).min() for group in evidence}
    weights = {group: float(chance / (gaps[group] + slack) ** 2) for group, chance in evidence.items()}
    total = sum(evidence.values()) / (sum(weights.values()) or 1)
    return {group: weight * total for group, weight in weights.items()}
