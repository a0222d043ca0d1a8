"""Linear layers as int8, with the care that RoBERTa needs.

A few of its channels are a hundred times larger than the rest, and would take up the whole range
of a byte. Smoothing shrinks them in the input and grows them in the weights instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import nn

from humaninv_core.training.network import Network
from humaninv_core.windows import Integers

# How much of a channel's size moves into the weights.
MIGRATION = 0.5


@dataclass(frozen=True)
class Quantised:
    """The layer is `(input * smoothing) @ weight * scale + bias`."""

    smoothing: torch.Tensor
    weight: torch.Tensor
    scale: torch.Tensor
    bias: torch.Tensor

    def restored(self) -> torch.Tensor:
        """The weight as torch keeps it."""
        return (self.weight * self.scale * self.smoothing[:, None]).T.contiguous()


def input_owner(name: str) -> str:
    """Keys and values read the queries' input, and share its smoothing."""
    return name.replace(".self.key", ".self.query").replace(".self.value", ".self.query")


@torch.no_grad()
def quantise(network: Network, windows: Sequence[Integers]) -> dict[str, Quantised]:
    """`windows` are typical inputs, from which each channel's size is taken."""
    layers = {
        name: module
        for name, module in network.encoder.named_modules(prefix="encoder")
        if isinstance(module, nn.Linear)
    }
    peaks = {name: torch.full((layer.in_features,), 1e-3) for name, layer in layers.items()}

    def observe(name: str, _: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        peaks[name] = torch.maximum(peaks[name], inputs[0][0].abs().amax(0))

    hooks = [
        layer.register_forward_pre_hook(partial(observe, name)) for name, layer in layers.items()
    ]
    for ids in windows:
        network.encode(ids)
    for hook in hooks:
        hook.remove()

    quantised = {}
    for name, layer in layers.items():
        sharers = [
            other.weight for key, other in layers.items() if input_owner(key) == input_owner(name)
        ]
        weight_peaks = torch.cat(sharers).abs().amax(0).clamp(min=1e-5)
        smoothing = weight_peaks ** (1 - MIGRATION) / peaks[name] ** MIGRATION
        weight = layer.weight.T / smoothing[:, None]
        scale = weight.abs().amax(0).clamp(min=1e-8) / 127
        quantised[name] = Quantised(
            smoothing,
            (weight / scale).round().to(torch.int8).contiguous(),
            scale,
            layer.bias.detach(),
        )
    return quantised
