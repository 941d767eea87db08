import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition import recognize
from recognition.domains import DOMAINS
from tests.sketrack import ink
from tests.sketrack.ink import holder


def corrected(*corrections, without=(), more=(), domain="flowchart"):
    strokes = [stroke for stroke in ink.three_nodes()["strokes"] if stroke["id"] not in without] + list(more)
    numbered = [{"id": f"c{place}", **correction} for place, correction in enumerate(corrections)]
    return recognize({"domain": domain, "strokes": strokes, "corrections": numbered})


def is_a(kind, *strokes):
    return {"type": "symbol", "kind": kind, "strokes": list(strokes)}


def test_a_corrected_kind_holds_as_drawing_goes_on_and_keeps_its_arrows():
    result = corrected(is_a("data", "k3"), more=[ink.box(300, 150)])
    assert (holder(result, 3)["kind"], holder(result, 3)["corrected"]) == ("data", True)
    assert holder(result, 1)["target"] == holder(result, 4)["source"] == "sk3"


def test_a_note_is_no_end_for_an_arrow():
    result = corrected(is_a("other", "k6"))
    assert holder(result, 6)["kind"] == "other"
    assert "target" not in holder(result, 4)


def test_a_reversed_arrow_turns_its_path_round():
    arrow = holder(corrected({"type": "ends", "strokes": ["k1", "k2"], "source": ["k3"], "target": ["k0"]}), 1)
    assert (arrow["source"], arrow["target"], arrow["strokes"]) == ("sk3", "sk0", [1, 2])
    assert arrow["path"][0][1] > arrow["path"][-1][1]


def test_the_later_of_two_corrections_holds():
    assert holder(corrected(is_a("data", "k3"), is_a("terminator", "k3")), 3)["kind"] == "terminator"


def test_a_correction_lapses_with_its_ink_and_outside_its_domain():
    result = corrected(is_a("data", "k6"), is_a("nand", "k0"), is_a("data", "k3"), without=["k6"])
    assert [correction["lapsed"] for correction in result["corrections"]] == [True, True, False]


def test_a_corrected_kind_settles_the_domain():
    assert corrected(is_a("nand", "k0"), domain="auto")["domain"] == "circuit"


def test_a_chosen_reading_and_owner_survive():
    said = {"type": "text", "strokes": ["k4", "k5"], "text": "a<b"}
    owned = {"type": "owner", "strokes": ["k4", "k5"], "owner": ["k0"]}
    label = holder(corrected(said, owned, more=[ink.box(300, 150)]), 4)
    assert (label["kind"], label["text"], label["owner"], label["doubtful"]) == ("text", "a<b", "sk0", False)
    assert corrected(said, without=["k5"])["corrections"][0]["lapsed"]


def test_a_typed_label_replaces_the_one_before_and_an_empty_one_removes_it():
    first, second, empty = ({"type": "label", "strokes": ["k0"], "text": text} for text in ("one", "two", ""))
    assert [(s["text"], s["owner"]) for s in corrected(first, second)["symbols"] if "text" in s] == [("two", "sk0")]
    assert not any("text" in symbol for symbol in corrected(first, empty)["symbols"])


def test_corrected_corners_are_fitted():
    result = corrected({"type": "corners", "strokes": ["k1"], "corners": [0.5, 0.5, 1.0]}, domain="shapes")
    assert [(part["start"], part["end"]) for part in result["strokes"][1]["primitives"]] == [(0, 0.5), (0.5, 1)]


names = st.lists(st.sampled_from([f"k{place}" for place in range(8)]), min_size=1, max_size=3)
kinds = st.sampled_from(sorted({kind for domain in DOMAINS.values() for kind in domain.kinds}))
anything = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["symbol", "ends", "text", "owner", "label"]),
        "strokes": names,
        "kind": kinds,
        "text": st.just("x"),
    },
    optional={"source": names, "target": names, "owner": names},
)


@pytest.mark.parametrize("domain", DOMAINS)
@given(st.lists(anything, min_size=1, max_size=5))
def test_no_set_of_corrections_breaks_the_result_and_the_newest_holds(domain, corrections):
    result = corrected(*corrections, domain=domain)
    assert sorted(stroke for symbol in result["symbols"] for stroke in symbol["strokes"]) == list(range(7))
    newest = result["corrections"][-1]
    if newest["type"] == "symbol" and not newest["lapsed"]:
        strokes = sorted({int(name[1]) for name in newest["strokes"]} - {7})
        assert (holder(result, strokes[0])["kind"], holder(result, strokes[0])["strokes"]) == (newest["kind"], strokes)
