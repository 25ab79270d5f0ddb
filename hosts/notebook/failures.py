"""Explains an error that nobody recorded, and finds fixes for it, from the frames that it left."""

import ast
import copy
import dataclasses
import inspect
import re
from contextlib import suppress
from types import ModuleType, TracebackType
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from tensor_tutor.hosts.notebook import kernel, own_code
from tensor_tutor.hosts.notebook.literals import is_tensor
from tensor_tutor.hosts.notebook.outputs import Output
from tensor_tutor.hosts.notebook.recording import unrecorded
from tensor_tutor.hosts.notebook.remarks import fix_remark, remark
from tensor_tutor.hosts.notebook.stand_ins import StandIns
from tensor_tutor.tutor.explain import Fix, fixes, notes
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.trace import frames, labels, modules
from tensor_tutor.tutor.trace.errors import message_of
from tensor_tutor.tutor.trace.model import Failure, Span, Trace
from tensor_tutor.tutor.trace.syntax import Syntax

_OF_TENSORS = (RuntimeError, IndexError, ValueError, TypeError, AttributeError, AssertionError)
_LONGEST_MESSAGE = 4_000
_QUIETLY = "from tensor_tutor.tutor.engine._core import quiet\nwith quiet():\n"
_LINES_ABOVE = 2


class Explained(Output):
    def __init__(self, why: str, found: list[Fix]) -> None:
        remarks = [remark("wrong", "Tensor Tutor", why), *map(fix_remark, found)]
        self._text = "\n\n".join(each.text for each in remarks)
        self._html = "".join(each.saved for each in remarks)


def explain(error: BaseException) -> None:
    """Show the rule that it broke. If there is none to show, show nothing."""
    if id(error) in kernel.explained or (failed := _Failed.of(error)) is None:
        return
    rehearsal = failed.rehearse()
    trace = failed.alone() if rehearsal is None else _without_preamble(rehearsal)
    if why := [note.text for note in notes(trace) if note.severity == "error"]:
        Explained(failed.as_written(why[0]), failed.fixes(rehearsal))._show()


def fixes_for(error: BaseException | None) -> list[Fix]:
    """Each has got the failing expression past its error, on stand-ins."""
    failed = None if error is None else _Failed.of(error)
    return failed.fixes(failed.rehearse()) if failed else []


class _EngineOnly:
    """PyTorch's own names reach further than the engine's, which are all that was allowed for."""

    def run(self, source: str, **_options: object) -> Trace:
        return kernel.runner().run(source, backend="engine")


