"""A name counts as built in only when its example gives the same here as on PyTorch."""

from functools import partial

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal
from tensor_tutor.tutor.reference.ports import table
from tests.support.oracle import agree
from tests.support.reference_facts import has_function, run_example, use_member

WANTED = [name for name, row in table().items() if not row["left_to_pytorch"]]
LEFT = [name for name in table() if name not in WANTED]

# These functions take the tensor second.
SWAPPED = ("polygamma", "where")
# These take as one tuple what the method takes one by one.
PACKED = ("reshape", "permute", "flip", "tile")


def outcome(name, as_function, library):
    used = []

    def watch(tensor, called, *args, **kwargs):
        used.append(name)
        if not as_function:
            return use_member(name, tensor, called, *args, **kwargs)
        args = (args,) if name in PACKED else args
        place = int(name in SWAPPED)
        return getattr(library, name)(*args[:place], tensor, *args[place:], **kwargs)

    result = run_example(name, library, watch)
    assert used, f"The example does not use {name}"
    return result


def fault(name, as_function=False):
    """Why this form of the name does not count, or None if it does."""
    try:
        result = agree(partial(outcome, name, as_function))
    except (AssertionError, Refusal) as error:
        Refusal.raised.clear()
        return repr(error)
    return repr(result) if isinstance(result, Exception) else None


def faults():
    found = {f"Tensor.{name}": fault(name) for name in WANTED}
    found |= {f"torch.{name}": fault(name, True) for name in WANTED if has_function(name)}
    return {form: why for form, why in found.items() if why}


def test_every_name_agrees_with_pytorch_as_a_method_and_as_a_function():
    assert (len(table()), len(WANTED)) == (527, 489)
    assert sum(map(has_function, WANTED)) > 250
    assert faults() == {}


@pytest.mark.parametrize("owner", [engine, engine.Tensor])
def test_a_wrong_form_does_not_count(owner, monkeypatch):
    monkeypatch.setattr(owner, "cos", engine.sin)
    assert fault("cos", as_function=owner is engine)
    assert not fault("cos", as_function=owner is not engine)


def test_the_other_names_are_refused_by_name():
    for name in set(LEFT) - {"cuda", "pin_memory"}:
        with pytest.raises(Refusal, match=rf"^torch\.Tensor\.{name} is not available"):
            getattr(engine.ones(2, 2), name)
        if has_function(name):
            with pytest.raises(Refusal, match=rf"^torch\.{name} is not available"):
                getattr(engine, name)
    Refusal.raised.clear()


@pytest.mark.skipif(torch.accelerator.is_available(), reason="PyTorch has a GPU here")
@pytest.mark.parametrize("name", ["cuda", "pin_memory"])
def test_with_no_gpu_the_engine_fails_as_pytorch_does(name):
    assert isinstance(agree(lambda library: getattr(library.ones(2), name)()), Exception)
