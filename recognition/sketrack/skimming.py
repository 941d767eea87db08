"""Leaving out the letters that can change nothing but their own label.

Most strokes of a flowchart are writing. Inside a node it tells SKETRACK nothing, and elsewhere its first strokes tell
enough, so the rest are set aside and given to their labels afterwards. The drawing is then smaller, and while somebody
writes it does not change at all, so what was found in it can be kept. The rule looks only at the ink, and so a drawing
gives the same result however it was reached.
"""

from collections.abc import Collection, Mapping

from recognition.domains.base import Notation
from recognition.ink.document import TEXT, Symbol
from recognition.ink.geometry import Points, union
from recognition.sketrack.runs import Run, find_runs

OPENING = 2
"""The strokes that SKETRACK sees of a run that is in no node."""
SURE = 0.9
"""If a label or a node has less confidence than this, the rest of the writing may help, and is looked at."""
IN_A_NODE = 0.992
"""The confidence of a label that SKETRACK never saw. On the writers set aside, about so many are whole and right."""

Letters = Mapping[int, bool]
"""The strokes that seem to be writing, in order, and whether each surely is."""


def is_wordy(notation: Notation) -> bool:
    return any(kind.role == "statement" for kind in notation.table)


class Skimmer:
    """A run is seen whole if any of it is in `kept`, or is not surely writing.

    Unless the notation is `known`, every run's opening is seen, since the labels may tell which it is.
    """

    def __init__(self, lines: list[Points], letters: Letters, kept: Collection[int], known: bool) -> None:
        self.count = len(lines)
        runs = find_runs(lines, [*letters]) if letters else []
        runs = [run for run in runs if all(letters[stroke] and stroke not in kept for stroke in run.strokes)]
        self.runs = _worth_skimming(runs if known else [run._replace(outline=()) for run in runs])

    def rows(self) -> list[int]:
        skimmed = {stroke for run in self.runs for stroke in run.strokes[OPENING * (not run.outline) :]}
        return [row for row in range(self.count) if row not in skimmed]

    def restored(self, symbols: list[Symbol], notation: Notation, ids: list[str]) -> list[Symbol] | None:
        """The symbols found in `rows`, numbered as in the whole drawing, with the skimmed strokes in their labels.

        If some run has no sure label or node to join, more of it will be seen, and the answer is None.
        """
        rows = self.rows()
        whole = [_renumbered(symbol, rows) for symbol in symbols]
        holders = {stroke: symbol for symbol in whole for stroke in symbol["strokes"]}
        homes = [holders[run.outline[0] if run.outline else run.strokes[OPENING - 1]] for run in self.runs]
        fits = [_suits(run, home, notation) for run, home in zip(self.runs, homes, strict=True)]
        if not all(fits):
            runs = zip(self.runs, fits, strict=True)
            seen_more = (run if fit else run._replace(outline=()) for run, fit in runs if fit or run.outline)
            self.runs = _worth_skimming(list(seen_more))
            return None
        labels = {symbol["owner"]: symbol for symbol in whole if "owner" in symbol and not symbol.get("corrected")}
        for run, home in zip(self.runs, homes, strict=True):
            if run.outline and home["id"] not in labels:
                whole.append(labels.setdefault(home["id"], _label_in(home, run)))
            label = labels[home["id"]] if run.outline else home
            label["strokes"] = sorted({*label["strokes"], *run.strokes})
            label["id"], label["box"] = f"s{ids[label['strokes'][0]]}", union(label["box"], run.box)
        return sorted(whole, key=lambda symbol: symbol["strokes"] or [symbol["spans"][0]["stroke"]])


def _worth_skimming(runs: list[Run]) -> list[Run]:
    return [run for run in runs if run.outline or len(run.strokes) > OPENING]


def _suits(run: Run, home: Symbol, notation: Notation) -> bool:
    if run.outline:
        fit = home["kind"] in notation.nodes and home["kind"] not in notation.frames
    else:
        fit = home["kind"] == TEXT
    return fit and home["confidence"] >= SURE and set(run.outline or run.strokes[:OPENING]) <= set(home["strokes"])


def _label_in(node: Symbol, run: Run) -> Symbol:
    label: Symbol = {"id": "", "kind": TEXT, "strokes": [], "box": run.box, "owner": node["id"]}
    return {**label, "alternatives": [], "confidence": IN_A_NODE, "doubtful": False}


def _renumbered(symbol: Symbol, rows: list[int]) -> Symbol:
    copy: Symbol = {**symbol, "strokes": [rows[row] for row in symbol["strokes"]]}
    if "spans" in symbol:
        copy["spans"] = [{**span, "stroke": rows[span["stroke"]]} for span in symbol["spans"]]
    return copy
