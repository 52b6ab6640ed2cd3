"""Run a program, and measure its time and memory."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, {self.processor_seconds:,.0f} processor s, {self.peak_megabytes:,.0f} MB"


def cost_of(*arguments: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, arguments))} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def cost_of_harken(*arguments: object) -> Cost:
    return cost_of(sys.executable, "-m", "harken", *arguments)
