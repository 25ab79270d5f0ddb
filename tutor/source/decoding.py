"""From bytes to text, for every file that the product reads and for the names inside a zip."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..i18n import N_, _
from .errors import SourceError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# A program holds too little prose for an open guess, so only our users' encodings are on offer.
_FILE_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252")
_NAME_ENCODINGS = ("utf_8", "gb18030", "cp437")
_GUESSES = {"utf_16_le": "UTF-16", "utf_16_be": "UTF-16", "gb18030": "GBK", "cp1252": "cp1252"}
_OTHER_FORMATS = (
    (b"%PDF-", N_("This is a PDF. Save the code as a .py file or a notebook.")),
    (
        b"PK\x03\x04",
        N_("This is a zip archive or a Word file. Save the code as a .py file or a notebook."),
    ),
    (b"{\\rtf", N_("This is rich text (RTF). Save the code as plain text.")),
)


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of the encoding if that had to be guessed."""
    for start, message in _OTHER_FORMATS:
        if data.startswith(start):
            raise SourceError(_(message))
    # Nearly every file is UTF-8, and the library takes longer to load than a short program to run.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig"), None
    reading = _best_reading(data, _FILE_ENCODINGS)
    if reading is None:
        raise SourceError(_("This is not a text file. Save the code as a .py file or a notebook."))
    return str(reading), _GUESSES.get(reading.encoding)


def decode_name(name: bytes) -> str:
    """Windows zips a file's name in its own code page, and does not say which."""
    return str(_best_reading(name, _NAME_ENCODINGS) or "")


def _best_reading(data: bytes, encodings: Sequence[str]) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes

    # Code is not prose: it may look like noise, its English keywords say nothing of its
    # comments' language, and `encoding="gbk"` in it speaks of some other file.
    readings = from_bytes(
        data,
        cp_isolation=list(encodings),
        threshold=math.inf,
        language_threshold=1.0,
        preemptive_behaviour=False,
    )
    # They come best first, but nothing is valid UTF-8 by chance, however odd its symbols.
    texts = (reading for reading in readings if "\0" not in str(reading))
    return min(texts, key=lambda reading: reading.encoding != "utf_8", default=None)
