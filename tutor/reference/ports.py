"""What the makers of two ports of PyTorch say about each name of `torch.Tensor`.

tensor-api.csv holds facts from the support tables of Huawei's Ascend adapter and of MindSpore's
MSAdapter. Both are undated snapshots, and MSAdapter's refers to PyTorch 2.1.
"""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tensor_tutor.tutor.i18n import N_, current_language

PORTS = {"ascend": "Ascend", "msadapter": "MSAdapter"}

STATUSES = {
    "yes": N_("Supported"),
    "stable": N_("Supported"),
    "beta": N_("Supported, in beta"),
    "demo": N_("Supported, as a demo"),
    "no": N_("Not supported"),
    "unlisted": N_("Unlisted"),
}

CREDIT = N_(
    "The ports' facts come from the tables of Huawei's Ascend adapter and MindSpore's MSAdapter. "
    "They are undated snapshots, MSAdapter's for PyTorch 2.1, and we have not tested them."
)


@dataclass(frozen=True)
class Support:
    """One port's word on one name."""

    status: str = "unlisted"
    dtypes: tuple[str, ...] = ()
    """Empty where the table names none, which does not mean that none works."""
    limits: str = ""

    @property
    def supported(self) -> bool:
        return self.status not in ("no", "unlisted")


@cache
def table() -> dict[str, dict[str, str]]:
    with Path(__file__).with_name("tensor-api.csv").open(encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def support(name: str, port: str) -> Support:
    row = table().get(name)
    if row is None:
        return Support()
    limits = row.get(f"{port}_limits_{current_language()}") or row.get(f"{port}_limits", "")
    return Support(row[port], tuple(row[f"{port}_dtypes"].split()), limits)
