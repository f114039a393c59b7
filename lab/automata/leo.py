"""Leo's optimisation: when a rule ends, skip the callers that have nothing left to do.

Under `list ::= item list?`, the end of the hundredth item ends a hundred lists, one after another,
and so does the end of every later item. Leo saw that the way down such a chain can be found once
and remembered, so that right recursion costs no more than a loop.
"""

from lab.automata.earley import Item, ItemSet
from lab.automata.rules import Rule


def unfinished_callers(entered: ItemSet, rule: Rule) -> dict[Item, None]:
    """The nearest callers of `rule` that have more to read, or that are the bottom of the stack."""
    if rule in entered.returns:
        return entered.returns[rule]
    callers = entered.direct_callers(rule)
    seen = set(callers)
    unfinished: dict[Item, None] = {}  # a set that keeps its order
    for state, origin in callers:  # the list grows as we go
        if origin is None or not state.final:
            unfinished[state, origin] = None
        elif state.rule in origin.returns:
            unfinished |= origin.returns[state.rule]
        else:
            further = origin.direct_callers(state.rule)
            callers += [item for item in further if item not in seen]
            seen.update(further)
    entered.returns[rule] = unfinished
    return unfinished
