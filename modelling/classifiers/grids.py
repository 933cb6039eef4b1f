"""TabNet and TBResNet, the paper's models that read a table as a grid."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from msgspec import Meta

from modelling.classifiers import grid_networks
from modelling.classifiers.grid_networks import Cells, Grid, GridNetwork, Words
from modelling.classifiers.neural import Neural, NeuralSettings
from modelling.classifiers.word_vectors import SIZE, learn_word_vectors, read_word_vectors
from modelling.core.model_file import Arrays, pack, unpack
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize
from modelling.features.lines import first_rows

CELL_TOKENS = 20  # the paper finds 98% of cells shorter
RARE = 5  # a word seen no more often than this is given no trained vector
Side = Annotated[int, Meta(gt=0, le=256)]


class TabNetSettings(NeuralSettings):
    batch_size: Annotated[int, Meta(ge=4, le=4096)] = 32  # batch normalization needs several
    rows: Side = 10
    columns: Side = 5
    vectors: str = ""  # a word2vec file; without one they are learned from the training tables


class TbResNetSettings(TabNetSettings):
    columns: Side = 32


class GridModel(Neural):
    version = 2

    @abstractmethod
    def build(self, frozen: int, size: int) -> GridNetwork: ...

    def encode(self, table: Table) -> Grid:
        return {
            (row, column): tuple(tokens[:CELL_TOKENS])
            for row, cells in enumerate(first_rows(table, self.settings.rows))
            for column, cell in enumerate(cells[: self.settings.columns])
            if (tokens := tokenize(cell))
        }

    def prepare(self, tables: Sequence[Table]) -> None:
        counts = Counter(word for table in tables for cell in self.encode(table).values() for word in cell)
        file = self.settings.vectors
        vectors = read_word_vectors(Path(file), counts) if file else learn_word_vectors(tables)
        self.words = [*vectors, *(word for word, n in counts.items() if n > RARE and word not in vectors)]
        fixed = np.stack(list(vectors.values())) if vectors else np.zeros((0, SIZE), np.float32)
        self.network = self.build(*fixed.shape)
        self.network.cells.words.fixed[:-1] = torch.from_numpy(fixed)

    def arrays(self) -> Arrays:
        return {**super().arrays(), "words": pack(self.words)}

    def restore(self, arrays: Arrays) -> None:
        self.words = unpack(arrays["words"], list[str])
        rows, size = arrays["network.cells.words.fixed"].shape
        self.network = self.build(rows - 1, size)
        super().restore(arrays)


class TabNet(GridModel):
    name = "tabnet"
    Settings = TabNetSettings

    def build(self, frozen: int, size: int) -> GridNetwork:
        rows, columns = self.settings.rows, self.settings.columns
        cells = Cells(Words(self.words, frozen, size, characters=False), attention=True)
        return GridNetwork(
            cells, grid_networks.tabnet_layers(rows * columns, len(self.labels)), rows, columns
        )


class TbResNet(GridModel):
    name = "tbresnet"
    Settings = TbResNetSettings

    def build(self, frozen: int, size: int) -> GridNetwork:
        cells = Cells(Words(self.words, frozen, size, characters=True), attention=False)
        layers = grid_networks.tbresnet_layers(len(self.labels))
        return GridNetwork(cells, layers, self.settings.rows, self.settings.columns)
