import base64
from pathlib import Path

import pytest

from lab.export.links import link_pages, page_name, wake_links
from lab.export.prose import ProseWriter
from tests.support.notebooks import texts

HERE = Path(__file__).parent


def parse(source, warn=pytest.fail):
    return ProseWriter(HERE, warn).write(source)


def test_mathematics_becomes_mathml():
    soup = parse("So $p_i$ is\n\n$$\\frac{a}{b}$$")
    inline, block = soup.select("math")
    assert (inline.get("display"), texts(inline, "msub > *")) == (None, ["p", "i"])
    assert (block["display"], texts(block, "mfrac > *")) == ("block", ["a", "b"])


@pytest.mark.parametrize("name", ["aligned", "cases", "align"])
def test_an_environment_keeps_its_rows(name):
    body = rf"\begin{{{name}}} a &= 1 \\ b &= 2 \end{{{name}}}"
    soup = parse(body if name == "align" else f"$${body}$$")
    assert len(soup.select("mtr")) == 2
    assert "&" not in soup.get_text()


def test_text_in_a_formula_stays_text():
    soup = parse(r"$x < \text{<end>}$")
    assert soup.get_text().strip() == "x<<end>"


@pytest.mark.parametrize(
    ("source", "drawn"),
    [
        (r"$\arg\max_x p$", "argmaxxp"),
        (r"$\newcommand{\R}{Q} \R$", "Q"),
        (r"$\newcommand{\norm}[1]{|#1|}$ $\norm{x}$", "|x|"),
        (r"$\DeclareMathOperator*{\best}{best} \best_x$", "bestx"),
        (r"$\DeclareMathOperator{\E}{\mathbb{E}} \E[x]$", "𝔼[x]"),
        (r"$\mathop{\mathrm{best}}\limits_x$", "bestx"),
        (r"$$x = 1 \tag{3a}$$", "x=1(3a)"),
        (r"$$\begin{aligned} x &= 1 \end{aligned} \tag{2} \label{e}$$ $\eqref{e}$", "x=1(2)(2)"),
        (r"\begin{align} x &= 1 \\ y &= 2 \tag{7} \end{align}", "x=1y=2(7)"),
        (r"\begin{equation}\begin{split} x &= 1 \end{split}\end{equation}", "x=1"),
        (r"\begin{eqnarray} x &=& 1 \end{eqnarray}", "x=1"),
        (r"$\text{50\%}$", "50%"),
        (r"$\text{is_ok & 5% #a ^}$", "is_ok&5%#a^"),
        (r"$\newcommand{\key}[1]{\texttt{#1}} \key{a}$", "a"),
        (r"$\verb|{a_\n}|$", "{a_\\n}"),
        (r"$\href{https://example.org}{x}$", "x"),
        (r"$5\$$ and $x$", "5$andx"),
        (r"$\texttt{is\_active}$", "is_active"),
        (r'$\texttt{\{"ok":true\}}$', '{"ok":true}'),
        (r"$$1 \text{ if $x>0$}$$", "1ifx>0"),
        (r"$\sum_{\substack{a\\b}} \mbox{北京}$", "∑ab北京"),
        ('<div class="alert">\n$a<2$ <code>$b$</code>\n</div>', "a<2$b$"),
    ],
)
def test_what_mathjax_draws_is_drawn(source, drawn):
    soup = parse(source)
    assert soup.math
    assert "".join(soup.get_text().replace("\N{FUNCTION APPLICATION}", "").split()) == drawn


@pytest.mark.parametrize("latex", [r"\left( x^", r"\nosuchthing", r"\def\x{\x}\x"])
def test_a_broken_formula_is_shown_as_written_with_a_warning(latex):
    warnings = []
    assert texts(parse(f"${latex}$", warnings.append), "code") == [latex]
    assert latex in warnings[0]


def test_a_bar_in_a_formula_does_not_cut_a_table_but_one_between_prices_does():
    soup = parse("| a | b |\n|---|---|\n| $p(y|x)$ | `$a` |\n| $5 | $6 |\n|$7|$8|")
    assert texts(soup, "td") == ["p(y|x)", "$a", "$5", "$6", "$7", "$8"]
    assert texts(parse("    echo $a|$b"), "code") == ["echo $a|$b"]


def test_dollars_in_code_are_not_mathematics():
    soup = parse("`$x$` and\n\n```\n$y$\n```")
    assert texts(soup, "code") == ["$x$", "$y$"]


def test_a_hidden_solution_stays_inside_its_details():
    soup = parse("<details><summary>Solution</summary>\n\nIt is **42**.\n\n</details>\n\nAfter.")
    assert texts(soup, "details > p") == ["It is 42."]


def test_inline_html_keeps_its_words():
    assert texts(parse("Press <kbd>Shift</kbd> now."), "kbd") == ["Shift"]


@pytest.mark.parametrize(
    "source", ["![a](my%20figure.png)", '<img src="my figure.png">', "![a](attachment:pasted.png)"]
)
def test_pictures_go_inside_the_page(tmp_path, source):
    (tmp_path / "my figure.png").write_bytes(b"pixels")
    encoded = base64.b64encode(b"pixels").decode()
    soup = ProseWriter(tmp_path, pytest.fail).write(source, {"pasted.png": {"image/png": encoded}})
    assert soup.img["src"] == f"data:image/png;base64,{encoded}"


@pytest.mark.parametrize(
    "address", ["https://example.org/a.png", "missing.png", "attachment:lost.png", "test_prose.py"]
)
def test_a_picture_that_cannot_be_had_becomes_a_link(address):
    warnings = []
    soup = parse(f"![the plan]({address})", warnings.append)
    assert address in warnings[0]
    assert (soup.img, soup.a["href"], soup.a.text) == (None, address, "[the plan]")


def test_links_to_notebooks_lead_to_their_pages_now_or_later():
    soup = parse("[a](my%20b.ipynb#Quiz) [b](./later.ipynb#x) [c](https://example.org/c.ipynb)")
    warnings = []
    link_pages(soup, ["my b.html"], warnings.append)
    links = [a.get("href") for a in soup("a")]
    assert links == ["my%20b.html#Quiz", None, "https://example.org/c.ipynb"]
    assert len(warnings) == 1 and "later.ipynb" in warnings[0]
    assert wake_links(str(soup), ["other.html"]) == str(soup)
    assert '<a href="later.html#x">b</a>' in wake_links(str(soup), ["later.html"])


def test_a_link_to_a_file_that_the_page_will_lack_gets_a_warning():
    warnings = []
    link_pages(parse("[a](data.csv) [b](#Quiz) [c](mailto:a@example.org)"), [], warnings.append)
    assert len(warnings) == 1 and "data.csv" in warnings[0]


def test_a_notebook_called_index_does_not_replace_the_index():
    assert page_name("Index.ipynb").lower() != "index.html"


def test_an_escaped_bar_is_a_bar_in_a_table_and_nowhere_else():
    soup = parse("| a |\n|---|\n| `x\\|y` |\n\n`x\\|y`")
    assert texts(soup, "code") == ["x|y", "x\\|y"]
    raw = parse("<table><tr><td><code>x\\|y</code></td></tr></table>")
    assert texts(raw, "code") == ["x\\|y"]
