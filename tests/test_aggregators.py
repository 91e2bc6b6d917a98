import itertools
from pathlib import Path

import numpy as np
import ot
import pytest
import torch
from helpers import table, write
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import canberra, cdist, jensenshannon

from scd_bench.api import Usage
from scd_bench.testing import assert_conforms
from scd_bench_plugins.clustering import AffinityPropagation, ApJsd, Widid
from scd_bench_plugins.distances.metrics import Cosine, Euclidean
from scd_bench_plugins.gaussian import Gaussian, Swap
from scd_bench_plugins.laicher import LaicherApd
from scd_bench_plugins.matching import Amd, OptimalTransport, Samd, Sus, nearest


def clustering(aggregator):
    aggregator.clusterer = AffinityPropagation()
    return aggregator


OLD, NEW = np.array([[0.0], [10]]), np.array([[6.0], [15], [30]])
ALL = [
    Amd(),
    Samd(),
    OptimalTransport(),
    Sus(),
    clustering(ApJsd()),
    clustering(Widid()),
    Gaussian(),
    Swap(),
]


def senses(*counts, seed=0):
    centres = np.repeat(np.eye(4)[: len(counts)] * 5 + 1, counts, axis=0)
    return centres + 0.05 * np.random.default_rng(seed).normal(size=centres.shape)


def test_small_cases_by_hand(monkeypatch):
    monkeypatch.setattr(nearest, "_BLOCK_ENTRIES", 1)
    assert Amd().score(OLD, NEW, Euclidean()) == pytest.approx(((6 + 4) / 2 + (4 + 5 + 20) / 3) / 2)
    assert Samd().score(OLD, NEW, Euclidean()) == pytest.approx((4 + 15) / 2)
    assert Samd(matching="hungarian").score(OLD, NEW, Euclidean()) == pytest.approx((6 + 5) / 2)
    assert OptimalTransport().score(OLD, NEW, Euclidean()) == pytest.approx(17 - 5)


@given(arrays(float, st.tuples(st.integers(1, 7), st.integers(1, 7)), elements=st.integers(0, 4)))
def test_greedy_matching_takes_the_closest_free_pair(distances):
    rows, columns, taken = set(), set(), []
    for row, column in sorted(itertools.product(*map(range, distances.shape)), key=distances.item):
        if row not in rows and column not in columns:
            rows.add(row), columns.add(column), taken.append(distances[row, column])
    assert Samd().of_distances(distances) == pytest.approx(np.mean(taken))


def test_pca_is_scikit_learns():
    from sklearn.decomposition import PCA

    rows = np.random.default_rng(0).normal(size=(20, 6))
    expected = Amd().score(*np.split(PCA(2).fit_transform(rows), 2), Euclidean())
    assert Amd(components=2).score(*np.split(rows, 2), Euclidean()) == pytest.approx(expected)


def test_sus_is_the_gap_between_the_mean_shifts_of_pots_plan():
    old, new = senses(6, 2), senses(1, 4, seed=1)
    a, b = np.full(8, 1 / 8), np.full(5, 1 / 5)
    plan = ot.unbalanced.mm_unbalanced(a, b, cdist(old, new, "cosine"), 100, div="l2")
    expected = abs(((plan.sum(1) - a) / a).mean() - ((b - plan.sum(0)) / b).mean())
    assert Sus().score(old, new, Cosine()) == pytest.approx(expected, rel=1e-4)


def test_clusters_of_clear_senses():
    old, new = senses(8, 6), senses(4, 5, 7, seed=1)
    expected = jensenshannon([8, 6, 0], [4, 5, 7])
    assert clustering(ApJsd()).score(old, new, Cosine()).score == pytest.approx(expected)
    means = [[x.mean(0) for x in np.split(*side)] for side in ((old, [8]), (new, [4, 9]))]
    expected = np.mean([canberra(*pair) for pair in itertools.product(*means)])
    assert clustering(Widid()).score(old, new, Cosine()).score == pytest.approx(expected)


def divergence(first, second):
    a, b = (
        torch.distributions.Normal(x.mean(0), x.std(0)) for x in map(torch.tensor, (first, second))
    )
    return torch.distributions.kl_divergence(a, b).sum().item()


