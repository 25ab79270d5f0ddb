"""Fills in the rows of a shape table."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from ..axes import Axes, axes_of
from ..explain.wanted import mismatch
from ..trace.model import Span, Step, Trace
from .model import Row, Table
from .remarks import arithmetic, step_problem
from .tree import Node, occurrences, tree_of, without_repeats

_SHORT_CODE = 24
_LONGEST_CODE = 44
_SHARING = ("view", "same", "write")


def table_of(trace: Trace) -> Table:
    return _Builder(trace).table() if trace.modules else Table()


class _Builder:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.axes = axes_of(trace)
        self.lines = trace.source.split("\n")
        self.rows: list[Row] = []
        self.places: dict[Node, int] = {}
        self.structures: set[Hashable] = set()

    def table(self) -> Table:
        roots = without_repeats(self.trace, tree_of(self.trace))
        for root in roots:
            self._add(root, None)
        row_of_step: list[int | None] = [None] * len(self.trace.steps)
        for root in roots:
            for node, shown in occurrences(root, root):
                if not self._is_inside_a_step(node):
                    for number in range(node.start, min(node.stop, len(row_of_step))):
                        row_of_step[number] = self.places[shown]
        outermost = [row for row in self.rows if row.parent is None]
        parameters = sum(row.parameters - row.reused for row in outermost)
        return Table(tuple(self.rows), tuple(row_of_step), parameters, self._one_pass(roots))

    def _add(self, node: Node, parent: int | None) -> None:
        place = self.places[node] = len(self.rows)
        row = self._operation(node) if node.call is None else self._layer(node, node.call)
        depth = 0 if parent is None else self.rows[parent].depth + 1
        row = replace(row, parent=parent, depth=depth, calls=self._count(node, parent))
        if node.parts and not row.failed:
            structure = self._structure(node, sizes=parent is not None)
            row = replace(row, echo=structure in self.structures)
            self.structures.add(structure)
        self.rows.append(row)
        for part in node.parts:
            self._add(part, place)

    def _structure(self, node: Node, *, sizes: bool) -> Hashable:
        """Equal for a model called on another batch, and for blocks that differ only in weights."""
        if node.call is None:
            step = self.trace.steps[node.start]
            return step.span, step.op
        call = self.trace.modules[node.call]
        shapes = tuple(each.shape for each in (*call.inputs, *call.outputs) if sizes)
        parts = tuple(self._structure(part, sizes=sizes) for part in node.parts)
        return call.layer.type, call.layer.parameters, shapes, parts

    def _count(self, node: Node, parent: int | None) -> int | None:
        stop = len(self.trace.steps) if parent is None else self.rows[parent].stop
        if node.repeats and (self.trace.unrecorded or self._has_fold(node.start, stop)):
            return None
        return 1 + len(node.repeats)

    def _has_fold(self, start: int, stop: int) -> bool:
        return any(step.folded for step in self.trace.steps[start + 1 : stop])

    def _is_inside_a_step(self, node: Node) -> bool:
        """True of the parts of a built-in layer, such as a `TransformerEncoderLayer`'s."""
        steps = self.trace.steps[node.start : node.stop]
        return node.call is not None and bool(steps) and node.call not in steps[0].modules

    def _own_step(self, node: Node) -> Step | None:
        steps = self.trace.steps[node.start : node.stop]
        if node.call is None or (len(steps) == 1 and steps[0].modules[-1:] == (node.call,)):
            return steps[0]
        return None

    def _memory(self, node: Node) -> tuple[int, str]:
        """The bytes of a node's outputs, and why they are none if it shares them."""
        step = self._own_step(node)
        if step and step.effect in _SHARING:
            return 0, step.effect
        if node.call is None:
            return _bytes_made(self.trace.steps[node.start]), ""
        call = self.trace.modules[node.call]
        given = {each.id for each in call.inputs}
        made = {each.id: each.nbytes for each in call.outputs if each.id not in given}
        return sum(made.values()), "same" if call.outputs and not made else ""

    def _layer(self, node: Node, place: int) -> Row:
        call, axes = self.trace.modules[place], self.axes.modules[place]
        step = self._own_step(node)
        nbytes, sharing = self._memory(node)
        row = replace(
            _plain(node, call.layer.name, call.span, axes.inputs, axes.outputs),
            type=call.layer.type,
            parameters=call.layer.parameters,
            reused=call.reused,
            registered=call.layer.registered,
            nbytes=nbytes,
            sharing=sharing,
            arithmetic=arithmetic(step) if step else "",
            failed=call.failed,
        )
        if not call.failed or any(self._failed(part) for part in node.parts[-1:]):
            return row
        if found := mismatch(call.layer, call.inputs):
            return replace(
                row, problem=str(found), wrong=tuple((found.input, d) for d in found.dims)
            )
        last = self.trace.steps[max(node.start, node.stop - 1) : node.stop]
        if step and step.error:
            return replace(row, problem=step_problem(step, self.axes.steps[node.start])[0])
        error = (last[0].error if last else None) or next(iter(self.trace.failures), None)
        return replace(row, problem=error.type if error else "")

    def _failed(self, node: Node) -> bool:
        if node.call is None:
            return self.trace.steps[node.start].error is not None
        return self.trace.modules[node.call].failed

    def _operation(self, node: Node) -> Row:
        step, axes = self.trace.steps[node.start], self.axes.steps[node.start]
        nbytes, sharing = self._memory(node)
        problem, wrong = step_problem(step, axes) if step.error else ("", ())
        return replace(
            _plain(node, self._code(node.start), step.span, axes.inputs, axes.outputs),
            nbytes=nbytes,
            sharing=sharing,
            arithmetic=arithmetic(step),
            failed=step.error is not None,
            problem=problem,
            wrong=wrong,
        )

    def _code(self, number: int) -> str:
        """A step's code, with `…` for what the rows just above it have shown."""
        span = self.trace.steps[number].span
        text = self._text(span)
        for earlier in reversed(self.trace.steps[:number]):
            if len(text) <= _SHORT_CODE:
                break
            is_shown = earlier.outputs and earlier.effect not in ("create", "same")
            # A module of the learner's has no step, but its steps know where it was called.
            calls = [self.trace.modules[place].span for place in earlier.modules]
            for part in (*calls, *([earlier.span] if is_shown else [])):
                if part != span and _holds(span, part):
                    text = text.replace(f"({self._text(part)}).", "….", 1)
                    text = text.replace(self._text(part), "…", 1)
        text = text[1:] if text.startswith("….") else text
        return text if len(text) <= _LONGEST_CODE else text[: _LONGEST_CODE - 1] + "…"

    def _text(self, span: Span) -> str:
        lines = self.lines[span.line - 1 : span.end_line]
        lines[-1] = lines[-1][: span.end_column]
        lines[0] = lines[0][span.column :]
        return " ".join(" ".join(lines).split())

    def _one_pass(self, roots: list[Node]) -> int | None:
        """A model's later calls, on other batches, are other passes."""
        total = 0
        seen: set[Hashable] = set()
        for root in roots:
            call = None if root.call is None else self.trace.modules[root.call]
            span = call.span if call else self.trace.steps[root.start].span
            what = call.layer.name if call and root.parts else (span, call and call.layer.name)
            if what not in seen or root.is_new:
                if self._has_fold(root.start, root.stop):
                    return None
                total += sum(self._memory(leaf)[0] for leaf in _leaves(root))
            seen.add(what)
        return total


def _plain(
    node: Node, name: str, span: Span, inputs: tuple[Axes, ...], outputs: tuple[Axes, ...]
) -> Row:
    return Row(
        name=name,
        type=None,
        parent=None,
        depth=0,
        line=span.line,
        start=node.start,
        stop=node.stop,
        inputs=inputs,
        outputs=outputs,
    )


def _leaves(node: Node) -> Iterator[Node]:
    if not node.parts:
        yield node
    for part in node.parts:
        for each in (part, *part.repeats):
            yield from _leaves(each)


def _holds(outer: Span, inner: Span) -> bool:
    starts_inside = (outer.line, outer.column) <= (inner.line, inner.column)
    return starts_inside and (inner.end_line, inner.end_column) <= (
        outer.end_line,
        outer.end_column,
    )


def _bytes_made(step: Step) -> int:
    made = {each.storage for each in step.outputs} - {each.storage for each in step.inputs}
    return sum(storage.nbytes for storage in step.storages if storage.id in made)
