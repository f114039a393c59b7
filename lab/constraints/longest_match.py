"""In Lark a terminal takes as many characters as it can, so `NAME "from"` does not match `xfrom`.

That is a rule about neighbours: after the NAME `x`, the next character may not be one that would
have made the NAME longer. Call those characters banned. The recognizer knows only plain rules, so
the ban is written into them. Each rule is copied for each ban that can hold when it starts, and for
each that it can leave behind:

    value: NAME | STRING          becomes     value, leaving letters banned:  NAME
    start: value "from"                       value, leaving nothing banned:  STRING

A ban keeps only the characters that could come next anyway. In most grammars that leaves none, and
each rule has one copy, just as it was written.

Left out: a longer match that only shows two characters on, as with `1` before `.5`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import inf
from typing import NamedTuple

from lab.automata.memory import lazy
from lab.automata.patterns import EMPTY, HUGE, Pattern, RuleRef, alt, chars, derive, then
from lab.automata.ranges import Ranges, complement
from lab.automata.rules import Rule
from lab.automata.tables import Table
from lab.constraints.places import Place, Places, check_size
from lab.errors import ConstraintError

Ban = Ranges
Endings = dict[Ban, float]
"""The bans that a rule can leave behind, each with the length of the shortest way there."""


class Point(NamedTuple):
    """A place, and the characters that may not come next."""

    place: Place
    ban: Ban


class Run(NamedTuple):
    """The rest of a rule from a point, in the ways that leave this ban behind."""

    point: Point
    leaves: Ban


Step = tuple[Pattern, Run]


class LongestMatch:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.within, self.without = cache(_within), cache(_without)
        self.endings: dict[Point, Endings] = {}
        self.copies: dict[Run, Pattern] = {}
        self.rests: dict[Run, Pattern] = {}

    def root(self) -> Rule:
        start = Point(self.places.start, ())
        self.find_endings(start)
        if not self.endings[start]:
            raise ConstraintError(
                "no text matches. Either a rule can never finish, or a terminal always swallows "
                "the one after it, as in WORD WORD with no %ignore"
            )
        body = self.rest(Run(start, ()))  # nothing follows the root, so nothing is left banned
        return Rule("start", lambda: body)

    def point(self, place: Place, ban: Ban) -> Point:
        return Point(place, ban and self.within(ban, self.places.ahead[place]))

    def ban_on_leaving(self, point: Point) -> Ban | None:
        """What is banned if the rule ends here. None if it cannot end here."""
        place, ban = point
        if not place.left.nullable:
            return None
        for allowed, following in self.places.reads[place]:  # only terminals read
            ban += allowed if following.left.nullable else ()
        if place.with_next is not None:
            ban += complement((a, b) for a, b, left in derive(place.with_next) if left.nullable)
        return ban and self.within(ban, self.places.ahead[place.rule])

    def moves(
        self, point: Point, endings: Callable[[Point], Endings]
    ) -> Iterator[tuple[Ranges | Run, float, Point]]:
        """What can be read or called at a point, how short it can be, and where it leads."""
        for allowed, following in self.places.reads[point.place]:
            if unbanned := self.without(allowed, point.ban) if point.ban else allowed:
                yield unbanned, 1, Point(following, ())
        for rule, following in self.places.calls[point.place]:
            entrance = self.point(self.places.entrance(rule), point.ban)
            for ban, size in endings(entrance).items():
                # A call costs a little, so the shortest way never goes round an empty circle.
                yield Run(entrance, ban), size + 0.02, self.point(following, ban)

    def find_endings(self, start: Point) -> None:
        """Begin with none, and add to them until nothing changes. Recursion needs that."""
        readers: dict[Point, dict[Point, None]] = {start: {}}
        self.endings[start], stale = {}, {start: None}

        def endings(other: Point) -> Endings:
            if other not in self.endings:
                check_size(len(self.endings))
                self.endings[other], readers[other], stale[other] = {}, {}, None
            readers[other][point] = None
            return self.endings[other]

        while stale:
            point, _ = stale.popitem()
            here = self.ban_on_leaving(point)
            found: Endings = {} if here is None else {here: 0}
            for _, size, following in self.moves(point, endings):
                for ban, to_go in endings(following).items():
                    found[ban] = min(found.get(ban, inf), size + to_go, HUGE)
            if found != self.endings[point]:
                self.endings[point] = found
                stale |= readers[point]

    def steps(self, run: Run) -> list[Step]:
        """Each first step of a run, and the run that is left after it."""
        return [
            (self.call(move) if isinstance(move, Run) else chars(move), Run(following, run.leaves))
            for move, _, following in self.moves(run.point, self.endings.__getitem__)
            if run.leaves in self.endings[following]
        ]

    def rest(self, run: Run) -> Pattern:
        if run not in self.rests:
            steps = self.steps(run)
            self.rests.setdefault(run, Rest(self, run, tuple(steps)) if steps else EMPTY)
        return self.rests[run]

    def call(self, run: Run) -> Pattern:
        """The copy of a rule for this run. A terminal without a name is spelled out in place."""
        if run not in self.copies:
            (place, ban), rule = run.point, run.point.place.rule
            terminal = self.places.terminals.get(rule)
            untouched = terminal and not ban and len(self.endings[run.point]) == 1

            def body() -> Pattern:
                return place.left if untouched else self.rest(run)

            if terminal and not terminal.own_rule:
                return body()
            size = self.endings[run.point][run.leaves]
            copy = Rule(rule.name, body, shortest=size, gap=rule.gap)
            self.copies.setdefault(run, RuleRef(copy, "" if rule.gap else f".{rule.name}", ""))
        return self.copies[run]


class Rest(Pattern):
    """What is left of one copy of a rule. It is unfolded a step at a time, as it may loop."""

    def __init__(self, grammar: LongestMatch, run: Run, steps: tuple[Step, ...]) -> None:
        self.grammar, self.steps = grammar, steps
        self.has_calls = any(step.has_calls for step, _ in steps)
        self.reads = any(step.reads for step, _ in steps)
        self.nullable = grammar.ban_on_leaving(run.point) == run.leaves
        self.shortest = grammar.endings[run.point][run.leaves]

    @lazy
    def unfolded(self) -> Pattern:
        return alt(*(then(step, self.grammar.rest(left)) for step, left in self.steps))

    def edges(self) -> Table[Pattern]:
        return derive(self.unfolded)

    def calls(self) -> Sequence[tuple[RuleRef, Pattern]]:
        return self.unfolded.calls()


def _without(allowed: Ranges, ban: Ban) -> Ranges:
    return complement(complement(allowed) + ban)


def _within(ban: Ban, ahead: Ranges) -> Ban:
    return _without(ahead, complement(ban))
