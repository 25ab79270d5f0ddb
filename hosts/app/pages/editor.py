"""A code editor that keeps its learner's draft. static/editor.js is its other half."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st
from msgspec.structs import asdict

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import STATIC, notice
from tensor_tutor.hosts.app.server.site import DRAFT_BYTES, current_site
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.store import StoreError
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup

_mount = st.components.v2.component(
    "tensor_tutor_editor",
    js=(STATIC / "editor.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


@dataclass
class _Memory:
    revision: int = 0
    """The browser's text gives way to the server's only when this changes."""
    presses: int = 0
    pressed: str | None = None
    unsaved: str | None = None
    """Text that the store would not take. It can still be run."""
    why_unsaved: str = ""


class Editor:
    """The editor at `place`. Its text lives in the store, where the browser saves it."""

    def __init__(self, place: str, initial: str, *, learner: str | None = None) -> None:
        self.place = place
        self._learner = learner or visitor.learner()
        self._initial = initial
        self._stored: str | None = None
        self._key = f"editor-{place}"
        self._memory: _Memory = st.session_state.setdefault(f"{self._key}:memory", _Memory())

    @property
    def text(self) -> str:
        if self._memory.unsaved is not None:
            return self._memory.unsaved
        if self._stored is None:
            draft = current_site().store.draft(self._learner, self.place)
            self._stored = self._initial if draft is None else draft
        return self._stored

    def replace(self, text: str) -> None:
        """Put other text in the editor. The learner can undo that."""
        self._save(text)
        self._memory.revision += 1

    def press(self, button: str) -> None:
        self._memory.pressed = button
        self._memory.presses += 1

    def take_press(self) -> str | None:
        """The button that was just pressed, once."""
        pressed, self._memory.pressed = self._memory.pressed, None
        return pressed

    def show(
        self, buttons: Mapping[str, str], *, lines: int = 4, trace: Trace | None = None
    ) -> None:
        """Draw it, with labels by button name; Ctrl+Enter presses the first.

        The editor marks the running expression of a stage that plays `trace` in its workbench.
        """
        data = {
            "place": self.place,
            "text": self.text,
            "revision": self._memory.revision,
            "presses": self._memory.presses,
            "buttons": list(buttons.items()),
            "lines": lines,
            "limit": DRAFT_BYTES,
            "traced": trace.source if trace else None,
            "spans": [asdict(step.span) for step in trace.steps] if trace else [],
            "errorLine": trace.error.line if trace and trace.error else None,
            "words": {
                "label": _("Python code. Tab indents; Escape and then Tab leaves the editor."),
                "undo": _("Undo"),
                "tooLong": _("This is over the limit of 200 KB, so it is not saved or run."),
                "unsaved": _("Not saved: the server cannot be reached, or cannot store it."),
            },
        }
        _mount(key=self._key, data=data, on_press_change=self._on_press)
        if reason := self._memory.why_unsaved:
            advice = _("Keep a copy of your code until this is mended.")
            notice("warning", _("Not saved"), markup.sentences(f"{reason} {advice}"))

    @contextmanager
    def saving(self) -> Iterator[None]:
        """For a write that the page can do without. A failure is shown under the editor."""
        try:
            with using_language(visitor.language()):
                yield
        except StoreError as error:
            self._memory.why_unsaved = str(error)

    def _on_press(self) -> None:
        press: Any = st.session_state[self._key].get("press")
        if press:
            # A browser's text may hold half of a surrogate pair, which UTF-8 cannot.
            self._save(str(press["text"]).encode(errors="replace").decode())
            self.press(str(press["button"]))

    def _save(self, text: str) -> None:
        self._stored = self._memory.unsaved = text
        with self.saving():
            current_site().store.save_draft(self._learner, self.place, text)
            self._memory.unsaved, self._memory.why_unsaved = None, ""
