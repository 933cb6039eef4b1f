"""A classifier by its name, or from its file."""

from importlib import import_module
from pathlib import Path

from modelling.classifiers.base import Classifier
from modelling.classifiers.registry import CLASSIFIERS, require
from modelling.core.model_file import outdated, read_model


def classifier(name: str) -> type[Classifier]:
    module, _, member = require(name).place.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), member)


def load_model(path: Path) -> Classifier:
    header, arrays = read_model(path)
    if header.name not in CLASSIFIERS:
        raise outdated(path)
    return classifier(header.name).from_file(path, header, arrays)
