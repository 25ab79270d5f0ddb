"""`torch.nn.utils`: clipping gradients, and padding and packing sequences."""

from ..._lazy import names_in, on_demand

_LATER = {
    ".": "rnn",
    "._parameters": """
        clip_grad_norm_ clip_grad_value_ clip_grads_with_norm_ get_total_norm parameters_to_vector
        vector_to_parameters
    """,
    "._rescaling": "spectral_norm weight_norm",
}

__all__ = [*names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
