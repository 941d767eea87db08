from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from recognition.domains import DOMAINS
from recognition.ink.cache import Cache
from recognition.ink.geometry import at_fractions, points_of
from recognition.sketrack import lion
from recognition.sketrack.arrowheads import HEADLESS, follow
from recognition.sketrack.clustering import greedy_groups, spectral_candidates, weakest_link
from recognition.sketrack.descriptor import RASTER, raster
from recognition.sketrack.maxsum import Hypothesis, solve
from recognition.sketrack.msvm import Msvm, hybrid_kernel
from recognition.sketrack.neighbours import PLACES, sample, shortlist
from recognition.sketrack.settings import Settings
from recognition.training.sketrack.fit_msvm import Candidates, fit_msvm
from tests.sketrack import ink


def affinity(count, links):
    rows = [{} for _ in range(count)]
    for (a, b), odds in links.items():
        rows[a][b] = rows[b][a] = odds
    return rows


def lines(strokes):
    return list(sample([points_of(stroke) for stroke in strokes]) @ [1, 1j])


def test_one_false_link_does_not_merge_two_symbols():
    links = {(0, 1): 6, (2, 3): 6, (1, 2): 1, (0, 2): -4, (1, 3): -4}
    assert greedy_groups(range(4), affinity(4, links)) == [(0, 1), (2, 3)]


def test_a_group_is_as_sure_as_the_weakest_link_that_it_needs():
    links = affinity(5, {(0, 1): 6, (1, 2): 0, (0, 2): -4, (2, 3): 6})
    assert [weakest_link(group, links) for group in [(0, 1, 2, 3), (4,), (3, 4)]] == [0.5, 1, 0]


def test_spectral_clustering_proposes_both_sides_of_a_doubtful_link():
    links = {(0, 1): 6, (1, 2): 6, (0, 2): 6, (3, 4): 6, (2, 3): 0.3}
    assert greedy_groups(range(5), affinity(5, links)) == [(0, 1, 2, 3, 4)]
    assert {(0, 1, 2), (3, 4), (0, 1, 2, 3, 4)} <= set(spectral_candidates(range(5), affinity(5, links), Settings()))


def test_a_large_drawing_has_the_neighbours_that_a_small_one_has():
    rng = np.random.default_rng(0)
    samples = (rng.uniform(0, 40, (900, 1, 2)) + rng.normal(0, 0.15, (900, 32, 2)).cumsum(axis=1)).astype(np.float32)
    nearest = np.linalg.norm(samples[:, None, 15] - samples[None, :, 15], axis=2).argsort(axis=1)[:, 1]
    assert (shortlist(samples) == nearest[:, None]).any(axis=1).mean() > 0.99


def test_the_hybrid_kernel_blends_a_polynomial_and_an_rbf():
    a, b = np.random.default_rng(0).normal(size=(2, 5, 7))
    expected = 0.3 * polynomial_kernel(a, b, degree=2, gamma=1 / 14, coef0=0.5) + 0.7 * rbf_kernel(a, b, gamma=0.2)
    assert hybrid_kernel(a, b, 0.3, 0.2) == pytest.approx(expected)


def test_the_papers_lambda_gives_no_valid_kernel():
    a = np.random.default_rng(0).normal(size=(60, 3))
    assert np.linalg.eigvalsh(hybrid_kernel(a, a, 0.9, 0.5)).min() > -1e-9
    assert np.linalg.eigvalsh(hybrid_kernel(a, a, 1.85, 0.5)).min() < -0.1


