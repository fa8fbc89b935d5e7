#!/usr/bin/python3
"""What the section says is true of the figures, and is said once."""
import subprocess
import unittest
from pathlib import Path

from gate_support import BASE, FAST, NEW, QUALITY, SPEED, TWO_GPUS, judge


def run(*command):
    return subprocess.run(["studygate", *command, "--policy", "p.yaml", "r.yaml"], capture_output=True,
                          text=True).stdout.replace("\\", "")


def section(*arguments, unit="ms", **options):
    judge(*arguments, **options)
    record = Path("r.yaml")
    record.write_text(record.read_text().replace("unit: ms", f"unit: {unit}"))
    return run("render")


class Wording(unittest.TestCase):
    def says(self, text, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, text)

    def test_only_a_time_or_a_rate_is_speed(self):
        worse = "base t: 100; new t: 105"
        for unit in ("ms", "ms/token", "seconds"):
            self.says(section(SPEED, worse, unit=unit), "It is slower than base.", "Speedup (t)")
        for unit, clause in (("J", "uses more energy than base"), ("J/token", "uses more energy than base"),
                             ("USD", "falls short of a required gain")):
            text = section(SPEED, worse, unit=unit)
            self.says(text, f"It {clause}.", "Gain (t)")
            self.assertNotIn("Speed", text)

    def test_a_gain_from_a_bound_is_a_bound(self):
        for rows, gain in (('base t: "<10"; new t: ">9.5"', "<1.05x"), ('base t: 12; new t: "<10"', ">1.20x"),
                           ('new t: ">1.2x"', ">1.20x"), ('new t: ">=1.2x"', ">=1.20x"),
                           ('base t: "<10"; new t: "<5"', "not known")):
            self.says(section(SPEED, rows), f" {gain} |")
            if gain != "not known":
                self.says(run("check"), f"t {gain}, needs")
        self.says(section("{speedup: size}", 'base size: 100; new size: ">120"'), " >20% more |")

    def test_figures_are_not_padded(self):
        self.says(section(SPEED, "base t: [10.123456, 10.2]; new t: [8.0, 9]"), "(10.123456–10.2)", "8.5 (8.0–9)")
        self.says(section(QUALITY, quality="base q: [0.9, 0.91, 0.925]; new q: [0.91]"),
                  "| base (baseline) | 0.91 |", "| new | 0.91 |", "0.91 (n = 1)")
        self.says(section(QUALITY, quality="base q: 1.0e-7; new q: 0.000000099990"), "≥ 9.9e-8")

    def test_labels_follow_a_colon(self):
        self.says(section(f"{SPEED}, {{quality: err, limit: 1}}", FAST, "new err: 0.5"),
                  "Threshold set by the authors: err. The rest are the defaults.")
        self.says(section(SPEED, "base workload: a, t: 10; new workload: a, t: 5", workloads="a: {}"),
                  "On G0. Workload: a.")

    def test_the_baseline_shows_beside_a_failure(self):
        self.says(section(QUALITY, quality="base q: 0.9; new failed: crashed"), "| base (baseline) | 0.9 |")

    def test_slower_in_one_place(self):
        rows = "base hardware: g0, t: 10; new hardware: g0, t: 5; base hardware: g1, t: 10; new hardware: g1, t: 11"
        self.says(section(SPEED, rows, hardware=TWO_GPUS), "It is slower than base on some devices.")

    def test_a_limit_on_size_is_no_quality_check(self):
        self.says(section(SPEED, "base t: 10; new t: 5, size: 100", policy="metrics: {size: {limit: 90}}"),
                  "It breaks a limit that the project sets.")

    def test_one_cause_is_said_once(self):
        text = section(f"{SPEED}, {{speedup: size}}, {QUALITY}, {{quality: err}}",
                       quality="base q: 1, err: 0; new q: 1, err: 0, digest: abc, software: A 0",
                       hardware="g0: {device: G0, software: {A: '1'}}",
                       variants=f"{BASE}, {NEW}, other: {{role: candidate}}").split("\n### ")[0]
        self.says(text, "new is undecided: it was not measured for speed or size. "
                  "It also depends on a result that is set aside. ",
                  "measure t and size on G0. Measure new again on G0, and retire the old run (")
        self.assertEqual(text.count("A 0, not A 1"), 1, text)


unittest.main()
