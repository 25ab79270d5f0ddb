"""`torch.nn.modules`: the layers. Each file has PyTorch's name, which `type(layer)` shows."""

from ..._lazy import names_in, on_demand

CLASSES = {
    ".activation": """
        CELU ELU GELU GLU Hardshrink Hardsigmoid Hardswish Hardtanh LeakyReLU LogSigmoid LogSoftmax
        Mish MultiheadAttention PReLU ReLU ReLU6 SELU SiLU Sigmoid Softmax Softmax2d Softmin
        Softplus Softshrink Softsign Tanh Tanhshrink Threshold
    """,
    ".batchnorm": """
        BatchNorm1d BatchNorm2d BatchNorm3d LazyBatchNorm1d LazyBatchNorm2d LazyBatchNorm3d
    """,
    ".container": "ModuleDict ModuleList ParameterDict ParameterList Sequential",
    ".conv": """
        Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d ConvTranspose3d LazyConv1d LazyConv2d
        LazyConv3d LazyConvTranspose1d LazyConvTranspose2d
    """,
    ".distance": "CosineSimilarity PairwiseDistance",
    ".dropout": "AlphaDropout Dropout Dropout1d Dropout2d Dropout3d",
    ".flatten": "Flatten Unflatten",
    ".fold": "Fold Unfold",
    ".instancenorm": "InstanceNorm1d InstanceNorm2d InstanceNorm3d",
    ".linear": "Bilinear Identity LazyLinear Linear",
    ".loss": """
        BCELoss BCEWithLogitsLoss CosineEmbeddingLoss CrossEntropyLoss GaussianNLLLoss
        HingeEmbeddingLoss HuberLoss KLDivLoss L1Loss MSELoss MarginRankingLoss
        MultiLabelSoftMarginLoss NLLLoss PoissonNLLLoss SmoothL1Loss SoftMarginLoss
        TripletMarginLoss
    """,
    ".module": "Module",
    ".normalization": "GroupNorm LayerNorm LocalResponseNorm RMSNorm",
    ".padding": """
        CircularPad1d CircularPad2d ConstantPad1d ConstantPad2d ReflectionPad1d ReflectionPad2d
        ReplicationPad1d ReplicationPad2d ZeroPad1d ZeroPad2d
    """,
    ".pixelshuffle": "PixelShuffle PixelUnshuffle",
    ".pooling": """
        AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d AdaptiveMaxPool1d AdaptiveMaxPool2d
        AvgPool1d AvgPool2d AvgPool3d MaxPool1d MaxPool2d MaxPool3d
    """,
    ".rnn": "GRU GRUCell LSTM LSTMCell RNN RNNBase RNNCell RNNCellBase",
    ".sparse": "Embedding",
    ".transformer": """
        Transformer TransformerDecoder TransformerDecoderLayer TransformerEncoder
        TransformerEncoderLayer
    """,
    ".upsampling": "Upsample UpsamplingBilinear2d UpsamplingNearest2d",
}
_LATER = {**CLASSES, ".": " ".join(["lazy", "utils", *(home[1:] for home in CLASSES)])}

__all__ = [*names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
