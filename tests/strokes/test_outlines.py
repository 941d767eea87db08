"""The shapes mode as a whole: small fillets, and strokes that meet."""

import io
import json
import shutil
import subprocess

import ezdxf
import numpy as np
import pypdfium2
import pytest
from ezdxf import edgeminer, edgesmith
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from recognition import recognize
from recognition.formats import dxf
from recognition.ink.geometry import stroke_of
from recognition.ink.plane import to_points
from tests.conftest import require
from tests.strokes.figures import arc, exact, heading, kinds, line, tip

STEPS = np.linspace(0, 1, 60)


def side(start, end):
    return start + (end - start) * STEPS


def bow(centre, radius, start, end):
    return centre + radius * np.exp(1j * np.radians(start + (end - start) * STEPS))


SLOT = [
    side(104 + 100j, 396 + 103j),
    bow(400 + 150j, 50, -84, 82),
    side(397 + 201j, 106 + 198j),
    bow(100 + 150j, 51, 97, 264),
]
BOX = [side(-6, 296 + 3j), side(300 - 8j, 303 + 195j), side(294 + 200j, 4 + 203j), side(207j, 2 + 9j)]


def shapes(lines, pens=None, **more):
    wave = 0.6 * np.sin(9 * STEPS) * (1 + 1j)
    strokes = [stroke_of(to_points(each + wave)) for each in lines]
    for index, pen in (pens or {}).items():
        strokes[index]["pen"] = pen
    return recognize({"domain": "shapes", "strokes": strokes, **more})


def primitives_of(result):
    return [primitive for stroke in result["strokes"] for primitive in stroke["primitives"]]


def meetings(result):
    """The turn in degrees at each place where two primitives end."""
    ends = {}
    for primitive in primitives_of(result):
        for end in (0, 1):
            ends.setdefault(tuple(tip(primitive, end)), []).append(heading(primitive, end) * (1 if end else -1))
    return sorted(abs(np.angle(-pair[0] / pair[1], deg=True)) for pair in ends.values() if len(pair) == 2)


def entities(result):
    return list(ezdxf.read(io.StringIO(dxf.write(result).decode())).modelspace())


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 3, 1)])
@pytest.mark.parametrize("backwards", [(), (1,), (2, 3)])
def test_a_slot_of_four_strokes_is_closed_and_smooth(order, backwards):
    result = shapes([SLOT[index][:: -1 if index in backwards else 1] for index in order])
    assert sorted(kinds(primitives_of(result))) == ["arc", "arc", "line", "line"]
    assert meetings(result) == pytest.approx([0] * 4, abs=0.1)
    loop = edgeminer.find_loop(
        edgeminer.Deposit(list(edgesmith.edges_from_entities_2d(entities(result))), gap_tol=1e-6)
    )
    assert len(loop) == 4
    assert [figure["d"] for figure in result["tidy"]["figures"]] == [p["geometry"]["d"] for p in primitives_of(result)]
    for stroke in result["strokes"]:
        assert tip(stroke["primitives"][0], 0) == pytest.approx([stroke["x"][0], stroke["y"][0]], abs=15)


@pytest.mark.parametrize(
    ("lines", "turns"),
    [
        (BOX, [90] * 4),
        (BOX[:3], [90] * 2),
        ([bow(0, 100, 3, 176), bow(2, 103, 184, 357)], [0, 0]),
        ([side(0, 150 + 2j), side(156 - 1j, 300), side(304 + 5j, 303 + 200j)], [0, 90]),
        ([side(0, 300), side(8j, 300 + 8j)], []),
        ([side(0, 300), side(150 + 4j, 150 + 200j)], []),
        ([side(x, x + 100) for x in range(0, 500, 130)], []),
    ],
    ids=["box", "open box", "circle in halves", "side in halves", "double line", "tee", "dashes"],
)
def test_only_ends_that_meet_are_joined(lines, turns):
    assert meetings(shapes(lines)) == pytest.approx(turns, abs=0.1)


def test_a_keyhole_keeps_its_mouth():
    mouth = bow(0, 100, 112, 428)
    result = shapes([mouth, side(mouth[-1], 60 + 250j), side(58 + 252j, -60 + 250j), side(-62 + 247j, mouth[0])])
    assert kinds(primitives_of(result)) == ["arc", "line", "line", "line"]
    assert len(meetings(result)) == 4


