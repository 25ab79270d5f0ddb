"""A tensor of a stray dtype is taken, or turned down, as it is in PyTorch."""

from itertools import islice

import pytest
import torch

from tensor_tutor.tutor import engine
from tests.support import mixed_dtypes, module_samples, opinfo
from tests.support.oracle import agree

AGREE = (
    *("bmm", "cross", "take_along_dim", "histogram", "kthvalue", "linalg.matrix_rank"),
    *(f"nn.functional.{name}" for name in ("nll_loss", "cross_entropy", "embedding", "threshold")),
)
AGREE_OR_REFUSE = (
    *("addr", "addcdiv", "atan2", "ldexp", "logaddexp", "pow", "masked_fill", "index_fill"),
    *("select_scatter", "index_reduce.mean", "nn.functional.binary_cross_entropy_with_logits"),
    *(f"nn.functional.{name}" for name in ("soft_margin_loss", "hinge_embedding_loss", "conv1d")),
    *(f"nn.functional.{name}" for name in ("conv_transpose1d", "instance_norm", "max_pool1d")),
)


def outcomes(name):
    subject = next(subject for subject in opinfo.subjects() if subject.name == name)
    verdicts = (mixed_dtypes.judge(case)[0] for case in opinfo.cases(subject, torch.float32, 30))
    return set(islice((each for each in verdicts if each != "skipped"), 6))


@pytest.mark.parametrize("name", AGREE + AGREE_OR_REFUSE)
def test_an_operation(name):
    found = outcomes(name)
    assert found
    assert found <= {"same", "rounding", *(["refused", "wording"] * (name in AGREE_OR_REFUSE))}


@pytest.mark.parametrize("name", ["Linear", "Conv2d", "BatchNorm2d", "GRU", "MSELoss"])
def test_a_layer(name):
    cases = (case for case in module_samples.cases(name, torch.float32) if case.layout == "plain")
    verdicts = (mixed_dtypes.judge_layer(case)[0] for case in cases)
    assert next(each for each in verdicts if each != "skipped") in ("same", "rounding")


@pytest.mark.parametrize("size", [2, 8], ids=["small", "large"])
@pytest.mark.parametrize("other", [torch.float64, torch.int64, torch.bool], ids=str)
def test_batched_products_object_in_words_that_depend_on_their_size(size, other):
    floats = torch.ones(2, size, size)
    for pair in ((floats, floats.to(other)), (floats.to(other), floats)):
        assert isinstance(agree(lambda torch, x, y: x @ y, *pair), RuntimeError)


@pytest.mark.parametrize("shape", [(2, 3), (2, 3, 4), (2, 3, 4, 4)], ids=str)
def test_only_a_vector_of_labels_may_be_bytes(shape):
    labels = torch.ones(2, *shape[2:], dtype=torch.uint8)
    found = agree(lambda torch, x, y: torch.nn.CrossEntropyLoss()(x, y), torch.ones(shape), labels)
    assert isinstance(found, RuntimeError) == (len(shape) > 2)


@pytest.mark.parametrize("dtype", [torch.int64, torch.float64], ids=str)
def test_a_decoders_causal_mask_of_another_dtype(dtype):
    def program(torch, x, mask):
        torch.manual_seed(0)
        layer = torch.nn.TransformerDecoderLayer(4, 2, 4, dropout=0)
        return torch.nn.TransformerDecoder(layer, 1)(x, x, tgt_mask=mask).shape

    mask = torch.nn.Transformer.generate_square_subsequent_mask(3)
    found = agree(
        program, torch.ones(3, 1, 4), (mask if dtype.is_floating_point else mask < 0).to(dtype)
    )
    assert isinstance(found, RuntimeError) == (dtype is torch.int64)


def test_the_judge_notices_a_conversion_that_pytorch_does_not_make(monkeypatch):
    dot = engine.dot
    monkeypatch.setattr(engine, "dot", lambda x, y, **out: dot(x.float(), y.float(), **out))
    assert "wrong" in outcomes("dot")
