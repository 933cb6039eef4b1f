"""The layers of TabNet and TBResNet, which treat a table as an image whose pixels are cells.

The paper gives the design, and the authors' code (github.com/zenanz/ChemTables) the sizes.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

Tokens = tuple[str, ...]  # of one cell
Grid = dict[tuple[int, int], Tokens]  # the cells that hold text, by row and column
HIDDEN = 64  # in each direction
WORD_BYTES = 24
DROPOUT = 0.2


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=device)


class Words(nn.Module):
    """A vector per word: fixed for the first `frozen` of `words`, trained for the rest and the unknown."""

    def __init__(self, words: Sequence[str], frozen: int, size: int, characters: bool) -> None:
        super().__init__()
        self.numbers = {word: number for number, word in enumerate(words)}
        self.fixed = nn.Buffer(torch.zeros(frozen + 1, size))
        self.trained = nn.Embedding(len(words) - frozen + 1, size)
        nn.init.normal_(self.trained.weight, std=0.3)
        self.letters = nn.Embedding(256, 30, padding_idx=0) if characters else None
        self.convolution = nn.Conv1d(30, 50, 3, padding=1) if characters else None
        self.size = size + 50 * characters

    def forward(self, words: Sequence[str]) -> Tensor:
        device, frozen = self.fixed.device, len(self.fixed) - 1
        numbers = torch.tensor([self.numbers.get(word, len(self.numbers)) for word in words], device=device)
        vectors = torch.where(
            (numbers < frozen)[:, None],
            self.fixed[numbers.clamp(max=frozen)],
            self.trained((numbers - frozen).clamp(min=0)),
        )
        if self.letters is None or self.convolution is None:
            return vectors
        letters = padded([word.encode()[:WORD_BYTES] for word in words], device)
        shapes = self.convolution(self.letters(letters).transpose(1, 2)).relu() * (letters > 0)[:, None]
        return torch.cat([vectors, shapes.amax(2)], dim=1)


class Cells(nn.Module):
    """A Bi-LSTM over each cell's words, pooled by additive attention or by joining the two last states."""

    def __init__(self, words: Words, attention: bool, hidden: int = HIDDEN) -> None:
        super().__init__()
        self.words = words
        self.dropout = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(words.size, hidden, batch_first=True, bidirectional=True)
        layers = nn.Linear(2 * hidden, 2 * hidden), nn.Tanh(), nn.Linear(2 * hidden, 1, bias=False)
        self.attention = nn.Sequential(*layers) if attention else None

    def forward(self, cells: Sequence[Tokens]) -> Tensor:
        numbers: dict[str, int] = {}
        rows = [[numbers.setdefault(word, len(numbers)) for word in cell] for cell in cells]
        vectors = self.words(list(numbers))
        lengths = torch.tensor([len(cell) for cell in cells])
        # Packing the numbers, not the vectors, spares the work on padding.
        packed = pack_padded_sequence(padded(rows, vectors.device), lengths, True, enforce_sorted=False)
        states, (last, _) = self.lstm(packed._replace(data=self.dropout(vectors[packed.data])))
        if self.attention is None:
            return torch.cat([last[0], last[1]], dim=1)
        owners = torch.cat([packed.sorted_indices[:size] for size in packed.batch_sizes])
        weights = self.attention(states.data).float().exp()  # tanh bounds them
        sums = torch.zeros(len(cells), 1 + states.data.shape[1], device=vectors.device)
        sums = sums.index_add(0, owners, torch.cat([weights, weights * states.data], dim=1))
        return sums[:, 1:] / sums[:, :1]


class Convolution(nn.Conv2d):
    """Of a padded image. One pixel high or wide, as deep in a ResNet, it meets only the kernel's middle."""

    def forward(self, image: Tensor) -> Tensor:
        kernel: Tensor = self.weight
        for side in (2, 3):
            if (size := kernel.shape[side]) == image.shape[side]:
                image, kernel = image.narrow(side, size // 2, 1), kernel.narrow(side, size // 2, 1)
        return nn.functional.conv2d(image, kernel, stride=self.stride)


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        # Padded apart: in bfloat16 on a CPU, torch's own padding ruins the gradient of a one-column image.
        nn.ZeroPad2d(size // 2),
        Convolution(inputs, outputs, size, stride, bias=False),
        nn.BatchNorm2d(outputs, momentum=0.3),  # its statistics must settle in a small project's few steps
    )


class Residual(nn.Module):
    def __init__(self, body: nn.Module, shortcut: nn.Module | None = None) -> None:
        super().__init__()
        self.body, self.shortcut = body, shortcut or nn.Identity()

    def forward(self, image: Tensor) -> Tensor:
        return (self.body(image) + self.shortcut(image)).relu()


def resnet_block(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    body = convolution(inputs, outputs, stride=stride), nn.ReLU(), convolution(outputs, outputs)
    return Residual(nn.Sequential(*body), convolution(inputs, outputs, 1, stride) if stride > 1 else None)


def resnet18_stages() -> list[nn.Module]:
    """All that follows the stem: from an image of 64 channels to one pixel of 512."""
    blocks = [resnet_block(64, 64), resnet_block(64, 64)]
    for channels in (128, 256, 512):
        blocks += [resnet_block(channels // 2, channels, stride=2), resnet_block(channels, channels)]
    return [*blocks, nn.AdaptiveAvgPool2d(1)]


def output(inputs: int, labels: int) -> list[nn.Module]:
    return [nn.Flatten(), nn.Dropout(DROPOUT), nn.Linear(inputs, labels)]


def tabnet_layers(area: int, labels: int) -> nn.Module:
    blocks = (Residual(convolution(32, 32)) for _ in range(3))
    return nn.Sequential(convolution(2 * HIDDEN, 32), *blocks, *output(32 * area, labels))


def tbresnet_layers(labels: int) -> nn.Module:
    stem = convolution(2 * HIDDEN, 64, size=7, stride=2), nn.ReLU(), nn.MaxPool2d(3, stride=2, padding=1)
    return nn.Sequential(convolution(2 * HIDDEN, 2 * HIDDEN), *stem, *resnet18_stages(), *output(512, labels))


class GridNetwork(nn.Module):
    def __init__(self, cells: Cells, layers: nn.Module, rows: int, columns: int) -> None:
        super().__init__()
        self.cells, self.shape = cells, (rows, columns)
        self.layers = layers.to(memory_format=torch.channels_last)

    def forward(self, grids: Sequence[Grid]) -> Tensor:
        """Each distinct cell of the batch is embedded once; an empty cell is zeros."""
        numbers: dict[Tokens, int] = {(" ",): 0}
        image = torch.zeros(len(grids), *self.shape, dtype=torch.long)
        pixels = image.numpy()
        for place, grid in enumerate(grids):
            for (row, column), cell in grid.items():
                pixels[place, row, column] = numbers.setdefault(cell, len(numbers))
        vectors = self.cells(list(numbers))
        image = image.to(vectors.device)
        embedded = nn.functional.embedding(image, vectors, padding_idx=0) * (image > 0)[..., None]
        return self.layers(embedded.permute(0, 3, 1, 2))
