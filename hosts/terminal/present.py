"""`present` and `export`: a lesson or a file as a talk, on the projector or in one HTML file."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.hosts.terminal.blocked import blocked_notes
from tensor_tutor.hosts.terminal.places import Places
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.talks.decks import DeckError, deck_of_file
from tensor_tutor.lessons.talks.pages import TITLE_END, exported_page
from tensor_tutor.lessons.talks.slides import Deck, Figure
from tensor_tutor.tutor.homework.saving import EARLIER, save_keeping
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.runner import PoolRunner
from tensor_tutor.tutor.runner.project import Project, run_project
from tensor_tutor.tutor.trace.model import Trace

_NOT_FOR_OUTPUT = (".py", ".md", ".markdown", ".ipynb", ".yaml")


def find_talk(name: str, courses: Sequence[Path]) -> Path:
    """A file, or else the folder of the lesson with this id."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    course = load_course(*courses)
    if name in course.hidden:
        course = load_course(*courses, arranged=False)
    if lesson := course.lesson(name):
        return lesson.original.path.parent
    if path.is_dir():
        return path
    message = _("There is no file or lesson named {name}. The lessons are: {lessons}.")
    lessons = ", ".join(lesson.id for lesson in course.lessons)
    raise terminal.WrongCall(message.format(name=name, lessons=lessons))


def export_talk(
    name: str,
    out: Path,
    courses: Sequence[Path],
    language: str,
    *,
    trust: bool = False,
    arguments: Sequence[str] = (),
) -> int:
    terminal.require_trust_for(arguments, trust=trust)
    talk = find_talk(name, courses)
    if out.suffix.lower() in _NOT_FOR_OUTPUT or (out.exists() and out.samefile(talk)):
        message = _("{path} is no place for a web page. Give a name that ends in .html.")
        raise terminal.WrongCall(message.format(path=out))
    if trust and (talk.is_dir() or talk.suffix.lower() in (".md", ".markdown")):
        # Their code is run several times, which must not happen to code that can change files.
        raise terminal.WrongCall(_("--trust takes a program or a notebook, and no lesson or talk."))
    with PoolRunner() as runner, using_language(language):

        @cache
        def run(source: str, *, cells: tuple[int, ...] = ()) -> Trace:
            if trust:
                trace = run_project(Project.of(talk, source, cells), arguments, show_last=True)
            else:
                trace = runner.run(source, show_last=True, cells=cells)
            terminal.require_that_it_ran(trace)
            return trace

        try:
            deck = deck_of_file(talk, run)
        except DeckError as error:
            raise terminal.WrongCall(str(error)) from error
        confined = not trust and runner.confined
    _write_page(out, exported_page(deck).encode())
    _mention_failures(deck, talk, trusted=trust, confined=confined)
    size = f"{out.stat().st_size / 1e6:.1f}"
    terminal.say(_("Wrote {path} ({size} MB).").format(path=out, size=size))
    return terminal.SUCCESS


def _write_page(out: Path, page: bytes) -> None:
    """An earlier export is replaced. Any other file of that name is kept."""
    if out.is_file() and out.stat().st_size and TITLE_END.encode() not in out.read_bytes():
        if note := save_keeping(out.parent, {out.name: page}, out.parent / EARLIER, ""):
            terminal.say(note)
    else:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(page)


def _mention_failures(deck: Deck, talk: Path, *, trusted: bool, confined: bool) -> None:
    """An error may be the point of a demo, so it does not fail the export."""
    program = deck.slides[0]
    if isinstance(program, Figure):
        places = Places(str(talk), program.trace)
        for error in program.trace.failures:
            if error is program.trace.error:
                text = _("The program stops with {type}: {message}. The page shows that too.")
            else:
                text = _("{place} fails with {type}: {message}. The page shows that too.")
            place, message = places.name(error.line), error.message.rstrip(".")
            terminal.say(text.format(place=place, type=error.type, message=message), "yellow")
    traces = (slide.trace for slide in deck.slides if isinstance(slide, Figure))
    blocked = (blocked_notes(t, str(talk), trusted=trusted, confined=confined) for t in traces)
    for text in dict.fromkeys(note.text for notes in blocked for note in notes):
        terminal.say(text, "yellow")
