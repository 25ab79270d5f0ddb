"""Makes a deck from a lesson, a program or a lecturer's own file, by running its code."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Protocol

from tensor_tutor.lessons.activities.report import advice_on, first_step_to_show
from tensor_tutor.lessons.catalog import (
    Aside,
    Code,
    Example,
    ExerciseSlot,
    Lesson,
    LessonError,
    LessonText,
    Prediction,
    Prose,
    load_lesson,
)
from tensor_tutor.lessons.catalog.model import ASIDE_TITLES
from tensor_tutor.lessons.catalog.parser import parse_talk
from tensor_tutor.lessons.talks import prose
from tensor_tutor.lessons.talks.context import Context, lacks_a_name
from tensor_tutor.lessons.talks.slides import Deck, Figure, Opening, Question, Slide, Text
from tensor_tutor.tutor.authored import without_comments
from tensor_tutor.tutor.exercises import Exercise, ExerciseError, load_exercise
from tensor_tutor.tutor.exercises.reader import exercise_file
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.i18n import _, current_language, using_language
from tensor_tutor.tutor.practice.results import Run, UnanswerableError, find_result
from tensor_tutor.tutor.source import SourceError, read_source, repair
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup

_MARKDOWN_SUFFIXES = (".md", ".markdown")
_MOST_NOTES = 2
_LONGEST_TITLE = 120


class DeckError(Exception):
    """There is nothing to present. The message says why."""


class RunFile(Protocol):
    def __call__(self, source: str, /, *, cells: tuple[int, ...] = ()) -> Trace: ...


def deck_of_lesson(lesson: Lesson, run: Run) -> Deck:
    return _Builder(lesson.text, run, lesson.exercise, is_talk=False).deck()


def deck_of_trace(trace: Trace, title: str, first: int = 0) -> Deck:
    return Deck(title, (_figure_with_advice(trace, first), *_failed_cells(trace)))


def deck_of_edit(trace: Trace, original: str) -> Deck:
    """It opens where the program parts from `original`."""
    return deck_of_trace(trace, _("What if?"), first_step_to_show(trace, original))


def title_of_program(given: str) -> str:
    """`given` comes from a link."""
    return given[:_LONGEST_TITLE] or _("Playground")


def deck_of_file(path: Path, run: RunFile) -> Deck:
    """A lesson's folder or one of its files, any other Markdown, a script or a notebook."""
    try:
        if path.is_dir():
            if not any(path.glob("[a-z][a-z].md")):
                raise DeckError(_("{path} is a folder that holds no lesson.").format(path=path))
            return deck_of_lesson(load_lesson(path), run)
        if path.suffix.lower() not in _MARKDOWN_SUFFIXES:
            source = read_source(path)
            if not source.text.strip():
                raise DeckError(_("{path} is empty.").format(path=path))
            return deck_of_trace(run(source.text, cells=source.cell_lines), path.stem)
        if re.fullmatch(r"\d+-.+/[a-z]{2}\.md", "/".join(path.resolve().parts[-2:])):
            with using_language(path.stem if path.is_file() else current_language()):
                return deck_of_lesson(load_lesson(path.parent), run)
        return _deck_of_markdown(path, run)
    except (LessonError, ExerciseError, SourceError) as error:
        raise DeckError(str(error)) from error


def _deck_of_markdown(path: Path, run: Run) -> Deck:
    text, is_lesson = parse_talk(path)
    if not text.blocks:
        raise DeckError(_("{path} has nothing to show.").format(path=path))

    def exercise(id: str) -> Exercise:
        return load_exercise(exercise_file(path.parent, id))

    return _Builder(text, run, exercise, is_talk=not is_lesson).deck()


def _figure_with_advice(trace: Trace, first: int) -> Figure:
    on_own_slide = {failure.span for failure in trace.cell_errors}
    fitting = [n for n in advice_on(trace) if n.severity != "error" or n.span not in on_own_slide]
    shown = [note for note in fitting if note.kind != "not-drawn"][:_MOST_NOTES]
    shown += [note for note in fitting if note.kind == "not-drawn"]
    advice = "\n\n".join(note.text for note in shown)
    first = first % len(trace.steps) if trace.steps else 0
    return Figure(trace, first, markup.sentences(advice) if advice else "")


def _failed_cells(trace: Trace) -> Iterator[Text]:
    """A slide for each: its line, its error and the explanation."""
    explained = notes(trace) if trace.cell_errors else []
    lines = trace.source.split("\n")
    for failure in trace.cell_errors:
        span, cell = failure.span, trace.locate(failure.line or 0).cell
        heading = _("Cell {cell} fails").format(cell=cell) if cell else _("A cell fails")
        code = markup.code(lines[span.line - 1].strip()) if span else ""
        error = f"<p><b>{escape(failure.type)}</b>: {escape(failure.message)}</p>"
        why = [note.text for note in explained if note.severity == "error" and note.span == span]
        parts = (code + error, *(f"<p>{markup.sentences(text)}</p>" for text in why))
        yield Text(escape(heading), parts)


