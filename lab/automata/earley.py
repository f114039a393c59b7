"""Earley's recognizer: rules that call rules, with every possible stack followed at once.

An ambiguous grammar has many stacks, and a left-recursive one has infinitely many. So stacks are
not copied but shared. An item pairs a state with its origin, the set of items in which its rule
was entered, and that set remembers who is waiting there:

    after {"age":     set A remembers: when `integer` ends, go on with `root` after its value
    after {"age":4    the item is (`integer` after a digit, origin A)

This file is a whole recognizer: `ItemSet(before.scan(byte))` is the set after one more byte.
`recognizer.py` makes it quick.
"""

from __future__ import annotations

from collections.abc import Sequence

from lab.automata.rules import Call, Rule, State, Symbol

Item = tuple[State, "ItemSet | None"]
"""A state, and where its rule was entered. None is the bottom of the stack."""


class ItemSet:
    """Everything that is known after some bytes. Once made, it never changes."""

    __slots__ = ("accepting", "items", "kernel", "matched_empty", "names", "returns", "waiting")

    def __init__(self, kernel: tuple[Item, ...]) -> None:
        self.kernel = kernel  # the items that read the last byte
        self.items = list(kernel)  # and all that they lead to, by entering and leaving rules
        self.accepting = False  # is the text so far a whole match?
        self.waiting: dict[Rule, list[tuple[Call, ItemSet | None]]] = {}
        self.names: tuple[str, ...] = ()  # the tokens that may come next by name
        self.matched_empty: set[Rule] = set()  # they were entered here, and ended here
        self.returns: dict[Rule, dict[Item, None]] = {}  # what `leo.py` remembers
        seen = set(kernel)
        for state, origin in self.items:  # the list grows as we go
            found = self.predict(state, origin) if state.has_calls else []
            if state.accepting:
                found += self.complete(state, origin)
            for item in found:
                if item not in seen:
                    seen.add(item)
                    self.items.append(item)

    def predict(self, state: State, origin: ItemSet | None) -> list[Item]:
        """Enter each rule that this state may call, and note who waits for it."""
        found: list[Item] = []
        for call in state.calls:
            self.waiting.setdefault(call.rule, []).append((call, origin))
            start = call.rule.start
            found.append((start, self))
            if start.token_name and start.token_name not in self.names:
                self.names += (start.token_name,)
            if call.rule in self.matched_empty:  # it was completed before this caller came
                found.append((call.then, origin))
        return found

    def scan(self, symbol: Symbol) -> tuple[Item, ...]:
        """Move every item that can read the symbol. They are the kernel of the next set."""
        moved: dict[Item, None] = {}
        for state, origin in self.items:
            if target := state.step(symbol):
                if origin is self:
                    origin = self.as_origin(state.rule)
                moved[target, origin] = None
        return tuple(moved)

    def complete(self, state: State, origin: ItemSet | None) -> Sequence[Item]:
        """This state's rule may end here, so whoever was waiting for it goes on."""
        if origin is None:
            self.accepting = True
            return ()
        if origin is self:
            self.matched_empty.add(state.rule)
            return self.direct_callers(state.rule)
        return origin.callers(state.rule)

    def direct_callers(self, rule: Rule) -> list[Item]:
        return [(call.then, origin) for call, origin in self.waiting[rule]]

    def callers(self, rule: Rule) -> Sequence[Item]:
        """Where to go on when `rule`, entered here, ends. `leo.py` has a shorter way."""
        return self.direct_callers(rule)

    def as_origin(self, rule: Rule) -> ItemSet:
        """The origin of `rule` when it is entered here. `origins.py` finds an older, equal one."""
        return self
