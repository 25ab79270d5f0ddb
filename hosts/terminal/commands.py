"""The commands and their options.

Each imports its body only when it is called, so that `run` never waits for Streamlit.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import click

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.tutor.i18n import _, current_language, languages, set_default_language
from tensor_tutor.tutor.system_language import system_language

# The help is translated as it is defined, below.
set_default_language(system_language())

_backend = click.option(
    "--backend",
    type=click.Choice(["auto", "engine", "torch"], case_sensitive=False),
    default="auto",
    show_default=True,
    help=_("auto uses PyTorch, if it is installed, only for what the engine lacks."),
)
_json = click.option("--json", "as_json", is_flag=True, help=_("Print one JSON object."))
_courses = click.option(
    "--course",
    "courses",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=_("A folder of further lessons."),
)
_own_project = click.option(
    "--trust",
    is_flag=True,
    help=_("Run it as Python would, with your folder and packages. Put its arguments after --."),
)
_arguments = click.argument("arguments", nargs=-1)
_FILE = click.Path(dir_okay=False, path_type=Path)
_roster = click.option("--roster", type=_FILE, help=_("The students, as CSV or .xlsx."))


def _show_version(context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked:
        print(f"tensor-tutor {terminal.own_version()}")
        context.exit()


@click.group(
    help=_("Learn PyTorch tensors by watching their memory move. With no command, start the app."),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
@click.pass_context
def tensor_tutor(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        context.invoke(serve)


@tensor_tutor.command(help=_("Start the app."))
@click.option("--host", default="127.0.0.1", show_default=True, help=_("Where to listen."))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8501,
    show_default=True,
    help=_("0 picks a free port."),
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=_("Where progress and drafts are kept."),
)
@click.option("--database", metavar="URL", help=_("A PostgreSQL database to use instead."))
@click.option("--assignment", type=_FILE, help=_("Take answers to this assignment."))
@_roster
@_courses
@click.option("--no-browser", is_flag=True, help=_("Do not open a browser."))
@click.option("--trust", is_flag=True, help=_("Let visitors run code that is not confined."))
def serve(
    host: str,
    port: int,
    data: Path | None,
    courses: tuple[Path, ...],
    no_browser: bool,
    trust: bool,
    **options: Any,
) -> None:
    from tensor_tutor.hosts.app import launch

    try:
        launch.serve(host, port, data, not no_browser, trust, courses, **options)
    except launch.LaunchError as error:
        raise terminal.WrongCall(str(error)) from error


@tensor_tutor.command(help=_("Run a program or a notebook. FILE may be - for standard input."))
@click.argument("file")
@_arguments
@_own_project
@_backend
@click.option("--device", default="cpu", show_default=True, help=_("cpu, cuda, cuda:N or mps."))
@click.option(
    "--target",
    type=click.Choice(["ascend", "msadapter"], case_sensitive=False),
    help=_("List the calls that this port's table does not support."),
)
@click.option("--shapes", is_flag=True, help=_("Show each layer's shapes and parameters."))
@_json
def run(file: str, backend: str, device: str, **options: Any) -> None:
    from tensor_tutor.hosts.terminal.run import run_file

    sys.exit(run_file(file, backend, device, **options))


@tensor_tutor.command(help=_("Look up a name of Tensor, search for one, or list them all."))
@click.argument("name", required=False)
@_json
def api(name: str | None, as_json: bool) -> None:
    from tensor_tutor.hosts.terminal.api import show_api

    sys.exit(show_api(name, as_json=as_json))


@tensor_tutor.command(help=_("Run a program on the engine and on PyTorch, and compare each step."))
@click.argument("file")
def compare(file: str) -> None:
    from tensor_tutor.hosts.terminal.compare import compare_file

    sys.exit(compare_file(file))


@tensor_tutor.command(help=_("Check an answer. EXERCISE is an exercise's id, or its file."))
@click.argument("exercise")
@click.argument("file")
@_backend
@_courses
@_json
def check(
    exercise: str,
    file: str,
    backend: Literal["auto", "engine", "torch"],
    courses: tuple[Path, ...],
    as_json: bool,
) -> None:
    from tensor_tutor.hosts.terminal.check import check_file

    sys.exit(check_file(exercise, file, backend, courses, as_json=as_json))


@tensor_tutor.group(help=_("List, test or start a course."))
def course() -> None:
    pass


@course.command("list", help=_("List the lessons and their exercises."))
@_courses
@_json
def course_list(courses: tuple[Path, ...], as_json: bool) -> None:
    from tensor_tutor.hosts.terminal.course import list_lessons

    sys.exit(list_lessons(courses, as_json=as_json))


@course.command("verify", help=_("Run all the code of a course or a lesson; by default, ours."))
@click.argument(
    "folder",
    metavar="[DIR]",
    required=False,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@_backend
def course_verify(folder: Path | None, backend: Literal["auto", "engine", "torch"]) -> None:
    from tensor_tutor.hosts.terminal.course import verify_folder

    sys.exit(verify_folder(folder, backend))


@course.command("new", help=_("Start a course of your own, with one lesson to edit."))
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def course_new(folder: Path) -> None:
    from tensor_tutor.hosts.terminal.course import start_course

    sys.exit(start_course(folder))


_assignment = click.argument("assignment", type=click.Path(path_type=Path))


def _out(folder: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.Path(file_okay=False, path_type=Path)
    return click.option(
        "--out", "-o", type=kind, default=folder, show_default=True, help=_("Where to write.")
    )


@tensor_tutor.command(help=_("Grade a class. SUBMISSIONS is a folder or a zip."))
@_assignment
@click.argument("submissions", type=click.Path(path_type=Path))
@_out("graded")
@click.option("--gradebook", type=_FILE, help=_("A CSV from Canvas or Moodle, to fill in."))
@click.option("--column", help=_("The gradebook's column, if it is not named as the assignment."))
@_roster
@_courses
@click.option("--trust", is_flag=True, help=_("Run students' code even if it is not confined."))
def grade(assignment: Path, submissions: Path, out: Path, **options: Any) -> None:
    from tensor_tutor.hosts.terminal.grade import grade_class

    grade_class(assignment, submissions, out, **options)


@tensor_tutor.group(help=_("Prepare an assignment."))
def homework() -> None:
    pass


@homework.command("new", help=_("Start an assignment's file, with these exercises."))
@_assignment
@click.argument("exercises", nargs=-1)
@click.option("--title")
@_courses
def new_homework(
    assignment: Path, exercises: tuple[str, ...], title: str | None, courses: tuple[Path, ...]
) -> None:
    from tensor_tutor.hosts.terminal.homework import start_assignment

    start_assignment(assignment, title, exercises, courses)


@homework.command(help=_("Write the starters, as a script and as a notebook."))
@_assignment
@_out("handout")
@_roster
@_courses
def handout(assignment: Path, out: Path, roster: Path | None, courses: tuple[Path, ...]) -> None:
    from tensor_tutor.hosts.terminal.homework import write_handouts

    write_handouts(assignment, out, roster, courses)


@homework.command(help=_("Build an autograder for Gradescope."))
@_assignment
@click.option(
    "--out",
    "-o",
    type=click.Path(path_type=Path),
    default="autograder.zip",
    show_default=True,
    help=_("Where to write."),
)
@_roster
@_courses
def gradescope(assignment: Path, out: Path, roster: Path | None, courses: tuple[Path, ...]) -> None:
    from tensor_tutor.hosts.terminal.homework import write_autograder

    write_autograder(assignment, out, roster, courses)


@tensor_tutor.command(help=_("Present a Markdown file, a program, a notebook or a lesson."))
@click.argument("file_or_lesson")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8502,
    show_default=True,
    help=_("0 picks a free port."),
)
@_courses
@click.option("--no-browser", is_flag=True, help=_("Do not open a browser."))
def present(file_or_lesson: str, port: int, courses: tuple[Path, ...], no_browser: bool) -> None:
    from tensor_tutor.hosts.app import launch
    from tensor_tutor.hosts.terminal.present import find_talk

    talk = find_talk(file_or_lesson, courses)
    try:
        launch.serve(port=port, open_browser=not no_browser, courses=courses, talk=talk)
    except launch.LaunchError as error:
        raise terminal.WrongCall(str(error)) from error


@tensor_tutor.command(help=_("Write a file or a lesson as one HTML page that plays offline."))
@click.argument("file_or_lesson")
@_arguments
@_own_project
@click.option(
    "-o",
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help=_("The HTML file to write."),
)
@click.option(
    "--lang",
    type=click.Choice(languages(), case_sensitive=False),
    default=current_language(),
    show_default=True,
    help=_("The language of the page."),
)
@_courses
def export(
    file_or_lesson: str, out: Path, lang: str, courses: tuple[Path, ...], **options: Any
) -> None:
    from tensor_tutor.hosts.terminal.present import export_talk

    sys.exit(export_talk(file_or_lesson, out, courses, lang, **options))


@tensor_tutor.command(help=_("Write the whole tutor as a static site, for any file server."))
@_out("site")
@_courses
def site(out: Path, courses: tuple[Path, ...]) -> None:
    from tensor_tutor.hosts.terminal.site import write_site

    write_site(out, courses)


@tensor_tutor.command(help=_("Show versions, back ends, devices, confinement and the data folder."))
def doctor() -> None:
    from tensor_tutor.hosts.terminal.doctor import examine

    sys.exit(examine())
