"""A slice, as llguidance calls it: a part of the vocabulary that is judged all at once.

Nearly every token is plain text, with no quote, backslash or control character. Inside a JSON
string that takes any text, only its length matters. So the plain tokens need no walk, those with
a control character are blocked, and just the few with a quote or a backslash are left to walk.
"""

import re
from math import inf

import numpy as np
from numpy.typing import NDArray

from lab.automata.intersection import And, intersect
from lab.automata.json_strings import BACKSLASH, QUOTE, StringRest
from lab.automata.patterns import (
    ANY_CHARACTER,
    NOTHING,
    Alt,
    Chars,
    Pattern,
    Repeat,
    Seq,
    alt,
    chars,
    repeat,
    then,
)
from lab.automata.ranges import complement, covers
from lab.automata.recognizer import Recognizer
from lab.automata.rules import Rule, State
from lab.tokens.fast.levels import Levels
from lab.tokens.fast.sweep import DEAD, StepTable
from lab.tokens.trie import ROOT, Trie
from lab.tokens.vocabulary import Vocabulary

# U+2028 and U+2029 need no escape, but the `.` of a JavaScript pattern does not match them.
PLAIN = complement([(0, 0x1F), (QUOTE, QUOTE), (BACKSLASH, BACKSLASH), (0x2028, 0x2029)])
NEEDS_A_WALK = re.compile('"|\\\\|\u2028|\u2029'.encode())
CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class StringSlice:
    def __init__(self, vocabulary: Vocabulary, trie: Trie, levels: Levels) -> None:
        tokens = [data or b"" for data in vocabulary.tokens]
        plain_text = Recognizer(Rule("plain", lambda: repeat(chars(PLAIN)))).start
        self.is_plain = levels.by_token(StepTable().sweep(plain_text, levels) != DEAD)
        # In characters. The start of one counts as one.
        self.lengths = np.array([len(data.translate(None, CONTINUATION_BYTES)) for data in tokens])
        self.longest = int(self.lengths.max())
        self.up_to: dict[float, NDArray[np.bool_]] = {}

        self.others = [data for data in tokens if NEEDS_A_WALK.search(data)]
        self.children = _pruned(trie, self.others)

    def plain_tokens(self, most_characters: float) -> NDArray[np.bool_]:
        most = min(most_characters, self.longest)
        if most not in self.up_to:
            self.up_to[most] = self.is_plain & (self.lengths <= most)
        return self.up_to[most]


def room_for_plain_text(state: State) -> float | None:
    """In a string: n, if any n plain characters may come next and n + 1 may not. Else None."""
    string = string_in(state.key)
    if string is None:
        return None
    if isinstance(string.content, Repeat) and _repeats_plain_text(string.content):
        return string.content.most
    return inf if _open_ended_part(string.content) is not NOTHING else None


def string_in(pattern: Pattern) -> StringRest | None:
    head = pattern.head if type(pattern) is Seq else pattern
    return head if type(head) is StringRest else None


def _repeats_plain_text(loop: Repeat) -> bool:
    body = loop.body
    return body is ANY_CHARACTER or (isinstance(body, Chars) and covers(body.allowed, PLAIN))


def _open_ended_part(content: Pattern) -> Pattern:
    """Texts of `content` that still match with enough plain text before them, whatever it is."""
    if isinstance(content, Repeat) and content.most == inf and _repeats_plain_text(content):
        return content
    if isinstance(content, Seq):
        return then(_open_ended_part(content.head), content.tail)
    if isinstance(content, Alt):
        return alt(*map(_open_ended_part, content.options))
    if isinstance(content, And) and all(part.longest < inf for part in content.banned):
        return intersect(*map(_open_ended_part, content.wanted))  # a long text is never banned
    return NOTHING


def _pruned(trie: Trie, tokens: list[bytes]) -> list[dict[int, int]]:
    """The trie's `children`, with only the branches that lead to these tokens."""
    kept: dict[int, dict[int, int]] = {}
    for data in tokens:
        node = ROOT
        for byte in data:
            child = kept.setdefault(node, {})[byte] = trie.children[node][byte]
            node = child
    none: dict[int, int] = {}
    return [kept.get(node, none) for node in range(len(trie.children))]
