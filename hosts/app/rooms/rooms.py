"""Rooms: where the lecturer is, who is here, and their votes. All of it stays in memory."""

import asyncio
import secrets
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import RLock

from tensor_tutor.hosts.app.rooms.follow import phone_view
from tensor_tutor.hosts.app.rooms.polls import Ballot, Poll, read_ballot
from tensor_tutor.lessons.catalog import Prediction
from tensor_tutor.lessons.talks.slides import Deck, Question
from tensor_tutor.tutor.i18n import _, current_language, using_language
from tensor_tutor.tutor.practice.answers import UnreadableAnswerError
from tensor_tutor.visual.reel import Json

MOST_DEVICES = 2000
MOST_ROOMS = 200
MOST_ROUNDS = 20
IDLE_SECONDS = 4 * 3600

_CODE_DIGITS = 6
_PRESENT_SECONDS = 15


class RoomError(Exception):
    """The message is for the person who asked, and `status` is HTTP's."""

    def __init__(self, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class _Place:
    view: Json
    poll: Poll | None = None
    revealed: bool = False


class Room:
    """Two listeners call it, each from its own thread."""

    def __init__(self, code: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.code = code
        self.key = secrets.token_urlsafe(24)
        """The lecturer's proof. No phone ever sees it."""
        self.language = current_language()
        self.deck: Deck | None = None
        self._clock = clock
        self._attended = clock()
        self._lock = RLock()
        self._version = 1
        self._place = _Place({"html": ""})
        self._polls: dict[Prediction, Poll] = {}
        """By question, so that the votes outlast a refresh, which makes a new deck."""
        self._ticket: int | None = None
        """Names the open round, so that a delayed vote cannot land in a later one."""
        self._seen: dict[str, float] = {}
        self._wakers: set[Callable[[], object]] = set()

    @property
    def abandoned(self) -> bool:
        return self._clock() - self._attended > IDLE_SECONDS

    def move(self, deck: Deck, number: int, beat: int) -> None:
        """Follow the lecturer. Leaving a question, or answering it, closes its vote."""
        if not 0 <= number < len(deck.slides):
            raise RoomError(_("There is no such slide."), 404)
        slide = deck.slides[number]
        with using_language(deck.language):
            view = phone_view(slide, beat)
        with self._lock:
            poll = None
            if isinstance(slide, Question):
                poll = self._polls.setdefault(slide.prediction, Poll(slide))
            if poll is not self._place.poll or beat > 0:
                self._ticket = None
            self.deck, self.language = deck, deck.language
            self._place = _Place(view, poll, revealed=beat > 0)
            self._changed()

    def set_voting(self, wanted: bool) -> None:
        """Open a new round on the question that is showing, or close the one that is open."""
        with self._lock:
            poll = self._place.poll
            if wanted == (self._ticket is not None):
                return
            if wanted:
                if poll is None or self._place.revealed:
                    raise RoomError(_("A vote needs a question whose answer is not showing."))
                if len(poll.rounds) >= MOST_ROUNDS:
                    limit = _("A question takes at most {most} rounds.")
                    raise RoomError(limit.format(most=MOST_ROUNDS))
                poll.rounds.append({})
            self._ticket = self._version if wanted else None
            self._changed()

    def vote(self, device: str, ticket: int, typed: str) -> None:
        """A device's later vote in a round replaces its earlier one."""
        with self._lock, using_language(self.language):
            poll = self._place.poll
            if poll is None or ticket != self._ticket:
                raise RoomError(_("The vote is closed."))
            votes = poll.rounds[-1]
            if device not in votes and len(votes) >= MOST_DEVICES:
                raise RoomError(_("A vote takes at most {most} devices.").format(most=MOST_DEVICES))
            try:
                votes[device] = read_ballot(poll.question, typed)
            except UnreadableAnswerError as advice:
                raise RoomError(str(advice), 422) from None

    def end(self) -> None:
        with self._lock:
            self._ticket = None
            self._changed()

    def for_lecturer(self) -> Json:
        """While a vote is open there is only its count: the screen is the class's too."""
        with self._lock, using_language(self.language):
            self._attended = now = self._clock()
            self._seen = {d: at for d, at in self._seen.items() if now - at < _PRESENT_SECONDS}
            poll, voting = self._place.poll, self._ticket is not None
            rounds = poll.rounds if poll else []
            closed = poll if rounds and not voting else None
            return {
                "present": len(self._seen),
                "voting": voting,
                "round": len(rounds),
                "votes": len(rounds[-1]) if rounds else 0,
                "spread": closed.spread(revealed=self._place.revealed) if closed else None,
            }

    def for_phone(self, device: str, known_version: int = 0) -> Json:
        """The whole state, so that a latecomer needs nothing that was sent before."""
        with self._lock:
            if device in self._seen or len(self._seen) < MOST_DEVICES:
                self._seen[device] = self._clock()
            if known_version == self._version:
                return {"version": self._version}
            place = self._place
            rounds = place.poll.rounds if place.poll else []
            mine: Ballot | None = rounds[-1].get(device) if rounds else None
            return {
                "version": self._version,
                "view": place.view,
                "ticket": self._ticket,
                "round": len(rounds),
                "mine": mine.label if mine else None,
                "right": bool(mine and place.revealed and mine.right),
            }

    async def wait_for_news(self, known_version: int, seconds: float) -> None:
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(news.set)

        with self._lock:
            if known_version != self._version:
                return
            self._wakers.add(wake)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), seconds)
        finally:
            with self._lock:
                self._wakers.discard(wake)

    def _changed(self) -> None:
        self._version += 1
        for wake in self._wakers:
            wake()


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = RLock()
        self._open: dict[str, Room] = {}

    def __len__(self) -> int:
        return len(self._open)

    def open(self) -> Room:
        with self._lock:
            for room in [room for room in self._open.values() if room.abandoned]:
                self.end(room)
            if len(self._open) >= MOST_ROOMS:
                message = _("This server already has {most} rooms open.")
                raise RoomError(message.format(most=MOST_ROOMS), 503)
            code = ""
            while not code or code in self._open:
                code = f"{secrets.randbelow(10**_CODE_DIGITS):0{_CODE_DIGITS}}"
            self._open[code] = Room(code, self._clock)
            return self._open[code]

    def find(self, typed: str) -> Room:
        """A code may be typed with spaces, a hyphen or full-width digits."""
        code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed)))
        room = self._open.get(code)
        if room is None or room.abandoned:
            raise RoomError(_("No room has this code. Check it against the screen."), 404)
        return room

    def controlled_by(self, code: str, key: str) -> Room:
        room = self.find(code)
        if not secrets.compare_digest(key.encode(errors="replace"), room.key.encode()):
            raise RoomError(_("Only the lecturer controls the room."), 403)
        return room

    def end(self, room: Room) -> None:
        with self._lock:
            self._open.pop(room.code, None)
        room.end()
