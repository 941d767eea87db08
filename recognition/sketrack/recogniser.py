"""SKETRACK's stages in order (Figure 2): encode, propose, score, choose, label."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from recognition.domains.base import Notation
from recognition.ink.cache import Cache
from recognition.ink.document import TEXT, Stroke, Symbol
from recognition.ink.geometry import Points
from recognition.ink.inference import Inference
from recognition.sketrack.calibration import CALIBRATION_FILE, Calibration
from recognition.sketrack.choices import Chooser, Finding
from recognition.sketrack.constraints import Constraints
from recognition.sketrack.encoder import Encoder
from recognition.sketrack.hypotheses import Scorer
from recognition.sketrack.labels import find_blocks
from recognition.sketrack.maxsum import solve
from recognition.sketrack.msvm import Msvm
from recognition.sketrack.neighbours import Samples, normalise
from recognition.sketrack.opinion import Opinion, consult, encoding
from recognition.sketrack.settings import Settings
from recognition.sketrack.spans import Pieces, cut_strokes, find_cuts, renumber, whole_strokes
from recognition.sketrack.symbols import write_symbols

ENCODER_FILE = "encoder.safetensors"
NO_CACHE = Cache(0)


def msvm_file(domain: str) -> str:
    return f"msvm-{domain}.safetensors"


@dataclass(frozen=True)
class Drawing:
    """At least one stroke, each with CTPD-DL's results, and what the encoder makes of them."""

    strokes: list[Stroke]
    lines: list[Points]
    ids: list[str]
    pieces: Pieces
    samples: Samples
    opinion: Opinion


@dataclass(frozen=True)
class Recogniser:
    inference: Inference[Encoder]
    msvms: dict[str, Msvm]
    calibration: Calibration = field(default_factory=Calibration)
    settings: Settings = field(default_factory=Settings)

    @classmethod
    def load(cls, folder: Path, device: str) -> "Recogniser":
        encoder = Encoder.load(folder / ENCODER_FILE, device)
        msvms = {domain: Msvm.load(folder / msvm_file(domain)) for domain in encoder.domains}
        return cls(encoding(encoder), msvms, Calibration.load(folder / CALIBRATION_FILE))

    @property
    def encoder(self) -> Encoder:
        return self.inference.network

    def study(self, strokes: list[Stroke], lines: list[Points], ids: list[str], domains: list[Notation]) -> Drawing:
        """Encode the strokes, and choose among `domains`."""
        pieces = whole_strokes(strokes, lines)
        samples = normalise(pieces.samples)
        return Drawing(
            strokes, lines, ids, pieces, samples, consult(self.inference, samples, [d.name for d in domains])
        )

    def find_symbols(
        self, drawing: Drawing, domain: Notation, constraints: Constraints, cache: Cache = NO_CACHE
    ) -> list[Symbol]:
        """Every stroke ends in exactly one symbol. Labels have owners, and are not read yet."""
        findings, pieces = self.find(drawing, domain, constraints, cache)
        return write_symbols(findings, pieces, drawing.lines, drawing.ids, self.calibration)

    def find(
        self, drawing: Drawing, domain: Notation, constraints: Constraints, cache: Cache = NO_CACHE
    ) -> tuple[list[Finding], Pieces]:
        """The symbols in the order of their first strokes, and the pieces by which they number them."""
        pieces, samples, opinion = drawing.pieces, drawing.samples, drawing.opinion
        told = {group: domain.seen_as(kind, opinion.names) for group, kind in constraints.symbols.items()}
        domain, constraints = domain.only(opinion.names), replace(constraints, symbols=told)
        if cuts := find_cuts(samples, opinion, drawing.strokes, constraints.strokes(), self.settings.least_split):
            pieces = cut_strokes(pieces, drawing.strokes, drawing.lines, cuts)
            samples, constraints = normalise(pieces.samples), renumber(constraints, pieces)
            opinion = consult(self.inference, samples, [domain.name])
        scorer = Scorer(samples, opinion, domain, constraints, self.settings)
        hypotheses = scorer.hypotheses(pieces.summaries, self.msvms.get(domain.name), cache)
        chosen = solve(hypotheses, scorer.overlaps(hypotheses), self.settings.solver)

        letters = [h.strokes[0] for h in chosen if h.kind == TEXT and h.strokes not in constraints.symbols]
        letters = sorted(letters + scorer.writing)
        settled = [group for group, kind in constraints.symbols.items() if kind == TEXT]
        chosen = [hypothesis for hypothesis in chosen if hypothesis.kind != TEXT]
        blocks = find_blocks(letters, settled, chosen, samples, opinion, domain, self.settings)
        chooser = Chooser(scorer, chosen)
        findings = [*map(chooser.drawn, chosen), *map(chooser.written, blocks)]
        return sorted(findings, key=lambda finding: finding.symbol.strokes), pieces
