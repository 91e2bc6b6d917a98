"""`explain`: one word, in a pair of corpora or in any dataset."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from scd_bench.api import Array, Usage, Word, unit_rows
from scd_bench.data.catalogue import Entry
from scd_bench.data.sampling import Sample, Sampling
from scd_bench.data.scores import spelling_in
from scd_bench.data.sources import Fetcher
from scd_bench.data.text import word_key
from scd_bench.discovery import views
from scd_bench.discovery.corpora import CorpusPair, corpus_method, entries_named
from scd_bench.discovery.portrait import Portrait, context_words
from scd_bench.discovery.settings import Question
from scd_bench.errors import InputError, unknown
from scd_bench.progress import Progress
from scd_bench.registry.registry import Registry
from scd_bench.reports.report import Report
from scd_bench.runner import grid
from scd_bench.runner.encoding import stored_vectors
from scd_bench.spelling import bare

_CONTEXT_WORDS = 120


def explain(question: Question, registry: Registry, progress: Progress) -> Report:
    entry, typed = _entry(question, registry), word_key(question.word)
    encoder = registry.part("encoder", question.encoder)
    method = corpus_method(registry, question.method).component if entry.is_corpus else None
    sample = entry.sample(Fetcher(progress), [typed], Sampling(question.max_usages, question.seed))
    name, word = _word_in(sample, typed, entry)
    usages = word.old + word.new
    beside = [] if method else [_beside(side) for side in (word.old, word.new)]
    vectors = stored_vectors(encoder, [*usages, *(u for side in beside for u in side)], progress).of
    if method:
        task = CorpusPair.of(entry, sample.corpora, question.seed, progress).task
        neighbours = [each[0] for each in method.neighbours(task, [name], views.NEIGHBOURS)]
    else:
        sides = zip(beside, (word.old, word.new), strict=True)
        neighbours = [_nearest(others, vectors(others), vectors(own)) for others, own in sides]
    portrait = Portrait(name, word, vectors(usages), neighbours)
    source = f"by {method.name}" if method else "among the words of its own contexts"
    where = entry.marked(entry.info.name)
    sheets = views.portrait_sheets(portrait, f"{name} in {where}", source)
    return Report([views.portrait_record(portrait)], sheets, views.usage_records(portrait))


def _entry(question: Question, registry: Registry) -> Entry:
    if bool(question.dataset) == bool(question.corpus):
        raise InputError("say where the word is: name the two corpora, or a --dataset")
    if question.dataset:
        entries = [
            entry for _, entry in grid.datasets([question.dataset], registry, question.language)
        ]
    else:
        entries = entries_named(question.corpus, question.cut, question.language, registry)
    if len(entries) > 1:
        raise InputError(f"explain takes one dataset or pair of corpora, not {len(entries)}")
    return entries[0]


def _word_in(sample: Sample, name: str, entry: Entry) -> tuple[str, Word]:
    sides = sample.sides
    known = {word for word, _ in sides}
    name = spelling_in(known, [name])[name]
    if len(tagged := [word for word in known if bare(word) == name]) == 1 and name not in known:
        name = tagged[0]
    if name not in known:
        raise unknown(
            "word", name, known or sample.corpora[0].counts.keys() & sample.corpora[1].counts
        )
    for period in (1, 2):
        if (name, period) not in sides:
            raise InputError(f"{entry.info.name} has no usages of {name} in period {period}")
    return name, sample.words()[name]


def _beside(usages: Sequence[Usage]) -> list[Usage]:
    """One usage of each of the longer words that come up most around these."""
    found = defaultdict(list)
    for usage in usages:
        for other in context_words(usage):
            found[other.word].append(other)
    stem = usages[0].target[:4].lower()
    words = [word for word in found if len(word) > 3 and not word.startswith(stem)]
    words.sort(key=lambda word: (-len(found[word]), word))
    return [found[word][0] for word in words[:_CONTEXT_WORDS]]


def _nearest(others: Sequence[Usage], rows: Array, own: Array) -> list[str]:
    order = np.argsort(-unit_rows(rows) @ unit_rows(own).mean(0))[: views.NEIGHBOURS]
    return [others[at].word for at in order]
