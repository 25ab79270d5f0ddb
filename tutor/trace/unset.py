"""Which slots nothing has written to yet, so that their leftovers are not shown as values."""

from collections.abc import Iterable


class UnsetSlots:
    """One flag a slot, for each storage that still has an uninitialised slot."""

    def __init__(self) -> None:
        self._flags: dict[int, tuple[int, bytearray]] = {}

    def __bool__(self) -> bool:
        return bool(self._flags)

    def __contains__(self, storage: int) -> bool:
        return storage in self._flags

    def among(self, storage: int, item_size: int, slots: Iterable[int]) -> list[int]:
        """Those of `slots` that are unset, when the storage is read in items of `item_size`."""
        if storage not in self._flags:
            return []
        own_size, flags = self._flags[storage]
        places = ((slot, slot * item_size // own_size) for slot in slots)
        return [slot for slot, place in places if place < len(flags) and flags[place]]

    def unset_all(self, storage: int, item_size: int, nbytes: int) -> None:
        self._flags[storage] = (item_size, bytearray(b"\1") * (nbytes // item_size))

    def fill(self, storage: int, item_size: int, slots: Iterable[int]) -> None:
        own_size, flags = self._flags[storage]
        for slot in slots:
            if slot < len(flags):
                flags[slot] = 0
        if item_size != own_size or 1 not in flags:
            self.forget(storage)

    def forget(self, storage: int) -> None:
        """Take every slot as set."""
        self._flags.pop(storage, None)
