"""Run every benchmark, or those named: python -m benchmarks [NAME ...]."""

import subprocess
import sys

NAMES = [
    "startup",
    "build",
    "episodes",
    "scaling",
    "hosted_judge",
    "local_judge",
    "house_judge",
    "fact_marks",
    "exam",
]

# An installed axy has its bytecode, as the peers do.
subprocess.run([sys.executable, "-m", "compileall", "-q", "scorer", "site_src"], check=True)
failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n# {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"Did not finish: {', '.join(failed)}" if failed else 0)
