"""`axy build` on LogicKor, beside Pelican and Eleventy on the same text as bare Markdown pages."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.report import AXY, CACHE, Run, outside_data, peer_venv, target, timed

TURNS = 7
LAYOUT = "<!doctype html><title>{{ title }}</title><main>{{ content }}</main>"
PELICAN = """PATH = "pages"
ARTICLE_PATHS = []
PAGE_PATHS = [""]
THEME = "simple"
DISPLAY_PAGES_ON_MENU = False
TIMEZONE = "UTC"
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = None
"""


def results(data: Path) -> dict[Path, list[dict]]:
    return {
        file.relative_to(data): [json.loads(line) for line in file.read_bytes().splitlines()]
        for file in sorted(data.glob("evaluated/*/*/default.jsonl"))
    }


def write_pages(data: Path, folder: Path) -> None:
    """A page for each thread: its questions, answers and the judge's words."""
    (folder / "pages").mkdir(parents=True)
    rows = [row for rows in results(data).values() for row in rows]
    for number, row in enumerate(rows):
        turns = zip(row["questions"], row["outputs"], ("query_single", "query_multi"), strict=False)
        text = "\n\n".join(
            f"{q}\n\n{answer}\n\n{row[key]['judge_message']}" for q, answer, key in turns
        )
        front = f"---\ntitle: Page {number}\nlayout: page.liquid\n---\n\n"
        page = f"{front}{{% raw %}}\n{text}\n{{% endraw %}}\n"
        (folder / f"pages/{number}.md").write_text(page, encoding="utf-8")
    (folder / "pelicanconf.py").write_text(PELICAN)
    (folder / "pages/_includes").mkdir()
    (folder / "pages/_includes/page.liquid").write_text(LAYOUT)


def eleventy() -> Path:
    program = CACHE / "eleventy/node_modules/.bin/eleventy"
    if not program.exists():
        install = ["npm", "install", "--silent", "--prefix", CACHE / "eleventy", "@11ty/eleventy@3"]
        subprocess.run(install, check=True)
    return program


def cold(root: Path) -> Run:
    for made in (".axy", "public"):
        shutil.rmtree(root / made, ignore_errors=True)
    return timed(*AXY, "-C", root, "build")


def compare(work: str, ours: Run, peer: str, theirs: Run, at_most: float | None) -> None:
    detail = (
        f"{ours.seconds:.2f} s, {ours.cpu_seconds:.2f} s of CPU; "
        f"{peer} {theirs.seconds:.2f} s, {theirs.cpu_seconds:.2f} s of CPU"
    )
    target(f"{work} / {peer}", ours.seconds / theirs.seconds, detail, at_most=at_most)


def against_peers(data: Path, scratch: Path, root: Path) -> None:
    peers = scratch / "peers"
    write_pages(data, peers)

    def peer(*command: object) -> Run:
        shutil.rmtree(peers / "out", ignore_errors=True)
        return timed(*command, cwd=peers)

    pelican = peer_venv("pelican", "pelican[markdown]") / "pelican", "-q", "-o", "out"
    by_eleventy = eleventy(), "--quiet", "--input=pages", "--output=out"
    # In turns, so that the machine's drift falls on all alike.
    turns = [
        {"Pelican": peer(*pelican), "Eleventy": peer(*by_eleventy), "axy": cold(root)}
        for _ in range(TURNS)
    ]
    median = {
        name: sorted((runs[name] for runs in turns), key=lambda run: run.seconds)[TURNS // 2]
        for name in turns[0]
    }
    for theirs, at_most in (("Pelican", 0.5), ("Eleventy", None)):
        compare("Cold build", median["axy"], theirs, median[theirs], at_most)
    peak = max(runs["axy"].peak_mb for runs in turns)
    target("Cold build's memory / 1 GB", peak / 1024, f"{peak:.0f} MB", at_most=1)


def main() -> None:
    data = outside_data("logickor")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "logickor")
        timed(*AXY, "init", root, "--from", "logickor", data)
        against_peers(data, Path(scratch), root)


if __name__ == "__main__":
    main()
