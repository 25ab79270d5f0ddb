"""The plain operations whose work an `einsum` equation does."""

from collections import Counter
from collections.abc import Sequence


def work_of(arguments: Sequence[object]) -> list[str]:
    left, arrow, result = "".join(_equation(arguments).split()).replace("...", "").partition("->")
    operands = left.split(",")
    letters = Counter("".join(operands))
    if not arrow:
        result = "".join(sorted(letter for letter in letters if letters[letter] == 1))
    summed = letters.keys() - set(result)
    shared = {letter for letter in letters if sum(letter in one for one in operands) > 1}
    several = len(operands) > 1
    done = {
        "diagonal": any(len(set(one)) < len(one) for one in operands),
        "matmul": bool(summed & shared),
        "mul": several,
        "outer": sum(bool(set(one) & set(result) - shared) for one in operands) > 1 and not summed,
        "permute": not several and [one for one in letters if one in result] != list(result),
        "sum": bool(summed),
    }
    return [work for work, is_done in done.items() if is_done]


def _equation(arguments: Sequence[object]) -> str:
    """Also of the form that numbers the dims, as in `einsum(a, [0, 1], b, [1, 2], [0, 2])`."""
    if arguments and isinstance(arguments[0], str):
        return arguments[0]
    lists = (one for one in arguments if isinstance(one, list | tuple))
    terms = ["".join(chr(65 + dim % 52) for dim in one if isinstance(dim, int)) for one in lists]
    count = len(arguments) // 2
    return "->".join([",".join(terms[:count]), *terms[count:]])
