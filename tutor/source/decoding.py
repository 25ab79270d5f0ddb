"""From a saved file's bytes to its text."""

import codecs
import re

from ..i18n import N_, _
from .errors import SourceError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_CODE = (
    (b"%PDF-", N_("This is a PDF. Save the code as a .py file or a notebook.")),
    (
        b"PK\x03\x04",
        N_("This is a zip archive or a Word file. Save the code as a .py file or a notebook."),
    ),
    (b"{\\rtf", N_("This is rich text (RTF). Save the code as plain text.")),
)
_CODING_LINE = re.compile(rb"\A(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_LIKELY_ENCODINGS = ["gb18030", "big5", "cp932", "cp1252", "cp1251"]


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of the encoding if that had to be guessed."""
    for start, message in _NOT_CODE:
        if data.startswith(start):
            raise SourceError(_(message))
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            if (text := _as(data, encoding)) is not None:
                return text, None
            raise SourceError(
                _("The file is marked as {encoding}, but part of it is not. Save it again.").format(
                    encoding=encoding.removesuffix("-sig").upper()
                )
            )
    if b"\0" in data:
        return _unmarked_utf16(data), "UTF-16"
    declared = _CODING_LINE.match(data)
    for encoding in ("utf-8", declared[1].decode("ascii") if declared else "utf-8"):
        if (text := _as(data, encoding)) is not None:
            return text, None
    return _guess(data)


def _as(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError):
        return None


def _unmarked_utf16(data: bytes) -> str:
    """Code is mostly ASCII, and in UTF-16 the same half of each such character is zero."""
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[0::2])):
        text = _as(data, encoding)
        if text is not None and "\0" not in text and high_bytes.count(0) * 3 > len(high_bytes):
            return text
    raise SourceError(_("This is not a text file. Save the code as a .py file or a notebook."))


def _guess(data: bytes) -> tuple[str, str]:
    # A program holds too little prose for statistics to tell GBK from cp1252, but their shapes
    # differ: everyday Chinese is all pairs of high bytes, and Western accents stand alone.
    if _as(data, "gb2312") is not None:
        return data.decode("gb18030"), "GBK"
    western = _as(data, "cp1252")
    runs = re.findall(rb"[\x80-\x9f\xa1-\xff]+", data)
    if western is not None and sum(map(len, runs)) <= 1.5 * len(runs):
        return western, "cp1252"

    # Slow to import, and few files get this far.
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS, preemptive_behaviour=False).best()
    if best is not None:
        return str(best), "GBK" if best.encoding == "gb18030" else best.encoding
    if (text := _as(data, "gb18030")) is not None:
        return text, "GBK"
    raise SourceError(_("The file's encoding could not be worked out. Save it as UTF-8."))
