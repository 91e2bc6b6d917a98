import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, cosine, pdist
from scipy.special import expit

from scd_bench.api import mean_absolute_differences
from scd_bench_plugins.distances.aggregators import Apd, NetApd, Prt
from scd_bench_plugins.distances.metrics import Cosine, Euclidean, LogisticCosine, Manhattan

SCIPY = {
    "cosine": Cosine(),
    "euclidean": Euclidean(),
    "sqeuclidean": Euclidean(squared=True),
    "cityblock": Manhattan(),
}


@st.composite
def periods(draw):
    generator, width = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(2, 9))
    return [generator.normal(1, size=(draw(st.integers(1, 20)), width)) for _ in range(2)]


@pytest.mark.parametrize("name", SCIPY)
@given(periods())
def test_distances_and_their_shortcuts_agree_with_scipy(name, rows):
    expected = cdist(*rows, name)
    np.testing.assert_allclose(SCIPY[name].pairwise(*rows), expected, atol=1e-9)
    assert Apd().score(*rows, SCIPY[name]) == pytest.approx(expected.mean())


@given(periods())
def test_prt_is_the_distance_between_the_means(rows):
    assert Prt().score(*rows, Cosine()) == pytest.approx(
        cosine(*(r.mean(0) for r in rows)), abs=1e-12
    )


@given(periods())
def test_change_by_dimension_equals_the_sum_over_pairs(rows):
    old, new = rows
    expected = np.abs(old[:, None] - new).mean((0, 1))
    np.testing.assert_allclose(mean_absolute_differences(old, new), expected, atol=1e-9)


@given(periods())
def test_net_apd_subtracts_the_distances_between_distinct_usages(rows):
    def curve(distances):
        return expit(12 * (distances - 0.55)).mean()

    spreads = [curve(pdist(side, "cosine")) for side in rows if len(side) > 1] or [0]
    expected = curve(cdist(*rows, "cosine")) - 0.7 * np.mean(spreads)
    assert NetApd(within=0.7).score(*rows, LogisticCosine()) == pytest.approx(expected, abs=1e-9)


def test_a_zero_vector_gives_no_nan():
    assert Apd().score(np.zeros((2, 3)), np.ones((1, 3)), Cosine()) == 1
