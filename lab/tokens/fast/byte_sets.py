"""Sets of bytes as integers, with a bit for each byte: which bytes does a state treat alike?"""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from lab.automata.patterns import derive
from lab.automata.rules import State
from lab.automata.tables import Table
from lab.automata.wide_tables import WideTable
from lab.tokens.fast.levels import Numbers

ByteSet = int
ASCII_BYTES = (1 << 0x80) - 1
OTHER_BYTES = ASCII_BYTES << 0x80


def bytes_by_target(state: State, half: ByteSet) -> list[ByteSet]:
    """In one half of the bytes, those that lead to each next state. No state is built for it."""
    if half == OTHER_BYTES:
        return _by_target(state.beyond_ascii[0], last_byte=0xFF)
    table = derive(state.key)
    if type(table) is not WideTable:
        return _by_target(table, last_byte=0x7F)
    derived = table.layout.derived
    if half not in derived:
        derived[half] = _by_target(table.layout.rows, last_byte=0x7F)
    return list(derived[half])


def ascii_bytes_read(state: State) -> ByteSet:
    return sum(bytes_by_target(state, ASCII_BYTES))


def _by_target(table: Table[Hashable], last_byte: int) -> list[ByteSet]:
    found: dict[Hashable, ByteSet] = defaultdict(int)
    for first, last, target in table:
        if first > last_byte:
            break
        found[target] |= (2 << min(last, last_byte)) - (1 << first)
    return list(found.values())


@lru_cache(maxsize=4096)
def as_indexes(byte_set: ByteSet) -> Numbers:
    packed = np.frombuffer(byte_set.to_bytes(32, "little"), dtype=np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little"))
