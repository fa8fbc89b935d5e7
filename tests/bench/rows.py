#!/usr/bin/python3
"""check on 2,000,000 invented rows, by `column` and by `match`: the least processor time of five runs.

usage: tests/bench/rows.py BUILD [OTHER_BUILD]
"""
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS, ROUNDS = 2_000_000, 5
SELECTORS = {"column": "{file: a.csv, column: time_ms}", "match": "{file: a.log, match: 'time: ([0-9.]+)'}"}
RECORD = """format: 1
family: example
title: Many rows
recipe: {summary: Invented figures.}
hardware: {cpu: {device: CPU}}
variants: {slow: {role: baseline}, fast: {role: candidate}}
speed:
  metrics: {time: {unit: ms, better: lower}}
  rows: [{variant: slow, time: 20}, {variant: fast, time: %s}]
rules: [{speedup: time}]
waive: {quality: Speed alone., determinism: Speed alone.}
"""


def seconds(program: Path) -> float:
    process = subprocess.Popen([program, "check", "--require", "ship", "study.yaml"],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, program
    return usage.ru_utime + usage.ru_stime


programs = [Path(build, "studygate").resolve() for build in sys.argv[1:]]
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    draw = random.Random(1)
    times = [f"{10 + draw.random():.4f}" for _ in range(ROWS)]
    Path("a.csv").write_text("run,variant,batch,time_ms\n" + "".join(f"{i},fp8,8,{t}\n" for i, t in enumerate(times)))
    Path("a.log").write_text("".join(f"step {i} time: {t} ms\n" for i, t in enumerate(times)))
    for name, selector in SELECTORS.items():
        Path("study.yaml").write_text(RECORD % selector)
        rounds = [[seconds(program) for program in programs] for _ in range(ROUNDS)]
        print(f"{name} on {ROWS:,} rows:", " against ".join(f"{min(own):.2f} s" for own in zip(*rounds)))
