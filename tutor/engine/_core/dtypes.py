"""Element types: how each one rounds a number, and how it is laid down as bytes."""

from __future__ import annotations

import math
import struct
from array import array
from collections.abc import Iterable
from itertools import chain
from typing import Any

from ..geometry.naming import TorchType, known_as
from ..geometry.sizes import itemsize
from .state import on_reset

Number = bool | int | float | complex

BATCH = 4096
"""A Python number is eight times the size of a float32, so few are kept alive at once."""

# Kinds in the order of promotion: mixing two gives the later one.
BOOLEAN, INTEGER, FLOATING, COMPLEX = range(4)


@known_as("dtype")
class DType(metaclass=TorchType):
    """One of PyTorch's element types, such as `torch.float32`."""

    kind: int
    largest: float = math.inf

    def __init_subclass__(cls) -> None:
        known_as("dtype")(cls)

    def __new__(cls, *args: Any, **kwargs: Any) -> DType:
        if cls is DType:
            raise TypeError("cannot create 'torch.dtype' instances")
        return super().__new__(cls)

    def __init__(self, name: str, code: str, scalar_name: str, c_name: str) -> None:
        self.name = name
        self.code = code
        """The letter that `struct` and `array` use for one element, or for half of a complex."""
        self.itemsize = itemsize(name)
        self.scalar_name = scalar_name
        self.c_name = c_name
        """PyTorch's messages spell a dtype in both of these ways: `Long` and `long int`."""
        self.is_integer = self.kind == INTEGER
        self.is_floating_point = self.kind == FLOATING
        self.is_complex = self.kind == COMPLEX
        self.is_signed = name not in ("bool", "uint8")

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return by_name, (self.name,)

    def to_real(self) -> DType:
        return {complex64: float32, complex128: float64}.get(self, self)

    def to_complex(self) -> DType:
        return complex128 if self in (float64, complex128) else complex64

    def encode(self, values: list[Any]) -> bytes:
        """The bytes of these numbers, each rounded or wrapped as a cast does."""
        raise NotImplementedError

    def decode(self, data: bytes | memoryview) -> list[Any]:
        """The Python numbers that these bytes hold."""
        return memoryview(data).cast(self.code).tolist()  # type: ignore[call-overload,no-any-return]

    def stream(self, data: memoryview) -> Iterable[Any]:
        """Like `decode`, for going through once: the numbers are made as they are needed."""
        if type(self).decode is DType.decode:
            return data.cast(self.code)  # type: ignore[call-overload,no-any-return]
        step = BATCH * self.itemsize
        batches = (data[at : at + step] for at in range(0, len(data), step))
        return chain.from_iterable(map(self.decode, batches))

    def cast_all(self, values: Iterable[Any]) -> list[Any]:
        """The nearest numbers that this type can hold."""
        return self.decode(self.encode(list(values)))

    def cast(self, value: Any) -> Any:
        return self.decode(self.encode([value]))[0]

    def checked(self, value: Any) -> Any:
        """Cast a number that the user typed, which is an error if it does not fit."""
        lost_imaginary = isinstance(value, complex) and value.imag and not self.is_complex
        if self.kind != BOOLEAN and (lost_imaginary or not self._fits(value)):
            name = {"int64": "int64_t", "int16": "int16_t", "int8": "int8_t", "uint8": "uint8_t"}
            spelled = name.get(self.name, self.c_name)
            raise RuntimeError(f"value cannot be converted to type {spelled} without overflow")
        return self.cast(value)

    def as_scalar(self, value: Any) -> Any:
        """Like `checked`, for a lone element: there the 16-bit floats overflow to infinity."""
        is_narrow = self.is_floating_point and self.itemsize == 2
        return self.cast(float64.checked(value)) if is_narrow else self.checked(value)

    def _fits(self, value: Any) -> bool:
        parts = (value.real, value.imag)
        return all(abs(part) <= self.largest or not math.isfinite(part) for part in parts)


class _Boolean(DType):
    kind = BOOLEAN

    def encode(self, values: list[Any]) -> bytes:
        return bytes(map(bool, values))


