"""A file of each classifier, trained on toy tables, with the probabilities that it gives."""

import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import torch

from modelling.classifiers import neural
from modelling.classifiers.loading import classifier, load_model
from modelling.classifiers.registry import names
from modelling.core.tables import Table
from tests.support.tiny_encoder import write_encoder
from tests.support.toy_tables import CODES, toy_examples

PERIOD = 251
LARGE = Table(
    label="TABLE 12",
    caption="Melting point and ¹H NMR (CDCl3, δ) of the 4-chlorophenyl esters, and their IC50 against JAK2",
    notes=["n.d.: not determined"],
    header_rows=1,
    rows=[
        ["Ex.", "m.p. (°C)", "MS m/z [M+H]+", "IC50 (µM)", "", "Yield", "Salt"],
        *([f"{n}a", f"{90 + n}-{92 + n}", f"{300 + 7 * n}.1", "<0.5", "", "71%", "HCl"] for n in range(12)),
    ],
)


def make_compressible(model):
    """Large weights repeat and stay fixed while the rest learn, or a ResNet would take 45 MB."""
    prepare = model.prepare

    def prepare_repeating(tables):
        prepare(tables)
        for weights in model.network.parameters():
            if weights.numel() > 5000:
                places = torch.arange(weights.numel()).reshape(weights.shape) % PERIOD
                weights.requires_grad_(False).copy_(weights.flatten()[places])

    model.prepare = prepare_repeating


def freeze_models(path):
    neural.bfloat16_is_faster = lambda: False  # it rounds differently from one processor to another
    tables, answers = [*toy_examples(8, seed=1).items, LARGE, Table()], {}
    with TemporaryDirectory() as scratch, zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as archive:
        grid = {"epochs": 8, "batch_size": 8, "rows": 4, "columns": 5, "learning_rate": 0.005}
        text = {"encoder": write_encoder(Path(scratch)), "epochs": 12, "patience": 12, "learning_rate": 0.005}
        for name in names():
            settings = {"tabnet": grid, "tbresnet": grid, "table-bert": text}.get(name)
            model = classifier(name)(CODES, settings=settings)
            if settings is grid:
                make_compressible(model)
            model.fit(toy_examples(48))
            model.save(file := Path(scratch, f"{name}.npz"))
            archive.write(file, file.name)
            answers[name] = load_model(file).probabilities(tables).tolist()
        archive.writestr("tables.json", msgspec.json.encode(tables))
        archive.writestr("probabilities.json", json.dumps(answers))
