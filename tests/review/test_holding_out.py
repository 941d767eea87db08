from hypothesis import given
from hypothesis import strategies as st

from annotation.review.holding_out import Learnt, Sample, held_out_writers, split


def sample(writer, drawing, measures=("symbols",), strokes=()):
    return Sample(writer, [str(drawing)], frozenset(strokes), frozenset(measures))


@given(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=40), st.sets(st.sampled_from("abcdefgh")))
def test_held_out_writers_are_unseen_and_leave_some_to_train_on(writers, learnt):
    held = held_out_writers(writers, learnt)
    assert held < set(writers)
    assert held.isdisjoint(learnt)
    assert bool(held) == (len(set(writers)) >= 3 and not learnt.issuperset(writers))


def test_a_writer_who_was_held_out_is_learnt_from_once_others_come():
    assert held_out_writers(list("abcde"), set()) == {"e"}
    assert held_out_writers(list("abcdef"), set("abcd")) == {"f"}


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("012345")), min_size=1, max_size=20),
    st.sets(st.sampled_from("abcd")),
    st.sets(st.sampled_from("012345")),
)
def test_an_unlearnt_drawing_is_held_out_whenever_another_is_left_to_train_on(documents, writers, keys):
    sides = split([sample(*each) for each in documents], Learnt(writers, keys))
    taught, held = ({documents[place][1] for place in side} for side in sides)
    drawings = {drawing for _, drawing in documents}
    assert taught and held.isdisjoint(taught | keys)
    assert bool(held) == (len(drawings) > 1 and not keys.issuperset(drawings))


def test_with_few_writers_each_gives_their_newest_third():
    samples = [sample(writer, number) for number, writer in enumerate("aaaaaabbb")]
    assert split(samples, Learnt()) == ([0, 1, 2, 3, 6, 7], [4, 5, 8])


def test_a_copy_that_grew_is_the_same_drawing():
    samples = [sample("a", 0, strokes="xyz"), sample("a", 1, strokes="pq"), sample("a", 2, strokes="xyzuvw")]
    assert split(samples, Learnt()) == ([0, 2], [1])


def test_each_measure_gets_ink_to_be_judged_on():
    strokes = [sample(writer, writer, ["corners"]) for writer in "pqr"]
    assert split([*strokes, *(sample(writer, writer) for writer in "abc")], Learnt())[1] == [2, 5]
