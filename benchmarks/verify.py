"""`axy verify` of the LogicKor site, beside a cold build of it."""

import tempfile
from pathlib import Path

from benchmarks import report
from benchmarks.build import cold

ROUNDS = 3


def main() -> None:
    data = report.outside_data("logickor")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "magazine")
        report.timed(*report.AXY, "init", root, "--from", "logickor", data)
        builds, checks = [], []
        for _ in range(ROUNDS):
            builds.append(cold(root))
            checks.append(report.timed(*report.AXY, "verify", root / "public"))
        bundle = report.timed(*report.AXY, "verify", root / "public/data/bundle.zip")
    build, check = (min(runs, key=lambda run: run.seconds) for runs in (builds, checks))
    report.target(
        "Verify, as a share of a cold build's time",
        check.seconds / build.seconds,
        f"{check.seconds:.2f} s against {build.seconds:.2f} s; CPU {check.cpu_seconds:.2f} s "
        f"against {build.cpu_seconds:.2f} s; {check.peak_mb:.0f} MB; "
        f"the zip alone {bundle.seconds:.2f} s",
        at_most=1,
    )


if __name__ == "__main__":
    main()
