"""Tables as spreadsheets save them: read from CSV or .xlsx, and changed a cell at a time."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tensor_tutor.tutor.homework.errors import HomeworkError, fault_at
from tensor_tutor.tutor.homework.workbooks import is_workbook, sheets
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import SourceError, decode

LARGEST_TABLE = 20 * 1024 * 1024
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_ROWS_SAMPLED = 10
_LONGEST_SAMPLE = 4000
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
        return unicodedata.normalize("NFC", " ".join(self.verbatim(column).split()))

    def verbatim(self, column: int | None) -> str:
        return "" if column is None or column >= len(self.cells) else self.cells[column]

    def put(self, column: int, text: str) -> None:
        self.cells += [""] * (column + 1 - len(self.cells))
        self.cells[column] = text
        self.changed.add(column)


@dataclass
class Table:
    name: str
    every_row: list[Row]
    header: Row
    delimiter: str = ","
    byte_order_mark: bool = True

    @property
    def rows(self) -> list[Row]:
        """Those below the header that are not blank, the header again, or a sum."""
        below = (row for row in self.every_row if row.line > self.header.line)
        return [row for row in below if self._holds_data(row)]

    @property
    def headings(self) -> list[str]:
        return [heading_key(cell) for cell in self.header.cells]

    def _holds_data(self, row: Row) -> bool:
        is_sum = heading_key(row.get(0)) in _SUMS
        return (
            bool(heading_key("".join(row.cells))) and row.cells != self.header.cells and not is_sum
        )

    def column(self, *names: str) -> int | None:
        """The column that has the first of these names that any has."""
        return next(iter(self.columns(*names)), None)

    def columns(self, *names: str) -> list[int]:
        """The column of each of these names that the table has, in the order of the names."""
        headings = self.headings
        keys = dict.fromkeys(map(heading_key, names))
        return [headings.index(key) for key in keys if key and key in headings]

    def to_bytes(self) -> bytes:
        """As CSV in UTF-8. A cell that was not changed keeps its very text, quotes and all."""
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


def read_table(data: bytes, name: str, score: Callable[[Table], int]) -> Table | None:
    """The table under the row that makes the best header; None if every `score` is 0.

    `score` sees a few rows only. Of a workbook's sheets, the best is taken too.
    """
    best, most = None, 0
    texts = table_texts(data, name)
    for text in texts:
        lines = io.StringIO(text, newline="").readlines()
        for start in range(min(_ROWS_ABOVE_HEADER, len(lines))):
            top = lines[start : start + _ROWS_SAMPLED]
            for delimiter in _delimiters(top):
                rows = list(_rows(top, delimiter, name, start))
                if (points := score(Table(name, rows, rows[0]))) > most:
                    best, most = (lines, start, delimiter), points
    if best is None:
        return None
    lines, start, delimiter = best
    above = [Row(number + 1, [], line) for number, line in enumerate(lines[:start])]
    rows = list(_rows(lines[start:], delimiter, name, start))
    for row in rows:
        if row.raw.count('"') % 2 and "\n" in row.raw.strip():
            raise fault_at(name, row.line, _("a quotation mark opens here and never closes"))
    is_plain_utf8 = texts[0].encode() == data
    return Table(name, above + rows, rows[0], delimiter, byte_order_mark=not is_plain_utf8)


def table_texts(data: bytes, name: str) -> list[str]:
    """The text of a CSV file, or each sheet of a workbook as CSV."""
    if len(data) > LARGEST_TABLE:
        raise fault_at(name, 1, _("the file is larger than the limit of 20 MB"))
    if is_workbook(data):
        return [_csv_text(rows, ",") for rows in sheets(data, name)] or [""]
    try:
        return [decode(data)[0]]
    except SourceError:
        cause = _("this is not a table; in a spreadsheet, save it as .xlsx or “CSV UTF-8”")
        raise fault_at(name, 1, cause) from None


def _delimiters(lines: list[str]) -> list[str]:
    """The first line is also asked alone, since people leave off a row's empty last cells."""
    found = []
    for sample in ("".join(lines), lines[0]):
        with suppress(csv.Error):
            found.append(csv.Sniffer().sniff(sample[:_LONGEST_SAMPLE], _DELIMITERS).delimiter)
    return list(dict.fromkeys([*found, ","]))


def _rows(lines: list[str], delimiter: str, name: str, above: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            yield Row(above + start + 1, cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        cause = _("this is not CSV ({reason})").format(reason=error)
        raise fault_at(name, above + start + 1, cause) from None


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
