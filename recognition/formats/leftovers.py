"""Telling the user what a file held besides ink."""

from collections import Counter

from recognition.ink.document import Document, InkError, Stroke


def document_of(strokes: list[Stroke], skipped: Counter[str]) -> Document:
    """`skipped` counts things by their singular name. A file that has only those is refused."""
    left_out = [f"{count:,} {thing[:60]}{'s' * (count != 1)}" for thing, count in skipped.most_common(20)]
    if left_out and not strokes:
        raise InkError(f"The file has no pen strokes, only {', '.join(left_out)}.")
    return {"strokes": strokes, "left_out": left_out} if left_out else {"strokes": strokes}
