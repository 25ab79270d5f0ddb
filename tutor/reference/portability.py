"""Holds the steps of a trace against a port's table."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.reference.ports import PORTS, STATUSES, support
from tensor_tutor.tutor.trace.model import Step, Trace

Kind = Literal["unsupported", "dtype", "caveat", "unlisted"]

# `F.unfold` and `linalg.norm` are not the methods of those names.
_OTHER_MODULES = ("F", "functional", "linalg", "special", "fft")
_MASKS = ("condition", "mask")


@dataclass(frozen=True)
class Finding:
    line: int
    op: str
    kind: Kind
    dtype: str | None
    text: str


@dataclass(frozen=True)
class Portability:
    target: str
    findings: tuple[Finding, ...]
    complete: bool
    """False if the program stopped early, or ran on past the last recorded step."""

    @property
    def problems(self) -> list[Finding]:
        return [each for each in self.findings if each.kind in ("unsupported", "dtype")]

    @property
    def remarks(self) -> list[Finding]:
        """All but the unlisted calls, which `small_print` gathers into one sentence."""
        return [each for each in self.findings if each.kind != "unlisted"]

    @property
    def headline(self) -> str:
        if self.problems:
            message = _("Calls that {port}'s table does not support: {count}")
        else:
            message = _("{port}'s table rules out none of the recorded calls")
        calls = {(each.line, each.op) for each in self.problems}
        return message.format(port=PORTS[self.target], count=len(calls))

    @property
    def small_print(self) -> list[str]:
        lines = []
        if unlisted := [f"`{each.op}`" for each in self.findings if each.kind == "unlisted"]:
            message = _("Unlisted, which does not mean unsupported: {names}.")
            lines.append(message.format(names=", ".join(dict.fromkeys(unlisted))))
        if not self.complete:
            lines.append(_("Only part of the program was recorded, so only that was checked."))
        scope = _(
            "The table is an undated snapshot, and covers Tensor methods: a function or an "
            "operator is judged by its method. Queries such as `shape` and `item` are not checked."
        )
        return [*lines, scope]


def check_portability(trace: Trace, target: str) -> Portability:
    lines = trace.source.split("\n")
    findings = (each for step in trace.steps for each in _judge(step, _name(step, lines), target))
    ended = trace.error is None or (trace.error.kind, trace.error.type) == ("exit", "Exit")
    return Portability(target, tuple(dict.fromkeys(findings)), ended and not trace.unrecorded)


def _judge(step: Step, name: str, target: str) -> Iterator[Finding]:
    row = support(name, target)

    def finding(kind: Kind, message: str, dtype: str | None = None, **fields: str) -> Finding:
        text = message.format(port=PORTS[target], name=name, dtype=dtype, **fields)
        return Finding(step.span.line, name, kind, dtype, text)

    if row.status == "unlisted":
        yield finding("unlisted", _("{port}'s table says nothing about `{name}`."))
        return
    if row.status == "no":
        yield finding("unsupported", _("{port}'s table marks `Tensor.{name}` as not supported."))
        return
    for dtype in _dtypes(step):
        if row.dtypes and dtype not in row.dtypes:
            message = _("{port}'s table gives `Tensor.{name}` for {dtypes}, but not for {dtype}.")
            yield finding("dtype", message, dtype, dtypes=", ".join(row.dtypes))
    early = _(STATUSES[row.status]) if row.status in ("beta", "demo") else ""
    if remark := row.limits or early:
        yield finding("caveat", _("{port} notes for `Tensor.{name}`: {remark}."), remark=remark)


def _dtypes(step: Step) -> list[str]:
    """Those of the tensors that hold a call's data, unlike its masks and indices."""
    if step.family not in ("elementwise", "matmul"):
        return [tensor.dtype for tensor in step.inputs[:1]]
    masks = [step.arguments.get(name) for name in _MASKS]
    return [t.dtype for place, t in enumerate(step.inputs) if {"tensor": place} not in masks]


def _name(step: Step, lines: list[str]) -> str:
    """The step's operation, with its module if that is not `torch` itself."""
    span = step.span
    code = lines[span.line - 1 : span.end_line] or [""]
    code[-1] = code[-1][: span.end_column]
    try:
        call = ast.parse("(" + "\n".join(code)[span.column :] + ")", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return step.op
    match call:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=owner) | ast.Attribute(attr=owner))):
            # A matrix may be called F too.
            is_module = owner in _OTHER_MODULES and all(t.label != owner for t in step.inputs)
            return f"{owner}.{step.op}" if is_module else step.op
    return step.op
