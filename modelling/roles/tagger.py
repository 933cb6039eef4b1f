"""TextBlob's English tagger and dictionary, without the rest of that package.

Its `__init__` imports NLTK, and with it scikit-learn and pandas: 1.2 s and 120 MB that the tagger never uses.
"""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType


def _english() -> ModuleType:
    if "textblob" in sys.modules or not (package := find_spec("textblob")):
        return import_module("textblob.en")
    sys.modules["textblob"] = module_from_spec(package)  # found, but not run
    try:
        return import_module("textblob.en")
    finally:  # so that a notebook's own `import textblob` gets all of it
        for name in [name for name in sys.modules if name.partition(".")[0] == "textblob"]:
            del sys.modules[name]


_module = _english()
lexicon, parser = _module.lexicon, _module.parser
