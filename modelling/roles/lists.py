"""The word lists of this package, which are kept in text files.

"@name" opens a list. Its entries follow, parted by line ends or " | ". "# " opens a comment line.
"""

import re
from importlib.resources import files


def read_lists(path: str, package: str = "modelling.roles") -> dict[str, list[str]]:
    text = re.sub(r"(?m)^# .*\n", "", files(package).joinpath(path).read_text("utf-8"))
    lists = (found.strip().partition("\n") for found in re.split(r"(?m)^@", text)[1:])
    return {name: re.split(r"\n| \| ", entries) for name, _, entries in lists}


WORDS = read_lists("words.txt")
CUES = read_lists("cues.txt")
SHORTHANDS = {
    "<Name>": r"[^\W\d_a-zа-я][^\W\d_A-Z](?:[^\W\d]|['’-])*+",
    "<A>": "[A-ZÀ-ÝА-ЯІЄ]",
    "<country>": "|".join(map(re.escape, WORDS["country"])),
}


def cues(kind: str) -> dict[str, str]:
    """The regular expressions of one kind in cues.txt, by name."""
    return {
        name.removeprefix(kind + " "): re.sub(
            "|".join(SHORTHANDS), lambda s: SHORTHANDS[s[0]], "|".join(found)
        )
        for name, found in CUES.items()
        if name.startswith(kind + " ")
    }
