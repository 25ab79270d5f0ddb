"""The frame and the small parts of a page that runs no script and fetches nothing."""

import re
from functools import cache
from html import escape
from pathlib import Path

from tensor_tutor.tutor.homework.grades import Mark, Outcome, number
from tensor_tutor.tutor.i18n import N_, _, current_language

GENERATOR = '<meta name="generator" content="Tensor Tutor">'

OUTCOMES: dict[Outcome, str] = {
    "passed": N_("Correct"),
    "failed": N_("Wrong"),
    "missing": N_("Not answered"),
    "review": N_("To be reviewed"),
}
_SIGNS: dict[Outcome, str] = {"passed": "✓", "failed": "✕", "missing": "–", "review": "?"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


@cache
def style_sheet() -> str:
    here = Path(__file__).parent
    sheets = (here / "homework.css", here.with_name("web") / "cards" / "authored.css")
    text = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return re.sub(r"\s+", " ", text)


def document(title: str, body: str) -> bytes:
    page = (
        f'<!doctype html><html lang="{current_language()}"><meta charset="utf-8">{GENERATOR}'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{style_sheet()}</style>"
        f'<body class="hw">{body}</body></html>\n'
    )
    return page.encode(errors="replace")


def masthead(eyebrow: str, title: str, beside: str = "") -> str:
    return (
        f'<header class="hw-head"><div><p class="hw-eyebrow">{escape(eyebrow)}</p>'
        f"<h1>{escape(title)}</h1></div>{beside}</header>"
    )


def pill(mark: Mark, *, brief: bool = False) -> str:
    """The outcome and the points; a sign stands beside the colour for those who cannot see it."""
    outcome, points = _(OUTCOMES[mark.outcome]), number(mark.points)
    text = f"{outcome} · {points}/{number(mark.item.points)}" if points else outcome
    shown = f"{_SIGNS[mark.outcome]} {points if brief else text}"
    return f'<span class="hw-pill hw-{mark.outcome}" title="{escape(text)}">{escape(shown)}</span>'
