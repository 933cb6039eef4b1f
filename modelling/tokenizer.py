"""A tokenizer for chemistry, in the manner of OSCAR4: punctuation is split off, chemical names stay whole."""

import re

TOKEN = re.compile(r"\w[\w.,'()\[\]-]*\w|\S")


def tokenize(text: str) -> list[str]:
    return TOKEN.findall(text)
