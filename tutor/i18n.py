"""Translation of the text that people read.

Wrap a whole sentence, with named fields: ``_("{name} is a view.").format(name=name)``.
"""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

SOURCE_LANGUAGE = "en"
CATALOGUES = Path(__file__).with_name("locales")

_language: ContextVar[str] = ContextVar("language", default=SOURCE_LANGUAGE)


def current_language() -> str:
    return _language.get()


@contextmanager
def using_language(language: str) -> Iterator[None]:
    """Translate into `language` inside the block, in this thread alone."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """Every `.po` file in `locales/<language>/`, compiled in memory."""
    merged = gettext.NullTranslations()
    for path in sorted((CATALOGUES / language).glob("*.po")):
        # Babel is slow to import, and English never needs it.
        from babel.messages import mofile, pofile

        compiled = io.BytesIO()
        with path.open("rb") as file:
            mofile.write_mo(compiled, pofile.read_po(file))
        compiled.seek(0)
        merged.add_fallback(gettext.GNUTranslations(compiled))
    return merged


def _(message: str) -> str:
    return _catalogue(_language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message in a table for translation; pass it to `_` where it is shown."""
    return message
