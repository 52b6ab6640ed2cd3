"""Time and peak memory of a whole run, beside the demo's in the same sitting.

python benchmarks/whole_run.py reviews corpus.parquet -w WORKSPACE
"""

import os
import subprocess
import sys
import tempfile
import time


def measured(arguments: list[str]) -> tuple[float, float, float]:
    """Seconds, processor seconds and peak megabytes."""
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-m", "harken", *arguments]).pid, 0)
    if status:
        sys.exit(f"harken {arguments[0]} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        demo = measured(["demo", "-w", folder])
    run = measured(sys.argv[1:])
    for name, own, baseline in zip(("seconds", "processor seconds", "peak MB"), run, demo, strict=True):
        print(f"{name}: {own:,.0f}, which is {own / baseline:.1f} times the demo's {baseline:,.0f}")


if __name__ == "__main__":
    main()
