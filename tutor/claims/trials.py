"""The worker's half: runs a claim again and again, until it fails or has held often enough."""

import ast
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tensor_tutor.tutor.claims.inputs import Inputs
from tensor_tutor.tutor.runner.jobs import simulates_gpu

TRIALS = 60
_MOST_DRAWS = 10 * TRIALS
_FILENAME = "<claim>"


class _Unsuitable(BaseException):
    """Ends a trial whose inputs the claim is not about."""


def try_claim(payload: dict[str, Any], session: Any) -> dict[str, Any]:
    """How many trials held, the lines of any `assert` that none reached, or the first failure."""
    if simulates_gpu(payload["figure"] + "\n" + payload["source"]):
        session.simulate_gpu()
    tree = ast.parse(payload["source"])
    unreached = {node.lineno for node in ast.walk(tree) if isinstance(node, ast.Assert)}
    code = compile(ast.fix_missing_locations(_MarkAsserts().visit(tree)), _FILENAME, "exec")
    held = 0
    for trial in range(_MOST_DRAWS):
        inputs = Inputs(session.torch, trial)
        names = _names(session.torch, inputs, payload["figure"])
        names["_reach"] = unreached.discard
        session.torch.manual_seed(trial)
        # A figure may be meant to fail, and has its own check if it is not.
        with suppress(Exception):
            exec(payload["figure"], names)
        try:
            exec(code, names)
        except _Unsuitable:
            continue
        except Exception as error:
            return {"failure": _described(error), "drawn": inputs.drawn}
        held += 1
        if held == TRIALS or not inputs.drawn:
            return {"unreached": sorted(unreached)}
    return {"held": held}


class _MarkAsserts(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        return [*ast.parse(f"_reach({node.lineno})").body, node]


def _described(error: Exception) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    line = [frame.lineno for frame in frames if frame.filename == _FILENAME][-1]
    return {"line": line, "type": type(error).__name__, "message": str(error)}


def _names(torch: Any, inputs: Inputs, figure: str) -> dict[str, Any]:
    def edit(old: str, new: str) -> None:
        if old not in figure:
            raise ValueError(f"{old!r} is not in the figure's code")
        exec(figure.replace(old, new), names)

    names = {name: getattr(inputs, name) for name in dir(inputs) if name.startswith("any_")}
    names |= {"assume": _assume, "shares": _shares, "raises": _raises, "edit": edit}
    names |= {"torch": torch, "__name__": "__main__"}
    return names


def _assume(condition: object) -> None:
    if not condition:
        raise _Unsuitable


def _shares(a: Any, b: Any) -> bool:
    return bool(a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr())


def _raises(call: Callable[[], object], words: str = "") -> bool:
    try:
        call()
    except NameError:
        # A misspelt name would bear out any claim that something fails.
        raise
    except Exception as error:
        return words in str(error)
    return False
