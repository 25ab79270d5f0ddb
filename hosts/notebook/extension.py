"""`%load_ext tensor_tutor`: the magics, and explanations under the errors of any cell.

`%%tutor` does not run its cell. It becomes a comment, and IPython runs the cell as it runs any
other, between our two hooks. So `await`, the last value and the traceback are IPython's own.
"""

import re
import sys
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from tensor_tutor.hosts.notebook import kernel
from tensor_tutor.tutor.engine._limits import Refusal
from tensor_tutor.tutor.i18n import _, languages, set_default_language
from tensor_tutor.tutor.runner.messages import INSTALL_TORCH

if TYPE_CHECKING:
    from tensor_tutor.hosts.notebook.recording import Recording

_MAGIC = re.compile(r"%%tutor[ \t]*(#.*)?\r?$", re.MULTILINE)
_SHORTENED = (Exception, Refusal)
_HIDDEN_FOLDERS = tuple(
    str(Path(__file__).parents[2] / "tutor" / name) for name in ("engine", "trace")
)


class _Tutor:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.explains = True
        self._cells: list[tuple[object, Recording]] = []
        """Each `%%tutor` cell that is running: IPython's description of it, and its recording."""

    def transform(self, lines: list[str]) -> list[str]:
        if not (lines and _MAGIC.match(lines[0])):
            return lines
        # Another cell magic has to be on the first line.
        return lines[1:] if "".join(lines[1:2]).startswith("%%") else ["# %%tutor\n", *lines[1:]]

    def before(self, info: Any) -> None:
        if _MAGIC.match(info.raw_cell.lstrip()):
            from tensor_tutor.hosts.notebook.recording import Recording

            self._cells.append((info, Recording(None, self.shell.transform_cell(info.raw_cell))))

    def after(self, result: Any) -> None:
        error = result and (result.error_in_exec or result.error_before_exec)
        # There is no result if an interrupt came while IPython's own code was running.
        if self._cells and (result is None or result.info is self._cells[-1][0]):
            self._draw(self._cells.pop()[1], error)
        elif error is not None and self.explains and "torch" in sys.modules:
            from tensor_tutor.hosts.notebook.failures import explain

            explain(error)
        kernel.explained.clear()
        if isinstance(error, Refusal):
            print(_("To add PyTorch, run: {install}").format(install=f"%{INSTALL_TORCH}"))
            print(_("Then restart the kernel."))
        # A refusal that was remembered would keep tensors alive.
        Refusal.raised.clear()

    def _draw(self, recording: "Recording", error: BaseException | None) -> None:
        trace = recording.stop(self.shell.user_ns, error)
        from tensor_tutor.hosts.notebook.failures import fixes_for
        from tensor_tutor.hosts.notebook.runs import RecordedRun

        run = RecordedRun()
        run._describe(trace, fixes_for(error))
        run._show()

    def magic(self, line: str, cell: str | None = None) -> None:
        """Tensor Tutor.

        %%tutor               run this cell, and draw what its tensors do
        %tutor off, on        stop or start explaining the errors of other cells
        %tutor lesson [NAME]  show a lesson, or list them
        %tutor language zh    en or zh
        """
        from IPython.core.error import UsageError

        match line.partition("#")[0].split(), cell:
            case [], str():
                # Only a call from code comes this way, such as another cell magic's.
                self.shell.run_cell(f"%%tutor\n{cell}").raise_error()
            case ["on" | "off" as choice], None:
                self.explains = choice == "on"
            case ["language", language], None if language in languages():
                set_default_language(language)
            case ["lesson"], None:
                print(_lessons())
            case ["lesson", name], None:
                from tensor_tutor.hosts.notebook.lesson import LessonPage

                if (lesson := kernel.course().lesson(name)) is None:
                    text = _("There is no lesson “{name}”. These are the lessons:")
                    raise UsageError(f"{text.format(name=name)}\n{_lessons()}")
                LessonPage(lesson)._show()
            case _:
                text = _(
                    "Put `%%tutor` alone on the first line of a cell. Or write `%tutor on`, "
                    "`%tutor off`, `%tutor lesson NAME`, `%tutor language en` or "
                    "`%tutor language zh`."
                )
                raise UsageError(text)


_loaded: dict[Any, _Tutor] = {}


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this for `%load_ext tensor_tutor`."""
    unload_ipython_extension(shell)
    tutor = _loaded[shell] = _Tutor(shell)
    shell.input_transformers_cleanup.append(tutor.transform)
    shell.events.register("pre_run_cell", tutor.before)
    shell.events.register("post_run_cell", tutor.after)
    shell.register_magic_function(tutor.magic, "line_cell", "tutor")
    if not shell.custom_exceptions:
        shell.set_custom_exc(_SHORTENED, _show_traceback)
    if kernel.is_on_engine():
        kernel.backend()
        print(_("PyTorch is not installed, so `import torch` gives Tensor Tutor's own engine."))


def unload_ipython_extension(shell: Any) -> None:
    """The engine stays, since variables may hold its tensors."""
    if tutor := _loaded.pop(shell, None):
        shell.input_transformers_cleanup.remove(tutor.transform)
        shell.events.unregister("pre_run_cell", tutor.before)
        shell.events.unregister("post_run_cell", tutor.after)
        if shell.custom_exceptions is _SHORTENED:
            shell.custom_exceptions = ()
        for magics in shell.magics_manager.magics.values():
            magics.pop("tutor", None)


def _show_traceback(
    shell: Any, kind: type, error: BaseException, entry: TracebackType | None, tb_offset: Any = None
) -> None:
    """Without the recorder's calls, or the engine's, which in PyTorch would be C++."""
    entries = []
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    for kept in reversed(entries):
        if not kept.tb_frame.f_code.co_filename.startswith(_HIDDEN_FOLDERS):
            entry = TracebackType(entry, kept.tb_frame, kept.tb_lasti, kept.tb_lineno)
    shell.showtraceback((kind, error, entry), tb_offset=tb_offset, running_compiled_code=True)


def _lessons() -> str:
    lessons = kernel.course().lessons
    width = max(len(lesson.id) for lesson in lessons)
    return "\n".join(f"{lesson.id:<{width}}  {lesson.text.title}" for lesson in lessons)
