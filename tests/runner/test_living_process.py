"""Recording starts and stops in a process that lives on, and leaves that process as it was."""

import json
import subprocess
import sys
from functools import cache

import pytest

from tensor_tutor.tutor.runner import Limits, PoolRunner, Runner
from tests.support.server import ROOT

INTERRUPT = "import signal\ndef interrupt(*given): signal.raise_signal(signal.SIGINT)\n"

ENDINGS = {
    "success": ("torch.Tensor(2); torch.LongTensor([1])", ["Tensor", "LongTensor"], None),
    "error": ("x = torch.ones(2)\nx.view(3)", ["ones", "view"], "RuntimeError"),
    "syntax": ("x = (", [], "SyntaxError"),
    "interrupt": (INTERRUPT + "x = torch.ones(2)\ninterrupt()", ["ones"], "KeyboardInterrupt"),
    "interrupt inside a call": (
        INTERRUPT + "x = torch.ones((), requires_grad=True)\n"
        "x.register_hook(interrupt)\nx.backward()",
        ["ones"],
        "KeyboardInterrupt",
    ),
    "failed import": ("x = torch.ones(2)\nimport no_such_module", ["ones"], "ModuleNotFoundError"),
    "exit": ("x = torch.ones(2)\nexit(3)", ["ones"], "SystemExit"),
    "limit": ("x = torch.ones(2)\nwhile True: print(1)", ["ones"], "OutputLimit"),
    "swallowed limit": ("x = torch.ones(2)\ntry: input()\nexcept: pass", ["ones"], "NoInput"),
    "own changes": (
        "import io, sys, warnings\nsys.stdout = io.StringIO()\nsys.setrecursionlimit(500)\n"
        "warnings.simplefilter('error')\nx = torch.ones(2)",
        ["ones"],
        None,
    ),
}
ONLY_ON = {
    "engine": {
        "settings": "# simulate: cuda\ntorch.set_default_dtype(torch.float64)\n"
        "torch.set_grad_enabled(False)\ntorch.ones(1).cuda()\ntorch.fft.fft",
        "afterwards": "print(torch.cuda.is_available(), torch.ones(1).dtype, "
        "torch.is_grad_enabled())",
    },
    "torch": {
        "hooks": INTERRUPT + "x = torch.ones((), requires_grad=True)\n"
        "own = x.register_hook(interrupt)\ny = x * 2\n"
        "try: y.backward(retain_graph=True)\nexcept KeyboardInterrupt: own.remove()\n"
        "print(len(y.grad_fn.register_prehook(print).hooks_dict_ref()))",
        "own mode": "class Mine(torch.overrides.BaseTorchFunctionMode): pass\nMine().__enter__()",
        "modes": "for _ in range(2): print(type(torch._C._pop_torch_function_stack()).__name__)\n"
        "print(torch._C._len_torch_function_stack())",
        "optimizer": "torch.optim.SGD([torch.ones(1)]).step()\ntorch.FloatTensor([1])",
        "tables": "from torch._dynamo.utils import tensortype_to_dtype as kinds\n"
        "print(torch.FloatTensor._real in kinds)",
        "refused replay": "x = torch.ones(2, dtype=torch.half)\ntorch.complex(x, x)",
    },
}


@cache
def results_on(backend):
    programs = {name: source for name, (source, _ops, _error) in ENDINGS.items()}
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.living_process", backend],
        input=json.dumps(programs | ONLY_ON[backend]).encode(),
        stdout=subprocess.PIPE,
        cwd=ROOT,
        check=True,
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_however_a_program_ends_nothing_stays_patched_and_no_tensor_is_held(backend, ending):
    _source, ops, error = ENDINGS[ending]
    result = results_on(backend)[ending]
    assert (result["ops"], result["error"], result["changed"]) == (ops, error, [])


def test_the_engine_forgets_a_programs_settings():
    results = results_on("engine")
    assert results["settings"]["error"] == "Refusal"
    assert results["afterwards"]["stdout"] == "False torch.float32 True\n"


def test_a_call_that_the_engine_refuses_to_replay_is_not_remembered():
    result = results_on("torch")["refused replay"]
    assert (result["error"], result["changed"]) == (None, [])


def test_an_interrupted_backward_pass_keeps_none_of_our_hooks():
    assert results_on("torch")["hooks"]["stdout"] == "1\n"


def test_a_programs_own_mode_stays_and_ours_goes():
    assert results_on("torch")["modes"]["stdout"] == "_Feed\nMine\n0\n"


def test_a_module_imported_during_a_recording_sees_the_real_pytorch():
    results = results_on("torch")
    assert (results["optimizer"]["error"], results["optimizer"]["ops"][-1]) == (None, "FloatTensor")
    assert results["tables"]["stdout"] == "True\n"


def test_runner_gives_the_pool_and_leaves_other_kinds_alone():
    class Other(Runner):
        pass

    with Runner(Limits(seconds=3), once=True) as usual:
        assert (type(usual), usual.limits.seconds) == (PoolRunner, 3)
    assert type(Other()) is Other
