"""Gets an encoder's vectors: from the store, or by encoding what the store lacks."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from scd_bench.api import Array, Encoder, Usage
from scd_bench.cache.vectors import Input, VectorStore
from scd_bench.executor import on_cluster, spread
from scd_bench.pipeline.outputs import checked_rows, encoded
from scd_bench.pipeline.parts import Part
from scd_bench.pipeline.watching import watched
from scd_bench.progress import Progress

# A killed run loses one chunk. It grows where texts are shared, to keep the batches full.
_USAGES_A_COMMIT, _MOST_USAGES_A_COMMIT, _TEXTS_A_COMMIT = 512, 4096, 256
_LONGEST_COUNTED_TEXT = 2000
_FEWEST_PROBES, _MOST_PROBES, _VECTORS_A_PROBE = 2, 8, 16
# In half precision, a vector's rounding depends on the shape of its batch.
_TOLERANCE, _HALF_PRECISION_TOLERANCE = 1e-4, 0.03
_ONE_MODEL_AT_A_TIME = threading.Lock()
Encoded = tuple[list[Input], list[Array], set[str]]
"""The inputs, each encoder's vectors, and the fields of the inputs that were read."""


def store_key(encoder: Part[Encoder]) -> str:
    """Plain and standardised vectors come from the same stored ones."""
    return encoder.output_key(without=["standardise"])


def _sweep_key(encoder: Part[Encoder]) -> str:
    """Encoders with the same key get their vectors in one pass. A subclass may encode otherwise."""
    swept = vars(type(encoder.component)).get("sweeps", ())
    return encoder.output_key(without=["standardise", *swept])


class Encoding:
    """Fills the vector stores for one command."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._current: dict[str, set[bytes]] = {}
        """For each outside encoder, the vectors that this command has made or checked."""
        self._sweeps: dict[str, dict[str, Part[Encoder]]] = defaultdict(dict)

    def expect(self, encoder: Part[Encoder]) -> None:
        """Notes that the command needs this encoder, so that another's pass can serve it too."""
        self._sweeps[_sweep_key(encoder)][store_key(encoder)] = encoder

    def filled_store(self, encoder: Part[Encoder], inputs: Sequence[Input]) -> VectorStore:
        store = VectorStore(key := store_key(encoder))
        stored, missing = store.find(inputs)
        current = self._current.setdefault(key, set())
        unchecked = [] if encoder.is_ours else [x for at, x in stored.items() if at not in current]
        if unchecked and not _agrees(encoder, store, unchecked):
            self._progress.say(f"{encoder.component.title()} no longer gives its stored vectors.")
            store.clear()
            stored, missing = store.find(inputs)
        # Once an encoder turns out to read another field, inputs that seemed the same are not.
        while missing:
            fields = store.fields()
            self._fill(store, encoder, missing.values())
            if encoder.is_ours and store.fields() == fields:
                break
            stored, missing = store.find(inputs)
        current.update(() if encoder.is_ours else stored)
        return store

    def _fill(self, store: VectorStore, encoder: Part[Encoder], inputs: Iterable[Input]) -> None:
        # Texts of like length go together, across all words, so that batches waste little.
        pending = sorted(inputs, key=lambda item: -_length(item))
        stores, encoders = [store], [encoder.component]
        for key, other in self._sweeps[_sweep_key(encoder)].items():
            if key != store_key(encoder) and VectorStore(key).find(pending)[1]:
                stores.append(VectorStore(key))
                encoders.append(other.component)
        more = f" and {len(encoders) - 1} more in the same pass" if encoders[1:] else ""
        self._progress.say(f"Encoding {len(pending):,} usages with {encoders[0].title()}{more}")
        with self._progress.task("Encoding", _effort(pending)) as advance:
            for chunk, rows, fields in _encoded(encoders, _chunks_still_missing(store, pending)):
                for each, its_rows in zip(stores, rows, strict=True):
                    each.add(chunk, its_rows, fields)
                advance(_effort(chunk))


