"""Bytes as text. An encoding is never guessed: it is Unicode, or it is named."""

from pathlib import PurePath

import webencodings
from bs4 import UnicodeDammit


def decoded(data: bytes, label: str | None) -> str | None:
    """None if it is neither in Unicode nor in the encoding that browsers know by `label`."""
    named = webencodings.lookup(label or "")
    allowed = ["utf-8", named.codec_info.name] if named and not named.name.startswith("utf") else ["utf-8"]
    if named and named.name == "iso-2022-jp":  # which is valid UTF-8 too
        allowed.reverse()
    result = UnicodeDammit(data, user_encodings=allowed)
    used = result.original_encoding or ""
    is_sure = used in allowed or (used.startswith("utf") and used == result.detector.sniffed_encoding)
    return result.unicode_markup if is_sure and not result.contains_replacement_characters else None


def named_encoding(name: str) -> tuple[str, str | None]:
    """A file's stem, and the encoding that it names as yields.gbk.csv does."""
    stem = PurePath(name).stem
    rest, _, label = stem.rpartition(".")
    return (
        (rest, label)
        if rest and len(label) > 2 and not label.isdecimal() and webencodings.lookup(label)
        else (stem, None)
    )
