"""Reading the vector ink and the typed text of a PDF. Pages are set one under another, as many as a drawing holds."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from recognition.formats.centrelines import centrelines
from recognition.formats.findings import PAGE_GAP, Findings, pen_of
from recognition.ink.boxes import Rect
from recognition.ink.curves import flatten
from recognition.ink.document import Document, InkError, Pen
from recognition.ink.plane import Line, resampled, to_points
from recognition.ink.validate import MAX_POINTS, MAX_STROKES, check_count

MAX_PAGES = 200
MAX_SEGMENTS = 500_000
"""Of the paths on a page."""
PIXELS = 96 / 72
"""In a point."""
PALE = 0.62
"""The lightness, from 0 to 1, above which a straight line or a dot is the paper's own."""
RULING = 0.75
"""The share of the page that a straight line spans if it is the paper's, whatever its colour."""
WIDEST_PEN, THINNEST_HIGHLIGHTER, WIDEST_HIGHLIGHTER = 14.0, 5.0, 50.0
"""Pixels. Anything wider is a patch of colour."""


@dataclass
class _Mark:
    """A line of ink, in pixels from the page's top left."""

    line: Line
    colour: tuple[int, ...]
    """Red, green, blue and alpha, to 255."""
    width: float

    @property
    def pen(self) -> Pen:
        highlighter = (self.colour[3] < 200 and self.width >= THINNEST_HIGHLIGHTER) or self.width > WIDEST_PEN
        return pen_of(f"rgb{self.colour[:3]}", "highlighter" if highlighter else "pen", round(self.width, 2))


def read(data: bytes) -> list[Document]:
    try:
        with pdfium.PdfDocument(data) as file:
            check_count(len(file), MAX_PAGES, "pages", "The PDF")
            drawings = _drawings(file)
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) == raw.FPDF_ERR_PASSWORD
        raise InkError("This PDF has a password. Save it without one." if locked else "This PDF is damaged.") from None
    if not any(found.strokes for found in drawings):
        cause = "is scanned: its pages are pictures" if drawings[0].skipped["image"] else "has no drawn lines"
        raise InkError(f"This PDF {cause}. Export it from the tablet's own app, which keeps the pen strokes.")
    return [found.document() for found in drawings]


def _drawings(file: pdfium.PdfDocument) -> list[Findings]:
    drawings, top = [Findings()], 0.0
    for number, sheet in enumerate(file, 1):
        page = _Page(sheet, number)
        marks, texts = page.marks(), list(page.texts())
        held = drawings[-1]
        if top and max(len(held.strokes) + len(marks), len(held.corrections) + len(texts)) > MAX_STROKES:
            drawings.append(held := Findings())
            top = 0.0
        for mark in marks:
            line = resampled(mark.line, MAX_POINTS) if len(mark.line) > MAX_POINTS else mark.line
            held.add_stroke(to_points(line + 1j * top).round(2), mark.pen)
        for text, at in texts:
            held.add_text(text, at + 1j * top)
        held.skipped["image"] += page.images
        top += page.size.imag + PAGE_GAP
    return drawings


