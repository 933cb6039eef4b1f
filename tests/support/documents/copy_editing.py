"""A heavy-handed publisher, whose changes are known."""

import random
import re

from modelling.alignment.matches import Published
from modelling.alignment.paragraphs import align_paragraphs


def copy_edit(texts, roles, rate, strangers=(), seed=0):
    """The published version, and the right pairs.

    `rate` of the words are replaced, dropped, added or misspelt. Paragraphs are dropped, added, split and
    merged at a third of that rate each. Headings get numbers, references another style, and captions move.
    """
    dice = random.Random(seed)
    vocabulary = " ".join(texts).split()

    def reworded(words):
        for word in words:
            if dice.random() >= rate:
                yield word
            else:
                other, cut = dice.choice(vocabulary), dice.randrange(len(word))
                yield from dice.choice(([other], [], [word, other], [word[:cut] + word[cut + 1 :]]))

    def edited(words):
        return " ".join(reworded(words)).strip() or " ".join(words)

    pieces = []  # text, role, and the paragraphs that it came from
    for index, (text, role) in enumerate(zip(texts, roles, strict=True)):
        words, fate = text.split(), int(dice.random() / (rate / 3))
        if fate == 0:
            continue
        if role == "reference":
            fields = re.sub(r"\b[A-Z]\.|\S*doi\S*|[(),;&]", "", text).split(". ")
            dice.shuffle(fields)
            pieces.append((f"[{index}] {edited(' '.join(fields).split())}", role, [index]))
        elif role == "heading":
            pieces.append((f"{index % 9 + 1}.{index % 4 + 1} {edited(words).title()}", role, [index]))
        elif fate == 1 and len(words) > 30:
            cut = dice.randrange(10, len(words) - 10)
            pieces += [(edited(part), role, [index]) for part in (words[:cut], words[cut:])]
        elif fate == 2 and role == "body" and pieces and pieces[-1][1] == role and index - 1 in pieces[-1][2]:
            above, _, sources = pieces.pop()
            pieces.append((f"{above} {edited(words)}", role, [*sources, index]))
        else:
            pieces.append((edited(words), role, [index]))
        if fate == 3 and strangers:
            pieces.append((dice.choice(strangers), "body", []))
    pieces.sort(key=lambda piece: piece[1] == "caption")
    truth = {(i, j) for j, (*_, sources) in enumerate(pieces) for i in sources}
    return [Published(text, role) for text, role, _ in pieces], truth


def precision_and_recall(cases, method):
    """Of the confident pairs, over (manuscript, published, right pairs) cases."""
    right = given = wanted = 0
    for manuscript, published, truth in cases:
        matches = align_paragraphs(manuscript, published, method)
        found = {link for match in matches if match.confident for link in match.links}
        right, given, wanted = right + len(found & truth), given + len(found), wanted + len(truth)
    return right / given, right / wanted
