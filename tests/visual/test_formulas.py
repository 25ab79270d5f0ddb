"""Formulas in an author's Markdown."""

import re
from xml.etree.ElementTree import fromstring

import pytest

from tensor_tutor.visual.formulas import FormulaError, mathml
from tensor_tutor.visual.markup import markdown


def formulas_in(text):
    found = re.findall(r"<math.*?</math>", markdown(text), re.DOTALL)
    return [(node.get("display"), "".join(node.itertext())) for node in map(fromstring, found)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so $a_1 * b_2 * c$ holds", [("inline", "a1*b2*c")]),
        ("缩放因子是$\\sqrt{d}$，价格是$5。", [("inline", "d")]),
        ("It costs $5, and $x$ is free.", [("inline", "x")]),
        ("$$y = Wx$$", [("block", "y=Wx")]),
        ("Then\n$$\na\n- b\n=\nc\n$$\nfollows.", [("block", "a−b=c")]),
        ("- item\n  $$\n  a\n  + b\n  $$", [("block", "a+b")]),
        ("| size |\n|---|\n| $2n$ |", [("inline", "2n")]),
        (r"$\mathbf{x} \in \mathbb{R}^{B \times T}$", [("inline", "𝐱∈ℝB×T")]),
        (r"$$\begin{aligned}a&=b\\c&<d\end{aligned}$$", [("block", "a=bc<d")]),
        (r"$\text{in\_features}$", [("inline", "in_features")]),
    ],
)
def test_dollars_hold_a_formula(text, expected):
    assert formulas_in(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10, or US$20",
        "5$ or 10$",
        "一个$5，另一个$10",
        "`$x$` and `$$y$$`",
        "$5 for `a$b`",
        "```console\n$ echo $a$\n$$\nx\n$$\n```",
        "    $$x$$",
        "$$ never closed\n\nnor here $$",
    ],
)
def test_prices_and_code_stay_text(text):
    assert formulas_in(text) == []
    assert markdown(text).count("$") == text.count("$")


def test_a_backslash_keeps_a_dollar():
    assert markdown(r"\$x\$") == "<p>$x$</p>\n"


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<img src=x onerror=f()>}",
        r"\text{&lt;img src=x&gt;}",
        r"\href{javascript:f()}{x}",
        r"\style{position:fixed}{x} \class{talk}{y}",
        r'\color{red" onclick="f()}{x}',
    ],
)
def test_a_formula_holds_no_markup_link_or_style(latex):
    nodes = list(fromstring(mathml(latex)).iter())
    assert all(node.tag.startswith("m") for node in nodes)
    assert {name for node in nodes for name in node.attrib} <= {"display", "mathcolor"}


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\softmax(x)", r"cannot use `\softmax`"),
        (r"\newcommand{\a}{\a\a}\a", r"cannot use `\newcommand`"),
        (r"\frac{1}", "cannot be read"),
        (r"x^{2", "cannot be read"),
        (r"\left( x", "cannot be read"),
        ("x+" * 1000 + "x", "2000 characters"),
    ],
)
def test_a_faulty_formula_is_named_and_shown_as_typed(latex, cause):
    with pytest.raises(FormulaError, match=re.escape(cause)):
        mathml(latex)
    assert markdown(f"${latex}$") == f"<p><code>${latex}$</code></p>\n"
