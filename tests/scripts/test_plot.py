#!/usr/bin/python3
"""The plot is well-formed, stays on its canvas, and agrees with the verdict."""
import json
import os
import pathlib
import re
import subprocess
import unittest
import xml.etree.ElementTree as tree

ROOT, SHARED = pathlib.Path(os.environ["ROOT"]), pathlib.Path(os.environ["SHARED"])
RESULTS = ("pass", "fail", "unknown")


def study(rows, rules, table="quality", metric=None, label="new", **more):
    return json.dumps({
        "format": 1, "family": "example", "title": label, "recipe": {"summary": "Invented."},
        "hardware": {"gpu": {"device": label}},
        "variants": {"base": {"role": "baseline"}, "new": {"role": "candidate", "label": label}},
        table: {"metrics": {"m": {"label": label, **(metric or {"better": "lower"})}}, "rows": rows},
        "rules": rules, **more})


def both(base, new, **more):
    return [{"variant": "base", "m": base, **more}, {"variant": "new", "m": new, **more}]


class Plot:
    def __init__(self, record):
        done = subprocess.run(["studygate", "plot", "-"], input=record.encode(), capture_output=True)
        assert done.returncode in (0, 1), done.stderr
        self.root = tree.fromstring(done.stdout)
        self.texts = ["".join(text.itertext()) for text in self.root.findall("{*}text")]
        # Each path as its first class, and the point that it starts at.
        self.paths = [(path.get("class").split()[0], *map(float, re.match(r"M([\d.]+) ([\d.]+)", path.get("d")).groups()))
                      for path in self.root.findall("{*}path")]
        # The last three are the legend's.
        self.marks = [path for path in self.paths if path[0] in RESULTS][:-3]
        width, height = int(self.root.get("width")), int(self.root.get("height"))
        for _, x, y in self.paths:
            assert 0 <= x <= width and 0 <= y <= height
        for element in self.root.iter():
            assert element.tag.split("}")[1] in ("svg", "title", "style", "rect", "path", "text", "tspan")
            assert 0 <= float(element.get("x", 0)) + float(element.get("width", 0)) <= width
            assert float(element.get("width", 0)) >= 0

    def side_of_bound(self):
        """Of the only mark: -1 for left, 1 for right."""
        (_, x, _), bound = self.marks[0], next(path for path in self.paths if path[0] == "bound")
        return (x > bound[1]) - (x < bound[1])


