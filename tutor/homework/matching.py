"""Finding whose a file or a row is, among the students of a list. It never guesses between two."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tensor_tutor.tutor.homework.moodle import KNOWN_WORD
from tensor_tutor.tutor.homework.roster import Student

_EASTERN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"\d+|[{_EASTERN}]+|[^\W\d_{_EASTERN}]+")
# What people add to their own name or id. Its number is not a student's.
_ABOUT_THE_WORK = re.compile(
    r"(?<![^\W\d_])(?:hw|homework|assignment|week|lab|ex|exercise|pset|part|v|answers?|solutions?"
    r"|submission|final|copy)(?![a-z])(?:[ _-]?\d\d?(?!\d))?|\(\d\)"
    r"|第[\d一二三四五六七八九十]+[次周章]|的?(?:作业|作業|实验|练习|副本)(?:\d\d?(?!\d)|[一二三四五六七八九十])?"
)
_SHORTEST_TELLING_ID = 4
_MOST_WORDS = 30


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self._students = {student.id: student for student in students}
        self._origins = {student.origin for student in self._students.values()}
        self._by_id: dict[str, set[Student]] = defaultdict(set)
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        self._by_group: dict[str, list[Student]] = defaultdict(list)
        self._by_canvas_id: dict[str, set[Student]] = defaultdict(set)
        for student in self._students.values():
            for alias in (student.id, *student.aliases):
                for form in (alias, alias.partition("@")[0]):
                    self._by_id[_key(_words(form))].add(student)
            for key in _name_keys(student.name or student.id):
                self._by_name[key].add(student)
            for group in {_group_key(group) for group in student.groups}:
                self._by_group[group].append(student)
            self._by_canvas_id[_canvas_id(student)].add(student)
        for index in (self._by_id, self._by_name, self._by_group, self._by_canvas_id):
            index.pop("", None)

    def owners(self, wanted: Student) -> list[Student]:
        """The student, or the members if `wanted` is one of Moodle's groups."""
        student = self.find(wanted)
        return [student] if student else self._members(wanted)

    def find(self, wanted: Student) -> Student | None:
        if wanted.origin == "anonymous" or self._members(wanted):
            return None
        listed = self._students.get(wanted.id)
        if wanted.origin == "moodle" and self._origins == {"moodle"}:
            # A group's number is some participant's too.
            return listed if listed and _may_be_one(wanted, listed, strictly=True) else None
        canvas_id = _canvas_id(wanted)
        if canvas_id and self._by_canvas_id:
            if canvas_id in self._by_canvas_id:
                return _only(self._by_canvas_id[canvas_id])
            found = self._by_other_means(wanted)
            return None if found is None or _canvas_id(found) else found
        if listed and wanted.origin == listed.origin == "plain" and _may_be_one(wanted, listed):
            return listed
        return self._by_other_means(wanted)

    def _members(self, wanted: Student) -> list[Student]:
        listed = self._students.get(wanted.id)
        is_person = listed and _group_key(listed.name) == _group_key(wanted.name)
        if wanted.origin != "moodle" or is_person:
            return []
        return self._by_group.get(_group_key(wanted.name), [])

    def _by_other_means(self, wanted: Student) -> Student | None:
        namesakes = self._by_name.get(_key(_words(wanted.name)), set())
        # Moodle's numbers are the assignment's own, so no other list has them.
        own_id = [] if wanted.origin == "moodle" else [wanted.id]
        for alias in (*own_id, *wanted.aliases):
            key = _key(_words(alias))
            found = self._by_id.get(key, set())
            if key.isdigit():
                # Two systems may each give this number to someone, so the name has a say.
                found = {one for one in found if _may_be_one(wanted, one)}
                if wanted.origin == "canvas" and (namesakes or self._origins == {"moodle"}):
                    found &= namesakes
            elif not found:
                found = self._by_name.get(key, set())
            if student := _only(found) or _only(found & namesakes):
                return student
        if namesakes:
            return _only(namesakes)
        if wanted.origin == "plain" and (wanted.name or "@" in wanted.id):
            return _only(self._by_id.get(_key(_words(wanted.name)), set()))
        return self._named_inside(wanted.name or wanted.id)

    def _named_inside(self, text: str) -> Student | None:
        """As in `2023001_张三` or `hw1-jane-doe`. An id and a name have to agree."""
        words = _words(_ABOUT_THE_WORK.sub(" ", _folded(text)))[:_MOST_WORDS]
        spans = {
            (start, end): key
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
            if (key := _key(words[start:end])) in self._by_id or key in self._by_name
        }
        clues: list[set[Student]] = []
        hints: list[set[Student]] = []
        unexplained = set(range(len(words)))
        for (start, end), key in spans.items():
            # In `ann_lee`, Ann Lee is meant and not Ann.
            if any(a <= start and end <= b and b - a > end - start for a, b in spans):
                continue
            found = self._by_id.get(key, set()) | self._by_name.get(key, set())
            typed = "".join(words[start:end])
            if self._origins == {"moodle"} and key.isdigit():
                found = {one for one in found if one.id != key}
            if typed.isalpha():
                is_telling = end - start > 1 or bool(re.match(f"[{_EASTERN}]", typed))
            else:
                is_telling = len(typed) >= _SHORTEST_TELLING_ID
            if found:
                (clues if is_telling else hints).append(found)
                unexplained -= set(range(start, end))
        # A short number or a first name counts only where the file's name says nothing else.
        if not clues and (unexplained or not hints):
            return None
        fitting = set.intersection(*(clues or hints))
        if len(fitting) > 1:
            fitting = fitting.intersection(*hints)
        student = _only(fitting)
        # A number like the student's own, but another, is a namesake's who is not listed.
        if student and student.id.isdigit() and len(student.id) > _SHORTEST_TELLING_ID:
            others = (words[place] for place in unexplained)
            is_other = any(word.isdigit() and len(word) == len(student.id) for word in others)
            if is_other and _key([student.id]) not in spans.values():
                return None
        return student


