"""Choosing where code runs: the back end, and the device."""

from tensor_tutor.lessons.activities.visit import Json, Request, Visit
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice
from tensor_tutor.tutor.runner.messages import IN_A_BROWSER, INSTALL_TORCH, NO_TORCH_IN_A_BROWSER
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


class ListDevices(Request, tag="devices"):
    def reply(self, visit: Visit) -> Json:
        if not has_torch(visit):
            return {"devices": [], "about": ""}
        devices = visit.runner.devices()
        if len(devices) > 1:
            about = _("Code on a GPU is not confined. Press Run to use the device that you choose.")
        elif visit.runner.confined and not visit.trusted:
            about = _(
                "Code on a GPU is not confined. To list GPUs, start Tensor Tutor with `--trust`."
            )
        else:
            about = _("PyTorch finds no GPU on this computer.")
        return {"devices": devices, "about": markup.sentences(about)}


def has_torch(visit: Visit) -> bool:
    return "torch" in visit.runner.backends


def usable(visit: Visit, backend: BackendChoice) -> tuple[BackendChoice, str]:
    """The back end that was chosen; or the engine, with a notice that PyTorch is absent."""
    if backend != "torch" or has_torch(visit):
        return backend, ""
    return "auto", how_to_add_torch(_("Until then, code runs on the built-in engine."))


def how_to_add_torch(meanwhile: str) -> str:
    if IN_A_BROWSER:
        return markup.notice("plain", meanwhile, markup.sentences(_(NO_TORCH_IN_A_BROWSER)))
    how = _("To add it, run this where Tensor Tutor is installed, and then start it again:")
    html = markup.sentences(how) + markup.code(INSTALL_TORCH) + markup.sentences(meanwhile)
    return markup.notice("plain", _("PyTorch is not installed"), html)


def where_it_ran(trace: Trace) -> str:
    if trace.simulated:
        return _("Ran on the built-in engine, with a simulated GPU")
    return _("Ran on PyTorch") if trace.backend == "torch" else _("Ran on the built-in engine")
