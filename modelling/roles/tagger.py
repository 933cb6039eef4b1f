"""TextBlob's pattern tagger and its dictionary, loaded alone: importing the package brings in all of NLTK."""

from importlib.metadata import distribution
from importlib.util import module_from_spec, spec_from_file_location

_located = distribution("textblob").locate_file
_spec = spec_from_file_location("pattern_tagger", str(_located("textblob/_text.py")))
assert _spec is not None
assert _spec.loader is not None
_pattern = module_from_spec(_spec)
_spec.loader.exec_module(_pattern)

lexicon: dict[str, str] = _pattern.Lexicon(path=str(_located("textblob/en/en-lexicon.txt")))


def tags(tokens: list[str]) -> list[str]:
    return [tag for _, tag in _pattern.find_tags(tokens, lexicon)]
