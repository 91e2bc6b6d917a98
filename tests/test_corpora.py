import gzip
from pathlib import Path

import pytest
from helpers import write

from scd_bench import InputError
from scd_bench.data.alignment import token_index
from scd_bench.data.corpora import read_corpora
from scd_bench.data.sampling import Sampling


def write_corpora(tokens, lemmas):
    for period in (1, 2):
        for kind, lines in (("token", tokens), ("lemma", lemmas)):
            path = write(f"corpora/corpus{period}/{kind}/text.txt.gz", "")
            path.write_bytes(gzip.compress("\n".join(lines).encode()))
    return Path("corpora")


@pytest.mark.parametrize(
    ("tokens", "lemmas", "index", "language", "expected"),
    [
        ("Well , the planes , alas , fell .", "well the plane_nn alas fall", 2, "en", 3),
        ("A plane , and then a plane .", "a plane_nn and then a plane_nn", 5, "en", 6),
        ("He ca n't , so he lay down", "he cannot so he lie_vb down", 4, "en", 6),
        ("„ Die Häuser “ , sagte er .", "die Haus sagen er", 1, "de", 2),
        ("tulit , inquit", "fero , inquam", 0, "la", 0),
        ("nothing like it here", "the plane_nn", 1, "en", None),
    ],
)
def test_the_target_is_found_in_the_token_line(tokens, lemmas, index, language, expected):
    assert token_index(tokens.split(), lemmas.split(), index, language) == expected


def test_samples_are_seeded_and_counts_are_of_all_occurrences():
    folder = write_corpora(
        [f"Yes , {n} planes and Essen ." for n in range(50)],
        [f"yes {n} plane_nn and Essen" for n in range(50)],
    )

    def drawn(most, seed):
        return read_corpora(folder, ["plane_nn", "essen"], Sampling(most, seed), "en")

    sample = drawn(5, 0)
    assert [usage.target for usage in sample.usages] == ["planes"] * 10
    assert (sample.counts["plane_nn", 1], sample.counts["essen", 1], sample.sizes) == (
        50,
        0,
        (250, 250),
    )
    assert drawn(5, 0).usages == sample.usages != drawn(5, 1).usages
    assert len(drawn(None, 0).usages) == 100


def test_a_folder_in_semeval_layout_needs_no_card(cli):
    write_corpora(["a b c ."] * 300, ["a b c"] * 300)
    write("corpora/truth/graded.txt", "b\t0.5\na\t0.1\n")
    (cell,) = cli("run --method frequency --dataset corpora --format json").json
    assert (cell["data"]["usages"], cell["data"]["max_usages"]) == ("corpus", 200)
    assert cell["scores"] == {"a": 0, "b": 0}


def test_files_of_different_length_are_refused():
    with pytest.raises(InputError, match=r"line 2: .*differ in length"):
        read_corpora(write_corpora(["a"], ["a", "a"]), ["a"], Sampling(None, 0), None)
