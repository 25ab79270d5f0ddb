"""Turns Markdown, code and plain sentences into HTML in which text stays text."""

import re
from functools import lru_cache
from html import escape, unescape
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from tensor_tutor.tutor.authored import ImageError, embedded, is_remote, without_comments
from tensor_tutor.tutor.i18n import current_language
from tensor_tutor.visual.formulas import formulas

if TYPE_CHECKING:
    from tensor_tutor.tutor.exercises import Exercise

Mood = Literal["right", "wrong", "warning", "plain"]


def highlighted(source: str, language: str = "python", _options: str = "") -> str:
    if language != "python":
        return escape(source)
    return highlight(source, PythonLexer(), HtmlFormatter(nowrap=True, classprefix="py-"))


READER = MarkdownIt("commonmark", {"html": False, "highlight": highlighted})
READER.enable("table").use(formulas)

_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')


def markdown(text: str, folder: Path | None = None) -> str:
    """For what authors write. Images in `folder` go into the page itself; others are described."""

    def shown(image: re.Match[str]) -> str:
        address, description = unescape(image[1]), image[2]
        if folder is None or is_remote(address):
            return f"<em>[{description or image[1]}]</em>"
        try:
            source = escape(embedded(address, folder))
        except ImageError as error:
            return f"<em>[{description}]</em> {_with_code(str(error))}"
        return f'<img class="page-image" src="{source}" alt="{description}">'

    return _IMAGE.sub(shown, _rendered(text))


@lru_cache(maxsize=4096)
def _rendered(text: str) -> str:
    return str(READER.render(without_comments(text)))


def inline_markdown(text: str) -> str:
    return str(READER.renderInline(without_comments(text)))


def code(source: str) -> str:
    return f'<pre tabindex="0"><code>{highlighted(source)}</code></pre>'


def sentences(text: str) -> str:
    """For messages that may quote a learner: only `backticks` and blank lines mean anything."""
    marked = _with_code(text)
    return "".join(f"<p>{paragraph}</p>" for paragraph in re.split(r"\n{2,}", marked.strip()))


def _with_code(text: str) -> str:
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def feedback(text: str, exercise: "Exercise | None") -> str:
    """`sentences`, but what the exercise's author says of a known mistake is Markdown."""
    for mistake in exercise.mistakes if exercise else ():
        before, said, after = f"\n\n{text}\n\n".partition(f"\n\n{mistake.feedback}\n\n")
        if exercise and said:
            above, below = (sentences(part) if part.strip() else "" for part in (before, after))
            return above + markdown(mistake.feedback, exercise.path.parent) + below
    return sentences(text)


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
