"""The one point that every call to an operation passes through."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from .arguments import ArgumentError, Signature, UnpackError, invalid_combination
from .devices import gpu, working_on
from .forms import CheckStore, Compute, run_in_place, run_with_out
from .graph import can_have_gradient, refuse_gradient, track, track_write, tracking
from .kinds import type_name
from .mixing import device_for
from .modes import mode
from .observer import Call, Observer, no_origin, note_sources, watch
from .tensor import Tensor, tensors_in
from .wrappers import Wrapper

_WORKS_ALONG_DIMS = ("reduce", "scan", "sort", "gather", "scatter", "join", "split")


class Overload(NamedTuple):
    """One signature of an operation, and the picture that calls to it get."""

    signature: Signature
    family: str | None
    hidden: bool = False
    """A deprecated signature, which error messages leave out."""
    is_method: bool | None = None
    """Set if only the method, or only the function, has this signature."""


class Form(NamedTuple):
    """One way to call an operation: `torch.add`, `x.add`, `x.add_` or `x + y`."""

    name: str
    overloads: list[Overload]
    differentiable: bool
    is_method: bool = False
    in_place: bool = False
    takes_out: bool = False
    is_operator: bool = False
    instead: Callable[..., Any] | None = None
    """For `2 - x`, what runs in place of the definition. It is given x first."""
    check_store: CheckStore | None = None
    wrapper: Wrapper | None = None


def dispatch(form: Form, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Bind the arguments and run the operation. Only the outermost call is shown as a step."""
    observer = None if watch.depth else watch.observer
    watch.depth += 1
    try:
        if len(args) == 1 and not kwargs and _is_plain_query(form, args[0]):
            return form.overloads[0].signature.body(args[0])
        try:
            overload, arguments = _bind(form, args, kwargs)
        except ArgumentError as error:
            if form.is_operator:
                return NotImplemented
            return _reject(form, args, TypeError(*error.args), observer)
        except (AttributeError, TypeError) as error:
            return _reject(form, args, error, observer)
        if observer is None or overload.family is None:
            return _run(form, overload, arguments)
        call = Call(form.name, overload.family, arguments)
        if overload.family in _WORKS_ALONG_DIMS:
            call.dims = _given_dims(call, overload.signature)
        return _observe(observer, call, partial(_run, form, overload, arguments))
    finally:
        watch.depth -= 1


def _is_plain_query(form: Form, tensor: Any) -> bool:
    """Whether this is a call like `x.stride()`: no step, and nothing to convert or to guard."""
    signature, family = form.overloads[0][:2]
    if family is not None or not form.is_method or form.in_place or form.wrapper or gpu.present:
        return False
    return type(tensor) is Tensor and signature.takes_one and not tracking(tensor)


def _bind(
    form: Form, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Overload, dict[str, Any]]:
    out = None
    if form.takes_out and "out" in kwargs:
        kwargs = dict(kwargs)
        out = kwargs.pop("out")
        if out is not None and not tensors_in(out):
            raise ArgumentError(
                f"{form.name}(): argument 'out' must be Tensor, not {type_name(out)}"
            )
    name = form.name
    if form.wrapper is not None:
        form.wrapper.check(form.overloads[0].signature, args, kwargs)
        name = form.wrapper.kernel
    several = len(form.overloads) > 1
    for overload in form.overloads:
        if overload.is_method not in (None, form.is_method):
            continue
        if several and overload.signature.lacks_a_tensor(args):
            continue
        try:
            arguments = overload.signature.bind(name, args, kwargs, form.is_method)
        except ArgumentError as error:
            if not several or isinstance(error, UnpackError):
                raise
            continue
        if out is not None:
            arguments["out"] = out
        return overload, arguments
    signatures = [overload.signature for overload in form.overloads if not overload.hidden]
    # If only one signature could take this many arguments, its own complaint is the clearest.
    count = len(args) + len(kwargs)
    plausible = [
        overload
        for overload in form.overloads
        if not overload.hidden and (len(signatures) == 1 or overload.signature.could_take(count))
    ]
    if len(plausible) == 1:
        plausible[0].signature.bind(name, args, kwargs, form.is_method)
    raise ArgumentError(
        invalid_combination(form.name, signatures, args, kwargs, form.is_method, form.takes_out)
    )


def _reject(form: Form, args: tuple[Any, ...], error: Exception, observer: Observer | None) -> Any:
    """Arguments that do not fit are a failed step too."""

    def fail() -> None:
        raise error from None

    signature, family = form.overloads[0][:2]
    if observer is None or family is None:
        return fail()
    given = dict(zip(signature.positional, args, strict=False))
    return _observe(observer, Call(form.name, family, given), fail)


def _run(form: Form, overload: Overload, arguments: dict[str, Any]) -> Any:
    signature, family = overload[:2]
    if watch.guard is not None:
        watch.guard(form, arguments)
    if (gpu.present or gpu.meta_used) and gpu.working_on is None:
        with working_on(device_for(form.name, family, arguments)):
            return _run(form, overload, arguments)
    if form.instead is not None:
        first, second = arguments.values()
        return form.instead(second, first)

    compute: Compute = signature.call
    if form.differentiable and mode.grad:
        compute = partial(_run_guarded, form.name, signature)
    if form.in_place:
        return run_in_place(compute, arguments, family, form.check_store)
    if form.takes_out and "out" in arguments:
        has_dtype = "dtype" in signature.names
        return run_with_out(form.name, compute, arguments, family, has_dtype, form.check_store)
    result = compute(arguments)
    if family == "create" and watch.call is not None:
        for output in tensors_in(result):
            if id(output) not in watch.call._noted:
                note_sources(output, (), no_origin)
    return result


def _run_guarded(name: str, signature: Signature, arguments: dict[str, Any]) -> Any:
    """A definition that gives no gradient must not pass for one whose gradient is zero."""
    inputs = tensors_in([*arguments.values()])
    if not tracking(*inputs):
        return signature.call(arguments)
    first = inputs[0]
    if first._view is not None:
        # A view whose history cannot be renewed still answers calls that need none, like `size`.
        with suppress(RuntimeError):
            first._view.refresh(first)
    history, writes = first._grad_fn, first._writes.count
    result = signature.call(arguments)
    if type(result) is Tensor and result._grad_fn is not None and result is not first:
        return result
    if result is first and first._writes.count != writes and first._grad_fn is history:
        track_write(first, "NotImplemented", *refuse_gradient(name, inputs))
    outputs = [t for t in tensors_in(result) if can_have_gradient(t)]
    if not any(t.requires_grad or any(t is input for input in inputs) for t in outputs):
        for output in outputs:
            track(output, "NotImplemented", *refuse_gradient(name, inputs))
    return result


def _observe(observer: Observer, call: Call, run: Callable[[], Any]) -> Any:
    observer.before(call)
    watch.call = call
    try:
        call.result = run()
    except BaseException as error:
        call.error = error
        raise
    else:
        call.outputs = call.inputs[:1] if call.name == "setitem" else tensors_in(call.result)
        return call.result
    finally:
        watch.call = None
        observer.after(call)


def _given_dims(call: Call, signature: Signature) -> tuple[int, ...]:
    """The dims that a call's `dim` argument, or its default, names."""
    if not call.inputs:
        return ()
    ndim = call.inputs[0].ndim
    dim = call.arguments.get("dim", signature.default("dim"))
    if dim is None or dim == ():
        return tuple(range(ndim)) if call.family == "reduce" else ()
    dims = dim if isinstance(dim, tuple | list) else (dim,)
    return tuple(d % ndim for d in dims if isinstance(d, int) and -ndim <= d < ndim)
