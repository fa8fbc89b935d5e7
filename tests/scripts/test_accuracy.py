#!/usr/bin/python3
"""Counts and results per example: their intervals, `proof: interval` and `cells: mean`."""
import os
import re
import unittest
from pathlib import Path

from gate_support import QUALITY, SPEED, Case, check, judge

shared = Path(os.environ["SHARED"]).resolve()
PROOF = "{quality: q, proof: interval}"
PAIR = "base q: {file: a.json, pointer: /*, as: examples}; new q: {file: b.json, pointer: /*, as: examples}"


def answers(lost, gained, both, neither=0):
    return {"a.json": [1] * lost + [0] * gained + [1] * both + [0] * neither,
            "b.json": [0] * lost + [1] * gained + [1] * both + [0] * neither}


class Counts(Case):
    def test_a_count_is_a_share_with_an_interval(self):
        for metric, scale in [("q", 1), ("pct", 100)]:
            cell = judge(f"{{quality: {metric}}}", quality=f"base {metric}: 384/400; new {metric}: 379 / 400").cell
            self.assertEqual([round(cell[key] / scale, 4) for key in ("value", "low", "high")], [0.9475, 0.9152, 0.9792])
            self.assertNotIn("lost", cell)

    def test_what_is_no_count(self):
        for text in ("401/400", "1.5/4", "1/0", "-1/4", "[1/2]"):
            self.expect(judge(QUALITY, quality=f"new q: {text}"), "invalid", "bad-value")
        self.expect(judge(SPEED, "new t: 1/2"), "invalid", "bad-value")
        self.assertEqual(judge("{quality: m}", quality="new m: 7.5/10", metrics="m: {better: higher, unit: /10}").cell["value"], 7.5)

    def test_proof(self):
        for quality, verdict in [("base q: 384/400; new q: 382/400", "inconclusive"), ("base q: 0.9; new q: 0.9", "inconclusive"),
                                 ("base q: 0.9; new q: 399/400", "ship"), ("base q: 0.9; new q: 365/400", "inconclusive"), ("base q: 384/400; new q: 200/400", "no-ship"),
                                 ("base q: 96000/100000; new q: 95900/100000", "ship"), ("base q: 0.9; new q: 0.9 +- 0.001", "ship")]:
            self.expect(judge(PROOF, quality=quality), verdict)
        policy = "thresholds: {proof: interval}"
        self.expect(judge(SPEED, "base t: 10; new t: 5", policy=policy), "inconclusive")
        self.expect(judge(SPEED, "base t: 10 +- 1; new t: 5 +- 1", policy=policy), "ship")
        self.expect(judge("{speedup: size}", "base size: 10; new size: 5", policy=policy), "ship")

    def test_as_many_examples_as_it_asks_for_settle_it(self):
        needed = judge(QUALITY, quality="base q: 96/100; new q: 96/100").cell["settled_by"]
        for total, verdict in [(needed, "ship"), (needed // 4, "inconclusive")]:
            count = f"{round(total * 0.96)}/{total}"
            self.assertEqual(judge(QUALITY, quality=f"base q: {count}; new q: {count}").verdict, verdict)


class Examples(Case):
    def test_paired_answers(self):
        cell = self.expect(judge(QUALITY, quality=PAIR, files=answers(5, 0, 379, 16)), "no-ship").cell
        self.assertEqual([cell[key] for key in ("examples", "lost", "gained")], [400, 5, 0])
        self.assertEqual([round(cell[end] - cell["floor"], 6) for end in ("low", "high")], [-0.030639, -0.000522])

    def test_where_lower_is_better_a_new_error_is_lost(self):
        cell = judge("{quality: err}", quality=PAIR.replace("q:", "err:"), files=answers(1, 3, 5, 91)).cell
        self.assertEqual((cell["lost"], cell["gained"]), (3, 1))

    def test_examples_pair_by_id(self):
        quality = PAIR.replace("/*", "/*/ok").replace("examples", "examples, id: id")
        base = [{"id": i, "ok": i % 2 == 0} for i in range(10)]
        self.assertEqual(judge(QUALITY, quality=quality, files={"a.json": base, "b.json": base[::-1]}).cell["lost"], 0)
        result = judge(QUALITY, quality=quality, files={"a.json": base, "b.json": base[:-1] + [{"id": "x", "ok": True}]})
        self.assertIn('"9"', self.expect(result, "inconclusive", "unlike-runs").said)

    def test_unlike_runs(self):
        self.expect(judge(QUALITY, quality=PAIR, files={"a.json": [1] * 9, "b.json": [1] * 8}), "inconclusive", "unlike-runs")
        self.expect(judge(QUALITY, quality=PAIR.replace("examples", "min", 1), files=answers(0, 0, 9)),
                    "inconclusive", "unlike-runs")
        speed = "base t: {file: a.json, pointer: /*, as: sum}; new t: {file: b.json, pointer: /*, as: mean}"
        self.expect(judge(SPEED, speed, files=answers(0, 0, 9)), "inconclusive", "unlike-runs")

    def test_unlike_builds(self):
        quality = PAIR.replace("base q", "new build: 1, q").replace("new q", "new build: 2, q")
        self.expect(judge("{determinism: q}", quality=quality, files={"a.json": [1, 0], "b.json": [1, 0, 1, 0]}),
                    "inconclusive", "unlike-runs")

    def test_an_unlike_origin(self):
        quality = PAIR.replace("base q", "mid q") + "; base q: {file: c.json, pointer: /*, as: examples}"
        result = judge("{quality: q, tolerance: 2x, from: baseline, against: mid}", quality=quality,
                       variants="base: {role: baseline}, mid: {role: reference}, new: {role: candidate}",
                       files={**answers(2, 0, 6, 2), "c.json": [1, 1]})
        self.expect(result, "inconclusive", "unlike-runs")

    def test_real_pairs(self):
        folder = shared / "per-example"
        if not folder.exists():
            return print("skipped: real results per example, since ../shared is not there")
        table = re.findall(r"^\| `(\w+)\.(\w+)` \| (\d+) \| \d+ \| (\d+) \| (\d+) \| (\d+) \| (\S+) to (\S+) \|",
                           (folder / "README.md").read_text(), re.M)
        self.assertEqual(len(table), 4)
        for variant, task, *wanted in table:
            value = "{file: %s, pointer: /*/correct, as: examples, id: item_id}"
            judge(QUALITY, quality=f"base q: {value % os.path.relpath(folder / f'fp16.{task}.jsonl')}; "
                                   f"new q: {value % os.path.relpath(folder / f'{variant}.{task}.jsonl')}")
            cell = check("--root", "/", "r.yaml").cell
            found = [cell["examples"], cell["value"] * cell["examples"], cell["lost"], cell["gained"],
                     cell["low"] - cell["floor"], cell["high"] - cell["floor"]]
            self.assertEqual([round(figure, 4) for figure in found], [float(figure) for figure in wanted])


class Mean(Case):
    MEAN, LOADS = "{quality: q, cells: mean}", "a: {}, b: {}"

    def mean(self, *values, rule=MEAN, **more):
        places = ("base workload: a", "new workload: a", "base workload: b", "new workload: b")
        return judge(rule, quality="; ".join(f"{place}, q: {value}" for place, value in zip(places, values)),
                     workloads=self.LOADS, **more)

    def test_workloads_weigh_the_same(self):
        result = self.expect(self.mean(0.9, 0.91, 0.5, 0.48), "ship", "averaged")
        self.assertIn("worst for b", result.said)
        self.assertEqual([(cell["workload"], cell["gated"]) for cell in result.cells], [("a", False), ("b", False), (None, True)])
        self.assertEqual([round(result.cell[key], 6) for key in ("value", "floor", "bound")], [0.695, 0.7, 0.693])
        self.expect(self.mean(0.9, 0.9, 0.5, 0.48), "no-ship")

    def test_the_worst_workload_loses_the_greatest_share(self):
        self.assertIn("worst for b", self.mean(0.9, 0.895, 0.1, 0.097).said)

    def test_a_row_without_a_workload_and_the_mean_must_both_pass(self):
        for whole, part in [(0.5, 0.9), (0.9, 0.5)]:
            quality = f"base q: 0.9; new q: {whole}; base workload: a, q: 0.9; new workload: a, q: {part}"
            self.assertEqual(judge(self.MEAN, quality=quality, workloads="a: {}").verdict, "no-ship")

    def test_counts_are_pooled(self):
        self.assertAlmostEqual(self.mean("900/1000", "900/1000", "5/10", "1/10").cell["value"], 901 / 1010)
        self.assertAlmostEqual(self.mean("900/1000", "900/1000", 0.5, 0.1).cell["value"], 0.5)

    def test_other_totals_hide_no_loss(self):
        self.assertEqual(self.mean("900/1000", "800/1000", "500/1000", "4/10").verdict, "inconclusive")

    def test_each_workload_still_counts(self):
        self.assertEqual(self.mean(0.9, 0.99, 0.5, "null").verdict, "inconclusive")
        self.assertEqual(self.mean(0.9, 0.99, "null", "null").verdict, "inconclusive")
        self.assertEqual(self.mean(0.9, 0.99, 0.5, "nan").verdict, "no-ship")
        bounded = self.mean(0.9, 0.99, 0.5, "<0.5")
        self.assertEqual((bounded.verdict, bounded.cell["value"]), ("inconclusive", None))
        self.assertEqual(self.mean(0.5, 0.99, 0.5, "fail").verdict, "no-ship")
        self.assertEqual(self.mean(0.9, 0.99, 0.5, 0.45, rule="{quality: q, cells: mean, tolerance: 1%, limit: 0.5}").verdict, "no-ship")

    def test_a_workload_that_other_hardware_has_is_missing(self):
        # Only a limit, which holds for each workload alone, can fail on what is there.
        limited = "{quality: q, cells: mean, limit: 0.8}"
        for rule, there, expected in [(self.MEAN, 0.9, "unknown"), (self.MEAN, 0.5, "unknown"),
                                      (limited, 0.9, "unknown"), (limited, 0.5, "fail")]:
            quality = "; ".join(f"base hardware: {gpu}, workload: {load}, q: 0.9; new hardware: {gpu}, workload: {load}, q: {value}"
                                for gpu, load, value in (("g0", "a", 0.9), ("g0", "b", 0.9), ("g1", "a", there)))
            result = judge(rule, quality=quality, workloads=self.LOADS, hardware="g0: {device: G0}, g1: {device: G1}")
            self.assertEqual([cell["result"] for cell in result.cells if cell["gated"]], ["pass", expected], (rule, there))

    def test_a_real_model_card(self):
        card = shared / "studies/others/redhat-llama32-3b-fp8.yaml"
        if not card.exists():
            return print("skipped: a real model card, since ../shared is not there")
        text = "".join(line for line in card.read_text().splitlines(True) if "average" not in line)
        Path("card.yaml").write_text(text.replace("tolerance: 1%", "cells: mean"))
        result = self.expect(check("card.yaml"), "ship", "averaged")
        self.assertEqual(round(100 * result.cell["value"] / result.cell["floor"], 1), 99.5)
        self.assertIn("GSM8K", result.said)


if __name__ == "__main__":
    unittest.main()
