"""Sorting and selecting in a list, with ties left where PyTorch on Linux leaves them.

Unless asked to be stable, PyTorch sorts with quicksort and selects with quickselect or a heap.
These shuffle equal values, and the shuffle shows in the indices that a program prints.
"""

from collections.abc import Sequence
from typing import Any

Keys = Sequence[Any]

_SHORT_SORT = 16
_SHORT_SELECT = 3
_HEAP_RATIO = 64

LONGEST_SHUFFLE = 2**15
"""From this length on, ties stay in order: shuffling them in Python would take too long."""


def sort_keys(values: Sequence[Any], descending: bool = False) -> Keys:
    """Keys that rise in the wanted order. NaN counts as larger than any number."""
    total = sum(values)
    if total == total:
        return [-value for value in values] if descending else values
    way = -1 if descending else 1
    return [(way, 0) if value != value else (0, way * value) for value in values]


def stable_order(keys: Keys) -> list[int]:
    """The positions of the keys from smallest to largest, equal keys in their first order."""
    return sorted(range(len(keys)), key=keys.__getitem__)


def quick_order(keys: Keys) -> list[int]:
    """The positions of the keys from smallest to largest, equal keys as quicksort leaves them."""
    if not _SHORT_SORT < len(keys) < LONGEST_SHUFFLE or len(set(keys)) == len(keys):
        return stable_order(keys)
    return _quicksort(keys, list(range(len(keys))))


def smallest(keys: Keys, count: int, in_order: bool) -> list[int]:
    """The positions of the `count` smallest keys."""
    if count == 0:
        return []
    if count * _HEAP_RATIO <= len(keys):
        return _heap_select(keys, count)
    if in_order and len(keys) >= LONGEST_SHUFFLE:
        return stable_order(keys)[:count]
    *rest, last = _quickselect(keys, count - 1)[:count]
    return [*(_quicksort(keys, rest) if in_order else rest), last]


def position_of_rank(keys: Keys, rank: int) -> int:
    """Where the key that sorts to place `rank` is. `kthvalue` has a quickselect of its own."""
    order = list(range(len(keys)))

    def swap(i: int, j: int) -> None:
        order[i], order[j] = order[j], order[i]

    def put_in_order(i: int, j: int) -> None:
        if keys[order[j]] < keys[order[i]]:
            swap(i, j)

    low, high = 0, len(keys) - 1
    while high - low > 1:
        swap((low + high) // 2, low + 1)
        for pair in ((low + 1, high), (low, high), (low + 1, low)):
            put_in_order(*pair)
        left, right = _sweep(keys, order, low + 2, high - 1, keys[order[low]], cross=True)
        swap(low, right)
        if right <= rank:
            low = left
        if right >= rank:
            high = right - 1
    if high - low == 1:
        put_in_order(low, high)
    return order[rank]


def _quickselect(keys: Keys, rank: int) -> list[int]:
    """All positions, arranged so that those before `rank` hold no larger key than the rest."""
    order = list(range(len(keys)))
    start, stop = 0, len(order)
    for _ in range(_depth_limit(order)):
        if stop - start <= _SHORT_SELECT:
            break
        cut = _partition(keys, order, start, stop)
        start, stop = (cut, stop) if cut <= rank else (start, cut)
    order[start:stop] = sorted(order[start:stop], key=keys.__getitem__)
    return order


def _depth_limit(order: list[int]) -> int:
    """How many cuts to try before giving up on unlucky pivots."""
    return 2 * (len(order).bit_length() - 1)


def _quicksort(keys: Keys, order: list[int]) -> list[int]:
    """Cut into short stretches, then finish with a stable sort."""
    stretches = [(0, len(order), _depth_limit(order))]
    while stretches:
        start, stop, depth = stretches.pop()
        if stop - start > _SHORT_SORT and depth:
            cut = _partition(keys, order, start, stop)
            stretches += [(start, cut, depth - 1), (cut, stop, depth - 1)]
    return sorted(order, key=keys.__getitem__)


def _partition(keys: Keys, order: list[int], start: int, stop: int) -> int:
    """Move small keys left and large keys right of a pivot, and return where they meet."""
    places = (start + 1, (start + stop) // 2, stop - 1)
    chosen = places[_middle_of(*(keys[order[place]] for place in places))]
    order[start], order[chosen] = order[chosen], order[start]
    return _sweep(keys, order, start + 1, stop - 1, keys[order[start]], cross=False)[0]


def _sweep(
    keys: Keys, order: list[int], left: int, right: int, pivot: Any, cross: bool
) -> tuple[int, int]:
    """Walk in from both ends, swapping misplaced keys. With `cross`, meeting is not enough."""
    while True:
        while keys[order[left]] < pivot:
            left += 1
        while pivot < keys[order[right]]:
            right -= 1
        if left > right or (left == right and not cross):
            return left, right
        order[left], order[right] = order[right], order[left]
        left, right = left + 1, right - 1


def _middle_of(first: Any, second: Any, third: Any) -> int:
    """Which of three keys is their median."""
    if first < second:
        return 1 if second < third else 2 if first < third else 0
    return 0 if first < third else 2 if second < third else 1


def _heap_select(keys: Keys, count: int) -> list[int]:
    """Keep the smallest keys so far in a heap whose top is the largest of them."""
    heap = list(range(count))
    for place in reversed(range(count // 2)):
        _replace(keys, heap, place, heap[place])
    for position in range(count, len(keys)):
        if keys[position] < keys[heap[0]]:
            _replace(keys, heap, 0, position)
    falling = []
    while heap:
        falling.append(heap[0])
        last = heap.pop()
        if heap:
            _replace(keys, heap, 0, last)
    return falling[::-1]


def _replace(keys: Keys, heap: list[int], top: int, position: int) -> None:
    """Sink the hole at `top` to a leaf, then let `position` rise from there."""
    hole = top
    while (child := 2 * hole + 1) < len(heap):
        if child + 1 < len(heap) and not keys[heap[child + 1]] < keys[heap[child]]:
            child += 1
        heap[hole], hole = heap[child], child
    while hole > top and keys[heap[parent := (hole - 1) // 2]] < keys[position]:
        heap[hole], hole = heap[parent], parent
    heap[hole] = position
