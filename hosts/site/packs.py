"""The files of the browser's Pythons, in a few archives that web/python.js unpacks.

A pack is gzip of a line of JSON, which lists paths and sizes, and then the files' bytes. We
compress it ourselves, because a plain file server compresses nothing.
"""

import gzip
import io
import json
import os
import re
import tarfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import ZipFile

from tensor_tutor.hosts.site.browser import course_file
from tensor_tutor.hosts.site.downloads import PINS
from tensor_tutor.lessons.catalog import Course
from tensor_tutor.lessons.catalog.proofs import images_of
from tensor_tutor.tutor.i18n import CATALOGUES, compiled
from tensor_tutor.tutor.runner import Limits

Files = dict[str, bytes]

_ROOT = Path(__file__).parents[2]
_LIBRARY = f"/lib/python{PINS['python']}"
_PACKAGES = f"{_LIBRARY}/site-packages"
_FOR_LEARNERS = ("numpy", "einops")
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
# Pyodide turns the writing of bytecode off, and imports much before any code of ours runs.
_CUSTOMIZE = b"import gc, sys\ngc.disable()\nsys.dont_write_bytecode = False\n"
_UNUSED = re.compile(
    r"\.(pyi|pxd|pyx|[cha])$|linux-gnu\.so$|/tests/|\.dist-info/(?!licenses/|LICEN|METADATA)"
    r"|^numpy/(f2py|random/_examples|_pyinstaller)/|_tests\.cpython|^pydantic/(v1/|mypy)"
    r"|^pygments/lexers/(?!(__init__|_mapping|python|css|_css_builtins|javascript)\.py)"
)
_NOT_SHIPPED = re.compile(r"(^|/)(__pycache__|\.)|^lessons/course/|\.po$")


def make_packs(downloads: Mapping[str, Path], course: Course, limits: Limits) -> Files:
    """By name. A learner's worker gets `python`, `core` and `numpy`, which hold no solution."""
    wheels = [pin.partition("==")[0] for pin in (*PINS["wheels"], *PINS["linux-wheels"])]
    markers = ("__init__.py", "hosts/__init__.py", "hosts/site/__init__.py")
    contents = {
        "python": _python(downloads["pyodide"]),
        "numpy": _wheels(downloads["numpy"]),
        "libraries": _wheels(*(downloads[name] for name in wheels if name not in _FOR_LEARNERS)),
        "core": _ours(*markers, "tutor", "hosts/site/browser") | _wheels(downloads["einops"]),
        "teaching": _ours("lessons", "visual") | dict(_catalogues()),
    }
    packs = {name: _packed(files) for name, files in contents.items()}
    return packs | {"course": course_pack(course, limits)}


def course_pack(course: Course, limits: Limits) -> bytes:
    return _packed({course_file.PATH: course_file.write(course, limits), **dict(_images(course))})


def from_npm_archive(archive: Path, *names: str) -> Files:
    with tarfile.open(archive) as members:
        files = ((name, members.extractfile(f"package/{name}")) for name in names)
        return {name: file.read() for name, file in files if file}


def _python(pyodide: Path) -> Files:
    """The standard library is loose files, since Python keeps no bytecode for a zip."""
    files = from_npm_archive(pyodide, *_PYODIDE, "python_stdlib.zip")
    with ZipFile(io.BytesIO(files.pop("python_stdlib.zip"))) as library:
        files |= {f"{_LIBRARY}/{name}": library.read(name) for name in _files_in(library)}
    return files | {f"{_PACKAGES}/sitecustomize.py": _CUSTOMIZE}


def _wheels(*wheels: Path) -> Files:
    files: Files = {}
    for path in wheels:
        with ZipFile(path) as wheel:
            used = (name for name in _files_in(wheel) if not _UNUSED.search(name))
            files |= {f"{_PACKAGES}/{name}": wheel.read(name) for name in used}
    return files


def _files_in(archive: ZipFile) -> list[str]:
    return [entry.filename for entry in archive.infolist() if not entry.is_dir()]


def _ours(*parts: str) -> Files:
    paths = (path for part in parts for path in (_ROOT / part, *(_ROOT / part).rglob("*")))
    return {
        _in_package(path): path.read_bytes()
        for path in paths
        if path.is_file() and not _NOT_SHIPPED.search(path.relative_to(_ROOT).as_posix())
    }


def _catalogues() -> Iterator[tuple[str, bytes]]:
    for path in CATALOGUES.glob("*/*.po"):
        yield _in_package(path.with_suffix(".mo")), compiled(path)


def _in_package(path: Path) -> str:
    return f"{_PACKAGES}/tensor_tutor/{path.relative_to(_ROOT).as_posix()}"


def _images(course: Course) -> Iterator[tuple[str, bytes]]:
    """Only those that the lesson names. Whatever else is in a teacher's folder stays private."""
    folders = course_file.folders_of(course)
    for lesson in course.lessons:
        for path in images_of(lesson):
            name = Path(os.path.relpath(path, lesson.folder)).as_posix()
            yield f"{folders[lesson.folder]}/{name}", path.read_bytes()


def _packed(files: Files) -> bytes:
    paths = sorted(files)
    index = json.dumps([(path, len(files[path])) for path in paths]).encode()
    return gzip.compress(b"".join([index, b"\n", *map(files.__getitem__, paths)]), 6, mtime=0)
