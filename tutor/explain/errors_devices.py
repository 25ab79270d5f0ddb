"""Errors that come from where tensors live."""

import ast

from ..i18n import _
from .diagnosis import Case, Diagnosis, Rule
from .words import code, say, storage_of


def _two_devices(case: Case) -> Diagnosis:
    step = case.step
    near = case.place_of(lambda tensor: storage_of(step, tensor).device == "cpu")
    far = case.place_of(lambda tensor: storage_of(step, tensor).device != "cpu")
    device = storage_of(step, step.inputs[far]).device
    text = _(
        "{near} is in the CPU's memory and {far} is on {device}. One operation works in one "
        "memory, and PyTorch never moves a tensor unasked."
    )
    text = say(text, near=step.inputs[near], far=step.inputs[far], device=code(device))
    if not case.program.steps:
        return Diagnosis(text)
    on_cpu, on_gpu = case.operand(near), case.operand(far)
    there = f"{on_gpu.text}.device" if isinstance(on_gpu.node, ast.Name) else f'"{device}"'
    return Diagnosis(
        text,
        on_cpu.append(f".to({there})", _("Copy the CPU's tensor to the GPU.")),
        on_gpu.append(".cpu()", _("Copy the GPU's tensor to the CPU.")),
    )


def _numpy_from_gpu(case: Case) -> Diagnosis:
    text = _("NumPy can only read the CPU's memory, and this tensor is on {device}.")
    reason = _("Copy the GPU's tensor to the CPU.")
    edits = []
    if isinstance(call := case.code.node, ast.Call):
        is_method = case.code.text.endswith(".numpy()")
        tensor = case.code.receiver if is_method else case.code.at(call.args[0])
        edits = [tensor.append(".cpu()", reason)]
    return Diagnosis(say(text, device=code(case.found[1])), *edits)


RULES = (
    Rule("two-devices", "to be on the same device|indices should be either on", _two_devices),
    Rule("numpy-from-gpu", r"can't convert (\S+) device type tensor to numpy", _numpy_from_gpu),
)
