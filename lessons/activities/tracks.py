"""Myths and puzzles: lists that show one item at a time, and how each item went."""

from collections.abc import Mapping, Sequence

from tensor_tutor.lessons.activities.practice import lesson_link
from tensor_tutor.lessons.activities.prediction import SKIPPED
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import PredictionRecord


class OpenMyths(Request, tag="myths"):
    id: str = ""

    def reply(self, visit: Visit) -> Json:
        myths, records = load_myths(), visit.progress().predictions
        keys = {myth.id: myths.key(myth) for myth in myths.predictions}
        done = {id: _outcome(records[key]) for id, key in keys.items() if key in records}
        track = _track(list(keys), done, self.id)
        return track | {"key": keys[track["id"]]}


class OpenPuzzles(Request, tag="puzzles"):
    id: str = ""

    def reply(self, visit: Visit) -> Json:
        course, progress = visit.course, visit.progress()
        ids = [puzzle.id for puzzle in course.puzzles]
        if not ids:
            raise Refused("", _("The lessons of this course have no puzzles."), "plain")
        done = {id: "right" for id in ids if progress.exercise(id).passed}
        track = _track(ids, done, self.id)
        number = ids.index(track["id"])
        lesson = next(one for one in course.lessons if course.puzzles[number] in one.exercises)
        return track | {
            "place": _("Puzzle {number} of {count}").format(number=number + 1, count=len(ids)),
            "tally": _("Solved: {solved} of {count}").format(solved=len(done), count=len(ids)),
            "lesson": lesson_link(lesson),
        }


def _outcome(record: PredictionRecord) -> str:
    return "right" if record.correct else "shown" if record.answer == SKIPPED else "wrong"


def _track(ids: Sequence[str], done: Mapping[str, str], wanted: str) -> Json:
    """The item that is wanted, or else the first not done; and the next such, going round."""
    current = wanted if wanted in ids else next((id for id in ids if id not in done), ids[0])
    place = ids.index(current)
    waiting = (id for id in (*ids[place + 1 :], *ids[:place]) if id not in done)
    return {
        "id": current,
        "next": next(waiting, None),
        "items": [(id, done.get(id, "open")) for id in ids],
    }
