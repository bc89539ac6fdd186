"""What benchmarks share: outside data, peers, timing and the line that each target prints."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

AXY = [sys.executable, "-m", "site_src"]
CACHE = user_cache_path("axy-benchmarks")


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    """The largest resident set of any one process."""
    output: str


def outside_data(name: str) -> Path:
    path = Path(os.environ.get("AXY_DATA", ""), name).resolve()
    if "AXY_DATA" not in os.environ or not path.exists():
        sys.exit(f"Set AXY_DATA to a folder that holds {name}/; see docs/performance.md.")
    return path


def peer_venv(name: str, *requirements: str) -> Path:
    """The bin/ of an environment that holds a peer, made on first use."""
    venv = CACHE / name
    if not (venv / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", *requirements], check=True)
        (venv / "ready").touch()
    return venv / "bin"


def timed(*command: object, cwd: Path | None = None, env: dict[str, str] | None = None) -> Run:
    """Run a whole command, which has to succeed."""
    # A process's peak memory begins at its parent's, so a small process starts the command.
    launcher = [sys.executable, "-P", __file__, *map(str, command)]
    done = subprocess.run(launcher, cwd=cwd, env=os.environ | (env or {}), capture_output=True)
    output = done.stderr.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{command} failed:\n{output[-2000:]}")
    seconds, cpu_seconds, peak_mb = map(float, done.stdout.split())
    return Run(seconds, cpu_seconds, peak_mb, output)


def _launch(command: list[str]) -> int:
    """Print what the command took, and pass its output on as standard error."""
    start = time.perf_counter()
    status = subprocess.call(command, stdout=sys.stderr)
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    return status


def target(
    work: str,
    ratio: float,
    detail: str,
    at_least: float | None = None,
    at_most: float | None = None,
    unit: str = "x",
) -> None:
    """Print a ratio or another figure, with its target if it has one."""
    verdict = ""
    if at_least is not None:
        verdict = f" [{'met' if ratio >= at_least else 'MISSED'}: at least {at_least:g}]"
    if at_most is not None:
        verdict = f" [{'met' if ratio <= at_most else 'MISSED'}: at most {at_most:g}]"
    print(f"{work}: {ratio:.2f}{unit}{verdict} ({detail})", flush=True)


if __name__ == "__main__":
    sys.exit(_launch(sys.argv[1:]))
