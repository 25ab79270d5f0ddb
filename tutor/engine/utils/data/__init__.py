"""`torch.utils.data`: datasets, and the loader that shuffles them and stacks them into batches."""

from ..._lazy import names_in, on_demand

_LATER = {
    ".": "dataloader dataset sampler",
    "._collate": "default_collate default_convert",
    "._workers": "get_worker_info",
    ".dataloader": "DataLoader",
    ".dataset": "ChainDataset ConcatDataset Dataset IterableDataset Subset TensorDataset "
    "random_split",
    ".sampler": "BatchSampler RandomSampler Sampler SequentialSampler SubsetRandomSampler "
    "WeightedRandomSampler",
}

__all__ = [*names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
