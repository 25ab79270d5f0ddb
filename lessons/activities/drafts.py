"""Keeps what a learner types. Text that a save would destroy goes to the editor's history first.

Each editor has a *place*, such as `playground`. The editor in the browser is the one owner of its
text: nothing here changes that text, and a reply can only offer another.
"""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.examples.numpy_pairs import PAIRS
from tensor_tutor.tutor.exercises import Exercise
from tensor_tutor.tutor.i18n import _

# A host with no homework need not have its libraries.
if TYPE_CHECKING:
    from tensor_tutor.tutor.homework.assignment import Item
    from tensor_tutor.tutor.homework.hand_in import HandIn
    from tensor_tutor.tutor.homework.roster import Student

DRAFT_BYTES = 200_000

PLAYGROUND = "playground"
LINKED_PLAYGROUND = "playground/link"
COMPARE = "compare"

_PAGE_EDITORS = {PLAYGROUND, LINKED_PLAYGROUND, COMPARE} | {
    pair.place(side) for pair in PAIRS for side in ("numpy", "torch")
}
_EXERCISE = "exercise:"
_SMALL_EDIT, _WORD = 40, 4
"""In characters. To take away more at once, or half of a short text, is more than a correction."""


class ReadDraft(Request, tag="draft"):
    """For a tab that comes back into view: another may have saved since."""

    place: str

    def reply(self, visit: Visit) -> Json:
        return {"draft": _stored_draft(visit, self.place)}


class SaveDraft(Request, tag="save"):
    place: str
    text: str
    revision: str = ""
    """Of the stored text as the editor last knew it."""
    replaced: tuple[str, ...] = ()
    """Texts that the editor held until an example, a fix or an undo took their place."""

    waits_its_turn = False

    def reply(self, visit: Visit) -> Json:
        return {"revision": save(visit, self.place, self.text, self.revision, self.replaced)}


class ListDrafts(Request, tag="history"):
    place: str

    def reply(self, visit: Visit) -> Json:
        earlier = visit.store.earlier_drafts(_owner(visit, self.place), _history_of(self.place))
        return {"drafts": [{"text": one.source, "time": one.saved_at} for one in earlier]}


def exercise_place(exercise: Exercise) -> str:
    return _EXERCISE + exercise.id


def homework_place(homework: "HandIn", student: "Student", item: "Item") -> str:
    """It names its owner, so a tab left open cannot write into the next student's draft."""
    return f"homework/{_student_as_owner(homework, student)}/{item.id}"


def has_editor(visit: Visit, place: str) -> bool:
    """Whether a learner's drafts may be stored under this name. Homework's belong to students."""
    if place.startswith(_EXERCISE):
        return visit.course.exercise(place.removeprefix(_EXERCISE)) is not None
    return place in _PAGE_EDITORS or visit.runs.figure(place) is not None


def draft_at(visit: Visit, place: str, initial: str) -> Json:
    """What an editor opens with."""
    return _stored_draft(visit, place) or {"place": place, "text": initial, "revision": ""}


def save(
    visit: Visit, place: str, text: str, revision: str = "", replaced: tuple[str, ...] = ()
) -> str:
    """Store `text`, and give its revision."""
    owner = _owner(visit, place)
    if any(len(each.encode()) > DRAFT_BYTES for each in (text, *replaced)):
        raise Refused(_("Not saved"), _("The code is over 200 KB."))

    def displaced(stored: str | None) -> list[str]:
        texts = list(replaced)
        # With another revision, it was written by another tab or a link, and this editor never
        # held it.
        if stored is not None and (_revision(stored) != revision or _loses_much(stored, text)):
            texts.insert(0, stored)
        return [each for each in texts if each != text and _is_own_work(visit, place, each)]

    visit.store.replace_draft(owner, place, text, _history_of(place), displaced)
    return _revision(text)


def shared_ends(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """How many items the two have in common at their start, and how many more at their end."""
    most = min(len(first), len(second))
    start = next((n for n in range(most) if first[n] != second[n]), most)
    end = next((n for n in range(most - start) if first[~n] != second[~n]), most - start)
    return start, end


def _stored_draft(visit: Visit, place: str) -> Json | None:
    text = visit.store.draft(_owner(visit, place), place)
    return None if text is None else {"place": place, "text": text, "revision": _revision(text)}


def _owner(visit: Visit, place: str) -> str:
    homework = visit.homework
    if homework is not None and place.startswith("homework/"):
        student, problems = visit.student(), homework.assignment.problems
        if student and any(place == homework_place(homework, student, one) for one in problems):
            return _student_as_owner(homework, student)
        raise Refused(_("Not saved"), _("Sign in to save this."))
    if not has_editor(visit, place):
        raise Refused(_("Not saved"), _("There is no such editor."))
    return visit.learner


def _student_as_owner(homework: "HandIn", student: "Student") -> str:
    """Drafts follow the student, not the browser. No learner's cookie can hold this name."""
    digest = hashlib.sha256(f"{homework.assignment.id}\n{student.id}".encode()).hexdigest()
    return f"student-{digest[:24]}"


def _history_of(place: str) -> str:
    """The playground's two editors share one, so that work on a link's code is easy to find."""
    return PLAYGROUND if place == LINKED_PLAYGROUND else place


def _revision(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _loses_much(old: str, new: str) -> bool:
    lost = len(old) - sum(shared_ends(old, new))
    return lost > min(_SMALL_EDIT, max(len(old) / 2, _WORD))


def _is_own_work(visit: Visit, place: str, text: str) -> bool:
    exercise = visit.course.exercise(place.removeprefix(_EXERCISE))
    is_given = visit.runs.is_course_code(text) or (exercise and text == exercise.starter)
    return bool(text.strip()) and not is_given
