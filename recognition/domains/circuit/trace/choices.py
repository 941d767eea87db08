"""Every choice that tracing has to make, less what the user has settled. Lengths are in gate sizes."""

from dataclasses import replace

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.junctions import Junction
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.link_network import Table, choices_of, tabulated
from recognition.domains.circuit.trace.links import Choice, Link
from recognition.domains.circuit.trace.name_tags import Tag
from recognition.domains.circuit.trace.parts import LEAD
from recognition.ink.boxes import least_in_groups

# Nats, for what depends on a label's words or is too rare to learn.
PROSE, VALUES = 4.0, 4.0
"""Several words as a name, and what looks like a signal's values."""
UNATTACHED, UNATTACHED_PIN = 2.5, 4.0
"""A short name, or a port's box, that names nothing."""
BESIDE, BESIDE_BY_GAP = 0.8, 2.5
"""A name beside a wire, and more for each gate size that it stands off."""
BACK_TO_A_WIRE, ALONG_A_BACK = 2.5, 5.0
"""An input from a wire that runs along the back of an inverter or a gate that may be tied, and of any other gate."""
IGNORED_TOUCH = 3.5
"""Leaving loose the end of a short wire that is right on another. The network has seen no short circuits."""
RAIL_STOPS = 3.2
"""The most against a named rail that only happens to stop on a wire. An unused one that does so is still a short."""
RAIL_OVERSHOT = 3.0
"""Joining a rail to a wire that crosses it near its end."""

TOUCH, RAIL = 0.05, 2.0
"""The gap within which an end is right on a wire, and the length past which a straight wire may be a rail."""
BESIDE_REACH, BACK_REACH = 0.6, 0.16


def table_of(layout: Layout) -> Table:
    """The choices that the network weighs."""
    low, high = np.array([(tag.low, tag.high) for tag in layout.tags], complex).reshape(-1, 2).T
    boxed = np.array([tag.pin is not None for tag in layout.tags], float)
    return tabulated([*layout.offers, *layout.candidates.to_names(low, high, boxed, layout.busy)], layout.crossings)


def choices(layout: Layout) -> list[Choice]:
    owned = _owned(layout)
    weighed = choices_of(table_of(layout))
    named = {link.end for choice in weighed if (link := choice.links[np.argmin(choice.costs)]).to == "name"}
    found = [_with_words(_as_drawn(choice, layout, named), layout.tags, owned) for choice in weighed]
    found += [*_beside(layout, owned), *_backs(layout)]
    fixed = [*layout.fixed, *owned.values(), *_placed_ports(layout)]
    if layout.junctions:
        found, more = obeying(layout, found)
        fixed += more
    return [Choice([link], [0.0]) for link in fixed] + found


def symbols_of(layout: Layout, link: Link) -> tuple[str, str]:
    """The two that it joins."""
    if link.to in ("name", "beside"):
        other = layout.tags[link.target].symbols[0]
    elif link.via is not None:
        other = layout.parts[link.target].input_bubbles[link.via].symbol["id"]
    else:
        other = layout.symbol_of(link.target + len(layout.pieces) * (link.to != "wire"))
    return layout.symbol_of(link.node), other


