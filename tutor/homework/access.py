"""Who is who in the app: access codes, the teacher's secret, sessions, and a limit on guessing."""

import hashlib
import ipaddress
import secrets
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal

from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.tables import spreadsheet
from tensor_tutor.tutor.store.homework import HomeworkStore

TEACHER: Literal["teacher"] = "teacher"
Person = Student | Literal["teacher"]

MOST_GUESSES = 20
GUESSING_WINDOW = timedelta(minutes=10)
SESSION_LIFE = timedelta(days=14)

# No 0, 1, I, L, O or U, which are misread for one another.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_GROUP = 4


class TooManyGuesses(Exception):
    """This address has to wait, even with a right code."""


def new_code(groups: int = 3) -> str:
    return "-".join(
        "".join(secrets.choice(_LETTERS) for _letter in range(_GROUP)) for _group in range(groups)
    )


class Access:
    """All of its state is in the database, so several processes agree."""

    def __init__(
        self, store: HomeworkStore, roster: Sequence[Student], teacher_secret: str | None = None
    ) -> None:
        self._store = store
        self._roster = {student.id: student for student in roster}
        self.teacher_secret = teacher_secret or store.keep_first("teacher-secret", new_code(5))
        store.enrol({student.id: new_code() for student in roster})

    def codes(self) -> dict[Student, str]:
        codes = self._store.codes()
        return {student: codes[id] for id, student in self._roster.items()}

    def codes_csv(self) -> bytes:
        rows = [
            [student.id, student.name, next((a for a in student.aliases if "@" in a), ""), code]
            for student, code in self.codes().items()
        ]
        return spreadsheet([["student", "name", "email", "code"], *rows])

    def replace_code(self, student: Student) -> str:
        """The old code stops working, and whoever used it is signed out."""
        self._store.set_code(student.id, code := new_code())
        return code

    def sign_in(self, typed: str, address: str) -> str | None:
        """A new session's token, if this is a code or the teacher's secret."""
        now = datetime.now(UTC)
        # Counted before it is judged, so that guesses sent all at once cannot pass the limit.
        guess, recent = self._store.add_guess(_network(address), now, now - GUESSING_WINDOW)
        if recent > MOST_GUESSES:
            self._store.drop_guess(guess)
            raise TooManyGuesses
        if secrets.compare_digest(_digest(typed.strip()), _digest(self.teacher_secret)):
            student, credential = None, self.teacher_secret
        else:
            credential = _as_code(typed)
            student = self._store.student_with(credential)
            if student not in self._roster:
                return None
        self._store.drop_guess(guess)
        token = secrets.token_urlsafe(32)
        self._store.open_session(_digest(token), student, _digest(credential), now)
        return token

    def sign_out(self, token: str) -> None:
        self._store.close_session(_digest(token))

    def person(self, token: str | None) -> Person | None:
        """A session lasts only while the code that opened it does."""
        session = self._store.session(_digest(token)) if token else None
        if session is None or datetime.now(UTC) - session.started > SESSION_LIFE:
            return None
        if session.student is None:
            return TEACHER if session.credential == _digest(self.teacher_secret) else None
        is_current = session.credential == _digest(self._store.code_of(session.student) or "")
        return self._roster.get(session.student) if is_current else None


def _as_code(typed: str) -> str:
    """In any case, with or without its hyphens, and in full-width letters too."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))
    return "-".join(letters[start : start + _GROUP] for start in range(0, len(letters), _GROUP))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _network(address: str) -> str:
    """One computer may own a whole /64 of IPv6."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address[:64]
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
