"""Tokens that a constraint cannot tell apart are tried once.

To `([a-z]{1,12} " "?)+`, the tokens `tea`, `hot` and `cup` are all the same: three letters. Written
in the classes of `alphabet.py`, fifty thousand tokens come down to a few dozen, and those with a
character that is never read drop out. Only the first token of each kind is left in the trie.
"""

import re
from itertools import count

import numpy as np

from lab.automata.ranges import LAST_CODE_POINT
from lab.automata.utf8 import starting_with
from lab.tokens.fast.alphabet import NEVER_READ, Alphabet
from lab.tokens.fast.levels import Levels, Numbers
from lab.tokens.trie import ROOT
from lab.tokens.vocabulary import Vocabulary

# The start of a character, at the end of a token.
UNFINISHED = re.compile(rb"([\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf7][\x80-\xbf]{0,2})?\Z")
STRAY_BYTES = range(0xDC80, 0xDD00)  # as "surrogateescape" decodes them
END_OF_TOKEN = "\ud800"  # no token decodes to it


class Spellings:
    """The vocabulary as one long text, which NumPy can rewrite in an alphabet at once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        texts: list[str] = []
        self.unfinished: dict[int, bytes] = {}
        for token_id, token in enumerate(vocabulary.tokens):
            data = token or b""
            if not data.isascii() and (found := UNFINISHED.search(data)) and found[0]:
                data, self.unfinished[token_id] = data[: found.start()], found[0]
            texts.append(data.decode(errors="surrogateescape"))
        encoded = END_OF_TOKEN.join(texts).encode("utf-32-le", "surrogatepass")
        self.characters, self.text = np.unique(np.frombuffer(encoded, "<u4"), return_inverse=True)
        self.may_become = {tail: starting_with(tail) for tail in self.unfinished.values()}

    def in_classes(self, alphabet: Alphabet) -> list[str]:
        """Each token as a string with one character for each class."""
        classes = np.array(alphabet.classes, "<u4")
        classes = classes[np.searchsorted(alphabet.starts, self.characters, side="right") - 1]
        as_it_is = np.isin(self.characters, [ord(END_OF_TOKEN), *STRAY_BYTES])
        classes[as_it_is] = self.characters[as_it_is]
        whole = classes.take(self.text).tobytes().decode("utf-32-le", "surrogatepass")
        spelled = whole.split(END_OF_TOKEN)
        last_characters = self._unfinished_in_classes(alphabet)
        for token_id, tail in self.unfinished.items():
            spelled[token_id] += last_characters[tail]
        return spelled

    def _unfinished_in_classes(self, alphabet: Alphabet) -> dict[bytes, str]:
        """All that matters of half a character is which classes it can still become."""
        numbers = {frozenset[int](): NEVER_READ}
        found = {}
        for tail, (first, last) in self.may_become.items():
            possible = alphabet.classes_between(first, last) - {NEVER_READ}
            found[tail] = chr(numbers.setdefault(possible, LAST_CODE_POINT - len(numbers)))
        return found


def without_look_alikes(levels: Levels, spellings: Spellings, alphabet: Alphabet) -> Levels:
    """A smaller trie, in which each token ends at the node of the first one like it."""
    first_of_kind: dict[str, int] = {}
    spelled = spellings.in_classes(alphabet)
    stand_ins: Numbers = np.fromiter(map(first_of_kind.setdefault, spelled, count()), np.intp)
    nodes = levels.node_of_token.copy()
    nodes[[first for kind, first in first_of_kind.items() if chr(NEVER_READ) in kind]] = ROOT
    return levels.pruned(nodes.take(stand_ins))
