"""The build's parts that need no browser: its folder, its downloads and what it publishes."""

import gzip
import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from tensor_tutor.hosts.site import downloads, packs
from tensor_tutor.hosts.site.browser import course_file
from tensor_tutor.hosts.site.errors import SiteError
from tensor_tutor.hosts.site.folder import LISTING, replace_site
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.catalog.course import TEMPLATE
from tensor_tutor.tutor.runner import Limits
from tests.support.homework import command  # noqa: F401
from tests.support.server import ROOT
from tests.support.static_site import FileServer

OLD = {"index.html": b"old", "gone/index.html": b"old", "static/a/b.js": b"old"}
NEW = {"index.html": b"new", "static/c/b.js": b"new"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LISTING)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def out(tmp_path):
    replace_site(tmp_path / "site", OLD)
    return tmp_path / "site"


def test_a_rebuild_removes_what_was_ours_and_keeps_the_rest(out):
    own = {"CNAME": b"example.org", ".git/HEAD": b"ref", "static/notes.pdf": b"notes"}
    (out / ".git/refs").mkdir(parents=True)
    for name, data in own.items():
        (out / name).write_bytes(data)
    replace_site(out, NEW)
    assert contents(out) == NEW | own
    assert (out / ".git/refs").is_dir() and not (out / "gone").exists()
    assert list(out.parent.iterdir()) == [out]


def test_a_teachers_file_is_never_overwritten(out):
    (out / "about.html").write_bytes(b"mine")
    with pytest.raises(SiteError, match="which a file of yours has"):
        replace_site(out, NEW | {"about.html": b"ours"})
    assert contents(out) == OLD | {"about.html": b"mine"}


@pytest.mark.parametrize(
    "listing", [None, b"[]", b"\xff", b'{"format": "tensor-tutor-site", "version": 2, "files": []}']
)
def test_a_folder_that_we_did_not_make_is_refused(command, tmp_path, listing):  # noqa: F811
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "index.html").write_bytes(b"mine")
    if listing:
        (folder / LISTING).write_bytes(listing)
    refused = command("site", "--out", folder)
    assert refused.status == 2 and "Choose a new or empty folder" in refused.err
    assert contents(folder) == {"index.html": b"mine"}


def test_a_faulty_lesson_stops_the_build(command, tmp_path):  # noqa: F811
    folder = shutil.copytree(TEMPLATE, tmp_path / "course" / TEMPLATE.name)
    (folder / "my-last-rows.yaml").unlink()
    refused = command("site", "--course", folder.parent)
    assert refused.status == 2 and "There is no my-last-rows.yaml" in refused.err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(("method", "call"), [("write_bytes", 2), ("rename", 1), ("rename", 2)])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_an_interrupted_build_leaves_the_old_site_whole(out, monkeypatch, method, call, fault):
    real, calls = getattr(Path, method), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == call:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(SiteError if fault is OSError else fault):
        replace_site(out, NEW)
    assert contents(out) == OLD and list(out.parent.iterdir()) == [out]


def test_a_build_that_was_killed_between_its_renamings_loses_nothing(out):
    (out / "CNAME").write_bytes(b"example.org")
    out.rename(out.with_name(".site.tensor-tutor-old"))
    replace_site(out, NEW)
    assert contents(out) == NEW | {"CNAME": b"example.org"}


def test_downloads_are_checked_and_kept_with_no_npm(tmp_path, monkeypatch):
    pins = {"@scope/thing@1.2.3": hashlib.sha256(b"pinned").hexdigest()}
    for source in ("npm", "wheels", "linux-wheels"):
        monkeypatch.setitem(downloads.PINS, source, pins if source == "npm" else {})
    monkeypatch.setattr(shutil, "which", lambda _name: None)
    monkeypatch.setenv("TENSOR_TUTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    served = tmp_path / "@scope/thing/-/thing-1.2.3.tgz"
    served.parent.mkdir(parents=True)
    with FileServer(tmp_path) as registry:
        settings = f"; ours\r\nregistry = {registry.origin}/\r\n"
        (tmp_path / ".npmrc").write_text(settings, encoding="utf-8-sig")
        with pytest.raises(SiteError, match=r"(?s)could not be downloaded: @scope/thing.*404"):
            downloads.download(print)
        served.write_bytes(b"another")
        with pytest.raises(SiteError, match="not the file that was pinned"):
            downloads.download(print)
        served.write_bytes(b"pinned")
        downloads.download(print)["@scope/thing"].write_bytes(b"damaged in the cache")
        downloads.download(print)
    assert downloads.download(pytest.fail)["@scope/thing"].read_bytes() == b"pinned"


def test_the_browsers_libraries_are_versions_that_the_app_allows():
    pinned = dict(
        pin.split("==") for pin in downloads.PINS["wheels"] | downloads.PINS["linux-wheels"]
    )
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    ours = [Requirement(line) for line in lines if not line.startswith("#")]
    fits = {one.name: pinned[one.name] in one.specifier for one in ours if one.name in pinned}
    assert len(fits) > 5 and all(fits.values()), fits


def test_only_what_a_lesson_shows_is_published(tmp_path):
    folder = shutil.copytree(TEMPLATE, tmp_path / "private-name" / TEMPLATE.name)
    with (folder / "en.md").open("a", encoding="utf-8") as text:
        text.write("\n![A plan](my%20plan.png)\n")
    for name in ("my plan.png", "exam-answers.png", "marks.csv"):
        (folder / name).write_bytes(name.encode())
    course = load_course(folder.parent)
    course = replace(course, lessons=course.lessons[-1:])
    published = gzip.decompress(packs.course_pack(course, Limits()))
    assert b"/course/my-first-lesson/my plan.png" in published
    for private in (b"exam-answers", b"marks.csv", b"private-name"):
        assert private not in published
    read, limits = course_file.read(course_file.write(course, Limits(seconds=3)))
    assert read.lessons[0].text.blocks == course.lessons[0].text.blocks and limits.seconds == 3
    assert read.lessons[0].text.path == Path("/course/my-first-lesson/en.md")


def test_the_workflow_uploads_the_folder_that_it_builds():
    workflow = yaml.safe_load((ROOT / "examples/github-pages.yml").read_text(encoding="utf-8"))
    steps = workflow["jobs"]["publish"]["steps"]
    (build,) = (step["run"].split() for step in steps if "tensor-tutor site" in step.get("run", ""))
    (upload,) = (step for step in steps if "upload-pages-artifact" in step.get("uses", ""))
    assert upload["with"]["path"] == build[build.index("--out") + 1]
