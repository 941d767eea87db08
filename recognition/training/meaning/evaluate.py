"""Right, sure and right, sure and wrong, phantoms and taps, for a file of pages."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean, median

from tqdm import tqdm

from recognition.domains.base import Json
from recognition.ink.document import Correction, Document, Question
from recognition.model import Model
from recognition.pipeline import recognize
from recognition.training.meaning.pages import alone, bare, has_phantom, matched
from recognition.training.meaning.taps import Taps, taps
from recognition.training.meaning.truth import is_right, truths
from recognition.training.tables import table


@dataclass
class Scores:
    """Each list has the names of diagrams, or of pages for `phantoms`."""

    diagrams: list[str] = field(default_factory=list)
    runnable: list[str] = field(default_factory=list)
    """An automaton with no start arrow is never sure, however well it is read."""
    right: list[str] = field(default_factory=list)
    sure_and_right: list[str] = field(default_factory=list)
    sure_and_wrong: list[str] = field(default_factory=list)
    phantoms: list[str] = field(default_factory=list)
    taps: list[Taps | None] = field(default_factory=list)


def measure(model: Model, pages: Sequence[Document], with_taps: bool = False) -> Scores:
    scores = Scores()
    for page in tqdm(pages, "recognising", leave=False, disable=None):
        wanted, result = truths(page), recognize(bare(page), model)
        if "truth" in page and has_phantom(page, result["diagrams"]):
            scores.phantoms.append(page.get("id", ""))
        for place, (truth, found) in enumerate(zip(wanted, matched(wanted, result["diagrams"]), strict=True)):
            name = f"{page.get('id', '')}[{place}]"
            right, sure = bool(found and is_right(truth, found)), bool(found and found["sure"])
            runnable = truth.get("initial") != []
            scores.diagrams.append(name)
            scores.runnable += [name] * runnable
            scores.right += [name] * right
            scores.sure_and_right += [name] * (sure and right and runnable)
            scores.sure_and_wrong += [name] * (sure and not right)
            # The truth of one with no start arrow does not say which state its writer would tap.
            if with_taps and runnable:
                scores.taps.append(_taps(model, result, wanted, place))
    return scores


def _taps(model: Model, result: Document, wanted: list[Json], place: int) -> Taps | None:
    @cache
    def read(given: str) -> tuple[bool, list[Question]]:
        more: list[Correction] = json.loads(given)
        ink: Document = {"strokes": result["strokes"], "corrections": result.get("corrections", []) + more}
        found = matched(wanted, (recognize(ink, model, reuse=True) if more else result)["diagrams"])[place]
        return (is_right(wanted[place], found), found["questions"]) if found else (False, [])

    return taps(lambda given: read(json.dumps(given)))


def report(model: Model, pages: Sequence[Document]) -> str:
    ways = {"whole pages": pages}
    if any(len(truths(page)) > 1 for page in pages) and all("box" in t for page in pages for t in truths(page)):
        ways["each diagram alone"] = [part for page in pages for part in alone(page)]
    rows, misled = [], []
    for way, given in ways.items():
        scores = measure(model, given, with_taps=True)
        mended = [each for each in scores.taps if each]
        rows.append(
            (
                way,
                _share(scores.right, scores.diagrams),
                _share(scores.sure_and_right, scores.runnable),
                _share(scores.sure_and_wrong, scores.diagrams),
                len(scores.phantoms),
                _share(mended, scores.taps),
                _spread([each.until_right for each in mended]),
                _spread([each.until_no_question for each in mended]),
            )
        )
        misled += scores.sure_and_wrong + scores.phantoms
    heads = ("given as", "right", "sure and right", "sure and wrong", "phantom pages", "right once answered")
    text = table((*heads, "their taps until right", "until no question"), rows)
    return f"{text}\n\nSure and wrong: {', '.join(misled)}." if misled else text


def _share(some: Sequence[object], whole: Sequence[object]) -> str:
    return f"{len(some)} of {len(whole)} ({100 * len(some) / max(len(whole), 1):.0f}%)"


def _spread(counts: list[int]) -> str:
    return f"median {median(counts):g}, mean {fmean(counts):.2f}" if counts else ""
