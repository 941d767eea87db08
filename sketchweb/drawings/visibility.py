"""A drawing's log as one reader may see it. What is erased goes to nobody but its author and the owner.

Each revision is still sent. An `add` lists what it leaves out as `withheld`, and the `restore` that brings it back
carries it as `revealed`. A correction that no longer stands is sent as its own removal. An edit that reshaped
something now erased is sent empty, with that id as `withheld`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from recognition.ink.document import Correction
from sketchweb.drawings import log
from sketchweb.drawings.edits import Change, named_ids
from sketchweb.drawings.ledger import in_groups
from sketchweb.drawings.models import Edit, Stroke
from sketchweb.drawings.sheet import has_words, subjects, without_erased_words
from sketchweb.parsing import to_json

_RESHAPING = re.compile(r'{"id":"[^"]*","op":"(bend|resize|amend)"')


@dataclass(frozen=True)
class Part:
    """An `edits` message, and the revision that it reaches."""

    text: str
    last: int
    more: bool
    needs_reload: bool = False


@dataclass
class Reader:
    drawing_id: Any
    user_id: int | None
    is_owner: bool
    whole_until: int = 0
    """If it began reading from the start at this revision, then no restore up to it has anything to reveal."""

    def read(self, since: int) -> Part:
        edits, more = log.edits_since(self.drawing_id, since)
        changes = {} if self.is_owner or not edits else self._withheld(edits)
        fits = self.is_owner or not edits or self._reveal(edits, changes)
        for edit in edits:
            if edit.revision in changes:
                edit.body = to_json(changes[edit.revision])
        return Part(log.edits_message(edits, more), edits[-1].revision if edits else since, more, not fits)

    def _others_edits(self) -> QuerySet[Edit]:
        return Edit.objects.filter(drawing=self.drawing_id).exclude(author=self.user_id)

    def _standing_corrections(self) -> QuerySet[Edit]:
        later = Edit.objects.filter(
            drawing=self.drawing_id, correction=OuterRef("correction"), revision__gt=OuterRef("revision")
        )
        return self._others_edits().filter(correction__gt="").exclude(Exists(later.filter(correction__gt="")))

    def _strokes(self) -> QuerySet[Stroke]:
        return Stroke.objects.filter(drawing=self.drawing_id)

    def _erased_among(self, keys: set[str]) -> set[str]:
        rows = (self._strokes().filter(key__in=group, erased=True) for group in in_groups(list(keys)))
        return {key for group in rows for key in group.values_list("key", flat=True)}

    def _as_it_may_be_seen(self, corrections: Sequence[Correction]) -> list[Correction]:
        erased = self._erased_among({key for each in corrections if has_words(each) for key in subjects(each)})
        return [without_erased_words(each, erased) for each in corrections]

    def _withheld(self, edits: Sequence[Edit]) -> dict[int, Change]:
        """The edits that this reader must see changed, by revision."""
        span = (edits[0].revision, edits[-1].revision)
        others = {edit.revision: edit for edit in edits if edit.author_id != self.user_id}
        erased: dict[int, set[str]] = defaultdict(set)
        rows = self._strokes().filter(erased=True, revision__range=span)
        for revision, key in rows.values_list("revision", "key"):
            erased[revision].add(key)
        changes = {rev: _without(json.loads(others[rev].body), erased[rev]) for rev in erased.keys() & others.keys()}

        reshaping = {rev: json.loads(edit.body) for rev, edit in others.items() if _RESHAPING.match(edit.body)}
        gone = self._erased_among({change["strokes"][0] for change in reshaping.values()})
        changes |= {rev: _emptied(change) for rev, change in reshaping.items() if change["strokes"][0] in gone}

        said = {rev: json.loads(edit.body) for rev, edit in others.items() if edit.correction}
        if said := {rev: change for rev, change in said.items() if change["op"] == "correct"}:
            standing = set(self._standing_corrections().filter(revision__range=span).values_list("revision", flat=True))
            seen = self._as_it_may_be_seen([change["correction"] for change in said.values()])
            for (rev, change), correction in zip(said.items(), seen, strict=True):
                removal = {"op": "uncorrect", "correction": correction["id"]}
                changes[rev] = change | ({"correction": correction} if rev in standing else removal)
        return changes

    def _reveal(self, edits: Sequence[Edit], changes: dict[int, Change]) -> bool:
        """Give each restore what it brings back, if that is still shown. False if it is too much for a message."""
        span = (max(edits[0].revision, self.whole_until + 1), edits[-1].revision)
        rows = self._strokes().filter(erased=False, toggled_at__gt=0, toggled_at__range=span)
        restored_at = dict(rows.values_list("key", "toggled_at"))
        if not restored_at:
            return True
        bodies = {edit.revision: edit.body for edit in edits}
        restores = {rev: json.loads(bodies[rev]) for rev in set(restored_at.values())}
        changes |= restores
        adds = self._others_edits().filter(revision__in=rows.values("revision"))
        typed = self._standing_corrections().filter(Q(body__contains='"text":') | Q(body__contains='"value":'))
        if sum(each.aggregate(all=Sum("size", default=0))["all"] for each in (adds, typed)) > log.MAX_MESSAGE_BYTES:
            for restore in restores.values():
                restore["reload"] = True
            return False

        def reveal(key: str, part: str, item: object) -> None:
            restores[restored_at[key]].setdefault("revealed", {}).setdefault(part, []).append(item)

        for add in map(json.loads, adds.order_by("revision").values_list("body", flat=True)):
            for part in ("strokes", "placed"):
                for item in add.get(part, ()):
                    if item["id"] in restored_at:
                        reveal(item["id"], part, item)
        said = (json.loads(body)["correction"] for body in typed.values_list("body", flat=True))
        about_them = [each for each in said if not isinstance(each, str) and restored_at.keys() & subjects(each)]
        for correction in self._as_it_may_be_seen(about_them):
            last = max(restored_at.keys() & subjects(correction), key=restored_at.__getitem__)
            reveal(last, "corrections", correction)
        return True


def _emptied(change: Change) -> Change:
    nothing: Change = {"op": "bend", "dx": [], "dy": []} if change["op"] == "bend" else {"op": "amend", "fields": {}}
    return {"id": change["id"], **nothing, "strokes": change["strokes"], "withheld": change["strokes"]}


def _without(add: Change, erased: set[str]) -> Change:
    kept = {
        part: [item for item in add[part] if item["id"] not in erased] for part in add.keys() & {"strokes", "placed"}
    }
    return add | kept | {"withheld": [key for key in named_ids(add) if key in erased]}
