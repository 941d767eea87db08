"""The editor's state: its own tests under Node, and that it agrees with the server."""

import json
import re
import shutil
import subprocess

import numpy as np
import pytest

from recognition.domains import DOMAINS, describe
from recognition.placed import stand_ins
from sketchweb.drawings.edits import clean_edit
from sketchweb.drawings.sheet import Sheet
from tests.conftest import require
from tests.processes import ROOT

NODE = shutil.which("node")
STATIC = ROOT / "static"
SAFARI_16_LACKS = (
    r"light-dark\(|popover|OffscreenCanvas|\.groupBy\(|withResolvers|\(\?<[=!]|\.isSubsetOf\(|^\s*&|@scope"
)


def node(*arguments, given=None):
    require(NODE, "Node")
    done = subprocess.run([NODE, *arguments], cwd=ROOT, input=json.dumps(given), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    return done.stdout


def evaluate(script, given=None):
    preamble = 'const given = JSON.parse((await import("node:fs")).readFileSync(0));'
    return json.loads(node("--input-type=module", "-e", preamble + script, given=given))


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "tests/js").glob("*.test.js")))
def test_the_state_modules(name):
    assert re.search(r"^# pass [1-9]", node("--test", "--test-reporter=tap", f"tests/js/{name}"), re.MULTILINE)


def test_the_browser_and_the_server_fold_a_log_alike():
    log, shown = evaluate(
        """const { opened, play } = await import("./tests/js/together.js");
        const room = opened();
        play(room, 3, 120, { erasing: false });
        const [{ drawing }] = room.people;
        drawing.submit([
          { op: "amend", strokes: ["pa"], fields: { source: null, heads: 2 } },
          { op: "amend", strokes: ["cp"], fields: { source: null, target: null } },
          { op: "resize", strokes: ["p"], box: [0, 0, 9, 9] },
          { op: "bend", strokes: ["ab"], dx: [1], dy: [1] },
          { op: "erase", strokes: ["c"] },
        ]);
        room.sync();
        console.log(JSON.stringify([room.log, drawing.toDocument()]));"""
    )
    sheet = Sheet()
    for edit in log:
        sheet.apply(clean_edit(edit))
    assert {"move", "bend", "correct"} <= {edit["op"] for edit in log[:-5]}
    assert sheet.document() == shown


def test_the_browser_and_the_server_lay_placed_symbols_alike():
    placed = [
        {"id": "p", "kind": "state", "box": [0, 0, 64, 64]},
        {"id": "q", "kind": "decision", "box": [200, 90, 380, 160]},
        {"id": "g", "kind": "and", "box": [0, 300, 64, 356]},
        {"id": "h", "kind": "or", "box": [200, 400, 264, 456]},
        {"id": "there", "kind": "arrow", "source": "p", "target": "q"},
        {"id": "back", "kind": "arrow", "source": "q", "target": "p"},
        {"id": "loop", "kind": "arrow", "source": "p", "target": "p"},
        {"id": "in", "kind": "initial_arrow", "target": "p"},
        {"id": "bent", "kind": "arrow", "source": "q", "path": [[500, 0], [600, 0]]},
    ]
    out, into = (next(pin.name for pin in DOMAINS["circuit"].by_name["or"].pins if pin.output == o) for o in (1, 0))
    placed.append({"id": "w", "kind": "wire", "source": "g", "source_pin": out, "target": "h", "target_pin": into})
    lines = evaluate(
        """const { Session } = await import("./static/js/state/session.js");
        const session = new Session({ notations: given.notations });
        session.perform([{ op: "add", strokes: [], placed: given.placed }]);
        console.log(JSON.stringify(session.board.items.map(({ x, y }) => [x, y])));""",
        {"notations": describe(), "placed": placed},
    )
    for line, stroke in zip(lines, stand_ins({"strokes": [], "placed": placed}).strokes, strict=True):
        np.testing.assert_allclose(line, [stroke["x"], stroke["y"]], atol=0.2, err_msg=stroke["id"])


def _code(path):
    return re.sub(r"/\*.*?\*/|^\s*//[^\n]*", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)


def test_no_generic_module_names_a_kind():
    # A family, a field of an edit and a type of mark may share a kind's name.
    shared = {"arrow", "wire", "group", "state", "data", "block"}
    kinds = {kind.name for notation in DOMAINS.values() for kind in notation.table} - shared
    generic = [path for path in (STATIC / "js").rglob("*.js") if path.parent.name != "run"]
    assert [(path.name, kind) for path in generic for kind in kinds if f'"{kind}"' in _code(path)] == []


def test_nothing_needs_what_safari_16_lacks():
    files = [*STATIC.rglob("*.js"), *STATIC.rglob("*.css")]
    assert [(p.name, found) for p in files for found in re.findall(SAFARI_16_LACKS, _code(p), re.MULTILINE)] == []
