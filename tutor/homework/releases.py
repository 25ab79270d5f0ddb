"""Whose marks and which solutions the teacher has released."""

from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec

from tensor_tutor.tutor.homework.assignment import Assignment, Item
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.store.homework import HomeworkStore

_SETTING = "released"


class _Release(msgspec.Struct):
    items: frozenset[str]
    students: frozenset[str]
    until: datetime
    """The deadline then, or the time of the release if that is later."""


class Releases:
    """A release holds for what was released, so a file that is used again starts with none."""

    def __init__(
        self, assignment: Assignment, roster: Sequence[Student], store: HomeworkStore
    ) -> None:
        self._store = store
        self._due = assignment.due
        self._items = frozenset(item.id for item in assignment.items)
        self._students = frozenset(student.id for student in roster)
        # Revision 0003 of the database did not say what was released. The answers are the clue.
        if store.setting(_SETTING) == "yes":
            answered = frozenset(store.answered_items())
            items = self._items if answered <= self._items else answered
            self._save([_Release(items, frozenset(store.codes()), self._until())])

    def cover_all(self) -> bool:
        return self._items <= self._shown()

    def cover(self, item: Item) -> bool:
        return item.id in self._shown()

    def set(self, released: bool) -> None:
        """Other classes and other items that are kept under the same id stay as they are."""
        others = [
            one
            for one in _stored(self._store)
            if not (self._is_for_this_class(one) and one.items & self._items)
        ]
        own = [_Release(self._items, self._students, self._until())] if released else []
        self._save([*others, *own])

    def _shown(self) -> frozenset[str]:
        return frozenset(
            item
            for one in _stored(self._store)
            if self._is_for_this_class(one) and (self._due is None or self._due <= one.until)
            for item in one.items
        )

    def _is_for_this_class(self, release: _Release) -> bool:
        return 2 * len(self._students & release.students) >= len(self._students)

    def _until(self) -> datetime:
        now = datetime.now(UTC)
        return max(now, self._due or now)

    def _save(self, releases: list[_Release]) -> None:
        self._store.set_setting(_SETTING, msgspec.json.encode(releases).decode())


def was_released(store: HomeworkStore) -> bool:
    return store.setting(_SETTING) == "yes" or bool(_stored(store))


def _stored(store: HomeworkStore) -> list[_Release]:
    text = store.setting(_SETTING)
    return msgspec.json.decode(text, type=list[_Release]) if text and text != "no" else []
