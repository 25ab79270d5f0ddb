"""Cuts Markdown into ideas, and gathers ideas into slides that need no scrolling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from unicodedata import east_asian_width

from markdown_it.tree import SyntaxTreeNode

from tensor_tutor.visual import markup

# What a 4:3 screen holds at full size. The page shrinks the type of a slide that still overflows.
_LINE_LETTERS = 54
_SLIDE_LINES = 12
_TABLE_ROWS = 6
_LISTING_LINES = 14


@dataclass(frozen=True)
class Heading:
    markdown: str


@dataclass(frozen=True)
class CodeBlock:
    source: str


@dataclass(frozen=True)
class Page:
    ideas: tuple[str, ...]
    """Markdown: each is a paragraph, an item of a list, or some rows of a table."""


def cut(markdown: str, *, run_fences: bool = False) -> Iterator[Heading | CodeBlock | Page]:
    """A heading or a rule starts a slide. With `run_fences`, Python fences become programs."""
    lines = markdown.split("\n")
    ideas: list[str] = []
    for node in SyntaxTreeNode(markup.READER.parse(markdown)).children:
        runs = run_fences and node.type == "fence" and _is_python(node)
        if not (runs or node.type in ("heading", "hr")):
            ideas += _ideas(node, lines)
            continue
        yield from _pages(ideas)
        ideas = []
        if runs:
            yield CodeBlock(node.content)
        elif node.type == "heading":
            yield Heading(node.children[0].content)
    yield from _pages(ideas)


def _is_python(fence: SyntaxTreeNode) -> bool:
    language = fence.info.lower().split()[:1]
    return language in (["python"], ["py"], ["python3"], ["pycon"]) and bool(fence.content.strip())


def _ideas(node: SyntaxTreeNode, lines: list[str]) -> list[str]:
    def text_of(part: SyntaxTreeNode) -> list[str]:
        return lines[slice(*part.map or (0, 0))]

    if node.type in ("bullet_list", "ordered_list"):
        items = ["\n".join(text_of(item)) for item in node.children]
        first = int(node.attrs.get("start", 1))
        return [re.sub(r"^ *\d+", str(first + n), item) for n, item in enumerate(items)]
    own = text_of(node)
    if node.type == "table":
        return ["\n".join(own[:2] + rows) for rows in _shared_out(own[2:], _TABLE_ROWS)]
    if node.type == "fence":
        chunks = _shared_out(node.content.splitlines(), _LISTING_LINES)
        return ["\n".join([own[0], *chunk, node.markup]) for chunk in chunks]
    return ["\n".join(own)]


def _shared_out(rows: list[str], most: int) -> list[list[str]]:
    """In as few runs as hold them, of about one length."""
    if not rows:
        return [[]]
    each = ceil(len(rows) / ceil(len(rows) / most))
    return [rows[start : start + each] for start in range(0, len(rows), each)]


def _pages(ideas: list[str]) -> Iterator[Page]:
    page: list[str] = []
    for idea in ideas:
        if page and sum(map(_height, [*page, idea])) > _SLIDE_LINES:
            # A sentence that introduces the next idea goes with it.
            lead = page[-1:] if page[-1].rstrip().endswith((":", "：")) else []
            if len(page) > len(lead):
                yield Page(tuple(page[: len(page) - len(lead)]))
                page = lead
        page.append(idea)
    if page:
        yield Page(tuple(page))


def _height(idea: str) -> float:
    """In lines of prose, with the space after it."""
    if "![" in idea:
        return _SLIDE_LINES - 3
    if idea.lstrip().startswith("$$"):
        return 2.2 + 1.2 * idea.count("\\\\")
    if idea.lstrip().startswith(("|", "```", "~~~")):
        return 1.1 * idea.count("\n") + 0.6
    letters = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in idea)
    return ceil(letters / _LINE_LETTERS) + 0.6
