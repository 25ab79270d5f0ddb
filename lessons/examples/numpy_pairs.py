"""Pairs of programs that look alike in NumPy and in PyTorch, and do different things."""

from dataclasses import dataclass

from tensor_tutor.tutor.i18n import N_


@dataclass(frozen=True)
class Pair:
    id: str
    title: str
    text: str
    """With code in `backticks`. tests/lessons/test_numpy_pairs.py holds each claim to a run."""
    numpy: str
    torch: str

    def place(self, side: str) -> str:
        """Where the editor of one side keeps its draft."""
        return f"numpy/{self.id}/{side}"


PAIRS = (
    Pair(
        "strides",
        N_("Strides"),
        N_(
            "NumPy counts strides in bytes, and PyTorch counts them in elements. An `int64` takes "
            "8 bytes, so the same table has strides `(24, 8)` in one and `(3, 1)` in the other."
        ),
        """\
import numpy as np
a = np.array([[10, 11, 12],
              [13, 14, 15]], dtype=np.int64)
print(a.strides)
print(a.itemsize)""",
        """\
import torch
x = torch.tensor([[10, 11, 12],
                  [13, 14, 15]])
print(x.stride())
print(x.element_size())""",
    ),
    Pair(
        "negative-steps",
        N_("Negative steps"),
        N_(
            "NumPy reverses with a negative stride, so `a[::-1]` is a view. PyTorch has no "
            "negative strides: `x[::-1]` is an error, and `flip` makes a copy."
        ),
        """\
import numpy as np
a = np.arange(10, 15)
b = a[::-1]
print(b, np.shares_memory(a, b))
print(b.strides[0] // b.itemsize)""",
        """\
import torch
x = torch.arange(10, 15)
y = x.flip(0)
print(y, y.stride())
z = x[::-1]""",
    ),
    Pair(
        "repeat",
        N_("Repeating"),
        N_(
            "The same name does different work. NumPy's `repeat` repeats each element, which "
            "PyTorch calls `repeat_interleave`. PyTorch's `repeat` repeats the whole tensor, "
            "which NumPy calls `tile`."
        ),
        """\
import numpy as np
a = np.array([1, 2, 3])
print(a.repeat(2))
print(np.tile(a, 2))""",
        """\
import torch
x = torch.tensor([1, 2, 3])
print(x.repeat(2))
print(x.repeat_interleave(2))""",
    ),
    Pair(
        "std",
        N_("Spread"),
        N_(
            "For `std` and `var`, NumPy divides by the number of values, and PyTorch by one less. "
            "Pass `ddof=1` to NumPy, or `correction=0` to PyTorch, to get the other's answer."
        ),
        """\
import numpy as np
a = np.array([1., 1., 5., 5.])
print(a.std(), a.var())
print(a.std(ddof=1).round(4))""",
        """\
import torch
x = torch.tensor([1., 1., 5., 5.])
print(x.std(), x.var())
print(x.std(correction=0))""",
    ),
    Pair(
        "median",
        N_("Median"),
        N_(
            "An even number of values has two in the middle. NumPy takes their mean, and PyTorch "
            "takes the lower one. `quantile(0.5)` gives NumPy's answer."
        ),
        """\
import numpy as np
a = np.array([8., 1., 4., 2.])
print(np.median(a))
print(np.quantile(a, 0.5, method="lower"))""",
        """\
import torch
x = torch.tensor([8., 1., 4., 2.])
print(x.median())
print(x.quantile(0.5))""",
    ),
    Pair(
        "mixed-indexing",
        N_("Mixed indexing"),
        N_(
            "Beside an index list, NumPy treats a plain integer as an index list too. When a "
            "slice stands between them, their dim moves to the front. PyTorch applies the integer "
            "first, so the dims keep their order. Indexing in two steps gives that order in both."
        ),
        """\
import numpy as np
a = np.arange(24).reshape(2, 3, 4)
print(a[0, :, [1, 2]].shape)
print(a[0][:, [1, 2]].shape)""",
        """\
import torch
x = torch.arange(24).reshape(2, 3, 4)
print(x[0, :, [1, 2]].shape)
print(x[0][:, [1, 2]].shape)""",
    ),
    Pair(
        "dtypes",
        N_("Default dtypes"),
        N_(
            "A decimal number is `float64` in NumPy and `float32` in PyTorch, and so is the "
            "result of dividing integers. Adding `int64` to `float32` widens it in NumPy, but not "
            "in PyTorch."
        ),
        """\
import numpy as np
n = np.array([1, 2], dtype=np.int64)
print(np.array([0.5]).dtype)
print((n / 2).dtype)
print((n + np.ones(2, dtype=np.float32)).dtype)""",
        """\
import torch
n = torch.tensor([1, 2], dtype=torch.int64)
print(torch.tensor([0.5]).dtype)
print((n / 2).dtype)
print((n + torch.ones(2, dtype=torch.float32)).dtype)""",
    ),
    Pair(
        "shared-memory",
        N_("Shared memory"),
        N_(
            "`torch.from_numpy` and `.numpy()` share memory, as `np.asarray` does: a write on one "
            "side shows on the other. `torch.tensor` copies, as `np.array` does. Both keep the "
            "array's dtype."
        ),
        """\
import numpy as np
a = np.zeros(3)
copied = np.array(a)
shared = np.asarray(a)
shared[0] = 7
print(a)
print(copied)""",
        """\
import numpy as np, torch
a = np.zeros(3)
copied = torch.tensor(a)
shared = torch.from_numpy(a)
shared[0] = 7
print(a, np.shares_memory(a, shared.numpy()))
print(copied)""",
    ),
    Pair(
        "transpose",
        N_("Transposing"),
        N_(
            "NumPy's `transpose` takes the new order of all the dims, which PyTorch calls "
            "`permute`. PyTorch's `transpose` swaps two dims, which NumPy calls `swapaxes`."
        ),
        """\
import numpy as np
a = np.arange(24).reshape(2, 3, 4)
print(a.transpose(2, 0, 1).shape)
print(a.swapaxes(2, 0).shape)""",
        """\
import torch
x = torch.arange(24).reshape(2, 3, 4)
print(x.permute(2, 0, 1).shape)
print(x.transpose(2, 0).shape)""",
    ),
    Pair(
        "flatten",
        N_("Flattening"),
        N_(
            "NumPy's `flatten` always copies. PyTorch's gives a view when it can, so a write to "
            "the result may change the original."
        ),
        """\
import numpy as np
a = np.array([[1, 2], [3, 4]])
flat = a.flatten()
flat[0] = 99
print(a.tolist())""",
        """\
import torch
x = torch.tensor([[1, 2], [3, 4]])
flat = x.flatten()
flat[0] = 99
print(x.tolist())""",
    ),
    Pair(
        "split",
        N_("Splitting"),
        N_(
            "The number given to `split` is how many parts to make in NumPy, and how long each "
            "part is in PyTorch. `tensor_split` counts parts."
        ),
        """\
import numpy as np
a = np.arange(10, 16)
print([len(part) for part in np.split(a, 2)])""",
        """\
import torch
x = torch.arange(10, 16)
print([len(part) for part in x.split(2)])
print([len(part) for part in x.tensor_split(2)])""",
    ),
)
