"""`site`: the whole tutor as a folder of static files."""

from collections.abc import Sequence
from pathlib import Path

from tensor_tutor.hosts.site.build import build_site
from tensor_tutor.hosts.site.errors import SiteError
from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.tutor.i18n import _


def write_site(out: Path, courses: Sequence[Path]) -> None:
    course = load_course(*courses)
    if course.faults:
        mend = _("No site was built, since it would lack these lessons.")
        raise terminal.WrongCall("\n".join([*course.faults, mend]))
    for advice in course.advice:
        terminal.say(advice)
    try:
        size = build_site(course, out, terminal.say)
    except SiteError as error:
        raise terminal.WrongCall(str(error)) from error
    terminal.say(_("Wrote {path} ({size} MB).").format(path=out, size=f"{size / 1e6:.1f}"))
    command = f'python -m http.server --bind 127.0.0.1 --directory "{out}"'
    terminal.say(_("To look at it, run: {command}").format(command=command))
