import error_rates
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from biorebench.scoring.counts import Counts
from biorebench.statistics.inference import holm, interval, paired_test
from biorebench.statistics.noise import f1_by_seed, noise_of


def random_counts(seed, seeds, documents):
    rng = np.random.default_rng(seed)
    return rng.poisson(rng.uniform(0, 3, (seeds, 1, 3)), (seeds, documents, 3))


def f1(counts):
    return Counts(*counts.sum(axis=0)).f1


def test_the_documents_variance_is_the_jackknife_of_the_official_f1():
    a, b = random_counts(1, 3, 12), random_counts(2, 2, 12)
    left_out = [
        np.mean([f1(np.delete(seed, n, 0)) for seed in b])
        - np.mean([f1(np.delete(seed, n, 0)) for seed in a])
        for n in range(12)
    ]
    assert noise_of([a, b], [-1, 1]).documents.variance == pytest.approx(11 * np.var(left_out))


def test_where_all_documents_are_alike_it_is_welchs_test_over_seeds():
    a, b = (np.repeat(random_counts(seed, 3, 1) + 1, 60, axis=1) for seed in (3, 4))
    welch, test = ttest_ind(f1_by_seed(b), f1_by_seed(a), equal_var=False), paired_test(a, b)
    assert (test.p, test.low, test.high) == pytest.approx(
        (welch.pvalue, *welch.confidence_interval())
    )


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 4), st.integers(1, 40))
def test_the_interval_and_p_agree_and_ignore_the_order_of_things(seed, seeds, others, documents):
    a, b = random_counts(seed, seeds, documents), random_counts(seed + 1, others, documents)
    test, turned = paired_test(a, b), paired_test(b[::-1, ::-1], a[:, ::-1])
    assert (test.p < 0.05) == (not test.low <= 0 <= test.high)
    assert test.low <= test.difference <= test.high
    assert (test.p, test.low) == pytest.approx((turned.p, -turned.high))
    assert (test.detectable(10) or np.inf) >= (test.detectable() or 0)
    assert (paired_test(a, a).p, paired_test(a, a).difference) == (1, 0)
    low, high = interval(a)
    assert 0 <= low <= f1_by_seed(a).mean() <= high <= 100
    assert low < high


def perfect(seeds=3, documents=40):
    return np.tile([3, 0, 0], (seeds, documents, 1))


def test_seeds_that_agree_by_chance_prove_nothing():
    flawed = perfect()
    for seed in range(3):
        flawed[seed, [seed, seed + 3]] = [2, 0, 1]
        flawed[seed, 9] = [3, 9, 0]
    assert f1_by_seed(flawed).std() < 1e-9
    assert paired_test(flawed, perfect()).p > 0.05


@pytest.mark.parametrize(("documents", "holds"), [(1, False), (5, False), (6, True)])
def test_a_few_documents_prove_nothing_however_clear_they_are(documents, holds):
    nothing = perfect(1, documents)[..., ::-1]
    assert (paired_test(nothing, perfect(1, documents)).p < 0.05) == holds


def test_a_perfect_score_on_few_documents_is_not_certain():
    assert interval(perfect()) == pytest.approx((91.24, 100), abs=0.01)  # Wilson's, for 40 of 40


def test_too_few_documents_give_a_wide_interval_and_nothing_detectable():
    low, high = interval(np.array([[[30, 10, 10]], [[30, 11, 10]], [[30, 10, 11]]]))
    assert high - low > 80
    test = paired_test(random_counts(1, 3, 8), random_counts(2, 3, 8))
    assert (test.detectable() > 0, test.detectable(10)) == (True, None)


def test_holm_steps_down_and_never_lets_a_larger_p_overtake():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert (holm([0.6, 0.7]), holm([])) == ([1, 1], [])


@pytest.mark.parametrize(
    ("world", "trials"),
    [
        (error_rates.World(documents=100, seeds=(0.05, 0.05)), 800),
        *(pytest.param(each, 4000, marks=pytest.mark.slow) for each in error_rates.WORLDS.values()),
    ],
)
def test_three_seeds_keep_the_level_and_find_what_is_called_detectable(world, trials):
    null = error_rates.simulate(world, 0, trials)
    assert null["ours"] <= 6
    assert min(null["difference covered"], null["cell covered"]) >= 93
    assert null["documents"] > null["ours"]
    assert 70 < error_rates.at_detectable_gain(world, null, trials // 4)["ours"] < 90
