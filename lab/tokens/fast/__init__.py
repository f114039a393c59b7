"""Making the first visit to a position quick. Each file is one trick, and none changes a mask.

For any constraint:
sweep.py         the walk of `walk.py`, a whole level of the trie at a time. With levels, byte_sets.
look_alikes.py   of the tokens that a constraint cannot tell apart, one is tried. With alphabet.
one_reading.py   in an ambiguous grammar, a single reading is enough to allow most tokens.

Quicker still, where rules are few and large, as in JSON:
independent.py   what one rule can read by itself is the same under every stack.
slices.py        inside a JSON string, most tokens need no walk at all.
word_lists.py    keys, or thousands of words, need no state for each prefix.
whole_tokens.py  nor does advancing by a token inside a key or a string.
by_rule.py       puts the rules' parts together along the stack, or gives up if there are too many.

first_visit.py   tries `by_rule`, then a sweep of one reading, then one of all the others.
"""
