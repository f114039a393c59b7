"""A long list of words, such as an enum of 5,000 values, is walked a word at a time.

The usual walk would build a state for each of the list's ten thousand prefixes, and use it once.
"""

from lab.automata.patterns import EMPTY, Seq, Words
from lab.automata.rules import State

FEWEST_WORDS = 100


def word_list(state: State) -> tuple[frozenset[str], State] | None:
    """The words that `state` begins with, if they are many, and the state after any of them."""
    head, tail = (state.key.head, state.key.tail) if type(state.key) is Seq else (state.key, EMPTY)
    if isinstance(head, Words) and len(head.texts) >= FEWEST_WORDS:
        return head.texts, state.rule.state(tail)
    return None


def follow_words(
    texts: frozenset[str], start: int, children: list[dict[int, int]]
) -> tuple[set[int], list[int]]:
    """The nodes below `start` that lie along some word, and those at which a word is complete."""
    along: set[int] = set()
    complete: list[int] = []
    for text in texts:
        node = start
        for byte in text.encode(errors="surrogatepass"):
            if byte not in children[node]:
                break
            node = children[node][byte]
            along.add(node)
        else:
            complete.append(node)
    return along, complete
