#!/usr/bin/python3
"""`readme --check` beside `check`, on 2,000 records with a README each. The aim is 2.5 times."""
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDYGATE = str(Path(sys.argv[1], "studygate").resolve())
RECORDS, ROUNDS = 2000, int(os.environ.get("ROUNDS", "21"))


def write_project(folder: Path) -> None:
    paths = sorted(Path("../shared/records").glob("*.yaml")) or sorted(Path("studies").glob("*.yaml"))
    texts = [text for text in map(Path.read_text, paths) if "{file:" not in text and "\nreadme:" not in text]
    (folder / "studies").mkdir()
    (folder / "studygate.yaml").write_text("format: 1\nrecords: [studies]\nreadme: 'docs/{family}.md'\n")
    for index, text in zip(range(RECORDS), itertools.cycle(texts)):
        (folder / f"studies/{index}.yaml").write_text(text.replace("\nfamily: ", f"\nfamily: f{index}-", 1))


def timed(folder: str, *arguments: str) -> tuple[float, float]:
    """Seconds on the clock, and of the processors."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([STUDYGATE, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    after = os.times()
    return time.perf_counter() - start, after.children_user + after.children_system - before.children_user - before.children_system


with tempfile.TemporaryDirectory() as scratch:
    write_project(Path(scratch))
    timed(scratch, "readme")
    # The two take turns, so that a busy moment hits both alike.
    rounds = [(timed(scratch, "check"), timed(scratch, "readme", "--check")) for _ in range(ROUNDS)]
for column, clock in enumerate(("elapsed", "CPU")):
    check, readme = (statistics.median(pair[side][column] for pair in rounds) * 1000 for side in (0, 1))
    ratio = statistics.median(pair[1][column] / pair[0][column] for pair in rounds)
    print(f"{RECORDS} records, {clock}: check {check:.0f} ms, readme --check {readme:.0f} ms, {ratio:.2f} times")
