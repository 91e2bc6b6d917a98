from pathlib import Path

import numpy as np
import pytest
from helpers import write, write_planted_corpora
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import scd_bench
from scd_bench.testing import assert_conforms
from scd_bench_plugins.clustering import Correlation, scd_clusterers
from scd_bench_plugins.clustering.clusterers import KMeans
from scd_bench_plugins.distances.metrics import Cosine

ONE_SENSE = """
from scd_bench.api import Clusterer, hookimpl

class One(Clusterer):
    name = "one"
    def cluster(self, rows, metric):
        return [7] * len(rows)

@hookimpl
def scd_clusterers():
    return [One]
"""


@pytest.mark.parametrize("clusterer", scd_clusterers())
def test_they_conform_and_find_clear_senses(clusterer):
    assert_conforms(clusterer)
    senses = np.repeat([0, 1, 2], [14, 9, 7])
    rows = np.eye(8)[senses] + 0.03 * np.random.default_rng(0).normal(size=(30, 8))
    assert adjusted_rand_score(senses, clusterer().cluster(rows, Cosine())) == 1
    assert len(set(clusterer().cluster(np.ones((9, 4)), Cosine()))) == 1


@given(st.integers(0, 1000))
def test_no_single_move_improves_a_correlation_clustering(seed):
    rows = np.random.default_rng(seed).normal(size=(12, 3))
    senses = Correlation(threshold=0.8, restarts=1).cluster(rows, Cosine())
    weights = (0.8 - Cosine().pairwise(rows, rows)) * (1 - np.eye(12))
    pulls = weights @ (senses[:, None] == np.arange(13))
    assert (pulls.max(1) <= pulls[np.arange(12), senses] + 1e-9).all()


def test_a_result_holds_each_usages_sense_by_its_id(cli, toy):
    (cell,) = cli(f"run {toy} --aggregator ap-jsd --clusterer agglomerative --format json").json
    usages = cli("usages --dataset toy.tsv --words mouse --format json").json
    senses = [cell["senses"]["mouse"][usage["id"]] for usage in usages]
    assert adjusted_rand_score(["zzz" in usage["text"] for usage in usages], senses) == 1
    assert scd_bench.load("results")[0].senses == cell["senses"]


def test_a_plugins_clusterer_works_in_every_command(cli, toy):
    write("one.py", ONE_SENSE)
    chosen = "--plugin one.py --clusterer one --format json"
    cells = cli(f"run {toy} --aggregator ap-jsd --aggregator widid --aggregator apd {chosen}").json
    assert [x["method"].rpartition("cosine + ")[2] for x in cells] == [
        "ap-jsd + one",
        "widid + one",
        "apd",
    ]
    assert set(cells[0]["scores"].values()) == {0}
    explain = "explain mouse --dataset toy.tsv --plugin toy_plugin.py --encoder letters"
    assert len(cli(f"{explain} --format json").json[0]["groups"]) == 2
    assert len(cli(f"{explain} {chosen}").json[0]["groups"]) == 1
    assert "does not tell" in cli("plugin check one.py", code=1).out
    assert "ap-jsd" in cli(f"run {toy} --aggregator apd {chosen}", code=2).err


def test_a_new_clusterer_package_conforms(cli):
    assert "--aggregator" in cli("plugin new chains --kind clusterer").out
    assert "FAILED" not in cli("plugin check chains").out
    assert list(Path("chains/tests").iterdir())


def test_discover_takes_a_learned_metric(cli, toy, ending_pairs):
    write_planted_corpora(600)
    line = "discover old.txt new.txt --plugin toy_plugin.py --encoder words --dictionary none"
    found = cli(f"{line} --metric itml:train=pairs.tsv,gamma=1 --names keep --format json").json
    assert found[0]["word"] == "shift"


def test_k_means_prefers_finer_senses_within_its_tolerance():
    senses = np.repeat([0, 1, 2], 10)
    centres = np.array([[1, 0, 0], [0, 1, 0], [0, 1, 0.25]])
    rows = centres[senses] + 0.03 * np.random.default_rng(0).normal(size=(30, 3))
    assert len(set(KMeans().cluster(rows, Cosine()))) == 2
    assert adjusted_rand_score(senses, KMeans(tolerance=0.1).cluster(rows, Cosine())) == 1
