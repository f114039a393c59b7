"""Every place in a grammar's rules, and the characters that can come next at each.

Parser generators call these the FIRST and FOLLOW sets. `longest_match.py` needs them.
"""

from functools import cache
from typing import NamedTuple

from lab.automata.patterns import NOTHING, Pattern, derive
from lab.automata.ranges import Ranges, tidy
from lab.automata.rules import Rule
from lab.automata.tables import overlay
from lab.constraints.lark_terminals import Terminal
from lab.errors import ConstraintError

MAX_STATES = 50_000


class Place(NamedTuple):
    """A rule, and what is left of it."""

    rule: Rule
    left: Pattern
    with_next: Pattern | None = None  # what is left of `Terminal.with_next`


class Places:
    def __init__(self, start: Rule, terminals: dict[Rule, Terminal]) -> None:
        self.terminals = terminals
        self.start = self.entrance(start)
        self.reads: dict[Place, list[tuple[Ranges, Place]]] = {}  # the characters read there
        self.calls: dict[Place, list[tuple[Rule, Place]]] = {}  # the rules called there
        self.ahead: dict[Place | Rule, Ranges] = {}  # what can come next there, or after a rule
        self._explore()
        self._look_ahead()

    def entrance(self, rule: Rule) -> Place:
        terminal = self.terminals.get(rule)
        return Place(rule, rule.start.key, terminal.with_next if terminal else None)

    def patterns(self) -> set[Pattern]:
        """Those of the terminals. No other rule reads a character."""
        entrances = map(self.entrance, self.terminals)
        return {left for place in entrances for left in (place.left, place.with_next) if left}

    def _explore(self) -> None:
        todo, size = [self.start], 0
        while todo:
            place = todo.pop()
            if place in self.reads:
                continue
            calls = dict.fromkeys(place.left.calls())
            self.calls[place] = [(call.rule, Place(place.rule, left)) for call, left in calls]
            self.reads[place] = _reads(place)
            todo += [following for _, following in [*self.reads[place], *self.calls[place]]]
            todo += [self.entrance(rule) for rule, _ in self.calls[place]]
            size += 1 + len(calls)
            check_size(size)

    def _look_ahead(self) -> None:
        heirs: dict[Place | Rule, list[Place | Rule]] = {}  # what is ahead here is ahead there too
        for place, reads in self.reads.items():
            self.ahead[place] = tidy(pair for allowed, _ in reads for pair in allowed)
            self.ahead[place.rule] = ()
            if place.left.nullable:
                heirs.setdefault(place.rule, []).append(place)
            for rule, following in self.calls[place]:
                heirs.setdefault(self.entrance(rule), []).append(place)
                heirs.setdefault(following, []).append(rule)
        united = cache(lambda one, other: tidy(one + other))
        stale = dict.fromkeys(self.ahead)
        while stale:
            giver, _ = stale.popitem()
            for heir in heirs.get(giver, []):
                if (more := united(self.ahead[heir], self.ahead[giver])) != self.ahead[heir]:
                    self.ahead[heir], stale[heir] = more, None


def check_size(states: int) -> None:
    if states > MAX_STATES:
        raise ConstraintError(
            f"it is over the limit of {MAX_STATES:,} states and calls. Lower its largest counts"
        )


def _reads(place: Place) -> list[tuple[Ranges, Place]]:
    rows = [(a, b, ("left", left)) for a, b, left in derive(place.left)]
    if place.with_next is not None:
        rows += [(a, b, ("with_next", left)) for a, b, left in derive(place.with_next)]
    allowed: dict[Place, list[tuple[int, int]]] = {}
    for first, last, found in overlay(rows):
        rests = dict(found)
        if "left" in rests:
            with_next = None if place.with_next is None else rests.get("with_next", NOTHING)
            following = Place(place.rule, rests["left"], with_next)
            allowed.setdefault(following, []).append((first, last))
    return [(tidy(pairs), following) for following, pairs in allowed.items()]
