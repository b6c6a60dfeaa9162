"""The encoder as PyTorch trains it. `recognizer.base.encoder` is the same network in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognizer.arrays import Floats
from recognizer.base.encoder import EXTRA_OUTPUTS, STRIDE, Encoder
from recognizer.base.layers import KERNEL, Layer


class Block(nn.Module):
    """A convolution of each channel over time, and then a perceptron on each step."""

    def __init__(self, width: int, dropping: float, dilation: int = 1) -> None:
        super().__init__()
        self.taps = nn.Parameter(torch.randn(KERNEL, width) * 0.25 + torch.eye(KERNEL)[KERNEL // 2, :, None] * 0.5)
        self.up, self.down = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        self.dropping, self.dilation = dropping, dilation

    def forward(self, steps: Tensor) -> Tensor:
        if not self.training:
            return steps + self._change(steps)
        # Rows that skip the block cost nothing.
        kept = torch.randperm(len(steps))[: max(1, round(len(steps) * (1 - self.dropping)))]
        return steps.index_add(0, kept, self._change(steps.index_select(0, kept)), alpha=len(steps) / len(kept))

    def _change(self, steps: Tensor) -> Tensor:
        picture, taps = steps[:, None].permute(0, 3, 1, 2), self.taps.T[:, None, None]
        mixed = functional.conv2d(picture, taps, None, 1, (0, self.dilation * (KERNEL // 2)), self.dilation, len(taps))
        return self.down(self.up(normed(mixed.permute(0, 2, 3, 1)[:, 0])).relu_())

    def exported(self) -> tuple[Floats, Layer, Layer]:
        return self.taps.detach().numpy().copy(), layer(self.up), layer(self.down)


class Network(nn.Module):
    def __init__(self, inputs: tuple[int, int], width: int, blocks: int, embedding: int, dropping: float) -> None:
        """`inputs` counts the features of a hand's shape, and those of places."""
        super().__init__()
        self.shape_in, self.shape_out = nn.Linear(inputs[0], 128), nn.Linear(128, 64)
        self.places = nn.Linear(inputs[1], 96)
        self.stem = nn.Linear(STRIDE * (2 * 64 + 96), width)
        self.blocks = nn.ModuleList(Block(width, dropping) for _ in range(blocks))
        self.out = nn.Linear(width, embedding + EXTRA_OUTPUTS)
        self.dropping = dropping

    def forward(self, shapes: Tensor, places: Tensor) -> Tensor:
        """What `features_of` gives, to (rows, steps, outputs)."""
        rows, frames = places.shape[1:]
        right, left = self.shape_out(self.shape_in(shapes.flatten(1).T).relu_()).view(2, rows, frames, -1)
        joined = torch.cat([right, left, self.places(places.flatten(1).T).view(rows, frames, -1)], dim=-1).relu_()
        joined = functional.pad(thinned(joined, self.dropping * self.training), (0, 0, 0, -frames % STRIDE))
        steps = normed(self.stem(joined.view(rows, -1, self.stem.in_features)))
        for block in self.blocks:
            steps = block(steps)
        return self.out(thinned(normed(steps), self.dropping * self.training))

    def exported(self) -> Encoder:
        return Encoder(
            shape=(layer(self.shape_in), layer(self.shape_out)),
            places=layer(self.places),
            stem=layer(self.stem),
            blocks=tuple(each.exported() for each in self.blocks if isinstance(each, Block)),
            out=layer(self.out),
        )


def thinned(values: Tensor, dropping: float) -> Tensor:
    """Dropout of whole channels of a row: neighbouring frames would fill in for single ones."""
    return values * ((torch.rand(len(values), 1, values.shape[-1]) >= dropping) / (1 - dropping))


def layer(linear: nn.Linear) -> Layer:
    return linear.weight.detach().numpy().T.copy(), linear.bias.detach().numpy().copy()


def normed(steps: Tensor) -> Tensor:
    return functional.layer_norm(steps, steps.shape[-1:])
