"""A classifier by its name, or from its file."""

from importlib import import_module
from pathlib import Path

from modelling.classifiers.base import Classifier
from modelling.classifiers.registry import CLASSIFIERS, require
from modelling.core.model_file import outdated, read_model

# What reads a file of a released version that its classifier no longer writes.
SUPERSEDED = {("tabnet", 1): "grids_v1.TabNet", ("tbresnet", 1): "grids_v1.TbResNet"}


def classifier(name: str, version: int = 0) -> type[Classifier]:
    module, _, member = SUPERSEDED.get((name, version), require(name).place).rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), member)


def load_model(path: Path) -> Classifier:
    header, arrays = read_model(path)
    if header.name not in CLASSIFIERS:
        raise outdated(path)
    return classifier(header.name, header.version).from_file(path, header, arrays)
