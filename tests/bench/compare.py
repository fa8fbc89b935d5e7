#!/usr/bin/python3
"""compare beside check on the record that it saves: small logs, a long table, and 100 MB of lm-eval samples.

The table and the samples are invented. The two commands take turns, and the ratio is that of their least processor times.
"""
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS, MOST_RATIO, MOST_MIB = 11, 1.5, 64
STUDYGATE = str(Path(sys.argv[1], "studygate").resolve())
EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"


def logs() -> list[str]:
    shutil.copytree(EXAMPLES / "llama.cpp", "runs")
    return ["runs/f16", "runs/q8_0"]


def table() -> list[str]:
    draw = random.Random(1)
    with open("runs.csv", "w") as file:
        file.write("Run,Precision,Batch,Latency (ms),Accuracy\n")
        file.writelines(f"{run},{name},{batch},{batch * time * draw.uniform(1, 1.02):.3f},{draw.uniform(0.9, 0.901):.4f}\n"
                        for run in range(2500) for batch in (1, 2, 4, 8) for name, time in [("fp16", 12), ("fp8", 8)])
    return ["runs.csv"]


def samples() -> list[str]:
    for variant in "fp16", "fp8":
        Path(variant).mkdir()
        for task in range(57):
            draw = random.Random(task)
            with open(f"{variant}/samples_task{task}_2026-01-02T03-04-05.678901.jsonl", "w") as file:
                for number in range(400):
                    file.write(json.dumps({
                        "doc_id": number, "doc": {"question": "word " * 80}, "target": "1",
                        "arguments": {f"gen_args_{i}": {"arg_0": "word " * 74, "arg_1": "ABCD"[i]} for i in range(4)},
                        "resps": [], "filtered_resps": [], "filter": "none", "metrics": ["acc"], "doc_hash": f"{number:064}",
                        "acc": float(draw.random() < 0.7)}) + "\n")
    return ["fp16", "fp8"]


def run(*arguments: str) -> tuple[float, float]:
    """Its seconds of processor time, and its peak memory in MiB. That is never less than this script's own."""
    process = subprocess.Popen([STUDYGATE, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


missed = False
for write in logs, table, samples:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        paths = write()
        size = sum(path.stat().st_size for path in Path().rglob("*") if path.is_file())
        run("compare", *paths, "--save", "study.yaml")
        ours, peaks, theirs = zip(*[(*run("compare", *paths), run("check", "study.yaml")[0]) for _ in range(ROUNDS)])
    ratio = min(ours) / min(theirs)
    print(f"{write.__name__}, {size / 1e6:.2f} MB: compare {min(ours) * 1000:.1f} ms in at most {max(peaks):.0f} MiB, "
          f"check {min(theirs) * 1000:.1f} ms: {ratio:.2f} times as long")
    missed |= ratio > MOST_RATIO or max(peaks) > MOST_MIB
sys.exit("over 1.5 times as long as check, or more than 64 MiB" if missed else 0)