class _Failed:
    """The innermost expression of the person's own that an error came through."""

    def __init__(self, error: BaseException, entry: TracebackType) -> None:
        self._type, self._message = type(error).__name__, message_of(error, _LONGEST_MESSAGE)
        code = entry.tb_frame.f_code
        self._syntax = Syntax(own_code.text_of(code.co_filename))
        node = self._syntax.running(code, entry.tb_lasti)
        self._node = node and labels.marked_node(self._syntax, node)
        self._variables = frames.variables([entry.tb_frame])
        self._callee = entry.tb_next and entry.tb_next.tb_frame
        self._written: dict[str, str] = {}
        """The person's code for each name of ours."""

    @classmethod
    def of(cls, error: BaseException) -> "_Failed | None":
        """None unless the error has to do with tensors."""
        entry = frames.last_learner_entry(error, own_code.OWN_FILES)
        if entry is None or not isinstance(error, _OF_TENSORS):
            return None
        failed = cls(error, entry)
        return failed if failed._node and failed._touches_tensors() else None

    def _touches_tensors(self) -> bool:
        def is_torchs(value: Any, depth: int = 0) -> bool:
            if type(value) in (list, tuple, dict) and not depth:
                items = value.values() if type(value) is dict else value
                return any(is_torchs(item, 1) for item, _n in zip(items, range(64), strict=False))
            is_library = (
                isinstance(value, ModuleType) and value.__name__.partition(".")[0] == "torch"
            )
            return is_library or is_tensor(value) or modules.is_module(value)

        assert self._node is not None
        names = (node.id for node in ast.walk(self._node) if isinstance(node, ast.Name))
        return any(is_torchs(self._variables.get(name)) for name in names)

    def alone(self) -> Trace:
        """With no step, so that only the rules that need no more than the message apply."""
        assert self._node is not None
        span = Span(*self._syntax.place(self._node))
        failure = Failure(type=self._type, message=self._message, span=span)
        return Trace(source=self._syntax.source, backend="torch", error=failure)

    def rehearse(self) -> Trace | None:
        """The expression's run on stand-ins, if that ends in the same error."""
        node = self._node
        if not isinstance(node, ast.expr | ast.Assign | ast.AugAssign):
            return None
        text = self._syntax.text(node)
        text = ast.unparse(node) if "\n" in text else text
        trace = self._run(text, node.lineno, {})
        if trace is None and isinstance(node, ast.Call):
            # In `loss(model(x), y)` the model must not run again, but the loss has its result.
            call, given = copy.copy(node), {}
            call.args = list(node.args)
            for place, (code, value) in enumerate(zip(node.args, self._passed(), strict=False)):
                if not isinstance(code, ast.Name | ast.Constant | ast.Starred):
                    name = f"argument_{place}_"
                    call.args[place], given[name] = ast.Name(name), value
                    is_atom = isinstance(code, ast.Call | ast.Attribute | ast.Subscript)
                    self._written[name] = ("{}" if is_atom else "({})").format(ast.unparse(code))
            trace = self._run(ast.unparse(call), node.lineno, given) if given else None
        return trace

    def fixes(self, rehearsal: Trace | None) -> list[Fix]:
        found = fixes(rehearsal, cast(Runner, _EngineOnly())) if rehearsal else []
        return [
            dataclasses.replace(fix, text=self.as_written(fix.text), code=self.as_written(fix.code))
            for fix in found
            if fix.finishes and fix.line > _LINES_ABOVE
        ]

    def as_written(self, text: str) -> str:
        for name, code in self._written.items():
            text = text.replace(name, code)
        return text

    def _passed(self) -> list[object]:
        """The positional arguments of the failing call, if it went to a Python function."""
        if self._callee is None:
            return []
        own, code = frames.variables([self._callee]), self._callee.f_code
        passed = [own.get(name) for name in code.co_varnames[: code.co_argcount]]
        if code.co_flags & inspect.CO_VARARGS:
            passed += own.get(code.co_varnames[code.co_argcount + code.co_kwonlyargcount], ())
        # A layer is given itself first.
        return passed[1:] if passed and modules.is_module(passed[0]) else passed

    def _run(self, text: str, line: int, given: dict[str, object]) -> Trace | None:
        # Besides `NotLiteral`: after an error on a GPU, even reading a tensor may raise.
        with suppress(Exception):
            with unrecorded():
                made = StandIns(ast.parse(text), self._variables | given)
            # As text, the stand-ins are neither steps nor code that an explanation could cite.
            hidden = _QUIETLY + "".join(f"    {each}\n" for each in ["pass", *made.statements])
            device = "# simulate: cuda\n" if made.uses_gpu else "\n"
            preamble = device + "; ".join([*made.imports, f"exec({hidden!r})"])
            trace = _EngineOnly().run(preamble + "\n" * line + text)
            if self._is_like(trace.error):
                return trace
        return None

    def _is_like(self, failure: Failure | None) -> bool:
        """The wording differs a little between versions of PyTorch, but not the numbers."""
        if failure is None or failure.type != self._type or (failure.line or 0) <= _LINES_ABOVE:
            return False
        ours, theirs = (text.partition("\n")[0] for text in (failure.message, self._message))
        numbers = re.findall(r"\d+", ours)
        return ours == theirs or (bool(numbers) and numbers == re.findall(r"\d+", theirs))


def _without_preamble(rehearsal: Trace) -> Trace:
    """The expression is then on its own line of its cell. The imports go below it."""
    lines = rehearsal.source.split("\n")
    imports = lines[_LINES_ABOVE - 1].partition("; exec(")[0]
    moved: Trace = _moved_up(rehearsal)
    return replace(moved, source="\n".join([*lines[_LINES_ABOVE:], imports]))


def _moved_up(value: Any) -> Any:
    if isinstance(value, Span):
        return replace(
            value, line=value.line - _LINES_ABOVE, end_line=value.end_line - _LINES_ABOVE
        )
    if isinstance(value, Struct):
        fields = {name: _moved_up(getattr(value, name)) for name in value.__struct_fields__}
        return replace(value, **fields)
    return tuple(map(_moved_up, value)) if type(value) is tuple else value
