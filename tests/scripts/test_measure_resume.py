#!/usr/bin/python3
"""A job that is killed and then resumed ends as one that ran through, and repeats little."""
import collections
import csv
import os
import random
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

RECORD = """format: 1
family: example
title: Example
recipe: {summary: Invented figures.}
hardware: {cpu: {device: CPU}}
workloads: {small: {}, large: {}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
speed:
  metrics: {time: {better: lower, unit: ms}}
  rows: {file: speed.csv}
quality:
  metrics: {score: {better: higher}, error: {better: lower}}
  rows: {file: quality.csv}
rules: [{speedup: time}]
measure:
  build: . ./step build
  builds: 2
  command: . ./step time
  rounds: 2
  output: speed.csv
  metrics: {time: {pointer: /0}}
  quality:
    - {command: . ./step score, output: quality.csv, metrics: {score: {pointer: /0}}}
    - {command: . ./step error, output: quality.csv, metrics: {error: {pointer: /*}}}
"""
# Every run has figures of its own. The call with the number KILL_AT kills studygate.
STEP = """echo "$1 $STUDYGATE_WORKLOAD $STUDYGATE_ROUND $STUDYGATE_BUILD $STUDYGATE_VARIANT" >>calls
mapfile calls <calls
if [ ${#calls[@]} = "$KILL_AT" ]; then kill -KILL $PPID; sleep 60; fi
echo "[${STUDYGATE_VARIANT#fp}.${#STUDYGATE_WORKLOAD}$STUDYGATE_ROUND$STUDYGATE_BUILD, 1]"
"""
# As releases before stamps wrote them.
EARLIER = {"speed.csv": 'job,hardware,workload,variant,time,failed\nj,cpu,small,fp8,"[9, 9]",\n',
           "quality.csv": "job,hardware,variant,build,score,failed\nj,cpu,fp8,1,0.5,\n"}
# The first evaluation, a build, a warm-up, a round's first and second run, and a late evaluation.
# With MEASURE_KILLS, it is killed in every run, and at that many random moments.
RUNS_KILLED = () if "MEASURE_KILLS" in os.environ else (2, 5, 8, 11, 16, 22)
KILLS = int(os.environ.get("MEASURE_KILLS", "2"))


def prepare():
    for folder in (".studygate", "quality.runs"):
        shutil.rmtree(folder, ignore_errors=True)
    for name, text in {"study.yaml": RECORD, "step": STEP, "calls": "", **EARLIER}.items():
        Path(name).write_text(text)


def start(flag, kill_at=0):
    return subprocess.Popen(["studygate", "measure", flag, "study.yaml"], stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL, env=dict(os.environ, KILL_AT=str(kill_at)))


def calls():
    return Path("calls").read_text().splitlines()


def results():
    """The rows and the kept outputs, without the job's name."""
    files = [*map(Path, EARLIER), *sorted(Path("quality.runs").rglob("*.txt"))]
    return [re.sub(r"\d{8}T\d{6}Z-\w{4}", "JOB", file.read_text()) for file in files]


def new_rows():
    return [row for name in EARLIER for row in csv.DictReader(Path(name).read_text().splitlines())
            if row["job"] != "j"]


class Resume(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        prepare()
        began = time.monotonic()
        assert start("--replace").wait(60) == 0
        cls.seconds, cls.calls, cls.results = time.monotonic() - began, calls(), results()

    def resume(self):
        self.assertEqual(start("--resume").wait(60), 0)
        self.assertEqual(results(), self.results)
        repeated = collections.Counter(calls()) - collections.Counter(self.calls)
        self.assertLessEqual(set(repeated.values()), {1})
        # Only runs of one round and workload, which differ in the variant alone.
        self.assertLessEqual(len({call.rpartition(" ")[0] for call in repeated}), 1)
        self.assertTrue(len(repeated) < 2 or all(call.startswith("time") for call in repeated))

    def test_the_whole_job_retires_and_keeps_outputs(self):
        self.assertEqual([text.count("replaced by job") for text in self.results], [1, 1, 0, 0, 0, 0])

    def test_killed_in_each_kind_of_run(self):
        for number in RUNS_KILLED or range(1, len(self.calls) + 1):
            with self.subTest(self.calls[number - 1]):
                prepare()
                self.assertEqual(start("--replace", number).wait(60), -9)
                self.assertTrue(all(row["unfinished"] for row in new_rows()))
                self.resume()

    def test_killed_at_random_moments(self):
        moments = random.Random(24)
        for _ in range(KILLS):
            prepare()
            process = start("--replace")
            while not calls() and process.poll() is None:
                time.sleep(0.001)
            time.sleep(moments.uniform(0, self.seconds))
            process.kill()
            process.wait()
            self.resume()


unittest.main()
