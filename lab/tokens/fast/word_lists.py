"""Lists of words are walked a word at a time: an object's keys, or an enum of 5,000 values.

The usual walk would build a state for each prefix of each word, and use it once.
"""

from lab.automata.patterns import EMPTY, Seq, Words
from lab.automata.rules import Rule, State
from lab.constraints.schema.listing import InSpelling

FEWEST_WORDS = 100

Children = list[dict[int, int]]
Followed = tuple[list[int], list[tuple[int, State]]]
"""The nodes that lie along some word, and those at which one is complete, with the state there."""


def follow_words(state: State, start: int, children: Children) -> Followed | None:
    """Down the trie from `start`. None if `state` does not begin with many words."""
    head, tail = (state.key.head, state.key.tail) if type(state.key) is Seq else (state.key, EMPTY)
    if type(head) is not Words or len(head.texts) < FEWEST_WORDS:
        return None
    along: set[int] = set()
    complete = []
    for text in head.texts:
        node = start
        for byte in text.encode(errors="surrogatepass"):
            if byte not in children[node]:
                break
            node = children[node][byte]
            along.add(node)
        else:
            complete.append((node, state.rule.state(tail)))
    return list(along), complete


def follow_keys(rule: Rule, key: InSpelling, start: int, children: Children) -> Followed:
    """The same inside a declared key. Keys are a tree already, so two trees are walked in step."""
    along, complete, todo = [], [], [(start, key.tree)]
    for node, tree in todo:  # the list grows as we go
        below = children[node]
        for code, branch in tree.branches.items():
            if code in below and key.offered & branch.all:
                child = below[code]
                along.append(child)
                if not children[child]:
                    continue
                if branch.ended is None:
                    todo.append((child, branch))
                else:
                    rest = key.listing.rest_of_entry(branch, key.offered, key.progress)
                    complete.append((child, rule.state(rest)))
    return along, complete
