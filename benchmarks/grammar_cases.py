"""Constraints of the kinds that learners write, and that are hard on a mask, each with a text."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import lab
from lab.tokens.peers import Language


class Case(NamedTuple):
    name: str
    make: Callable[[], lab.Constraint]
    for_peers: tuple[Language, str] | None
    text: str | None  # a real text that it matches


LANGUAGES = Path(__file__).parent / "languages"  # longer grammars, each beside a text
WORDS = "the green tea is hot and the afternoon is long enough for another conversation"
PROSE = (
    "Green tea is steeped for 2 minutes, at about 80 degrees. Don't let it boil; it turns bitter."
)
NAMES = "Zoë Müller 北京 Владимир Ελένη Ngọc and their colleagues"
SUM = "price*(count+12)=total\n"
RECORD = '{"name": "Ada Lovelace", "tags": ["a", "b\\n"], "born": {"year": 1815, "exact": true}}'

GBNF = {
    "words": ('root ::= (word " "?)+\nword ::= [a-z]+', WORDS),
    "a rule a letter": (
        'root ::= word (" " word)*\nword ::= letter+\nletter ::= vowel | other\n'
        "vowel ::= [aeiou]\nother ::= [b-df-hj-np-tv-z]",
        WORDS,
    ),
    "loops in loops": (
        'root ::= sentence+\nsentence ::= (word " "?)+ "."?\nword ::= letter+\nletter ::= [a-z]',
        WORDS,
    ),
    "right recursion": (
        'root ::= [aeiou] odd | [^aeiou] root | ""\nodd ::= [aeiou] root | [^aeiou] odd | "."',
        f"{WORDS}.",
    ),
    "left recursion": ('root ::= root letter | root " " | letter\nletter ::= [a-z]', WORDS),
    "ambiguous sums": (
        'root ::= root op root | "(" root ")" | name | [0-9]+\nop ::= " "? [-+*/] " "?\n'
        "name ::= [a-zA-Z_]+",
        "price * (count + 12) - discount / 100 + shipping_cost * (weight - 2) + tax",
    ),
    "syllables": (
        'root ::= word (" " word){0,20}\nword ::= syllable{1,6}\n'
        "syllable ::= consonant* vowel+ consonant*\nvowel ::= [aeiouy]\n"
        "consonant ::= [b-df-hj-np-tv-xz]",
        WORDS,
    ),
    "counted characters": ("root ::= char{1,200}\nchar ::= [^\\n]", PROSE),
    "markup": (
        'root ::= node+\nnode ::= text | "<b>" node* "</b>" | "<i>" node* "</i>"\ntext ::= [^<]+',
        f"<b>Tea <i>matters</i></b>: {PROSE}",
    ),
    "SQL": (
        'root ::= "SELECT" ws list ws "FROM" ws name (ws "WHERE" ws test)? ws? ";"\n'
        'list ::= "*" | name (ws? "," ws? name)*\n'
        'test ::= value ws? ("=" | "<" | ">" | "LIKE") ws? value (ws ("AND" | "OR") ws test)?\n'
        'value ::= name | digit+ | "\'" [^\']* "\'"\nname ::= letter (letter | digit | "_")*\n'
        "letter ::= [a-zA-Z]\ndigit ::= [0-9]\nws ::= [ \\n\\t]+",
        "SELECT name, birth_year FROM people WHERE city = 'São Paulo' AND birth_year > 1990;",
    ),
    "palindromes": (
        "root ::= [a-z]? | " + " | ".join(f'"{x}" root "{x}"' for x in ascii_lowercase),
        "amanaplanacanalpanama",
    ),
    "every split": ('root ::= root root | [a-z] | " "', WORDS),
    "counted words": (
        'root ::= sentence{1,3}\nsentence ::= word (" " word){2,15} [.!?] " "?\n'
        "word ::= [a-zA-Z0-9,;']{1,15}",
        PROSE,
    ),
    "counts in counts": ('root ::= (word " "?){1,30}\nword ::= [a-z]{1,12}', WORDS),
    "counted lines": (
        'root ::= line{1,10}\nline ::= char{1,80} "\\n"?\nchar ::= [^\\n]',
        PROSE,
    ),
    "1,000 optional items": ("root ::= " + '[a-z]? " "? ' * 500, WORDS),
}
REGEXES = {
    ".{0,200}": PROSE,
    ".{20,60}": PROSE[:55],
    r"[^\n]{1,40}(\n[^\n]{1,40}){2}": "An old silent pond\nA frog jumps in\nSplash, then silence",
    r"(\w+ ?){1,30}": WORDS,
    r"[a-z]{1,12}( [a-z]{1,12}){0,30}": WORDS,
    r"\p{L}+( \p{L}+)*": NAMES,
    r"[\p{L}\p{N} ]{0,60}": NAMES,
    r"(?u)[\w\s,.;']{0,200}": PROSE,
    r"\p{Lu}\p{Ll}{1,15}( \p{Lu}\p{Ll}{1,15}){0,3}": "Zoë Müller Владимир",
    r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{8,64}": "Correct horse battery staple 42",
    r".*\b(tea|coffee|water)\b.*": PROSE,
    r"(?i)(the|green|tea|is|hot|and|[a-z]{4,12})( (the|green|tea|is|hot|and|[a-z]{3,12}))*": WORDS,
    r"(?!.*(coffee|sugar|milk)).{0,120}": PROSE,
    r"(?i)(?=.*tea)(?=.*boil)(?!.*coffee)[\w\s,.;']{20,150}": PROSE,
    r"(\b\w+\b\W*){5,25}": PROSE,
    r"(?s).*[.!?].{0,20}": PROSE,
    r"([A-Z][^.!?]{10,80}[.!?] ?){1,3}": PROSE,
    r"[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63}){1,4}": "ada.lovelace@engines.example.org",
    r"(?u)(\w{1,12}\s?){1,20}": NAMES,
    r".*e.{8}": "Green tea is best served hot",
}
TEXTS_OF_FILES = {
    "arithmetic.gbnf": SUM,
    "c.gbnf": "int twice(int count){int total = count*2;while(total<100){total = total+1;}"
    "// the answer\nreturn total;}",
    "chess.gbnf": "1. e4 e5\n2. Nf3 Nc6\n3. Bb5 a6\n",
    "english.gbnf": PROSE,
    "japanese.gbnf": "今日は天気がいいので、公園でお茶を飲みます。",
    "json.gbnf": RECORD,
    "json_arr.gbnf": f"[\n{RECORD},\n{RECORD}]",
    "list.gbnf": f"- {WORDS}\n- {PROSE}\n",
    "whisper-assistant.gbnf": " Ok Whisper, start listening for commands. Cancel green tea.",
    "arithmetic.lark": "3.5 * (12 + 7) / -2 - 100",
    "csv.lark": "# name,city,age\nAda,London,36\nGrace,Arlington,85.5\n",
    "json.lark": RECORD,
}


def all_cases(data: Path) -> Iterator[Case]:
    for path in sorted((data / "grammars").rglob("*.*")):
        source, text = path.read_text(encoding="utf-8"), TEXTS_OF_FILES.get(path.name)
        yield Case(path.name, partial(lab.grammar, path), ("grammar", source), text)
    for sample in sorted(LANGUAGES.glob("*.txt")):
        path = sample.with_suffix("")
        source, text = path.read_text(encoding="utf-8"), sample.read_text(encoding="utf-8")
        yield Case(path.name, partial(lab.grammar, path), ("grammar", source), text)
    for name, (source, text) in GBNF.items():
        yield Case(name, partial(lab.grammar, source), ("grammar", source), text)
    for source, text in REGEXES.items():
        yield Case(source, partial(lab.regex, source), ("regex", source), text)

    files = sorted((data / "tools").glob("*.json"))
    tools = [tool for path in files for tool in json.loads(path.read_bytes())]
    prose = " ".join(json.dumps(tool) for tool in tools)
    options = sorted(set(re.findall("[a-z]{3,}", prose)))[:1000]
    choice = partial(lab.choice, options)
    yield Case(f"a choice of {len(options):,} words", choice, ("regex", "|".join(options)), None)
    yield from string_cases()
    yield from free_text_cases()
    yield from tool_cases(tools[:40])


def string_cases() -> Iterator[Case]:
    for pattern, text in ((r"^\p{L}[\p{L} ]*$", NAMES), (r"^(\w+\s?){1,15}$", WORDS)):
        schema = json.dumps({"type": "string", "pattern": pattern, "maxLength": 100})
        name, quoted = f"a JSON string of {pattern}", json.dumps(text, ensure_ascii=False)
        yield Case(name, partial(lab.json_schema, schema), ("json_schema", schema), quoted)


def free_text_cases() -> Iterator[Case]:
    def think_then_answer(max_length: int | None) -> lab.Constraint:
        return "<think>" + lab.text(until="</think>", max_length=max_length) + lab.json_value()

    for most in (None, 150):
        name = f"text(until=, max_length={most}), then JSON"
        text = f"<think>{PROSE} 1 < 2</think>{RECORD}"
        yield Case(name, partial(think_then_answer, most), None, text)


def tool_cases(tools: list[dict[str, object]]) -> Iterator[Case]:
    for order in ("schema", "any"):
        name = f"{len(tools)} tools, key_order={order}"
        yield Case(name, partial(lab.tools, tools, key_order=order), None, None)
