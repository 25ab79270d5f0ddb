"""Comparing what a Python exercise asks besides a result: parameters, gradients, modes, chance."""

from collections import Counter
from dataclasses import replace

from msgspec import structs

from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.chance import difference
from tensor_tutor.tutor.exercises.compare import Fault, find_fault, result_fault
from tensor_tutor.tutor.exercises.model import Exercise, translated
from tensor_tutor.tutor.exercises.observation import Aspect, Call, SeenNone, tensors_in
from tensor_tutor.tutor.exercises.worker.observing import ANY_VALUES, GRADIENT_LEEWAY
from tensor_tutor.tutor.i18n import N_, _, paragraph

_OPENINGS = {
    "gradient": N_("The result is right, but the gradient that reaches `{name}` is not."),
    "training-gradient": N_("In training mode, the gradient that reaches `{name}` is wrong."),
    "training": N_("The module is right in eval mode, but not in training mode."),
    "trained": N_("After one call in training mode, the module is wrong in eval mode."),
    "afterwards": N_("After the call, `{name}` does not hold the right values."),
}
_MOST_NAMED = 4


def fault_in(exercise: Exercise, case: Case, yours: Call, expected: Call) -> Fault | None:
    """The first thing wrong with a call, in either form of exercise."""
    python = exercise.python
    if python is None:
        return find_fault(exercise, case, yours, expected, case.leeway)
    plain = find_fault(exercise, case, yours, expected, ANY_VALUES)
    if fault := plain or _parameter_fault(yours, expected):
        return fault
    if yours.objection and python.checks:
        texts, text = yours.objection.texts, _("The result does not pass the check `{name}`.")
        words = translated(texts) if texts else text.format(name=yours.objection.check)
        return Fault(f"check:{yours.objection.check}", words)
    leeway = _widened(python.tolerance, case) if python.compare else ANY_VALUES
    if "result" in case.random:
        fault = _chance_fault("result", yours, expected) if python.compare else None
        leeway = ANY_VALUES
    elif fault := find_fault(exercise, case, yours, expected, leeway):
        fault = replace(fault, text=paragraph([fault.text, *_remarks(case, yours, expected)]))
    faults = (_aspect_fault(case, yours, expected, one, leeway) for one in expected.aspects)
    return fault or next(filter(None, faults), None)


def showing(call: Call, fault: Fault) -> Call:
    """The call, with what the fault is about in place of its result."""
    if fault.aspect is None:
        return call
    aspect = call.aspect(*fault.aspect)
    return structs.replace(call, result=aspect.result if aspect else SeenNone())


def _widened(leeway: float, case: Case) -> float:
    """A hidden input is judged more kindly, so that no mark hangs on the secret."""
    return leeway if case.leeway == 1 else max(case.leeway, 10 * leeway)


def _remarks(case: Case, yours: Call, expected: Call) -> list[str]:
    """What may explain a module's wrong values."""
    remarks = []
    if training := expected.aspect("training", ""):
        remarks.append(_("Both modules were given the same weights."))
        ours = yours.aspect("training", "")
        if ours and not case.random and not result_fault(ours.result, training.result, 10):
            remarks.append(_("Yours is right in training mode, but not in eval mode."))
    shapes = Counter(one.shape for one in yours.parameters)
    guessed = [one for one in yours.parameters if one.role != one.name and shapes[one.shape] > 1]
    if guessed:
        pairs = ", ".join(f"`{one.name}` → `{one.role}`" for one in guessed[:_MOST_NAMED])
        text = _("Your parameters have other names, so they were paired in order: {pairs}.")
        remarks.append(text.format(pairs=pairs))
    return remarks


def _parameter_fault(yours: Call, expected: Call) -> Fault | None:
    ours = {one.role: one for one in yours.parameters}
    missing = [one for one in expected.parameters if one.name not in ours]
    extra = [one for one in yours.parameters if one.role is None]
    sentences = []
    for text, parameters in (
        (_("`parameters()` lacks {parameters}."), missing),
        (_("`parameters()` should not have {parameters}."), extra),
    ):
        names = [f"`{one.name}` {one.shape}" for one in parameters[:_MOST_NAMED]]
        names += ["…"] * (len(parameters) > _MOST_NAMED)
        sentences += [text.format(parameters=", ".join(names))] if names else []
    for wanted in expected.parameters if not sentences else ():
        if ours[wanted.name].learns != wanted.learns:
            text = _("`{name}` should have `requires_grad={value}`.")
            return Fault("frozen", text.format(name=ours[wanted.name].name, value=wanted.learns))
    return Fault("parameters", paragraph(sentences)) if sentences else None


def _chance_fault(stage: str, yours: Call, expected: Call) -> Fault | None:
    if stage not in expected.samples:
        return None
    text = difference(yours.samples.get(stage, {}), expected.samples[stage])
    return Fault("chance", text) if text else None


def _aspect_fault(
    case: Case, yours: Call, expected: Call, wanted: Aspect, leeway: float
) -> Fault | None:
    kind, name = wanted.kind, wanted.name
    if wanted.error:
        return None
    ours, is_gradient = yours.aspect(kind, name), kind.endswith("gradient")
    if ours is None and is_gradient:
        if (broken := yours.aspect(kind, "")) and broken.error:
            text = _("The result is right, but `backward()` raised `{type}`: {message}")
            text = text.format(type=broken.error.type, message=broken.error.message)
            return Fault("backward", text)
        text = _("The result is right, but it is cut off from the graph: no gradient flows back.")
        return Fault("no-graph", text)
    is_random = kind == "training" and kind in case.random
    leeway = ANY_VALUES if is_random else max(leeway, _widened(GRADIENT_LEEWAY, case) * is_gradient)
    name = name.removeprefix("self.")
    place = f"{name}.grad" if is_gradient else name
    fault = result_fault(ours.result if ours else SeenNone(), wanted.result, leeway, place)
    fault = fault or (_chance_fault(kind, yours, expected) if is_random else None)
    if fault is None:
        return None
    sentences = [_(_OPENINGS[kind]).format(name=name), fault.brief or fault.text]
    if is_gradient and sum(len(one.values or ()) for one in tensors_in(expected.result)) > 1:
        sentences.append(_("The gradient that was fed back is 1, -2, 3, 0.5, … in reading order."))
    return Fault(fault.kind, paragraph(sentences), aspect=(kind, wanted.name))