class _Page:
    def __init__(self, page: pdfium.PdfPage, number: int) -> None:
        self.page, self.number = page, number
        self.size = complex(*page.get_size()) * PIXELS
        left, bottom, right, top = page.get_cropbox()
        self._centre, self._turn = complex(left + right, bottom + top) / 2, 1j ** (page.get_rotation() // 90)
        self.images = self.segments = 0

    def _shown(self, points: Any) -> Any:
        """From the file's points, in which y is up, to pixels on the page as it is shown."""
        return np.conj(points - self._centre) * self._turn * PIXELS + self.size / 2

    def marks(self) -> list[_Mark]:
        # Pen annotations become ordinary paths of the page. That takes effect when it is next loaded.
        if raw.FPDFPage_GetAnnotCount(self.page):
            marks = list(self._annotations())
            raw.FPDFPage_Flatten(self.page, raw.FLAT_NORMALDISPLAY)
            self.page = self.page.pdf[self.number - 1]
        else:
            marks = []
        for item in self.page.get_objects():
            self.images += item.type == raw.FPDF_PAGEOBJ_IMAGE
            for mark in self._path(item) if item.type == raw.FPDF_PAGEOBJ_PATH else ():
                last = marks[-1] if marks else None
                # A stroke whose width varies may be saved a segment at a time.
                if (
                    last
                    and len(mark.line) <= 9
                    and last.colour == mark.colour
                    and abs(last.line[-1] - mark.line[0]) < 0.01
                ):
                    last.line = np.concatenate([last.line, mark.line[1:]])
                else:
                    marks.append(mark)
        return [mark for mark in marks if not self._is_paper(mark)]

    def _annotations(self) -> Iterator[_Mark]:
        """Those that list the pen's own points, which are then taken off the page so that they are not found twice."""
        for index in reversed(range(raw.FPDFPage_GetAnnotCount(self.page))):
            note = raw.FPDFPage_GetAnnot(self.page, index)
            count = raw.FPDFAnnot_GetInkListCount(note)
            channels = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
            raw.FPDFAnnot_GetColor(note, raw.FPDFANNOT_COLORTYPE_Color, *channels)
            for path in reversed(range(count)):
                points = (raw.FS_POINTF * self._counted(raw.FPDFAnnot_GetInkListPath(note, path, None, 0)))()
                if raw.FPDFAnnot_GetInkListPath(note, path, points, len(points)):
                    line = self._shown(np.array([complex(point.x, point.y) for point in points]))
                    yield _Mark(line, tuple(channel.value for channel in channels), 1.0)
            raw.FPDFPage_CloseAnnot(note)
            if count:
                raw.FPDFPage_RemoveAnnot(self.page, index)

    def _counted(self, segments: int) -> int:
        self.segments += segments
        check_count(self.segments, MAX_SEGMENTS, "or more points", f"Page {self.number}")
        return segments

    def _path(self, item: Any) -> Iterator[_Mark]:
        filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        raw.FPDFPath_GetDrawMode(item, filled, stroked)
        raw.FPDFPageObj_GetStrokeWidth(item, width)
        channels = [ctypes.c_uint() for _ in range(4)]
        (raw.FPDFPageObj_GetStrokeColor if stroked else raw.FPDFPageObj_GetFillColor)(item, *channels)
        colour, matrix, outer = tuple(channel.value for channel in channels), item.get_matrix(), item.container
        while outer is not None:
            matrix, outer = matrix.multiply(outer.get_matrix()), outer.container
        across, up, origin = (complex(*pair) for pair in np.reshape(matrix.get(), (3, 2)))
        lines = [self._shown(line.real * across + line.imag * up + origin) for line in self._lines(item)]
        lines = [line for line in lines if np.isfinite(line).all()]
        if stroked:
            yield from (_Mark(line, colour, width.value * abs(across) * PIXELS) for line in lines)
        elif filled and lines:
            middles, thickness = centrelines(lines)
            if thickness <= (WIDEST_HIGHLIGHTER if colour[3] < 255 else WIDEST_PEN):
                yield from (_Mark(line, colour, thickness) for line in middles)

    def _lines(self, item: Any) -> list[Line]:
        lines: list[list[complex]] = []
        controls: list[complex] = []
        x, y = ctypes.c_float(), ctypes.c_float()
        for index in range(self._counted(raw.FPDFPath_CountSegments(item))):
            segment = raw.FPDFPath_GetPathSegment(item, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            kind, point = raw.FPDFPathSegment_GetType(segment), complex(x.value, y.value)
            if kind == raw.FPDF_SEGMENT_MOVETO or not lines:
                lines.append([point])
            elif kind == raw.FPDF_SEGMENT_LINETO:
                lines[-1].append(point)
            elif len(controls := [*controls, point]) == 3:
                lines[-1] += flatten([lines[-1][-1], *controls], 8)[1:]
                controls = []
            if raw.FPDFPathSegment_GetClose(segment) and lines[-1][-1] != lines[-1][0]:
                lines[-1].append(lines[-1][0])
        return [np.array(line) for line in lines if len(line) > 1]

    def _is_paper(self, mark: _Mark) -> bool:
        """Its ruling, its grid or its dots."""
        size = Rect.around(mark.line.tolist()).size
        straight = min(size.real, size.imag) < 0.05 and mark.pen.get("kind") != "highlighter"
        lightness = 1 - mark.colour[3] / 255 * (1 - (max(mark.colour[:3]) + min(mark.colour[:3])) / 510)
        long = size.real > RULING * self.size.real or size.imag > RULING * self.size.imag
        return not mark.colour[3] or (straight and (long or lightness > PALE))

    def texts(self) -> Iterator[tuple[str, complex]]:
        """Each run of type, and its middle. Text that is not painted is an app's own guess at the handwriting."""
        page = self.page.get_textpage()
        for index in range(page.count_rects()):
            left, bottom, right, top = page.get_rect(index)
            first = page.get_index((left + right) / 2, (bottom + top) / 2, right - left, top - bottom)
            item = raw.FPDFText_GetTextObject(page, first or 0)
            if raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                middle = complex(self._shown(complex(left + right, bottom + top) / 2))
                yield page.get_text_bounded(left, bottom, right, top), middle
