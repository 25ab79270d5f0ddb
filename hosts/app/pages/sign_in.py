"""What the student's page and the teacher's share: who is there, and the way in and out."""

from html import escape
from typing import Literal

import streamlit as st

from tensor_tutor.hosts.app.pages.parts import notice, prose
from tensor_tutor.hosts.app.server.homework import person_in
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.tutor.homework.access import Person
from tensor_tutor.tutor.homework.hand_in import HandIn
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.visual import markup

_PROBLEMS = {
    "wrong": N_("That is not a code for this assignment. Check it, and try again."),
    "wait": N_("There have been too many wrong codes from your network. Wait ten minutes."),
}


def hand_in() -> HandIn:
    homework = current_site().homework
    assert homework is not None, "these pages exist only while an assignment is served"
    return homework


def signed_in() -> Person | None:
    """Asked of the database at every action, so that signing out ends open tabs too."""
    return person_in(hand_in(), st.context.cookies)


def show_sign_in(page: Literal["homework", "teacher"]) -> None:
    """The form posts to a route, because only a response can set a private cookie."""
    heading, label = _("Homework"), _("Your access code")
    lede = _("Enter the code that your teacher gave you. It is yours alone: do not share it.")
    if page == "teacher":
        heading, label = _("Teacher"), _("The teacher's secret")
        lede = _("Enter the teacher's secret. Unless you set one, it is printed in the terminal.")
    with st.container(key="card-sign-in"):
        prose(
            f"{markup.eyebrow(heading)}<h2>{escape(hand_in().assignment.title)}</h2>"
            f'<div class="page-small">{markup.sentences(lede)}</div>'
            '<form class="page-form" method="post" action="homework/sign-in">'
            f'<input type="hidden" name="page" value="{page}">'
            f'<input name="code" type="{"password" if page == "teacher" else "text"}" required '
            f'autocomplete="off" spellcheck="false" maxlength="200" aria-label="{escape(label)}" '
            f'placeholder="{escape(label)}"><button>{escape(_("Sign in"))}</button></form>'
        )
        if problem := _PROBLEMS.get(st.query_params.get("problem", "")):
            notice("wrong", _("Not signed in"), markup.sentences(_(problem)))


def masthead(heading: str, who: str) -> str:
    return (
        f'<div class="page-masthead">{markup.eyebrow(heading)}'
        f'<form method="post" action="homework/sign-out">{escape(who)} '
        f"<button>{escape(_('Sign out'))}</button></form></div>"
        f"<h1>{escape(hand_in().assignment.title)}</h1>"
    )
