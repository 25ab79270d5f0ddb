"""`%tutor lesson NAME`: a lesson's text and cards, as in the app. Its code runs in workers."""

from functools import cache, partial

from msgspec import to_builtins
from msgspec.json import encode

from tensor_tutor.hosts.notebook import kernel, stills
from tensor_tutor.hosts.notebook.outputs import Json, Output
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.exercise import prompt_of
from tensor_tutor.lessons.activities.prediction import text_html
from tensor_tutor.lessons.activities.requests import read_request, refusal, respond
from tensor_tutor.lessons.activities.visit import Refused, Visit
from tensor_tutor.lessons.catalog import Aside, Example, ExerciseSlot, Lesson, Prediction, Prose
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.lessons.pages.lesson import body, opening
from tensor_tutor.tutor.data_folder import default_data_folder
from tensor_tutor.tutor.store import Store
from tensor_tutor.visual import markup
from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.tones import Tones


class LessonPage(Output):
    def __init__(self, lesson: Lesson) -> None:
        self._text = f"{lesson.text.title}\n{lesson.text.goal}"
        self._html = opening(lesson, kernel.course()) + _saved(lesson)
        self._opening = partial(_opening, lesson)
        self._respond = _reply_to


def _reply_to(request: Json) -> bytes:
    try:
        return respond(_visit(), read_request(encode(request)))
    except Refused as refused:
        return refusal(refused)


@cache
def _visit() -> Visit:
    """Whoever can send a request here can run any code in the kernel, and so is trusted."""
    store = Store.in_folder(default_data_folder() / "notebook")
    return Visit("notebook", CourseRuns(kernel.course(), kernel.runner()), store, trusted=True)


def _opening(lesson: Lesson) -> Json:
    parts = [opening(lesson, kernel.course()), *body(lesson, _visit().progress())]
    return {
        "isLesson": True,
        "parts": [
            {"html": part} if isinstance(part, str) else {"request": to_builtins(part.request)}
            for part in parts
        ],
    }


def _saved(lesson: Lesson) -> str:
    """The text and the code, with the first example's picture. It gives away no answer."""
    html = ""
    for block, _sequel in with_sequels(lesson.text.blocks):
        match block:
            case Prose() | Aside():
                html += text_html(lesson, block)
            case Example():
                picture = _picture(block) if block is lesson.examples[0] else ""
                html += stills.code(block.code.source) + picture
                html += markup.markdown(block.caption, lesson.folder)
            case Prediction():
                html += stills.code(block.source)
                html += markup.markdown(block.question, lesson.folder)
            case ExerciseSlot():
                exercise = lesson.exercise(block.id)
                html += stills.notice("plain", exercise.title, prompt_of(exercise))
    return html


def _picture(example: Example) -> str:
    trace = _visit().runs.trace(example.code.source)
    if not trace.steps:
        return ""
    return stills.image(scene_of(trace.steps[example.code.first_step(trace)], Tones(trace.steps)))
