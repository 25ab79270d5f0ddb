"""`tensor-tutor doctor`: what is installed, and whether it works."""

import os
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from rich.cells import set_cell_size

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.tutor.data_folder import default_data_folder
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import PoolRunner, Runner
from tensor_tutor.tutor.runner.messages import INSTALL_TORCH

_TRIAL = "import torch\nassert torch.arange(6).view(2, 3).t().stride() == (1, 3)"


def examine() -> int:
    _row("Tensor Tutor", terminal.own_version())
    _row("Python", f"{platform.python_version()} ({platform.system()}, {platform.machine()})")
    for package in ("Streamlit", "Plotly", "NumPy"):
        _row(package, _version(package))
    # Devices are listed as `run` sees them.
    with PoolRunner(trust=True, once=True) as runner:
        healthy = _try_backend(runner, "engine", _("Engine"), _("built in"))
        if "torch" in runner.backends:
            healthy &= _try_backend(runner, "torch", "PyTorch", _version("torch"))
        else:
            _row("PyTorch", _("not installed; to add it: {install}").format(install=INSTALL_TORCH))
        _row(_("Devices"), ", ".join(runner.devices()))
        _row(_("Confinement"), _confinement(runner))
        limits = _("{seconds:g} s, {memory_mb} MB, {output_kb} KB of output, {workers} at once")
        _row(_("Limits"), limits.format(**runner.limits._asdict()))
    healthy &= _try_data_folder(default_data_folder().expanduser().absolute())
    return terminal.SUCCESS if healthy else terminal.FAILED


def _row(label: str, value: str) -> None:
    print(f"{set_cell_size(label, 14)}{value}", flush=True)


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return _("not installed")


def _try_backend(runner: Runner, backend: str, label: str, release: str) -> bool:
    error = runner.run(_TRIAL, backend=backend).error
    if error:
        _row(
            label,
            _("{release}, does not work: {cause}").format(release=release, cause=error.message),
        )
    else:
        _row(label, _("{release}, works").format(release=release))
    return error is None


def _confinement(runner: Runner) -> str:
    if runner.confined:
        return _("confined by Landlock and seccomp; the self-test passed")
    return _("not confined ({cause}); run only code that you trust").format(
        cause=runner.why_unconfined
    )


def _try_data_folder(folder: Path) -> bool:
    nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))
    usable = nearest.is_dir() and os.access(nearest, os.W_OK)
    problem = _("{folder} cannot be written to; choose another with --data")
    _row(_("Data folder"), str(folder) if usable else problem.format(folder=folder))
    return usable
