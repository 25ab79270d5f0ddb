"""Chooses the steps to keep, so that a trace stays small however long its program runs.

A site's first two steps are kept. Its later ones are folded, unless they are unlike all before
them: other shapes, dtypes, layouts or sharing, another path through the code, odd values, an error.
Such a step is kept with the rest of its turn. Whenever a fold ends, its last turn is recalled, so
that a kept step has the steps that led to it.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter

from . import oddities
from .frozen import Frozen
from .glance import Glance, Variant
from .sites import Site
from .snapshot import Data
from .window import LEAD_UP

_SHORT = 64
"""So few repeated steps in a row are not folded, so that a short loop plays turn by turn."""
_MOST_KINDS = 8
_MOST_RESIZED = 2
_MOST_SIGNATURES = 32
"""At one site: kinds of call and of outcome, kept changes of size, and remembered signatures."""
_FORM = attrgetter("form")
_TRAINING = frozenset({"backward", "step", "zero_grad", "zero_"})


class Folder:
    def __init__(
        self,
        limit: int,
        recall: Callable[[Glance], Data | None],
        keep: Callable[[list[tuple[Glance, Data]]], None],
    ) -> None:
        self.total = 0
        self.kept = 0
        self.folded = 0
        self.spent = 0.0
        """The share that the kept steps have used of what a trace may hold."""
        self._limit = limit
        self._recall = recall
        self._keep = keep
        self._writes = 0
        self._last: Glance | None = None
        self._last_kept: Glance | None = None
        self._latest: dict[Site, Glance] = {}
        """Since the last kept step, the latest step of each site, the oldest first."""
        self._held: list[Glance] | None = []
        """Every step since the last kept one, while they are few. None once they are not."""
        self._following: tuple[Site, int] | None = None
        """An odd step's site and number. Steps are kept until the loop comes back to it."""

    @property
    def is_folding(self) -> bool:
        return bool(self._latest)

    @property
    def _used(self) -> float:
        return max(self.spent, self.kept / self._limit)

    def prepare(self, glance: Glance, *, may_hold: bool) -> None:
        """Before a call runs: find the calls like it, and say whether to describe it in full."""
        site, inputs = glance.site, glance.inputs
        rest = (glance.sharing(inputs) if len(inputs) > 1 else (), *glance.others)
        signature = (rest, *map(_FORM, inputs))
        variant = site.exact.get(signature)
        if variant is None:
            variant = self._variant(glance, (rest, oddities.kind_of(inputs)))
            if len(site.exact) >= _MOST_SIGNATURES:
                site.exact.popitem()
            site.exact[signature] = variant
        glance.variant = variant
        holds = may_hold and self._held is not None and self._used < 1 / 2
        glance.in_full = variant.model is None or holds or self._is_wanted(glance)

    def _variant(self, glance: Glance, kind: object) -> Variant:
        site = glance.site
        variant: Variant | None = site.kinds.get(kind)
        if variant is not None:
            site.resized += 1
            glance.is_new = site.resized <= _MOST_RESIZED
            return variant
        glance.is_new = len(site.kinds) < _MOST_KINDS
        if not glance.is_new:
            site.kinds.popitem()
        variant = site.kinds[kind] = Variant()
        return variant

    def _is_wanted(self, glance: Glance) -> bool:
        """Whether a step is to be kept, whatever comes of it."""
        site = glance.site
        if site.visits > 1 and self._following is None and not self._is_odd(glance):
            return False
        if self._used >= 1:
            return False
        if site.visits == 0 or self._is_odd(glance):
            return True
        if site.visits == 1:
            model = glance.variant.model
            if self._used < 1 / 2 or (model is not None and model.op in _TRAINING):
                return True
        if self._following is None or self._used > 9 / 10:
            return False
        start, number = self._following
        return site is not start and self.total - number < LEAD_UP

    def _is_odd(self, glance: Glance) -> bool:
        """New arguments, or a new way here through old code, as when a branch is first skipped."""
        site, last = glance.site, self._last
        if glance.is_new:
            return True
        if last is None or last.site in site.after:
            return False
        return min(last.site.visits, site.visits) > 2

    def is_new_outcome(self, glance: Glance, op: str, outputs: Sequence[Frozen]) -> bool:
        """After a call returned."""
        glance.outputs = outputs
        odd = None
        if outputs and op not in _TRAINING:
            odd = oddities.odd_values(op, glance.inputs, glance.numbers, outputs[0])
        rest = (
            odd,
            oddities.odd_counts(op, glance.inputs, glance.numbers, outputs),
            oddities.dims_given(op, glance.numbers),
            glance.sharing(outputs),
        )
        exact = (rest, *map(_FORM, outputs))
        outcomes = glance.variant.outcomes
        if exact in outcomes:
            return False
        if len(outcomes) < _MOST_SIGNATURES:
            outcomes.add(exact)
        return self.is_new(glance, (rest, oddities.kind_of(outputs)))

    def is_new(self, glance: Glance, outcome: object) -> bool:
        outcomes = glance.variant.outcomes
        if outcome in outcomes or len(outcomes) >= _MOST_SIGNATURES + _MOST_KINDS:
            return False
        outcomes.add(outcome)
        glance.is_new = True
        return True

    def add(self, glance: Glance, *, changes: bool) -> None:
        """A step is over. `changes` says that it wrote to a tensor or a gradient."""
        site = glance.site
        is_wanted = glance.step is not None and self._is_wanted(glance)
        if not is_wanted:
            self._following = None
        elif site.visits > 1 and self._is_odd(glance):
            self._following = (site, self.total)
        # Of a large model's second turn only a few steps are kept, with nothing recalled for them.
        is_alone = site.visits == 1 and not glance.is_new and self._used >= 1 / 2
        site.after.add(self._last.site if self._last else None)
        self.total += 1
        self._writes += changes
        glance.number, glance.writes, glance.turns = self.total, self._writes, site.visit()
        if self._last is not None:
            self._last.printed = glance.printed
        self._last = glance
        if is_wanted:
            room = int(self._limit * (1 - self._used))
            self._release(0 if is_alone else min(LEAD_UP, room // 2), glance)
            return
        self._latest.pop(site, None)
        self._latest[site] = glance
        if len(self._latest) > LEAD_UP:
            del self._latest[next(iter(self._latest))]
        if self._held is not None:
            self._held.append(glance)
            if glance.step is None or len(self._held) > _SHORT:
                self._held = None

    def finish(self, printed: int, *, failed: bool) -> None:
        """The steps that led to an error are kept even past the limit."""
        if self._last is not None:
            self._last.printed = printed
        room = LEAD_UP if failed else min(LEAD_UP, int(self._limit * (1 - self._used)))
        if room > 0:
            self._release(room, None)

    def _release(self, room: int, wanted: Glance | None) -> None:
        chosen = list(self._latest.values())[-room:] if room > 0 else []
        if self._held is not None and len(self._held) <= room:
            chosen = self._held
        steps = []
        for glance in chosen if wanted is None else [*chosen, wanted]:
            step = glance.step or self._recall(glance)
            if step is not None:
                self._mark_fold(glance, step)
                steps.append((glance, step))
        self._latest, self._held = {}, []
        self.kept += len(steps)
        self._keep(steps)

    def _mark_fold(self, glance: Glance, step: Data) -> None:
        earlier, self._last_kept = self._last_kept, glance
        count = glance.number - (earlier.number if earlier else 0) - 1
        if earlier is None or count == 0:
            return
        self.folded += count
        own = step["effect"] == "write" or step["op"] in _TRAINING
        step["folded"] = {"steps": count, "writes": glance.writes - own - earlier.writes}
        then = dict(earlier.site.turns(earlier.turns))
        for loop, turn in glance.site.turns(glance.turns):
            if (turns := turn - then.get(loop, turn) - 1) > 0:
                step["folded"] |= {"turns": min(turns, count), "line": loop.line}
                break


def changes(op: str, *, wrote: bool) -> bool:
    return wrote or op in _TRAINING
