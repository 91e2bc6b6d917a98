"""From the two targets' vectors to the odds that they share a sense."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def features(rows: Tensor) -> Tensor:
    """Of each row and the next, at unit length: their L1 distance and their dot product."""
    first, second = functional.normalize(rows).unflatten(0, (-1, 2)).unbind(1)
    return torch.stack([(first - second).abs().sum(1), (first * second).sum(1)], 1)


class PairHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(2, eps=1e-9)  # raw dot products hardly vary
        self.classes = nn.Linear(2, 2)
        with torch.no_grad():
            self.classes.weight.copy_(torch.tensor([[0.5, -0.5], [-0.5, 0.5]]))
            self.classes.bias.zero_()

    def forward(self, rows: Tensor) -> Tensor:
        """The logits of another sense and of the same."""
        return self.classes(self.norm(features(rows)))

    @torch.no_grad()
    def same_sense(self, rows: Tensor) -> Tensor:
        return self.eval()(rows).softmax(1)[:, 1]
