"""HTML for controls that need no typing. Each one names the link that using it leads to.

web/cards/panel.js puts them on a page, and panel.css styles them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from tensor_tutor.visual import markup


def group(title: str, *parts: str) -> str:
    heading = f'<p class="page-group-title">{escape(title)}</p>'
    return f'<div role="group" aria-label="{escape(title)}">{heading}{"".join(parts)}</div>'


def button(
    html: str, link: str | None, *, style: str, name: str = "", on: bool | None = None
) -> str:
    """`name` is what a screen reader says, where `html` would not do. With no link, it is off."""
    attributes = "disabled" if link is None else f'data-link="{escape(link)}"'
    if name:
        attributes += f' aria-label="{escape(name)}" title="{escape(name)}"'
    if on is not None:
        attributes += f' aria-pressed="{str(on).lower()}"'
    return f'<button class="{style}" {attributes}>{html}</button>'


def chip(label: str, link: str | None, *, on: bool, style: str = "") -> str:
    return button(escape(label), link, style=f"page-chip {style}", on=on)


def chips(each: Iterable[str]) -> str:
    return f'<div class="page-chips">{"".join(each)}</div>'


def slider(name: str, value: int, links: Mapping[int, str], *, style: str = "") -> str:
    """`links` has one for each of a run of whole numbers."""
    low, high = min(links), max(links)
    notches = escape(json.dumps(links))
    return (
        f'<label class="page-slider {style}"><b>{value}</b><input type="range" min="{low}" '
        f'max="{high}" value="{value}" aria-label="{escape(name)}" data-links="{notches}"></label>'
    )


def table(rows: Iterable[Sequence[str]], style: str) -> str:
    cells = "".join(f"<div>{cell}</div>" for row in rows for cell in row)
    return f'<div class="page-table {style}">{cells}</div>'


def dim_style(dim: int) -> str:
    """A dim has the colour here that it has on the stage."""
    return f"page-dim{dim}"


def in_dim(dim: int, text: object) -> str:
    return f'<b class="{dim_style(dim)}">{escape(str(text))}</b>'


def shape(sizes: Sequence[int], dims: Sequence[int] | None = None) -> str:
    """A tuple as Python prints it, with each size in the colour of its dim."""
    coloured = map(in_dim, range(len(sizes)) if dims is None else dims, sizes)
    return f"({', '.join(coloured)}{',' if len(sizes) == 1 else ''})"


def finding(formula: str, sentence: str, *, fails: bool = False) -> str:
    """What the setting comes to: a line of HTML, and a plain sentence about it."""
    style = "page-finding page-wrong" if fails else "page-finding"
    line = f'<p class="page-formula">{formula}</p>'
    return f'<div class="{style}" role="status">{line}{markup.sentences(sentence)}</div>'
