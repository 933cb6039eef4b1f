"""The layers that release 0.1.0 gave TabNet and TBResNet, by which its model files are still read."""

from torch import nn

from modelling.classifiers import grids
from modelling.classifiers.grid_networks import (
    Cells,
    GridNetwork,
    Words,
    convolution,
    output,
    resnet18_stages,
    resnet_block,
)

HIDDEN = 50


class TabNet(grids.TabNet):
    version = 1

    def build(self, frozen: int, size: int) -> GridNetwork:
        rows, columns = self.settings.rows, self.settings.columns
        cells = Cells(Words(self.words, frozen, size, characters=False), attention=True, hidden=HIDDEN)
        layers = convolution(2 * HIDDEN, 32), nn.ReLU(), *(resnet_block(32, 32) for _ in range(3))
        last = output(32 * rows * columns, len(self.labels))
        return GridNetwork(cells, nn.Sequential(*layers, *last), rows, columns)


class TbResNet(grids.TbResNet):
    version = 1

    def build(self, frozen: int, size: int) -> GridNetwork:
        cells = Cells(Words(self.words, frozen, size, characters=True), attention=False, hidden=HIDDEN)
        layers = convolution(2 * HIDDEN, 64, stride=2), nn.ReLU(), *resnet18_stages()
        last = output(512, len(self.labels))
        return GridNetwork(cells, nn.Sequential(*layers, *last), self.settings.rows, self.settings.columns)
