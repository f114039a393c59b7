"""A tree of the keys that begin alike, so that 1,000 optional keys are not tried one by one.

A set of keys is an integer with one bit for each, because states hold and compare many such sets.
"""

from __future__ import annotations

from collections.abc import Sequence

from lab.automata.memory import lazy

Bits = int


def bit(index: int) -> Bits:
    return 1 << index


def below(index: int) -> Bits:
    """The set of 0, 1, ..., index - 1."""
    return bit(max(index, 0)) - 1


def lowest(bits: Bits) -> int:
    return highest(bits & -bits)


def highest(bits: Bits) -> int:
    return bits.bit_length() - 1


class SpellingTree:
    """The spellings at `indexes`, whose first `depth` characters are the same."""

    def __init__(
        self, spellings: Sequence[str], indexes: Sequence[int] | None = None, depth: int = 0
    ) -> None:
        self.spellings, self.depth = spellings, depth
        self.ended: int | None = None  # the one that has no more characters, if any
        self.unfinished: list[int] = []
        self.all: Bits = 0
        for index in range(len(spellings)) if indexes is None else indexes:
            self.all |= 1 << index
            if len(spellings[index]) == depth:
                self.ended = index
            else:
                self.unfinished.append(index)
        self.longer = self.all if self.ended is None else self.all - bit(self.ended)

    @lazy
    def branches(self) -> dict[int, SpellingTree]:
        """For each next character, the spellings that go on with it."""
        if len(self.unfinished) == 1:  # as in most of a key
            code = ord(self.spellings[self.unfinished[0]][self.depth])
            return {code: SpellingTree(self.spellings, self.unfinished, self.depth + 1)}
        groups: dict[int, list[int]] = {}
        for index in self.unfinished:
            groups.setdefault(ord(self.spellings[index][self.depth]), []).append(index)
        return {
            code: SpellingTree(self.spellings, groups[code], self.depth + 1)
            for code in sorted(groups)
        }
