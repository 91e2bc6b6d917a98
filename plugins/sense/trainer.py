"""Trains a Siamese encoder: one network encodes both usages of each pair."""

import itertools
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from scd_bench.api import ENCODER_CARD, InputError, TrainingJob, Usage, write_atomically

from ..encoders.network import PaddedNetwork, batched
from ..encoders.tokens import Tokens
from . import adapters
from .backbone import Backbone
from .batches import Batch, batches
from .card import WEIGHTS, Card
from .head import Head, contrastive, distillation

if TYPE_CHECKING:
    from .recipes import Lora

_CHECKPOINT = "checkpoint.safetensors"
_SECONDS_BETWEEN_CHECKPOINTS = 30
_MOST_TIME_ON_CHECKPOINTS = 0.05
_WARM_UP = 0.04
_DEV_REPORTS = 3
_HEAD_LEARNING_RATE = 3e-3
_USAGES_TO_STANDARDISE_ON = 600
_PARTS_A_BATCH = 6


class Trainer:
    def __init__(self, recipe: "Lora", job: TrainingJob) -> None:
        self.recipe, self.job = recipe, job
        self.batches = batches(job.sets, recipe.batch_pairs, recipe.epochs, job.seed)[
            : recipe.steps
        ]
        self.card = _first_card(recipe, job)
        self.backbone = Backbone(self.card, recipe.base)
        torch.manual_seed(job.seed)
        self.network = PaddedNetwork(
            self.backbone.load(),
            [self.card.layer],
            recipe.base.chosen_precision,
            recipe.base.chosen_device,
        )
        self.model = self.network.model
        if self.network.device.type == "cpu":
            self.model.set_attn_implementation("eager")  # the fused kernel's backward is slow here
        self._choose_what_learns()
        self.head = Head(self.model.config.hidden_size, len(job.sets)).to(self.network.device)
        self.learned = {n: p for n, p in self.model.named_parameters() if p.requires_grad}
        decaying: dict[str, Any] = {"params": list(self.learned.values())}
        self.optimiser = torch.optim.AdamW(
            [
                decaying,
                {"params": list(self.head.parameters()), "weight_decay": 0},
            ],
            weight_decay=recipe.weight_decay,
            fused=True,
        )

    def _choose_what_learns(self) -> None:
        recipe, blocks = self.recipe, self.backbone.blocks(self.model)
        frozen = max(0, len(blocks) - (recipe.trained_layers or len(blocks)))
        self.model.requires_grad_(not recipe.rank and not frozen)
        for at, block in enumerate(blocks):
            if recipe.rank or at < frozen:
                adapters.adapt(block, 0 if at < frozen else recipe.rank, self.network.dtype)
            else:
                block.requires_grad_(True)

    def run(self) -> None:
        card, checkpoint = self.card, self.job.folder / _CHECKPOINT
        started = time.monotonic()
        if checkpoint.exists():
            card = self.card = self._restore(checkpoint)
            started -= 60 * card.minutes
            self.job.say(f"Resuming after step {card.steps:,}")
        else:
            self._begin()
        card.minutes = (time.monotonic() - started) / 60
        next_save, losses = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS, []
        while (done := self._share_done()) < 1 or not card.steps:
            if done >= len(card.dev_accuracy) / _DEV_REPORTS and card.steps:
                self._report()
            losses.append(self._step(self.batches[card.steps], done))
            now = time.monotonic()
            card.minutes = (now - started) / 60
            if now > next_save:
                self._save_checkpoint(checkpoint)
                self._say_progress(losses)
                wait = (time.monotonic() - now) / _MOST_TIME_ON_CHECKPOINTS
                next_save, losses = now + max(_SECONDS_BETWEEN_CHECKPOINTS, wait), []
        self._report()
        self._finish()
        checkpoint.unlink(missing_ok=True)

    def _share_done(self) -> float:
        """The learning rate follows it, and so winds down within the time budget."""
        budget = self.recipe.minutes
        return max(self.card.steps / len(self.batches), self.card.minutes / budget if budget else 0)

    def _begin(self) -> None:
        if self.recipe.loss == "logistic":  # raw cosines are all close to 1, and would hardly train
            usages = (usage for batch in self.batches for usage in batch.usages)
            self.head.standardise_on(
                self._encode([*itertools.islice(usages, _USAGES_TO_STANDARDISE_ON)])
            )
        self._report()

    def _windows(self, usages: Sequence[Usage]) -> list[Tokens]:
        return self.backbone.tokenize(usages, min(self.card.max_tokens, self.network.max_positions))

    def _encode(self, usages: Sequence[Usage]) -> Tensor:
        self.model.eval()
        rows = self.network.pooled(self._windows(usages))
        return self.head(torch.tensor(rows, device=self.network.device))

    def _loss(self, rows: Tensor, batch: Batch) -> Tensor:
        recipe = self.recipe
        logistic = recipe.loss == "logistic"
        loss = (
            self.head.logistic(rows, batch) if logistic else contrastive(rows, batch, recipe.margin)
        )
        if self.job.teacher:
            teacher = rows.new_tensor(self.job.teacher(batch.usages))
            loss = loss + recipe.distillation * distillation(rows, teacher, batch)
        if not loss.isfinite():
            raise InputError("the loss is no longer finite; lower the learning_rate")
        return loss

    def _in_parts(self, windows: Sequence[Tokens]) -> tuple[list[list[Tokens]], list[int]]:
        """Of like lengths, for little padding, and of like cost, so that no worker waits."""
        budget = sum(len(window.ids) for window in windows) // _PARTS_A_BATCH
        while len((found := batched(windows, budget))[0]) > _PARTS_A_BATCH:
            budget += budget // 50 + 1
        return found

    def _backpropagate(self, batch: Batch) -> float:
        """The batch's parts go forwards and backwards side by side, meeting only in the loss."""
        parts, places = self._in_parts(self._windows(batch.usages))
        with self.network.workers() as workers:
            outputs = list(workers.map(self.network.forward, parts))
            pooled = torch.cat(outputs).detach().requires_grad_()
            loss = self._loss(self.head(pooled[places]), batch)
            loss.backward()
            gradients = pooled.grad.split([len(part) for part in parts])  # type: ignore[union-attr]
            list(workers.map(Tensor.backward, outputs, gradients))
        return loss.item()

    def _step(self, batch: Batch, done: float) -> float:
        recipe = self.recipe
        self.model.train(recipe.dropout)
        loss = self._backpropagate(batch)
        torch.nn.utils.clip_grad_norm_(self.learned.values(), 1.0)
        warm = (done + 1 / len(self.batches)) / _WARM_UP
        rates = (recipe.learning_rate, _HEAD_LEARNING_RATE)
        for group, rate in zip(self.optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(warm, max(1 - done, _WARM_UP))
        self.optimiser.step()
        self.optimiser.zero_grad()
        self.card.steps += 1
        self.card.pairs_seen += len(batch.same)
        return loss

    def _report(self) -> None:
        found = self.card.dev_accuracy[self.card.steps] = self.job.dev_accuracy(self._encode)
        each = ", ".join(f"{name} {accuracy:.0%}" for name, accuracy in found.items())
        mean = sum(found.values()) / len(found)
        self.job.say(f"Step {self.card.steps:,}: dev accuracy {mean:.1%} ({each})")

    def _say_progress(self, losses: Sequence[float]) -> None:
        done = min(1, self._share_done())
        left = timedelta(seconds=round(60 * self.card.minutes * (1 - done) / done))
        self.job.say(
            f"Training: {done:.0%}, {self.card.pairs_seen:,} pairs, "
            f"loss {sum(losses) / len(losses):.3f}, {left} left"
        )

    def _weights(self) -> dict[str, Tensor]:
        return self.learned | self.head.state_dict(prefix="head.")

    def _save_checkpoint(self, path: Path) -> None:
        moments = self.optimiser.state_dict()["state"]
        tensors = {f"{at}/{key}": x for at, state in moments.items() for key, x in state.items()}
        tensors = {name: x.detach().cpu() for name, x in (tensors | self._weights()).items()}
        write_atomically(path, save(tensors, {"card": self.card.model_dump_json()}))

    @torch.no_grad()
    def _restore(self, path: Path) -> Card:
        weights, state = self._weights(), self.optimiser.state_dict()
        with safe_open(path, "pt") as file:
            for name in file.keys():  # noqa: SIM118
                if name in weights:
                    weights[name].copy_(file.get_tensor(name))
                else:
                    at, key = name.split("/")
                    state["state"].setdefault(int(at), {})[key] = file.get_tensor(name).clone()
            self.optimiser.load_state_dict(state)
            return Card.model_validate_json(file.metadata()["card"])

    def _finish(self) -> None:
        tensors = {name: adapters.for_storage(name, x) for name, x in self._weights().items()}
        write_atomically(self.job.folder / WEIGHTS, save(tensors))
        self.card.minutes = round(self.card.minutes, 2)
        text = f"{self.card.model_dump_json(indent=1)}\n"
        write_atomically(self.job.folder / ENCODER_CARD, text.encode())


def _first_card(recipe: "Lora", job: TrainingJob) -> Card:
    local = Path(recipe.model).expanduser()
    return Card(
        base_model=str(local.resolve()) if local.is_dir() else recipe.model,
        base_revision=recipe.base.checkpoint.revision,
        layer=recipe.base.layers()[0],
        training=dict(job.record),
        **{key: getattr(recipe, key) for key in ("allow_pickle", "max_tokens", "pooling", "clean")},
    )
