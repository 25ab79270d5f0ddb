"""Walks through a deck in a browser, beat by beat, and measures what the back row would see.

python -m tests.support.projector [LESSON...] [--pictures FOLDER]
"""

import argparse
import shutil
import statistics
import tempfile
from functools import cache, partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.talks.decks import deck_of_lesson
from tensor_tutor.lessons.talks.pages import exported_page
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.runner import Runner

SCREENS = ((1920, 1080), (1024, 768))
LEGIBLE_PX = 24

_MEASURE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter(
    (node) => node.checkVisibility({ visibilityProperty: true }) && node.textContent.trim());
  const smallest = (selector, pattern = /./) => {
    const sizes = all(selector).filter((node) => pattern.test(node.textContent))
      .map((node) => parseFloat(getComputedStyle(node).fontSize));
    return sizes.length ? Math.min(...sizes) : null;
  };
  const scrolls = (node) => getComputedStyle(node).overflow !== "visible" &&
    (node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1);
  const leaves = (node, frame) => {
    const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
    return Math.max(outer.left - inner.left, inner.right - outer.right,
      outer.top - inner.top, inner.bottom - outer.bottom) > 2;
  };
  const [root, slide] = [document.documentElement, document.querySelector(".talk-slide")];
  const faults = [
    ...(root.scrollHeight > innerHeight || root.scrollWidth > innerWidth ? ["the page"] : []),
    ...all(".talk-slide :not(.tt-spoken, .tt-rows, svg, svg *)").filter(scrolls)
      .map((node) => node.className),
    ...all(".talk-slide :is(h1, h2, p, li, pre, td)").filter((n) => leaves(n, slide))
      .map((node) => node.textContent),
    ...all(".tt-plot text").filter((node) => leaves(node, node.closest(".tt-room")))
      .map((node) => node.textContent),
  ];
  const label = (pattern) => smallest(".tt-labels text", pattern);
  // Every piece of text on the screen, but for the scripts of a formula and the pointer's tools.
  const lettered = all(".talk-slide *, .talk-footer *").filter((node) =>
    [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()) &&
    node.checkVisibility({ opacityProperty: true }) && !node.closest("math, .tt-spoken"));
  const sizes = lettered.map((node) => parseFloat(getComputedStyle(node).fontSize));
  const boxes = all(".tt-labels text").map((node) => {
    const [{ left, right, top, bottom }, size] = [node.getBoundingClientRect(),
      parseFloat(getComputedStyle(node).fontSize)];
    return { left, right, middle: (top + bottom) / 2, size, text: node.textContent };
  });
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.abs(a.middle - b.middle) < 0.4 * (a.size + b.size);
  faults.push(...boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))
    .map(({ text }) => `overlaps: ${text}`));
  return {
    labels: Math.min(...sizes.filter(Boolean)),
    place: `#${Number(slide.dataset.slide) + 1}.${Number(slide.dataset.beat) + 1}`,
    kind: slide.dataset.kind,
    remarking: all(".talk-remark").length > 0,
    faults,
    prose: smallest(".talk-slide :is(.talk-idea :is(p, li, td), .talk-remark p, .tt-caption)"),
    code: smallest(".talk-slide :is(.tt-text, pre)"),
    values: smallest(".tt-values text"),
    shapes: label(/^(shape|stride) /),
    indices: label(/^\\d+$/),
  };
}"""

KINDS = ("prose", "code", "values", "shapes", "indices", "labels")


# In one call, so that the browser lays out every beat but paints none.
_WALK = f"""() => {{
  const [measure, beats] = [{_MEASURE}, []];
  for (let seen; (seen = measure()).place !== beats.at(-1)?.place; ) {{
    beats.push(seen);
    dispatchEvent(new KeyboardEvent("keydown", {{ key: "PageDown" }}));
  }}
  return beats;
}}"""


def walk(page):
    """What is measured at each beat, from the page's present one to the deck's end."""
    return page.evaluate(_WALK)


def _survey(browser, file, screen, pictures):
    viewport = {"width": screen[0], "height": screen[1]}
    with browser.new_context(viewport=viewport, reduced_motion="reduce") as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(file.as_uri())
        # From light, through dark, to high contrast.
        page.keyboard.type("tt")
        for seen in walk(page):
            if pictures and (seen["remarking"] or seen["faults"]):
                page.goto(file.as_uri() + seen["place"])
                name = f"{file.stem}-{screen[0]}-{seen['place'][1:]}.jpg"
                page.screenshot(path=pictures / name, quality=70)
            yield seen | {"place": file.stem + seen["place"]}


def _report(screen, beats):
    faulty = [seen for seen in beats if seen["faults"]]
    print(
        f"{screen[0]}x{screen[1]}: {len(beats)} beats, {len(faulty)} scroll, clip or overlap",
        flush=True,
    )
    for seen in faulty:
        print(f"  {seen['place']}: {seen['faults'][:3]}")
    for kind in KINDS:
        sizes = sorted((seen[kind], seen["place"]) for seen in beats if seen[kind])
        if not sizes:
            continue
        legible = sum(round(size) >= LEGIBLE_PX for size, _place in sizes)
        middle = statistics.median(size for size, _place in sizes)
        least = ", ".join(f"{size:.0f} px {place}" for size, place in sizes[:3])
        print(
            f"  {kind}: median {middle:.0f} px; {legible} of {len(sizes)} beats reach "
            f"{LEGIBLE_PX} px; smallest {least}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--pictures", type=Path, help="a folder for a screenshot of each figure")
    parser.add_argument("--lang", default="en")
    given = parser.parse_args()
    lessons = [each for each in load_course().lessons if each.id in (given.lessons or [each.id])]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        files = [Path(folder, f"{lesson.id}.html") for lesson in lessons]
        with Runner() as runner, using_language(given.lang):
            run = cache(partial(runner.run, show_last=True))
            for lesson, file in zip(lessons, files, strict=True):
                file.write_text(exported_page(deck_of_lesson(lesson, run)), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        faults = 0
        for screen in SCREENS:
            beats = [s for file in files for s in _survey(browser, file, screen, given.pictures)]
            _report(screen, beats)
            faults += sum(bool(seen["faults"]) for seen in beats)
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
