"""Tokens that a constraint cannot tell apart are tried once.

To `([a-z]{1,12} " "?)+`, the tokens `tea`, `hot` and `cup` are all the same: three letters. Written
in the classes of `alphabet.py`, fifty thousand tokens come down to a few hundred, and those with a
character that is never read drop out. Only the first token of each kind is left in the trie.
"""

from codecs import getincrementaldecoder
from collections.abc import Hashable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from lab.automata.utf8 import starting_with
from lab.tokens.fast.alphabet import NEVER_READ, Alphabet
from lab.tokens.fast.levels import Levels, Numbers
from lab.tokens.trie import ROOT
from lab.tokens.vocabulary import Vocabulary

END_OF_TOKEN = "\ud800"  # half a surrogate pair, which no token can hold
SEPARATOR = 255  # stands for it among the classes


class TokenTexts:
    """The vocabulary as one long text, which NumPy can rewrite in an alphabet at once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        texts = [""] * len(vocabulary)
        self.unfinished: dict[int, tuple[int, int]] = {}  # what the last bytes can still become
        self.odd: list[int] = []  # such as those that begin in the middle of a character
        decoder = getincrementaldecoder("utf-8")()
        for token_id, data in enumerate(vocabulary.tokens):
            decoder.reset()
            try:
                texts[token_id] = decoder.decode(data or b"")
            except UnicodeDecodeError:
                self.odd.append(token_id)
                continue
            if left_over := decoder.getstate()[0]:
                self.unfinished[token_id] = starting_with(left_over)
        encoded = END_OF_TOKEN.join(texts).encode("utf-32-le", "surrogatepass")
        self.characters, self.text = np.unique(np.frombuffer(encoded, "<u4"), return_inverse=True)
        self.token_at = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])[:-1]

    def in_classes(self, alphabet: Alphabet) -> NDArray[np.uint8]:
        rows = np.searchsorted(alphabet.starts, self.characters, side="right") - 1
        classes = np.array(alphabet.classes, np.uint8).take(rows)
        classes[self.characters == ord(END_OF_TOKEN)] = SEPARATOR
        return classes.take(self.text)


def without_look_alikes(levels: Levels, texts: TokenTexts, alphabet: Alphabet) -> Levels:
    """A smaller trie, in which each token ends at the node of the first one like it."""
    classes = texts.in_classes(alphabet)
    kinds: list[Hashable] = list(classes.tobytes().split(bytes([SEPARATOR])))
    for token_id, (first, last) in texts.unfinished.items():
        kinds[token_id] = kinds[token_id], alphabet.classes_between(first, last)
    for token_id in texts.odd:
        kinds[token_id] = token_id
    first_of: dict[Hashable, int] = {}
    # `setdefault` gives each token the id of the first of its kind. `map` runs it at C speed.
    firsts = np.fromiter(map(first_of.setdefault, kinds, count()), np.intp, len(kinds))
    nodes = levels.node_of_token.take(firsts)
    nodes[texts.token_at[classes == NEVER_READ]] = ROOT
    pruned = levels.pruned(nodes)
    is_worth_merging = len(pruned.parent) < len(levels.parent) / 3
    return pruned.respelled(_first_of_its_class(alphabet)) if is_worth_merging else pruned


def _first_of_its_class(alphabet: Alphabet) -> Numbers:
    """For each ASCII byte, the first that acts the same. Then `tea` and `hot` share a branch."""
    classes = [alphabet.classes_between(byte, byte) for byte in range(0x80)]
    return np.array([*map(classes.index, classes), *range(0x80, 0x100)], dtype=np.intp)
