"""What an operation does, whatever it is called: its aliases, and others that do its work."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tensor_tutor.tutor.i18n import N_

_ALIASES = """
    abs absolute
    acos arccos
    acosh arccosh
    as_strided set
    asin arcsin
    asinh arcsinh
    atan arctan
    atan2 arctan2
    atanh arctanh
    bitwise_and and
    bitwise_not invert
    bitwise_or or
    bitwise_xor xor
    cat concat concatenate
    clamp clip clamp_min clamp_max
    diagonal diag
    dim ndimension
    div divide true_divide truediv
    expand expand_as broadcast_to broadcast_tensors
    flatten ravel
    flip fliplr flipud
    floor_divide floordiv
    ge greater_equal
    gt greater
    inverse inv
    le less_equal
    lt less
    matmul mm bmm mv dot
    max amax
    min amin
    movedim moveaxis
    mul multiply
    ne not_equal
    neg negative
    nonzero argwhere
    norm vector_norm
    numel nelement
    numpy array dlpack
    outer ger
    remainder mod
    repeat tile
    reshape reshape_as
    sigmoid expit
    sign sgn
    sort argsort msort
    sub subtract
    transpose swapaxes swapdims t T mT H mH adjoint
    trunc fix
    view view_as
    vstack row_stack
"""
_GROUPS = {line.split()[0]: line.split() for line in _ALIASES.strip().splitlines()}
_FIRST_NAME = {name: first for first, group in _GROUPS.items() for name in group}

_CONVOLUTIONS = r"conv(\dd|olution|_transpose\dd|_tbc) \w+_conv(\dd|olution)\w*"
_ATTENTION = r"\w*attention\w*"
_STAND_INS = {
    "add": "addcmul addcdiv",
    "argmax": "sort topk",
    "argmin": "sort topk",
    "backward": "grad jacobian hessian vjp jvp vhp hvp",
    "cat": "[hvd]?stack column_stack",
    "cdist": "dist pdist pairwise_distance euclidean_dist",
    "clamp": "hardtanh relu6? f?maximum f?minimum fmax fmin",
    "conv1d": _CONVOLUTIONS,
    "conv2d": _CONVOLUTIONS,
    "conv3d": _CONVOLUTIONS,
    "diagonal": "einsum:diagonal trace diagonal_scatter fill_diagonal",
    "dim": "ndim",
    "div": "addcdiv reciprocal floor_divide",
    "element_size": "itemsize nbytes",
    "flip": "rot90",
    "gather": "take_along_dim",
    "grad": "backward jacobian hessian vjp jvp vhp hvp",
    "leaky_relu": r"prelu\w* rrelu\w*",
    "linear": r"addmm\w* bilinear",
    "matmul": (
        r"einsum:matmul multi_dot chain_matmul matrix_power inner vdot vecdot tensordot smm "
        r"\w*addb?m[mv]\w* \w+_mm hspmm (bi|tri)?linear\w* cov corrcoef "
        rf"(rnn|lstm|gru)\w* {_CONVOLUTIONS} {_ATTENTION}"
    ),
    "max": "aminmax topk sort kthvalue cummax",
    "max_pool1d": r"\w*max_pool\w*",
    "max_pool2d": r"\w*max_pool\w*",
    "max_pool3d": r"\w*max_pool\w*",
    "mean": r"nanmean var_mean std_mean \w*avg_pool\w*",
    "min": "aminmax topk sort kthvalue cummin",
    "mul": "einsum:mul addcmul outer kron",
    "ndim": "dim",
    "norm": "matrix_norm frobenius_norm nuclear_norm normalize dist",
    "outer": "einsum:outer addr kron",
    "pad": r"\w+_pad\w* pad_(enum|circular)",
    "permute": "einsum:permute movedim",
    "pow": "square float_power",
    "relu": "clamp threshold maximum fmax",
    "repeat": "kron",
    "repeat_interleave": r"kron interpolate upsample\w*",
    "reshape": r"view flatten unflatten resize(_as)? reshape_\w+",
    "roll": "(fft_)?i?fftshift",
    "scaled_dot_product_attention": _ATTENTION,
    "shape": "size",
    "size": "shape",
    "softmax": "log_softmax softmin safe_softmax",
    "sort": "sorted topk kthvalue",
    "split": r"chunk \w*split\w*",
    "stack": "[vd]stack column_stack",
    "std": "var std_mean var_mean",
    "sub": r"diff dist [cp]dist pairwise_distance (mse|l1|smooth_l1|huber)_loss gradient",
    "sum": "einsum:sum nansum sum_to_size cumsum",
    "take": "take_along_dim",
    "transpose": "einsum:permute",
    "tril": "triu tril_indices triu_indices",
    "triu": "tril tril_indices triu_indices",
    "unfold": "im2col",
    "var": "std std_mean var_mean cov",
}
"""For each operation, patterns of the others that do its work, perhaps among other things."""

GROUPS = {
    "arithmetic": (N_("arithmetic"), "add sub mul div floor_divide remainder pow neg pos positive"),
    "comparisons": (
        N_("comparisons"),
        "eq ne lt le gt ge bitwise_and bitwise_or bitwise_xor bitwise_not bool is_nonzero",
    ),
    "indexing": (N_("indexing"), "getitem setitem"),
}
"""What an allow-list may name besides operations: its word for learners, and its operations."""
_QUESTIONS = (
    "shape size dim ndim numel dtype device len stride storage_offset is_contiguous "
    "is_floating_point is_complex requires_grad element_size repr format"
)

_DECORATIONS = re.compile(r"^(linalg|special|foreach|unsafe|native)_|_copy$")
_OPERATOR_FORM = re.compile(r"^[ri](?=(add|sub|mul|div|truediv|floordiv|mod|pow|matmul|and|x?or)$)")
"""The first letter of `radd` and `iadd`."""


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """One name for an operation's aliases, operators and in-place form: `__rtruediv__` is `div`."""
    name = name.partition(".")[0].strip("_")
    if name not in ("index_copy", "to_copy"):
        name = _OPERATOR_FORM.sub("", _DECORATIONS.sub("", name))
    return _FIRST_NAME.get(name, name)


def stands_in_for(used: str, operation: str) -> bool:
    """Whether `used` is another operation that does the work of this one."""
    patterns = _STAND_INS.get(canonical(operation), "").split()
    return bool(patterns) and re.fullmatch("|".join(patterns), canonical(used)) is not None


def permitted(allowed: Iterable[str]) -> set[str]:
    """All that an allow-list lets an answer run. Asking about a tensor's layout is always free."""
    lists = (GROUPS[name][1] if name in GROUPS else name for name in allowed)
    return {canonical(name) for names in (*lists, _QUESTIONS) for name in names.split()}


def spellings(operation: str) -> list[str]:
    """The names to look out for, besides those that a back end announces by itself."""
    first = canonical(operation)
    others = (name for name in _STAND_INS.get(first, "").split() if name.isidentifier())
    return list(dict.fromkeys([operation, *_GROUPS.get(first, [first]), *others]))
