"""What kind of change a candidate shows. Each rule is general; none lists a candidate."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scd_bench.api import Usage
from scd_bench.commands.timeline.history import History
from scd_bench.corpora.words import token_pattern
from scd_bench.datasets.sense_change import sense_change
from scd_bench.spelling import folded

GAINED, LOST, REPLACED = "sense gained", "sense lost", "sense replaced"
SHIFT = "shift between senses"
GRAMMAR, NAME, FORMULA, TOPIC = "part of speech", "name or title", "fixed formula", "topic"
_LARGE_SHIFT = 0.4
"""A name, a formula or a word class explains a change if its share of the usages moves so far."""
_FEWEST_USAGES = 5
_REACH = 60


class Kind(NamedTuple):
    name: str
    detail: str = ""

    @property
    def order(self) -> int:
        """Changes of sense are listed first."""
        later = (GRAMMAR, NAME, FORMULA, TOPIC)
        return 1 + later.index(self.name) if self.name in later else 0


def kind_of(history: History, word_classes: Mapping[Usage, str | None]) -> Kind:
    """The plainer explanations are tried first, since each of them also moves the vectors."""
    usages = history.usages
    surface: dict[str, list[Iterable[str] | None]] = {
        NAME: [_capital(x, history.study.language) for x in usages],
        FORMULA: [_phrases(x, history.study.function_words) for x in usages],
        GRAMMAR: [filter(None, [word_classes[x]]) if x in word_classes else None for x in usages],
    }
    for name, features in surface.items():
        feature, old, new = _largest_shift(history, features)
        if abs(new - old) >= _LARGE_SHIFT:
            return Kind(name, f"{feature}: {old:.0%} to {new:.0%}")
    if history.p_between_periods > history.study.level:
        return Kind(TOPIC)
    senses = history.senses
    labels = [None if senses[label].is_rest else label for label in history.labels.tolist()]
    earlier = history.sampled[0]
    if not all(set(side) - {None} for side in (labels[:earlier], labels[earlier:])):
        return Kind(SHIFT)
    change = sense_change(labels[:earlier], labels[earlier:])
    name = [[SHIFT, LOST], [GAINED, REPLACED]][change.gain][change.loss]
    sign = -1 if name == LOST else 1
    moves = [(x, x.shares[0] or 0, x.shares[1] or 0) for x in senses if not x.is_rest]
    sense, old, new = max(moves, key=lambda move: sign * (move[2] - move[1]))
    return Kind(name, f"{', '.join(sense.keywords[:3]) or 'a sense'}: {old:.0%} to {new:.0%}")


def _largest_shift(
    history: History, features: Sequence[Iterable[str] | None]
) -> tuple[str, float, float]:
    """Returns the feature whose share moved most, and its share in each period.

    A usage that says nothing on the matter has None, and does not count. A period in which
    hardly any usage counts shows no shift.
    """
    counts, sizes = [Counter[str](), Counter[str]()], [0, 0]
    for period, own in zip(history.periods, features, strict=True):
        counts[period].update(set(own or ()))
        sizes[period] += own is not None
    if min(sizes) < _FEWEST_USAGES:
        return "", 0, 0
    earlier, later = sizes
    shares = [
        (x, counts[0][x] / earlier, counts[1][x] / later) for x in sorted(counts[0] | counts[1])
    ]
    return max(shares, key=lambda x: abs(x[2] - x[1]), default=("", 0, 0))


def _capital(usage: Usage, language: str | None) -> list[str] | None:
    """A capital says nothing at the start of a sentence, or where every noun has one."""
    before = usage.text[: usage.start].rstrip()
    if not (before[-1:].isalnum() or before.endswith(",")):
        return None
    is_name = usage.target[0].isupper() and folded(usage.target, language).islower()
    return ["with a capital"] * is_name


def _phrases(usage: Usage, function_words: frozenset[str]) -> list[str]:
    """Returns the target with each content word up to two places away, and what lies between."""
    sides = usage.text[max(0, usage.start - _REACH) : usage.start], usage.text[usage.end :][:_REACH]
    left, right = ([x[0].lower() for x in token_pattern().finditer(side)] for side in sides)
    found = []
    for length in (1, 2):
        before, after = left[-length:], right[:length]
        for words, edge in (
            ([*before, usage.word], before[:1]),
            ([usage.word, *after], after[-1:]),
        ):
            if edge and edge[0].isalpha() and edge[0] not in function_words:
                found.append(f"“{' '.join(words)}”")
    return found
