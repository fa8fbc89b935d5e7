#!/usr/bin/python3
"""check on 100 MB of lm-eval samples, beside Python's json module, which only parses them.

The lines are invented, in the form and of the length that lm-eval gives those of MMLU. The same lines are
read as a few large files and as many small ones. The two take turns, and the ratio is the rounds' median.
"""
import hashlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES, ROUNDS, MOST_MIB = 22_200, 21, 32
WORDS = "the of a group field order every which is not true following statement element let be".split()
RECORD = """format: 1
family: example
title: Many examples
recipe: {summary: Invented figures.}
hardware: {cpu: {device: CPU}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
quality:
  metrics: {acc: {better: higher}}
  rows:
    - {variant: fp16, acc: {file: fp16/*.jsonl, tool: lm-eval-samples}}
    - {variant: fp8, acc: {file: fp8/*.jsonl, tool: lm-eval-samples}}
rules: [{quality: acc}]
waive: {speedup: Quality alone., determinism: Quality alone.}
"""
PARSE = """
import glob, json
for path in glob.glob('*/*.jsonl'):
    for line in open(path):
        json.loads(line)
"""


def sample(number: int) -> str:
    draw = random.Random(number)
    question = " ".join(draw.choices(WORDS, k=30))
    prompt = f"The following are multiple choice questions (with answers).\n\n{question}\nA. 0\nB. 4\nC. 2\nD. 6\nAnswer:"
    answers = [[str(-10 * draw.random()), "False"] for _ in range(4)]
    digest = hashlib.sha256(question.encode()).hexdigest()
    return json.dumps({
        "doc_id": number, "doc": {"question": question, "subject": "algebra", "choices": list("0426"), "answer": 1},
        "target": "1", "arguments": {f"gen_args_{i}": {"arg_0": prompt + " " * 40, "arg_1": "ABCD"[i]} for i in range(4)},
        "resps": [[answer] for answer in answers], "filtered_resps": answers, "filter": "none", "metrics": ["acc"],
        "doc_hash": digest, "prompt_hash": digest, "target_hash": digest, "acc": float(draw.random() < 0.7)}) + "\n"


def write(tasks: int) -> int:
    Path("study.yaml").write_text(RECORD)
    for variant in "fp16", "fp8":
        Path(variant).mkdir()
        for task in range(tasks):
            with open(f"{variant}/samples_task{task}_2026-01-02T03-04-05.678901.jsonl", "w") as file:
                file.writelines(sample(number) for number in range(task, EXAMPLES, tasks))
    return sum(path.stat().st_size for path in Path().glob("*/*.jsonl"))


def run(command: list[str]) -> tuple[float, float]:
    """The seconds that it took, and its peak memory in MiB. That is never less than this script's own."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


check = [str(Path(sys.argv[1], "studygate").resolve()), "check", "--require", "ship", "study.yaml"]
missed = False
for tasks in 2, 57:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        size = write(tasks)
        rounds = [(*run(check), run([sys.executable, "-c", PARSE])[0]) for _ in range(ROUNDS)]
    ours, peaks, theirs = zip(*rounds)
    ratio = statistics.median(b / a for a, b in zip(ours, theirs))
    print(f"{size / 1e6:.0f} MB in {2 * tasks} files: check {statistics.median(ours):.2f} s in at most {max(peaks):.0f} MiB, "
          f"json.loads {statistics.median(theirs):.2f} s: {ratio:.2f}x as fast")
    missed |= ratio < 1 or max(peaks) > MOST_MIB
sys.exit("slower than Python, or more than 32 MiB" if missed else 0)
