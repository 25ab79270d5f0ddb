"""Reads a learner's answer to a question, however it is typed, and judges it."""

import json
import math
import re
import unicodedata
from typing import Any

from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.practice.question import Kind
from tensor_tutor.tutor.practice.results import ERROR, Result, is_numeric
from tensor_tutor.tutor.trace.model import TensorState
from tensor_tutor.tutor.trace.window import kept_elements

LONGEST_ANSWER = 400

CHOICES: dict[Kind, dict[str, str]] = {
    "outcome": {"view": N_("A view"), "copy": N_("A copy"), ERROR: N_("An error")},
    "truth": {"true": N_("True"), "false": N_("False")},
}

_BRACKETS = str.maketrans("()【】〔〕、−–", "[][][],--")
_WRAPPER = re.compile(r"^(?:torch\.)?(?:size|tensor)\s*\[(.*?)(?:,\s*dtype=[\w.]+)?\]$", re.DOTALL)
_VALUE_TOKEN = re.compile(r"[\[\]]|[^\s,\[\]]+")

# Two decimals are enough to show that one has the idea.
_FLOAT_TOLERANCE = 0.00501


class UnreadableAnswerError(Exception):
    """The text is neither right nor wrong. The message says what to type."""


def is_right(kind: Kind, typed: str, result: Result) -> bool:
    return _same(read_answer(kind, typed), result.answer)


def require_same_form(kind: Kind, typed: str, result: Result) -> None:
    """`[24]` for 24, or 24 for `[24]`, is a slip in the writing, and gets another try."""
    given, right = read_answer(kind, typed), result.answer
    if kind != "value" or isinstance(given, list) == isinstance(right, list):
        return
    if isinstance(given, list) and len(given) == 1:
        raise UnreadableAnswerError(_("The answer is one number. Type it without brackets."))
    if isinstance(right, list) and len(right) == 1:
        raise UnreadableAnswerError(_("The answer is a list. Type it in brackets, like [7]."))


def read_answer(kind: Kind, typed: str) -> Any:
    """The answer in the form of `Result.answer`."""
    text = unicodedata.normalize("NFKC", typed).translate(_BRACKETS).lower().strip(" \t\n`。")
    if text == ERROR and kind in ("shape", "outcome"):
        return ERROR
    try:
        if len(text) > LONGEST_ANSWER:
            raise ValueError(text)
        if kind in CHOICES:
            if text not in CHOICES[kind]:
                raise ValueError(text)
            return text == "true" if kind == "truth" else text
        if kind == "cells":
            return sorted(set(_whole_numbers(text or "[]")))
        text = _WRAPPER.sub(r"\1", text)
        return _value(text) if kind == "value" else _whole_numbers(text)
    except (ValueError, ArithmeticError):
        raise UnreadableAnswerError(how_to_answer(kind)) from None


def how_to_answer(kind: Kind) -> str:
    if kind in ("shape", "strides"):
        return _("Type one whole number for each dim, like (7, 9).")
    if kind == "value":
        return _("Type a number, or a list like [7, 9].")
    return _("Pick your answer.")


def describe(kind: Kind, answer: Any, grid: TensorState | None = None) -> str:
    """An answer as one would write it down."""
    if grid is not None:
        cells = [index for place, index in enumerate(kept_elements(grid.shape)) if place in answer]
        return ", ".join(f"{grid.label}{list(index)}" for index in cells) or _("No cell")
    if answer == ERROR:
        return _(CHOICES["outcome"][ERROR])
    if kind in CHOICES:
        return _(CHOICES[kind][str(answer).lower()])
    if kind in ("shape", "strides"):
        return str(tuple(answer))
    if isinstance(answer, list):
        return "[" + ", ".join(describe(kind, item) for item in answer) + "]"
    return str(round(answer, 4) if isinstance(answer, float) else answer)


def _whole_numbers(text: str) -> list[int]:
    inside = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    words = [word for word in re.split(r"[\s,x×*]+", inside) if word]
    if not (words or re.fullmatch(r"\[\s*\]", text)) or not all(map(str.isdecimal, words)):
        raise ValueError(text)
    return [int(word) for word in words]


def _value(text: str) -> Any:
    """A number or nested lists. Commas, and the outermost brackets, may be left out."""
    tokens = [token if token in "[]" else _number(token) for token in _VALUE_TOKEN.findall(text)]
    items = json.loads("[" + ",".join(tokens).replace("[,", "[").replace(",]", "]") + "]")
    if not items or not is_numeric(items):
        raise ValueError(text)
    return items[0] if len(items) == 1 else items


def _number(word: str) -> str:
    """The word as JSON."""
    if word in ("true", "false"):
        return word
    if re.fullmatch(r"[+-]?\d+", word):
        return str(int(word))
    above, slash, below = word.partition("/")
    return json.dumps(float(above) / float(below) if slash else float(word))


def _same(given: Any, right: Any) -> bool:
    if isinstance(given, list) and isinstance(right, list):
        return len(given) == len(right) and all(map(_same, given, right))
    if isinstance(right, float) and isinstance(given, int | float):
        if math.isnan(right):
            return given != given
        if not math.isfinite(right):
            return given == right
        tolerance = min(_FLOAT_TOLERANCE, abs(right) / 20)
        return right - tolerance <= given <= right + tolerance
    return bool(given == right)