class _Builder:
    """Walks through a text, and remembers its latest heading and, in a talk, its code."""

    def __init__(
        self, text: LessonText, run: Run, exercise: Callable[[str], Exercise], *, is_talk: bool
    ) -> None:
        self._text, self._run, self._exercise = text, cache(run), exercise
        self._is_talk = is_talk
        self._context = Context(self._run)
        self._heading = ""

    def deck(self) -> Deck:
        slides: list[Slide] = [Opening(self._text.title, markup.inline_markdown(self._text.goal))]
        for block in self._text.blocks:
            match block:
                case Prose():
                    slides += self._prose(block.markdown)
                case Aside():
                    slides += self._box(
                        escape(_(ASIDE_TITLES[block.tone])), block.markdown, block.tone
                    )
                case Example():
                    code = self._context.completed(block.code) if self._is_talk else block.code
                    slides.append(self._figure(code, block.caption))
                case Prediction():
                    asked = self._in_context(block) if self._is_talk else block
                    slides += [self._question(asked), self._figure(asked.code, asked.explanation)]
                case ExerciseSlot():
                    slides += self._task(self._exercise(block.id))
        return Deck(self._text.title, tuple(slides))

    def _prose(self, markdown: str) -> Iterator[Slide]:
        pieces = list(prose.cut(markdown, run_fences=self._is_talk))
        for piece, following in pairwise([*pieces, None]):
            match piece:
                case prose.Heading():
                    self._heading = markup.inline_markdown(piece.markdown)
                    if self._heading and not isinstance(following, prose.Page):
                        yield Text(self._heading, ())
                case prose.Page():
                    yield Text(self._heading, tuple(map(self._html, piece.ideas)))
                case prose.CodeBlock():
                    yield self._fence(repair(piece.source).text.rstrip())

    def _box(self, heading: str, markdown: str, tone: str) -> Iterator[Text]:
        """A heading inside it leads the slide that follows."""
        lead: list[str] = []
        for piece in prose.cut(without_comments(markdown)):
            if isinstance(piece, prose.Heading):
                lead.append(f"### {piece.markdown}")
            elif isinstance(piece, prose.Page):
                yield Text(heading, tuple(map(self._html, (*lead, *piece.ideas))), tone)
                lead = []
        if lead:
            yield Text(heading, tuple(map(self._html, lead)), tone)

    def _task(self, exercise: Exercise) -> Iterator[Text]:
        title = markup.inline_markdown(_("Exercise: {title}").format(title=exercise.title))
        faulty = exercise.starter.removeprefix("import torch\n").strip("\n")
        # Beside the code, a second blank line is not worth smaller type.
        listing = markup.code(re.sub(r"\n{3,}", "\n\n", faulty)) if exercise.kind == "fix" else ""
        for slide in self._box(title, exercise.prompt, "exercise"):
            yield replace(slide, listing=listing)

    def _html(self, markdown: str) -> str:
        return markup.markdown(markdown, self._text.path.parent)

    def _figure(self, code: Code, note: str) -> Figure:
        trace = self._run(code.source)
        return Figure(trace, code.first_step(trace), self._html(note), code.image)

    def _in_context(self, prediction: Prediction) -> Prediction:
        is_about_running = prediction.kind == "truth" and prediction.subject in ("runs", "fails")
        subject = "" if is_about_running else f"({prediction.subject})"
        code = self._context.completed(prediction.code, subject)
        return replace(prediction, code=code)

    def _question(self, prediction: Prediction) -> Question:
        trace = self._run(prediction.source)
        try:
            # "It fails" would be marked as the answer, where the author only forgot a line.
            if trace.error and lacks_a_name(trace) and not prediction.code.fails:
                raise UnanswerableError(f"{trace.error.type}: {trace.error.message}")
            result = find_result(prediction, self._run)
        except UnanswerableError as reason:
            cause = _("This question cannot be run: {reason}").format(reason=reason)
            raise DeckError(f"{self._text.path}:{prediction.line}: {cause}") from reason
        return Question(prediction, result, self._html(prediction.question))

    def _fence(self, code: str) -> Figure:
        trace = self._run(self._context.program(code))
        above = trace.source.count("\n") - code.count("\n")
        own = (number for number, step in enumerate(trace.steps) if step.span.line > above)
        return _figure_with_advice(trace, next(own, -1))
