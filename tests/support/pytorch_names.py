"""Lists the names that PyTorch has, so that the engine can refuse those that it lacks.

`python -m tests.support.pytorch_names` rewrites the engine's copy of the list.
"""

import json
import pkgutil
import sys
from functools import reduce
from pathlib import Path

LIST = Path(__file__).parents[2] / "tutor" / "engine" / "pytorch_names.json"

OWNERS = """
    torch torch.Generator torch.Tensor torch.accelerator
    torch.autograd torch.autograd.function torch.autograd.functional torch.nn.init
    torch.backends torch.backends.cuda torch.backends.cudnn torch.backends.mps
    torch.cuda torch.linalg torch.mps torch.nn torch.nn.functional torch.nn.parameter
    torch.random torch.serialization torch.testing torch.version torch.xpu
    torch.optim torch.optim.optimizer torch.optim.lr_scheduler torch.utils torch.utils.data
    torch.utils.data.dataloader torch.utils.data.dataset torch.utils.data.sampler
    torch.nn.LSTM torch.nn.MultiheadAttention torch.nn.RNNBase
    torch.amp torch.amp.GradScaler torch.backends.cuda.matmul torch.cuda.amp torch.nn.parallel
    torch.distributions torch.distributions.kl
    torch.nn.Module torch.nn.modules torch.nn.utils torch.nn.utils.rnn
""".split()  # noqa: SIM905
_LAYER_FILES = """
    activation batchnorm container conv distance dropout flatten fold instancenorm lazy linear
    loss module normalization padding pixelshuffle pooling rnn sparse transformer upsampling utils
""".split()  # noqa: SIM905
OWNERS += [f"torch.nn.modules.{name}" for name in _LAYER_FILES]
_DISTRIBUTIONS = "Bernoulli Categorical Distribution Independent Multinomial Normal Uniform".split()  # noqa: SIM905
OWNERS += [f"torch.distributions.{n}" for name in _DISTRIBUTIONS for n in (name, name.lower())]
# Its `__getattr__` gives these, and `dir` does not list them.
_MATMUL_SWITCHES = {"allow_tf32", "allow_fp16_accumulation", "fp32_precision"} | {
    f"allow_{dtype}_reduced_precision_reduction" for dtype in ("fp16", "bf16")
}


def _is_usable(name):
    """Python and its libraries probe for most special names, and must simply not find them."""
    return not name.startswith("__") or name in ("__config__", "__dlpack__", "__dlpack_device__")


def collect():
    """Call it in a fresh process: importing a submodule adds to its parent's names."""
    import torch

    attributes, submodules, unstarred = {}, {}, {}
    for name in OWNERS:
        owner = sys.modules.get(name) or reduce(getattr, name.split(".")[1:], torch)
        # cudnn hides its module behind a wrapper, and torch loads a few names on first use.
        names = {*dir(owner), *dir(type(owner)), *dir(vars(owner).get("m"))}
        names |= vars(owner).get("_lazy_modules", set())
        names |= _MATMUL_SWITCHES if name.endswith(".matmul") else set()
        attributes[name] = " ".join(
            sorted(each for each in names if _is_usable(each) and hasattr(owner, each))
        )
        if starred := getattr(owner, "__all__", None):
            public = (each for each in attributes[name].split() if not each.startswith("_"))
            unstarred[name] = " ".join(each for each in public if each not in starred)
        children = {found.name for found in pkgutil.iter_modules(getattr(owner, "__path__", []))}
        loaded = (module.rpartition(".") for module in sys.modules)
        children |= {child for parent, _, child in loaded if parent == name}
        if children:
            submodules[name] = " ".join(sorted(children))
    release = torch.__version__.partition("+")[0]
    lists = {"attributes": attributes, "submodules": submodules, "unstarred": unstarred}
    return {"version": 1, "pytorch": release, **lists}


if __name__ == "__main__":
    LIST.write_text(json.dumps(collect(), indent=1) + "\n", encoding="utf-8")
