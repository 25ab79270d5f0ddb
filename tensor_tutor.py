"""Makes this folder the package `tensor_tutor`, whatever the folder is called.

A clone is seldom named after the package. With the clone on `sys.path`, as it is for `cli.py`,
`app.py` and the tests, `import tensor_tutor` finds this file, which puts the package in its place.
Workers start the same way, so they always load the copy that their parent runs.
"""

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

_folder = os.path.dirname(os.path.realpath(__file__))
_loader = SourceFileLoader(__name__, os.path.join(_folder, "__init__.py"))
_package = type(sys)(__name__)
_package.__spec__ = ModuleSpec(__name__, _loader, origin=_loader.path, is_package=True)
_package.__spec__.submodule_search_locations = _package.__path__ = [_folder]
_package.__file__, _package.__loader__, _package.__package__ = _loader.path, _loader, __name__
sys.modules[__name__] = _package
_loader.exec_module(_package)
