"""Gathers what a recipe trains on, and keeps its folder safe."""

import json
import random
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import ArrayLike

from scd_bench.api import ENCODER_CARD, Array, Pair, Recipe, TrainingJob, Usage
from scd_bench.data.sources import Fetcher
from scd_bench.data.text import read_json
from scd_bench.data.wic import TrainingSet, load_training_set, named_sets, usages_of
from scd_bench.errors import InputError
from scd_bench.identity import identity
from scd_bench.progress import Progress
from scd_bench.registry.outputs import as_array
from scd_bench.registry.parts import Part
from scd_bench.registry.registry import Registry
from scd_bench.runner.encoding import stored_vectors
from scd_bench.stats.decisions import best_accuracy, cosine_distances
from scd_bench.store.files import write_atomically
from scd_bench.version import VERSION

_STARTED = "training.json"
_LOCK = ".lock"
_DEV_PAIRS = 440


def train(
    recipe_spec: str,
    pairs: Sequence[str],
    teacher_spec: str | None,
    folder: Path,
    seed: int,
    registry: Registry,
    progress: Progress,
) -> None:
    part: Part[Recipe] = registry.part("recipe", recipe_spec)
    recipe, fetcher = part.component, Fetcher(progress)
    teacher = registry.part("encoder", teacher_spec) if teacher_spec else None
    parameters = part.parameters
    sets = [load_training_set(n, recipe.max_pairs, seed, fetcher) for n in pairs or recipe.pairs]
    command = ["scd-bench", "train", "--recipe", recipe.spec(), "--seed", str(seed)]
    command += [word for name in pairs for word in ("--pairs", name)]
    command += ["--teacher", teacher_spec] if teacher_spec else []
    record = {
        "key": identity(
            recipe=[recipe.name, parameters],
            sets=[each.key for each in sets],
            teacher=teacher and teacher.parameters,
            seed=seed,
        ),
        "command": shlex.join(command),
        "scd-bench": VERSION,
        "recipe": parameters,
        "teacher": teacher_spec,
        "data": [_described(each) for each in sets],
        "trained_on": _trained_on(sets, teacher.component.learned_from() if teacher else ()),
    }
    _claim(folder, record)
    try:
        with FileLock(folder / _LOCK, timeout=0):
            if (folder / ENCODER_CARD).exists():
                progress.say(f"{folder} is already trained.")
                return
            usages = usages_of(pair for each in sets for pair in each.train)
            job = TrainingJob(
                sets={each.name: each.train for each in sets},
                folder=folder,
                seed=seed,
                record=record,
                teacher=stored_vectors(teacher, usages, progress).of if teacher else None,
                dev_accuracy=_judge(sets, seed),
                say=progress.say,
            )
            recipe.train(job)
            for leftover in [folder / _STARTED, *folder.glob("*.partial")]:
                leftover.unlink()
    except Timeout as error:
        raise InputError(f"another process is training into {folder}") from error
    (folder / _LOCK).unlink(missing_ok=True)


def _described(training: TrainingSet) -> dict[str, object]:
    named = named_sets().get(training.name)
    licence = named.source.licence if named else None
    return {"name": training.name, "used": training.description, "licence": licence}


def _trained_on(sets: Sequence[TrainingSet], inherited: Sequence[str]) -> list[str]:
    return sorted({Path(each.name).name for each in sets} | set(inherited))


def _claim(folder: Path, record: Mapping[str, object]) -> None:
    """Only an empty folder, or one that holds this very training, is written to."""
    for name in (ENCODER_CARD, _STARTED):
        if (folder / name).is_file():
            earlier = read_json(folder / name)["training"]
            if earlier["key"] != record["key"]:
                raise InputError(
                    f"{folder} holds another training ({earlier['command']}); choose another --out"
                )
            return
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty; choose another --out")
    write_atomically(
        folder / _STARTED, json.dumps({"format_version": 1, "training": record}).encode()
    )


def _judge(
    sets: Sequence[TrainingSet], seed: int
) -> Callable[[Callable[[Sequence[Usage]], ArrayLike]], dict[str, float]]:
    draw, most = random.Random(seed), max(1, _DEV_PAIRS // len(sets))
    chosen = {each.name: draw.sample(each.dev, min(most, len(each.dev))) for each in sets}

    def accuracy(encode: Callable[[Sequence[Usage]], ArrayLike], pairs: Sequence[Pair]) -> float:
        rows: Array = as_array(encode(usages_of(pairs)))
        same = np.array([pair.same > 0.5 for pair in pairs])
        return round(best_accuracy(cosine_distances(rows[::2], rows[1::2]), same), 4)

    return lambda encode: {name: accuracy(encode, pairs) for name, pairs in chosen.items()}
