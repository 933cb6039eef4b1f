"""The one interface that every classifier has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, cast

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelling.classifiers.registry import require
from modelling.core.content import Content
from modelling.core.errors import UserError
from modelling.core.model_file import Arrays, Header, damaged, outdated, read_model, write_model
from modelling.core.paragraphs import Paragraph
from modelling.core.progress import Progress
from modelling.core.scheme import Scheme
from modelling.core.splits import stratified
from modelling.core.tables import Table
from modelling.core.wording import fault_in
from modelling.scoring.metrics import Counts

UNKNOWN = -1
FEWEST = 10


@dataclass(frozen=True)
class Examples:
    """`targets` has a row per item and a column per label: 1, 0 or UNKNOWN."""

    items: Sequence[Content]
    targets: NDArray[np.int8]

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples([self.items[row] for row in rows], self.targets[rows])

    @property
    def tables(self) -> Sequence[Table]:
        return cast(Sequence[Table], self.items)


Positive = Annotated[int, msgspec.Meta(gt=0, le=100_000)]
Rate = Annotated[float, msgspec.Meta(gt=0, le=1e6)]


class BaseSettings(Struct, kw_only=True, forbid_unknown_fields=True):
    """What can be chosen about a classifier before it is trained."""


class Classifier(ABC):
    name: ClassVar[str]  # in the registry
    version: ClassVar[int] = 1  # raised when older files would be misread
    Settings: ClassVar[type[BaseSettings]] = BaseSettings

    def __init__(
        self,
        labels: Sequence[str],
        *,
        single_label: bool = False,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.labels = list(labels)
        self.single_label = single_label
        self.seed = seed
        self.scheme: Scheme | None = None  # travels in the file, so that answers obey its rules elsewhere
        try:
            self.settings: Any = msgspec.convert(settings or {}, self.Settings, strict=False)
        except msgspec.ValidationError as error:
            offered = ", ".join(self.Settings.__struct_fields__) or "none"
            raise UserError(
                f"A setting is wrong: {fault_in(error)} (the settings of {self.name} are: {offered})."
            ) from error

    @classmethod
    def for_scheme(cls, scheme: Scheme, settings: Mapping[str, Any] | None = None) -> Self:
        model = cls([label.code for label in scheme.active], settings=settings)
        model.scheme = scheme
        return model

    @abstractmethod
    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        """Learn from `train`; `dev` serves only stopping, settings and calibration."""

    @abstractmethod
    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        """A row per item and a column per label. Rows sum to one if `single_label`."""

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that was learned."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> None:
        """Take back what `arrays` gave."""

    def check_enough(self, train: Examples) -> None:
        if len(train.items) < FEWEST:
            raise UserError(f"The model {self.name} needs at least {FEWEST} labelled tables.")

    def with_dev(self, train: Examples, dev: Examples | None) -> tuple[Examples, Examples]:
        """Without a development set, a tenth of the training set becomes one."""
        if dev is not None:
            return train, dev
        self.check_enough(train)
        kept, held = stratified(train.targets, (0.9, 0.1), self.seed)
        return train.take(kept), train.take(held)

    def micro_f1(self, scores: NDArray, targets: NDArray[np.int8]) -> float:
        """Of the answers that raw scores give: the best label, and with several allowed all above zero."""
        answers = np.arange(len(self.labels)) == scores.argmax(1)[:, None]
        if not self.single_label:
            answers |= scores > 0
        return float(np.nan_to_num(Counts.of(targets, answers).micro_f1))

    def save(self, path: Path) -> None:
        header = Header(
            name=self.name,
            version=self.version,
            labels=self.labels,
            single_label=self.single_label,
            settings=msgspec.to_builtins(self.settings),
            scheme=self.scheme,
        )
        write_model(path, header, self.arrays())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.from_file(path, *read_model(path))

    @classmethod
    def from_file(cls, path: Path, header: Header, arrays: Arrays) -> Self:
        if header.name != cls.name:
            raise UserError(f"{path} holds a {header.name} model, not {cls.name}.")
        if header.version != cls.version:
            raise outdated(path)
        try:
            model = cls(header.labels, single_label=header.single_label, settings=header.settings)
            model.restore(arrays)
            model.probabilities([Table() if require(cls.name).kind == "table" else Paragraph()])
        except UserError:  # such as a package that is not installed
            raise
        except Exception as error:  # arrays that don't fit together fail in any of many ways
            raise damaged(path) from error
        model.scheme = header.scheme
        return model
