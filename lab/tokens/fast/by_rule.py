"""A mask from the parts of the rules on the stack.

The token `"},` starts in a string, goes on in the object that holds it, and ends in the array that
holds that. So where one rule's part stops at some nodes of the trie, the next rule takes over from
those nodes: a rule that it calls, or its caller.
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lab.automata.earley import Item, ItemSet
from lab.automata.json_strings import QUOTE
from lab.automata.patterns import Seq
from lab.automata.recognizer import EarleySet
from lab.automata.rules import State
from lab.constraints.any_json import STRING
from lab.tokens.fast.independent import AT_ROOT, Nodes, RuleParts
from lab.tokens.fast.simpler_strings import SimplerStrings

# Small rules, such as one for a letter, cut tokens up in very many ways. These limits hold for
# every ten rules that are under way, so that 40 tools side by side are not taken for that.
MAX_PARTS = 300
MAX_HANDED_OVER = 6000
# The free string's part of a mask is kept for all constraints, so other rules' strings borrow it.
IN_FREE_STRING = STRING.start.moves[QUOTE]


@dataclass(slots=True)
class Tokens:
    """A set of tokens, in the pieces that it was found in."""

    masks: list[NDArray[np.bool_]]
    token_ids: array[int]


def tokens_by_rule(
    position: EarleySet, own: RuleParts, built_in: RuleParts, simpler: SimplerStrings
) -> Tokens | None:
    """The tokens whose bytes can be read from here. None if a sweep would be quicker."""
    found = Tokens([], array("q"))
    todo: list[tuple[State, ItemSet | None, Nodes]] = []
    for state, origin in position.items:
        if state.reads:
            origin = position.as_origin(state.rule) if origin is position else origin
            for equivalent in simpler.states_for(state):
                todo.append((equivalent, origin, AT_ROOT))
    seen, handed_over = set(todo), 0
    rules_under_way = len({state.rule for state, _ in position.items}) if len(todo) >= 20 else 0
    patience = 1 + rules_under_way // 10

    def hand_over(kernel: tuple[Item, ...], nodes: Nodes) -> None:
        there = position.recognizer.position(kernel)
        for state, origin in there.items:
            if state.reads:
                task = state, there.as_origin(state.rule) if origin is there else origin, nodes
                if task not in seen:
                    seen.add(task)
                    todo.append(task)

    for state, origin, nodes in todo:  # the list grows as we go
        left, after_string = state.key, None
        if type(left) is Seq and left.head is IN_FREE_STRING.key:  # such as an undeclared key
            state, after_string = IN_FREE_STRING, state.rule.state(left.tail)
        part = (built_in if state.rule.shared else own).of(state, nodes)
        handed_over += len(nodes)
        is_too_much = len(todo) > patience * MAX_PARTS or handed_over > patience * MAX_HANDED_OVER
        if part is None or is_too_much:
            return None
        found.token_ids.extend(part.token_ids)
        if part.sliced is not None:
            found.masks.append(part.sliced)

        for caller, at in part.calls:
            hand_over(((caller, origin),), at)
        if part.ends and after_string:
            hand_over(((after_string, origin),), part.ends)
        elif part.ends and origin is not None:
            hand_over(tuple(origin.callers(state.rule)), part.ends)
    return found
