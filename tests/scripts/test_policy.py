#!/usr/bin/python3
"""Thresholds by format, coverage, and what a record can say of pooled and written figures."""
import subprocess
import unittest
from pathlib import Path

from gate_support import BASE, BUILDS, FAST, NEW, QUALITY, SPEED, TWO_GPUS, Case, check, judge

FP4 = "new: {role: candidate, %s recipe: {weights: {format: NVFP4}}}"
OVER_FP8 = f"{BASE}, fp8: {{role: candidate}}, {FP4 % 'against: fp8,'}"
FORMATS = "formats: {nvfp4: {against: fp8*, thresholds: {min: 0.8x, tolerance: 2x, from: baseline}}}"


class Formats(Case):
    def test_a_lower_bar_needs_its_against(self):
        self.expect(judge(SPEED, "base t: 20, size: 4; fp8 t: 9, size: 2; new t: 10, size: 1", variants=OVER_FP8, policy=FORMATS), "ship")
        # The baseline does not take the study's format, fp8-e4m3.
        self.expect(judge(SPEED, "base t: 9; new t: 10", variants=f"{BASE}, {FP4 % ''}", policy=FORMATS), "no-ship")

    def test_the_order_of_precedence(self):
        layers = ["formats: {'fp8*': {metrics: {'?': {min: 1.5x}}, thresholds: {min: 1.3x}}}\nmetrics: {t: {min: 1.4x}}",
                  "formats: {'fp8*': {thresholds: {min: 1.3x}}}\nmetrics: {t: {min: 1.1x}, '*': {min: 1.4x}}",
                  "formats: {int8: {thresholds: {min: 9x}}, 'fp8*': {thresholds: {min: 1.3x}}, '*': {}}", ""]
        for policy, bound in zip(layers, (1.5, 1.4, 1.3, 1.2)):
            self.assertEqual(judge(SPEED, FAST, policy=policy + "\nthresholds: {min: 1.2x}").cell["bound"], bound)

    def test_a_rule_that_differs_from_its_format_needs_a_reason(self):
        policy = "thresholds: {min: 1.2x}\nformats: {'fp8*': {thresholds: {min: 1.3x}}}"
        self.expect(judge("{speedup: t, min: 1.2x}", FAST, policy=policy), "ship", "policy-override")
        self.expect(judge("{speedup: t, min: 1.3x}", FAST, policy=policy), "ship")
        self.expect(judge("{speedup: t, proof: value}", FAST, policy="thresholds: {proof: interval}"),
                    "inconclusive", "policy-override")

    def test_an_entry_that_can_never_match(self):
        for formats in ["{'*': {},\n  nvfp4: {}}", "{'fp8*': {},\n  fp8-e5m2: {against: fp16}}", "{\n  'a, b': {}}"]:
            result = self.expect(judge(SPEED, FAST, policy=f"formats: {formats}"), "ship", "never-matches")
            self.assertEqual((result.findings[0]["path"], result.findings[0]["line"]), ("p.yaml", 3))
        self.expect(judge(SPEED, FAST, policy="formats: {'*': {against: fp8}, nvfp4: {}}"), "ship")

    def test_formats_on_a_rule(self):
        result = judge("{speedup: t}, {speedup: t, formats: ['*fp4'], min: 3x}", "base t: 20; fp8 t: 10; new t: 5",
                       variants=OVER_FP8)
        self.assertEqual([len(candidate["rules"]) for candidate in result.candidates], [1, 2])
        self.expect(judge("{speedup: t, formats: [fp8]}", FAST), "inconclusive", "never-matches")

    def test_from_the_baseline(self):
        def bound(quality):
            rules = "{speedup: t}, {quality: err, variants: [new]}"
            return judge(rules, "", quality, variants=OVER_FP8, policy=FORMATS).cell["bound"]
        self.assertEqual(bound("base err: 1; base build: 2, err: 2; fp8 err: 3; new err: 5"), 5)
        self.assertEqual(bound("fp8 err: 3; new err: 5"), 6)
        self.assertEqual(bound("base err: 4; fp8 err: 3; new err: 5"), 3)

    def test_a_cell_without_the_origin_counts_under_any_coverage(self):
        quality = "base hardware: g0, err: 1; " + "; ".join(
            f"fp8 hardware: {gpu}, err: 2; new hardware: {gpu}, err: 2" for gpu in ("g0", "g1"))
        result = judge("{quality: err}", quality=quality, variants=OVER_FP8, hardware=TWO_GPUS,
                       policy=FORMATS + "\ncoverage: {quality: one}")
        self.assertEqual(result.last["rules"][0]["result"], "unknown")

    def test_the_starter_policy_changes_nothing_and_its_comments_are_valid(self):
        starter = subprocess.run(["studygate", "init", "--policy"], capture_output=True, text=True, check=True).stdout
        starter = starter.replace("format: 1\n", "")
        self.assertEqual(self.expect(judge(SPEED, FAST, policy=starter), "ship").cell["bound"], 1.1)
        whole = "\n".join(line[2:] if line.startswith("# ") and not line[2].isupper() else line
                          for line in starter.splitlines())
        self.assertIn("\ncoverage:", whole)
        self.expect(judge(SPEED, FAST, policy=whole), "inconclusive")


