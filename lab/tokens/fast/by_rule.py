"""A mask from the parts of the rules on the stack.

The token `"},` starts in a string, goes on in the object that holds it, and ends in the array that
holds that. So where one rule's part stops at some nodes of the trie, the next rule takes over from
those nodes: a rule that it calls, or its caller.
"""

from __future__ import annotations

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.automata.earley import Item
from lab.automata.recognizer import EarleySet
from lab.tokens.fast.independent import AT_ROOT, Nodes, RuleParts

# Small rules, such as one for a letter, cut tokens up in very many ways. These limits hold for
# every ten rules that are under way, so that 40 tools side by side are not taken for that.
MAX_PARTS = 300
MAX_HANDED_OVER = 6000


class Tokens(NamedTuple):
    """A set of tokens, in the pieces that it was found in."""

    masks: list[NDArray[np.bool_]]
    token_ids: array[int]


def tokens_by_rule(position: EarleySet, own: RuleParts, built_in: RuleParts) -> Tokens | None:
    """The tokens whose bytes can be read from here. None if a sweep would be quicker."""
    found = Tokens([], array("q"))
    todo: list[tuple[Item, Nodes]] = [
        ((stand_in, position.as_origin(state.rule) if origin is position else origin), AT_ROOT)
        for state, origin in position.items
        if state.reads
        for stand_in in own.strings.stand_ins(state)
    ]
    seen, handed_over = set(todo), 0
    tens = 1 if len(todo) < 20 else 1 + len({state.rule for state, _ in position.items}) // 10
    for (state, origin), nodes in todo:  # the list grows as we go
        part = (built_in if state.rule.shared else own).of(state, nodes)
        handed_over += len(nodes)
        if part is None or len(todo) > tens * MAX_PARTS or handed_over > tens * MAX_HANDED_OVER:
            return None
        found.token_ids.extend(part.token_ids)
        if part.sliced is not None:
            found.masks.append(part.sliced)

        takers: list[tuple[tuple[Item, ...], Nodes]] = []
        for caller, at in part.calls.items():
            takers.append((((caller, origin),), at))
        if part.ends and origin is not None:
            takers.append((tuple(origin.callers(state.rule)), part.ends))
        for kernel, at in takers:
            there = position.recognizer.position(kernel)
            for item in there.items:
                if not item[0].reads:
                    continue
                if item[1] is there:
                    item = item[0], there.as_origin(item[0].rule)
                if (item, at) not in seen:
                    seen.add((item, at))
                    todo.append((item, at))
    return found
