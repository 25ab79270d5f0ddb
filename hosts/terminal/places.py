"""Names the lines of a run as the person knows them: by their own files and cells."""

import re
from typing import TYPE_CHECKING

from tensor_tutor.tutor.i18n import _

if TYPE_CHECKING:
    from tensor_tutor.tutor.trace.model import Trace

_IN_PYTHONS_WORDS = r'File "<program>", line (\d+)|<program>:(\d+)'
_IN_OUR_WORDS = r"`[^`]*`|\b[Ll]ine (\d+)|第 ?(\d+) ?行"


class Places:
    """A trace counts its lines through all of its parts. Only its source and parts are read."""

    def __init__(self, file: str, trace: "Trace") -> None:
        self._file = file
        self._trace = trace

    def name(self, line: int | None) -> str:
        """Such as `model.py:12`."""
        if line is None:
            return self._file
        part = self._trace.locate(line)
        if part.cell:
            return _("{place} (cell {cell})").format(place=f"{self._file}:{line}", cell=part.cell)
        return f"{part.file or self._file}:{part.own_line(line)}"

    def fields(self, line: int | None) -> dict[str, object]:
        """For JSON. Only a notebook has a `cell`, and only an imported module a `file`."""
        if line is None:
            return {"line": None}
        part = self._trace.locate(line)
        more = {"cell": part.cell, "file": part.file}
        return {"line": part.own_line(line)} | {key: value for key, value in more.items() if value}

    def in_output(self, text: str) -> str:
        """With real places in Python's warnings and tracebacks."""

        def real(found: re.Match[str]) -> str:
            line = int(found[1] or found[2])
            part = self._trace.locate(line)
            form = 'File "{}", line {}' if found[1] else "{}:{}"
            return form.format(part.file or self._file, part.own_line(line))

        return re.sub(_IN_PYTHONS_WORDS, real, text)

    def in_note(self, text: str) -> str:
        """With the file's name wherever a note speaks of a line of an imported module."""

        def real(found: re.Match[str]) -> str:
            line = int(found[1] or found[2] or 0)
            return self.name(line) if self._trace.locate(line).file else found[0]

        return re.sub(_IN_OUR_WORDS, real, text) if self._trace.parts else text
