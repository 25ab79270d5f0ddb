"""Each claim of "NumPy beside PyTorch", on real NumPy and real PyTorch."""

import pytest

from tensor_tutor.lessons.examples.numpy_pairs import PAIRS

torch = pytest.importorskip("torch")

PRINTED = {
    "strides": ("(24, 8)\n8", "(3, 1)\n8"),
    "negative-steps": (
        "[14 13 12 11 10] True\n-1",
        "tensor([14, 13, 12, 11, 10]) (1,)\nValueError: step must be greater than zero",
    ),
    "repeat": (
        "[1 1 2 2 3 3]\n[1 2 3 1 2 3]",
        "tensor([1, 2, 3, 1, 2, 3])\ntensor([1, 1, 2, 2, 3, 3])",
    ),
    "std": ("2.0 4.0\n2.3094", "tensor(2.3094) tensor(5.3333)\ntensor(2.)"),
    "median": ("3.0\n2.0", "tensor(2.)\ntensor(3.)"),
    "mixed-indexing": ("(2, 3)\n(3, 2)", "torch.Size([3, 2])\ntorch.Size([3, 2])"),
    "dtypes": ("float64\nfloat64\nfloat64", "torch.float32\ntorch.float32\ntorch.float32"),
    "shared-memory": (
        "[7. 0. 0.]\n[0. 0. 0.]",
        "[7. 0. 0.] True\ntensor([0., 0., 0.], dtype=torch.float64)",
    ),
    "transpose": ("(4, 2, 3)\n(4, 3, 2)", "torch.Size([4, 2, 3])\ntorch.Size([4, 3, 2])"),
    "flatten": ("[[1, 2], [3, 4]]", "[[99, 2], [3, 4]]"),
    "split": ("[3, 3]", "[2, 2, 2]\n[3, 3]"),
}


def printed_here(source, capsys):
    try:
        exec(source, {})
    except ValueError as error:
        print(f"ValueError: {error}")
    return capsys.readouterr().out.strip()


def printed_on_the_page(source, runner):
    trace = runner.run(source, backend="engine", show_last=True)
    error = f"{trace.error.type}: {trace.error.message}" if trace.error else ""
    return (trace.stdout + error).strip()


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair.id)
def test_a_pair_prints_what_its_text_says(pair, runner, capsys):
    sides = (pair.numpy, pair.torch)
    assert tuple(printed_here(source, capsys) for source in sides) == PRINTED[pair.id]
    assert tuple(printed_on_the_page(source, runner) for source in sides) == PRINTED[pair.id]


def test_the_claims_that_the_programs_do_not_print():
    x = torch.arange(5)
    assert x.flip(0).untyped_storage().data_ptr() != x.untyped_storage().data_ptr()
    with pytest.raises(RuntimeError, match="Negative strides are not supported"):
        x.as_strided((5,), (-1,), 4)
    assert torch.from_numpy(x.numpy().astype("float64")).dtype == torch.float64
