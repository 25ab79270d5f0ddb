"""What goes under a cell, or is printed by a script."""

from tensor_tutor.hosts.notebook import kernel


class Output:
    """It has been shown by the time that it is returned. `str` gives its words."""

    _text = ""
    _html = ""
    _shown_in: int | None = None

    def __repr__(self) -> str:
        return self._text

    def _ipython_display_(self) -> None:
        # As the value of its cell, it would appear twice.
        if self._shown_in != _running_cell():
            self._show()

    def _show(self) -> None:
        self._shown_in = _running_cell()
        if not kernel.has_pages():
            print(self._text)
            return
        forms = {"text/plain": self._text, "text/html": self._html}
        kernel.shell().display_pub.publish(forms)


def _running_cell() -> int:
    return getattr(kernel.shell(), "execution_count", 0)
