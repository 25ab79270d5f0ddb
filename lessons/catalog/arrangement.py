"""A folder's course.yaml, which chooses and orders the lessons. docs/authoring.md describes it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from tensor_tutor.lessons.catalog.model import LessonError
from tensor_tutor.tutor.exercises.model import KeyPath, line_of
from tensor_tutor.tutor.exercises.reader import read_mapping
from tensor_tutor.tutor.i18n import _

VERSION = "1"
_KEYS = ("version", "lessons", "hide")


@dataclass(frozen=True)
class Arrangement:
    chosen: tuple[str, ...]
    """In order. With none, every built-in lesson stays."""
    hidden: tuple[str, ...]

    def applied(self, ids: Sequence[str], built_in: Collection[str]) -> list[str]:
        """A teacher's lesson that the file does not name follows those that it does."""
        rest = [id for id in ids if not (self.chosen and id in built_in)]
        return [id for id in dict.fromkeys([*self.chosen, *rest]) if id not in self.hidden]


def course_file(root: Path) -> Path | None:
    files = (path for path in sorted(root.glob("*.*")) if path.is_file())
    return next((one for one in files if one.name.lower() in ("course.yaml", "course.yml")), None)


def read_arrangement(path: Path, known: Collection[str]) -> Arrangement:
    """`known` has the id of every lesson. Raises `LessonError` or `ExerciseError`."""
    data, lines = read_mapping(path)

    def fault(place: KeyPath, cause: str) -> LessonError:
        return LessonError(path, line_of(lines, place), cause)

    if data.get("version") is None:
        raise fault((), _("A course file starts with `version: {known}`.").format(known=VERSION))
    if str(data["version"]) != VERSION:
        cause = _("This course file is in version {found}; this Tensor Tutor reads {known}.")
        raise fault(("version",), cause.format(found=data["version"], known=VERSION))
    for key in data:
        if key not in _KEYS:
            cause = _("`{word}` is not one of: {known}.")
            raise fault((str(key),), cause.format(word=key, known=", ".join(_KEYS)))

    def ids_under(key: str) -> tuple[str, ...]:
        given = data.get(key) or []
        ids: list[str] = []
        for place, entry in enumerate(given if isinstance(given, list) else [given]):
            id = _id_of(str(entry), known)
            if id not in known:
                cause = _("There is no lesson `{id}`. `tensor-tutor course list` shows the ids.")
                if near := get_close_matches(id, known, n=1):
                    cause = _("There is no lesson `{id}`. Did you mean `{near}`?")
                raise fault((key, place), cause.format(id=entry, near="".join(near)))
            if id in ids:
                raise fault((key, place), _("The id `{id}` is used twice.").format(id=id))
            ids.append(id)
        return tuple(ids)

    return Arrangement(ids_under("lessons"), ids_under("hide"))


def _id_of(entry: str, known: Collection[str]) -> str:
    """A lesson may be named as its folder is, with the number."""
    name = entry.strip().lower()
    number, _hyphen, id = name.partition("-")
    return id if name not in known and number.isdecimal() else name
