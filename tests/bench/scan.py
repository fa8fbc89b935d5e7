"""usage: scan.py STUDYGATE [FLAG OF SCAN...]

Each time is the least of its runs, with the file in the page cache. scan and cat are timed as whole
processes; NumPy is timed without starting Python or importing anything.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors.numpy import load_file, save_file

from reference import TARGETS, Target, figures

FILE_BYTES = 256 * 2**20
SHAPE = (2048, 4096)
LEAST_GAIN = 10


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def least_milliseconds(command: list[str]) -> float:
    def run() -> None:
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    return 1000 * min(seconds(run) for _ in range(15))


def numpy_milliseconds(path: Path, target: Target, command: list[str]) -> float:
    """Also sees that the two do the same job."""
    found = {}

    def run() -> None:
        found.update((name, figures(tensor, target)) for name, tensor in load_file(path).items())

    least = min(seconds(run) for _ in range(2))
    for ours in json.loads(subprocess.check_output(command))["tensors"]:
        for key, value in found[ours["name"]].items():
            assert math.isclose(ours[key], value, rel_tol=1e-6), (target.label, ours, key, value)
    return 1000 * least


def bench(path: Path, stored: type) -> float:
    """Returns the least gain over NumPy."""
    random = np.random.default_rng(6)
    count = FILE_BYTES // (math.prod(SHAPE) * np.dtype(stored).itemsize)
    save_file({f"layers.{layer}.weight": (random.standard_normal(SHAPE, np.float32) / 50).astype(stored)
               for layer in range(count)}, path)
    print(f"scan: 256 MiB of {stored.__name__}, {count} tensors")
    print(f"{'':21}{'scan':>9}{'1 thread':>10}{'NumPy':>9}{'read':>9}  NumPy/scan  scan/read")
    gains = []
    for target in TARGETS:
        command = [sys.argv[1], "scan", *target.flags, "--format", "json", *sys.argv[2:], str(path)]
        read = least_milliseconds(["cat", str(path)])
        ours, alone = least_milliseconds(command), least_milliseconds([*command, "--jobs", "1"])
        peer = numpy_milliseconds(path, target, command)
        gains.append(peer / ours)
        print(f"{target.label:21}{ours:6.1f} ms{alone:7.1f} ms{peer:6.0f} ms{read:6.1f} ms"
              f"{peer / ours:11.1f}x{ours / read:10.2f}x", flush=True)
    return min(gains)


with tempfile.TemporaryDirectory() as folder:
    gain = min(bench(Path(folder, "model.safetensors"), kind) for kind in (ml_dtypes.bfloat16, np.float32))
print(f"scan: at least {gain:.1f}x as fast as NumPy (needs {LEAST_GAIN}x)")
sys.exit(gain < LEAST_GAIN)
