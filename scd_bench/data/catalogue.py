"""The kinds of dataset a run can name: a card, a user's folder or table, or a plugin's reader."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path

from scd_bench.api import Dataset
from scd_bench.data import builtin
from scd_bench.data.cards import Card, Source
from scd_bench.data.corpora import CORPUS_FILES, is_corpus_folder, read_corpora
from scd_bench.data.gold import Gold, folder_gold, read_gold
from scd_bench.data.sampling import Sample, Sampling, sample_usages
from scd_bench.data.scores import read_words
from scd_bench.data.sources import Fetcher, needs_download, on_disk
from scd_bench.data.tables import Row
from scd_bench.data.text import word_key
from scd_bench.data.usages import WUG_FILES, read_usage_table, read_wug
from scd_bench.errors import InputError
from scd_bench.results.model import DatasetInfo


class Entry(ABC):
    """A dataset that has been named but not yet read."""

    info: DatasetInfo
    card: Card | None = None

    @property
    def is_corpus(self) -> bool:
        return self.info.usages == "corpus"

    @abstractmethod
    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None: ...

    @abstractmethod
    def sample(self, fetcher: Fetcher, targets: Sequence[str], how: Sampling) -> Sample:
        """The usages. Only corpora need to be told the targets."""

    def targets(self) -> list[str]:
        """The words that a corpus folder lists."""
        return []

    def stand_in(self) -> str | None:
        return None


def _read_path(path: Path, targets: Sequence[str], how: Sampling, info: DatasetInfo) -> Sample:
    if info.usages == "corpus":
        return read_corpora(path, targets, how, info.language)
    return sample_usages(read_wug(path) if path.is_dir() else read_usage_table(path), how)


class PathEntry(Entry):
    def __init__(self, path: Path, language: str | None) -> None:
        self.path = path
        corpus = is_corpus_folder(path)
        if path.is_dir() and not corpus and not any(path.glob(WUG_FILES)):
            raise InputError(
                f"{path} is in neither WUG layout (data/WORD/uses.csv) "
                "nor SemEval layout (corpus1/ and corpus2/)"
            )
        name = word_key(path.resolve().name if path.is_dir() else path.stem)
        usages = "corpus" if corpus else "given"
        self.info = DatasetInfo(name=name, short=name, language=language, usages=usages)  # type: ignore[arg-type]

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        return folder_gold(self.path, known_words) if self.path.is_dir() else None

    def targets(self) -> list[str]:
        listing = self.path / "targets.txt"
        return read_words(listing) if listing.is_file() else []

    def sample(self, fetcher: Fetcher, targets: Sequence[str], how: Sampling) -> Sample:
        return _read_path(self.path, targets, how, self.info)


class CardEntry(Entry):
    card: Card

    def __init__(self, card: Card) -> None:
        self.card = card
        kinds = {"semeval": "corpus", "wug": "annotated", "table": "given"}
        self.info = DatasetInfo(
            **card.model_dump(include=set(DatasetInfo.model_fields) - {"gold", "stand_in"}),
            usages=kinds[card.layout],  # type: ignore[arg-type]
            gold=card.gold.description,
            version=card.source_named(card.source).version,
            citations=builtin.citations(card.directory, card.cite),
        )

    def requirements(self) -> list[tuple[Source, list[str]]]:
        """The source of the usages and that of the gold, each with the files needed from it."""
        card, gold = self.card, self.card.gold
        patterns = {"semeval": CORPUS_FILES, "wug": [WUG_FILES], "table": [""]}[card.layout]
        usage_files = [str(Path(card.path, pattern)) for pattern in patterns]
        gold_files = [file for file in (gold.file, gold.binary_file) if file]
        return [
            (card.source_named(card.source), usage_files),
            (card.source_named(gold.source or card.source), gold_files or usage_files),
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
        card = self.card.gold
        source, needed = self.requirements()[1]
        stand_in = self._stand_in_folder()
        if stand_in and card.file and (stand_in / card.file).is_file():
            folder = on_disk(source, needed) or stand_in
        else:
            folder = fetcher.folder(source, needed)
        if card.file is None:
            return folder_gold(folder / self.card.path, known_words)
        return read_gold(
            folder / card.file,
            known_words,
            column=card.column,
            relatedness=card.higher_is == "less change",
            binary=folder / card.binary_file if card.binary_file else None,
        )

    def sample(self, fetcher: Fetcher, targets: Sequence[str], how: Sampling) -> Sample:
        folder = self._stand_in_folder() or fetcher.folder(*self.requirements()[0])
        return _read_path(folder / self.card.path, targets, how, self.info)


class PluginEntry(Entry):
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.info = DatasetInfo(
            name=dataset.spec(),
            short=dataset.title(),
            language=dataset.language,
            usages="given",
            citations=[dataset.citation] if dataset.citation else [],
        )

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        graded = self.dataset.gold()
        return Gold({word_key(w): float(x) for w, x in graded.items()}) if graded else None

    def sample(self, fetcher: Fetcher, targets: Sequence[str], how: Sampling) -> Sample:
        usages = []
        for number, usage in enumerate(self.dataset.usages(), start=1):
            row = Row(Path(f"the usages of {self.info.name}"), number, {})
            if usage.period not in (1, 2):
                raise row.error(f"the period is {usage.period!r}, not 1 or 2")
            usages.append(row.usage(word_key(usage.word), *usage[1:]))
        return sample_usages(usages, how)