class Plots(unittest.TestCase):
    def test_marks_stand_on_their_side_of_the_bound(self):
        for new, result, side in (95, "fail", -1), (80, "pass", 1), ("80..100", "unknown", -1):
            plot = Plot(study(both(100, new), [{"speedup": "m"}], "speed"))
            self.assertEqual(([mark[0] for mark in plot.marks], plot.side_of_bound()), ([result], side))
        for base, new, side in (1, 0.9, -1), (1, 2, 1), (1e-6, 0.1, 1), (-5, -4, 1), (0, 0, 0), (1e100, -1e100, -1):
            self.assertEqual(Plot(study(both(base, new), [{"quality": "m"}])).side_of_bound(), side)

    def test_a_miss_never_reads_as_the_bound(self):
        self.assertIn("1.0996x", Plot(study(both("1.0996", "1.0000"), [{"speedup": "m"}], "speed")).texts)

    def test_a_long_figure_is_rounded_and_says_so(self):
        self.assertIn("≈1.235e+14", Plot(study(both(1, "123456789012345"), [{"quality": "m"}])).texts)

    def test_cells_without_a_figure_say_why(self):
        builds = [{"variant": "new", "build": 1, "m": "a"}, {"variant": "new", "build": 2, "m": "b"}]
        for record, text in [
                (study(both(1, "nan"), [{"quality": "m"}]), "not finite"),
                (study(both(1, None), [{"quality": "m"}]), "not measured"),
                (study(both(None, 1), [{"quality": "m"}]), "1 no reference"),
                (study(both(None, 1), [{"speedup": "m"}], "speed"), "no reference"),
                (study([], [{"determinism": "m"}]), "not measured"),
                (study(both(1, 1), [{"determinism": "m"}]), "1 build"),
                (study(builds, [{"determinism": "m"}], metric={"better": "same"}), "differs"),
                (study(both("pass", "fail"), [{"quality": "m", "limit": "pass"}], metric={"better": "higher"}), "needs pass"),
                (study([], []), "No rule applies, so there is nothing to draw.")]:
            self.assertIn(text, Plot(record).texts)

    def test_labels_stay_text(self):
        for label in "<b>&amp;</text>", "]]> \"a\" 'b'", "<!-- <?x", "日本語 é 🙂":
            self.assertIn(label, Plot(study(both(1, 1), [{"quality": "m"}], label=label)).texts)
        for label in "a\x1b[2Jb\nc", "\ufffe\uffff", "W" * 5000, "語" * 300, "\u0301" * 50:
            plot = Plot(study(both(1, 1), [{"quality": "m"}], label=label))
            self.assertLess(max(map(len, plot.texts)), 160)

    def test_long_labels_wrap_and_lose_nothing(self):
        for glue in " ", "_":
            labels = [f"Llama 3.1 70B Instruct with chunked prefill batch {size} with paged attention".replace(" ", glue)
                      for size in (1, 16)]
            rows = [row for i in range(2) for row in both(100, 80, workload=f"w{i}")]
            plot = Plot(study(rows, [{"speedup": "m"}], "speed", workloads={f"w{i}": {"label": text} for i, text in enumerate(labels)}))
            for label in labels:
                self.assertNotIn(label, plot.texts)
                self.assertIn(label.replace(" ", ""), "".join(plot.texts).replace(" ", ""))

    def test_a_mean_has_a_row_of_its_own(self):
        rows = both(0.9, 0.8, workload="a") + both(0.5, 0.6, workload="b")
        plot = Plot(study(rows, [{"quality": "m", "cells": "mean"}], metric={"better": "higher"}, workloads={"a": {}, "b": {}}))
        self.assertEqual([text for text in plot.texts if " / " in text], ["new / a", "new / b", "new / mean"])
        self.assertIn("needs ≥\u00a00.693 on average", plot.texts)
        self.assertEqual([mark[0] for mark in plot.marks], ["fail", "pass", "pass"])
        self.assertFalse([text for text in plot.texts if "left out" in text])

    def test_bounds_that_differ_are_given_as_a_range(self):
        rows = both(0.9, 0.8, workload="a") + both(0.5, 0.6, workload="b")
        self.assertIn("needs ≤\u00a00.51–0.91", Plot(study(rows, [{"quality": "m"}], workloads={"a": {}, "b": {}})).texts)

    def test_a_candidate_that_is_not_chosen_says_so(self):
        variants = {"base": {"role": "baseline"}, "new": {"role": "candidate"}, "best": {"role": "candidate"}}
        plot = Plot(study([*both(100, 80), {"variant": "best", "m": 70}], [{"speedup": "m"}], "speed", variants=variants,
                          chosen=["best"], waive={"quality": "An example.", "determinism": "An example."}))
        self.assertLessEqual({"new passes, not chosen", "best ship"}, set(plot.texts))

    def test_a_value_that_is_set_aside_is_not_drawn(self):
        pathlib.Path("one.json").write_text('{"m": 1}')
        value = {"file": "one.json", "pointer": "/m"}
        self.assertIn("set aside", Plot(study(both(value, value), [{"quality": "m"}])).texts)

    def test_a_range_shows_no_midpoint(self):
        self.assertIn("0.90–0.96", Plot(study(both(1, "0.90..0.96"), [{"quality": "m"}])).texts)

    def test_thousands_of_cells_keep_the_worst(self):
        rows = [row for i in range(3000) for row in both(100, 99 if i % 500 == 499 else 80, workload=f"w{i}")]
        plot = Plot(study(rows, [{"speedup": "m"}], "speed", workloads={f"w{i}": {} for i in range(3000)}))
        self.assertEqual([mark[0] for mark in plot.marks], ["pass"] * 34 + ["fail"] * 6)
        self.assertIn("and 2960 more, none with a worse result", plot.texts)

    def test_thousands_of_rules_end_with_a_note(self):
        plot = Plot(study(both(1, 1), [{"quality": "m", "limit": i + 2} for i in range(2000)]))
        self.assertLess(int(plot.root.get("height")), 13000)
        self.assertIn("The rest is too long to draw; studygate check has it all.", plot.texts)

    def test_every_failing_cell_has_its_cross(self):
        records = [path.read_text() for path in sorted(ROOT.glob("studies/*.yaml")) if "file:" not in path.read_text()]
        if SHARED.is_dir():
            records += [path.read_text() for path in SHARED.glob("records/*.yaml")]
            records += [json.loads(line)["record"] for line in (SHARED / "records/generated.jsonl").read_text().splitlines()]
        else:
            print("skipped: the reference records are absent")
        for record in records:
            checked = subprocess.run(["studygate", "check", "--format", "json", "-"], input=record,
                                     capture_output=True, text=True)
            if checked.returncode == 2:
                continue
            cells = [cell["result"] for candidate in json.loads(checked.stdout)["studies"][0]["candidates"]
                     for rule in candidate["rules"] for cell in rule["cells"]]
            plot = Plot(record)
            marks = [mark[0] for mark in plot.marks]
            for word in set(re.findall(r"\b(?:cells?|(?:un)?gated|narrowed|floor)\b", " ".join(plot.texts))):
                self.assertRegex(record, rf"label: .*{word}|\b{word}: *[{{\n]", plot.texts)
            for result in "pass", "fail":
                self.assertEqual(marks.count(result), cells.count(result), record)


unittest.main()
