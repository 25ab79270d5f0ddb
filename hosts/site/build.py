"""Builds the site: its pages, its scripts, the browser's Python, and the list to keep offline."""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from tensor_tutor.hosts.site.documents import OWN_WEB, SHARED_WEB, Assets, Documents
from tensor_tutor.hosts.site.downloads import download
from tensor_tutor.hosts.site.errors import SiteError
from tensor_tutor.hosts.site.folder import files_of_ours, replace_site
from tensor_tutor.hosts.site.packs import Files, from_npm_archive, make_packs
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.catalog import Course
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.runner import Limits, PoolRunner
from tensor_tutor.visual.files import ICON, PLOTLY, browser_files, plotly_script

_WEB = Path(__file__).with_name("web")
_KEEPER = "keeper.js"
"""The service worker. It has to be at the root, to answer for every page."""
_FONTS = {
    "source-serif-4": ("opsz-normal", "wght-italic"),
    "source-sans-3": ("wght-normal", "wght-italic"),
    "source-code-pro": ("wght-normal",),
}


class EngineRunner(PoolRunner):
    """A page must show what its visitor would get, and no browser has PyTorch."""

    backends = ("engine",)


def build_site(course: Course, out: Path, say: Callable[[str], None]) -> int:
    """Gives the site's size in bytes. `say` hears how the build is going. Raises `SiteError`."""
    files_of_ours(out)
    downloads, limits = download(say), Limits.from_environment()
    files, assets = _static_files(_web_files(downloads), make_packs(downloads, course, limits))
    with EngineRunner(limits) as runner:
        runs = CourseRuns(course, runner)
        _check_examples(runs, say)
        for language in course.languages:
            with using_language(language):
                documents = list(Documents(runs, assets).in_this_language())
            for path, text in documents:
                if path in files:
                    clash = _("Two pages would be at {path}. Give that lesson another id.")
                    raise SiteError(clash.format(path=path))
                files[path] = text.encode()
    files[_KEEPER] = _keeper(files, assets.version)
    # GitHub Pages would otherwise run Jekyll over the folder.
    files[".nojekyll"] = b""
    replace_site(out, files)
    return sum(map(len, files.values()))


def _web_files(downloads: Mapping[str, Path]) -> Files:
    shared = browser_files() | {PLOTLY: plotly_script(), ICON.name: ICON.read_bytes()}
    files = {SHARED_WEB + name: data for name, data in shared.items()}
    own = (path for path in _WEB.iterdir() if path.suffix in (".js", ".css"))
    files |= {OWN_WEB + path.name: path.read_bytes() for path in own if path.name != _KEEPER}
    for font, faces in _FONTS.items():
        names = {f"files/{font}-latin-{face}.woff2": f"{font}-{face}.woff2" for face in faces}
        names["LICENSE"] = f"{font}-licence.txt"
        found = from_npm_archive(downloads[f"@fontsource-variable/{font}"], *names)
        files |= {f"{OWN_WEB}fonts/{names[name]}": data for name, data in found.items()}
    return files


def _static_files(web: Files, packs: Files) -> tuple[Files, Assets]:
    """A file's address changes whenever the file does, so no cache can mix two builds."""
    folder = f"static/{_digest(web)}/"
    files = {folder + name: data for name, data in web.items()}
    places = {}
    for name, data in packs.items():
        path = f"static/{name}-{_digest({name: data})}.pack"
        files[path], places[name] = data, (path, len(data))
    # HTML turns every line ending into a line feed before it hashes a script.
    sandbox = hashlib.sha256(web[f"{OWN_WEB}sandbox.js"].replace(b"\r\n", b"\n")).digest()
    hashed = f"sha256-{base64.b64encode(sandbox).decode()}"
    return files, Assets(folder, places, _digest(dict.fromkeys(files, b"")), hashed)


def _check_examples(runs: CourseRuns, say: Callable[[str], None]) -> None:
    """A run that was cut short would be on the page for good, so it ends the build."""
    for lesson in runs.course.lessons:
        for block in lesson.figures:
            error = runs.trace(block.code.source).error
            place = f"{lesson.original.path}:{block.line}"
            if error and error.kind == "refusal":
                lacking = _("{place}: this needs PyTorch, so the site cannot run it.")
                say(lacking.format(place=place))
            elif error and error.kind in ("limit", "crash") and not block.code.fails:
                raise SiteError(f"{place}: {error.message}")


def _keeper(files: Files, version: str) -> bytes:
    addresses = sorted(path.removesuffix("index.html") for path in files)
    site = {"name": _digest(files), "version": version, "addresses": addresses}
    return f"self.site = {json.dumps(site)};\n".encode() + (_WEB / _KEEPER).read_bytes()


def _digest(files: Files) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()[:12]
