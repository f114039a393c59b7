"""Tables that share their rows, against plain ones and against `re`."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.automata.tables import filter_targets, join_tables, map_targets
from lab.automata.wide_tables import WideTable

tables = st.dictionaries(st.integers(0, 12), st.sampled_from("xyz")).map(
    lambda targets: [(3 * n, 3 * n + n % 3, targets[n]) for n in sorted(targets)]
)


@given(tables, tables)
def test_a_wide_table_acts_as_a_plain_one(one, other):
    wide = WideTable.of(one)
    assert list(wide) == one == [wide[n] for n in range(len(wide))]
    assert list(map_targets(wide, str.upper)) == map_targets(one, str.upper)
    assert list(filter_targets(wide, "x".__ne__)) == filter_targets(one, "x".__ne__)
    assert list(join_tables([wide, other], "".join)) == join_tables([one, other], "".join)


@pytest.mark.parametrize(
    "source", [r"(\w{1,2}\s?){1,2}", r"(\b\w+\b\W*){1,2}", r"(?!.*\d)\w*é?", r"\w\B.|\d+"]
)
def test_unicode_classes_match_what_re_does(source):
    constraint = lab.regex(f"(?u){source}")
    for length in range(5):
        for text in map("".join, itertools.product("aé٣ €", repeat=length)):
            assert constraint.accepts(text) == bool(re.fullmatch(source, text)), text
