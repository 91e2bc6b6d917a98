"""From a whole vocabulary to the few words whose change holds up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from scd_bench.api import Metric
from scd_bench.commands.discovery import filters
from scd_bench.commands.discovery.corpora import CorpusPair, corpus_method
from scd_bench.commands.discovery.filters import Evidence
from scd_bench.commands.discovery.kinds import Kind, kind_of
from scd_bench.commands.discovery.options import DiscoverOptions
from scd_bench.commands.discovery.ranking import Ranked, Ranking
from scd_bench.commands.timeline.history import History, Study
from scd_bench.corpora.inventory import reading_notes
from scd_bench.corpora.tagging import Tagger
from scd_bench.datasets.lookup import corpus_readers
from scd_bench.errors import InputError, NotApplicableError
from scd_bench.evaluation import permutation
from scd_bench.pipeline.outputs import as_array
from scd_bench.pipeline.pipeline import Pipeline, Setup

_WORDS_A_ROUND = 50
_TAGGED_A_PERIOD = 20


@dataclass
class Candidate:
    word: str
    distance: float
    deviations: float
    evidence: Evidence = field(init=False)
    history: History | None = None
    kind: Kind | None = None
    change: float | None = None
    effect: float | None = None
    p_value: float | None = None
    q_value: float | None = None


@dataclass(frozen=True)
class Step:
    name: str
    removed: int | None
    """None where it could not be run."""
    left: int
    detail: str


class Search:
    def __init__(self, options: DiscoverOptions, pipeline: Pipeline) -> None:
        self.options = options = options.in_effect()
        self.pipeline, self.steps = pipeline, list[Step]()
        self.method = corpus_method(
            pipeline, "discover" + " --plain" * options.plain, options.method
        )
        named = [options.corpus, *filter(None, [options.agree_with])]
        readers = [x for each in named for x in corpus_readers(each, options, pipeline.registry)]
        if len(readers) > 1 and len(options.cut) > 1:
            raise InputError("discover compares two periods; give one --cut, or use --periods")
        self._language = readers[0].info.language
        if options.shortlist:  # What cannot be had is reported before any work.
            _ = self.setup
        self.pair, *self.others = (CorpusPair.read(reader, pipeline) for reader in readers)
        self.periods = [corpus.period for corpus in self.pair.task.corpora]
        self.notes = reading_notes(self.pair.task.corpora, self._language)
        self.ranking, self.candidates = self._ranking(self.pair), list[Candidate]()

    @cached_property
    def setup(self) -> Setup:
        parts = self.pipeline.parts("discover", **self.options.choices())
        if self.options.encoder_ranks:
            encoder = parts["encoder"]
            sharing = encoder.component.for_many_words()
            if sharing is not encoder.component:
                parts["encoder"] = self.pipeline.registry.part_of(sharing, encoder.plugin)
        return self.pipeline.setup(parts, self._language)

    @cached_property
    def metric(self) -> Metric:
        return self.pipeline.metric(self.setup)

    @cached_property
    def study(self) -> Study:
        corpora, clusterer, seed = self.pair.task.corpora, self.setup.clusterer, self.options.seed
        return Study(self.periods, self.metric, clusterer, self._language, corpora, seed)

    def _word_classes(self) -> filters.WordClasses | None:
        try:
            return filters.WordClasses.find(self.options, self.pair.task, self.pipeline.progress)
        except NotApplicableError as error:
            why = str(error).replace("not parsed", "not tagged")
            if self.options.pos:
                raise InputError(f"--pos cannot be used: {why}") from error
            if self.options.shortlist:
                self.notes.append(
                    f"A change in part of speech may be listed as one of sense: {why}."
                )
            return None

    def run(self) -> None:
        options, classes = self.options, self._word_classes()
        known, whose = filters.dictionary(options, self.pair.task)
        tagger, how = filters.name_tagger(options, self.pair.task)
        ranked, vocabulary = self.ranking.ranked(), len(self.ranking.vocabulary)
        self.candidates = [Candidate(*each) for each in ranked]
        often = f"in each period {options.min_count} times or more"
        self.steps.append(Step("Shared vocabulary", 0, vocabulary, often))
        if unread := vocabulary - len(ranked):
            first = f"the top {len(ranked):,} by {self.method.component.spec()}"
            self.steps.append(Step("--max-words", unread, len(ranked), first))
        among = "words of like frequency" if options.frequency_correction else "the mean"
        rule = f"{options.deviations:g} deviation above {among}, by {self.ranking.ranker}"
        self._keep("Threshold", self._past_threshold(ranked), rule)
        for other in self.others:
            agreed = self._past_threshold(self._ranking(other).ranked())
            self._keep("Agreement", agreed, f"with {other.title}")
        if known:
            self._keep("Dictionary", {c.word for c in self.candidates if known(c.word)}, whose)
        else:
            self._skip("Dictionary", whose)
        self._gather(tagger, how, classes)
        if options.shortlist and self.candidates:
            self._test(vocabulary)
            self._sort_by_kind(classes)

    def _ranking(self, pair: CorpusPair) -> Ranking:
        setup = self.setup if self.options.encoder_ranks else None
        return Ranking(pair, self.options, self.method, setup)

    def _past_threshold(self, candidates: Sequence[Ranked]) -> set[str]:
        return {c.word for c in candidates if c.deviations >= self.options.deviations}

    def _keep(self, step: str, words: Collection[str], detail: str) -> None:
        before = len(self.candidates)
        self.candidates = [candidate for candidate in self.candidates if candidate.word in words]
        self.steps.append(Step(step, before - len(self.candidates), len(self.candidates), detail))

    def _skip(self, step: str, why: str) -> None:
        self.steps.append(Step(step, None, len(self.candidates), f"not run: {why}"))

    def _gather(self, tagger: Tagger | None, how: str, classes: filters.WordClasses | None) -> None:
        """Goes down the ranking until the shortlist is full, so that names take up no place."""
        options, words = self.options, [candidate.word for candidate in self.candidates]
        wanted = options.shortlist or len(words)
        found: dict[str, Evidence] = {}
        seen = 0
        while seen < len(words) and len(found) < wanted:
            batch = words[seen : seen + max(_WORDS_A_ROUND, wanted - len(found))]
            found.update(filters.gathered(self.pair, batch, options, tagger, classes))
            seen += len(batch)
        if tagger is None:
            self._skip("Names", how)
        if options.pos:
            step = "Names and part of speech" if tagger else "Part of speech"
            self._keep(step, {*found, *words[seen:]}, f"too few usages as a {options.pos}")
        elif tagger:
            partly = sum(bool(evidence.names) for evidence in found.values())
            more = f"; {partly} others lost only their usages as names" * bool(partly)
            self._keep("Names", {*found, *words[seen:]}, how + more)
        if options.shortlist:
            self._keep("Shortlist", set(islice(found, wanted)), f"the top {wanted}")
        self.candidates = [candidate for candidate in self.candidates if candidate.word in found]
        for candidate in self.candidates:
            candidate.evidence = found[candidate.word]

    def histories(self) -> list[History]:
        """Returns each candidate's, encoding the usages that have not been."""
        if pending := [candidate for candidate in self.candidates if candidate.history is None]:
            usages = [usage for candidate in pending for usage in candidate.evidence.usages]
            vectors = self.pipeline.vectors(self.setup.parts["encoder"], usages, usages)
            for candidate in pending:
                own, study = candidate.evidence, self.study
                rows = as_array(self.metric.project(vectors(own.usages)))
                documents = study.documents(own.usages, own.groups)
                candidate.history = History(
                    candidate.word, own.usages, rows, documents, own.word.counts, study
                )
        return [candidate.history for candidate in self.candidates if candidate.history]

    def _sort_by_kind(self, classes: filters.WordClasses | None) -> None:
        histories = self.histories()
        some = [x for history in histories for x in history.usages[:: _stride(history)]]
        tags, aggregator = classes(some) if classes else {}, self.setup.aggregator
        for candidate, history in zip(self.candidates, histories, strict=True):
            old, new = np.split(history.rows, history.sampled[:1])
            candidate.change = float(aggregator.score(old, new, self.metric))
            candidate.kind = kind_of(history, tags)
        self.candidates.sort(key=lambda x: (x.kind.order if x.kind else 0, -(x.change or 0)))

    def _test(self, vocabulary: int) -> None:
        """The shortlist was picked on the same text, so the whole vocabulary counts as tested."""
        options, tests = self.options, []
        for candidate, history in zip(self.candidates, self.histories(), strict=True):
            documents = np.array([candidate.evidence.groups[x] for x in history.usages])
            distances, earlier = (
                self.metric.pairwise(history.rows, history.rows),
                history.periods == 0,
            )
            tests.append(permutation.PeriodTest(distances, earlier, documents, options.seed))
        q_values = permutation.settled_q_values(tests, vocabulary, options.fdr).tolist()
        for candidate, test, q_value in zip(self.candidates, tests, q_values, strict=True):
            candidate.effect, candidate.p_value = test.effect, test.p_value
            candidate.q_value = q_value
        kept = {c.word for c in self.candidates if (c.q_value or 1) <= options.fdr}
        title = self.setup.parts["encoder"].component.title()
        self._keep(
            "Permutation test", kept, f"by {title}, at a false-discovery rate of {options.fdr:g}"
        )


def _stride(history: History) -> int:
    """Tagging is slow, and a large shift between parts of speech shows in some of the usages."""
    return max(1, min(history.sampled) // _TAGGED_A_PERIOD)
