"""CSV files as spreadsheets save them: read, written, and changed a cell at a time."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tensor_tutor.tutor.homework.errors import HomeworkError, fault_at
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import SourceError, decode

LARGEST_TABLE = 20 * 1024 * 1024
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_SUMS = ("total", "average", "合计", "总计", "平均")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass
class Row:
    line: int
    cells: list[str]
    raw: str
    """As it stands in the file, with its line ending."""
    changed: set[int] = field(default_factory=set)

    def get(self, column: int | None) -> str:
        """Without the spaces around it; empty if the table or the row lacks that column."""
        if column is None or column >= len(self.cells):
            return ""
        return unicodedata.normalize("NFC", " ".join(self.cells[column].split()))

    def put(self, column: int, text: str) -> None:
        self.cells += [""] * (column + 1 - len(self.cells))
        self.cells[column] = text
        self.changed.add(column)


@dataclass
class Table:
    name: str
    every_row: list[Row]
    header: Row
    delimiter: str
    byte_order_mark: bool

    @property
    def rows(self) -> list[Row]:
        """Those below the header that are not blank, the header again, or a sum."""
        below = (row for row in self.every_row if row.line > self.header.line)
        return [row for row in below if self._holds_data(row)]

    def _holds_data(self, row: Row) -> bool:
        is_sum = heading_key(row.get(0)) in _SUMS
        return (
            bool(heading_key("".join(row.cells))) and row.cells != self.header.cells and not is_sum
        )

    def column(self, *names: str) -> int | None:
        """The column that has the first of these names that any has."""
        headings = [heading_key(cell) for cell in self.header.cells]
        return next(
            (headings.index(key) for key in map(heading_key, names) if key in headings), None
        )

    def to_bytes(self) -> bytes:
        """In UTF-8. A cell that was not changed keeps its very text, quotes and all."""
        text = "".join(self._text_of(row) for row in self.every_row)
        return text.encode("utf-8-sig" if self.byte_order_mark else "utf-8")

    def _text_of(self, row: Row) -> str:
        if not row.changed:
            return row.raw
        text, delimiter = row.raw.rstrip("\r\n"), re.escape(self.delimiter)
        cell = rf'((?: *"(?:[^"]|"")*")?[^{delimiter}]*){delimiter}'
        cells = re.findall(cell, text + self.delimiter)
        cells += [""] * (len(row.cells) - len(cells))
        for column in row.changed:
            cells[column] = _csv_text([[row.cells[column]]], self.delimiter).removesuffix("\r\n")
        return self.delimiter.join(cells) + row.raw[len(text) :]


def heading_key(heading: str) -> str:
    """`Student ID`, `student_id` and `STUDENT-ID ` are one heading."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_TABLE + 1)
    except OSError as error:
        cause = _("{path}: the file cannot be read: {reason}")
        raise HomeworkError(cause.format(path=path, reason=error.strerror)) from None


def read_table(data: bytes, name: str, score: Callable[[set[str]], int]) -> Table | None:
    """The table under the row whose heading keys have the highest `score`; None if all score 0."""
    text = table_text(data, name)
    best: tuple[int, str, int] = (0, ",", 0)
    for delimiter in _DELIMITERS:
        top = _rows("".join(io.StringIO(text, newline="").readlines(100_000)), delimiter, name)
        for number, row in zip(range(_ROWS_ABOVE_HEADER), top, strict=False):
            points = score(set(map(heading_key, row.cells)))
            if points > best[0]:
                best = (points, delimiter, number)
    points, delimiter, number = best
    if not points:
        return None
    rows = list(_rows(text, delimiter, name))
    for row in rows:
        if row.raw.count('"') % 2 and "\n" in row.raw.strip():
            raise fault_at(name, row.line, _("a quotation mark opens here and never closes"))
    is_plain_utf8 = text.encode() == data
    return Table(name, rows, rows[number], delimiter, byte_order_mark=not is_plain_utf8)


def table_text(data: bytes, name: str) -> str:
    if len(data) > LARGEST_TABLE:
        raise fault_at(name, 1, _("the file is larger than the limit of 20 MB"))
    try:
        return decode(data)[0]
    except SourceError:
        cause = _("this is not a CSV file; in a spreadsheet, save it as “CSV UTF-8”")
        raise fault_at(name, 1, cause) from None


def _rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter)
    # Canvas writes spaces that matter before `Points Possible`, so they are skipped only on need.
    if f'{delimiter} "' in text and f'{delimiter}"' not in text:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            yield Row(start + 1, cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise fault_at(
            name, start + 1, _("this is not CSV ({reason})").format(reason=error)
        ) from None


def spreadsheet(rows: Iterable[Sequence[str]]) -> bytes:
    """A file that Excel opens as UTF-8, and in which no cell is a formula."""
    return _csv_text(([as_text(cell) for cell in row] for row in rows), ",").encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _csv_text(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()
