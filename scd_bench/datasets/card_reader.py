"""A dataset that a card describes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scd_bench.corpora.sampling import Sample, Sampling
from scd_bench.corpora.specs import CorpusSpec, periods_in
from scd_bench.datasets import builtin
from scd_bench.datasets.cards import DatasetCard, Source
from scd_bench.datasets.gold import Gold, folder_gold, pooled_gold, read_gold
from scd_bench.datasets.judgments import Pairs, clusters, judged_pairs
from scd_bench.datasets.labelled.dataset import LabelledDataset, read_labelled
from scd_bench.datasets.offsets import AS_GIVEN
from scd_bench.datasets.options import HigherIs, ReadOptions
from scd_bench.datasets.readers import DatasetReader, read_corpora
from scd_bench.datasets.sources import Fetcher, needs_download, on_disk
from scd_bench.datasets.usage_rows import make_ids_unique
from scd_bench.datasets.usage_tables import WUG_FILES, UsageTable, read_usage_table
from scd_bench.types.result import DatasetInfo

_JUDGMENTS, _CLUSTERS = "data/*/judgments.[ct]sv", "clusters/opt/*.[ct]sv"
_USAGE_FILES = {
    "semeval": ["corpus1/lemma/*.txt*", "corpus2/lemma/*.txt*"],
    "vertical": ["T0.txt*", "T1.txt*"],
    "wug": [WUG_FILES],
}


class CardReader(DatasetReader):
    card: DatasetCard

    def __init__(self, card: DatasetCard) -> None:
        self.card = card
        self._usages: UsageTable | None = None
        self._read: LabelledDataset | None = None
        kinds = {"semeval": "corpus", "vertical": "corpus", "wug": "annotated"}
        self.info = DatasetInfo(
            **card.model_dump(
                include=set(DatasetInfo.model_fields) - {"gold", "stand_in", "words"}
            ),
            usages=kinds.get(card.layout, "given"),  # type: ignore[arg-type]
            gold=card.gold.description,
            version=card.source_named(card.source).version,
            citations=builtin.citations(card.directory, card.cite),
        )

    def requirements(self) -> list[tuple[Source, list[str]]]:
        """Returns the sources of the usages and of the gold, each with the files that it needs."""
        card, gold = self.card, self.card.gold
        patterns = card.senses.files if card.senses else _USAGE_FILES.get(card.layout, [""])
        usage_files = [str(Path(card.path, pattern)) for pattern in patterns]
        gold_files = [file for file in (gold.file, gold.binary_file) if file]
        return [
            (card.source_named(card.source), usage_files),
            (card.source_named(gold.source or card.source), gold_files or usage_files),
            *((card.source_named(name), usage_files) for name in card.pooled_with),
        ]

    def _stand_in_folder(self) -> Path | None:
        source, needed = self.requirements()[0]
        if self.card.stand_in and needs_download(source, needed):
            return on_disk(self.card.source_named(self.card.stand_in.source), needed)
        return None

    def stand_in(self) -> str | None:
        stand_in = self.card.stand_in
        return stand_in.description if stand_in and self._stand_in_folder() else None

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        if self.card.layout == "senses":
            return self._labelled(fetcher).gold
        own = self._own_gold(fetcher, known_words)
        if own and self.card.gold.measures == "compare":
            own = replace(own, compare=own.graded)
        if not (own and self.card.words):
            return own
        pooled = [folder_gold(folder, known_words) for folder in self._pooled_folders(fetcher)]
        return pooled_gold([own, *filter(None, pooled)], self.card.words)

    def _pooled_folders(self, fetcher: Fetcher) -> list[Path]:
        return [fetcher.folder(*needs) / self.card.path for needs in self.requirements()[2:]]

    def _own_gold(self, fetcher: Fetcher, known_words: Collection[str]) -> Gold | None:
        card = self.card.gold
        source, needed = self.requirements()[1]
        stand_in = self._stand_in_folder()
        if stand_in and card.file and (stand_in / card.file).is_file():
            folder = on_disk(source, needed) or stand_in
        else:
            folder = fetcher.folder(source, needed)
        if card.file is None:
            return folder_gold(folder / self.card.path, known_words)
        higher_is: HigherIs = "less-change" if card.higher_is == "less change" else "more-change"
        return read_gold(
            folder / card.file,
            known_words,
            column=card.column,
            higher_is=higher_is if "higher_is" in card.model_fields_set else None,
            binary=folder / card.binary_file if card.binary_file else None,
        )

    def _path(self, fetcher: Fetcher) -> Path:
        return (self._stand_in_folder() or fetcher.folder(*self.requirements()[0])) / self.card.path

    def corpus_specs(self, fetcher: Fetcher) -> Sequence[CorpusSpec]:
        found = self.is_corpus and periods_in(CorpusSpec(self._path(fetcher)))
        return found or super().corpus_specs(fetcher)

    def sample(self, fetcher: Fetcher, targets: Sequence[str], sampling: Sampling) -> Sample:
        if self.is_corpus:
            return read_corpora(self, fetcher, targets, sampling)
        return self._table(fetcher).sample(sampling)

    def _table(self, fetcher: Fetcher) -> UsageTable:
        self._usages = self._usages or self._read_table(fetcher)
        return self._usages

    def _read_table(self, fetcher: Fetcher) -> UsageTable:
        """A benchmark keeps every span that its publisher gave, as its gold was made from them."""
        if self.card.layout == "senses":
            return UsageTable(self._labelled(fetcher).usages, ("1", "2"))
        options, folders = ReadOptions(offsets=AS_GIVEN), self._folders(fetcher)
        words = self.card.words if len(folders) > 1 else ()
        first, *pooled = (read_usage_table(path, options, words) for path in folders)
        if not pooled:
            return first
        usages = [u for each in (first, *pooled) for u in each.usages if u.word in self.card.words]
        make_ids_unique(usages, first.periods)
        return UsageTable(usages, first.periods, sum((each.notes for each in pooled), first.notes))

    def _labelled(self, fetcher: Fetcher) -> LabelledDataset:
        self._read = self._read or read_labelled(self.card, self._path(fetcher))
        return self._read

    def _folders(self, fetcher: Fetcher) -> list[Path]:
        return [self._path(fetcher), *self._pooled_folders(fetcher)]

    def label_requirements(self, *labels: str) -> list[tuple[Source, list[str]]]:
        """Returns each source of usages, with its files of judgments and clusters if it has any."""
        own, _, *pooled = self.requirements()
        patterns = [str(Path(self.card.path, x)) for x in labels or (_JUDGMENTS, _CLUSTERS)]
        return [
            (source, [*files, *filter(source.offers, patterns)]) for source, files in (own, *pooled)
        ]

    def _labelled_folders(self, fetcher: Fetcher, labels: str) -> list[Path]:
        if self.card.layout != "wug" or self._stand_in_folder():
            return self._folders(fetcher)
        return [fetcher.folder(*x) / self.card.path for x in self.label_requirements(labels)]

    def senses(self, fetcher: Fetcher) -> Mapping[str, str]:
        if self.is_corpus:
            return {}
        if self.card.layout == "senses":
            return self._labelled(fetcher).senses
        table = self._table(fetcher)
        folders = self._labelled_folders(fetcher, _CLUSTERS)
        found = (clusters(folder, table.usages) for folder in folders)
        return table.senses or {name: sense for each in found for name, sense in each.items()}

    def judged_pairs(self, fetcher: Fetcher) -> Pairs:
        pairs, words = Pairs(), self.card.words
        if self.card.layout == "wug":
            for folder in self._labelled_folders(fetcher, _JUDGMENTS):
                found = judged_pairs(folder, words=words, columns_too=False)
                pairs += found
                pairs.notes += found.notes
                pairs.ratings |= found.ratings
        return pairs
