"""Times as teachers, spreadsheets, Canvas and Moodle write them, and as students read them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from math import ceil
from typing import Literal

from tensor_tutor.tutor.i18n import _

When = datetime | date
"""A moment, or a day whose hour was not written."""
Order = Literal["day first", "month first", "year first"]

_DAY_IN_NUMBERS = re.compile(r"(?<![\d:])(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])\.?")
_SPREADSHEET_NUMBER = re.compile(r"[3-7]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_CLOCK_ALONE = re.compile(r"(?:[上下]午|晚上)? ?\d\d?:\d\d(?::\d\d)? ?(?:[AaPp]\.?[Mm]\.?)?")
_LONGEST = 100
_HALF_A_YEAR = timedelta(days=183)


def parse_deadline(text: str, zone: tzinfo | None) -> datetime:
    """Raises `ValueError`."""
    found = readings(text, zone)
    if len(found) > 1:
        raise ambiguity(text, found)
    return as_deadline(found[0], zone, text)


def as_deadline(when: When, zone: tzinfo | None, text: str = "") -> datetime:
    """A day alone means its last second."""
    if isinstance(when, datetime):
        return when
    return _in_zone(datetime.combine(when, time(23, 59, 59)), zone, text)


def last_moment(due: datetime) -> datetime:
    """A deadline of 23:59 holds for as long as a clock shows 23:59."""
    return due.replace(second=due.second or 59, microsecond=999_999)


def days_late(due: datetime, submitted: When) -> int:
    """How many days have been started since. A day alone is not late on the day of the deadline."""
    if not isinstance(submitted, datetime):
        return max(0, (submitted - due.date()).days)
    # Two times in one zone would subtract by the wall clock, across a change to summer time.
    lateness = submitted.astimezone(UTC) - last_moment(due).astimezone(UTC)
    return max(0, ceil(lateness / timedelta(days=1)))


def readings(
    text: str, zone: tzinfo | None, near: datetime | None = None, order: Order | None = None
) -> list[When]:
    """What `text` may mean, earliest first: two things if it is like 01/02/2027, or else one.

    A missing year or day is taken from `near`. Raises `ValueError`.
    """
    plain = _plain(text)
    found: set[When | None] = set()
    if _SPREADSHEET_NUMBER.fullmatch(plain):
        days = float(plain.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
        found = {moment.date() if days.is_integer() else moment}
    elif numbers := _DAY_IN_NUMBERS.search(plain):
        days_meant = _days_meant(numbers, near)
        for day in [days_meant[order]] if order in days_meant else days_meant.values():
            found.add(_read(f"{plain[: numbers.start()]}{day}{plain[numbers.end() :]}", None))
    elif near and _CLOCK_ALONE.fullmatch(plain):
        found = {_read(f"{near.astimezone(zone).date()} {plain}", None)}
    else:
        found = {_read(plain, near)}
    known = [when for when in found if when and 1970 < when.year < 3000]
    if not known:
        raise ValueError(_("“{text}” is not a time such as 2027-03-01 23:59").format(text=text))
    return [
        _in_zone(one, zone, text) if isinstance(one, datetime) else one for one in sorted(known)
    ]


def order_of(texts: Iterable[str], near: datetime | None) -> Order | None:
    """One 25/02/2027 shows how a whole file writes its days, unless another contradicts it."""
    shown: set[Order] = set()
    for text in texts:
        numbers = _DAY_IN_NUMBERS.search(_plain(text))
        if numbers and len(numbers[1]) < 4 and len(days := _days_meant(numbers, near)) == 1:
            shown.update(days)
    return shown.pop() if len(shown) == 1 else None


def ambiguity(text: str, found: list[When]) -> ValueError:
    problem = _("“{text}” may be {one} or {other}; write it with the year first")
    return ValueError(
        problem.format(text=text, one=f"{found[0]:%Y-%m-%d}", other=f"{found[-1]:%Y-%m-%d}")
    )


def show_time(time: datetime, zone: tzinfo) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M} ({zone})"


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _days_meant(numbers: re.Match[str], near: datetime | None) -> dict[Order, date]:
    first, mark, second, third = numbers.groups()
    orders: dict[Order, tuple[str, str, str]] = {"day first": (third, second, first)}
    # No country writes the month first with dots.
    if mark != "." or int(second) > 12:
        orders["month first"] = (third, first, second)
    orders["year first"] = (first, second, third)
    days: dict[Order, date] = {}
    for order, (year, month, day) in orders.items():
        if len(year) in (2, 4) and len(day) <= 2:
            with suppress(ValueError):
                days[order] = date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
    # In 13/3/27 the year is the number that is about this one.
    this_year = (near or datetime.now()).year
    return {order: day for order, day in days.items() if abs(day.year - this_year) <= 1} or days


def _read(text: str, near: datetime | None) -> When | None:
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(text)
    if len(text) > _LONGEST or not re.search(r"\d", text):
        return None
    # Slow to import, and most files do without it.
    from dateparser.date import DateDataParser

    found = DateDataParser(
        settings={
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["day", "month"] if near else ["day", "month", "year"],
            "RETURN_TIME_AS_PERIOD": True,
            # With no year, the next such day after this.
            "RELATIVE_BASE": (near or datetime.now()).replace(tzinfo=None) - _HALF_A_YEAR,
            "PREFER_DATES_FROM": "future",
        }
    ).get_date_data(text)
    # The library would guess at a day and a month that are bare numbers, as in `3/1 23:59`.
    if found.date_obj is None or re.match(r"\d\d?[-/. ]\d\d?(?![\d:])", text):
        return None
    return found.date_obj if found.period == "time" else found.date_obj.date()


def _in_zone(moment: datetime, zone: tzinfo | None, text: str) -> datetime:
    if zone is None and moment.tzinfo is None:
        problem = _(
            "“{text}” needs a time zone: give the assignment one, as in `timezone: Asia/Shanghai`"
        )
        raise ValueError(problem.format(text=text))
    local = moment.replace(tzinfo=zone)
    # CST is one zone in Chicago and another in Shanghai.
    return local if moment.tzinfo is None or moment.tzname() == local.tzname() else moment
