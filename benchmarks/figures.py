"""Time the figure set, the overview of a huge board, and the explorer's frames.

python benchmarks/figures.py --data DIR
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from minesmith.manifests.manifest_file import save
from minesmith.reductions.reduce import reduce

_FRAMES = 60
_OFFLINE = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip
_ZOOM = """async (frames) => {
  const board = document.getElementById("board");
  for (let step = 0; step < frames; step++) {
    board.dispatchEvent(new WheelEvent("wheel", { deltaY: step % 2 ? 1 : -1, clientX: 800, clientY: 400 }));
    await new Promise(requestAnimationFrame);
  }
}"""


def timed(task: str, *words: object) -> None:
    """Run a command in a process of its own, so that its start is timed too."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, "-m", "minesmith", *map(str, words)], check=True, capture_output=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    output = Path(str(words[-1]))
    size = sum(file.stat().st_size for file in (output.iterdir() if output.is_dir() else [output]))
    print(f"{task}: {seconds:.1f} s ({cpu:.1f} s of CPU), {size / 1e6:.2f} MB", flush=True)


def built(source: Path, grid: str, path: Path) -> Path:
    construction = reduce("count", source, grid=grid, effort=0)
    save(construction, path)
    print(f"{source.stem} on the {grid} grid: {construction.board.cells.size:,} cells", flush=True)
    return path


def frames(file: Path, chromium: str) -> None:
    """Times are the CPU time of the page's own thread, which also paints the canvas."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE).new_page(
            viewport={"width": 1366, "height": 768}
        )
        page.goto(file.as_uri())
        page.wait_for_selector("body.ready")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")

        def report(task: str, script: str, times: int) -> None:
            before = busy()
            page.evaluate(script, times)
            print(f"  {task}: {(busy() - before) / times:.0f} ms")

        report("a frame of the whole board", _ZOOM, _FRAMES)
        page.locator(".name").first.click()
        report("a frame close up", _ZOOM, _FRAMES)
        report(
            "toggling an input",
            "(times) => { while (times--) document.querySelector('[role=switch]').click(); }",
            10,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds data/bench/*.bench")
    benches = parser.parse_args().data / "data" / "bench"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed("the figure set", "figures", "-o", folder / "set")
        board = built(benches / "c6288.bench", "tri", folder / "huge.mine")
        for suffix in (".svg", ".pdf", ".png", ".tex"):
            timed(f"  overview as {suffix}", "draw", board, "-o", folder / f"huge{suffix}")
        board = built(benches / "c1908.bench", "tri", folder / "large.mine")
        timed("  page", "draw", board, "-o", folder / "large.html")
        if chromium := shutil.which("chromium"):
            frames(folder / "large.html", chromium)


if __name__ == "__main__":
    main()
