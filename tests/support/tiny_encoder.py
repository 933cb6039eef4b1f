WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ic50", "melting", "point", "ms", "m", "z", "/"]


def write_encoder(folder):
    """A tiny BERT with random weights, which knows the toy tables' words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    BertTokenizer({word: number for number, word in enumerate(WORDS)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(WORDS), initializer_range=0.1, **sizes)).save_pretrained(folder)
    return str(folder)