def _as_drawn(choice: Choice, layout: Layout, named: set[int | None]) -> Choice:
    """Keeps the search from mending what a student really drew wrongly: a short circuit, or a rail with no name."""
    end, samples = choice.links[0].end, layout.samples
    if end is None or end >= layout.ends.first_tip or samples.turning_back[end]:
        return choice
    length, costs = samples.lengths[end // 2], list(choice.costs)
    straight = samples.spans[end // 2] > max(RAIL, 0.95 * length)
    rail = straight and layout.busy[end ^ 1] > 8 * TOUCH
    if straight and end ^ 1 in named and choice.links[np.argmin(costs)].to == "wire":
        costs[0] = min(costs[0], RAIL_STOPS)
    for row, link in enumerate(choice.links):
        if link.to == "wire" and link.gap < TOUCH and 6 * TOUCH < length < RAIL and costs[0] > costs[row]:
            costs[0] = choice.costs[0] + IGNORED_TOUCH
        elif link.to == "wire" and rail and ((link.place - link.origin) / layout.ends.headings[end]).real < -3 * TOUCH:
            costs[row] += RAIL_OVERSHOT * (
                np.abs(layout.pieces[link.target].line[[0, -1]] - link.place).min() > 4 * TOUCH
            )
    return Choice(choice.links, costs)


def _unlike_a_name(tag: Tag) -> float:
    return PROSE if tag.prose else VALUES * tag.valuelike


def _with_words(choice: Choice, tags: list[Tag], owned: dict[int, Link]) -> Choice:
    if choice.links[-1].to != "name":
        return choice
    rows = [
        (link, cost + (_unlike_a_name(tags[link.target]) if link.to == "name" else 0))
        for link, cost in zip(choice.links, choice.costs, strict=True)
        if link.to != "name" or link.target not in owned
    ]
    return Choice([link for link, _ in rows], [cost for _, cost in rows])


def _nodes(layout: Layout) -> dict[str, list[int]]:
    nodes: dict[str, list[int]] = {}
    for node in range(len(layout.pieces) + len(layout.parts)):
        nodes.setdefault(layout.symbol_of(node), []).append(node)
    return nodes


def _nearest(layout: Layout, nodes: list[int], place: complex) -> int:
    def gap(node: int) -> float:
        ink = layout.pieces[node].line if node < len(layout.pieces) else layout.parts[node - len(layout.pieces)].ink
        return float(np.abs(ink - place).min())

    return min(nodes, key=gap)


def _owned(layout: Layout) -> dict[int, Link]:
    """By tag, for the names that the user gave to a wire or a gate."""
    given = [(index, tag) for index, tag in enumerate(layout.tags) if tag.chosen_owner and not tag.pin]
    nodes = _nodes(layout) if given else {}
    return {
        index: Link("beside", _nearest(layout, own, tag.centre), None, tag.centre, index, tag.centre)
        for index, tag in given
        if (own := nodes.get(tag.chosen_owner or ""))
    }


def _placed_ports(layout: Layout) -> list[Link]:
    ports = {tag.pin["id"]: index for index, tag in enumerate(layout.tags) if tag.pin}
    return [
        Link("name", end // 2, end, place := complex(layout.ends.places[end]), ports[bound.symbol], place)
        for end, bound in enumerate(bound for piece in layout.pieces for bound in piece.bound)
        if bound and bound.symbol in ports
    ]


def _beside(layout: Layout, owned: dict[int, Link]) -> list[Choice]:
    """For each tag, what it is if no end has it: a note, or the name of a wire that passes by."""
    if not (tags := layout.tags):
        return []
    samples, first_tag = layout.samples, len(layout.pieces) + len(layout.parts)
    low, high = np.array([(tag.low, tag.high) for tag in tags], complex).T
    mine, theirs = samples.nearby.pairs((low + high) / 2, BESIDE_REACH + min(np.abs(high - low).max(), 10) / 2, 32)
    points, low, high = samples.points[theirs], low[mine], high[mine]
    gaps = np.abs(points - np.clip(points.real, low.real, high.real) - 1j * np.clip(points.imag, low.imag, high.imag))
    found = {}
    for index, tag in enumerate(tags):
        alone = UNATTACHED_PIN if tag.pin else UNATTACHED * tag.namelike
        found[index] = Choice([Link("nothing", first_tag + index, None, tag.centre, index)], [alone])
    for row in least_in_groups(mine, samples.piece[theirs], gaps).tolist():
        index, gap = int(mine[row]), float(gaps[row])
        if gap < BESIDE_REACH:
            node, tag = int(samples.piece[theirs[row]]), tags[index]
            found[index].links.append(Link("beside", node, None, complex(points[row]), index, tag.centre, gap))
            found[index].costs.append(BESIDE + BESIDE_BY_GAP * gap + _unlike_a_name(tag))
    return [choice for index, choice in found.items() if index not in owned]


def _backs(layout: Layout) -> list[Choice]:
    """A wire may run along a gate's back, or turn there, where it has no end."""
    found, samples = [], layout.samples
    for index, part in enumerate(layout.parts):
        if part.kind in (BUBBLE, LEAD) or "placed" in part.symbol or part.input_bubbles:
            continue
        local = (part.ink - part.centre) / part.facing
        rear = local.real < -0.15 * part.length
        halves = [rear] if part.wanted == 1 else [rear & (side * local.imag > 0.1 * part.width) for side in (-1, 1)]
        cost = BACK_TO_A_WIRE if part.wanted == 1 or part.kind in ("nand", "nor") else ALONG_A_BACK
        for back in (part.ink[half] for half in halves):
            mine, near = samples.nearby.pairs(back, BACK_REACH, 2)
            near = near[np.argsort(np.abs(back[mine] - samples.points[near]))]
            for point in near[samples.from_end[near] > (1 if part.wanted == 1 else 5)][:1].tolist():
                node, place = int(samples.piece[point]), complex(samples.points[point])
                links = [Link("nothing", node, None, place), Link("input", node, None, place, index, place)]
                found.append(Choice(links, [0.0, cost]))
    return found


def obeying(layout: Layout, found: list[Choice]) -> tuple[list[Choice], list[Link]]:
    """The choices without the links that the user ruled out, and the links that they asked for where none was."""
    by_pair: dict[frozenset[str], list[tuple[float, int, Link]]] = {}
    for index, choice in enumerate(found):
        for link, cost in zip(choice.links, choice.costs, strict=True):
            if link.to != "nothing":
                by_pair.setdefault(frozenset(symbols_of(layout, link)), []).append((cost, index, link))
    barred: set[int] = set()
    forced: dict[int, Link] = {}
    more, nodes = [], _nodes(layout)
    for said in layout.junctions:
        # Of a gate or a label only the wire's place counts, since several of its ends may be near one.
        meant = [row for row in by_pair.get(frozenset(said.symbols), []) if _is_meant(layout, said, row[2])]
        if said.is_cut:
            own = (link for pair, rows in by_pair.items() if said.symbols[0] in pair for *_, link in rows)
            barred.update(
                id(link)
                for link in own
                if said.is_at(link.origin) and link.end is not None and layout.symbol_of(link.node) == said.symbols[0]
            )
        elif not said.joined:
            barred.update(id(link) for *_, link in meant)
        elif meant:
            _, index, link = min(meant, key=lambda row: row[0])
            if forced.setdefault(index, link) is not link:
                more.append(replace(link, end=None, to="beside" if link.to == "name" else link.to))
        else:
            more += _unforeseen(layout, said, nodes)
    obeyed = []
    for index, choice in enumerate(found):
        rows = [(link, cost) for link, cost in zip(choice.links, choice.costs, strict=True) if id(link) not in barred]
        if index in forced:
            rows = [(forced[index], 0.0)]
        least = min(cost for _, cost in rows) if len(rows) < len(choice.links) else 0.0
        obeyed.append(Choice([link for link, _ in rows], [cost - least for _, cost in rows]))
    return obeyed, more


def _is_meant(layout: Layout, said: Junction, link: Link) -> bool:
    if link.to == "wire":
        return said.is_at(link.origin, link.place)
    here = said.places[said.symbols.index(layout.symbol_of(link.node))]
    return Junction(said.symbols, (here, here), said.joined).is_at(link.origin)


def _unforeseen(layout: Layout, said: Junction, nodes: dict[str, list[int]]) -> list[Link]:
    """The link for a junction between things that are too far apart to have been thought of."""
    first_part = len(layout.pieces)
    sides = zip(said.symbols, said.places, strict=True)
    known = sorted(
        (_nearest(layout, nodes[name], place), place.real, place.imag) for name, place in sides if name in nodes
    )
    if not known:
        return []
    node, here = known[0][0], complex(*known[0][1:])
    if len(known) == 1:
        named = [index for index, tag in enumerate(layout.tags) if not {*tag.symbols}.isdisjoint(said.symbols)]
        return [Link("beside", node, None, here, index, layout.tags[index].centre) for index in named[:1]]
    other, there = known[1][0], complex(*known[1][1:])
    if other < first_part:
        return [Link("wire", node, None, here, other, there)]
    if node >= first_part:
        return []
    part = layout.parts[other - first_part]
    leaves = not part.wanted or part.local(here).real > 0
    return [Link("output" if leaves else "input", node, None, here, other - first_part, part.tip if leaves else here)]
