"""The names in `torch`."""

from math import e, inf, nan, pi

from . import _core, _lazy, _missing, _ops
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
from ._ops.creation.factories import StorageLayout as layout
from ._ops.creation.factories import strided
from ._ops.creation.legacy import set_default_tensor_type
from ._ops.inspection.printing import set_printoptions
from ._ops.memory.storages import TypedStorage, UntypedStorage
from ._settings import (
    are_deterministic_algorithms_enabled,
    get_float32_matmul_precision,
    get_num_threads,
    set_float32_matmul_precision,
    set_num_threads,
    use_deterministic_algorithms,
)
from ._type_info import finfo, iinfo
from ._version import VERSION as __version__
from .geometry.strides import MemoryFormat as memory_format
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

# A short program needs none of these, so each is loaded when it is first asked for.
_LATER = {
    ".": "amp autograd distributions linalg nn optim random serialization testing utils",
    ".amp": "GradScaler autocast",
    ".serialization": "load save",
    "._hardware": "accelerator backends cuda mps version xpu",
    ".nn.functional": "conv1d conv2d conv3d cosine_similarity pairwise_distance pixel_shuffle "
    "pixel_unshuffle bilinear conv_transpose1d conv_transpose2d conv_transpose3d prelu",
}

__all__ = ["__version__", *(name for name in dir() if not name.startswith("_"))]  # noqa: PLE0604
__all__.extend(_lazy.names_in(_LATER))

# These come last, so that they refuse only what nothing above has defined.
__getattr__ = _lazy.on_demand(__name__, _LATER)
_missing.refuse_the_rest(Tensor, "torch.Tensor")
_missing.refuse_the_rest(Generator, "torch.Generator")
