"""One reading is enough to allow a token. Only blocking it takes all of them.

Under `(word " "?){1,30}`, the token `afternoon` can be cut into words in 256 ways, and in a grammar
of palindromes every token leaves another stack. A sweep then meets thousands of positions. This
recognizer follows a single reading and forgets nested stacks, so it meets few. Whatever it reads,
the true one reads too. What it cannot read is left to the true one, and mostly fails at once.
"""

from collections.abc import Callable, Hashable, Sequence

from lab.automata.earley import Item, ItemSet
from lab.automata.leo import unfinished_callers
from lab.automata.origins import SameFutures
from lab.automata.patterns import Alt
from lab.automata.recognizer import EarleySet, Recognizer
from lab.automata.rules import Rule, State, Symbol
from lab.tokens.fast.byte_sets import ascii_bytes_read


class Forgotten(ItemSet):
    """An origin where nobody waits, so a reading stops when its rule ends."""

    def direct_callers(self, rule: Rule) -> list[Item]:
        return []


FORGOTTEN = Forgotten(())


class NoNesting(SameFutures):
    """When a rule is entered inside itself, forgets the stack below."""

    forgot_any = False

    def origin(self, entered: ItemSet, rule: Rule) -> ItemSet:
        if not self.is_nested(entered, rule):
            return super().origin(entered, rule)
        self.forgot_any = True
        return FORGOTTEN

    def is_nested(self, entered: ItemSet, rule: Rule) -> bool:
        todo = [(entered, rule)]
        seen = set(todo)
        for origin, callee in todo:  # the list grows as we go
            for state, below in unfinished_callers(origin, callee):
                if state.rule is rule and below is not entered and not state.final:
                    return True
                # The stack of the text so far is the same for all tokens, and may be long.
                in_this_token = isinstance(below, EarleySet) and below.recognizer.origins is self
                if below and in_this_token and (below, state.rule) not in seen:
                    seen.add((below, state.rule))
                    todo.append((below, state.rule))
        return False


class OneReading(Recognizer):
    """Where several items could do the same, it keeps the one with the most room left."""

    def __init__(self, rule: Rule) -> None:
        self.dropped_any = False
        super().__init__(rule, NoNesting)

    @property
    def is_exact(self) -> bool:
        """Has there been only one reading so far? Then what it cannot read is blocked."""
        assert isinstance(self.origins, NoNesting)
        return not self.dropped_any and not self.origins.forgot_any

    def new_set(self, kernel: tuple[Item, ...]) -> EarleySet:
        return NarrowSet(self, kernel)

    def roomiest(self, items: Sequence[Item], kind: Callable[[State], Hashable]) -> list[Item]:
        """One item of each kind."""
        kept: dict[Hashable, Item] = {}
        for item in items:
            rival = kept.setdefault(its_kind := kind(item[0]), item)
            if item[0].key.longest > rival[0].key.longest:
                kept[its_kind] = item
        if len(kept) < len(items):
            self.dropped_any = True
        return list(kept.values())


class NarrowSet(EarleySet):
    __slots__ = ()
    recognizer: OneReading

    def scan(self, symbol: Symbol) -> tuple[Item, ...]:
        """One item for each rule. A choice is taken apart, so that the next byte picks one."""
        moved: Sequence[Item] = super().scan(symbol)
        if len(moved) > 1:
            moved = self.recognizer.roomiest(moved, lambda state: state.rule)
        return tuple([(option, origin) for state, origin in moved for option in _options(state)])

    def complete(self, state: State, origin: ItemSet | None) -> Sequence[Item]:
        callers = super().complete(state, origin)
        return self.recognizer.roomiest(callers, _next_moves) if len(callers) > 1 else callers


def _options(state: State) -> list[State]:
    if type(state.key) is Alt:
        return [state.rule.state(option) for option in state.key.options]
    return [state]


def _next_moves(state: State) -> Hashable:
    callees = [call.rule for call in state.calls]
    return state.rule, state.accepting, ascii_bytes_read(state), *callees
