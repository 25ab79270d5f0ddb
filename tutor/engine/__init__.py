"""A working subset of PyTorch in pure Python. In a learner's program, this module is `torch`."""

from math import e, inf, nan, pi

from . import _core, _missing, _ops, autograd, linalg, nn, random, testing
from ._core import (
    Size,
    Tensor,
    channels_last,
    channels_last_3d,
    contiguous_format,
    preserve_format,
    return_types,
)
from ._core.devices import Device as device
from ._core.devices import get_default_device, set_default_device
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
from ._hardware import accelerator, backends, cuda, mps, version, xpu
from ._limits import finfo, iinfo
from ._ops.creation.factories import StorageLayout as layout
from ._ops.creation.factories import strided
from ._ops.creation.legacy import set_default_tensor_type
from ._ops.inspection.printing import set_printoptions
from ._ops.memory.storages import TypedStorage, UntypedStorage
from ._settings import (
    are_deterministic_algorithms_enabled,
    get_num_threads,
    set_num_threads,
    use_deterministic_algorithms,
)
from ._version import VERSION as __version__
from .nn.functional import (
    conv1d,
    conv2d,
    cosine_similarity,
    pairwise_distance,
    pixel_shuffle,
    pixel_unshuffle,
)
from .random import (
    Generator,
    default_generator,
    get_rng_state,
    initial_seed,
    manual_seed,
    seed,
    set_rng_state,
)

# ruff: noqa: F401

bool = _core.dtypes.bool_
short, int, long = int16, int32, int64
half, float, double = float16, float32, float64
cfloat, cdouble = complex64, complex128
newaxis = None

# The function form of every operation, from `abs` to `zeros`.
globals().update(_core.FUNCTIONS)
globals().update(_ops.creation.legacy.CPU_TYPES)

__all__ = ["__version__", *(name for name in dir() if not name.startswith("_"))]  # noqa: PLE0604

# These come last, so that they refuse only what nothing above has defined.
__getattr__ = _missing.missing_from("torch")
_missing.refuse_the_rest(Tensor, "torch.Tensor")
_missing.refuse_the_rest(Generator, "torch.Generator")
