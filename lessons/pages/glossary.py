"""The glossary's page: an index, and then the terms lesson by lesson. glossary.css styles it."""

import re
from collections.abc import Callable, Mapping
from html import escape

from tensor_tutor.lessons.catalog import Course
from tensor_tutor.lessons.glossary import Term, load_terms
from tensor_tutor.lessons.pages.parts import Link, heading
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, current_language
from tensor_tutor.visual import markup


def link(course: Course) -> Link:
    """A teacher's lesson keeps the address if it has it. No lesson's id has an underscore."""
    return Link("course_glossary" if course.lesson("glossary") else "glossary", _("Glossary"))


def lede() -> str:
    return _("The course's words, with the names that PyTorch's own documentation uses.")


def parts(course: Course, address_of: Callable[[str], str]) -> list[str]:
    """HTML. `address_of` gives the address of a lesson's page."""
    untaught = dict(load_terms())
    sections = []
    for number, lesson in enumerate(course.lessons, start=1):
        if terms := untaught.pop(lesson.id, None):
            label = f"<span>{number}</span> {escape(lesson.text.title)}"
            sections.append(
                _section(f'<a href="{escape(address_of(lesson.id))}">{label}</a>', terms)
            )
    if untaught:
        rest = [term for terms in untaught.values() for term in terms]
        sections.append(_section(escape(_("More terms")), rest))
    return [
        heading(_("Glossary"), lede()),
        markup.prose(_index() + "".join(sections), "page-glossary"),
    ]


def _index() -> str:
    """By English name in every language, since that is what a reader meets elsewhere."""
    terms = (term for terms in load_terms().values() for term in terms)
    names = [(name, term) for term in terms for name in _english_names(term)]
    links = "".join(
        f'<a href="#{_anchor(term)}">{escape(name)}</a>'
        for name, term in sorted(names, key=lambda pair: pair[0].lower())
    )
    title = escape(_("English terms from A to Z"))
    return f'<details><summary>{title}</summary><div lang="en">{links}</div></details>'


def _section(title: str, terms: list[Term]) -> str:
    return f"<section><h2>{title}</h2><dl>{''.join(map(_entry, terms))}</dl></section>"


def _entry(term: Term) -> str:
    name = _translated(term.name)
    others = ", ".join(other for other in _english_names(term) if other != name)
    beside = f' <small lang="en">{escape(others)}</small>' if others else ""
    meaning = markup.inline_markdown(_translated(term.meaning))
    return f'<div id="{_anchor(term)}"><dt>{escape(name)}{beside}</dt><dd>{meaning}</dd></div>'


def _english_names(term: Term) -> list[str]:
    return [term.name[SOURCE_LANGUAGE], *term.also]


def _anchor(term: Term) -> str:
    return "term-" + re.sub(r"\W+", "-", term.name[SOURCE_LANGUAGE].lower())


def _translated(text: Mapping[str, str]) -> str:
    return text.get(current_language(), text[SOURCE_LANGUAGE])
