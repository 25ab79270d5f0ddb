"""Which statements a function needs, when a file gives one name several values.

A notebook has one set of names for all its answers and experiments, so the values that are left at
its end are often not those that an answer was written for.
"""

import ast
import builtins
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .statements import Statement, running_at_once

Reading = Literal["defined", "final", "unshadowed"]
"""Names as they stood at the function's `def`; as they stand at the end of the file; or as at the
`def`, but with no variable hiding an import, a function or a built-in."""

_GIVEN = {*vars(builtins), "display", "torch"}
_REACH_ANY_NAME = {"eval", "exec", "globals"}
_PROMPTS = {"input", "exit", "quit", "breakpoint"}
_MOST_STEPS = 500_000


@dataclass
class Selection:
    places: set[int] = field(default_factory=set)
    """Of the statements to run."""
    values: dict[str, list[int]] = field(default_factory=dict)
    """For each name that a function reads, the statements that make the value it should see."""

    def differences(self, other: "Selection") -> dict[str, list[int]]:
        """The names whose values differ, each with the statements that only one side has."""
        return {
            name: sorted(set(made) ^ set(other.values[name]))
            for name, made in self.values.items()
            if made != other.values.get(name, made)
        }


class Rival(NamedTuple):
    """A reading that differs from `defined`."""

    reading: Reading
    name: str
    line: int
    """Where `name` gets the value that makes the difference."""
    plain: bool
    """If only this reading is right, it is the one that was meant."""
    contests: bool
    """If only `defined` is right, this one may still have been meant."""


