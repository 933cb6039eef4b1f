"""Table-BERT: a pre-trained encoder, fine-tuned on the table written as text."""

from collections.abc import Sequence
from typing import Annotated, Literal

import transformers
from msgspec import Meta
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from modelling.classifiers.base import Positive, Rate
from modelling.classifiers.grid_networks import padded
from modelling.classifiers.neural import DEVICE, Neural, NeuralSettings
from modelling.core.errors import UserError
from modelling.core.model_file import Arrays, pack, unpack
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize
from modelling.features.flattening import FLATTENINGS
from modelling.features.lines import first_rows

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
ON_GPU = DEVICE.type == "cuda"


class TableBertSettings(NeuralSettings):
    """With a GPU the defaults are the authors'. On a CPU those would take days, so they are smaller."""

    encoder: str = (
        "google-bert/bert-base-multilingual-cased" if ON_GPU else "sentence-transformers/all-MiniLM-L6-v2"
    )
    length: Annotated[int, Meta(ge=8, le=512)] = 512 if ON_GPU else 128
    learning_rate: Rate = 2e-5 if ON_GPU else 1.5e-4
    epochs: Positive = 50 if ON_GPU else 5
    batch_size: Positive = 16
    flattening: Literal["linearization", "naturalization"] = "linearization"
    rows: Positive = 256


class TextNetwork(nn.Module):
    def __init__(self, encoder: nn.Module, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder.config.hidden_size, labels))

    def forward(self, texts: Sequence[list[int]]) -> Tensor:
        mask = padded([[1] * len(text) for text in texts], DEVICE)
        states = self.encoder(input_ids=padded(texts, DEVICE), attention_mask=mask).last_hidden_state
        return self.output(states[:, 0])


class TableBert(Neural):
    name = "table-bert"
    Settings = TableBertSettings
    batches_by_length = not ON_GPU

    def prepare(self, tables: Sequence[Table]) -> None:
        name = self.settings.encoder
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
            encoder = AutoModel.from_pretrained(name, trust_remote_code=False).float()
        except (OSError, ValueError) as error:
            raise UserError(
                f"The encoder {name} could not be loaded from Hugging Face or from a folder of that name: "
                f"{str(error).splitlines()[0]}"
            ) from error
        if not ON_GPU:  # there the encoder's dropout takes about as long as its layers
            for layer in encoder.modules():
                if isinstance(layer, nn.Dropout):
                    layer.p = 0.0
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.settings.length)
        self.network = TextNetwork(encoder, len(self.labels))

    def encode(self, table: Table) -> list[int]:
        words: list[str] = []
        for sentence in FLATTENINGS[self.settings.flattening](first_rows(table, self.settings.rows)):
            words += tokenize(sentence)
            if len(words) >= self.settings.length:
                break
        return self.tokenizer.encode(" ".join(words[: self.settings.length])).ids

    def arrays(self) -> Arrays:
        """The file holds the whole encoder, so using it needs no download."""
        config = self.network.encoder.config.to_dict()
        return {**super().arrays(), "config": pack(config), "tokenizer": pack(self.tokenizer.to_str())}

    def restore(self, arrays: Arrays) -> None:
        self.tokenizer = Tokenizer.from_str(unpack(arrays["tokenizer"], str))
        self.settings.length = self.tokenizer.truncation["max_length"]  # the default differs between machines
        # A file may come from anyone, and these keys can name code to fetch and run.
        config = {
            key: value
            for key, value in unpack(arrays["config"], dict).items()
            if not key.startswith("_") and "implementation" not in key and key != "auto_map"
        }
        encoder = AutoModel.from_config(AutoConfig.for_model(**config), trust_remote_code=False)
        self.network = TextNetwork(encoder, len(self.labels))
        super().restore(arrays)
