"""Calls in which one tensor has a stray dtype, with PyTorch as the judge.

python -m tests.support.mixed_dtypes                                 every operation and layer
python -m tests.support.mixed_dtypes lerp nn.functional.mse_loss     some operations; see --help

PyTorch's samples give all operands one dtype, which the operation takes. People mix in NumPy's
float64, images of bytes, labels and masks.
"""

import sys
from itertools import count, product

import torch

from tests.support import module_samples, opinfo

OUTCOMES = {
    "skipped": "not plain float32, or empty, or differs or raises as it is",
    **opinfo.OUTCOMES,
}
_STRAYS = (torch.float64, torch.float16, torch.int64, torch.int32, torch.uint8, torch.bool)
_MOST_TENSORS = 5


def _converting(place, dtype):
    """A change for each tensor of a call in turn, which converts the one at `place`."""
    places = count()

    def change(tensor):
        if next(places) != place:
            return tensor
        stray = tensor.detach().to(dtype)
        return stray.requires_grad_(tensor.requires_grad and dtype.is_floating_point)

    return change


def _worst(case, tensors, strays, changed, library):
    """`library` is the module that compares and judges such cases."""
    if (case.dtype, case.layout) != (torch.float32, "plain") or not all(t.numel() for t in tensors):
        return "skipped", ""
    if library.judge(case)[0] != "same" or isinstance(library.compare(case), Exception):
        return "skipped", ""
    verdicts = [("skipped", "")]
    for (place, tensor), dtype in product(enumerate(tensors[:_MOST_TENSORS]), strays):
        if tensor.dtype is not dtype:
            outcome, problem = library.judge(changed(_converting(place, dtype)))
            verdicts.append((outcome, f"tensor {place} as {dtype}: {problem}"))
    return max(verdicts, key=lambda verdict: list(OUTCOMES).index(verdict[0]))


def judge(case):
    """The worst of OUTCOMES that a stray dtype gives, and what went wrong."""
    arguments = (case.args, case.kwargs)
    tensors = opinfo.tensors_in(arguments)
    swept = opinfo.supported_dtypes(case.subject) if len(tensors) == 1 else ()

    def changed(change):
        args, kwargs = opinfo.map_tensors(arguments, change)
        return case._replace(args=args, kwargs=kwargs)

    return _worst(case, tensors, [each for each in _STRAYS if each not in swept], changed, opinfo)


def judge_layer(case):
    """The same for the inputs of a layer's sample."""
    if case.mode != "train":
        return "skipped", ""
    called = case.sample.called

    def changed(change):
        return case._replace(
            sample=case.sample._replace(called=module_samples.mapped(called, change))
        )

    return _worst(case, module_samples.tensors_in(called), _STRAYS, changed, module_samples)


if __name__ == "__main__":
    failed = opinfo.main("mixed_dtypes", judge, OUTCOMES)
    sys.exit((len(sys.argv) == 1 and module_samples.sweep(judge_layer)) or failed)
