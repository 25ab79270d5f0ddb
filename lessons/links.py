"""Packs a program into a link, and unpacks it: `1.` and then URL-safe base64 of zlib of UTF-8."""

import base64
import zlib
from collections.abc import Mapping

from tensor_tutor.tutor.i18n import _

_VERSION = "1"
_LONGEST_LINK = 8000
_LARGEST_SOURCE = 200_000
_LONGEST_STEP = 5


class LinkError(Exception):
    """The message says what is wrong with the link, for the person who holds it."""


def pack(source: str) -> str:
    compressed = zlib.compress(source.encode(errors="replace"), level=9)
    packed = f"{_VERSION}.{base64.urlsafe_b64encode(compressed).decode().rstrip('=')}"
    if len(packed) > _LONGEST_LINK:
        raise LinkError(_("This program is too long for a link. Share it as a file."))
    return packed


def unpack(packed: str) -> str:
    if len(packed) > _LONGEST_LINK:
        message = _("This link is too long: it may hold {most} characters of packed code.")
        raise LinkError(message.format(most=_LONGEST_LINK))
    damaged = _("This link is damaged or cut short, so its code cannot be read. Copy it again.")
    version, dot, body = packed.strip().partition(".")
    if not (dot and version.isdecimal()):
        raise LinkError(damaged)
    if version != _VERSION:
        raise LinkError(_("This link comes from a newer Tensor Tutor. Upgrade to open it."))
    inflater = zlib.decompressobj()
    try:
        # Characters outside base64, such as the full stop of a sentence, are skipped.
        data = inflater.decompress(base64.urlsafe_b64decode(body + "=="), _LARGEST_SOURCE + 1)
        if len(data) > _LARGEST_SOURCE:
            raise LinkError(_("The code in this link is over the limit of 200 KB."))
        if not inflater.eof:
            raise LinkError(damaged)
        return data.decode()
    except (ValueError, zlib.error):
        raise LinkError(damaged) from None


def step_in(query: Mapping[str, str]) -> int | None:
    """The step that an address names, counted from 0; in the address, they count from 1."""
    if "step" not in query:
        return None
    # A link at the end of a sentence often takes the full stop along.
    step = query["step"].strip().rstrip(".")
    if not (step.isdecimal() and len(step) <= _LONGEST_STEP and int(step) > 0):
        raise LinkError(_("In this link, `step` must be the number of a step, counted from 1."))
    return int(step) - 1
