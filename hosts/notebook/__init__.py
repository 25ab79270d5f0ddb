"""The tutor inside a notebook or a script: the magics, and the package's public functions."""

from tensor_tutor.tutor.i18n import set_default_language
from tensor_tutor.tutor.system_language import system_language

set_default_language(system_language())
