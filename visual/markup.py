"""Turns Markdown, code and plain sentences into HTML in which text stays text."""

import re
from functools import lru_cache
from html import escape
from typing import Literal

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from tensor_tutor.tutor.i18n import current_language
from tensor_tutor.visual.formulas import formulas

Mood = Literal["right", "wrong", "warning", "plain"]


def highlighted(source: str, language: str = "python", _options: str = "") -> str:
    if language != "python":
        return escape(source)
    return highlight(source, PythonLexer(), HtmlFormatter(nowrap=True, classprefix="py-"))


READER = MarkdownIt("commonmark", {"html": False, "highlight": highlighted})
READER.enable("table").use(formulas)


@lru_cache(maxsize=4096)
def markdown(text: str) -> str:
    """For what authors write."""
    return str(READER.render(text))


def inline_markdown(text: str) -> str:
    return str(READER.renderInline(text))


def code(source: str) -> str:
    return f'<pre tabindex="0"><code>{highlighted(source)}</code></pre>'


def sentences(text: str) -> str:
    """For messages that may quote a learner: only `backticks` and blank lines mean anything."""
    marked = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))
    return "".join(f"<p>{paragraph}</p>" for paragraph in re.split(r"\n{2,}", marked.strip()))


def prose(html: str, style: str = "") -> str:
    """Set as running text. web/cards/prose.css styles this, and the two below."""
    return f'<div class="page-prose {style}" lang="{current_language()}">{html}</div>'


def eyebrow(text: str) -> str:
    return f'<p class="page-eyebrow">{escape(text)}</p>'


def notice(mood: Mood, title: str, html: str = "") -> str:
    heading = f'<p class="page-notice-title">{escape(title)}</p>' if title else ""
    return f'<div class="page-notice page-{mood}" role="status">{heading}{html}</div>'


def literal(text: str) -> str:
    """For a widget's label, which Streamlit reads as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
