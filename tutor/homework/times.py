"""Due dates as teachers type them, and as students read them."""

import re
from datetime import datetime, tzinfo

from tensor_tutor.tutor.i18n import _

_YEAR_FIRST = re.compile(
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?"
    r"(?:[T\s]*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?P<offset>Z|UTC|[-+]\d\d(?::?\d\d)?)?)?"
)


def parse_time(text: str, zone: tzinfo | None) -> datetime:
    """A day alone means its last second. Raises `ValueError`.

    The year has to come first: 01/02/2027 is a different day on each side of the Atlantic.
    """
    problem = _("“{text}” is not a time such as 2027-03-01 23:59, with the year first")
    found = _YEAR_FIRST.fullmatch(text.strip())
    if found is None:
        raise ValueError(problem.format(text=text))
    day = f"{found['year']}-{found['month']:0>2}-{found['day']:0>2}"
    clock = "23:59:59"
    if found["hour"]:
        clock = f"{found['hour']:0>2}:{found['minute']}:{found['second'] or '00'}"
    offset = (found["offset"] or "").replace("UTC", "Z")
    try:
        time = datetime.fromisoformat(f"{day}T{clock}{offset}")
    except ValueError:
        raise ValueError(problem.format(text=text)) from None
    if not 1970 < time.year < 3000:
        raise ValueError(problem.format(text=text))
    if time.tzinfo is not None:
        return time
    if zone is None:
        problem = _(
            "“{text}” needs a time zone: give the assignment one, as in `timezone: Asia/Shanghai`"
        )
        raise ValueError(problem.format(text=text))
    return time.replace(tzinfo=zone)


def show_time(time: datetime, zone: tzinfo) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M} ({zone})"
