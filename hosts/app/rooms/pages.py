"""The pages that a phone gets, and the one that says why a deck cannot be presented."""

from html import escape

from tensor_tutor.hosts.app.addresses import prefix
from tensor_tutor.lessons.talks import words
from tensor_tutor.lessons.talks.pages import data_element, html_page
from tensor_tutor.tutor.i18n import _


def phone_page(code: str) -> str:
    data = data_element({"code": code, "words": words.for_phones()})
    script = f'<script type="module" src="{prefix()}/room/files/phone/phone.js"></script>'
    return _plain_page(_("Room {code}").format(code=code), data + script)


def join_page(problem: str = "") -> str:
    title = _("Join the room")
    form = (
        f'<main><h1>{escape(title)}</h1><form action="{prefix()}/room" class="typed">'
        '<input name="code" '
        f'inputmode="numeric" autocomplete="off" required autofocus '
        f'aria-label="{escape(_("The code on the screen"))}" '
        f'placeholder="{escape(_("The code on the screen"))}">'
        f"<button>{escape(_('Join'))}</button></form>"
        f'<p class="problem" role="alert">{escape(problem)}</p></main>'
    )
    return _plain_page(title, form)


def problem_page(problem: str) -> str:
    title = _("This cannot be presented")
    back = f'<a href="{prefix()}/">{escape(_("All lessons"))}</a>'
    return _plain_page(
        title, f"<main><h1>{escape(title)}</h1><p>{escape(problem)}</p>{back}</main>"
    )


def _plain_page(title: str, body: str) -> str:
    return html_page(
        title, f'<link rel="stylesheet" href="{prefix()}/room/files/phone/phone.css">', body
    )
