"""The sheets of an .xlsx workbook, with each cell as text."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time

from tensor_tutor.tutor.homework.errors import HomeworkError, fault_at
from tensor_tutor.tutor.i18n import _

_MOST_UNPACKED = 50 * 1024 * 1024
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def sheets(data: bytes, name: str) -> list[list[list[str]]]:
    """The visible ones, starting with that which was in front. Raises `HomeworkError`."""
    # Slow to import, and most tables are CSV.
    from openpyxl import load_workbook

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members) > _MOST_UNPACKED:
            raise fault_at(name, 1, _("the workbook unpacks to more than the limit of 50 MB"))
        # It warns of styles and extensions, which say nothing of the cells.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            found = []
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
                if sheet.sheet_state == "visible":
                    # Some programs write a wrong size, which would cut rows off.
                    sheet.reset_dimensions()
                    rows = [[_text(c.value, c.number_format) for c in row] for row in sheet.rows]
                    found.append(_rectangle(rows))
            return found
    except HomeworkError:
        raise
    except Exception:
        cause = _("this is not a table; in a spreadsheet, save it as .xlsx or “CSV UTF-8”")
        raise fault_at(name, 1, cause) from None


def _rectangle(rows: list[list[str]]) -> list[list[str]]:
    """A workbook leaves out a row's empty last cells, but Canvas and Moodle count them."""
    width = max((place + 1 for row in rows for place, cell in enumerate(row) if cell), default=0)
    return [row[:width] + [""] * (width - len(row)) if any(row) else [] for row in rows]


def _text(value: object, style: str | None) -> str:
    style = style or ""
    if isinstance(value, datetime):
        is_day = value.time() == time() and "h" not in style.lower()
        return f"{value:%Y-%m-%d}" if is_day else f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        # The style `0000000` is how a spreadsheet shows an id's leading zeros.
        return str(int(value)).zfill(len(style) if re.fullmatch("0+", style) else 0)
    return "" if value is None else str(value)
