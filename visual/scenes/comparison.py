"""Tensors at rest, outside any step: an answer beside the expected one, or cells to pick from."""

from collections.abc import Sequence

from tutor.i18n import _
from tutor.trace.model import StorageState, TensorState

from .grid import Grid, draw_tensor
from .model import Run, Scene
from .sketch import Sketch
from .strip import draw_storage
from .text import BODY, TITLE, short_name
from .tones import Tones


def lone_tensor(tensor: TensorState) -> Scene:
    tones = Tones()
    tones.adopt(tensor)
    sketch = Sketch(tones)
    draw_tensor(sketch, tensor, ())
    return sketch.finish("tensor")


def comparison(
    inputs: Sequence[TensorState],
    yours: Sequence[TensorState] | str,
    expected: Sequence[TensorState] | str,
    storages: Sequence[StorageState],
) -> Scene:
    """A result that is no tensor comes as a line of text; one that is empty is left out."""
    tones = Tones()
    for tensor in inputs:
        tones.adopt(tensor, tensor)
    sketch = Sketch(tones)
    drawn = [draw_tensor(sketch, tensor, storages) for tensor in inputs]
    mine = _result(sketch, _("yours"), yours, storages)
    wanted = _result(sketch, _("expected"), expected, storages)
    for answer, truth in zip(mine, wanted, strict=False):
        _mark_differences(sketch, answer, truth)
    drawn += mine + wanted
    for storage in storages:
        over = [grid for grid in drawn if grid.tensor.storage == storage.id]
        if over:
            slots = [over[-1].tensor.slot(index) for index in over[-1].cells]
            is_new = all(tensor.storage != storage.id for tensor in inputs)
            draw_storage(sketch, storage, slots, new=is_new)
    return sketch.finish("comparison")


def _result(
    sketch: Sketch,
    name: str,
    result: Sequence[TensorState] | str,
    storages: Sequence[StorageState],
) -> list[Grid]:
    if isinstance(result, str):
        if result:
            _plain_result(sketch, name, result)
        return []
    grids = []
    for number, tensor in enumerate(result):
        sketch.tones.adopt(tensor)
        label = f"{name}[{number}]" if len(result) > 1 else name
        grids.append(draw_tensor(sketch, tensor.model_copy(update={"label": label}), storages))
    return grids


def _plain_result(sketch: Sketch, name: str, text: str) -> None:
    piece = sketch.note(sketch.tensors)
    sketch.write(piece, [Run(name, "strong")], TITLE)
    sketch.write(piece, [Run(short_name(text, 40))], BODY)
    sketch.sentences.append(f"{name}: {text}.")


def _mark_differences(sketch: Sketch, answer: Grid, truth: Grid) -> None:
    if answer.tensor.shape == truth.tensor.shape:
        for index, cell in answer.cells.items():
            if not _alike(answer.values.get(index), truth.values.get(index)):
                sketch.cells[cell].look = "marked"
                sketch.cells[truth.cells[index]].look = "marked"


def _alike(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) <= 1e-5 + 1.3e-6 * abs(other)
    return one == other
