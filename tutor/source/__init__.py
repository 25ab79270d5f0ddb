"""The one reader of learners' code: it repairs what pasting and saving do to a program."""

from .decoding import decode, decode_name
from .errors import SourceError
from .reader import MAX_FILE_BYTES, MAX_SOURCE_BYTES, Source, read_bytes, read_source, repair

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_SOURCE_BYTES",
    "Source",
    "SourceError",
    "decode",
    "decode_name",
    "read_bytes",
    "read_source",
    "repair",
]
