"""The two things in an author's Markdown that no page may take as typed: comments and images."""

import base64
import re
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from tensor_tutor.tutor.i18n import _

LARGEST_IMAGE = 10_000_000

_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
_KINDS |= {".webp": "webp", ".avif": "avif"}
_REMOTE = re.compile(r"(https?:)?//", re.IGNORECASE)
# Fences, code spans and escaped marks are matched first, so that what is in them is passed over.
_CODE = (
    r"^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?P<ticks>`++)(?:.|\n(?!\n|[ \t]*```))+?(?<!`)(?P=ticks)(?!`)|`+|\\."
)
_COMMENT = re.compile(
    rf"{_CODE}|(?P<comment>(?<![ \t])[ \t]*+<!--(?s:.*?)(?P<end>-->|\Z))", re.MULTILINE
)
_IMAGE = re.compile(
    rf"{_CODE}|!\[(?P<alt>[^\]]*)\]\(\s*(?:<(?P<spaced>[^>\n]+)>|"
    r"""(?P<name>(?:[^\s()]++|\([^\s()]*\))+))\s*(?:"[^"]*"|'[^']*')?\s*\)""",
    re.MULTILINE,
)


class ImageError(Exception):
    """The message says why an image cannot be shown."""


def without_comments(markdown: str) -> str:
    """Every line keeps its number. As in HTML, a comment that is never closed runs to the end."""
    if "<!--" not in markdown:
        return markdown
    return _COMMENT.sub(lambda m: "\n" * m[0].count("\n") if m["comment"] else m[0], markdown)


def unclosed_comment(markdown: str) -> int | None:
    """The line where one starts."""
    found = (m for m in _COMMENT.finditer(markdown) if m["comment"] and not m["end"])
    return next((markdown.count("\n", 0, m.start()) + 1 for m in found), None)


def is_remote(address: str) -> bool:
    return _REMOTE.match(address) is not None


def image_file(address: str, folder: Path) -> Path:
    """The file that `![…](address)` names. Raises `ImageError`."""
    name = unquote(address).replace("\\", "/")
    path, kinds = folder / name, ", ".join(_KINDS)
    try:
        # A drive or a network share is refused before the system is asked about it.
        is_absolute = is_remote(name) or PureWindowsPath(name).anchor
        if is_absolute or not path.resolve().is_relative_to(folder.resolve()):
            cause = _("The image `{name}` is outside this file's folder. Copy it in.")
        elif path.suffix.lower() not in _KINDS:
            cause = _("The image `{name}` is not one of: {kinds}.")
        elif not path.is_file():
            cause = _("There is no image `{name}` beside this file.")
        elif path.stat().st_size > LARGEST_IMAGE:
            cause = _("The image `{name}` is over the limit of 10 MB.")
        else:
            return path
    except (OSError, ValueError, RuntimeError) as error:
        raise _unreadable(name) from error
    raise ImageError(cause.format(name=name, kinds=kinds))


def embedded(address: str, folder: Path) -> str:
    """An address that holds the image itself, so that no page asks for it. Raises `ImageError`."""
    if address.startswith("data:image/"):
        return address
    path = image_file(address, folder)
    try:
        data = base64.b64encode(path.read_bytes()).decode()
    except OSError as error:
        raise _unreadable(path.name) from error
    return f"data:image/{_KINDS[path.suffix.lower()]};base64,{data}"


def for_handout(markdown: str, folder: Path | None) -> str:
    """Markdown that leaves its folder: each image is inside it or, with no `folder`, described."""

    def moved(image: re.Match[str]) -> str:
        address = image["spaced"] or image["name"]
        if not address or is_remote(address):
            return image[0]
        description = image["alt"] or address[:80]
        described = _("[Image: {description}]").format(description=description)
        try:
            return f"![{description}]({embedded(address, folder)})" if folder else described
        except ImageError:
            return described

    return _IMAGE.sub(moved, without_comments(markdown))


def _unreadable(name: str) -> ImageError:
    return ImageError(_("The image `{name}` cannot be read.").format(name=name))