def _only(students: set[Student]) -> Student | None:
    return next(iter(students)) if len(students) == 1 else None


def _canvas_id(student: Student) -> str:
    return student.id if student.origin == "canvas" else student.canvas_id


def _folded(text: str) -> str:
    """Without case and accents, which downloads and zips drop."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def _words(text: str) -> list[str]:
    return _WORD.findall(_folded(text))


def _key(words: Sequence[str]) -> str:
    """`Doe, Jane` and `jane_doe` are one name, and `007` is `7`; `s1.2` and `s2.1` differ."""
    if all(map(str.isalpha, words)):
        return " ".join(sorted(words))
    return " ".join(word.lstrip("0") or "0" for word in words)


def _name_keys(name: str) -> set[str]:
    """Canvas writes Jane Doe as `doejane`, and 张三 may be listed as 三 and 张."""
    words = _words(name)[:_MOST_WORDS]
    if not all(map(str.isalpha, words)):
        return {_key(words)} if len(words) > 1 else set()
    return {_key(words), *("".join(words[turn:] + words[:turn]) for turn in range(len(words)))}


def _group_key(name: str) -> str:
    return "".join(_words(name))


def _may_be_one(wanted: Student, listed: Student, *, strictly: bool = False) -> bool:
    """False if both have names, and these have nothing in common.

    Unless `strictly`, names in two scripts may be one, as 张三 and Zhang San are.
    """
    names = [[word for word in _words(one.name) if word.isalpha()] for one in (wanted, listed)]
    joined = ["".join(words) for words in names]
    if not all(joined) or (strictly and KNOWN_WORD.match(wanted.name)):
        return True
    if not strictly and joined[0].isascii() != joined[1].isascii():
        return True
    if strictly:
        return sorted(joined[0]) == sorted(joined[1]) or any(
            set(one) <= set(other) for one, other in (names, names[::-1])
        )
    return any(
        word in other
        for words, other in zip(names, reversed(joined), strict=True)
        for word in words
        if len(word) > 1 or not word.isascii() or word == other
    )
