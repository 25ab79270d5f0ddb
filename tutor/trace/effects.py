"""What a call did to memory, worked out from what went in and what came out."""

from collections.abc import Callable, Container, Mapping, Sequence
from math import prod
from typing import Any

from ..engine.geometry.layout import Layout
from .snapshot import Data, Snapshots, Tensor, Value, kept_positions, kept_slots
from .window import ABSENT, CELL_BUDGET

Sources = Callable[[int, int], Sequence[tuple[int, int]] | None]
"""From an output's number and one of its elements, to the (input, element) pairs behind it."""

_NEW_LAYOUT_IN_PLACE = frozenset(
    {"t_", "transpose_", "swapaxes_", "swapdims_", "squeeze_", "unsqueeze_"}
    | {"as_strided_", "resize_", "resize_as_", "set_"}
)
_FLAGS_IN_PLACE = frozenset({"requires_grad_", "detach_", "share_memory_"})
_MOVING_FAMILIES = frozenset({"view", "copy", "gather", "join", "split"})
_UNINITIALISED = frozenset(
    {"empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided"}
)


def is_query(op: str, arguments: Mapping[str, object]) -> bool:
    """Whether a call only answers a question, although its family has a picture."""
    return op in ("equal", "allclose") or (op == "type" and len(arguments) == 1)


def writes_values(op: str, arguments: Mapping[str, object]) -> bool:
    """Whether a call is meant to change the values of a tensor that already exists."""
    if op in _NEW_LAYOUT_IN_PLACE or op in _FLAGS_IN_PLACE:
        return False
    given_out = arguments.get("out") is not None
    if op == "step":
        return True
    return op == "setitem" or op.endswith("_") or given_out or arguments.get("inplace") is True


def effect_of(op: str, family: str, inputs: Sequence[Data], outputs: Sequence[Data]) -> str:
    """The effect of a call that neither failed nor wrote values."""
    if family == "backward":
        return "compute"
    if not outputs:
        return "read"
    if op in _NEW_LAYOUT_IN_PLACE:
        return "view"
    if {output["id"] for output in outputs} <= {given["id"] for given in inputs}:
        return "same"
    if {output["storage"] for output in outputs} <= {given["storage"] for given in inputs}:
        return "view"
    if family == "create":
        return "create"
    return "copy" if family in _MOVING_FAMILIES else "compute"


def writes(
    step: Data, before: Mapping[int, Mapping[int, Value]], written: Container[int] | None
) -> list[Data]:
    """A `Write` for each kept slot in `written`; failing that, for each whose value changed."""
    targets = {output["storage"] for output in step["outputs"]}
    found = []
    for storage in step["storages"]:
        earlier = before.get(storage["id"], {})
        for slot, value in storage["values"].items() if storage["id"] in targets else ():
            old = earlier.get(slot)
            if value != ABSENT and (old != value if written is None else slot in written):
                found.append(
                    {"storage": storage["id"], "slot": slot, "before": old, "after": value}
                )
    return found


def sources_within(
    budget: int, sources: Sources, number: int, output: Data, inputs: Sequence[Data]
) -> tuple[list[list[tuple[int, int]]] | None, int]:
    """The sources of an output's kept elements, or None past `budget`; and the number fetched."""
    if ABSENT in output["values"][:1] and prod(output["shape"]) > CELL_BUDGET:
        return None, 0  # Such a tensor is drawn by its shape.
    table = []
    fetched = 0
    for position in kept_positions(output["shape"]):
        pairs = sources(number, position)
        if pairs is None:
            return None, fetched
        fetched += len(pairs)
        if fetched > budget or any(place >= len(inputs) for place, _element in pairs):
            return None, fetched
        table.append([(place, element) for place, element in pairs])
    return table, fetched


def shared_slot_sources(output: Data, inputs: Sequence[Data]) -> list[list[tuple[int, int]]] | None:
    """A view's sources: each element is the one that a small input keeps in the same slot."""
    for place, given in enumerate(inputs):
        alike = given["storage"] == output["storage"] and given["dtype"] == output["dtype"]
        if alike and prod(given["shape"]) <= CELL_BUDGET:
            elements: dict[int, int] = {}
            for element, slot in enumerate(_slots(given)):
                elements.setdefault(slot, element)
            return [[(place, elements[s])] if s in elements else [] for s in _slots(output)]
    return None


def _slots(state: Data) -> list[int]:
    return kept_slots(state["shape"], state["strides"], state["offset"])


def written_slots(
    torch: Any, op: str, family: str, arguments: Mapping[str, Any], target: Tensor, exactly: bool
) -> Container[int] | None:
    """The slots that a write on PyTorch reached; None if only changed values can tell.

    Listing them `exactly` takes a flag for each slot of the storage.
    """
    if target.is_meta or (family == "scatter" and op != "setitem"):
        return None
    if op != "setitem" and not exactly:
        layout = Layout(tuple(target.shape), target.stride(), target.storage_offset())
        return (
            range(layout.offset, layout.offset + layout.numel)
            if layout.is_dense()
            else _Under(layout)
        )
    size = target.untyped_storage().nbytes() // target.element_size()
    marks = torch.zeros(size, dtype=torch.bool, device=target.device)
    under = marks.as_strided(target.shape, target.stride(), target.storage_offset())
    if op == "setitem":
        under[arguments["index"]] = True
    else:
        under.fill_(True)
    return _Marked(marks)


class _Under:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def __contains__(self, slot: object) -> bool:
        return isinstance(slot, int) and self._layout.element_at(slot) is not None


class _Marked:
    def __init__(self, marks: Tensor) -> None:
        self.marks = marks
        self._flags = marks.tolist() if len(marks) <= CELL_BUDGET else marks

    def __contains__(self, slot: object) -> bool:
        return bool(self._flags[slot])


def track_unset(
    snapshots: Snapshots,
    op: str,
    arguments: Mapping[str, object],
    output: Tensor,
    written: Container[int] | None,
    wrote: bool,
) -> None:
    """Keep the record of uninitialised slots for PyTorch, which has none of its own."""
    if output.is_meta:
        return
    storage, item_size = snapshots.storage_id(output), output.element_size()
    sizes_only = all(type(size) is int for size in _flat(arguments))
    if wrote and storage in snapshots.unset:
        # Listing millions of slots would use up the program's time and memory.
        if isinstance(written, _Marked) and written.marks.count_nonzero() <= 2**16:
            snapshots.unset.fill(storage, item_size, written.marks.nonzero().flatten().tolist())
        else:
            snapshots.unset.forget(storage)
    elif not wrote and (op in _UNINITIALISED or (op.endswith("Tensor") and sizes_only)):
        snapshots.unset.unset_all(storage, item_size, output.untyped_storage().nbytes())


def _flat(arguments: Mapping[str, object]) -> list[object]:
    """The arguments, with the tuple that `*args` makes opened up."""
    return [
        item
        for name, value in arguments.items()
        for item in (
            value if name in ("args", "data", "size") and isinstance(value, tuple) else (value,)
        )
    ]
