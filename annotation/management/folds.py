"""What the commands that work on fold files share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from annotation.formats.exchange.folds import read_fold
from modelling.core.errors import UserError
from modelling.research.evaluation import Classed, Report


def read_classed(paths: Iterable[Path]) -> Classed:
    """The tables of some folds, every one of which must have its class."""
    tables, classes = [], []
    for path in paths:
        more_tables, more_classes = read_fold(path)
        if "" in more_classes:
            raise UserError(f"{path.name}: table {more_classes.index('') + 1} has no class.")
        tables += more_tables
        classes += more_classes
    return Classed(tables, classes)


def write_predictions(path: Path, classes: Sequence[str]) -> None:
    path.write_bytes(msgspec.json.encode(classes))


def output_path(text: str) -> Path:
    """Checked before the long work, not after."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise ArgumentTypeError(f"{text} must name a file in a folder that exists")
    return path


def seed(text: str) -> int:
    if not 0 <= int(text) < 2**31:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def setting(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def add_training_arguments(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument(
        "--train", nargs="+", type=Path, required=required, metavar="FOLD", help="to learn from"
    )
    parser.add_argument(
        "--dev", type=Path, metavar="FOLD", help="for stopping, settings and calibration only"
    )
    parser.add_argument("--seed", type=seed, default=0)
    parser.add_argument(
        "--set",
        type=setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the model, such as rows=10; see docs/models.md",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON value")


def percent(score: float | None) -> str:
    return "undefined" if score is None else f"{100 * score:.1f}"


def summary(report: Report) -> str:
    span = " to ".join(map(percent, report.micro_f1_interval or [None]))
    return (
        f"micro-F1 {percent(report.micro_f1)} (95% interval {span}), macro-F1 {percent(report.macro_f1)}, "
        f"weighted F1 {percent(report.weighted_f1)}, calibration error {percent(report.calibration_error)}, "
        f"trained in {report.train_seconds:.1f} s"
    )
