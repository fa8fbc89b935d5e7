#!/usr/bin/python3
"""diff beside check on 2,000 records. It fails when diff costs more than 3 times as much.

The commands take turns, and a ratio is the median over the rounds.
"""
import itertools
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RECORDS, ROUNDS, MOST = 2000, int(os.environ.get("ROUNDS", 15)), 3.0
POLICY = "format: 1\nrecords: [studies/*.yaml]\n"
studygate = str(Path(sys.argv[1], "studygate").resolve())
shared = sorted(Path("../shared/records").glob("*.yaml"))
texts = [path.read_text() for path in shared or sorted(Path("studies").glob("*.yaml"))]
texts = [text for text in texts if "{file:" not in text]


def git(*arguments: str) -> None:
    subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", *arguments], check=True)


def cost(*arguments: str) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([studygate, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode in (0, 1), f"{arguments} exits {done.returncode}"
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def race(title: str, *arguments: str) -> float:
    rounds = [(cost("check"), cost("diff", *arguments)) for _ in range(ROUNDS)]
    clock, processor = (statistics.median(diff[i] / check[i] for check, diff in rounds) for i in (0, 1))
    milliseconds = statistics.median(diff[0] for _, diff in rounds) * 1000
    print(f"  {title:24}{milliseconds:8.0f} ms {clock:6.2f} times check ({processor:.2f} in processor time)")
    return clock


def main() -> None:
    Path("studies").mkdir()
    Path("studygate.yaml").write_text(POLICY)
    records = [Path(f"studies/r{index}.yaml") for index in range(RECORDS)]
    for index, (record, text) in enumerate(zip(records, itertools.cycle(texts))):
        record.write_text(text.replace("\nfamily: ", f"\nfamily: f{index}-", 1))
    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", "Studies")
    git("gc", "-q")
    Path(".git/lower.yaml").write_text(POLICY + "thresholds: {min: 1.05x}\n")
    print(f"diff on {RECORDS:,} records ({len(texts)} distinct)")
    ratios = [race("nothing changed"), race("--policy", "--policy", ".git/lower.yaml")]
    for record in records:
        record.write_text(record.read_text() + "# Edited.\n")
    ratios.append(race("every record edited"))
    if max(ratios) > MOST:
        sys.exit(f"diff takes more than {MOST} times check")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    main()
