#!/usr/bin/python3 -B
"""gate on one touched study, beside check of them all. The commands take turns, and a figure is the median.

It fails when gate takes over 3 times as long as check of 200, prints 20 lines, or grows faster than the studies.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path("tests/scripts").resolve()))
from families import write_families

SIZES, ROUNDS, MOST_RATIO, MOST_LINES = (200, 2000), int(os.environ.get("ROUNDS", 21)), 3.0, 19
studygate = str(Path(sys.argv[1], "studygate").resolve())


def run(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def commit() -> None:
    run("git", "add", "-A")
    run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", "commit", "-m", "Studies")


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    run(studygate, *arguments)
    return time.perf_counter() - start


def race(count: int) -> tuple[float, float, int]:
    """gate's seconds, its ratio to check, and its lines."""
    run("git", "init")
    write_families(count)
    commit()
    run(studygate, "stale", "--accept", "Measured.")
    run(studygate, "readme")
    commit()
    record = Path("studies/f7.yaml")
    record.write_text(record.read_text().replace("10.0", "9.8"))
    run(studygate, "readme")
    commit()
    run("git", "gc")
    Path(".git/body.md").write_text(run(studygate, "pr", "body", "--self-reviewed", "--since", "HEAD^"))
    # Git reads each file that is as young as its index.
    time.sleep(1.1)
    run("git", "status")
    gate = ("gate", "--base", "HEAD^", "--body", ".git/body.md", "--title", "feat(f7): ship FP8")
    rounds = [(seconds("check"), seconds(*gate)) for _ in range(ROUNDS)]
    taken = statistics.median(own for _, own in rounds)
    ratio = statistics.median(own / check for check, own in rounds)
    lines = run(studygate, *gate).count("\n")
    print(f"  1 of {count:<5,}{taken * 1000:8.0f} ms {ratio:6.2f} times check, {lines} lines")
    return taken, ratio, lines


print("gate on one touched study")
results = []
for size in SIZES:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        results.append(race(size))
(small, ratio, lines), (large, _, _) = results
growth = SIZES[1] / SIZES[0]
print(f"  {growth:.0f} times the studies take {large / small:.1f} times as long")
if ratio > MOST_RATIO or lines > MOST_LINES or large / small > growth:
    sys.exit("gate misses its target")
