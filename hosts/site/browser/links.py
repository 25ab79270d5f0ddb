"""Addresses between pages, and the icons on links. All are relative, so any sub-path will do."""

from tensor_tutor.lessons.pages.parts import HOME
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, current_language

# Outlines on a square of 24.
_ICONS = {
    "back": "M19 12H5M11 6l-6 6 6 6",
    "onward": "M5 12h14M13 6l6 6-6 6",
    "down": "M7 10l5 5 5-5",
    "download": "M12 4v11M7.5 10.5 12 15l4.5-4.5M5 16v4h14v-4",
    "present": "M3 5h18v11H3zM12 16v4M8 20h8",
    "menu": "M4 7h16M4 12h16M4 17h16",
    "language": "M3 6h11M8.5 3.5V6M12 6c-1 4-4 7.5-8 9.5M5.5 9c1.5 3 3.5 5 6 6"
    "M13 21l4-10 4 10M14.4 17.7h5.2",
    "theme": "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
}


def folder_of(page: str, language: str) -> str:
    """From the site's root. English has the app's addresses, so the app's links work here."""
    prefix = "" if language == SOURCE_LANGUAGE else f"{language}/"
    return prefix if page == HOME else f"{prefix}{page}/"


def root_from(page: str) -> str:
    return "../" * folder_of(page, current_language()).count("/") or "./"


def address(here: str, page: str, language: str = "") -> str:
    return root_from(here) + folder_of(page, language or current_language())


def icon(name: str) -> str:
    path = f'<path d="{_ICONS[name]}"/>'
    return f'<svg class="page-icon" viewBox="0 0 24 24" aria-hidden="true">{path}</svg>'
