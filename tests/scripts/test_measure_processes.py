#!/usr/bin/python3
"""measure as a process: killed at random moments, timed out, and with hyperfine."""
import csv
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import time
import unittest
from pathlib import Path

RECORD = """format: 1
family: example
title: Example
recipe: {summary: None.}
hardware: {cpu: {device: CPU}}
variants: {slow: {role: baseline}, fast: {role: candidate}}
speed:
  metrics: {wall: {better: lower, unit: ms}, round: {better: higher}}
  rows: %s
rules: [{speedup: wall}]
"""
# Each run notes its round and its processes, one of which is in the background.
BUSY = "sleep 600 & echo $STUDYGATE_ROUND $$ $! >>runs; sleep 0.005; echo $STUDYGATE_ROUND"
KILLS = int(os.environ.get("MEASURE_KILLS", "30"))


def plan(command, rounds=100000, timeout=600):
    for name in ("results.csv", "runs"):
        Path(name).unlink(missing_ok=True)
    measure = {"command": command, "rounds": rounds, "warmup": 0, "timeout": timeout,
               "output": "results.csv", "metrics": {"wall": "elapsed", "round": {"match": "(.+)"}}}
    Path("study.yaml").write_text(RECORD % "{file: results.csv}" + "measure: " + json.dumps(measure))


def start(stderr=subprocess.DEVNULL, **options):
    return subprocess.Popen(["studygate", "measure", "study.yaml"], stdout=subprocess.DEVNULL,
                            stderr=stderr, **options)


def runs():
    lines = Path("runs").read_text().splitlines() if Path("runs").exists() else []
    return [[int(word) for word in line.split()] for line in lines]


def rows():
    with open("results.csv", newline="") as file:
        return list(csv.DictReader(file))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def check():
    result = subprocess.run(["studygate", "check", "--format", "json", "study.yaml"],
                            capture_output=True, check=True)
    return json.loads(result.stdout)["studies"][0]


class Measure(unittest.TestCase):
    def wait_until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def assert_nothing_is_left(self):
        self.wait_until(lambda: not any(is_running(pid) for run in runs() for pid in run[1:]))

    def test_killed_at_random_moments(self):
        moments, most_saved = random.Random(5), 0
        for trial in range(KILLS):
            number = (signal.SIGINT, signal.SIGKILL, signal.SIGTERM)[trial % 3]
            plan(BUSY)
            process = start()
            self.wait_until(lambda: len(runs()) >= trial % 5)
            time.sleep(moments.uniform(0, 0.06))
            process.send_signal(number)
            self.assertEqual(process.wait(20), -number)
            self.assert_nothing_is_left()
            self.assertNotEqual(check()["verdict"], "invalid")
            saved = [json.loads(row["round"]) for row in rows()] if os.path.exists("results.csv") else []
            finished = len(saved[0]) if saved else 0
            self.assertIn(saved, ([], [list(range(1, finished + 1))] * 2))
            # A round starts only once the one before it is saved.
            self.assertGreaterEqual(finished, max([run[0] for run in runs()], default=0) - 1)
            most_saved = max(most_saved, finished)
        self.assertGreater(most_saved, 0)

    def test_a_command_that_ignores_the_request_is_killed(self):
        plan("trap '' TERM INT; sleep 600 & echo 1 $$ $! >>runs; wait")
        process = start()
        self.wait_until(runs)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(20), -signal.SIGINT)
        self.assert_nothing_is_left()
        self.assertEqual(rows(), [])

    def test_a_timeout_asks_first_and_ends_the_group(self):
        plan("trap 'touch asked; exit' TERM; sleep 600 & echo 1 $$ $! >>runs; wait", timeout=0.5)
        self.assertEqual(start().wait(20), 1)
        self.assert_nothing_is_left()
        self.assertTrue(Path("asked").exists())
        self.assertEqual([row["failed"] for row in rows()], ["timeout after 0.5 s in round 1"] * 2)

    def test_elapsed_is_the_wall_time_in_the_metrics_unit(self):
        plan("sleep 0.05; echo 1", rounds=1)
        before = time.monotonic()
        self.assertEqual(start().wait(20), 0)
        times = [json.loads(row["wall"])[0] for row in rows()]
        self.assertGreaterEqual(min(times), 50)
        self.assertLess(sum(times), (time.monotonic() - before) * 1000)

    def test_progress_says_how_long_the_rest_will_take(self):
        plan("printf note >&2; echo 1")
        with start(subprocess.PIPE) as process:
            lines = [process.stderr.readline() for _ in range(3)]
            process.kill()
        self.assertRegex(b"".join(lines),
                         rb"^round 1 of 100000\nnotenote\nround 2 of 100000, about \d+ min left\n$")

    def test_a_live_hyperfine_run(self):
        if not shutil.which("hyperfine"):
            print("skipped: hyperfine is not installed")
            return
        subprocess.run(["hyperfine", "-N", "-i", "--runs", "6", "--export-json", "live.json",
                        "-n", "slow", "sleep 0.02", "-n", "fast", "sleep 0.002", "-n", "bad", "false"],
                       capture_output=True, check=True)
        row = "{variant: %s, wall: {file: live.json, tool: hyperfine, name: %s}}"
        Path("study.yaml").write_text(RECORD % f"[{row % ('slow', 'slow')}, {row % ('fast', 'fast')}]")
        slow, fast, _ = (statistics.median(result["times"])
                         for result in json.loads(Path("live.json").read_text())["results"])
        self.assertAlmostEqual(check()["candidates"][0]["rules"][0]["cells"][0]["value"], slow / fast)
        Path("study.yaml").write_text(RECORD % f"[{row % ('slow', 'slow')}, {row % ('fast', 'bad')}]")
        self.assertEqual(check()["candidates"][0]["rules"][0]["cells"][0]["result"], "unknown")


unittest.main()
