"""Puts a new site in the place of an old one, whole, and never in the place of anything else."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from tensor_tutor.hosts.site.errors import SiteError
from tensor_tutor.tutor.i18n import _

LISTING = "tensor-tutor-site.json"
"""Marks a folder as ours, and says which of its files are."""
_FORMAT = {"format": "tensor-tutor-site", "version": 1}


def files_of_ours(out: Path) -> set[str]:
    """Those of the site in `out`. Raises `SiteError` if it is someone else's folder."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return set()
    try:
        listing = json.loads((out / LISTING).read_bytes())
        if _FORMAT.items() <= listing.items():
            return {*listing["files"], LISTING}
    except (OSError, ValueError, AttributeError, KeyError, TypeError):
        pass
    message = _(
        "{folder} holds files, and is not a site that this Tensor Tutor built. "
        "Choose a new or empty folder."
    )
    raise SiteError(message.format(folder=out))


def replace_site(out: Path, files: Mapping[str, bytes]) -> None:
    """What the teacher has added to the old site, such as `CNAME` or `.git`, is kept."""
    out = out.resolve()
    new, old = (out.with_name(f".{out.name}.tensor-tutor-{age}") for age in ("new", "old"))
    try:
        # A build may have been killed between the two renamings below.
        if old.exists() and not out.exists():
            old.rename(out)
        for left in (new, old):
            shutil.rmtree(left, ignore_errors=True)
        _assemble(new, files, out)
        if out.exists():
            out.rename(old)
        new.rename(out)
    except OSError as error:
        message = _("The site could not be written to {folder}: {reason}")
        raise SiteError(message.format(folder=out, reason=error)) from error
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        for left in (new, old):
            shutil.rmtree(left, ignore_errors=True)


def _assemble(new: Path, files: Mapping[str, bytes], out: Path) -> None:
    ours = files_of_ours(out)
    folders = {parent.as_posix() for name in ours for parent in Path(name).parents}

    def leave_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).relative_to(out).as_posix() in ours]

    if ours:
        shutil.copytree(out, new, symlinks=True, ignore=leave_out)
        for name in sorted(folders, reverse=True):
            if (new / name).is_dir() and not any((new / name).iterdir()):
                (new / name).rmdir()
    listing = json.dumps({**_FORMAT, "files": sorted(files)}, indent=1).encode()
    for name, data in {**files, LISTING: listing}.items():
        if (new / name).exists():
            message = _(
                "The site needs the name {path}, which a file of yours has. Move that file."
            )
            raise SiteError(message.format(path=out / name))
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        (new / name).write_bytes(data)
