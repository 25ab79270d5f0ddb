"""Moodle's grading worksheet, told by its shape, since all its words are translated.

Its columns are: `Participant 31`, who that is, the status, perhaps a group and a marker, the grade,
the largest grade, when the work and when the grade last changed, and perhaps feedback.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from tensor_tutor.tutor.homework.tables import Table, heading_key

PARTICIPANT = re.compile(r"([^\W\d_]\D*?) ?(\d+)")

IDENTIFIER = ("Identifier", "标识符", "识别码", "識別碼", "Identifiant", "Identificador")
GRADE = ("Grade", "成绩", "成績", "评分", "Bewertung", "Calificación")
FEEDBACK = (
    *("Feedback comments", "反馈评语", "反馈意见", "评语", "回饋評語", "Feedback als Kommentar"),
    *("Feedback par commentaires", "Comentarios de retroalimentación"),
)
_LARGEST = ("Maximum Grade", "最高成绩", "最高分")
_GRADED_AT = ("Last modified (grade)", "最后修改（成绩）")
_OWN_NOTES = ("note", "notes", "nota", "notas", "notiz", "remark", "remarks", "备注", "備註")
KNOWN_WORD = re.compile(r"Part[ie]cipant|Teilnehmer|Deelnemer|[参參][与與加][者人]")
_NUMBER = re.compile(r"\d[\d.,' ]*(?:[eE][-+]?\d+)?")
_TIME_OR_DASH = re.compile(r"'?-|(?=.*\d:\d\d).*\d\d.*|.*20\d\d.*|[3-7]\d{4}(?:[.,]\d+)?")


@dataclass(frozen=True)
class Worksheet:
    """Where its columns are."""

    participant: int
    grade: int | None = None
    largest: int | None = None
    submitted_at: int | None = None
    graded_at: int | None = None
    feedback: int | None = None


def worksheet_in(table: Table) -> Worksheet | None:
    """None for any other table, Moodle's own gradebook included: only this has participants."""
    participant = table.column(*IDENTIFIER, "ID") or 0
    if not PARTICIPANT.fullmatch(next((row.get(participant) for row in table.rows), "")):
        participant = 0
    people = [
        (row, found[1])
        for row in table.rows
        if (found := PARTICIPANT.fullmatch(row.get(participant)))
    ]
    if not people or len({word for _row, word in people[:5]}) > 1:
        return None
    cells = [
        [unicodedata.normalize("NFKC", row.get(column)) for row, _word in people]
        for column in range(len(table.header.cells))
    ]

    def holding(test: Callable[[str], object], start: int) -> list[int]:
        return [place for place in range(start, len(cells)) if all(map(test, cells[place]))]

    grades = holding(lambda cell: not cell or _NUMBER.fullmatch(cell), participant + 2)
    pairs = [one for one in holding(_NUMBER.fullmatch, 0) if one - 1 in grades]
    times = holding(_TIME_OR_DASH.fullmatch, participant + 2)
    steady = [one for one in pairs if len(set(cells[one])) == 1]
    largest = max((one for one in steady if not times or one < times[-1]), default=None)
    times = [one for one in times if largest and one > largest]
    is_named = table.column(*_LARGEST, *_GRADED_AT) is not None
    word = people[0][1]
    # A list of ids such as `s1` has no word before its numbers.
    is_word = len(word) > 4 or not word.isascii()
    if not (KNOWN_WORD.match(word) or (is_word and (is_named or times))):
        return None

    largest = _either(table.column(*_LARGEST), largest)
    grade = table.column(*GRADE)
    if grade is None and largest is not None:
        grade = largest - 1
    elif largest is None and grade is not None and grade + 1 < len(cells):
        largest = grade + 1
    graded_at = _either(table.column(*_GRADED_AT), times[:2][-1] if times else None)
    feedback = table.column(*FEEDBACK)
    if feedback is None and graded_at is not None and table.column("Maximum Grade") is None:
        after = heading_key(table.header.get(graded_at + 1))
        feedback = graded_at + 1 if after and after not in _OWN_NOTES else None
    submitted_at = times[0] if len(times) > 1 and times[0] != graded_at else None
    return Worksheet(participant, grade, largest, submitted_at, graded_at, feedback)


def heads_a_worksheet(table: Table) -> bool:
    """Whether its header is a worksheet's own: not a title above that, nor a participant."""
    sheet = worksheet_in(table)
    if sheet is None or sheet.largest is None:
        return False
    heading, below = table.header.get(sheet.largest), table.rows[0].get(sheet.largest)
    return not PARTICIPANT.fullmatch(table.header.get(sheet.participant)) and bool(
        heading and not _NUMBER.fullmatch(heading) and re.search(r"\d", below)
    )


def _either(named: int | None, by_shape: int | None) -> int | None:
    return by_shape if named is None else named
