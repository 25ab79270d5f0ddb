"""Turns a request, as JSON, into its reply. A host only carries the two."""

from functools import cache, reduce
from operator import or_

from msgspec import DecodeError
from msgspec.json import Decoder, encode

from tensor_tutor.lessons.activities.backends import ListDevices
from tensor_tutor.lessons.activities.compare import OpenCompare, RunOnBoth
from tensor_tutor.lessons.activities.drafts import ListDrafts, ReadDraft, SaveDraft
from tensor_tutor.lessons.activities.example import OpenExample, OpenNumpyPair
from tensor_tutor.lessons.activities.exercise import (
    AskForHelp,
    CheckAnswer,
    OpenExercise,
    WatchAnswer,
)
from tensor_tutor.lessons.activities.lab import SetLab
from tensor_tutor.lessons.activities.pictures import MoreScenes, ShowWelcome
from tensor_tutor.lessons.activities.playground import OpenPlayground
from tensor_tutor.lessons.activities.practice import Practise
from tensor_tutor.lessons.activities.prediction import Predict
from tensor_tutor.lessons.activities.program import ApplyFix, RunProgram
from tensor_tutor.lessons.activities.reference import LookUp
from tensor_tutor.lessons.activities.tracks import OpenMyths, OpenPuzzles
from tensor_tutor.lessons.activities.visit import Refused, Request, Visit
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import StoreError

_EVERYWHERE = (
    ListDevices
    | (OpenCompare | RunOnBoth)
    | (ListDrafts | ReadDraft | SaveDraft)
    | (OpenExample | OpenNumpyPair)
    | (AskForHelp | CheckAnswer | OpenExercise | WatchAnswer)
    | SetLab
    | (MoreScenes | ShowWelcome)
    | OpenPlayground
    | Practise
    | Predict
    | (ApplyFix | RunProgram)
    | LookUp
    | (OpenMyths | OpenPuzzles)
)


@cache
def _decoder(more: tuple[type[Request], ...]) -> Decoder[Request]:
    return Decoder(reduce(or_, more, _EVERYWHERE))


def read_request(data: bytes, *more: type[Request]) -> Request:
    """`more` are the requests that only this host takes. Raises `Refused`."""
    try:
        return _decoder(more).decode(data)
    except (DecodeError, UnicodeError) as error:
        text = _("This page is out of date, or its request was damaged: {reason}. Reload it.")
        raise Refused(_("That did not work"), text.format(reason=error)) from None


def respond(visit: Visit, request: Request) -> bytes:
    """The reply, or a refusal. Raises `Locked`, since only the host knows how to unlock."""
    try:
        return encode(request.reply(visit))
    except Refused as refused:
        return refusal(refused)
    except StoreError as error:
        advice = _("What was saved before is kept.")
        return refusal(Refused(_("That did not work"), f"{error} {advice}"))


def refusal(refused: Refused) -> bytes:
    return encode({"refused": refused.html, "reason": str(refused)})