class Coverage(Case):
    ON_G0 = "base hardware: g0, q: 0.9; new hardware: g0, build: 1, q: 0.9; new hardware: g0, build: 2, q: %s"

    def cover(self, rules, quality, coverage, **more):
        return judge(rules, quality=quality, hardware=TWO_GPUS, policy=f"coverage: {{{coverage}}}", **more)

    def test_quality(self):
        self.expect(self.cover(QUALITY, self.ON_G0 % 0.9, "quality: every"), "inconclusive")
        self.expect(self.cover(QUALITY, self.ON_G0 % 0.9, "quality: one"), "ship", "partial")
        for other, verdict, codes in [("new hardware: g1, q: 0.1", "inconclusive", ["partial"]), ("new hardware: g1, q: 0.9", "ship", ["partial"]),
                                      ("base hardware: g1, q: 0.9; new hardware: g1, q: 0.1", "no-ship", []),
                                      ("base hardware: g1, q: 0.9; new hardware: g1, q: 0.9 +- 0.1", "inconclusive", []),
                                      ("new hardware: g1, software: old, q: 0.9", "inconclusive", ["outdated"])]:
            self.expect(self.cover(QUALITY, f"{self.ON_G0 % 0.9}; {other}", "quality: one"), verdict, *codes)
        self.expect(self.cover(QUALITY, "new hardware: g0, q: 0.9", "quality: one"), "inconclusive")

    def test_determinism(self):
        self.expect(self.cover(BUILDS, self.ON_G0 % 0.9, "determinism: one"), "ship", "partial")
        self.expect(self.cover(BUILDS, self.ON_G0 % 0.9, "determinism: every"), "inconclusive")
        optional, both = "quality: one, determinism: optional", f"{QUALITY}, {BUILDS}"
        once = "base hardware: g0, q: 0.9; new hardware: g0, q: 0.9"
        self.expect(self.cover(QUALITY, once, optional, waive=["speedup"]), "ship", "partial")
        self.expect(self.cover(both, once, optional), "ship", "partial")
        self.expect(self.cover(both, self.ON_G0 % 0.99, optional), "no-ship")
        self.expect(self.cover(BUILDS, once, optional), "inconclusive")

    def test_an_unknown_level(self):
        result = self.expect(self.cover(QUALITY, "", "quality: optional"), "invalid", "bad-value")
        self.assertEqual(result.findings[0]["line"], 2)


class Record(Case):
    def test_a_pooled_row_counts_for_each_cell(self):
        result = self.expect(judge(SPEED, "new hardware: [g0, g1], workload: [a, b], t: 2x", hardware=TWO_GPUS,
                                   workloads="a: {}, b: {}"), "ship", "partial")
        self.assertEqual(len(result.cells), 4)
        self.expect(judge(SPEED, "new hardware: [g0, g1], t: 2x; new hardware: g1, t: 3x", hardware=TWO_GPUS),
                    "invalid", "duplicate-row")
        self.expect(judge(SPEED, "new hardware: [g0, g2], t: 2x", hardware=TWO_GPUS), "invalid", "unknown-id")

    def test_a_pooled_row_in_a_csv_file(self):
        judge(SPEED, hardware=TWO_GPUS, files={"a.csv": 'variant,hardware,t\nnew,"[g0, g1]",35% less\n'})
        Path("r.yaml").write_text(Path("r.yaml").read_text().replace("rows: []", "rows: {file: a.csv}", 1))
        self.assertEqual(len(self.expect(check("r.yaml"), "ship", "partial").cells), 2)

    def test_less_and_more(self):
        for metric, text, gain in [("size", "35% less", 1 / 0.65), ("t", "25 % More", 0.8), ("rate", "12% more", 1.12),
                                   ("rate", "20% less", 0.8), ("t", "20..50% less over base", 1.625)]:
            self.assertAlmostEqual(judge(f"{{speedup: {metric}}}", f"new {metric}: {text}").cell["value"], gain)
        for text in ("100% less", "-5% less", "50..20% less"):
            self.expect(judge(SPEED, f"new t: {text}"), "invalid", "bad-value")
        self.expect(judge(QUALITY, quality="new q: 5% less"), "invalid", "bad-value")

    def test_a_gain_beside_a_raw_figure(self):
        self.expect(judge(SPEED, "new t: 2x; new t: 5"), "ship")
        self.expect(judge(SPEED, "new t: 2x; new job: 2, t: 5"), "inconclusive")
        self.expect(judge(SPEED, "new t: 2x; new t: 5; base t: 4"), "inconclusive")
        self.expect(judge(SPEED, "new t: 2x; new t: 3x"), "invalid", "duplicate-row")

    def test_a_candidates_hardware(self):
        variants = f"{BASE}, new: {{role: candidate, hardware: [g0]}}"
        speed = "new hardware: g0, t: 2x; new hardware: g1, failed: no kernel"
        result = self.expect(judge(SPEED, speed, hardware=TWO_GPUS, variants=variants), "inconclusive", "partial", "hidden-failure")
        self.assertIn("outside the decision, it failed on G1: no kernel", result.said)

    def test_chosen(self):
        variants = f"{BASE}, a: {{role: candidate}}, new: {{role: candidate, against: a}}"
        result = self.expect(judge(SPEED, "base t: 4; a t: 2; new t: 1", variants=variants, more="chosen: [new]"), "ship")
        self.assertEqual([(c["verdict"], c["outcome"]) for c in result.candidates], [("ship", "no-ship"), ("ship", "ship")])
        result = self.expect(judge(SPEED, "new t: 1.05x", more="chosen: [new]"), "no-ship", "decision-mismatch")
        self.assertEqual((result.exit, result.findings[0]["line"], result.last["outcome"]), (1, 18, "no-ship"))
        self.expect(judge(SPEED, "new t: 1.05x", more="chosen: [new]", variants=f"{BASE}, {NEW[:-1]}, override: needed}}"),
                    "no-ship", "overridden")
        self.expect(judge(SPEED, FAST, more="chosen: [base]"), "invalid", "bad-role")