@given(st.lists(st.lists(st.tuples(*[st.integers(0, 4)] * 2), min_size=1, max_size=5), max_size=6))
def test_any_tangle_gets_geometry_for_every_piece(lines):
    strokes = [stroke_of(50.0 * np.array(points)) for points in lines]
    result = recognize({"domain": "shapes", "strokes": strokes})
    json.dumps(result, allow_nan=False)
    for stroke in result["strokes"]:
        assert len(stroke["primitives"]) == len(stroke["corners"]) + len(stroke["tangents"]) + 1


def test_erasing_a_stroke_frees_its_neighbours():
    whole, alone = shapes(SLOT), shapes(SLOT[:1])
    again = recognize({"domain": "shapes", "strokes": whole["strokes"][:1]})
    assert primitives_of(again) == primitives_of(alone) != whole["strokes"][0]["primitives"]


def test_pens_are_kept_and_a_note_joins_nothing():
    result = shapes(BOX, {0: {"colour": "#1f6feb"}, 3: {"kind": "note"}})
    assert len(meetings(result)) == 2
    assert result["tidy"]["figures"][0]["pen"] == {"colour": "#1f6feb"}
    assert [(entity.rgb, entity.dxf.layer) for entity in entities(result)[::3]] == [
        ((31, 111, 235), "0"),
        (None, "Notes"),
    ]


def bracket(*radii):
    """An L of 320 by 280, begun in the middle of its foot. A radius of 0 leaves that corner sharp."""
    sides, turns = [160, 100, 200, 180, 120, 280, 160], [90, 90, -90, 90, 90, 90]
    links = [line(sides[0] - radii[0])]
    for length, turn, radius, following in zip(sides[1:], turns, radii, [*radii[1:], 0], strict=True):
        links += [arc(radius, turn)] * bool(radius) + [line(length - radius - following, 0 if radius else turn)]
    scale = sum(link.length for link in links) / 1000
    stroke = exact(links, wobble=0.4)
    return {axis: [scale * value for value in stroke[axis]] for axis in "xy"}


@pytest.mark.parametrize(
    "radii", [(16,) * 6, (25,) * 6, (35, 0, 35, 35, 0, 35), (0, 0, 25, 0, 0, 0), (0, 16, 0, 35, 0, 0), (0,) * 6]
)
def test_fillets_are_found_down_to_a_twentieth(radii):
    result = recognize({"domain": "shapes", "strokes": [bracket(*radii)]})
    found = [primitive["geometry"]["radius"] for primitive in primitives_of(result) if primitive["kind"] == "arc"]
    assert found == pytest.approx([radius for radius in radii if radius], rel=0.15)
    assert len(result["strokes"][0]["corners"]) == radii.count(0)
    assert all(min(turn, abs(turn - 90)) < 0.2 for turn in meetings(result))


def test_a_corner_that_the_user_placed_stays_sharp():
    stroke = bracket(0, 0, 25, 0, 0, 0)
    [plain] = recognize({"domain": "flowchart", "strokes": [stroke]})["strokes"]
    said = {"id": "c", "type": "corners", "strokes": ["0"], "corners": plain["corners"]}
    result = recognize({"domain": "shapes", "strokes": [stroke], "corrections": [said]})
    assert set(kinds(primitives_of(result))) == {"line"}


def test_librecad_draws_the_slot_as_one_closed_outline(tmp_path):
    require(shutil.which("librecad"), "librecad")
    (tmp_path / "slot.dxf").write_bytes(dxf.write(shapes(SLOT)))
    environment = {"QT_QPA_PLATFORM": "offscreen", "HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    command = [shutil.which("librecad"), "dxf2pdf", "--fit", "--center", "--monochrome", "-o", "slot.pdf", "slot.dxf"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True, timeout=60)
    picture = np.asarray(pypdfium2.PdfDocument(tmp_path / "slot.pdf")[0].render(scale=2).to_pil().convert("L"), int)
    ink = np.abs(picture - picture[0, 0]) > 40
    rows, columns = np.nonzero(ink)
    width, height = np.ptp(columns), np.ptp(rows)
    assert width / height == pytest.approx(4, rel=0.05)
    # Paint poured inside stays inside, and fills a slot's share of its box.
    assert ndimage.binary_fill_holes(ink).sum() / (width * height) == pytest.approx(0.75 + np.pi / 16, abs=0.02)
