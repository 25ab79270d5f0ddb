"""`torch.nn.utils.rnn`: batches of sequences that differ in length, padded or packed.

Packing sorts the sequences from longest to shortest, and lists every first item, then every second
item, and so on. A recurrent layer then takes one slice at each step, with no padding in it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..._core import (
    FUNCTIONS,
    Refusal,
    Tensor,
    Tensors,
    build,
    contiguous_format,
    dtypes,
    operation,
)
from ..._missing import missing_from
from ..._ops.autograd.fusing import fused
from ..._ops.moving.joining import cat

__all__ = [
    "PackedSequence",
    "invert_permutation",
    "pack_padded_sequence",
    "pack_sequence",
    "pad_packed_sequence",
    "pad_sequence",
    "unpack_sequence",
    "unpad_sequence",
]
__getattr__ = missing_from("torch.nn.utils.rnn")


class _Packed(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    """How many sequences reach each step."""
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


class PackedSequence(_Packed):
    """Sequences without their padding, in the order that a recurrent layer reads them."""

    __module__ = "torch.nn.utils.rnn"

    def __new__(
        cls,
        data: Any,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> PackedSequence:
        if batch_sizes is None:
            if not isinstance(data, list | tuple) or len(data) != 2:
                raise AssertionError("Expected data to be a list or tuple of length 2")
            data, batch_sizes = data
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return tuple.__new__(cls, (data, batch_sizes, sorted_indices, unsorted_indices))

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        """The sizes stay on the CPU, and the indices stay integers."""
        data = self.data.to(*args, **kwargs)
        if data is self.data:
            return self
        orders = (None if order is None else order.to(data.device) for order in self[2:])
        return type(self)(data, self.batch_sizes, *orders)

    def cpu(self) -> PackedSequence:
        return self.to("cpu")

    def cuda(self) -> PackedSequence:
        return self.to("cuda")

    def float(self) -> PackedSequence:
        return self.to(dtypes.float32)

    def double(self) -> PackedSequence:
        return self.to(dtypes.float64)

    @property
    def is_cuda(self) -> bool:
        return self.data.device.type == "cuda"

    def __getattr__(self, name: str) -> Any:
        if name in ("half", "long", "int", "short", "char", "byte", "pin_memory", "is_pinned"):
            raise Refusal(f"PackedSequence.{name}")
        raise AttributeError(f"'PackedSequence' object has no attribute '{name}'")


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else permutation.argsort()


def _counts_above(numbers: Sequence[int]) -> Tensor:
    """From lengths to batch sizes, and just as well from batch sizes to lengths."""
    counts = [sum(number > floor for number in numbers) for floor in range(max(numbers))]
    return build(counts, (len(counts),), dtypes.int64)


def _checked_lengths(lengths: Tensor, padded: Tensor) -> list[int]:
    if lengths.ndim != 1 or lengths.device.type != "cpu":
        raise RuntimeError(
            "'lengths' argument should be a 1D CPU int64 tensor, but got "
            f"{lengths.ndim}D {lengths.device} Long tensor"
        )
    if padded.numel() == 0:
        raise RuntimeError("Cannot pack empty tensors.")
    listed: list[int] = lengths.tolist()
    if len(listed) != padded.size(1):
        raise RuntimeError(
            f"Expected `len(lengths)` to be equal to batch_size, but got {len(listed)} "
            f"(batch_size={padded.size(1)})"
        )
    if listed[-1] <= 0:
        raise RuntimeError(
            "Length of all samples has to be greater than 0, but found an element in 'lengths' "
            "that is <= 0"
        )
    if listed != sorted(listed, reverse=True):
        raise RuntimeError(
            "`lengths` array must be sorted in decreasing order when `enforce_sorted` is True. You "
            "can pass `enforce_sorted=False` to pack_padded_sequence and/or pack_sequence to "
            "sidestep this requirement if you do not need ONNX exportability."
        )
    if listed[0] > len(padded):
        raise Refusal("pack_padded_sequence with a length that is longer than the padded tensor")
    return listed


def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    """Drops the padding from (length, batch, ...), given each sequence's true length."""
    lengths, order = FUNCTIONS["as_tensor"](lengths, dtype=dtypes.int64), None
    padded = input.transpose(0, 1) if batch_first else input
    if not enforce_sorted:
        lengths, order = lengths.sort(descending=True)
        order = order.to(input.device)
        padded = padded.index_select(1, order)
    batch_sizes = _counts_above(_checked_lengths(lengths, padded))

    def formula(x: Tensor) -> Tensor:
        return cat([step[:size] for step, size in zip(x, batch_sizes.tolist(), strict=False)])

    data = fused("PackPaddedSequenceBackward0", formula, padded, layout=contiguous_format)
    return PackedSequence(data, batch_sizes, order)


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """Undoes `pack_padded_sequence`. It also gives the lengths."""
    sizes, data = sequence.batch_sizes.tolist(), sequence.data
    if total_length is not None and total_length < len(sizes):
        raise ValueError(
            "Expected total_length to be at least the length of the longest sequence in input, but "
            f"got total_length={total_length} and max sequence length being {len(sizes)}"
        )
    padded = data.new_full((total_length or len(sizes), sizes[0], *data.shape[1:]), padding_value)
    start = 0
    for step, size in enumerate(sizes):
        padded[step, :size] = data[start : start + size]
        start += size
    padded, lengths = padded.transpose(0, 1) if batch_first else padded, _counts_above(sizes)
    order = sequence.unsorted_indices
    if order is None:
        return padded, lengths
    return padded.index_select(0 if batch_first else 1, order), lengths[order.cpu()]


@operation("other", name="pad_sequence", function=False, method=False)
def _pad(sequences: Tensors, batch_first: bool, padding_value: float, padding_side: str) -> Tensor:
    """Stacks sequences, and fills out the shorter ones."""
    if not sequences:
        raise RuntimeError("received an empty list of sequences")
    if padding_side not in ("left", "right"):
        raise RuntimeError(
            f"Expected padding_side to be one of left or right, but got {padding_side}."
        )
    longest, first = max(sequence.size(0) for sequence in sequences), sequences[0]
    sizes = (len(sequences), longest) if batch_first else (longest, len(sequences))
    padded = first.new_full((*sizes, *first.shape[1:]), padding_value)
    for place, sequence in enumerate(sequences):
        start = longest - len(sequence) if padding_side == "left" else 0
        padded.select(0 if batch_first else 1, place).narrow(0, start, len(sequence)).copy_(
            sequence
        )
    return padded


def pad_sequence(
    sequences: Any,
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stacks sequences into (length, batch, ...), and fills out the shorter ones."""
    if not isinstance(sequences, Iterable):
        raise RuntimeError(
            "pad_sequence: Expected iterable for input sequences, but got arg of type: "
            f"{type(sequences)}"
        )
    return _pad(tuple(sequences), batch_first, padding_value, padding_side)


def unpad_sequence(
    padded_sequences: Tensor, lengths: Iterable[Any], batch_first: bool = False
) -> list[Tensor]:
    """The sequences as a list. Like PyTorch's, it transposes its argument in place."""
    if not batch_first:
        padded_sequences.transpose_(0, 1)
    steps = FUNCTIONS["arange"](padded_sequences.shape[1], device=padded_sequences.device)
    return [row[steps < length] for row, length in zip(padded_sequences, lengths, strict=True)]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    lengths = [sequence.size(0) for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    return unpad_sequence(*pad_packed_sequence(packed_sequences, True), True)