def test_the_msvm_learns_its_classes_and_finds_strange_ink_far_away(tmp_path):
    rng = np.random.default_rng(0)
    centres, classes = rng.normal(size=(3, RASTER + 6)), np.arange(180) % 3
    descriptors = centres[classes] + rng.normal(0, 0.2, (180, RASTER + 6))
    fit_msvm(Candidates(descriptors, classes, np.arange(180) // 3), DOMAINS["automaton"], rounds=1).save(tmp_path / "m")
    chances, distances = Msvm.load(tmp_path / "m").predict(np.vstack([centres, 3 * centres[0] - 2 * centres[1]]))
    assert chances[:3].argmax(axis=1).tolist() == [0, 1, 2]
    assert distances[:2].max() < 1 < distances[3]


def test_the_raster_ignores_size_place_order_and_direction():
    samples = sample([points_of(stroke) for stroke in [ink.diamond(0, 0), *ink.arrow((0, 0), (50, 9))]])
    assert raster(samples[::-1, ::-1] * 7 + 100)[0] == pytest.approx(raster(samples)[0], abs=1e-4)


def test_the_lions_find_the_highest_of_many_peaks():
    def rastrigin(place):
        x = 8 * (place - 0.3)
        return -float(np.sum(x**2 + 5 - 5 * np.cos(2 * np.pi * x)))

    assert lion.maximise(rastrigin, 3)[0] == pytest.approx([0.3] * 3, abs=0.02)


@pytest.mark.parametrize(
    "strokes",
    [
        ink.arrow((0, 0), (100, 0)),
        [ink.stroke((0, 0), (100, 0)), ink.stroke((100, 0), (88, 7)), ink.stroke((88, -7), (100, 0))],
        [ink.stroke((0, 0), (100, 0), (88, 7), (100, 0), (88, -7), step=2)],
        [ink.stroke((0, 0), (0, -60)), ink.stroke((100, -60), (0, -60)), *ink.arrow((100, -60), (100, 0))],
    ],
    ids=["V", "two ticks", "retraced barb", "three-stroke shaft"],
)
def test_the_detector_follows_the_shaft_to_the_head(strokes):
    course = follow(lines(strokes), (0, 0))
    assert abs(course.shaft[-1] - 100) < 5
    assert course.head > 5 * HEADLESS
    assert course.head > 5 * follow(lines(strokes), (0, 1)).head


def test_an_arrow_can_make_the_second_best_reading_of_its_node_win():
    text, node = Hypothesis((0,), "text", -0.4), Hypothesis((0,), "connection", -1.1, is_node=True)
    attached, loose = Hypothesis((1,), "arrow", 0, target=0), Hypothesis((1,), "arrow", -3)
    for solver in ("exact", "lion"):
        assert solve([text, node, attached, loose], {}, solver) == [node, attached]


def test_overlapping_nodes_pay_for_it():
    inner, outer = (Hypothesis((stroke,), "state", -0.1, is_node=True) for stroke in (0, 1))
    both = Hypothesis((0, 1), "final_state", -1, is_node=True)
    assert solve([inner, outer, both], {}, "exact") == [inner, outer]
    assert solve([inner, outer, both], {(0, 1): 2.0}, "exact") == [both]


@given(st.integers(0, 10**6))
def test_the_exact_solver_matches_brute_force(seed):
    rng = np.random.default_rng(seed)
    groups = [(s,) for s in range(5)] + [
        tuple(sorted(rng.choice(5, rng.integers(2, 4), replace=False))) for _ in range(5)
    ]
    options = [Hypothesis(group, "process", -rng.exponential(), is_node=True) for group in groups]
    covers = (
        c
        for n in range(1, 6)
        for c in combinations(options, n)
        if sorted(s for h in c for s in h.strokes) == [*range(5)]
    )
    assert sum(h.score for h in solve(options, {}, "exact")) == pytest.approx(
        max(sum(h.score for h in c) for c in covers)
    )


def test_lines_sampled_together_are_as_each_is_alone():
    rng = np.random.default_rng(0)
    lines = [rng.normal(size=(count, 2)) * size for count, size in ((9, 1e9), (1, 1), (30, 1e-3), (2, 1), (5, 0))]
    for line, samples in zip(lines, sample(lines), strict=True):
        assert samples == pytest.approx(at_fractions(line, PLACES), abs=1e-9 * np.abs(line).max())


def test_the_cache_drops_its_oldest_values_by_weight():
    cache = Cache(10)
    for key in (b"a", b"b", b"a", b"c"):
        cache.one(key, lambda: "kept", weight=4)
    assert cache.many([b"a", b"b", b"c"], lambda places: ["new"] * len(places)) == ["kept", "new", "kept"]
