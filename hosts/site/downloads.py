"""Fetches what pins.toml lists, from the indexes that pip and npm are set to use, and keeps it."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterable
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from platformdirs import user_cache_path

from tensor_tutor.hosts.site.errors import SiteError
from tensor_tutor.tutor.i18n import _

PINS = tomllib.loads(Path(__file__).with_name("pins.toml").read_text(encoding="utf-8"))

_NPM_REGISTRY = "https://registry.npmjs.org"
_TIMEOUT_SECONDS = 120

Fetch = Callable[[list[str], Path], None]
"""Puts these packages' files in a folder, under any names."""


def download(say: Callable[[str], None]) -> dict[str, Path]:
    """Each package's archive, by its name. Raises `SiteError`."""
    cache = Path(os.environ.get("TENSOR_TUTOR_CACHE") or user_cache_path("tensor-tutor", False))
    sources: dict[str, Fetch] = {
        "npm": _from_npm,
        "wheels": partial(_from_pip, PINS["platform"]),
        "linux-wheels": partial(_from_pip, "manylinux2014_x86_64"),
    }
    files: dict[str, Path] = {}
    for source, fetch in sources.items():
        pins: dict[str, str] = PINS[source]
        if missing := [pin for pin, digest in pins.items() if _digest(cache / digest) != digest]:
            say(_("Downloading {packages}…").format(packages=", ".join(missing)))
            _fill(cache, {pin: pins[pin] for pin in missing}, fetch)
        files |= {re.split("==|(?!^)@", pin)[0]: cache / digest for pin, digest in pins.items()}
    return files


def _fill(cache: Path, pins: dict[str, str], fetch: Fetch) -> None:
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            fetch(list(pins), Path(folder))
            came = {_digest(file): file for file in Path(folder).iterdir()}
            for pin, digest in pins.items():
                if digest not in came:
                    wrong = _("The download of {package} is not the file that was pinned.")
                    raise SiteError(wrong.format(package=pin))
                came[digest].replace(cache / digest)
    except (OSError, HTTPException, ValueError) as error:
        raise _failure(pins, str(error)) from error


def _from_pip(platform: str, pins: list[str], folder: Path) -> None:
    target = ["--platform", platform, "--python-version", PINS["python"]]
    options = ["--quiet", "--no-deps", "--only-binary", ":all:", *target, "--dest", str(folder)]
    _run([sys.executable, "-m", "pip", "download", *options], pins)


def _from_npm(pins: list[str], folder: Path) -> None:
    if npm := shutil.which("npm"):
        _run([npm, "pack", "--loglevel=error", "--pack-destination", str(folder)], pins)
        return
    for number, pin in enumerate(pins):
        name, _at, version = pin.rpartition("@")
        url = f"{_npm_registry()}/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            (folder / str(number)).write_bytes(response.read())


def _npm_registry() -> str:
    """Where npm would look, for a computer that has none."""
    chosen = [value for name, value in os.environ.items() if name.lower() == "npm_config_registry"]
    for file in filter(Path.is_file, (Path(".npmrc"), Path.home() / ".npmrc")):
        settings = file.read_text(encoding="utf-8-sig", errors="replace")
        chosen += re.findall(r"""(?m)^\s*registry\s*=\s*["']?([^\s"']+)""", settings)
    return next(filter(None, chosen), _NPM_REGISTRY).rstrip("/")


def _run(command: list[str], pins: list[str]) -> None:
    done = subprocess.run([*command, *pins], capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise _failure(pins, "\n".join(done.stderr.strip().splitlines()[-6:]))


def _failure(pins: Iterable[str], reason: str) -> SiteError:
    message = _("These could not be downloaded: {packages}.").format(packages=", ".join(pins))
    return SiteError(f"{message}\n{reason}")


def _digest(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
