"""Puts back the ASCII that word processors, web pages and Chinese keyboards replace."""

import unicodedata

from .scanner import SINGLE_QUOTES, pieces

_LOOKALIKES = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    "。": ".",
    "、": ",",
    "【": "[",
    "】": "]",
    "《": "<",
    "》": ">",
    "×": "*",
    "∗": "*",
    "…": "...",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}


def straighten_quotes(text: str) -> str:
    """Only the quotes that open or close a string."""
    return "".join(
        "".join("'" if mark in SINGLE_QUOTES else '"' for mark in part)
        if kind.endswith("quote")
        else part
        for kind, part in pieces(text)
    )


def narrow_punctuation(text: str) -> str:
    """Full-width and typeset symbols, outside strings and comments."""
    parts = []
    for kind, part in pieces(text):
        if kind == "code":
            part = "".join(map(_narrow, part))
        elif kind == "comment":
            part = "#" + part[1:]
        parts.append(part)
    return "".join(parts)


def _narrow(character: str) -> str:
    if "！" <= character <= "～":
        return unicodedata.normalize("NFKC", character)
    return _LOOKALIKES.get(character, character)


def plain_spaces(text: str) -> str:
    """Unusual spaces and invisible characters, outside strings and comments."""
    return "".join(
        "".join(map(_plain, part)) if kind == "code" else part for kind, part in pieces(text)
    )


def _plain(character: str) -> str:
    if character.isascii():
        # Ctrl+Z, with which old Windows tools end a file.
        return "" if character == "\x1a" else character
    if character == "\u3000":
        # As wide as two spaces, which matters in an indent.
        return "  "
    category = unicodedata.category(character)
    if category in ("Zs", "Zl", "Zp"):
        return " "
    return "" if category == "Cf" else character
