"""`torch.finfo` and `torch.iinfo`: the range and precision of each dtype."""

from __future__ import annotations

import math

from ._core import DType, dtypes, type_name

# Bits of the exponent, then of the fraction.
_FLOAT_FORMATS = {"float16": (5, 10), "bfloat16": (8, 7), "float32": (8, 23), "float64": (11, 52)}
_PYTHON_TYPES: dict[object, DType] = {int: dtypes.int64, float: dtypes.float64}


def _as_dtype(given: object, function: str) -> DType:
    dtype = _PYTHON_TYPES.get(given, given)
    if not isinstance(dtype, DType):
        raise TypeError(
            f"{function}(): argument 'type' (position 1) must be torch.dtype, "
            f"not {type_name(given)}"
        )
    return dtype


class _Info:
    dtype: str
    _shown: tuple[str, ...]

    def __repr__(self) -> str:
        fields = "".join(f"{name}={getattr(self, name):g}, " for name in self._shown)
        return f"{type(self).__name__}({fields}dtype={self.dtype})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Info) and self.dtype == other.dtype


class finfo(_Info):
    """The limits of a floating-point dtype, or of each part of a complex one."""

    __module__ = "torch"
    _shown = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")

    def __init__(self, type: object = None) -> None:
        dtype = _as_dtype(type or dtypes.get_default_dtype(), "finfo").to_real()
        if not dtype.is_floating_point:
            raise TypeError(
                "torch.finfo() requires a floating point input type. Use torch.iinfo to handle "
                "'torch.finfo'"
            )
        exponent_bits, fraction_bits = _FLOAT_FORMATS[dtype.name]
        highest_exponent = 2 ** (exponent_bits - 1) - 1
        self.dtype = dtype.name
        self.bits = 8 * dtype.itemsize
        self.eps = 2.0**-fraction_bits
        self.max = math.ldexp(2 - self.eps, highest_exponent)
        self.min = -self.max
        self.tiny = self.smallest_normal = math.ldexp(1, 1 - highest_exponent)
        self.resolution = 10.0 ** -int(fraction_bits * math.log10(2))


class iinfo(_Info):
    """The limits of an integer dtype."""

    __module__ = "torch"
    _shown = ("min", "max")

    def __init__(self, type: object) -> None:
        dtype = _as_dtype(type, "iinfo")
        if dtype is dtypes.bool_:
            raise TypeError("torch.bool is not supported by torch.iinfo")
        if not dtype.is_integer:
            raise TypeError(
                "torch.iinfo() requires an integer input type. Use torch.finfo to handle "
                "'torch.iinfo'"
            )
        self.dtype = dtype.name
        self.bits = 8 * dtype.itemsize
        self.min = -(2 ** (self.bits - 1)) if dtype.is_signed else 0
        self.max = self.min + 2**self.bits - 1
