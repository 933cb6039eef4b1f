import subprocess
import sys

from tests.support.shared import ROOT

SCRIPT = """
import sys
from modelling.roles import features, tagger
assert not {"nltk", "sklearn", "pandas"} & sys.modules.keys()
words = "Unseen pyridines were slowly recrystallized from 3 Ethanols .".split()
ours = tagger.parser.find_tags(words)
import textblob
assert textblob.TextBlob and textblob.en.parser is not tagger.parser
assert ours == textblob.en.parser.find_tags(words)
"""


def test_the_tagger_is_the_librarys_but_loads_nothing_else():
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=ROOT, check=True)