class Earlier(Case):
    POLICY = """thresholds: {min: 1.5x, tolerance: 5%}
earlier:
  - {before: 2026-10-01, thresholds: {min: 1.2x}}
  - {before: 2026-01-01, thresholds: {min: 1.1x}}
"""

    def test_the_earliest_entry_that_matches_counts(self):
        for date, bound in [("2025-12-31", 1.1), ("2026-01-01", 1.2), ("2026-10-01", 1.5), ("null", 1.5)]:
            self.assertEqual(judge(SPEED, FAST, more=f"date: {date}", policy=self.POLICY).cell["bound"], bound)

    def test_an_entry_changes_only_its_own_keys_and_reports_say_so(self):
        self.expect(judge(QUALITY, quality="base q: 1; new q: 0.96", more="date: 2025-01-01", policy=self.POLICY), "ship")
        section = subprocess.run(["studygate", "render", "--policy", "p.yaml", "r.yaml"], capture_output=True, text=True, check=True)
        self.assertIn("before 2026-01-01", section.stdout)

    def test_bad_entries(self):
        self.expect(judge(SPEED, FAST, policy=self.POLICY.replace("10-01", "01-01")), "invalid", "duplicate-key")
        self.expect(judge(SPEED, FAST, policy=self.POLICY.replace("10-01", "02-30")), "invalid", "bad-value")
        self.expect(judge(SPEED, FAST, policy="earlier: [{before: 2026-01-01, plot: true}]"), "invalid", "unknown-key")

    def test_version(self):
        for version in ("2.0", "'1.10'", "2"):
            self.expect(judge(SPEED, FAST, policy=f"version: {version}"), "ship")
        self.assertIn("needs studygate 10.1", self.expect(judge(SPEED, FAST, policy="version: 10.1\nnew: 1"), "invalid", "bad-value").said)


class Spelling(Case):
    def test_of_two_entries_in_different_case_a_metric_gets_its_own(self):
        policy = "metrics: {err: {limit: 0.01}, ERR: {limit: 0.5}}"
        self.expect(judge(SPEED, FAST, "new err: 0.1", policy=policy), "no-ship")

    def test_a_row_that_spells_one_metric_twice(self):
        self.expect(judge(SPEED, "base t: 10; new t: 50, T: 5, size: 1, SIZE: 1, rate: 1, Rate: 1"), "invalid", "duplicate-key")

    def test_earlier_replaces_an_entry_in_another_letter_case(self):
        policy = "metrics: {t: {min: 3x}}\nearlier: [{before: 2026-10-01, metrics: {T: {min: 1.1x}}}]"
        self.expect(judge(SPEED, FAST, more="date: 2026-01-01", policy=policy), "ship")

    def test_a_stored_record_opens_though_a_setting_now_reaches_it(self):
        result = judge("{quality: pct}", quality="base pct: 90; new pct: 90", policy="metrics: {PCT: {tolerance: 2x}}")
        self.assertEqual(self.expect(result, "inconclusive", "bad-threshold").exit, 1)


if __name__ == "__main__":
    unittest.main()
