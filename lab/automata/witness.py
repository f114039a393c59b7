r"""A speed trick for `intersection.py`: the text that finished one state often finishes the next.

To finish `(?=.*tea)(?=.*boil)\w{20,99}`, a search comes up with `teaboil0000000000000`. That will
still do after nearly any character, and trying it costs far less than another search.
"""

from collections.abc import Iterable

from lab.automata.patterns import Pattern, derive, matches

LONGEST = 100
MAX_VERDICTS_KEPT = 1000


class Witness:
    """Only a guess, which is checked each time that it is used."""

    def __init__(self, start: str, rest: Pattern) -> None:
        """The text is `start`, and then a short one of `rest`."""
        while not rest.nullable and len(start) < LONGEST and (table := derive(rest)):
            code, _, rest = min(table, key=lambda row: row[2].shortest)
            start += chr(code)
        self.text = start[:LONGEST]
        self.verdicts: dict[Pattern, bool] = {}

    def fits(self, wanted: Iterable[Pattern], banned: Iterable[Pattern]) -> bool:
        return all(map(self.is_in, wanted)) and not any(map(self.is_in, banned))

    def is_in(self, pattern: Pattern) -> bool:
        verdict = self.verdicts.get(pattern)
        if verdict is None:
            if len(self.verdicts) >= MAX_VERDICTS_KEPT:
                self.verdicts = {}
            verdict = self.verdicts[pattern] = matches(pattern, self.text)
        return verdict
