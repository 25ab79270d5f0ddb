"""`torch.random`: generators, seeds and saved states."""

from __future__ import annotations

import os
from typing import Any

from ._core import CPU, Refusal, Tensor, build, dtypes, resolve_device, type_name
from ._core.devices import CUDA, META, gpu
from ._core.state import on_reset
from ._missing import missing_from
from ._stream import STATE_BYTES, Stream

__all__ = ["get_rng_state", "initial_seed", "manual_seed", "seed", "set_rng_state"]
__getattr__ = missing_from("torch.random")


class Generator:
    """A stream of random numbers, apart from every other."""

    __module__ = "torch._C"
    device = CPU

    def __init__(self, device: object = "cpu") -> None:
        if resolve_device(device) is META:
            raise RuntimeError("META device type not an accelerator.")
        if resolve_device(device) is CUDA:
            raise Refusal(f"A Generator on {gpu.name}")
        self._stream = Stream(67280421310721)  # PyTorch's seed for a generator that is given none.

    def manual_seed(self, seed: int, /) -> Generator:
        if type_name(seed).startswith("numpy.int"):
            raise TypeError("an integer is required")
        if isinstance(seed, bool) or not isinstance(seed, int):
            raise RuntimeError(f"manual_seed expected a long, but got {type_name(seed)}")
        if not -(2**63) <= seed < 2**64:
            raise ValueError("Overflow when unpacking long long")
        self._stream.restart(seed)
        return self

    def seed(self) -> int:
        self._stream.restart(int.from_bytes(os.urandom(8)))
        return self._stream.seed

    def initial_seed(self) -> int:
        return self._stream.seed

    def get_state(self) -> Tensor:
        return build(self._stream.save(), (STATE_BYTES,), dtypes.uint8)

    def set_state(self, new_state: Tensor, /) -> Generator:
        if not isinstance(new_state, Tensor) or new_state.dtype is not dtypes.uint8:
            raise TypeError("RNG state must be a torch.ByteTensor")
        if new_state.numel() != STATE_BYTES:
            raise RuntimeError(
                f"Expected a CPUGeneratorImplState of size {STATE_BYTES} but found the input RNG "
                f"state size to be {new_state.numel()}"
            )
        self._stream.load(bytes(new_state._values()))
        return self


default_generator = Generator()
default_generator.seed()


def stream_of(generator: object) -> Stream:
    """The stream that a `generator=` argument names."""
    if gpu.working_on is CUDA:
        # A real GPU has another generator, so the same seed gives other numbers there.
        raise Refusal(f"Drawing random numbers on {gpu.name}")
    if generator is None:
        return default_generator._stream
    if not isinstance(generator, Generator):
        raise TypeError(f"argument 'generator' must be torch.Generator, not {type_name(generator)}")
    return generator._stream


def manual_seed(seed: Any) -> Generator:
    """Restart the default stream, so that the same numbers come again."""
    return default_generator.manual_seed(int(seed))


def seed() -> int:
    """Restart the default stream from an unpredictable seed, and return that seed."""
    return default_generator.seed()


def initial_seed() -> int:
    """The seed that the default stream started from."""
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """The default stream's place, as bytes that PyTorch can load too."""
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    """Put the default stream back at a saved place."""
    default_generator.set_state(new_state)


@on_reset
def _restore() -> None:
    default_generator.seed()
