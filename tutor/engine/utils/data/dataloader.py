"""The loader: a sampler picks indices, the dataset gives samples, and they are collated."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from types import GenericAlias
from typing import Any

from ..._core import Refusal, warn
from ..._core.devices import gpu
from ..._core.observer import announced
from ..._lazy import PubliclyNamed
from ..._missing import missing_from
from ...random import Generator
from ._collate import default_collate, default_convert
from ._workers import Worker, get_worker_info
from .dataset import Dataset, IterableDataset, samples_at
from .sampler import BatchSampler, RandomSampler, SequentialSampler, draw_seed

__all__ = ["DataLoader", "Dataset", "default_collate", "default_convert", "get_worker_info"]
__getattr__ = missing_from("torch.utils.data.dataloader")

_FIXED = ("batch_size", "batch_sampler", "sampler", "drop_last", "dataset", "persistent_workers")


class DataLoader(PubliclyNamed):
    """Each loop over it is one pass through a dataset, in batches."""

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], Any] | None = None,
        multiprocessing_context: Any = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        self.num_workers, self.worker_init_fn, self.timeout = num_workers, worker_init_fn, timeout
        self.prefetch_factor = 2 if num_workers and prefetch_factor is None else prefetch_factor
        self.persistent_workers, self.in_order = persistent_workers, in_order
        self.multiprocessing_context = multiprocessing_context
        self._check_workers()

        if isinstance(dataset, IterableDataset):
            _check_unordered(shuffle=shuffle or None, sampler=sampler, batch_sampler=batch_sampler)
        if sampler is not None and shuffle:
            raise ValueError("sampler option is mutually exclusive with shuffle")
        if batch_sampler is not None:
            if batch_size != 1 or shuffle or sampler is not None or drop_last:
                raise ValueError(
                    "batch_sampler option is mutually exclusive with batch_size, shuffle, "
                    "sampler, and drop_last"
                )
            batch_size = None
        elif batch_size is None and drop_last:
            raise ValueError(
                "batch_size=None option disables auto-batching and is mutually exclusive with "
                "drop_last"
            )

        if shuffle:
            sampler = RandomSampler(dataset, generator=generator)
        elif sampler is None:
            sampler = SequentialSampler(dataset)
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.sampler, self.batch_sampler, self.generator = sampler, batch_sampler, generator
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        usual = default_convert if batch_sampler is None else default_collate
        self.collate_fn: Callable[[Any], Any] = usual if collate_fn is None else collate_fn
        self._workers: list[Worker] = []

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FIXED and "_workers" in vars(self):
            raise ValueError(
                f"{name} attribute should not be set after {type(self).__name__} is initialized"
            )
        super().__setattr__(name, value)

    def __len__(self) -> int:
        plan: Any = self._plan(self.dataset)
        return len(plan)

    def __iter__(self) -> _Pass:
        if self.pin_memory and gpu.present:
            raise Refusal(f"A DataLoader with pin_memory=True on {gpu.name}")
        if self.pin_memory:
            warn(
                "'pin_memory' argument is set as true but no accelerator is found, then device "
                "pinned memory won't be used."
            )
        if self.num_workers:
            return _MultiProcessingDataLoaderIter(self, self._batches_from_workers())
        if self.timeout:
            raise AssertionError("_SingleProcessDataLoaderIter requires timeout == 0")
        plan = iter(self._plan(self.dataset))
        draw_seed(self.generator)  # The workers' seed is drawn even when there are none.
        return _SingleProcessDataLoaderIter(self, map(partial(self._fetch, self.dataset), plan))

    def _plan(self, dataset: Any) -> Iterable[Any]:
        """For each batch, its indices. A stream has no indices, so there it is the samples."""
        if not isinstance(dataset, IterableDataset):
            return self.sampler if self.batch_sampler is None else self.batch_sampler
        if self.batch_size is None:
            return dataset
        return BatchSampler(dataset, self.batch_size, self.drop_last)

    def _fetch(self, dataset: Any, job: Any) -> Any:
        if isinstance(dataset, IterableDataset):
            return self.collate_fn(job)
        samples = dataset[job] if self.batch_sampler is None else samples_at(dataset, job)
        return self.collate_fn(samples)

    def _batches_from_workers(self) -> Iterator[Any]:
        if not self.in_order:
            raise Refusal("A DataLoader with in_order=False")
        if not (self.persistent_workers and self._workers):
            seed, count = draw_seed(self.generator), self.num_workers
            self._workers = [
                Worker(id, count, seed, self.dataset, self.worker_init_fn) for id in range(count)
            ]
        if isinstance(self.dataset, IterableDataset):
            return self._from_own_streams(self._workers)
        plan = iter(self._plan(self.dataset))
        # Workers are given their first indices at once, so a shuffle is drawn now.
        ahead = list(islice(plan, (self.prefetch_factor or 0) * self.num_workers))
        return self._from_shared_plan(self._workers, chain(ahead, plan))

    def _from_shared_plan(self, workers: list[Worker], plan: Iterator[Any]) -> Iterator[Any]:
        for number, job in enumerate(plan):
            worker = workers[number % len(workers)]
            with worker.turn():
                batch = self._fetch(worker.info.dataset, job)
            yield batch

    def _from_own_streams(self, workers: list[Worker]) -> Iterator[Any]:
        """Each worker reads the whole stream, unless that splits itself by `get_worker_info`."""

        def batches(dataset: Any) -> Iterator[Any]:
            yield from map(self.collate_fn, self._plan(dataset))

        waiting = deque((worker, batches(worker.info.dataset)) for worker in workers)
        while waiting:
            worker, stream = waiting.popleft()
            with worker.turn():
                fetched = list(islice(stream, 1))
            if fetched:
                waiting.append((worker, stream))
                yield fetched[0]

    def _check_workers(self) -> None:
        if self.num_workers < 0:
            raise ValueError(
                "num_workers option should be non-negative; use num_workers=0 to disable "
                "multiprocessing."
            )
        if self.timeout < 0:
            raise ValueError("timeout option should be non-negative")
        if self.num_workers:
            if self.prefetch_factor is not None and self.prefetch_factor < 0:
                raise ValueError("prefetch_factor option should be non-negative")
            if self.prefetch_factor == 0 or self.multiprocessing_context is not None:
                raise Refusal("A DataLoader with a multiprocessing_context or prefetch_factor=0")
        elif self.prefetch_factor is not None:
            raise ValueError(
                "prefetch_factor option could only be specified in multiprocessing.let "
                "num_workers > 0 to enable multiprocessing, otherwise set prefetch_factor to None."
            )
        elif self.persistent_workers:
            raise ValueError("persistent_workers option needs num_workers > 0")
        elif self.multiprocessing_context is not None:
            raise ValueError(
                "multiprocessing_context can only be used with multi-process loading "
                "(num_workers > 0), but got num_workers=0"
            )


def _check_unordered(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise ValueError(
                f"DataLoader with IterableDataset: expected unspecified {name} option, but got "
                f"{name}={value}"
            )


class _Pass(PubliclyNamed):
    """One pass through a loader."""

    def __init__(self, loader: DataLoader, batches: Iterator[Any]) -> None:
        self._loader, self._batches = loader, batches

    def __iter__(self) -> _Pass:
        return self

    @announced("loader")
    def __next__(self) -> Any:
        return next(self._batches)

    def __len__(self) -> int:
        return len(self._loader)


class _SingleProcessDataLoaderIter(_Pass):
    """PyTorch's name for a pass without workers, which errors show."""


class _MultiProcessingDataLoaderIter(_Pass):
    """PyTorch's name for a pass with workers."""
