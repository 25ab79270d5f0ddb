"""What the engine has for building and training models, read from the engine itself."""

from functools import cache, reduce
from types import ModuleType

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.reference.entries import bare_name

_MODULES = (
    *("nn", "nn.functional", "nn.init", "nn.utils", "nn.utils.rnn"),
    *("optim", "optim.lr_scheduler", "utils.data", "distributions"),
)


@cache
def model_names() -> dict[str, list[str]]:
    """The public classes and functions of each module, such as `torch.nn`."""
    found = {}
    for path in _MODULES:
        module = reduce(getattr, path.split("."), engine)
        public = (name for name in module.__all__ if not name.startswith("_"))
        kept = (name for name in public if not isinstance(getattr(module, name), ModuleType))
        found[f"torch.{path}"] = sorted(kept, key=str.lower)
    return found


def built_in(typed: str) -> str | None:
    """A sentence that says so, if what was typed is one of those names."""
    wanted = bare_name(typed).lower()
    found = [
        f"`{module}.{name}`"
        for module, names in model_names().items()
        for name in names
        if name.lower() == wanted
    ]
    if not found:
        return None
    return _("The built-in engine has {names}.").format(names=", ".join(found))
