"""The words of the site's own scripts, and those of the cards that differ here."""

from tensor_tutor.lessons.pages import records
from tensor_tutor.lessons.talks.words import for_presenter
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual.card_words import card_words


def for_pages() -> dict[str, str]:
    return card_words() | _own()


def for_talks() -> dict[str, str]:
    unrun = _("This code came from a link. It waits until you run it.")
    saved = _("The file is in your downloads. You can close this tab.")
    return for_presenter() | _own() | {"unrun": unrun, "saved": saved}


def _own() -> dict[str, str]:
    return {
        "downloading": _("Loading Python… {percent}%"),
        "starting": _("Starting Python…"),
        "unreachable": _(
            "Python could not be started. Check the connection, and that the browser is up to date."
        ),
        "notStored": _("This browser stores nothing for this page, so your work ends with it."),
        "storageFull": _("The browser could not store this. Its storage may be full."),
        "kept": _(records.KEPT),
        "import": _("Import"),
        "importPromise": _(records.IMPORT_PROMISE),
        "progressFile": _("Progress file"),
        "eraseWarning": _(records.ERASE_WARNING),
        "erase": _("Erase my progress"),
    }
