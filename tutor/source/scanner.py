"""Tells code from strings and comments, in text that Python's own tokenizer would reject."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

SINGLE_QUOTES = "'‘’‚‛＇"
DOUBLE_QUOTES = '"“”„‟＂'

_OPENING = "([{（［｛【"
_CLOSING = ")]}）］｝】"
_CODE = re.compile(f"[^#＃{SINGLE_QUOTES}{DOUBLE_QUOTES}]+")
_COMMENT = re.compile(r"[#＃][^\n]*")


class Piece(NamedTuple):
    kind: Literal["code", "comment", "opening quote", "string", "closing quote"]
    text: str


class LineStart(NamedTuple):
    """What is still open where a line begins."""

    in_string: bool
    continued: bool
    """Inside a string or brackets, or after a backslash: no statement starts here."""


def pieces(text: str) -> Iterator[Piece]:
    """The whole text, in order."""
    at = 0
    while at < len(text):
        if found := _CODE.match(text, at):
            yield Piece("code", found[0])
        elif found := _COMMENT.match(text, at):
            yield Piece("comment", found[0])
        else:
            found = _string(text, at)
            yield Piece("opening quote", found[1])
            yield Piece("string", found[2])
            yield Piece("closing quote", found[3])
        at = found.end()


def _string(text: str, at: int) -> re.Match[str]:
    """The string that opens at `at`. One that never closes ends with its line."""
    family = SINGLE_QUOTES if text[at] in SINGLE_QUOTES else DOUBLE_QUOTES
    straight, curly = family[0], family[1:]
    # A straight quote is closed by its like, so that curly quotes inside it stay as they are.
    closers = (straight, family) if text[at] == straight else (curly, family)
    triple = re.compile(f"[{family}]{{3}}").match(text, at) is not None
    count, inside = (3, r"[^\\]") if triple else (1, r"[^\\\n]")
    for closer in closers:
        pattern = rf"(.{{{count}}})((?:\\.|{inside})*?)([{closer}]{{{count}}})"
        if found := re.compile(pattern, re.DOTALL).match(text, at):
            return found
    unclosed = re.compile(r"(...)(.*)()" if triple else r"(.)([^\n]*)()", re.DOTALL).match(text, at)
    assert unclosed is not None
    return unclosed


def line_starts(text: str) -> list[LineStart]:
    """One for each line of `text.split("\\n")`."""
    starts = [LineStart(False, False)]
    depth = 0
    for kind, part in pieces(text):
        if kind == "string":
            starts.extend([LineStart(True, True)] * part.count("\n"))
        elif kind == "code":
            previous = ""
            for character in part:
                if character == "\n":
                    starts.append(LineStart(False, depth > 0 or previous == "\\"))
                depth = max(0, depth + (character in _OPENING) - (character in _CLOSING))
                previous = character
    return starts
