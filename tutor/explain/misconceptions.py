"""The wrong beliefs that learners bring, each with the sentence that corrects it."""

from dataclasses import dataclass

from ..i18n import N_, _


@dataclass(frozen=True)
class Misconception:
    """Its two sentences come in the current language, with code in `backticks`."""

    id: str
    lesson: str
    """The id of the lesson that treats it."""
    _belief: str
    _correction: str

    @property
    def belief(self) -> str:
        return _(self._belief)

    @property
    def correction(self) -> str:
        return _(self._correction)


_TABLE = (
    Misconception(
        "column-with-vector",
        "broadcasting",
        N_("Shapes `(N, 1)` and `(N,)` pair up element by element."),
        N_("Shapes line up from the right, so `(N, 1)` with `(N,)` gives every pair: `(N, N)`."),
    ),
    Misconception(
        "reshape-reorders",
        "view-and-reshape",
        N_("`reshape` reorders axes."),
        N_(
            "`reshape` keeps the reading order and only moves the row breaks; "
            "`permute` and `transpose` reorder axes."
        ),
    ),
    Misconception(
        "view-always-works",
        "view-and-reshape",
        N_("`view` works on anything, and `contiguous()` is a charm."),
        N_(
            "`view` works only if one stride for each new dim reaches the elements in order; "
            "when none does, `contiguous()` or `reshape` pays for a copy."
        ),
    ),
    Misconception(
        "dim-means-each",
        "reductions",
        N_("`dim=0` means “for each row”."),
        N_("`dim` names the dim that collapses: `dim=0` merges the rows, one result a column."),
    ),
    Misconception(
        "broadcast-finds-axis",
        "broadcasting",
        N_("Broadcasting finds the axis that fits."),
        N_(
            "Broadcasting never searches: it lines shapes up from the right, "
            "so put size-1 dims where you need them with `None` or `unsqueeze`."
        ),
    ),
    Misconception(
        "keepdim-cosmetic",
        "reductions",
        N_("`keepdim` only changes how the result looks."),
        N_(
            "`keepdim=True` leaves a 1 where the dim was, so the result lines up with its input; "
            "without it, a square input gives a wrong answer and no error."
        ),
    ),
    Misconception(
        "indexing-always-views",
        "masks-and-indices",
        N_("All indexing gives views."),
        N_("A mask or a list of indices gives a copy, so `a[mask][0] = 9` never reaches `a`."),
    ),
    Misconception(
        "indexing-copies",
        "slices",
        N_("Indexing gives independent values."),
        N_(
            "Integers and slices give views, which follow later writes; "
            "`clone()` one to keep its values."
        ),
    ),
    Misconception(
        "bare-squeeze",
        "moving-axes",
        N_("`squeeze()` removes only the dim that I mean."),
        N_("`squeeze()` removes every dim of size 1, a batch of one too; name the dim instead."),
    ),
    Misconception(
        "star-is-matmul",
        "matrix-products",
        N_("`*` is the matrix product, or `@` ignores the inner sizes."),
        N_(
            "`*` multiplies element by element; `@` multiplies rows by columns, "
            "so `(n, k) @ (k, m)` needs the same `k` twice."
        ),
    ),
    Misconception(
        "minus-one-is-batch",
        "view-and-reshape",
        N_("`-1` means the batch."),
        N_("`-1` is whatever size is left over, so a wrong size elsewhere changes it silently."),
    ),
    Misconception(
        "one-float-dtype",
        "dtypes-and-devices",
        N_("All floats are one dtype."),
        N_("PyTorch defaults to float32 and NumPy to float64, and `@` refuses to mix the two."),
    ),
    Misconception(
        "methods-mutate",
        "in-place",
        N_("`to`, `float` or `transpose` changes its tensor."),
        N_("These return a result and leave their tensor alone: keep it, as in `x = x.float()`."),
    ),
    Misconception(
        "expand-copies",
        "broadcasting",
        N_("`expand` copies."),
        N_("`expand` reads the same slots again with stride 0; `repeat` makes real copies."),
    ),
    Misconception(
        "tensor-constructor",
        "making-tensors",
        N_("`Tensor(3)` is `tensor(3)`."),
        N_("`tensor(3)` holds the number 3; `Tensor(3)` is three uninitialised floats."),
    ),
    Misconception(
        "every-tensor-gets-grad",
        "autograd",
        N_("Every tensor in a graph gets a `.grad`."),
        N_("`backward` fills `.grad` on leaves only, unless you call `retain_grad()` first."),
    ),
    Misconception(
        "stack-is-cat",
        "joining-and-splitting",
        N_("`stack` is `cat`."),
        N_("`cat` makes an existing dim longer; `stack` adds a new dim."),
    ),
    Misconception(
        "tensor-shares-numpy",
        "in-place",
        N_("`tensor(array)` shares memory, as `from_numpy` does."),
        N_("`tensor(array)` always copies; `from_numpy(array)` shares the array's memory."),
    ),
    Misconception(
        "detach-copies",
        "in-place",
        N_("`detach` copies."),
        N_("`detach()` leaves the graph but shares the storage; add `clone()` for a copy."),
    ),
    Misconception(
        "max-returns-one",
        "reductions",
        N_("`max(dim)` returns one tensor."),
        N_("`max(dim)` returns values and indices; take `.values`, or use `amax`."),
    ),
    Misconception(
        "repeat-is-numpy",
        "broadcasting",
        N_("`repeat` is NumPy's `repeat`."),
        N_("`repeat` tiles the whole tensor; `repeat_interleave` repeats each element."),
    ),
    Misconception(
        "negative-step",
        "slices",
        N_("`[::-1]` reverses a tensor."),
        N_("PyTorch has no negative strides, so a step must be positive; `flip` copies instead."),
    ),
    Misconception(
        "chunk-count",
        "joining-and-splitting",
        N_("`chunk(n)` gives `n` pieces."),
        N_("`chunk(n)` gives at most `n` pieces; `tensor_split(n)` gives exactly `n`."),
    ),
    Misconception(
        "index-lists-block",
        "masks-and-indices",
        N_("Two index lists pick a block."),
        N_("Two index lists are read in pairs, one element a pair; `x[rows][:, cols]` is a block."),
    ),
    Misconception(
        "repeated-indices-add",
        "masks-and-indices",
        N_("Repeated indices accumulate under `+=`."),
        N_("`x[i] += 1` adds once however often an index repeats; `index_add_` adds every time."),
    ),
    Misconception(
        "numpy-statistics",
        "reductions",
        N_("`std` and `median` agree with NumPy's."),
        N_(
            "PyTorch's `std` divides by n − 1 where NumPy's divides by n, "
            "and its `median` takes the lower middle value where NumPy's averages the two."
        ),
    ),
    Misconception(
        "gather-rows",
        "masks-and-indices",
        N_("`gather` picks whole rows."),
        N_("`gather` picks one element for each index; `index_select` picks whole rows."),
    ),
)

MISCONCEPTIONS = {entry.id: entry for entry in _TABLE}
