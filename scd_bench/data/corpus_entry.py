"""Corpora named on the command line, with a list of targets or a benchmark's words and gold."""

from collections.abc import Collection, Sequence
from pathlib import Path

from scd_bench.corpus.places import Places, pair_name
from scd_bench.data.catalogue import Entry, read_corpora
from scd_bench.data.gold import Gold, folder_gold
from scd_bench.data.sampling import Sample, Sampling
from scd_bench.data.scores import read_words
from scd_bench.data.sources import Fetcher
from scd_bench.data.text import word_key
from scd_bench.results.model import DatasetInfo


class CorpusEntry(Entry):
    def __init__(
        self,
        places: Places,
        language: str | None,
        benchmark: Entry | None = None,
        words: Sequence[str] = (),
    ) -> None:
        self.places, self.benchmark, self.words = places, benchmark, list(words)
        name = word_key(pair_name(places))
        self.info = DatasetInfo(name=name, short=name, language=language, usages="corpus")
        if benchmark:
            own = benchmark.info
            self.info.name, self.info.short = f"{own.name} on {name}", f"{own.short} on {name}"
            self.info.language = language or own.language
            self.info.gold, self.info.citations = own.gold, own.citations

    @property
    def _folder(self) -> Path | None:
        """One in SemEval's layout, which may list targets and gold."""
        old = self.places[0].path
        return old.parent if old.name == "corpus1" and not self.words else None

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        if self.benchmark:
            return self.benchmark.gold(fetcher, known_words)
        return folder_gold(self._folder, known_words) if self._folder else None

    def targets(self) -> list[str]:
        if self.benchmark:
            return self.benchmark.targets()
        listing = self._folder and self._folder / "targets.txt"
        return read_words(listing) if listing and listing.is_file() else self.words

    def periods(self, fetcher: Fetcher) -> Places:
        return self.places

    def sample(self, fetcher: Fetcher, targets: Sequence[str], how: Sampling) -> Sample:
        return read_corpora(self, fetcher, targets, how)
