"""Where Tensor Tutor keeps what it stores, unless it is told otherwise."""

import os
from pathlib import Path

import platformdirs


def default_data_folder() -> Path:
    chosen = os.environ.get("TENSOR_TUTOR_DATA")
    return Path(chosen) if chosen else platformdirs.user_data_path("tensor-tutor", appauthor=False)
