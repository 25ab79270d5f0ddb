"""`torch.nn.functional`: activations, layers and losses as plain functions."""

from .._core import FUNCTIONS
from .._lazy import names_in, on_demand

_FAMILIES = {
    "activations": """
        celu elu gelu glu gumbel_softmax hardshrink hardsigmoid hardswish hardtanh leaky_relu
        log_softmax logsigmoid mish prelu relu relu6 selu sigmoid silu softmax softmin softplus
        softshrink softsign tanh tanhshrink threshold
    """,
    "adaptive_pooling": """
        adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d
        adaptive_max_pool2d
    """,
    "attention": "scaled_dot_product_attention",
    "binary_losses": "binary_cross_entropy binary_cross_entropy_with_logits",
    "class_losses": "cross_entropy kl_div nll_loss",
    "convolution": "conv1d conv2d conv3d",
    "dropout": "alpha_dropout dropout dropout1d dropout2d dropout3d",
    "error_losses": "huber_loss l1_loss mse_loss smooth_l1_loss",
    "group_normalization": "group_norm instance_norm local_response_norm",
    "images": "pad pixel_shuffle pixel_unshuffle",
    "layers": "bilinear cosine_similarity embedding linear normalize one_hot pairwise_distance",
    "likelihoods": "gaussian_nll_loss poisson_nll_loss",
    "margins": """
        cosine_embedding_loss hinge_embedding_loss margin_ranking_loss multilabel_soft_margin_loss
        soft_margin_loss triplet_margin_loss
    """,
    "multihead": "multi_head_attention_forward",
    "normalization": "batch_norm layer_norm rms_norm",
    "pooling": "avg_pool1d avg_pool2d avg_pool3d max_pool1d max_pool2d max_pool3d",
    "resizing": "interpolate upsample",
    "transposed_convolution": "conv_transpose1d conv_transpose2d conv_transpose3d",
    "windows": "fold unfold",
}
_LATER = {f".._functional.{family}": names for family, names in _FAMILIES.items()}

relu_ = FUNCTIONS["relu_"]

__all__ = ["relu_", *names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
