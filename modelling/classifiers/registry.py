"""Every classifier by name. Importing this loads none of them, so the web process may."""

from importlib.util import find_spec

from msgspec import Struct

from modelling.core.errors import UserError
from modelling.core.scheme import Kind


class Registered(Struct, frozen=True):
    place: str  # module and class, within this package
    summary: str
    needs: tuple[str, ...] = ()  # optional packages
    kind: Kind = "table"
    offered: bool = True  # for training by name; otherwise only the worker makes it

    @property
    def installed(self) -> bool:
        return all(find_spec(package) for package in self.needs)


DEFAULT = "quick"
OF_THE_PAPER = ("naive-bayes", "svm", "tabnet", "tbresnet", "table-bert")
AUTOMATIC = {"table": DEFAULT, "paragraph": "roles"}  # retrained unasked, by kind of item
CLASSIFIERS = {
    "roles": Registered(
        "roles.Roles", "The built-in model of paragraph roles, corrected by gold.", kind="paragraph"
    ),
    "quick": Registered(
        "quick.Quick", "A linear model on words, headers and cell shapes. Trains in seconds."
    ),
    "best": Registered(
        "best.Best", "The most accurate here: quick stacked with two more models. Trains in a minute."
    ),
    "quick-cued": Registered("cued.Cued", "Quick with cue words, retrained unasked.", offered=False),
    "naive-bayes": Registered(
        "bag_of_words.NaiveBayes", "The paper's naive Bayes, on TF-IDF of the first rows."
    ),
    "svm": Registered("bag_of_words.Svm", "The paper's support vector machine, on TF-IDF of the first rows."),
    "tabnet": Registered(
        "grids.TabNet", "The paper's Bi-LSTM cells under three residual blocks.", ("torch",)
    ),
    "tbresnet": Registered(
        "grids.TbResNet", "The paper's word and character cells under ResNet-18.", ("torch",)
    ),
    "table-bert": Registered(
        "table_bert.TableBert",
        "The paper's best: a pre-trained encoder, fine-tuned on the table as text. Slow without a GPU.",
        ("torch", "transformers"),
    ),
}
HOW_TO_INSTALL = 'run `make neural` or `pip install ".[neural]"` in the ChemTables folder'


def names(kind: str = "table") -> list[str]:
    return [name for name, entry in CLASSIFIERS.items() if entry.kind == kind and entry.offered]


def require(name: str) -> Registered:
    """Raises `UserError` unless the classifier exists and can run here."""
    if name not in CLASSIFIERS:
        raise UserError(f"There is no model called {name!r}. Choose from {', '.join(CLASSIFIERS)}.")
    if not CLASSIFIERS[name].installed:
        raise UserError(f"The model {name} needs {' with '.join(CLASSIFIERS[name].needs)}: {HOW_TO_INSTALL}.")
    return CLASSIFIERS[name]
