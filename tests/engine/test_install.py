"""Standing in for `torch`, undoing that, and loading no more than a program uses."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal, observer, set_observer
from tensor_tutor.tutor.engine._core.devices import gpu
from tensor_tutor.tutor.engine.install import reset

ROOT = Path(__file__).parents[2]
INSTALL = "import sys\nfrom tensor_tutor.tutor.engine.install import install, uninstall\n"
LOADED = "print(*(n.partition('.engine.')[2] for n in sys.modules if '.tutor.engine.' in n))"


def python(*code):
    command = [sys.executable, "-c", "\n".join(map(dedent, code))]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def settings():
    return (
        engine.get_default_dtype(),
        engine.get_default_device(),
        engine.is_grad_enabled(),
        engine.is_inference_mode_enabled(),
        engine.get_num_threads(),
        engine.are_deterministic_algorithms_enabled(),
        engine.backends.cudnn.benchmark,
        engine.cuda.is_available(),
        str(engine.linspace(0, 1, 30)),
        observer.watch.observer,
        len(Refusal.raised),
    )


def test_reset_forgets_every_setting():
    reset()
    start = settings()
    try:
        engine.manual_seed(0)
        engine.set_default_dtype(engine.float64)
        engine.inference_mode().__enter__()
        engine.set_num_threads(3)
        engine.use_deterministic_algorithms(True)
        engine.backends.cudnn.benchmark = True
        engine.set_printoptions(precision=1, threshold=5, linewidth=20, sci_mode=True)
        Refusal("anything")
        gpu.present = True
        set_observer(object())
    finally:
        reset()
    assert settings() == start
    assert engine.initial_seed() != 0


def test_uninstall_leaves_no_trace_and_the_engine_can_be_installed_again():
    code = """
        import importlib.util
        finders = list(sys.meta_path)
        install()
        import torch, torch.nn.functional, torch.distributions
        torch.mine = 1
        torch.set_grad_enabled(False)
        uninstall()
        print(sys.meta_path == finders, [n for n in sys.modules if n.startswith("torch")] == [])
        print(importlib.util.find_spec("torch").origin.endswith("__init__.py"))
        uninstall()
        again = install()
        import torch.nn.functional as F
        print(F is again.nn.functional, not hasattr(again, "mine"), again.is_grad_enabled())
    """
    assert python(INSTALL, code) == ["True"] * 6


def test_a_short_program_loads_no_layers():
    loaded = python(INSTALL, "str(install().arange(6).view(2, 3).t())", LOADED)
    assert "_ops.memory.views" in loaded
    assert not {"nn", "_functional", "linalg", "testing", "_hardware"} & set(loaded)


def test_one_function_loads_its_own_family_and_no_module():
    code = "x = install().ones(1); import torch.nn.functional as F; F.relu(x)"
    loaded = python(INSTALL, code, LOADED)
    parts = [name for name in loaded if name.startswith(("_functional.", "nn.modules."))]
    assert parts == ["_functional.activations"]


def test_the_checker_and_the_pictures_load_the_geometry_alone():
    code = """
        import sys
        import tensor_tutor.tutor.exercises.checker, tensor_tutor.visual.scenes
        import tensor_tutor.tutor.explain, tensor_tutor.tutor.runner
    """
    assert {name.partition(".")[0] for name in python(code, LOADED)} == {"geometry", "_limits"}


def test_a_checkout_offers_the_engine_as_tutor_engine():
    code = "from tutor import engine; print(engine.nn.functional.relu(-engine.ones(())).item())"
    assert python(code) == ["0.0"]
