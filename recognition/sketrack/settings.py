"""SKETRACK's tunables. Scores are log-probabilities, so weights and costs are in nats."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Settings:
    clustering: bool = True
    """§4.3. Without it the only candidates are the greedy groups."""
    msvm: bool = True
    """§4.4.1. Without it the encoder alone says what a candidate is."""
    arrowheads: bool = True
    """§4.4.2. Without it the encoder alone says which way an arrow runs."""
    skimming: bool = True
    """Without it every letter of a flowchart goes through every stage."""
    solver: Literal["exact", "lion"] = "exact"
    """§4.5."""

    least_affinity: float = 0.02
    """Pairs less likely than this to share a symbol are not in the graph that is clustered."""
    largest_component: int = 24
    """Strokes. A larger component keeps only its greedy groups."""
    most_clusters: int = 6
    """Each component is clustered at every k up to this."""
    margin: float = 5.0
    """A hypothesis that scores this much below the greedy reading of its strokes is dropped."""

    affinity_weight: float = 0.6
    """Below 1, since the pairs of one symbol repeat each other's evidence."""
    kind_weight: float = 0.5
    """The MSVM's share, against the encoder's, in choosing among the kinds of node."""
    reject_weight: float = 0.7
    """Of the MSVM's opinion that a candidate is a whole node at all."""
    novelty_weight: float = 10.0
    """The cost of lying twice as far from the training symbols as the KNN boundary allows."""
    unknown_symbol: float = 3.0
    """The cost of calling a node beyond that boundary no known symbol."""
    unfinished: float = 1.0
    """The most that the node with the newest stroke pays for not looking like a whole one."""
    overlap_weight: float = 2.0
    """Of eq. 15."""

    head_weight: float = 0.7
    """Of eq. 13."""
    connector_weight: float = 0.4
    """Of eq. 14."""
    tail_weight: float = 0.5
    """Of the encoder's opinion on which stroke end is the tail."""
    reach_weight: float = 4.0
    """Of the log of how far a shaft falls short of spanning its arrow."""
    loose_end: float = 1.0
    """The cost of an arrow's end that touches no node."""
    missing_source: float = 4.0
    """Its cost at the tail instead, in a domain that has a kind of arrow for coming from nowhere."""
    unexpected_loop: float = 4.0
    """The cost of an arrow back to its own source, in a domain where that is rare."""

    least_ownership: float = 0.25
    """A label with less evidence for any owner is a free note, unless it lies inside a node."""
    least_split: float = 0.7
    """How sure the encoder must be that a stroke draws two symbols before it is cut."""
