"""What only PyTorch has is refused by name; what neither has is PyTorch's own error."""

import json
import subprocess
import sys

import pytest

from tests.support import pytorch_names, sessions

REFUSED = {
    "torch.optim.LBFGS": "import torch.optim as optim\noptim.LBFGS",
    "torch.optim.swa_utils": "import torch.optim.swa_utils",
    "torch.utils.data.StackDataset": "from torch.utils.data import StackDataset",
    "torch.distributions.Beta": "import torch\ntorch.distributions.Beta",
    "torch.distributions.Distribution.icdf": "import torch\ntorch.distributions.Normal(0, 1).icdf",
    "torch.distributed.barrier": "import torch.distributed as dist\ndist.barrier",
    "torch.special": "from torch import special",
    "torch.nn.init.sparse_": "from torch.nn.init import sparse_",
    "torch.autograd.functional.jvp": "import torch\ntorch.autograd.functional.jvp",
    "torch.nn.Module.compile": "import torch.nn as nn\nnn.Identity().compile()",
    "torch.nn.CTCLoss": "from torch.nn import CTCLoss",
    "torch.nn.functional.grid_sample": "import torch.nn.functional as F\nF.grid_sample",
    "torch.linalg.eig": "import torch\ntorch.linalg.eig",
    "torch.amp.autocast on cpu": "import torch\ntorch.autocast('cpu')",
    "torch.sparse_coo": "import torch\ntorch.zeros(2, layout=torch.sparse_coo)",
    "torch.compile": "import torch\ntry: torch.compile\nexcept Exception: print('swallowed')",
    "torch.Tensor.to_sparse": "import torch\ntorch.ones(2).to_sparse()",
    "torch.Tensor.stft": "import torch\ntorch.Tensor.stft(torch.ones(2))",
    "torch.Tensor.__dlpack__": "import torch, numpy\nnumpy.from_dlpack(torch.ones(2))",
    "torchvision": "from torchvision import transforms",
    "The xla device": "import torch\ntorch.ones(2, device='xla')",
    "torch.uint16": "import torch, numpy\ntorch.from_numpy(numpy.ones(2, 'uint16'))",
}

ALIKE = [
    "import torch.nn as nn\nprint(nn.__name__)",
    "import torch.testing, torch.linalg, torch.backends.cudnn\nprint(torch.linalg.__name__)",
    "import torch\nprint(hasattr(torch, 'view'), hasattr(torch.ones(1), 'copy'))",
    "import torch\ntorch.ones(1).copy()",
    "import torch\ntorch.Tensor.copy",
    "import torch\ntorch.nn.Dense",
    "import torch\ntorch.nn.functional.dense",
    "import torch\ntorch.linalg.transpose",
    "import torch\ntorch.autograd.tape",
    "import torch\ntorch.cuda.is_ready",
    "import torch\ntorch.random.rand",
    "import torch.install",
    "import torch._core",
    "from torch.nn import Dense",
    "from torch import *\nprint(ones(1))",
    "import inspect, torch\nprint(len(inspect.getmembers(torch.Tensor)) > 700)",
]


def python(code):
    command = [sys.executable, "-W", "ignore", "-c", code]
    done = subprocess.run(command, cwd=sessions.ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_what_only_pytorch_has_is_refused_by_name():
    assert sessions.run("engine", list(REFUSED.values())) == [
        f"Refusal: {name} is not available in the built-in engine\n" for name in REFUSED
    ]


def test_harmless_imports_and_unknown_names_behave_as_in_pytorch():
    assert sessions.run("engine", ALIKE) == sessions.run("torch", ALIKE)


@pytest.fixture(scope="module")
def listed():
    return json.loads(pytorch_names.LIST.read_text(encoding="utf-8"))


def test_the_list_of_names_is_pytorchs(listed):
    code = "import json, tests.support.pytorch_names as names; print(json.dumps(names.collect()))"
    current = json.loads(python(code))
    assert current["pytorch"] == listed["pytorch"]
    # The private names differ from one build of PyTorch to another.
    for owner, names in current["attributes"].items():
        public = {name for name in names.split() if not name.startswith("_")}
        assert public <= set(listed["attributes"][owner].split()), owner


def test_the_engine_offers_no_name_that_pytorch_lacks(listed):
    offered = python(
        "import json, sys\n"
        "from tensor_tutor.tutor.engine.install import install, load_everything\n"
        "torch = install(); load_everything()\n"
        "names = {n: m.__all__ for n, m in sys.modules.items() if n.split('.')[0] == 'torch'}\n"
        "print(json.dumps({**names, 'torch.Tensor': dir(torch.Tensor)}))"
    )
    for owner, names in json.loads(offered).items():
        public = {name for name in names if not name.startswith("_")}
        real = f"{listed['attributes'][owner]} {listed['submodules'].get(owner, '')}"
        assert public - set(real.split()) == set(), owner


def test_the_engine_imports_numpy_only_for_an_exchange():
    code = (
        "import sys; from tensor_tutor.tutor.engine.install import install; torch = install()\n"
        "x = torch.randn(3, 3); str(x @ torch.tensor([1., 2, 3]))\n"
        "print(install() is torch, 'numpy' in sys.modules)\n"
        "x.numpy(); print('numpy' in sys.modules)"
    )
    assert python(code).split() == ["True", "False", "True"]


def test_a_module_that_imports_torch_in_pytorch_leads_back_to_the_engine():
    """Pickling `torch.channels_last` asks every loaded module for that dotted name."""
    import torch

    from tensor_tutor.tutor import engine

    assert torch.random.torch is torch
    assert engine.random.torch is engine
    assert engine.nn.functional.torch is engine
