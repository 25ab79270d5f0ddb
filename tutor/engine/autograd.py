"""`torch.autograd`: gradients on request, and operations with a hand-written gradient."""

from ._core.modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from ._ops.gradients import backward_from as backward
from ._ops.gradients import gradients_of as grad

__all__ = ["backward", "enable_grad", "grad", "inference_mode", "no_grad", "set_grad_enabled"]
