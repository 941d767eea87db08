"""What the user is asked about a split: diagram or note, which notation, and whether some ink belongs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from recognition.board.clusters import unit_of
from recognition.board.neighbours import Flags, Indices, within
from recognition.board.opinion import CERTAIN
from recognition.board.settings import SETTINGS
from recognition.board.split import Part, Split
from recognition.domains import DOMAINS
from recognition.domains.doubt.wording import answer, question
from recognition.domains.understanding import Understood
from recognition.ink.corrections import Group, correction
from recognition.ink.document import Answer, Question, Symbol
from recognition.ink.geometry import Points

MOST_ASKED = 3
"""Questions about the ink round one diagram. The next come as these are answered."""
SMALL_FIGURE = 6
"""A note of no more strokes is asked about whole. Of a larger one, only the strokes in doubt are."""
TOUCHING = 0.3
"""The probability that is shown for ink that touches a diagram, and that the network took for a note."""
NOTE = -1


@dataclass(frozen=True)
class Claim:
    """That a stroke outside a diagram belongs with the `anchor` inside it."""

    chance: float
    stroke: int
    anchor: int


class Asker:
    """`owners` has the place of each stroke's diagram among `parts`, or NOTE."""

    def __init__(
        self, split: Split, parts: list[Part], owners: Indices, notes: list[Symbol], lines: list[Points], ids: list[str]
    ) -> None:
        self.split, self.parts, self.owners, self.lines, self.ids = split, parts, owners, lines, ids
        self.notes = notes
        self.claims = self._claims()

    def questions(self, place: int, found: Understood) -> list[Question]:
        return [*self._about_the_whole(self.parts[place], found), *self._about_the_fringe(place, found)]

    def _about_the_whole(self, part: Part, found: Understood) -> Iterator[Question]:
        opinion, notation, rows = self.split.opinion, DOMAINS[found.diagram["domain"]], np.array(part.strokes)
        shapes = rows[~opinion.writing[rows]]
        chance = float(expit(opinion.inside[shapes if len(shapes) else rows]).mean())
        # Among notes, a box or a ring that nothing is joined to is as likely to be round a word.
        if not self.split.domain and not any(s["kind"] in (*notation.arrows, *notation.wires) for s in found.symbols):
            chance = min(chance, 0.6) if any(note["strokes"] for note in self.notes) else chance
        if opinion.inside[rows].max() >= CERTAIN:
            chance = 1
        plain = len(rows) <= SETTINGS.few_strokes or part.chances[notation.name] >= SETTINGS.sure_notation
        if plain and chance >= SETTINGS.sure_diagram:
            return
        names = [self.ids[row] for row in part.strokes]
        ranked = sorted(part.chances, key=lambda name: (name != notation.name, -part.chances[name]))
        answers = [
            answer(DOMAINS[name].title, chance * part.chances[name], correction("diagram", names, domain=name))
            for name in ranked
            if name == notation.name or part.chances[name] >= SETTINGS.rival
        ]
        answers.append(answer("Note", 1 - chance, correction("note", names)))
        rival = "note" if chance < SETTINGS.sure_diagram else answers[1]["title"].lower()
        left, top, right, _ = found.diagram["box"]
        yield _question(f"{notation.title} or {rival}?", [], answers, [(left + right) / 2, top])

    def _claims(self) -> dict[int, list[Claim]]:
        """By the place of the diagram, the likeliest first."""
        opinion, owners = self.split.opinion, self.owners
        links = opinion.joined.where(owners[opinion.joined.first] != owners[opinion.joined.second])
        strokes, anchors = np.concatenate([links.first, links.second]), np.concatenate([links.second, links.first])
        chances = np.minimum(expit(np.tile(links.odds, 2)), expit(opinion.inside[strokes]))
        able = owners[anchors] != NOTE
        drawn, noted = able & ~opinion.writing[strokes] & ~opinion.writing[anchors], owners[strokes] == NOTE
        touching = self._within(SETTINGS.touch, strokes, anchors, drawn & noted)
        chances[touching] = np.maximum(chances[touching], TOUCHING)
        # Whatever a link says, far ink is no label, and two diagrams with clear space between their shapes are two.
        able &= chances >= SETTINGS.fringe
        beside = self._within(SETTINGS.label_reach, strokes, anchors, able & noted)
        able = beside | self._within(SETTINGS.clear, strokes, anchors, able & drawn & ~noted)
        claims: defaultdict[int, list[Claim]] = defaultdict(list)
        doubtful = np.flatnonzero(able)
        for link in doubtful[np.argsort(-chances[doubtful], kind="stable")]:
            claims[int(owners[anchors[link]])].append(Claim(float(chances[link]), strokes[link], anchors[link]))
        return claims

    def _within(self, units: float, strokes: Indices, anchors: Indices, tried: Flags) -> Flags:
        """Which of the pairs that are `tried` have ink within so many units of the anchor's diagram."""
        found, pairs = np.zeros(len(tried), dtype=bool), np.flatnonzero(tried)
        boxes, strokes, anchors = self.split.opinion.boxes, strokes[pairs], anchors[pairs]
        places = self.owners[anchors].tolist()
        sizes = {place: unit_of(boxes[list(self.parts[place].strokes)]) for place in set(places)}
        reach = units * np.array([sizes[place] for place in places])
        found[pairs] = within(reach, strokes, anchors, self.lines, boxes)
        return found

    def _about_the_fringe(self, place: int, found: Understood) -> Iterator[Question]:
        if not (claims := self.claims.get(place)):
            return
        note_of = {row: note for note in self.notes for row in note["strokes"]}
        by_holder: defaultdict[int | str, list[Claim]] = defaultdict(list)
        for claim in claims:
            other = int(self.owners[claim.stroke])
            if other == NOTE:
                by_holder[note_of[claim.stroke]["id"]].append(claim)
            elif self._may_join(self.parts[place], self.parts[other], found):
                by_holder[other].append(claim)
        for holder, own in list(by_holder.items())[:MOST_ASKED]:
            first = own[0]
            if isinstance(holder, int):
                sides = sorted((self.parts[place].strokes, self.parts[holder].strokes))
                yield self._one_or_two(sides[0], sides[1], min(first.stroke, first.anchor), first.chance)
                continue
            note = note_of[first.stroke]
            whole = len(note["strokes"]) <= SMALL_FIGURE
            names = [self.ids[row] for row in (note["strokes"] if whole else sorted({claim.stroke for claim in own}))]
            answers = [
                answer("A note", 1 - first.chance, correction("note", names)),
                answer("Part of the diagram", first.chance, correction("diagram", [*names, self.ids[first.anchor]])),
            ]
            yield _question("Is this ink part of the diagram?", [note], answers, self._place(first.stroke))

    def _may_join(self, mine: Part, theirs: Part, found: Understood) -> bool:
        alike = theirs.chances.get(found.diagram["domain"], 0) >= SETTINGS.rival
        groups = self.split.told.groups
        return alike and groups.may_merge(mine.label, theirs.label)

    def _one_or_two(self, mine: Group, theirs: Group, at: int, chance: float) -> Question:
        """`chance` is that of their being one."""
        first, second = ([self.ids[row] for row in strokes] for strokes in (mine, theirs))
        one = answer("One diagram", chance, correction("diagram", first + second))
        two = answer("Two diagrams", 1 - chance, correction("diagram", first, apart=second))
        return _question("One diagram or two?", [], [two, one], self._place(at))

    def _place(self, row: int) -> list[float]:
        return list(self.lines[row][len(self.lines[row]) // 2].tolist())


def _question(message: str, symbols: Sequence[Symbol], answers: list[Answer], at: list[float]) -> Question:
    return question({"strokes": []}, message, symbols, answers, at)
