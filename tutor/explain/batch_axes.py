"""Which axes of a run hold its samples. Dim 0 alone is no proof: sequences often come first."""

import re
from collections.abc import Iterable

from ..axes import Axes, Axis, TraceAxes
from ..axes.model import Authority
from ..trace.model import Trace
from .clues import Clues

_BATCH = re.compile(r"bs?|bsz|(n_?|mini_?)?batch(_?(size|sz))?|(n|num)_samples|批量?(大小)?", re.I)
_WRITTEN_SHAPE = re.compile(r"#[^(\[（]*[(\[（]([^)\]）]+)[)\]）]")


def is_named_batch(axis: Axis) -> bool:
    """By the learner's own variables, patterns or annotations."""
    own = [axis.name or ""] if axis.authority >= Authority.PATTERN else []
    return any(_BATCH.fullmatch(name) for name in (*axis.aliases, *own))


class BatchAxes:
    def __init__(self, trace: Trace, axes: TraceAxes, clues: Clues) -> None:
        self._clues = clues
        self._loaded: set[Axis] = set()
        self._described: set[Axis] = set()
        self._implied: set[Axis] = set()
        self.pictures: set[Axis] = set()
        """What convolutions took as their batch. These may be the frames or tiles of one sample."""
        for call in trace.modules:
            if call.layer.settings.get("batch_first") is True and call.start < call.stop:
                given = axes.steps[call.start].inputs[:1] if trace.steps[call.start].layer else ()
                self._implied.update(x[0] for x in given if len(x) == 3)
        # A `collate_fn` may put the samples anywhere, as `pad_sequence` does.
        is_stacked = not clues.says(r"collate_fn|batch_size\s*=\s*None")
        for place, (step, found) in enumerate(zip(trace.steps, axes.steps, strict=True)):
            if step.error or not found.outputs:
                continue
            if step.op == "DataLoader" and is_stacked:
                self._loaded.update(x[0] for x in found.outputs if x and x[0].step == place)
            elif step.op in ("conv1d", "conv2d") and len(found.inputs[0]) == int(step.op[4]) + 2:
                self.pictures.add(found.inputs[0][0])
            function = clues.function(clues.node(step.span))
            if step.modules and trace.modules[step.modules[0]].start == place and function:
                given = axes.modules[step.modules[0]].inputs
                self._read_comment(getattr(function, "lineno", 0), given[:1])
            following = trace.steps[place + 1 : place + 2]
            if not (following and following[0].span.end_line == step.span.end_line):
                self._read_comment(step.span.end_line, found.outputs[:1], found.inputs)

    def dim(self, axes: Axes, *, stated: bool = False) -> int | None:
        """Where a tensor has its samples. If `stated`, what layers expect is not enough."""
        for is_batch in (
            self._loaded.__contains__,
            is_named_batch,
            self._described.__contains__,
            *(() if stated else (self._implied.__contains__, self.pictures.__contains__)),
        ):
            if dims := [dim for dim, axis in enumerate(axes) if is_batch(axis)]:
                return dims[0] if len(dims) == 1 else None
        return None

    def _read_comment(self, line: int, tensors: Iterable[Axes], given: Iterable[Axes] = ()) -> None:
        """Such as `# (batch, words)`. Once the batch is known, a comment is only a hope."""
        written = _WRITTEN_SHAPE.search(self._clues.line(line))
        if written is None or any(self.dim(axes) is not None for axes in given):
            return
        names = re.split(r"\s*[,，]\s*", written[1].strip())
        for axes in tensors:
            if len(axes) == len(names):
                pairs = zip(axes, names, strict=True)
                self._described.update(axis for axis, name in pairs if _BATCH.fullmatch(name))
