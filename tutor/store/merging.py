"""What an imported archive adds to a learner's progress."""

from collections.abc import Sequence
from dataclasses import dataclass

from tensor_tutor.tutor.store.archive import Archive, Help


@dataclass(frozen=True)
class Merged:
    """How many of each an import added."""

    answers: int
    attempts: int
    drafts: int
    drafts_kept: int
    """Editors that already held other text here, and keep it."""


def additions(here: Archive, archive: Archive) -> tuple[Archive, Merged]:
    """The rows that are missing `here`, with all of the help, which takes the place of that here.

    Nothing is overwritten, and a second import of a file changes nothing.
    """
    answered = {row.question for row in here.answers}
    answers = {row.question: row for row in archive.answers if row.question not in answered}
    attempted = set(here.attempts)
    attempts = [row for row in dict.fromkeys(archive.attempts) if row not in attempted]
    texts = {row.place: row.source for row in here.drafts}
    drafts = {row.place: row for row in archive.drafts if row.place not in texts}
    kept = {row.place for row in archive.drafts if texts.get(row.place, row.source) != row.source}

    new = Archive(
        answers=tuple(answers.values()),
        attempts=tuple(attempts),
        help=tuple(_most_help(here.help + archive.help)),
        drafts=tuple(drafts.values()),
    )
    return new, Merged(len(answers), len(attempts), len(drafts), len(kept))


def _most_help(rows: Sequence[Help]) -> list[Help]:
    most: dict[str, Help] = {}
    for row in rows:
        other = most.get(row.exercise, row)
        hints, solution = max(row.hints, other.hints), row.solution or other.solution
        most[row.exercise] = Help(exercise=row.exercise, hints=hints, solution=solution)
    return list(most.values())