class _Integer(DType):
    kind = INTEGER

    def encode(self, values: list[Any]) -> bytes:
        try:
            return array(self.code, values).tobytes()
        except (TypeError, OverflowError):
            return array(self.code, map(self._wrap, values)).tobytes()

    def _wrap(self, value: Any) -> int:
        """Drop the fraction, then keep only the bits that fit."""
        value = value.real
        if isinstance(value, float):
            # The processor converts through 32 or 64 bits, and answers a number that is out of
            # that range with the lowest integer.
            bound = 2**63 if self.name in ("int64", "uint8") else 2**31
            value = int(value) if -bound <= value < bound else -bound
        span = 256**self.itemsize
        lowest = -span // 2 if self.is_signed else 0
        return int((value - lowest) % span + lowest)

    def _fits(self, value: Any) -> bool:
        span = 256**self.itemsize
        if self.is_signed:
            return bool(-span // 2 <= value.real <= span // 2 - 1)
        # A negative integer may wrap around into an unsigned type.
        lowest = 1 - span if isinstance(value, int) else 0
        return bool(lowest <= value.real <= span - 1)


def _floats(code: str, values: list[Any]) -> array[float]:
    try:
        return array(code, values)
    except TypeError:
        return array(code, [value.real for value in values])


class _Double(DType):
    kind = FLOATING

    def encode(self, values: list[Any]) -> bytes:
        try:
            # This is three times as fast as making an array.
            return struct.Struct(f"{len(values)}{self.code}").pack(*values)
        except (struct.error, TypeError, OverflowError):
            return _floats(self.code, values).tobytes()


class _Single(_Double):
    largest = 3.4028234663852886e38


class _Half(DType):
    kind = FLOATING
    largest = 65504.0

    def encode(self, values: list[Any]) -> bytes:
        # `struct` raises where the hardware would round up to infinity.
        singles = [v * math.inf if abs(v) >= 65520 else v for v in _floats("f", values)]
        return struct.pack(f"{len(singles)}e", *singles)

    def decode(self, data: bytes | memoryview) -> list[Any]:
        return list(struct.unpack(f"{len(data) // 2}e", data))


class _BrainFloat(DType):
    """The upper 16 bits of a float32."""

    kind = FLOATING
    largest = 3.3895313892515355e38

    def encode(self, values: list[Any]) -> bytes:
        words = array("I", _floats("f", values).tobytes())
        return array("H", map(self._round, words)).tobytes()

    @staticmethod
    def _round(bits: int) -> int:
        if bits & 0x7FFFFFFF > 0x7F800000:
            return 0x7FC0  # NaN
        tie_to_even = (bits >> 16) & 1
        return (bits + 0x7FFF + tie_to_even) >> 16

    def decode(self, data: bytes | memoryview) -> list[Any]:
        words = array("I", [bits << 16 for bits in memoryview(data).cast("H")])
        return array("f", words.tobytes()).tolist()


class _Complex(DType):
    kind = COMPLEX

    def encode(self, values: list[Any]) -> bytes:
        parts = [part for value in values for part in (value.real, value.imag)]
        return array(self.code, parts).tobytes()

    def decode(self, data: bytes | memoryview) -> list[Any]:
        parts = super().decode(data)
        return list(map(complex, parts[::2], parts[1::2]))

    def _fits(self, value: Any) -> bool:
        return self.to_real()._fits(value)


bool_: DType = _Boolean("bool", "?", "Bool", "bool")
uint8: DType = _Integer("uint8", "B", "Byte", "unsigned char")
int8: DType = _Integer("int8", "b", "Char", "signed char")
int16: DType = _Integer("int16", "h", "Short", "short int")
int32: DType = _Integer("int32", "i", "Int", "int")
int64: DType = _Integer("int64", "q", "Long", "long int")
float16: DType = _Half("float16", "e", "Half", "c10::Half")
bfloat16: DType = _BrainFloat("bfloat16", "H", "BFloat16", "c10::BFloat16")
float32: DType = _Single("float32", "f", "Float", "float")
float64: DType = _Double("float64", "d", "Double", "double")
complex64: DType = _Complex("complex64", "f", "ComplexFloat", "c10::complex<float>")
complex128: DType = _Complex("complex128", "d", "ComplexDouble", "c10::complex<double>")

INTEGERS = (uint8, int8, int16, int32, int64)
FLOATS = (float16, bfloat16, float32, float64)
ALL = (bool_, *INTEGERS, *FLOATS, complex64, complex128)

_default = float32


def by_name(name: str) -> DType:
    return next(dtype for dtype in ALL if dtype.name == name)


def is_inexact(dtype: DType) -> bool:
    """Whether a dtype holds fractions, real or complex."""
    return dtype.kind >= FLOATING


def get_default_dtype() -> DType:
    """The dtype that a Python float becomes."""
    return _default


def set_default_dtype(d: DType, /) -> None:
    """Choose the dtype that a Python float becomes."""
    global _default
    if not isinstance(d, DType):
        raise TypeError(
            "invalid dtype object: only floating-point types are supported as the default type"
        )
    if not d.is_floating_point:
        raise TypeError("only floating-point types are supported as the default type")
    _default = d


def of_number(number: object) -> DType:
    """The dtype that a Python number, or one of the four Python number types, stands for."""
    kind = number if isinstance(number, type) else type(number)
    if issubclass(kind, bool):
        return bool_
    if issubclass(kind, int):
        return int64
    return _default.to_complex() if issubclass(kind, complex) else _default


@on_reset
def _restore() -> None:
    set_default_dtype(float32)
