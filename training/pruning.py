"""Make a trained model smaller: fade parts out while it goes on training, and then cut them away."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch.nn import Linear, Module

_GONE_AT = 0.85  # of the pass; the steps after that heal


class FeedForward(NamedTuple):
    ups: Sequence[Linear]
    down: Linear


def strongest_neurons(blocks: Sequence[FeedForward], losses: Iterable[torch.Tensor], width: int) -> list[torch.Tensor]:
    """In each block, the `width` neurons without which the loss would move most. `losses` must be computed lazily."""
    gates = [
        torch.ones(block.down.in_features, device=block.down.weight.device, requires_grad=True) for block in blocks
    ]
    hooks = [_scale_input(block.down, lambda gate=gate: gate) for block, gate in zip(blocks, gates, strict=True)]
    merit = sum(torch.stack(torch.autograd.grad(loss, gates)).abs() for loss in losses)
    for hook in hooks:
        hook.remove()
    return list(merit.topk(width).indices.sort().values)


class Fade:
    """Turns down all but the `kept` neurons, and what the `leaving` layers add to their input."""

    def __init__(self, blocks: Sequence[FeedForward], kept: Sequence[torch.Tensor], leaving: Sequence[Module]) -> None:
        self._blocks, self._kept, self._level = blocks, kept, 1.0
        self._hooks = [layer.register_forward_hook(self._blend) for layer in leaving]
        for block, neurons in zip(blocks, kept, strict=True):
            stays = torch.zeros(block.down.in_features, device=neurons.device).index_fill(0, neurons, 1)
            self._hooks.append(_scale_input(block.down, lambda stays=stays: stays.clamp(min=self._level)))

    def advance(self, done: float) -> None:
        self._level = max(0.0, 1 - done / _GONE_AT) ** 1.5

    def cut(self) -> None:
        """Remove the faded neurons. The caller removes the layers."""
        for hook in self._hooks:
            hook.remove()
        for block, neurons in zip(self._blocks, self._kept, strict=True):
            for up in block.ups:
                up.weight, up.out_features = torch.nn.Parameter(up.weight.data[neurons]), len(neurons)
                up.bias = None if up.bias is None else torch.nn.Parameter(up.bias.data[neurons])
            block.down.weight = torch.nn.Parameter(block.down.weight.data[:, neurons].contiguous())
            block.down.in_features = len(neurons)

    def _blend(self, _: Module, inputs: tuple, output: torch.Tensor | tuple) -> torch.Tensor | tuple:
        if isinstance(output, tuple):
            return (torch.lerp(inputs[0], output[0], self._level), *output[1:])
        return torch.lerp(inputs[0], output, self._level)


def _scale_input(layer: Linear, scale: Callable[[], torch.Tensor]) -> torch.utils.hooks.RemovableHandle:
    return layer.register_forward_pre_hook(lambda _, inputs: (inputs[0] * scale(),))
