"""The random choices that generated questions are made from."""

import math
from random import Random

from tensor_tutor.tutor.practice.question import Kind, Question


class Dice(Random):
    def sizes(self, count: int, largest: int = 4) -> list[int]:
        """All different, so that a dim taken for another gives a wrong answer."""
        return self.sample(range(2, largest + 1), count)

    def numbers(self, count: int) -> list[int]:
        """All different, and small enough for mental arithmetic."""
        return self.sample(range(1, 10), count)

    def counting(self, *shape: int) -> str:
        """Code for a contiguous tensor whose values are not their slot numbers."""
        start = self.randrange(10, 60, 10)
        code = f"torch.arange({start}, {start + math.prod(shape)})"
        return code if len(shape) == 1 else f"{code}.view({listed(*shape)})"

    def table(self, rows: int, columns: int) -> str:
        """Code that spells out a table of up to nine numbers, to follow `x = `."""
        numbers = self.numbers(rows * columns)
        lines = [str(numbers[row * columns :][:columns]) for row in range(rows)]
        indent = " " * len("x = torch.tensor([")
        return "torch.tensor([" + f",\n{indent}".join(lines) + "])"

    def one_of(self, *choices: str) -> str:
        return self.choice(choices)


def listed(*numbers: int) -> str:
    return ", ".join(map(str, numbers))


def floats(numbers: list[int]) -> str:
    return "[" + ", ".join(f"{number}." for number in numbers) + "]"


def ask(kind: Kind, subject: str, *lines: str) -> Question:
    uses_numpy = any("np." in line for line in lines)
    imports = ["import numpy as np"] * uses_numpy + ["import torch"]
    return Question("\n".join([*imports, *lines]), kind, subject)
