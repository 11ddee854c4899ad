"""The console's waits in Chromium, at two gallery sizes: `python -m benchmarks.console [SIZE ...]`.

Each is timed in the page, from the operator's action to the frame after the answer appears.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from facehull_client import Client
from tests.console.browser import CHROMIUM, Console, chromium, photos
from tests.support.data import model_folder, orl
from tests.support.server import Server

SIZES = (10_000, 100_000)
BATCH = 5_000
DIMENSION = 128
REPEATS = 5
PAGE_SIZE = 24
ORL_PEOPLE = 40

_STOPWATCH = """([event, selector, text]) => {
    let start;
    addEventListener(event, () => (start = performance.now()), {capture: true, once: true});
    window.elapsed = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`${selector} never showed ${text}`)), 60_000);
        new MutationObserver((_, observer) => {
            if (!start || !document.querySelector(selector)?.textContent.includes(text)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        }).observe(document.body, {childList: true, subtree: true});
    });
}"""


def name_of(number: int) -> str:
    return f"Subject {number:07}"


def grow(client: Client, start: int, stop: int) -> None:
    rng = np.random.default_rng(start)
    for first in range(start, stop, BATCH):
        numbers = range(first, min(first + BATCH, stop))
        client.enroll_many({"subject": name_of(n), "vectors": rng.normal(size=(1, DIMENSION))} for n in numbers)


def timed(console: Console, act: Callable[[], None], event: str, selector: str, text: str) -> float:
    """Milliseconds from the `event` that `act` causes until `selector` shows `text`."""
    console.page.evaluate(_STOPWATCH, [event, selector, text])
    act()
    return console.page.evaluate("window.elapsed")


def browse(console: Console, size: int) -> dict[str, float]:
    console.visit("Keys")
    console.page.reload()  # which forgets the last search and page
    last = name_of(size - 1)
    steps = {
        "first page": (lambda: console.visit("Subjects"), "click", name_of(0)),
        "next page": (lambda: console.press("Next"), "click", name_of(PAGE_SIZE)),
        "search, with its typing pause": (lambda: console.field("Search subjects").fill(last), "input", last),
    }
    return {step: timed(console, act, event, ".subject-card", text) for step, (act, event, text) in steps.items()}


def identify(console: Console, person: int) -> dict[str, float]:
    files = photos(orl(person)[5:])
    return {"five photos dropped": timed(console, lambda: console.drop(files), "drop", ".candidates", f"ORL {person}")}


def report(gallery: str, runs: list[dict[str, float]]) -> None:
    for step in runs[0]:
        times = [run[step] for run in runs]
        print(f"{gallery:<26}{step:<32}{statistics.median(times):>10.0f}{max(times):>10.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=SIZES)
    sizes = sorted(parser.parse_args().sizes)
    if sizes[0] <= PAGE_SIZE:
        parser.error(f"a size must be over {PAGE_SIZE}, to have a next page")
    if CHROMIUM is None or (models := model_folder()) is None:
        parser.error("this needs Chromium and the face models")

    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch) / "data", model_dir=models) as server,
        chromium() as browser,
    ):
        vectors, faces = server.new_gallery("vectors"), server.new_gallery("sface")
        console = Console(browser, server.url)
        console.sign_in(server.key, vectors.gallery)
        print(f"{'gallery':<26}{'step':<32}{'median ms':>10}{'worst ms':>10}")
        for start, size in zip([0, *sizes], sizes, strict=False):
            grow(vectors, start, size)
            report(f"{size:,} vectors subjects", [browse(console, size) for _ in range(REPEATS)])

        # A vectors gallery takes no photos, so they go to one of faces in the same service.
        faces.enroll_many({"subject": f"ORL {n}", "images": orl(n)[:5]} for n in range(1, ORL_PEOPLE + 1))
        console.choose(faces.gallery)
        console.visit("Identify")
        report(f"{ORL_PEOPLE} sface subjects", [identify(console, person) for person in range(1, REPEATS + 1)])
    if console.faults:
        raise SystemExit("\n".join(console.faults))


if __name__ == "__main__":
    main()
