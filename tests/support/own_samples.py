"""Arguments for the operations that PyTorch's OpInfo list leaves out.

Each row maps a name to a function from a dtype to a list of (args, kwargs).
"""

import numpy as np
import torch


def grid(dtype, *shape, grad=False):
    """Small, uneven values, with some zeros and, where the dtype has them, some negatives."""
    values = torch.arange(torch.Size(shape).numel()) * 7 % 5 - int(dtype.is_signed)
    values = values.to(dtype).reshape(shape)
    values = values * (1 + 0.5j) if dtype.is_complex else values
    return values.requires_grad_(grad and (dtype.is_floating_point or dtype.is_complex))


def call(*args, **kwargs):
    return args, kwargs


def _each_shape(*args, grad=False, **kwargs):
    """A tensor of each of these shapes, and then the same arguments."""
    shapes = [(), (1,), (0, 2), (2, 3), (2, 3, 1, 2)]
    return lambda d: [call(grid(d, *shape, grad=grad), *args, **kwargs) for shape in shapes]


def _weights(*args):
    shapes = [(3,), (2, 5), (4, 3), (2, 3, 2, 2), (0, 2)]
    precise = (torch.float32, torch.float64)
    return lambda d: [call(grid(d, *shape), *args) for shape in shapes if d in precise]


def _pairs(d):
    x = grid(d, 2, 3)
    return [
        call(x, x),
        call(x, x[:]),
        call(x, x.t()),
        call(x, grid(torch.float64, 2, 3, grad=True)),
    ]


def _data(d):
    return [3, [], [[1, 0], [2, 3]], [True, 2.5], np.arange(6).reshape(2, 3).T, grid(d, 2, 3)]


def _to_dtype(d):
    return [call(data, **options) for data in _data(d) for options in ({}, {"dtype": d})]


def _legacy(d):
    return [call(), call(2, 0), *map(call, _data(d)[1:])]


_QUESTIONS = """
    dim_order element_size get_device is_complex is_conj is_contiguous is_cpu is_cuda
    is_floating_point is_inference is_meta is_mps is_neg is_nested is_nonzero is_pinned
    is_quantized is_shared is_signed is_sparse is_storage is_tensor is_xpu itemsize layout nbytes
    numel size storage_offset storage_type stride tolist
"""
_LEGACY = "Bool Byte Char Short Int Long Half BFloat16 Float Double"

OWN_SAMPLES = {
    **{name: _each_shape() for name in _QUESTIONS.split()},
    **{f"{name}Tensor": _legacy for name in ("", *_LEGACY.split())},
    **dict.fromkeys(("type_as", "is_same_size", "is_set_to", "copy_", "set_"), _pairs),
    **dict.fromkeys(("tensor", "as_tensor", "asarray"), _to_dtype),
    "__invert__": _each_shape(),
    "apply_": _each_shape(lambda value: value * 2),
    "bitwise_not": _each_shape(),
    "cpu": _each_shape(grad=True),
    "cuda": _each_shape(),
    "data": _each_shape(grad=True),
    "detach": _each_shape(grad=True),
    "detach_": _each_shape(grad=True),
    "fill_diagonal_": lambda d: [call(grid(d, 5, 2, grad=True), 1, wrap) for wrap in (False, True)],
    "from_numpy": lambda d: [call(np.arange(6.0).reshape(2, 3).T), call(np.array(True))],
    "frombuffer": lambda d: [call(bytearray(range(2)) * 16, dtype=d, offset=at) for at in (0, 16)],
    "hardshrink": _each_shape(1.5, grad=True),
    "map_": lambda d: [call(grid(d, 2, 3), grid(d, 3), lambda a, b: a * b)],
    "new": lambda d: [call(grid(d, 2), *args) for args, _ in _legacy(d)],
    "new_tensor": lambda d: [call(grid(d, 2), data) for data in _data(d)],
    "nn.functional.fold": lambda d: [call(grid(d, 1, 4, 6, grad=True), (3, 4), 2)],
    "nn.functional.dropout1d": lambda d: [call(grid(d, 2, 4, 3, grad=True), 0.3)],
    "nn.functional.gumbel_softmax": lambda d: [
        call(grid(d, 2, 3, grad=True), 0.5, hard) for hard in (False, True) if d.is_floating_point
    ],
    **{
        f"nn.init.{name}_": _weights()
        for kind in ("kaiming_", "xavier_", "")
        for name in (f"{kind}normal", f"{kind}uniform")
    },
    **{f"nn.init.{name}_": _weights() for name in ("eye", "ones", "orthogonal", "zeros")},
    "nn.init.constant_": _weights(3),
    "nn.init.trunc_normal_": lambda d: [
        sample for ends in ((-1, 1), (0.4, 2.5), (0.6, 2.5)) for sample in _weights(0, 1, *ends)(d)
    ],
    "numpy": _each_shape(),
    "pin_memory": _each_shape(),
    "poisson": lambda d: [call(grid(d, 2, 3).abs().to(d) * 9)] if d.is_floating_point else [],
    "rand": lambda d: [call(size, dtype=d) for size in ((), (0,), (4, 5))],
    "random_": lambda d: [call(grid(d, 2, 3), *ends) for ends in ((), (2,), (1, 9), (0, None))],
    "randperm": lambda d: [call(n, dtype=d) for n in (0, 1, 2, 20)],
    "range": lambda d: [call(1, 4, dtype=d), call(7, 0, -2, dtype=d)],
    "relu": _each_shape(grad=True),
    "requires_grad_": _each_shape(),
    "resize": lambda d: [call(grid(d, 2, 3, grad=True), *size) for size in ((3, 2), (6,), (4,))],
    "result_type": lambda d: [call(grid(d, 2), other) for other in (1, 1.5, grid(torch.int8))],
    "can_cast": lambda d: [call(d, torch.int8), call(torch.float32, d)],
    "promote_types": lambda d: [call(d, torch.int8), call(torch.bfloat16, d)],
    "typename": _each_shape(),
    "slogdet": lambda d: [call(grid(d, 2, 2, grad=True))],
    "storage": _each_shape(),
    "type": lambda d: [call(grid(d, 2, 3, grad=True), *to) for to in ((), (torch.float64,))],
    "untyped_storage": _each_shape(),
}
