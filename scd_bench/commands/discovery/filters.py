"""Drops what is no word, and names, which cause most false alarms."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from scd_bench.api import Task, Usage, Word
from scd_bench.commands.discovery.corpora import CorpusPair
from scd_bench.commands.discovery.options import DiscoverOptions
from scd_bench.corpora.parts_of_speech import word_class
from scd_bench.corpora.sampling import Sample
from scd_bench.corpora.tagging import Tagger, find_tagger
from scd_bench.corpora.words import lemmatiser_code
from scd_bench.datasets.word_lists import read_words
from scd_bench.errors import NotApplicableError
from scd_bench.progress import Progress
from scd_bench.spelling import bare

_FEWEST_USAGES = 5
_LARGEST_SHARE_OF_NAMES = 0.9
_DRAWN_TO_REPLACE = 3
_TAGGED_CHARACTERS = 60


def dictionary(options: DiscoverOptions, task: Task) -> tuple[Callable[[str], bool] | None, str]:
    """A test for being a word and whose it is, or why there is none."""
    file, language = options.dictionary, task.language
    if file == "none":
        return None, "switched off"
    if file:  # Hunspell's lists have flags after a slash
        listed = {word.partition("/")[0].casefold() for word in read_words(file)}
        return lambda word: bare(word).casefold() in listed, file.name
    if not (code := lemmatiser_code(language)):
        why = f"there is none for '{language}'" if language else "--language is not given"
        return None, f"{why}; name a word list with --dictionary"
    from simplemma import is_known

    return lambda word: len(word) > 1 and is_known(bare(word), lang=code), "simplemma's"


def name_tagger(options: DiscoverOptions, task: Task) -> tuple[Tagger | None, str]:
    """A tagger and which it is, or why there is none."""
    if options.names == "keep":
        return None, "switched off"
    try:
        tagger = find_tagger(task.corpora, task.language, options.tagger, names_only=True)
    except NotApplicableError as error:
        return None, str(error)
    return tagger, f"by {tagger.description}"


@dataclass(frozen=True)
class WordClasses:
    """Tells nouns, verbs, adjectives and adverbs apart, by the corpora's tags or by spaCy's."""

    tagger: Tagger | None
    progress: Progress

    @classmethod
    def find(cls, options: DiscoverOptions, task: Task, progress: Progress) -> WordClasses:
        """Raises `NotApplicableError` if there is no way to tell."""
        tags = ([tag.partition("\t")[0] for tag in x.summary["tags"]] for x in task.corpora)
        if not options.tagger and all(any(map(word_class, each)) for each in tags):
            return cls(None, progress)
        return cls(find_tagger((), task.language, options.tagger), progress)

    def __call__(self, usages: Sequence[Usage]) -> dict[Usage, str | None]:
        if not self.tagger:
            return {usage: word_class(usage.pos) for usage in usages}
        parses = self.tagger.parses([*map(_near, usages)], {}, self.progress)
        return {usage: word_class(x.pos) for usage, x in zip(usages, parses, strict=True)}


def _near(usage: Usage) -> Usage:
    """A tagger needs only the words next to the target."""
    cut = max(0, usage.start - _TAGGED_CHARACTERS)
    text = usage.text[cut : usage.end + _TAGGED_CHARACTERS]
    return usage._replace(text=text, start=usage.start - cut, end=usage.end - cut)


@dataclass(frozen=True)
class Evidence:
    """A candidate's usages, without those in which it is a name."""

    word: Word
    groups: Mapping[Usage, int]
    """The document, or the stretch of text, that each usage is from."""
    names: int
    """How many were left out as names."""

    @property
    def usages(self) -> tuple[Usage, ...]:
        return self.word.old + self.word.new


def gathered(
    pair: CorpusPair,
    words: Sequence[str],
    options: DiscoverOptions,
    tagger: Tagger | None,
    classes: WordClasses | None,
) -> Iterator[tuple[str, Evidence]]:
    """Yields the words with enough usages that are no names and are of the class asked for."""
    most, strict = options.max_usages, options.names == "words"

    def drawn(some: Sequence[str], times: int) -> dict[str, Evidence]:
        sample = pair.sample(some, most * times)
        names, others = set[Usage](), set[Usage]()
        if tagger:
            # spaCy is slow, and what it calls a name in lower case is seldom one.
            asked = [x for x in sample.usages if not (tagger.pipeline and x.target.islower())]
            parses = tagger.parses(asked, sample.tags, pair.pipeline.progress)
            names = {x for x, parse in zip(asked, parses, strict=True) if parse.is_name}
        if options.pos and classes:
            others = {x for x, found in classes(sample.usages).items() if found != options.pos}
        return _evidence(sample, names, others, most)

    found = drawn(words, _DRAWN_TO_REPLACE if options.pos else 1)
    partly = [word for word, each in found.items() if _is_partly_a_name(each)]
    if partly and not strict and not options.pos:
        found |= drawn(partly, _DRAWN_TO_REPLACE)
    for word in words:
        if (each := found.get(word)) and not (strict and each.names):
            is_whole = not each.names and not options.pos
            if is_whole or _has_enough(each):
                yield word, each


def _is_partly_a_name(evidence: Evidence) -> bool:
    drawn = evidence.names + len(evidence.usages)
    return 1 - _LARGEST_SHARE_OF_NAMES < evidence.names / max(1, drawn) < _LARGEST_SHARE_OF_NAMES


def _has_enough(evidence: Evidence) -> bool:
    return min(len(evidence.word.old), len(evidence.word.new)) >= _FEWEST_USAGES


def _evidence(
    sample: Sample, names: set[Usage], others: set[Usage], most: int
) -> dict[str, Evidence]:
    found, left_out = {}, names | others
    for name, word in sample.words().items():
        sides = ([x for x in side if x not in left_out] for side in (word.old, word.new))
        old, new = (_thinned(side, most) for side in sides)
        groups = {usage: sample.groups[usage] for usage in old + new}
        dropped = sum(usage in names for usage in word.old + word.new)
        found[name] = Evidence(Word(old, new, word.counts), groups, dropped)
    return found


def _thinned(usages: Sequence[Usage], most: int) -> tuple[Usage, ...]:
    count = min(most, len(usages))
    return tuple(usages[at * len(usages) // count] for at in range(count))
