"""Follows each parameter's gradient through a whole run, folded turns included.

Kept steps can show that something happened, but not that it never did. This hears of every
`backward`, `zero_grad`, `step` and `state_dict`, and keeps no tensor alive.
"""

import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .snapshot import Data, Identity, Snapshots, Tensor, WeakTable

_MOST_PARAMETERS = 2_000
_MOST_LAPSES = 16
_MOST_STATES = 16

_Mark = tuple[Identity, int]
"""A gradient, and how often it had been written to."""


class _Pass(NamedTuple):
    number: int
    site: object
    span: Data | None


class _Entry:
    """One leaf that requires grad."""

    def __init__(self, identity: Identity) -> None:
        self.identity = identity
        self.label = ""
        self.held = self.stepped = self.changed = self.has_gradient = False
        self.version: int | None = None
        """Its own count of writes, at its first gradient."""
        self.seen: _Mark | None = None
        """Its gradient after the last `step` or `zero_grad`."""
        self.is_applied = False
        """Whether that was a `step`."""
        self.cleared_by: Data | None = None
        self.lost: _Pass | None = None
        self.losses = self.earlier_losses = 0
        """The last pass whose gradient was cleared unused; how many from its site were since the
        last `step`; and how many were before that one."""


class _State(NamedTuple):
    """A `state_dict`, by those of its tensors that are parameters."""

    span: Data | None
    tensors: dict[Identity, "weakref.ref[Any]"]


class Ledger:
    def __init__(self, snapshots: Snapshots, name: Callable[[Tensor], str | None]) -> None:
        self._snapshots = snapshots
        self._name = name
        self._table: WeakTable[_Entry] = WeakTable()
        self._entries: list[_Entry] = []
        self._last = _Pass(0, None, None)
        self._stepped_after = 0
        """The pass that came before the last `step`."""
        self._updates = 0
        self._lapses: list[Data] = []
        self._states: list[_State] = []

    def record(self) -> Data:
        """A `Training` record."""
        parameters = [
            {
                "id": entry.identity.number,
                "label": entry.label or entry.identity.label or "",
                "has_gradient": entry.has_gradient,
                "held": entry.held,
                "stepped": entry.stepped,
                "changed": entry.changed,
            }
            for entry in self._entries
        ]
        counts = {"passes": self._last.number, "updates": self._updates}
        return {"parameters": parameters, "lapses": self._lapses, **counts}

    def backward(self, site: object, span: Data | None) -> None:
        self._last = _Pass(self._last.number + 1, site, span)

    def reached(self, leaves: Iterable[tuple[Tensor, str]]) -> None:
        """A pass filled the gradients of these, which go by these labels."""
        for leaf, label in leaves:
            if leaf.is_leaf:
                entry = self._entry(leaf)
                entry.label = entry.label or label
                entry.has_gradient = True
                entry.changed |= entry.version not in (None, leaf._version)
                entry.version = leaf._version

    def clearing(self, parameters: Sequence[Tensor], span: Data | None, *, holds: bool) -> None:
        """Before `zero_grad`. An optimizer `holds` its parameters, and a model does not."""
        for parameter in _trainable(parameters):
            entry = self._entry(parameter)
            entry.held |= holds
            entry.cleared_by = span
            if self._mark(parameter) in (None, entry.seen):
                continue
            entry.has_gradient = True
            # If another optimizer has used this pass, these gradients were only a by-product.
            if self._stepped_after < self._last.number:
                is_alike = entry.lost is not None and entry.lost.site is self._last.site
                entry.lost, entry.losses = self._last, entry.losses * is_alike + 1

    def updating(self, parameters: Sequence[Tensor], span: Data | None, *, judge: bool) -> None:
        """Before `step`. One with a closure makes its gradients itself, and cannot be judged."""
        pairs = [(self._entry(each), self._mark(each)) for each in _trainable(parameters)]
        fresh = [(entry, mark) for entry, mark in pairs if mark and mark != entry.seen]
        entries = [entry for entry, _mark in pairs]
        if judge:
            self._judge(entries, fresh, span)
        for entry, _mark in fresh:
            entry.has_gradient = True
        for entry in entries:
            entry.held = entry.stepped = True
            entry.lost, entry.losses, entry.earlier_losses = None, 0, entry.losses
        self._updates += 1
        self._stepped_after = self._last.number
        for state in self._states:
            kept = (state.tensors.get(entry.identity) for entry, _mark in fresh)
            if any(tensor is not None and tensor() is not None for tensor in kept):
                self._lapse("kept-state", state.span, span)

    def settled(self, parameters: Sequence[Tensor], *, applied: bool) -> None:
        """After `step`, which has `applied` the gradients, or after `zero_grad`."""
        for parameter in _trainable(parameters):
            entry = self._entry(parameter)
            entry.seen, entry.is_applied = self._mark(parameter), applied

    def state_taken(
        self, parameters: Mapping[str, Tensor], state: Mapping[str, Any], span: Data | None
    ) -> None:
        identity = self._snapshots.tensor_identity
        tensors = {
            identity(parameter): weakref.ref(state[name])
            for name, parameter in parameters.items()
            if name in state and self._is_alias(state[name], parameter)
        }
        alive = [s for s in self._states if any(ref() is not None for ref in s.tensors.values())]
        self._states = [*alive[-_MOST_STATES:], _State(span, tensors)]

    def _is_alias(self, tensor: object, parameter: Tensor) -> bool:
        # A hook may have put a copy, or anything else, in the dict.
        if tensor is parameter or not self._snapshots.is_tensor(tensor):
            return False
        return self._snapshots.shares_storage(tensor, parameter)

    def _judge(
        self, entries: Sequence[_Entry], fresh: Sequence[tuple[_Entry, _Mark]], span: Data | None
    ) -> None:
        for entry, mark in fresh:
            if entry.is_applied and entry.seen and entry.seen[0] is mark[0]:
                self._lapse("uncleared", entry.cleared_by, span)
                return
            is_habit = entry.losses + entry.earlier_losses > 1
            if is_habit and entry.lost and entry.lost.site is self._last.site:
                self._lapse("discarded", entry.cleared_by, span)
                return
        if fresh:
            return
        if wiped := next((entry for entry in entries if entry.lost is self._last), None):
            self._lapse("wiped", wiped.cleared_by, span)
        elif entries and not self._last.number:
            self._lapse("no-pass", None, span)

    def _lapse(self, kind: str, cause: Data | None, step: Data | None) -> None:
        # Which `zero_grad` came last, if any did, matters only the first time.
        known = (
            each["kind"] == kind
            and each["step"] == step
            and (kind != "kept-state" or each["cause"] == cause)
            for each in self._lapses
        )
        if step is not None and len(self._lapses) < _MOST_LAPSES and not any(known):
            lapse = {"kind": kind, "step": step, "cause": cause, "backward": self._last.span}
            self._lapses.append(lapse)

    def _mark(self, parameter: Tensor) -> _Mark | None:
        gradient = parameter.grad
        if gradient is None:
            return None
        return self._snapshots.tensor_identity(gradient), gradient._version

    def _entry(self, parameter: Tensor) -> _Entry:
        entry = self._table.get(parameter)
        if entry is None:
            entry = _Entry(self._snapshots.tensor_identity(parameter))
            self._table.set(parameter, entry)
            if len(self._entries) < _MOST_PARAMETERS:
                self._entries.append(entry)
        entry.label = entry.label or self._name(parameter) or ""
        return entry


def _trainable(parameters: Iterable[Tensor]) -> Iterable[Tensor]:
    return (each for each in parameters if each.requires_grad and each.is_leaf)
