"""The inputs of a Python exercise. Its file makes them in a worker, and they come back as data."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

from msgspec import convert

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.exercises.cases import LEEWAY, Case, LayerCase, Spelt, TensorCase
from tensor_tutor.tutor.exercises.model import Exercise, ExerciseError
from tensor_tutor.tutor.exercises.observation import form_of
from tensor_tutor.tutor.exercises.worker.spelling import LARGEST_INPUT
from tensor_tutor.tutor.exercises.worker.teacher import MOST_WEIGHTS
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.runner import BackendChoice, Runner, Task
from tensor_tutor.tutor.trace.model import Failure

CAUSES = {
    "type": N_("an input of type `{name}` cannot be given to an answer"),
    "size": N_("an input has shape {name}; it may have at most {elements} elements"),
    "layer": N_("`{name}` cannot be an input; use PyTorch's simple layers and `nn.Sequential`"),
    "names": N_("each input must be a `dict({name})`"),
    "examples": N_("`examples()` must return a list, not a `{name}`"),
    "weights": N_("the module may have {weights} weights, and half as many in one parameter"),
}

_MAKE_INPUTS = Task("tensor_tutor.tutor.exercises.worker.teacher", "make_inputs")
_VISIBLE, _HIDDEN, _PROBES = 24, 8, 120
_VISIBLE_FOR_MODELS, _PROBES_FOR_MODELS = 14, 30
_SAMPLED, _DRAWS = 5, 500
_SAMPLED_FOR_MODELS, _DRAWS_FOR_MODELS = 3, 150
_REMEMBERED = 128

_made: OrderedDict[tuple[str, str, str], list[dict[str, Any]]] = OrderedDict()
_lock = Lock()


def python_cases(
    exercise: Exercise, seed: int, runner: Runner, backend: BackendChoice
) -> list[Case]:
    """The example to show comes first. A seed other than 0 adds hidden cases."""
    made = _visible(exercise, runner, backend)
    cases: list[Case] = []
    for case in _with_draws(exercise, [_case(exercise, one, made) for one in made], made):
        if case not in cases:
            cases.append(case)
    if not made[0].get("example"):
        # Small enough to read, and large enough to show what happens.
        shown = sorted(cases, key=lambda case: case.size)[len(cases) // 2]
        cases.sort(key=lambda case: case is not shown)
    for one in _make(exercise, runner, backend, f"hidden:{seed}", _HIDDEN) if seed else ():
        if (case := _case(exercise, one, made)) not in cases:
            cases.append(replace(case, leeway=LEEWAY))
    return cases


def python_probes(exercise: Exercise, runner: Runner, backend: BackendChoice) -> list[Case]:
    """Many more cases, on which to test the exercise itself."""
    visible = _visible(exercise, runner, backend)
    made = _make(
        exercise, runner, backend, "probes", _PROBES_FOR_MODELS if is_model(exercise) else _PROBES
    )
    cases = (replace(_case(exercise, one, visible), leeway=10 * LEEWAY) for one in made)
    return sorted(cases, key=lambda case: case.size)


def is_model(exercise: Exercise, cases: Sequence[Case] = ()) -> bool:
    """Whether the answer is a module, or is given one."""
    return exercise.form == "module" or any(case.layers for case in cases)


def _visible(exercise: Exercise, runner: Runner, backend: BackendChoice) -> list[dict[str, Any]]:
    count = _VISIBLE_FOR_MODELS if is_model(exercise) else _VISIBLE
    return _make(exercise, runner, backend, "visible", count)


def _make(
    exercise: Exercise, runner: Runner, backend: BackendChoice, seed: str, count: int
) -> list[dict[str, Any]]:
    assert exercise.python is not None
    # The engine makes them wherever it can, so they are the same whichever back end marks.
    backend = "engine" if backend == "engine" or "torch" not in runner.backends else "auto"
    key = (f"{exercise.id}:{seed}", exercise.python.source, backend)
    with _lock:
        if key in _made:
            _made.move_to_end(key)
            return _made[key]
    payload = {
        "source": exercise.python.source,
        "function": exercise.function,
        "form": form_of(exercise),
        "seed": key[0],
        "count": count,
        "visible": seed == "visible",
    }
    reply = runner.call(_MAKE_INPUTS, payload, backend=backend)
    match reply.value:
        case {"cases": list(made)}:
            with _lock:
                _made[key] = made
                if len(_made) > _REMEMBERED:
                    _made.popitem(last=False)
            return made
        case {"unfit": [cause, name]}:
            text = _(CAUSES[cause]).format(name=name, elements=LARGEST_INPUT, weights=MOST_WEIGHTS)
            raise exercise.fault(("inputs",), text)
    failure = reply.failure or convert(reply.value["error"], Failure)
    cause = _("the inputs could not be made: {type}: {message}")
    cause = cause.format(type=failure.type, message=failure.message)
    raise ExerciseError(exercise.path, failure.line or exercise.lines["inputs",], cause)


def _case(exercise: Exercise, made: dict[str, Any], visible: list[dict[str, Any]]) -> Case:
    """A solution may draw numbers and discard them, as when it overwrites a new layer's weights."""
    varying = {stage for one in (*visible, made) for stage in one["varies_in"]}
    return Case(
        dict(zip(exercise.parameters, map(argument_from, made["arguments"]), strict=True)),
        weights={name: argument_from(weight) for name, weight in made["weights"].items()},
        random=tuple(stage for stage in made["draws_in"] if stage in varying),
    )


def _with_draws(exercise: Exercise, cases: list[Case], made: list[dict[str, Any]]) -> list[Case]:
    """Draws are dear, so a few cases get them: from small to large, and only visible ones."""
    count, draws = (
        (_SAMPLED_FOR_MODELS, _DRAWS_FOR_MODELS)
        if is_model(exercise, cases)
        else (_SAMPLED, _DRAWS)
    )
    varying = [number for number, one in enumerate(made) if one["varies_in"]]
    varying.sort(key=lambda number: cases[number].size)
    places = (len(varying) * step // (count + 1) for step in range(1, count + 1))
    chosen = [cases[varying[place]] for place in places] if varying else []
    return [replace(case, draws=draws) if case in chosen else case for case in cases]


def argument_from(data: Any) -> Any:
    """The reverse of `observation.spelt`."""
    match data:
        case list():
            return tuple(map(argument_from, data))
        case {"list": items}:
            return list(map(argument_from, items))
        case {"dict": pairs}:
            return {argument_from(key): argument_from(value) for key, value in pairs}
        case {"spelt": code}:
            return Spelt(code)
        case {"layer": code, "state": state}:
            return LayerCase(code, {name: argument_from(one) for name, one in state.items()})
        case {"dtype": dtype, "memory": memory, "layout": [shape, strides, offset]}:
            layout = Layout(tuple(shape), tuple(strides), offset)
            return TensorCase(dtype, tuple(memory), layout, data.get("requires_grad", False))
    return data