def _agrees(encoder: Part[Encoder], store: VectorStore, stored: list[Input]) -> bool:
    """Encodes a few of the stored inputs afresh, from the shortest to the longest, and compares."""
    stored = sorted(stored, key=_length)
    count = np.clip(len(stored) // _VECTORS_A_PROBE, _FEWEST_PROBES, _MOST_PROBES)
    probes = [stored[at] for at in np.unique(np.linspace(0, len(stored) - 1, count, dtype=int))]
    ((_, (fresh,), fields),), old = _encoded([encoder.component], [probes]), store.read(probes)
    if fresh.shape != old.shape or not fields <= store.fields():
        return False
    half = encoder.parameters.get("precision") in ("bfloat16", "float16", "int8")
    allowed = (_HALF_PRECISION_TOLERANCE if half else _TOLERANCE) * np.linalg.norm(old, axis=1)
    return bool((np.linalg.norm(fresh - old, axis=1) <= allowed).all())


def _chunks_still_missing(store: VectorStore, pending: list[Input]) -> Iterator[list[Input]]:
    """Another run may be filling the same store, so each chunk is looked up again."""
    for chunk in _chunks(pending):
        if missing := store.find(chunk)[1]:
            yield list(missing.values())


def _chunks(pending: list[Input]) -> Iterator[list[Input]]:
    """Keeps the usages of one text together, since an encoder may serve them in one pass."""
    by_text: dict[object, list[Input]] = defaultdict(list)
    for item in pending:
        by_text[item.text if isinstance(item, Usage) else item].append(item)
    chunk, texts = list[Input](), 0
    for group in by_text.values():
        if len(chunk) >= _USAGES_A_COMMIT and texts >= _TEXTS_A_COMMIT:
            yield chunk
            chunk, texts = [], 0
        texts += 1
        for item in group:
            if len(chunk) == _MOST_USAGES_A_COMMIT:
                yield chunk
                chunk, texts = [], 1
            chunk.append(item)
    yield chunk


def _length(item: Input) -> int:
    return len(item.text) if isinstance(item, Usage) else sum(map(_length, item))


def _effort(inputs: Sequence[Input]) -> int:
    """Grows like the encoding time, so that the time left holds as the texts get shorter."""
    return sum(min(_length(item), _LONGEST_COUNTED_TEXT) for item in inputs)


def _encoded(encoders: list[Encoder], chunks: Iterable[list[Input]]) -> Iterator[Encoded]:
    work = partial(_on_worker, _pickled(encoders)) if on_cluster() else partial(_encode, encoders)
    return spread(work, chunks, processes=False)


def _encode(encoders: list[Encoder], chunk: list[Input]) -> Encoded:
    fields: set[str] = set()
    inputs: list[Any] = [*watched(chunk, fields)]
    if len(encoders) == 1:
        return chunk, [encoded(encoders[0], inputs)], fields
    swept = zip(encoders, encoders[0].encode_sweep(encoders, inputs), strict=True)
    return chunk, [checked_rows(encoder, inputs, rows) for encoder, rows in swept], fields


def _pickled(encoders: list[Encoder]) -> bytes:
    """Leaves out what they have loaded, and fixes this machine's revision and precision."""
    import cloudpickle

    def resolved(encoder: Encoder) -> Encoder:
        given, found = encoder.parameters(), encoder.resolve().items()
        return encoder.with_parameters(**{k: x for k, x in found if isinstance(given.get(k), str)})

    return cloudpickle.dumps([*map(resolved, encoders)])


def _on_worker(pickled: bytes, chunk: list[Input]) -> Encoded:
    with _ONE_MODEL_AT_A_TIME:
        return _encode(_unpickled(pickled), chunk)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> list[Encoder]:
    import cloudpickle

    return cloudpickle.loads(pickled)
