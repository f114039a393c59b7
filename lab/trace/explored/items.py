"""An Earley set may hold many stacks, and a picture follows one. These functions choose it."""

from collections.abc import Iterator

from lab.automata.earley import Item
from lab.automata.recognizer import EarleySet
from lab.automata.rules import Call, State, Symbol
from lab.automata.stacks import open_items


def top_item(position: EarleySet) -> Item:
    """The top of the stack that is drawn."""
    return open_items(position)[0]


def reader(position: EarleySet, symbol: Symbol, top_after: Item) -> Item:
    """The item that reads a symbol. Of several, the one on the stack that is drawn afterwards."""
    top, top_origin = top_after
    readers = [(state, origin) for state, origin in position.items if state.step(symbol)]
    for state, origin in readers:
        # A rule entered just now may be given an older origin that stands for the same stack.
        if state.step(symbol) is top and origin in (top_origin, position):
            return state, origin
    return readers[0]


def calls_under(item: Item) -> Iterator[tuple[State, Call]]:
    """The calls on an item's stack, innermost first, each with the state that made it."""
    state, origin = item
    while origin is not None:
        call, below = origin.waiting[state.rule][0]
        callers = (each for each, its_origin in origin.items if its_origin is below)
        yield next(caller for caller in callers if call in caller.calls), call
        state, origin = call.then, below
