"""Draws usages from stored corpora, for all words at once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from scd_bench.api import Corpus, Usage, remember
from scd_bench.arrays import Labels
from scd_bench.cache.corpus_file import Numbers
from scd_bench.corpora import words
from scd_bench.corpora.inventory import reading_notes
from scd_bench.corpora.locating import Hit, Occurrence, occurrences_at
from scd_bench.corpora.sampling import Sample, Sampling
from scd_bench.corpora.targets import Hits, MarkedCorpus, compound_target, find_hits
from scd_bench.errors import some
from scd_bench.executor import spread
from scd_bench.progress import Progress
from scd_bench.types.usage import SourceColumns

DEFAULT_USAGES = 200
_CHUNKS_A_JOB = 64


def sample_corpora(
    corpora: Sequence[Corpus],
    targets: Sequence[str],
    sampling: Sampling,
    language: str | None,
    tagger: str | None = None,
    progress: Progress | None = None,
) -> Sample:
    """`tagger` names the spaCy pipeline for targets such as `plant_nn`."""
    found: list[Occurrence] = []
    counts: dict[tuple[str, int], int] = {}
    marked = []
    for period, given in enumerate(corpora, start=1):
        corpus = (given.whole if isinstance(given, MarkedCorpus) else None) or given
        compounds = [target for word in targets if (target := compound_target(corpus, word))]
        hits = find_hits(corpus, compounds, tagger, progress or Progress(visible=False))
        lemmas = [word for word in targets if word not in hits]
        found += _remembered(corpus, period, lemmas, sampling)
        found += _drawn_from(hits, corpus, period, sampling)
        for word in targets:
            count = sum(map(len, hits[word].values())) if word in hits else None
            counts[word, period] = corpus.count(corpus.spelling(word)) if count is None else count
        marked.append(MarkedCorpus.of(corpus, hits, lemmas) if hits else corpus)
    lost: Counter[str] = Counter()
    for (word, _), count in counts.items():
        lost[word] += min(count, sampling.max_usages or count)
    lost -= Counter(each.usage.word for each in found)
    notes = reading_notes(corpora, language)
    notes += _inflected_targets(corpora, [x for x in targets if not counts.get((x, 1))])
    if lost:
        notes.append(
            f"{lost.total()} sampled usages are left out, as their token lines hold nothing like "
            f"the lemma: {some(f'{word} ({count})' for word, count in lost.most_common())}."
        )
    return replace(sample_of(found, counts, marked), notes=tuple(notes))


def sample_of(
    found: Sequence[Occurrence], counts: Mapping[tuple[str, int], int], corpora: Sequence[Corpus]
) -> Sample:
    names = sorted({each.group for each in found if isinstance(each.group, str)})
    numbers: Mapping[int | str, int] = {name: at for at, name in enumerate(names)}
    return Sample(
        [each.usage for each in found],
        counts,
        tuple(corpus.size for corpus in corpora),
        tuple(corpus.period for corpus in corpora),
        (),
        tuple(corpora),
        {x.usage: x.group if isinstance(x.group, int) else numbers[x.group] for x in found},
        {each.usage.span: each.tag for each in found if each.tag},
    )


def _inflected_targets(corpora: Sequence[Corpus], absent: Sequence[str]) -> list[str]:
    """A target such as `media` has no usages if the lemmatiser takes it for a form of another."""
    raw = [corpus for corpus in corpora if "raw" in corpus.styles]
    lemmas = {word: words.lemma(word, raw[0].language) for word in absent if raw and word.isalpha()}
    return [
        f"'{word}' is lemmatised as '{lemma}'; ask for that, or leave out --language."
        for word, lemma in lemmas.items()
        if any(each.count(lemma) and not each.count(each.spelling(word)) for each in raw)
    ]


def _remembered(
    corpus: Corpus, period: int, lemmas: Sequence[str], sampling: Sampling
) -> list[Occurrence]:
    stored = remember(
        partial(draw, corpus, period, lemmas, sampling),
        corpus=[corpus.key, corpus.source],
        scan=[period, sorted(lemmas), sampling.max_usages, sampling.seed],
    )
    return [
        Occurrence(Usage._make([*usage[:-1], SourceColumns(usage[-1])]), group, tag, Hit(*hit))
        for usage, group, tag, hit in stored
    ]


def _drawn_from(
    hits: Mapping[str, Hits], corpus: Corpus, period: int, sampling: Sampling
) -> list[Occurrence]:
    taken = []
    for word, by_chunk in hits.items():
        every = [(chunk, hit) for chunk, found in by_chunk.items() for hit in found]
        taken += [every[at] for at in sampling.chosen(word, period, len(every))]
    return [
        each
        for chunk, found in groupby(sorted(taken), lambda pair: pair[0])
        for each in occurrences_at(corpus, chunk, [hit for _, hit in found], period)
    ]


def draw(
    corpus: Corpus, period: int, targets: Sequence[str], sampling: Sampling
) -> list[Occurrence]:
    """Which occurrences to take is known from the counts, so only those are turned into text."""
    ids = {word: corpus.ids[x] for word in targets if (x := corpus.spelling(word)) in corpus.ids}
    counts = corpus.summary["counts"]
    chosen = {
        word: np.sort(np.array(sampling.chosen(word, period, counts[at]), int))
        for word, at in ids.items()
    }
    wanted = np.array(sorted(set(ids.values())), np.uint32)
    chunks = corpus.chunks
    jobs = [chunks[at : at + _CHUNKS_A_JOB] for at in range(0, len(chunks), _CHUNKS_A_JOB)]
    passed, places = np.zeros(len(wanted), int), []
    for job, here in zip(jobs, spread(partial(_count, corpus, wanted), jobs, False), strict=True):
        ordinals = {}
        for word, at in ids.items():
            column = wanted.searchsorted(at)
            shifted = chosen[word] - passed[column]
            ordinals[word] = (at, shifted[(shifted >= 0) & (shifted < here[column])])
        passed += here
        places.append((job, ordinals))
    fetch = partial(_fetch, corpus, period)
    return [each for found in spread(fetch, places, processes=False) for each in found]


def _hits(ids: Numbers, wanted: Numbers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The positions of the wanted lemmas, grouped by lemma, and where each group begins."""
    positions = np.flatnonzero(np.bincount(wanted, minlength=int(ids.max()) + 1).astype(bool)[ids])
    positions = positions[np.argsort(ids[positions], kind="stable")]
    return positions, np.append(ids[positions].searchsorted(wanted), len(positions))


def _count(corpus: Corpus, wanted: Numbers, chunks: range) -> Labels:
    return np.sum([np.diff(_hits(corpus.numbers(c, "ids"), wanted)[1]) for c in chunks], axis=0)


def _fetch(
    corpus: Corpus,
    period: int,
    job: tuple[range, Mapping[str, tuple[int, Numbers]]],
) -> list[Occurrence]:
    chunks, ordinals = job
    wanted = np.array(sorted({at for at, _ in ordinals.values()}), np.uint32)
    columns = {word: int(wanted.searchsorted(at)) for word, (at, _) in ordinals.items()}
    passed, found = np.zeros(len(wanted), int), list[Occurrence]()
    for chunk in chunks:
        positions, starts = _hits(corpus.numbers(chunk, "ids"), wanted)
        here, taken = np.diff(starts), []
        for word, column in columns.items():
            shifted = ordinals[word][1] - passed[column]
            within = shifted[(shifted >= 0) & (shifted < here[column])]
            taken += [Hit(word, at) for at in positions[starts[column] + within].tolist()]
        passed += here
        found += occurrences_at(corpus, chunk, taken, period) if taken else []
    return found
