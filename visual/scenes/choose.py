"""Which picture a step gets."""

from collections.abc import Callable

from tensor_tutor.tutor.trace.model import Step

from .board import Board
from .model import Scene
from .pictures import (
    backward,
    broadcast,
    copy,
    create,
    join,
    layers,
    matmul,
    mismatch,
    pick,
    reduce,
    scatter,
    still,
    sweep,
    view,
    walk,
    write,
)
from .tones import Tones

PICTURES: dict[str, Callable[[Board], None]] = {
    "create": create.draw,
    "view": view.draw,
    "copy": copy.draw,
    "walk": walk.draw_contiguity,
    "failed-view": walk.draw_failed_view,
    "broadcast": broadcast.draw,
    "clash": broadcast.draw_clash,
    "reduce": reduce.draw,
    "sweep": sweep.draw,
    "write": write.draw,
    "pick": pick.draw,
    "scatter": scatter.draw,
    "join": join.draw,
    "matmul": matmul.draw,
    "mismatch": mismatch.draw,
    "backward": backward.draw,
    "still": still.draw,
    **layers.PICTURES,
}

_BY_FAMILY = {
    "view": "copy",
    "copy": "copy",
    "elementwise": "broadcast",
    "reduce": "reduce",
    "scan": "sweep",
    "sort": "sweep",
    "gather": "pick",
    "scatter": "scatter",
    "join": "join",
    "matmul": "matmul",
}


def scene_of(step: Step, tones: Tones) -> Scene:
    kind = kind_of(step)
    board = Board(step, tones)
    PICTURES[kind](board)
    return board.finish(kind)


def kind_of(step: Step) -> str:
    if step.error:
        return _kind_of_error(step, step.error.message)
    if step.graph:
        return "backward"
    if step.effect == "read":
        return "walk" if step.inputs and "memory_format" not in step.arguments else "still"
    if not step.outputs:
        return "still"
    if step.effect == "write" and (step.writes or step.family != "view"):
        return "write"
    if step.effect in ("view", "same", "write"):
        return "view"
    if step.effect == "create" or not step.inputs:
        return "create"
    return layers.kind_of(step) or _BY_FAMILY.get(step.family, "still")


def _kind_of_error(step: Step, message: str) -> str:
    if step.inputs and message.startswith("view size is not compatible"):
        return "failed-view"
    if step.family == "elementwise" and "must match" in message and broadcast.clashes(step.inputs):
        return "clash"
    return "mismatch" if mismatch.inner_sizes_differ(step) else "still"