class Names:
    """What happens to each name in one file. `answer` names the function that is being checked."""

    def __init__(self, statements: list[Statement], answer: str) -> None:
        self.statements = statements
        self._answer = answer
        self._steps_left = _MOST_STEPS
        self._functions = {
            name for one in statements if one.kind == "definition" for name in one.binds
        }
        self._stars = [place for place, one in enumerate(statements) if one.imports_everything]
        self._binders: dict[str, list[int]] = defaultdict(list)
        self._changers: dict[str, list[int]] = defaultdict(list)
        self._index()
        self._triers = self._reaching({answer})
        self._prompts = self._reaching(_PROMPTS - self._binders.keys())
        self.sure, self._possible = self._definitions()
        """The places that plainly define the answer, and those that may."""

    def _index(self) -> None:
        variables = (one for one in self.statements if one.kind == "data" and not one.is_constant)
        data = {name for one in variables for name in one.binds}
        functions = {
            name: one
            for one in self.statements
            if one.reads_later or one.binds_later
            for name in one.binds
        }
        for place, one in enumerate(self.statements):
            called = [functions[name] for name in one.reads_now & functions.keys()]
            for name in one.binds.union(*(other.binds_later for other in called)):
                self._binders[name].append(place)
            touched = one.hands_on.union(*(other.changes_later for other in called))
            for name in one.stores_into | (touched & data):
                self._changers[name].append(place)

    def _reaching(self, names: set[str]) -> set[str]:
        """The names, and those of the functions that lead to a call of one."""
        callers: dict[str, set[str]] = defaultdict(set)
        for one in self.statements:
            for called in one.reads_later:
                callers[called] |= one.binds
        found, waiting = set(names), list(names)
        while waiting:
            new = callers[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    def _definitions(self) -> tuple[list[int], list[int]]:
        sure, possible = [], []
        for place in self._binders.get(self._answer, ()):
            one = self.statements[place]
            value = one.node.value if isinstance(one.node, ast.Assign | ast.AnnAssign) else None
            if self._defines(one.node, value):
                sure.append(place)
            elif one.kind == "import" or (
                isinstance(value, ast.Name | ast.Attribute | ast.Call)
                and self._answer not in one.reads_now
            ):
                possible.append(place)
        return [place for place in sure if not self.statements[place].is_stub] or sure, possible

    def _defines(self, node: ast.stmt, value: ast.expr | None) -> bool:
        match value:
            case ast.Lambda():
                return True
            case ast.Name(id=other):
                return other in self._functions
            case ast.Call(args=[ast.Name(id=wrapped), *_]):
                return wrapped == self._answer and wrapped in self._functions
        kinds = (ast.FunctionDef, ast.ClassDef)
        return any(
            one.name == self._answer for one in running_at_once(node) if isinstance(one, kinds)
        )

    def unbound(self, selection: Selection) -> set[str]:
        """The names that these statements read, and that nothing gives a value."""
        chosen = (self.statements[place] for place in selection.places)
        read = set().union(*(one.reads_now | one.reads_later for one in chosen))
        return read - self._binders.keys() - _GIVEN

    def for_answer(self, reading: Reading) -> Selection:
        """Empty if nothing here could define the answer, unless `import *` does."""
        anchor = self._anchor(reading)
        if anchor is None:
            return self._select({self._answer: self._stars}, len(self.statements), reading)
        # A `def` under an `if` or a `try` may leave the one before it in force.
        made = self._back_to_replacement([one for one in self.sure if one < anchor] + [anchor])
        moment = len(self.statements) if reading == "final" else anchor
        return self._select({self._answer: made}, moment, reading)

    def for_importer(self, wanted: set[str]) -> Selection:
        """As Python leaves these names once it has imported the file."""
        end = len(self.statements)
        roots = {name: self._history(name, end, "final") for name in wanted & self._binders.keys()}
        # `wanted` errs on the large side, so it must not start the file's own experiments.
        safe = {name: made for name, made in roots.items() if not any(map(self._distrust, made))}
        return self._select(safe, end, "final")

    def _anchor(self, reading: Reading) -> int | None:
        sure, possible = (self._most_trusted(places) for places in (self.sure, self._possible))
        if reading == "final":
            later = [place for place in possible if not sure or not self._distrust(place)]
            return max(sure + later, default=None)
        return sure[-1] if sure else next(iter(possible), None)

    def _select(self, roots: dict[str, list[int]], moment: int, reading: Reading) -> Selection:
        selection = Selection(values=dict(roots))
        waiting = deque((place, place) for made in roots.values() for place in made)
        seen = set(waiting)
        while waiting:
            # The statement, and the one that may call its functions while the file loads.
            place, caller = waiting.popleft()
            selection.places.add(place)
            one = self.statements[place]
            later = self._binders.keys() if one.reads_later & _REACH_ANY_NAME else one.reads_later
            found: list[tuple[int, int]] = []
            for name in sorted(later - selection.values.keys()):
                selection.values[name] = self._history(name, max(moment, place), reading)
                found += [(other, other) for other in selection.values[name]]
            at_once = [(name, place) for name in one.reads_now]
            at_once += [(name, caller) for name in one.reads_later if caller != place]
            for name, user in sorted(at_once):
                found += [(other, user) for other in self._history(name, user - 1, reading)]
            waiting += [pair for pair in found if pair not in seen]
            seen.update(found)
        return selection

    def _history(self, name: str, moment: int, reading: Reading) -> list[int]:
        """The statements that make the value of `name` at that moment, or else its first value."""
        binders, changers = self._binders.get(name, []), self._changers.get(name, [])
        self._steps_left -= 1 + len(binders) + len(changers) + len(self._stars)
        if self._steps_left < 0:
            raise RecursionError("the statements depend on one another in too many ways")
        if reading == "unshadowed":
            lasting = [place for place in binders if self.statements[place].kind != "data"]
            binders = lasting if lasting or name in _GIVEN or self._stars else binders
        binders = self._most_trusted(binders, given=name in _GIVEN)
        allowed = max(map(self._distrust, binders), default=0)
        changers = [place for place in changers if self._distrust(place) <= allowed]
        stars = self._stars if name != "torch" else []
        events = sorted({*binders, *changers, *stars})
        if name not in _GIVEN and not any(place <= moment for place in binders):
            moment = binders[1] - 1 if len(binders) > 1 else len(self.statements)
        return self._back_to_replacement([place for place in events if place <= moment], name)

    def _back_to_replacement(self, places: list[int], name: str | None = None) -> list[int]:
        for start in reversed(range(len(places))):
            one = self.statements[places[start]]
            if one.replaces and (name or self._answer) in one.binds:
                return places[start:]
        return places

    def _most_trusted(self, places: list[int], *, given: bool = False) -> list[int]:
        least = 0 if given else min(map(self._distrust, places), default=0)
        return [place for place in places if self._distrust(place) == least]

    def _distrust(self, place: int) -> int:
        """Code that tries the answer out runs only for a name that nothing else gives a value."""
        one = self.statements[place]
        if one.reads_now & self._prompts:
            return 3
        return 2 if self._is_trial(place) else int(one.guarded)

    def _is_trial(self, place: int) -> bool:
        one = self.statements[place]
        return one.kind != "definition" and bool((one.reads_now - one.binds) & self._triers)

    def rivals(self) -> list[Rival]:
        defined, rivals = self.for_answer("defined"), []
        if not defined.places:
            return []
        for reading in ("final", "unshadowed"):
            other = self.for_answer(reading)
            changed = defined.differences(other)
            if not changed:
                continue
            name = min(changed)
            line = self.statements[changed[name][-1]].node.lineno
            plain, contests = True, False
            if reading == "final":
                plain, contests = self._weigh(defined, other, changed.keys())
            rivals.append(Rival(reading, name, line, plain, contests))
        return rivals

    def _weigh(self, first: Selection, final: Selection, names: Iterable[str]) -> tuple[bool, bool]:
        """A later value is a correction if the answer is tried with it, or nothing else uses it."""
        trials = [place for place in range(len(self.statements)) if self._is_trial(place)]
        anchor = first.values[self._answer][-1]
        plain, contests = True, False
        for name in names:
            before, change = first.values[name], final.values[name][-1]
            retried = any(place > change for place in trials)
            serves_another = any(
                name in one.reads_now | one.reads_later and place not in final.places
                for place, one in enumerate(self.statements[change:], change)
            )
            plain &= retried or not serves_another
            new = self.statements[change]
            if before and name != self._answer and name in new.binds and new.replaces:
                tried_before = any(anchor < place < change for place in trials)
                alike = new.kind == self.statements[before[0]].kind
                contests |= alike and retried and not tried_before
        return plain, contests

    def evidence(self) -> set[int]:
        """The statements of every reading, and those by which the readings are weighed."""
        defined = self.for_answer("defined")
        places, names = set(defined.places), set[str]()
        for rival in self.rivals():
            other = self.for_answer(rival.reading)
            places |= other.places
            names |= self._triers | defined.differences(other).keys()
        reads = (one.reads_now | one.reads_later for one in self.statements)
        return places | {place for place, read in enumerate(reads) if read & names}
