"""Checks that a step agrees with itself, so that drawing it can index freely."""

from collections.abc import Sequence
from math import prod

from tensor_tutor.tutor.trace.model import ModuleCall, Span, Step, TensorState, Training
from tensor_tutor.tutor.trace.window import kept_indices

_MOST_DIMS = 64
_DEEPEST_ARGUMENT = 32


def is_within(span: Span, line_count: int) -> bool:
    return 1 <= span.line <= span.end_line <= line_count and min(span.column, span.end_column) >= 0


def is_consistent(step: Step, line_count: int) -> bool:
    storages = {storage.id for storage in step.storages}
    tensors = (*step.inputs, *step.outputs, *step.aliases)
    return (
        is_within(step.span, line_count)
        and all(_is_whole(tensor) and tensor.storage in storages for tensor in tensors)
        and all(write.storage in storages for write in step.writes)
        and all(0 <= place < len(step.graph) for node in step.graph for place in node.next)
        and _sources_exist(step)
        and _is_shallow(step.arguments, _DEEPEST_ARGUMENT)
        and (step.layer is None or _is_shallow(step.layer.settings, _DEEPEST_ARGUMENT))
    )


def are_consistent(calls: Sequence[ModuleCall], line_count: int) -> bool:
    return all(
        is_within(call.span, line_count)
        and (call.parent is None or 0 <= call.parent < place)
        and 0 <= call.start <= call.stop
        and _is_shallow(call.layer.settings, _DEEPEST_ARGUMENT)
        and all(
            len(each.shape) <= _MOST_DIMS and all(0 <= n < 2**63 for n in each.shape)
            for each in (*call.inputs, *call.outputs)
        )
        for place, call in enumerate(calls)
    )


def is_placed(training: Training, line_count: int) -> bool:
    spans = (
        span for lapse in training.lapses for span in (lapse.step, lapse.cause, lapse.backward)
    )
    return all(span is None or is_within(span, line_count) for span in spans)


def _is_shallow(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in items)


def _is_whole(tensor: TensorState) -> bool:
    return (
        len(tensor.shape) == len(tensor.strides) <= _MOST_DIMS
        and all(0 <= number < 2**63 for number in (*tensor.shape, *tensor.strides, tensor.offset))
        and len(tensor.values) == prod(map(len, kept_indices(tensor.shape)))
    )


def _sources_exist(step: Step) -> bool:
    if len(step.sources) > len(step.outputs):
        return False
    sizes = [tensor.numel for tensor in step.inputs]
    for table, output in zip(step.sources, step.outputs, strict=False):
        if table is None:
            continue
        pairs = (pair for sources in table for pair in sources)
        if len(table) != len(output.values) or not all(
            0 <= place < len(sizes) and 0 <= element < sizes[place] for place, element in pairs
        ):
            return False
    return True
