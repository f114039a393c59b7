r"""The parts of a regex that read nothing, but look at the text around them: ^ $ \b (?=…) (?!…).

A regex becomes a list of steps. Most steps are ordinary patterns, and two kinds only look:

    Behind   at the last character:    ^ wants none, and \b asks whether it was a \w
    Ahead    at the rest of the text:  (?=a) wants it to match `a.*`, and $ wants it empty

Looking ahead is an intersection: `(?=a)` and then `b` is the texts in both `a.*` and `b`. So most
lists fold into one ordinary pattern. Those that look behind, or look in a loop, are run as threads.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import count

from lab.automata.intersection import MAX_SEARCHED_STATES, TOO_MANY_STATES, intersect
from lab.automata.patterns import ANYTHING, EMPTY, NOTHING, Pattern, alt, chars, derive, then
from lab.automata.ranges import Ranges
from lab.automata.tables import Table, filter_targets, join_tables, map_targets
from lab.errors import ConstraintError


@dataclass(frozen=True, eq=False)
class Behind:
    """The last character is one of these. With `or_start`, there may be none."""

    allowed: Ranges
    or_start: bool

    @cached_property
    def table(self) -> Table[tuple[str, Behind]]:
        return map_targets(derive(chars(self.allowed)), lambda _: ("behind", self))


@dataclass(frozen=True, eq=False)
class Ahead:
    """All the rest of the text matches `body` or, if negated, does not."""

    body: Steps
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Either:
    """A choice with an assertion somewhere in it."""

    options: tuple[Steps, ...]


@dataclass(frozen=True)
class Loop:
    """A repeat with an assertion somewhere in it."""

    body: Steps
    least: int
    most: float


Step = Pattern | Behind | Ahead | Either | Loop
Steps = tuple[Step, ...]


def pattern_of(steps: Steps) -> Pattern:
    """The texts on which the steps can be taken, from the first character to the last.

    A regex with no lookahead and no anchor is a single step, which is its pattern already.
    """
    at_start = frozenset(s for s in _all_steps(steps) if isinstance(s, Behind) and s.or_start)
    return _any_of(_expand(steps, at_start, ANYTHING))


class Thread(Pattern):
    """A character or more of `head`, then the steps of `rest`. All of it must match `promise`.

    The promise is what remains of the lookaheads that were passed on the way here. It may be one
    that cannot be kept, so a thread is handed out only once `is_alive` has found a way to finish.
    """

    def __init__(self, head: Pattern, rest: Steps, promise: Pattern) -> None:
        self.head, self.rest, self.promise = head, rest, promise
        self.shortest = max(max(head.shortest, 1) + _shortest(rest), promise.shortest)
        self.alive: bool | None = None

    def unchecked_edges(self) -> Table[tuple[Pattern, ...]]:
        """Step the head and the promise over the same character, and note what it was."""
        tables: list[Table[tuple[str, Pattern | Behind]]] = [
            map_targets(derive(self.head), lambda left: ("head", left)),
            map_targets(derive(self.promise), lambda left: ("promise", left)),
            *(step.table for step in set(_all_steps(self.rest)) if isinstance(step, Behind)),
        ]

        def after(found: tuple[tuple[str, Pattern | Behind], ...]) -> tuple[Pattern, ...]:
            left = {role: part for role, part in found if isinstance(part, Pattern)}
            if "head" not in left or "promise" not in left:
                return ()
            behind = frozenset(part for _, part in found if isinstance(part, Behind))
            return tuple(_expand((left["head"], *self.rest), behind, left["promise"]))

        return join_tables(tables, after)

    def edges(self) -> Table[Pattern]:
        table = map_targets(self.unchecked_edges(), _any_of)
        return filter_targets(table, lambda left: left is not NOTHING)

    def is_alive(self) -> bool:
        """Search, towards the shortest remainder, for a point past the last assertion."""
        if self.alive is not None:
            return self.alive
        came_from: dict[Thread, Thread | None] = {self: None}
        newest_first = count(0, -1)
        queue = [(self.shortest, next(newest_first), self)]
        while queue:
            here = heappop(queue)[-1]
            for left in (left for _, _, lefts in here.unchecked_edges() for left in lefts):
                if not isinstance(left, Thread) or left.alive:
                    on_the_way: Thread | None = here
                    while on_the_way:
                        on_the_way.alive, on_the_way = True, came_from[on_the_way]
                    return True
                if left.alive is None and left not in came_from:
                    came_from[left] = here
                    heappush(queue, (left.shortest, next(newest_first), left))
            if len(came_from) > MAX_SEARCHED_STATES:
                raise ConstraintError(TOO_MANY_STATES)
        for dead_end in came_from:
            dead_end.alive = False
        return False


def _any_of(options: Iterable[Pattern]) -> Pattern:
    return alt(*(one for one in options if not isinstance(one, Thread) or one.is_alive()))


def _expand(steps: Steps, behind: frozenset[Behind], promise: Pattern) -> list[Pattern]:
    """Take every step that reads nothing. `behind` holds the looks behind that succeed here."""
    found: list[Pattern] = []
    todo, seen = [(steps, promise)], set()
    while todo:
        steps, promise = point = todo.pop()
        if promise is NOTHING or point in seen:
            continue
        seen.add(point)
        if len(seen) > MAX_SEARCHED_STATES:
            raise ConstraintError(TOO_MANY_STATES)
        if not any(isinstance(step, Behind | Loop) for step in _all_steps(steps)):
            found.append(intersect(_folded(steps, EMPTY), promise))
            continue
        step, rest = steps[0], steps[1:]
        match step:
            case Behind():
                todo += [(rest, promise)] if step in behind else []
            case Ahead(body, negated):
                ahead = _any_of(_expand(body, behind, ANYTHING))
                todo.append((rest, _look(promise, ahead, negated)))
            case Either(options):
                todo += [((*option, *rest), promise) for option in options]
            case Loop(body, least, most):
                again = (*body, Loop(body, max(least - 1, 0), most - 1), *rest)
                todo += [(again, promise)] if most > 0 else []
                todo += [(rest, promise)] if least == 0 else []
            case _:
                found += [Thread(step, rest, promise)] if step.longest > 0 else []
                todo += [(rest, promise)] if step.nullable else []
    return [pattern for pattern in found if pattern is not NOTHING]


def _folded(steps: Steps, tail: Pattern) -> Pattern:
    """Steps that neither look behind nor loop, and then `tail`, as one ordinary pattern."""
    for step in reversed(steps):
        match step:
            case Ahead(body, negated):
                tail = _look(tail, _folded(body, EMPTY), negated)
            case Either(options):
                tail = alt(*(_folded(option, tail) for option in options))
            case Pattern():
                tail = then(step, tail)
    return tail


def _look(texts: Pattern, ahead: Pattern, negated: bool) -> Pattern:
    return intersect(texts, without=[ahead]) if negated else intersect(texts, ahead)


def _all_steps(steps: Steps) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Ahead | Loop):
            yield from _all_steps(step.body)
        elif isinstance(step, Either):
            for option in step.options:
                yield from _all_steps(option)


def _shortest(steps: Steps) -> float:
    total = 0.0
    for step in steps:
        match step:
            case Either(options):
                total += min(map(_shortest, options))
            case Loop(body, least) if least > 0:
                total += least * _shortest(body)
            case Pattern():
                total += step.shortest
    return total
