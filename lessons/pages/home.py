"""The first page: one button to start, and how far the learner has come. home.css styles it."""

from html import escape

from tensor_tutor.lessons.activities.practice import plan_for
from tensor_tutor.lessons.activities.progress import LessonProgress, progress_in, up_next
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.pages.parts import Entry, Link
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import markup


def lede() -> str:
    return _("Predict what a line of code will do, then watch it happen, cell by cell.")


def hero() -> str:
    headline = escape(_("See what PyTorch does to memory."))
    html = f'<h1>{headline}</h1><p class="page-lede">{escape(lede())}</p>'
    return markup.prose(html, "page-hero")


class Home:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._progress = visit, visit.progress()
        self._lessons = [progress_in(lesson, self._progress) for lesson in visit.course.lessons]
        self._following = up_next(self._lessons)

    def start(self) -> Link:
        if self._following is None:
            return Link("practice", _("Keep practising"))
        lesson = self._following.lesson
        if any(each.started for each in self._lessons):
            return Link(lesson.id, _("Continue: {title}").format(title=lesson.text.title))
        return Link(lesson.id, _("Start learning"))

    def tracks(self) -> list[Entry]:
        plan, myths, puzzles = plan_for(self._visit), load_myths(), self._visit.course.puzzles
        tally = _("Answered: {count}").format(count=len(plan.practised))
        if plan.unsettled:
            tally = _("Topics to come back to: {count}").format(count=len(plan.unsettled))
        about = _("Endless questions, with more of those that trip you up.")
        practice = _track("practice", _("Practice"), about, tally, is_due=bool(plan.unsettled))

        judged = progress_in(myths, self._progress).answered
        tally = _("Settled: {done} of {count}").format(done=judged, count=len(myths.predictions))
        about = _("Things that tutorials say. Which of them survive a run?")
        judging = _track("myths", myths.text.title, about, tally)

        if not puzzles:
            return [practice, judging]
        solved = sum(self._progress.exercise(puzzle.id).passed for puzzle in puzzles)
        tally = _("Solved: {solved} of {count}").format(solved=solved, count=len(puzzles))
        about = _("Reach a target with nothing but shapes and strides.")
        return [practice, judging, _track("puzzles", _("Puzzles"), about, tally)]

    def contents_heading(self) -> str:
        tally = _("Finished: {finished} of {count}").format(
            finished=sum(each.finished for each in self._lessons), count=len(self._lessons)
        )
        html = f"<h2>{escape(_('Lessons'))}</h2><p>{escape(tally)}</p>"
        return markup.prose(html, "page-contents")

    def contents(self) -> list[Entry]:
        return [
            _entry(number, each, is_next=each is self._following)
            for number, each in enumerate(self._lessons, start=1)
        ]


def _track(page: str, title: str, about: str, tally: str, *, is_due: bool = False) -> Entry:
    html = (
        f'<div class="page-track {"page-up-next" if is_due else ""}">'
        f"<h2>{escape(title)}</h2><p>{escape(about)}</p><b>{escape(tally)}</b></div>"
    )
    return Entry(page, html)


def _entry(number: int, progress: LessonProgress, *, is_next: bool) -> Entry:
    lesson = progress.lesson
    state = _("{minutes} min").format(minutes=lesson.text.minutes)
    if progress.finished:
        state = _("Finished")
    elif is_next:
        state = _("Up next")
    tally = _("Predictions {answered}/{predictions} · Exercises {passed}/{exercises}").format(
        answered=progress.answered,
        predictions=len(lesson.predictions),
        passed=progress.passed,
        exercises=len(lesson.placed_exercises),
    )
    style = "page-finished" if progress.finished else "page-up-next" if is_next else ""
    html = (
        f'<div class="page-entry {style}"><span class="page-number">{number}</span>'
        f"<div><h3>{escape(lesson.text.title)}</h3>"
        f"<p>{markup.inline_markdown(lesson.text.goal)}</p></div>"
        f'<div class="page-progress"><b>{escape(state)}</b>'
        f'<span class="page-meter"><i style="width: {progress.share_done:.0%}"></i></span>'
        f"<span>{escape(tally)}</span></div></div>"
    )
    return Entry(lesson.id, html)
