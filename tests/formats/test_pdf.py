"""The ink of a PDF, in the ways in which tablet apps save it."""

import io

import numpy as np
import pytest
import shapely
from PIL import Image

from recognition.formats import read
from recognition.ink.document import InkError
from recognition.ink.geometry import points_of

HEIGHT, PIXELS = 600, 4 / 3
TURNS = np.linspace(0.3, 2 * np.pi - 0.9, 60)
ALPHA = np.c_[100 + 30 * np.cos(2 * TURNS), 300 + 20 * np.sin(3 * TURNS)][:28]
"""A curl."""
RIBBON = np.c_[
    200 + 25 * (np.linspace(-1.5, 1.5, 50) ** 2),
    300 + 20 * (np.linspace(-1.5, 1.5, 50) ** 3 - np.linspace(-1.5, 1.5, 50)),
]
"""It crosses itself."""
RING = np.c_[300 + 20 * np.cos(np.linspace(0, 2 * np.pi, 40)), 300 + 20 * np.sin(np.linspace(0, 2 * np.pi, 40))]


def pdf(*pages, extra=""):
    """Each page is a content stream. Readers find the objects without an index."""
    kids = " ".join(f"{3 + 2 * k} 0 R" for k in range(len(pages)))
    resources = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/ExtGState<</H<</CA 0.4>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 400 {HEIGHT}]"
    for k, content in enumerate(pages):
        objects.append(f"<<{page}/Resources{resources}/Contents {4 + 2 * k} 0 R{extra}>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{k} 0 obj\n{text}\nendobj\n" for k, text in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def path(points):
    return " ".join(f"{x:.3f} {y:.3f} {'l' if k else 'm'}" for k, (x, y) in enumerate(points))


def outlined(points):
    region = shapely.orient_polygons(shapely.LineString(points).buffer(0.8))
    return " ".join(path(ring.coords) + " h" for ring in (region.exterior, *region.interiors)) + " f"


SAVED = {
    "stroked": lambda points: path(points) + " S",
    "in segments": lambda points: " ".join(
        f"{1 + k % 3} w {path(points[k : k + 2])} S" for k in range(len(points) - 1)
    ),
    "outlined": outlined,
    "scaled": lambda points: f"q 2 0 0 2 10 0 cm {path((points - [10, 0]) / 2)} S Q",
}
PAPER = "1 g 0 0 400 600 re f 0 g 0.25 0.6 1 RG 0 100 m 400 100 l S 0.8 G 1 J 50 50 m 50 50.01 l S 0 G "


def gap(stroke, points):
    return shapely.hausdorff_distance(
        shapely.LineString(points_of(stroke)), shapely.LineString((points * [1, -1] + [0, HEIGHT]) * PIXELS)
    )


@pytest.mark.parametrize("way", SAVED)
def test_each_stroke_comes_back_whole_and_the_paper_does_not(way):
    (document,) = read(pdf(PAPER + " ".join(map(SAVED[way], (ALPHA, RIBBON, RING)))))
    assert len(document["strokes"]) == 3
    assert max(map(gap, document["strokes"], (ALPHA, RIBBON, RING))) < 2


def test_pen_annotations_are_ink():
    listed = " ".join(f"{value:.2f}" for value in RING.ravel())
    note = f"/Annots[<</Type/Annot/Subtype/Ink/Rect[270 270 330 330]/C[1 0 0]/InkList[[{listed}]]>>]"
    (stroke,) = read(pdf("", extra=note))[0]["strokes"]
    assert gap(stroke, RING) < 0.1


def test_colours_highlights_and_type_are_kept_and_pages_are_stacked():
    marker = "q /H gs 1 1 0 RG 12 w 50 500 m 150 500 l S Q"
    typed = "BT /F 12 Tf 50 400 Td (x = 1) Tj ET BT 3 Tr /F 12 Tf 50 200 Td (unseen) Tj ET"
    (document,) = read(pdf(f"{marker} {typed}", "1 0 0 RG " + SAVED["stroked"](RING)))
    first, second = document["strokes"]
    assert first["pen"] == {"kind": "highlighter", "colour": "#ffff00", "width": 16} and second["pen"] == {
        "colour": "#ff0000"
    }
    assert min(second["y"]) > HEIGHT * PIXELS
    assert [(label["text"], round(label["at"][1] / PIXELS)) for label in document["corrections"]] == [("x = 1", 196)]


def test_a_turned_page_is_read_as_it_is_shown():
    (stroke,) = read(pdf("30 60 m 36 90 l S", extra="/Rotate 90"))[0]["strokes"]
    assert stroke == {"x": [80, 120], "y": [40, 48]}


def test_a_scan_and_a_book_are_refused_with_the_cause():
    file = io.BytesIO()
    Image.new("L", (80, 80)).save(file, "PDF")
    with pytest.raises(InkError, match="is scanned"):
        read(file.getvalue())
    with pytest.raises(InkError, match="201 pages; the limit is 200"):
        read(pdf(*[""] * 201))
