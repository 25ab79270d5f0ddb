"""The language of the terminal and the notebook: TENSOR_TUTOR_LANGUAGE, or else the system's."""

import os
import sys

from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, language_of, languages

_SETTING = "TENSOR_TUTOR_LANGUAGE"
_LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


def system_language() -> str:
    wanted = _chosen() or language_of(_system_locale())
    return wanted if wanted in languages() else SOURCE_LANGUAGE


def fault_in_setting() -> str | None:
    """A system's language may be any at all, but one that is asked for must exist."""
    if not _chosen() or _chosen() in languages():
        return None
    message = _("{name} must be one of {languages}, not “{value}”.")
    known = ", ".join(languages())
    return message.format(name=_SETTING, languages=known, value=os.environ[_SETTING])


def _chosen() -> str:
    return language_of(os.environ.get(_SETTING, ""))


def _system_locale() -> str:
    for name in _LOCALE_VARIABLES:
        if value := os.environ.get(name):
            return value
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
