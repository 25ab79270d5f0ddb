"""Tensors at rest, outside any step: an answer beside the expected one, or cells to pick from."""

from collections.abc import Sequence

from msgspec.structs import replace

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import StorageState, TensorState
from tensor_tutor.tutor.trace.tolerance import are_close

from .grid import Grid, draw_tensor
from .memory import values_of
from .model import Scene, StorageSlot, TextRun
from .sketch import Sketch
from .strip import draw_storage
from .text import BODY, TITLE, short_name
from .tones import Tones

_MOST_PATTERN_VALUES = 4


def comparison(
    inputs: Sequence[TensorState],
    yours: Sequence[TensorState] | str,
    expected: Sequence[TensorState] | str,
    storages: Sequence[StorageState],
    about_input: str | None = None,
    shows: str = "",
) -> Scene:
    """A result that is no tensor comes as a line of text; one that is empty is left out.

    With `about_input`, the results are that input after the call, and so in no new storage.
    `shows` names results of any other kind, such as `x.grad`.
    """
    remark = _("{name} afterwards").format(name=short_name(about_input)) if about_input else shows
    tones = Tones()
    for tensor in inputs:
        tones.adopt(tensor, tensor)
    results = [each for side in (expected, yours) if not isinstance(side, str) for each in side]
    _colour_by_value(tones, inputs, results)
    sketch = Sketch(tones)
    drawn = [draw_tensor(sketch, tensor, storages) for tensor in inputs]
    mine = _result(sketch, _("yours"), yours, storages, remark)
    wanted = _result(sketch, _("expected"), expected, storages, remark)
    if inputs and mine and wanted:
        # On a line of their own, the two results stay side by side however many inputs there are.
        sketch.middle.append(sketch.tensors[len(inputs) :])
        del sketch.tensors[len(inputs) :]
    for answer, truth in zip(mine, wanted, strict=False):
        _mark_differences(sketch, answer, truth)
    drawn += mine + wanted
    given = {tensor.storage for tensor in inputs}
    # Where all is contiguous and nothing is shared, the strips would only say the values again.
    layouts_matter = any(not each.contiguous or each.offset for each in (*inputs, *results))
    if layouts_matter or not results or any(each.storage in given for each in results):
        for storage in storages:
            over = [grid for grid in drawn if grid.tensor.storage == storage.id]
            if over:
                slots = [over[-1].tensor.slot(index) for index in over[-1].cells]
                draw_storage(
                    sketch, storage, slots, new=storage.id not in given and not about_input
                )
    return sketch.finish("comparison")


def _colour_by_value(
    tones: Tones, inputs: Sequence[TensorState], results: Sequence[TensorState]
) -> None:
    """Equal values get equal colours, so that a pattern shows, and so does a slip in one."""
    given = {tensor.storage for tensor in inputs}
    made = _slots([tensor for tensor in results if tensor.storage not in given])
    values = list(dict.fromkeys(made.values()))
    colours = {value: tones.of(place) for place, value in _slots(inputs).items()}
    if not all(value in colours for value in values):
        is_pattern = len(values) <= _MOST_PATTERN_VALUES
        colours = {value: tones.spare(count * is_pattern) for count, value in enumerate(values)}
    for place, value in made.items():
        tones.paint(place, colours[value])


def _slots(tensors: Sequence[TensorState]) -> dict[StorageSlot, str]:
    """Values are compared as text, in which `True` is not 1."""
    return {
        (tensor.storage, tensor.slot(index)): repr(value)
        for tensor in tensors
        for index, value in values_of(tensor).items()
    }


def _result(
    sketch: Sketch,
    name: str,
    result: Sequence[TensorState] | str,
    storages: Sequence[StorageState],
    remark: str,
) -> list[Grid]:
    if isinstance(result, str):
        if result:
            _plain_result(sketch, name, result)
        return []
    grids = []
    for number, tensor in enumerate(result):
        sketch.tones.adopt(tensor)
        label = f"{name}[{number}]" if len(result) > 1 else name
        named = replace(tensor, label=label)
        grids.append(draw_tensor(sketch, named, storages, remark=remark))
    return grids


def _plain_result(sketch: Sketch, name: str, text: str) -> None:
    piece = sketch.note(sketch.tensors)
    sketch.write(piece, [TextRun(name, "strong")], TITLE)
    sketch.write(piece, [TextRun(short_name(text, 40))], BODY)
    sketch.sentences.append(f"{name}: {text}.")


def _mark_differences(sketch: Sketch, answer: Grid, truth: Grid) -> None:
    if answer.tensor.shape == truth.tensor.shape:
        for index, cell in answer.cells.items():
            if not _alike(answer.values.get(index), truth.values.get(index), truth.tensor.dtype):
                sketch.cells[cell].look = "marked"
                sketch.cells[truth.cells[index]].look = "marked"


def _alike(one: object, other: object, dtype: str) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return are_close(one, other, dtype)
    return one == other