def test_gaussian_scores():
    old, new = np.random.default_rng(0).normal(size=(2, 30, 4)) * [[[1]], [[2]]]

    def score(**settings):
        return Gaussian(**settings).score(old, new, Euclidean())

    assert score(form="kl") == pytest.approx(divergence(old, new))
    assert score() == pytest.approx((divergence(old, new) + divergence(new, old)) / 2)
    gap = np.linalg.norm(old.var(0, ddof=1) - new.var(0, ddof=1))
    assert score(form="variances") == pytest.approx(gap)
    squared = np.square(old.mean(0) - new.mean(0)).sum() + (old.var(0) + new.var(0)).sum() * 30 / 29
    for covariance in ("diagonal", "full"):
        drawn = Gaussian(form="samples", covariance=covariance)
        assert drawn.score(old, new, Euclidean(squared=True)) == pytest.approx(squared, rel=0.1)


def test_swapping_the_farthest_usages_by_hand():
    old, new = np.array([[0.0], [1], [2], [5]]), np.array([[6.0], [7], [9], [14]])
    swapped = np.array([[14.0], [1], [2], [5]]), np.array([[6.0], [7], [9], [0]])
    found = Swap(form="kl", rate=0.25, choose="farthest").score(old, new, Euclidean())
    assert found == pytest.approx(abs(divergence(old, new) - divergence(*swapped)))


@pytest.mark.parametrize("aggregator", ALL, ids=lambda each: each.name)
def test_they_conform_and_shared_work_changes_no_score(aggregator):
    assert_conforms(aggregator)
    rows, draw = senses(9, 7, 5), np.random.default_rng(0)
    splits = [
        np.split(np.arange(21), [9]),
        *(np.split(draw.permutation(21), [9]) for _ in range(5)),
    ]
    alone = [aggregator.score(rows[old], rows[new], Cosine()) for old, new in splits]
    found = [*map(float, aggregator.scores(rows, splits, Cosine()))]
    assert found == pytest.approx([*map(float, alone)])
    for same in (np.ones((5, 3)), np.zeros((1, 3))):
        assert np.isfinite(float(aggregator.score(same, same, Cosine())))


def test_sampling_down_to_a_limit_is_visible(cli, toy):
    printed = cli(f"run {toy} --aggregator ot:max_usages=3").out
    assert "ot takes 3 usages a period at most; 8 of the words" in printed


def test_an_ensemble_of_any_methods(cli, toy):
    write("mine.py", Path("toy_plugin.py").read_text() + MINE)
    line = "run --plugin mine.py --dataset toy.tsv --gold gold.tsv --format json"
    methods = "--method mine --method random --method ensemble:of=mine+random,combine=geometric"
    methods += " --seed 0"
    mine, random, both = cli(f"{line} {methods}").json
    products = {word: (x * random["scores"][word]) ** 0.5 for word, x in mine["scores"].items()}
    assert both["scores"] == pytest.approx(products)
    (alone,) = cli(f"{line} --method ensemble:of=mine").json
    assert alone["shuffled_spearman"] == pytest.approx(mine["shuffled_spearman"], abs=0.05)
    assert (
        "needs a corpus" in cli(f"{line} --method ensemble:of=mine+count", code=1).json[0]["reason"]
    )


MINE = """
from scd_bench.api import Combination

class Mine(Combination):
    name, encoder, metric, aggregator = "mine", "letters", "euclidean", "prt"

@hookimpl
def scd_methods():
    return [Mine]
"""


@pytest.mark.parametrize(
    ("form", "language", "text"),
    [
        ("auto", "en", "Men saw [planes] landing"),
        ("auto", "de", "Men saw [plane] landing"),
        ("lemma", "en", "man see [plane] land"),
    ],
)
def test_laichers_input_forms(form, language, text):
    usage = Usage("plane_nn", 1, "Men saw planes landing", 8, 14)
    seen = LaicherApd(input=form).rewrite(usage, language)
    assert f"{seen.text[: seen.start]}[{seen.target}]{seen.text[seen.end :]}".startswith(text)


def test_toklem_removes_a_change_of_form_alone(cli, tiny_model):
    rows = [("bank", 1, "the bank was", "4:8"), ("bank", 2, "the Banks was", "4:9")]
    write("forms.tsv", table([("word", "period", "text", "span"), *rows]))
    methods = "--method laicher-apd:input=token --method laicher-apd:input=toklem"
    line = f"run {methods} --encoder hf:model={tiny_model} --dataset forms.tsv --format json"
    token, toklem = (cell["scores"]["bank"] for cell in cli(line).json)
    assert token > 0.01 > toklem


def test_mbert_stands_in_only_for_the_languages_named():
    encoder_for = LaicherApd(multilingual="sv+de").encoder_for
    assert encoder_for("sv") == encoder_for("de") == encoder_for("la") != encoder_for("en")
    assert "swedish" in LaicherApd().encoder_for("sv")
