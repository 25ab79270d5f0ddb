"""What goes under a cell, or is printed by a script."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tensor_tutor.hosts.notebook import kernel

Json = dict[str, Any]

Opening = Callable[[], Json | None]
"""Gives the `Content` that web/output.js describes; None if it is no longer kept."""


class Output:
    """It has been shown by the time that it is returned. `str` gives its words.

    In a notebook it is two outputs: a still, which is saved, and a widget, which hides the still
    for as long as a kernel answers it.
    """

    _text = ""
    _html = ""
    _opening: Opening | None = None
    _whole: Opening | None = None
    """Needs no kernel, if `_opening` does."""
    _respond: Callable[[Json], bytes] | None = None
    """Answers what its cards go on to ask."""
    _shown_in: object = None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that plays with no Python and no network."""
        from tensor_tutor.hosts.notebook.files import page

        opening = self._whole or self._opening
        content = (opening and opening()) or {"parts": [{"html": self._html}]}
        Path(path).write_bytes(page(Path(path).stem, content).encode("utf-8", "replace"))

    def __repr__(self) -> str:
        return self._text

    def _ipython_display_(self) -> None:
        # As the value of its cell, it would appear twice.
        if self._shown_in != _running_cell():
            self._show()

    def _show(self) -> None:
        self._shown_in = _running_cell()
        if not self._text:
            return
        if not kernel.has_pages():
            print(self._text)
            return
        publish = kernel.shell().display_pub.publish
        if self._opening is None:
            publish({"text/plain": self._text, "text/html": self._html})
            return
        from tensor_tutor.hosts.notebook.widget import HIDE_DEAD_WIDGET, Widget

        key = f"tt-still-{secrets.token_hex(6)}"
        html = f'{HIDE_DEAD_WIDGET}<div class="tt-saved {key}">{self._html}</div>'
        publish({"text/plain": self._text, "text/html": html})
        publish(Widget(key, self._opening, self._respond).forms())


def _running_cell() -> object:
    return getattr(kernel.shell(), "execution_count", 0)
