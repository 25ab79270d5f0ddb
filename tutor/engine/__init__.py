"""A working subset of PyTorch in pure Python. In a learner's program, this module is `torch`."""

from . import _core, _ops, autograd
from ._core import (
    Size,
    Tensor,
    can_cast,
    channels_last,
    channels_last_3d,
    contiguous_format,
    preserve_format,
    promote_types,
    return_types,
)
from ._core.dtypes import DType as dtype
from ._core.dtypes import (
    bfloat16,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    get_default_dtype,
    int8,
    int16,
    int32,
    int64,
    set_default_dtype,
    uint8,
)
from ._core.modes import (
    enable_grad,
    inference_mode,
    is_grad_enabled,
    is_inference_mode_enabled,
    no_grad,
    set_grad_enabled,
)
from ._core.strides import MemoryFormat as memory_format

# ruff: noqa: F401

bool = _core.dtypes.bool_
short, int, long = int16, int32, int64
half, float, double = float16, float32, float64
cfloat, cdouble = complex64, complex128

# The function form of every operation, from `abs` to `zeros`.
globals().update(_core.FUNCTIONS)
