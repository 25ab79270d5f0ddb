"""`tensor-tutor course`: lists the lessons, tests a folder of them, or starts a new one."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.lessons.catalog import Lesson, load_course, verify_lesson
from tensor_tutor.lessons.catalog.absolutes import unclaimed
from tensor_tutor.lessons.catalog.arrangement import course_file
from tensor_tutor.lessons.catalog.course import (
    BUILT_IN,
    TEMPLATE,
    lesson_folders,
    load_folder,
    load_myths,
)
from tensor_tutor.lessons.catalog.proofs import proofread
from tensor_tutor.tutor.exercises import Exercise, example, verify
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, PoolRunner, Runner


def list_lessons(courses: Sequence[Path], *, as_json: bool) -> int:
    course = load_course(*courses)
    if as_json:
        lessons = [_entry(lesson) for lesson in course.lessons]
        rest = {"hidden": list(course.hidden), "faults": list(course.faults)}
        terminal.print_json({"version": 1, "lessons": lessons, **rest})
    else:
        for number, lesson in enumerate(course.lessons, start=1):
            print(f"{number:2}  {lesson.id}: {lesson.text.title} ({', '.join(lesson.languages)})")
            print(f"    {_tally([lesson])}")
            if lesson.exercises:
                print("    " + ", ".join(exercise.id for exercise in lesson.exercises))
        if course.hidden:
            print(_("Hidden: {ids}").format(ids=", ".join(course.hidden)))
        for advice in course.advice:
            print(advice)
    for fault in course.faults:
        terminal.say(_("Left out of the course: {fault}").format(fault=fault), "red")
    return terminal.WRONG_CALL if course.faults else terminal.SUCCESS


def _entry(lesson: Lesson) -> dict[str, object]:
    return {
        "id": lesson.id,
        "title": lesson.text.title,
        "languages": list(lesson.languages),
        "predictions": len(lesson.predictions),
        "exercises": [exercise.id for exercise in lesson.exercises],
    }


def verify_folder(folder: Path | None, backend: BackendChoice) -> int:
    with PoolRunner() as runner, ThreadPoolExecutor(runner.limits.workers) as pool:
        runner.warm_up(backend)
        course = load_folder(folder or BUILT_IN)
        if folder and not lesson_folders(folder) and not course_file(folder):
            raise terminal.WrongCall(course.faults[0])
        terminal.require_that_it_ran(runner.run("", backend=backend))
        for line in (*course.faults, *course.advice):
            print(line)
        count = len(course.faults)
        lessons = course.lessons if folder else (*course.lessons, load_myths())
        for lesson in lessons:
            faults = proofread(lesson, () if lesson.id in course.hidden else course.hidden)
            faults += _faults_of(lesson, runner, backend, pool)
            count += len(faults)
            sound = _("{lesson}: no fault").format(lesson=lesson.id)
            print("\n".join(faults) or sound, flush=True)
            for sentence in unclaimed(lesson):
                advice = _("No claim tries this on many inputs: {sentence}")
                print("  " + advice.format(sentence=sentence))
    print(f"{_tally(lessons)} · " + _("Faults: {count}").format(count=count))
    return terminal.FAILED if count else terminal.SUCCESS


def _faults_of(
    lesson: Lesson, runner: Runner, backend: BackendChoice, pool: ThreadPoolExecutor
) -> list[str]:
    checks = [pool.submit(verify_lesson, lesson, runner, backend=backend)]
    checks += [pool.submit(_verify_exercise, each, runner, backend) for each in lesson.exercises]
    return [fault for check in checks for fault in check.result()]


def _verify_exercise(exercise: Exercise, runner: Runner, backend: BackendChoice) -> list[str]:
    if backend == "auto":
        on_engine = example(exercise, runner, backend="engine") is not None
        backend = "engine" if on_engine or "torch" not in runner.backends else "torch"
    return verify(exercise, runner, backend=backend)


def _tally(lessons: Sequence[Lesson]) -> str:
    return _("Examples: {examples} · Predictions: {predictions} · Exercises: {exercises}").format(
        examples=sum(len(lesson.examples) for lesson in lessons),
        predictions=sum(len(lesson.predictions) for lesson in lessons),
        exercises=sum(len(lesson.exercises) for lesson in lessons),
    )


def start_course(folder: Path) -> int:
    if lesson_folders(folder):
        message = _("{folder} already holds a lesson. To add another, copy that one.")
        raise terminal.WrongCall(message.format(folder=folder))
    lesson = folder / TEMPLATE.name
    lesson.mkdir(parents=True)
    for file in sorted(TEMPLATE.iterdir()):
        # Not `copytree`, which would pass on the read-only mode of an installed file.
        print(shutil.copyfile(file, lesson / file.name))
    print(_("Edit these files. Then test them, and see them in the app:"))
    print(f'  tensor-tutor course verify "{folder}"')
    print(f'  tensor-tutor serve --course "{folder}"')
    return terminal.SUCCESS
