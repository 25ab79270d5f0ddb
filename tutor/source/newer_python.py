"""Rewrites the syntax of a newer Python than this one, where an older spelling means the same."""

import re
import sys

from ..trace.syntax import parse
from .scanner import line_starts

_BRACKETS = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
# The version that brought it, a line that uses it, and that line without it.
_REWRITES = (
    ((3, 12), re.compile(rf"(\s*(?:async def|def|class) +\w+) *{_BRACKETS}(?= *[(:])"), r"\1"),
    ((3, 12), re.compile(rf"(\s*)type +(\w+) *(?:{_BRACKETS} *)?=(?!=)"), r"\1\2 = lambda:"),
    ((3, 14), re.compile(r"(\s*except\*? +)([\w.]+(?:, *[\w.]+)+) *:"), r"\1(\2):"),
    ((3, 15), re.compile(r"(\s*)lazy +(?=import |from )"), r"\1"),
)
_F_STRING = re.compile(r"""(?<![\w"'])(?:[fF][rR]?|[rR][fF])(["'])(?!\1\1)""")
_LONGEST_F_STRING = 1000
_TEMPLATE_STRING = re.compile(r"""[(\[,=] *(?:[tT][rR]?|[rR][tT])["'][^"'\n]*\{""")
_NEWER_ERRORS = (
    "f-string expression part cannot include",
    "iterable unpacking cannot be used in comprehension",
    "dict unpacking cannot be used in dict comprehension",
)


def rewrite(text: str) -> str:
    if sys.version_info < (3, 12):
        text = _with_triple_quotes(text)
    lines = text.split("\n")
    for place, start in enumerate(line_starts(text)):
        for version, pattern, older in () if start.continued else _REWRITES:
            if sys.version_info < version and (found := pattern.match(lines[place])):
                lines[place] = found.expand(older) + lines[place][found.end() :]
    return "\n".join(lines)


def may_be_newer(code: str, error: str) -> bool:
    """Whether code that failed with this syntax error may be right in a newer Python."""
    has_template = sys.version_info < (3, 14) and _TEMPLATE_STRING.search(code) is not None
    return has_template or (sys.version_info < (3, 15) and error.startswith(_NEWER_ERRORS))


def _with_triple_quotes(text: str) -> str:
    """From 3.12, the braces of an f-string may hold its own kind of quote, and line breaks."""
    parts, done = [], 0
    for opening in _F_STRING.finditer(text):
        end = _closing_quote(text, opening.end(), opening[1]) if opening.start() >= done else None
        if end is None or parse(text[opening.start() : end + 1]):
            continue
        prefix, inside = opening[0][:-1], text[opening.end() : end]
        spellings = [prefix + quote * 3 + inside + quote * 3 for quote in "\"'"]
        # With a backslash it stays an error, but one that `may_be_newer` knows.
        if valid := [one for one in spellings if parse(one.replace("\\", ""))]:
            parts += [text[done : opening.start()], valid[0]]
            done = end + 1
    return "".join(parts) + text[done:]


def _closing_quote(text: str, start: int, quote: str) -> int | None:
    depth = 0
    tokens = re.compile(r"""\\[^{}]|[{}"'\n]""")
    for token in tokens.finditer(text, start, start + _LONGEST_F_STRING):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0 and token[0] in (quote, "\n"):
            return token.start() if token[0] == quote else None
    return None
