"""Measures and removes the folders that workers write in, whatever a program left there."""

import os
from contextlib import suppress
from itertools import count

MOST_ENTRIES = 1000


def overfull(folder: str, most_bytes: int) -> bool:
    """Whether the folder holds too many bytes or too many entries. It stops looking early."""
    entries = size = 0
    pending = [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
                    if entries > MOST_ENTRIES or size > most_bytes:
                        return True
        except FileNotFoundError:
            continue
        except OSError:
            # A folder that is locked, or too deep to name, could hide any amount.
            return True
    return False


def remove_if_empty(folder: str) -> bool:
    with suppress(OSError):
        os.rmdir(folder)
        return True
    return False


def remove(folder: str) -> None:
    """Nearly every folder is empty, which spares a worker the slow import of `shutil`."""
    if remove_if_empty(folder):
        return
    import shutil

    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.isdir(folder) and not os.path.islink(folder):
        with suppress(OSError):
            _flatten(folder)
            shutil.rmtree(folder, ignore_errors=True)


def _flatten(folder: str) -> None:
    """Unlock every folder inside and move it to the top: `rmtree` fails on locks and depth."""
    names = (os.path.join(folder, f".{os.urandom(4).hex()}-{number}") for number in count())
    pending = [folder]
    while pending:
        for entry in list(os.scandir(pending.pop())):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                pending.append(next(names))
                os.rename(entry.path, pending[-1])
