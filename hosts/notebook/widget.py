"""The live half of an output. It has no state: its page asks the kernel for all that it shows."""

from collections.abc import Callable
from typing import Any

import anywidget
from msgspec.json import encode

from tensor_tutor.hosts.notebook import files
from tensor_tutor.visual.card_words import card_words
from tensor_tutor.visual.files import plotly_script
from tensor_tutor.visual.reel import Json

HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(.tt-saved)+.jp-OutputArea-child:not(:has(.tt-notebook))"
    "{display:none}</style>"
)
"""With no kernel, JupyterLab would put an error message under the still."""

_VIEW = "application/vnd.jupyter.widget-view+json"


class Widget(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = (files.WEB / "widget.js").read_text(encoding="utf-8")

    def __init__(
        self, key: str, opening: Callable[[], Json | None], respond: Callable[[Json], bytes] | None
    ) -> None:
        super().__init__()
        self._key, self._opening, self._respond = key, opening, respond
        self.on_msg(self._answer)

    def forms(self) -> Json:
        return {_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id}}

    def _answer(self, _widget: object, message: Any, _buffers: object) -> None:
        try:
            buffers = self._reply(message["request"])
        except Exception:
            # The page must not wait for ever.
            self.send({"id": message["id"]})
            raise
        self.send({"id": message["id"]}, buffers)

    def _reply(self, request: Json) -> list[bytes]:
        match request:
            case {"action": "open"}:
                content = self._opening()
                return [encode(content and content | {"still": self._key, "words": card_words()})]
            case {"action": "files"}:
                return [encode(files.bundle()), plotly_script()]
        return [self._respond(request)] if self._respond else []
