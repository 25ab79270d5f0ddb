"""Translation of the text that people read.

Wrap a whole sentence, with named fields: ``_("{name} is a view.").format(name=name)``.
"""

import gettext
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

SOURCE_LANGUAGE = "en"
CATALOGUES = Path(__file__).with_name("locales")

_HAN = r"\u4e00-\u9fff"
_WIDE_PUNCTUATION = r"\u3001\u3002\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f"
_CODE_OR_GAP = (
    rf"(`[^`]*`)|(?<=[{_HAN}]) (?=[{_HAN}])|(?<=[{_WIDE_PUNCTUATION}]) | (?=[{_WIDE_PUNCTUATION}])"
)

_default_language = SOURCE_LANGUAGE
_language: ContextVar[str | None] = ContextVar("language", default=None)


@cache
def languages() -> tuple[str, ...]:
    """English, and each language that has a catalogue."""
    translated = {path.parent.name for path in CATALOGUES.glob("*/*.[pm]o")}
    return (SOURCE_LANGUAGE, *sorted(translated))


def language_of(tag: str) -> str:
    """`zh`, of a locale such as `zh_CN.UTF-8` or a browser's list such as `zh-CN,en;q=0.8`."""
    return re.split(r"[-_.@,;]", tag, maxsplit=1)[0].strip().lower()


def current_language() -> str:
    return _language.get() or _default_language


def set_default_language(language: str) -> None:
    """The language of every thread, outside `using_language`."""
    global _default_language
    _default_language = language


@contextmanager
def using_language(language: str) -> Iterator[None]:
    """Translate into `language` inside the block, in this thread alone."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def compiled(catalogue: Path) -> bytes:
    """A `.po` file as a `.mo` file."""
    # Babel is slow to import, and English never needs it.
    from babel.messages import mofile, pofile

    made = io.BytesIO()
    with catalogue.open("rb") as file:
        mofile.write_mo(made, pofile.read_po(file))
    return made.getvalue()


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """Every `.po` file in `locales/<language>/`. The static site has them compiled."""
    merged = gettext.NullTranslations()
    for path in sorted((CATALOGUES / language).glob("*.[pm]o")):
        data = compiled(path) if path.suffix == ".po" else path.read_bytes()
        merged.add_fallback(gettext.GNUTranslations(io.BytesIO(data)))
    return merged


def _(message: str) -> str:
    return _catalogue(current_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(current_language()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message in a table for translation; pass it to `_` where it is shown."""
    return message


def close_gaps(text: str) -> str:
    """Chinese has a space beside code or a number, but none between its own characters.

    A translation cannot know which of these a field will hold, so it spaces them all.
    """
    return re.sub(_CODE_OR_GAP, lambda match: match[1] or "", text)


def paragraph(sentences: Iterable[str]) -> str:
    """Sentences in a row. A Chinese full stop carries its own space."""
    text = ""
    for sentence in sentences:
        spaced = not text or re.fullmatch(f"[{_WIDE_PUNCTUATION}]", text[-1])
        text += sentence if spaced else f" {sentence}"
    return text
