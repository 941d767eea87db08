"""Joins wires, gates and names into nets: first by the wires' ends, then by what else a dead wire touches."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.groups import Contact, Group, Tracing
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.linking import FAR, NEAR, Linker
from recognition.domains.circuit.trace.name_tags import end_cost
from recognition.domains.circuit.trace.pieces import STEP
from recognition.ink.boxes import Nearby

SAME_TERMINAL = 0.09
"""Wires that reach a gate closer together than this share of its width may be one."""
AGAINST_A_BACK = 0.16


def trace(layout: Layout) -> Tracing:
    nodes = len(layout.pieces) + len(layout.parts)
    groups = [Group() for _ in layout.pieces] + [Group(driver=index) for index in range(len(layout.parts))]
    for index, part in enumerate(layout.parts):
        if part.kind == BUBBLE:
            # Either side of a lone bubble may turn out to be the driven one.
            groups[len(layout.pieces) + index] = Group(named=True)
    tracing = Tracing(layout, DisjointSet(range(nodes)), groups, [[] for _ in layout.parts])
    for tag in layout.tags:
        if tag.node is not None:
            groups[tag.node].named = True
            upstream = tag.end is not None and (layout.ends[tag.end].heading / layout.flow).real < 0.5
            if upstream and tag.node < len(layout.pieces):
                groups[tag.node].source = tag
    near = {link.end for link in layout.links if link.cost < NEAR}
    for node, piece in enumerate(layout.pieces):
        groups[node].open = len(piece.line) * STEP > 0.4 and not {2 * node, 2 * node + 1} <= near
    for node, piece in enumerate(layout.pieces):
        if piece.follows:
            tracing.unite(node - 1, node)
    Linker(tracing).run()
    _merge_terminals(tracing)
    _share_names(tracing)
    _join_crossings(tracing)
    _touch_backs(tracing)
    return tracing


def _merge_terminals(tracing: Tracing) -> None:
    """Wires that reach a gate at one place are one input, unless each has a signal of its own."""
    fixed = {link.end for link in tracing.layout.fixed}
    for part, contacts in zip(tracing.layout.parts, tracing.contacts, strict=True):
        contacts.sort(key=lambda contact: part.local(contact.place).imag)
        kept = contacts[:1]
        for contact in contacts[1:]:
            a, b = tracing.group(kept[-1].node), tracing.group(contact.node)
            apart = ((contact.place - kept[-1].place) / part.facing).imag / part.width
            together = apart < SAME_TERMINAL * (0.5 if a.unnamed_input or b.unnamed_input else 1)
            exact = contact.end is not None and contact.end in fixed
            if (part.wanted == 1 or together) and not exact and (a is b or not (a.live and b.live)):
                tracing.unite(kept[-1].node, contact.node)
            else:
                kept.append(contact)
        contacts[:] = kept


def _share_names(tracing: Tracing) -> None:
    """A second wire may leave the same name, in another direction."""
    layout = tracing.layout
    tags = [tag for tag in layout.tags if tag.end is not None]
    loose = [e for index, e in enumerate(layout.ends) if index not in tracing.taken and tracing.group(e.node).wanting]
    if not tags or not loose:
        return
    near = Nearby(np.array([tag.centre for tag in tags])).pairs(np.array([end.place for end in loose]), 1.5, 2)
    for end, tag in ((loose[mine], tags[theirs]) for mine, theirs in zip(*near, strict=True)):
        first, group = layout.ends[tag.end or 0], tracing.group(end.node)
        turned = (end.heading / first.heading).real < 0.7
        if turned and not group.named and not group.live and end_cost(tag, end) < FAR:
            tracing.unite(end.node, first.node)


def _join_crossings(tracing: Tracing) -> None:
    """A wire with a gate at every end must take its signal from what it crosses, if that is one net only."""
    layout, samples = tracing.layout, tracing.layout.samples
    open_ = {tracing.root(end.node) for index, end in enumerate(layout.ends) if index not in tracing.taken}
    starved = [
        node for node in range(len(layout.pieces)) if tracing.group(node).wanting and tracing.root(node) not in open_
    ]
    if not starved:
        return
    own = np.flatnonzero(np.isin(samples.piece, starved))
    mine, theirs = samples.nearby.pairs(samples.points[own], 0.12, 12)
    apart = samples.piece[own[mine]] != samples.piece[theirs]
    met: dict[int, dict[int, tuple[int, int, complex]]] = {}
    for here, there in zip(own[mine[apart]].tolist(), theirs[apart].tolist(), strict=True):
        join = int(samples.piece[here]), int(samples.piece[there]), complex(samples.points[there])
        if tracing.group(join[1]).live:
            met.setdefault(tracing.root(join[0]), {})[tracing.root(join[1])] = join
    for others in met.values():
        if len(others) == 1:
            (join,) = others.values()
            tracing.unite(*join[:2])
            tracing.joins.append(join)


def _touch_backs(tracing: Tracing) -> None:
    """An inverter that is drawn with its back against a wire needs no wire of its own."""
    layout = tracing.layout
    for index, part in enumerate(layout.parts):
        if part.wanted == 1 and not tracing.contacts[index]:
            rear = part.ink[((part.ink - part.centre) / part.facing).real < -0.15 * part.length]
            mine, theirs = layout.samples.nearby.pairs(rear, AGAINST_A_BACK, 2)
            for point in theirs[np.argsort(np.abs(rear[mine] - layout.samples.points[theirs]))].tolist():
                node = int(layout.samples.piece[point])
                if tracing.root(node) != tracing.root(len(layout.pieces) + index):
                    tracing.contacts[index].append(Contact(node, complex(layout.samples.points[point])))
                    tracing.group(node).feeds += 1
                    break
