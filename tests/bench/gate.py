#!/usr/bin/python3 -B
"""gate on one touched study, beside check of them all. The commands take turns, and a figure is the median.

On real studies, it fails when gate takes over 3 times as long as check of 200, prints 20 lines, or grows faster
than the studies. On the smallest records git's start and its look at the work tree outweigh the checking.
"""
import itertools
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path("tests/scripts").resolve()))
from families import write_families

FEW, MANY, ROUNDS, MOST_RATIO, MOST_LINES = 200, 2000, int(os.environ.get("ROUNDS", 21)), 3.0, 19
studygate = str(Path(sys.argv[1], "studygate").resolve())


def passes(text: str) -> bool:
    """Under the defaults."""
    return subprocess.run([studygate, "check", "--root", "src", "-"], input=text.encode(), capture_output=True).returncode == 0


shared = sorted(Path("../shared/records").glob("*.yaml"))
real = [path.read_text() for path in shared or sorted(Path("studies").glob("*.yaml"))]
real = [text for text in real if passes(text)]
real = [re.sub(r"^(family|id|source|readme):.*\n( .*\n)*", "", text, flags=re.M) for text in real if "file:" not in text]


def run(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def commit() -> None:
    run("git", "add", "-A")
    run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", "commit", "-m", "Studies")


def cost(*arguments: str) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    run(studygate, *arguments)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def race(count: int, texts: list[str]) -> tuple[float, float, int]:
    """gate's processor time, its ratio to check, and its lines. The studies but the touched one are `texts`, if any."""
    run("git", "init")
    write_families(count)
    for number, text in zip(range(1, count), itertools.cycle(texts)):
        Path(f"studies/f{number}.yaml").write_text(f"{text}\nfamily: f{number}\nsource: {{paths: [families/f{number}]}}\n")
    commit()
    run(studygate, "stale", "--accept", "Measured.")
    run(studygate, "readme")
    commit()
    record = Path("studies/f0.yaml")
    record.write_text(record.read_text().replace("10.0", "9.8"))
    run(studygate, "readme")
    commit()
    run("git", "gc")
    Path(".git/body.md").write_text(run(studygate, "pr", "body", "--self-reviewed", "--since", "HEAD^"))
    # Git reads each file that is as young as its index.
    time.sleep(1.1)
    run("git", "status")
    gate = ("gate", "--base", "HEAD^", "--body", ".git/body.md", "--title", "feat(f0): ship FP8")
    rounds = [(cost("check"), cost(*gate)) for _ in range(ROUNDS)]
    taken = statistics.median(own[1] for _, own in rounds)
    ratio, processor = (statistics.median(own[i] / check[i] for check, own in rounds) for i in (0, 1))
    lines = run(studygate, *gate).count("\n")
    print(f"  1 of {count:<5,} {'real' if texts else 'tiny'}{taken * 1000:8.0f} ms {ratio:6.2f} times check ({processor:.2f} in processor time), lines: {lines}")
    return taken, ratio, lines


print(f"gate on one touched study ({len(real)} distinct real ones)")
results = []
for size, studies in ((FEW, real), (MANY, real), (FEW, [])):
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        results.append(race(size, studies))
(small, ratio, lines), (large, _, _), _ = results
print(f"  {MANY // FEW} times the studies take {large / small:.1f} times the processor time")
# It reads every record, so it grows almost as they do. A fifth more is noise.
if ratio > MOST_RATIO or lines > MOST_LINES or large / small > 1.2 * MANY / FEW:
    sys.exit("gate misses its target")
