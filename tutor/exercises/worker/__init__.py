"""The checker's side in a worker: call a function on given inputs and report what happened.

Nothing here knows the expected answer or decides anything. Standard library only.
"""

from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from typing import TYPE_CHECKING, Any

from .calling import Caller
from .loading import AnswerCode
from .observing import EngineInputs, Inputs, Sink
from .watching import Uses, Watcher

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.worker.session import Session

__all__ = ["run_function"]

Data = dict[str, Any]


def run_function(payload: Data, session: "Session") -> Data:
    """An `observation.Report` on `payload["function"]`, as `payload["source"]` defines it."""
    name = payload["function"]
    try:
        program = AnswerCode(payload["source"], name, payload["reading"])
    except (SyntaxError, ValueError):
        # The session meets the same error before anything runs, and can place it in the source.
        session.execute(payload["source"])
        raise
    names, enabled = payload["names"], payload["watch"]
    with Watcher(
        session.torch, session.backend, names, enabled=enabled, einops=payload.get("einops", False)
    ) as watcher:
        return _report(program, payload, watcher, session)


def _report(program: AnswerCode, payload: Data, watcher: Watcher, session: "Session") -> Data:
    namespace = session.execute("import torch")
    with redirect_stdout(Sink()), redirect_stderr(Sink()):
        errors = [_describe(error, session) for error in program.run_into(namespace)]
    function = namespace.get(payload["function"])
    report: Data = {
        "found": callable(function),
        "functions": program.function_names,
        "load_error": errors[0] if errors else None,
        "loop_line": program.first_loop(),
        "mentions": watcher.mentioned(function),
        "calls": [],
    }
    kind = EngineInputs if session.backend == "engine" else Inputs
    if callable(function):
        for number, arguments in enumerate(payload["cases"]):
            session.progress(number)
            form, caller = payload.get("form"), None
            new_inputs = partial(kind, session.torch, arguments, form["names"] if form else ())
            if form:
                plan, describe = payload["plans"][number], partial(_describe, session=session)
                caller = Caller(
                    function, session.torch, form, plan, new_inputs, describe, session.progress
                )
            report["calls"].append(_call(function, caller, new_inputs(), watcher, session))
    if any(call["error"] for call in report["calls"]):
        report["lines"] = program.lines
    return report


def _call(
    function: Any, caller: Caller | None, inputs: Inputs, watcher: Watcher, session: "Session"
) -> Data:
    uses: Uses = {}
    sink = Sink()
    result = error = described = None
    try:
        with redirect_stdout(sink), redirect_stderr(Sink()):
            if caller:
                described = caller.call(inputs, partial(watcher.watching, uses))
            else:
                with watcher.watching(uses):
                    result = function(*inputs.arguments)
    except MemoryError:
        raise
    except Exception as raised:
        error = _describe(raised, session)
    return {
        **(caller.seen if caller else {}),
        "result": described or inputs.describe_result(result),
        "error": error,
        "inputs": inputs.describe_again(),
        "operations": uses,
        "printed": sink.used,
    }


def _describe(error: BaseException, session: "Session") -> Data:
    failure: Data = session.describe(error)
    return failure | {"message": failure["message"][:1000]}
