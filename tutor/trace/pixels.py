"""A thumbnail of a tensor that is shaped like an image."""

import binascii
from collections.abc import Sequence

from .snapshot import Data, Snapshots, Tensor, has_values

_SMALLEST_SIDE = 8
_LONGEST_SIDE = 64
_NUMBERS = (int, float)


def _order(shape: Sequence[int]) -> str | None:
    """What the dims would mean: batch, channel, height and width."""
    match shape:
        case (height, width):
            order = "HW"
        case (1 | 3, height, width) if width > 3:
            order = "CHW"
        case (height, width, 1 | 3):
            order = "HWC"
        case (_, 1 | 3, height, width) if width > 3:
            order = "NCHW"
        case (_, height, width, 1 | 3):
            order = "NHWC"
        case _:
            return None
    return order if min(height, width) >= _SMALLEST_SIDE and 0 not in shape else None


def thumbnail(snapshots: Snapshots, tensor: Tensor) -> Data | None:
    """A `Pixels` record, of the first image if the tensor is a batch."""
    order = _order(tuple(tensor.shape))
    if order is None or tensor.is_complex() or not has_values(tensor):
        return None
    size = dict(zip(order, tensor.shape, strict=True))
    stride = dict(zip(order, tensor.stride(), strict=True))
    shrink = max(1.0, size["H"] / _LONGEST_SIDE, size["W"] / _LONGEST_SIDE)
    height, width = (max(1, round(size[side] / shrink)) for side in "HW")
    rows = [row * size["H"] // height * stride["H"] for row in range(height)]
    columns = [column * size["W"] // width * stride["W"] for column in range(width)]
    channels = [0, stride["C"], 2 * stride["C"]] if size.get("C") == 3 else [0]
    start = tensor.storage_offset()
    slots = [start + row + column + own for row in rows for column in columns for own in channels]

    values = snapshots.read(tensor, slots)
    numbers = [value for value in values if isinstance(value, _NUMBERS)]
    if not numbers:
        return None
    low, high = min(numbers), max(numbers)
    if str(tensor.dtype) == "torch.uint8":
        low, high = 0, 255
    elif low >= 0 and high <= 1:
        low, high = 0, 1
    # Halves keep the difference of two huge floats finite.
    spread = (high / 2 - low / 2) or 1
    if len(numbers) < len(values):
        numbers = [value if isinstance(value, _NUMBERS) else low for value in values]
    levels = bytes([round((value / 2 - low / 2) / spread * 255) for value in numbers])
    pixels = bytearray(3 * height * width)
    for colour in range(3):
        pixels[colour::3] = levels[colour % len(channels) :: len(channels)]
    rgb = binascii.b2a_base64(pixels, newline=False).decode("ascii")
    return {"width": width, "height": height, "order": order, "rgb": rgb}
