#!/usr/bin/python3
"""What the section says is true of the figures, and is said once."""
import subprocess
import unittest
from pathlib import Path

from gate_support import BASE, FAST, NEW, QUALITY, SPEED, TWO_GPUS, judge


def run(*command):
    done = subprocess.run(["studygate", *command, "--policy", "p.yaml", "r.yaml"], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout.replace("\\", "").replace("\u00a0", " ")


def opening(*arguments, unit="ms", **options):
    judge(*arguments, **options)
    record = Path("r.yaml")
    record.write_text(record.read_text().replace("unit: ms", f"unit: {unit}"))
    return run("check", "--format", "markdown")


def reasons(text):
    return text.split("\n|")[0]


class Wording(unittest.TestCase):
    def says(self, text, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, text)

    def test_only_a_time_or_a_rate_is_speed(self):
        worse = "base t: 100; new t: 105"
        for unit in ("ms", "ms/token", "seconds"):
            self.says(opening(SPEED, worse, unit=unit), "**Slower:** t gives 0.95x the speed of base", "| Speedup |")
        for unit, lead in (("J", "More energy"), ("J/token", "More energy"), ("USD", "Worse")):
            text = opening(SPEED, worse, unit=unit)
            self.says(text, f"**{lead}:** t is only 0.95x as good as with base", "| Gain |")
            self.assertNotIn("peed", text)

    def test_a_gain_from_a_bound_is_a_bound(self):
        for rows, gain in (('base t: "<10"; new t: ">9.5"', "<1.05x"), ('base t: 12; new t: "<10"', ">1.20x"),
                           ('new t: ">1.2x"', ">1.20x"), ('new t: ">=1.2x"', ">=1.20x"),
                           ('base t: "<10"; new t: "<5"', "not known")):
            self.says(opening(SPEED, rows), f" {gain} |")
            self.says(run("check"), f"  {gain}")
        self.says(opening("{speedup: size}", 'base size: 100; new size: ">120"'), " >20% more |")

    def test_no_midpoint_is_shown(self):
        for rows in 'new t: "1.02..1.07x"', "base t: 10.2; new t: 10; base job: 2, t: 10.7; new job: 2, t: 10":
            for text in opening(SPEED, rows), run("check"), run("plot"):
                self.says(text, "1.02–1.07x")
                self.assertNotRegex(text, r"1\.04\d*x[^<]")

    def test_figures_are_not_padded(self):
        opening(SPEED, "base t: [10.123456, 10.2]; new t: [8.0, 9]")
        self.says(run("render"), "(10.123456 to 10.2, n = 2)", "8.5 (8.0 to 9, n = 2)")
        self.says(opening(QUALITY, quality="base q: [0.9, 0.91, 0.925]; new q: [0.91]"), "| base (baseline) | 0.91 |")
        self.says(opening(QUALITY, quality="base q: 1.0e-7; new q: 0.000000099990"), "≥ 9.9e-8")

    def test_a_count_is_a_count(self):
        self.says(opening("{quality: err, limit: 0}", quality="base err: 0/96; new err: 96/96"), "✗ 96 of 96")
        self.says(opening(QUALITY, quality="base q: 9000/10000; new q: 8000/10000"), "✗ 8000 of 10000", "≥ 8910 of 10000")

    def test_the_worst_reason_comes_first(self):
        text = opening(f"{SPEED}, {QUALITY}", "base t: 10; new t: 9.9, size: nan", "base q: 0.9; new q: 0.5")
        places = [text.index(words) for words in ("not finite", "Loses quality", "Too small a gain")]
        self.assertEqual(places, sorted(places))

    def test_the_decision_blames_only_what_fails(self):
        text = reasons(opening(f"{SPEED}, {QUALITY}", "base t: 10; new t: 5, size: nan", "base q: 0.9; new q: 0.9"))
        self.says(text, "size is not finite")
        self.assertNotIn("uality", text)
        text = reasons(opening(SPEED, "base hardware: g0, t: 10; new hardware: g0, t: 5, size: 100; new hardware: g1, failed: crashed",
                               hardware=TWO_GPUS, variants=f"{BASE}, new: {{role: candidate, hardware: [g0]}}",
                               policy="metrics: {size: {limit: 90}}"))
        self.says(text, "limit of 90")
        self.assertNotIn("crashed", text)

    def test_what_cannot_run_says_so(self):
        self.says(opening(QUALITY, quality="base q: 0.9; new failed: crashed"), "| base (baseline) | 0.9 |", "| new | failed |")
        for text in run("check"), run("plot"):
            self.assertNotIn("not measured", text)
        text = opening(SPEED, "base failed: out of memory; new t: 5")
        self.says(reasons(text), "base failed (out of memory)", "waive speedup")
        self.says(text, "| base (baseline) | failed |")

    def test_slower_in_one_place(self):
        rows = "base hardware: g0, t: 10; new hardware: g0, t: 5; base hardware: g1, t: 10; new hardware: g1, t: 11"
        self.says(opening(SPEED, rows, hardware=TWO_GPUS), "0.91x the speed of base on G1", "| 2.00x / ✗ 0.91x |")

    def test_a_check_that_holds_is_a_sentence(self):
        text = opening("{quality: err, limit: 0}", quality="new hardware: g0, err: 0", hardware=TWO_GPUS)
        self.says(text, "err: 0, as required; not checked on G1.")

    def test_a_figure_that_no_rule_judges_is_in_brackets(self):
        text = opening("{quality: q, variants: [new]}", quality="base q: 0.9; new q: 0.9; other q: 0.512",
                       variants=f"{BASE}, {NEW}, other: {{role: candidate}}")
        self.says(text, "| other | (0.512) |")

    def test_a_size_column_has_one_unit(self):
        text = opening(SPEED, "base t: 10, size: 1000; new t: 5, size: 800; base job: 2, t: 10; other job: 2, t: 5, size: 700",
                       variants=f"{BASE}, {NEW}, other: {{role: candidate}}")
        self.says(text, "| 800 |", "| 700 |")

    def test_a_mean_shows_each_workload(self):
        rows = "base workload: a, q: 0.80; new workload: a, q: 0.76; base workload: b, q: 0.40; new workload: b, q: 0.41"
        self.says(opening("{quality: q, cells: mean}", quality=rows, workloads="a: {}, b: {}"),
                  "| a | 0.80 | 0.76 | −0.04 (95.0%) |", "| b | 0.40 | 0.41 | +0.01 (102.5%) |")

    def test_a_mean_has_digits_of_its_own(self):
        rows = "base workload: a, q: 0; new workload: a, q: 0; base workload: b, q: 0.394; new workload: b, q: 0.394"
        opening("{quality: q, cells: mean}", quality=rows, workloads="a: {}, b: {}")
        self.says(run("check"), "0.197 → 0.197")

    def test_an_override_reads_as_one(self):
        variants = f"{BASE}, new: {{role: candidate, decision: ship, override: A customer asked}}"
        self.says(opening(SPEED, "base t: 10; new t: 9.9", variants=variants),
                  "**Ship new, by exception:** A customer asked.\n\n- **Too small a gain:** t improves 1.01x")

    def test_a_threshold_is_told_once(self):
        text = opening("{quality: q, tolerance: 5%, reason: Agreed}", quality="base q: 0.90; new q: 0.87")
        self.assertEqual((text.count("5%"), text.count("Agreed")), (1, 1), text)

    def test_a_pass_that_a_doubt_gives_is_told_once(self):
        text = reasons(opening("{speedup: t, min: 0.8x, reason: Agreed}", "base t: 9.2, size: 100; new t: 10, size: 50"))
        self.says(text, "**Ship new.**", "Agreed")
        self.assertEqual(text.count("0.92x"), 1, text)

    def test_what_is_open_for_several_is_told_once(self):
        variants = f"{BASE}, new: {{role: candidate, decision: ship, override: Asked}}, other: {{role: candidate, decision: ship, override: Asked}}"
        text = opening(f"{SPEED}, {QUALITY}", "base failed: too big; new t: 5; other t: 4", "base q: 0.9; new q: 0.9; other q: 0.5", variants=variants)
        self.assertEqual((text.count("too big"), text.count("waive speedup")), (1, 1), text)

    def test_a_figure_of_no_workload_stands_apart_from_those_of_one(self):
        rows = "base workload: a, t: 10; new workload: a, t: 5; base t: 30; new t: 20"
        self.says(opening(SPEED, rows, workloads="a: {}"), "| a | 5 | 2.00x |", "| overall | 20 | 1.50x |")
        rows = "base workload: a, t: 10; new workload: a, t: 5; base workload: b, t: 30; new workload: b, t: 20"
        self.says(opening(f"{SPEED}, {QUALITY}", rows, "base q: 0.9; new q: 0.91", workloads="a: {}, b: {}"), "| overall | | | 0.91 |")

    def test_advice_is_given_only_where_it_can_help(self):
        close, level = "base t: [11, 11, 11, 11, 11, 11]; new t: [8, 9, 9.2, 9.4, 10.1, 11]", "[8, 9, 9.99, 10.03, 11, 12]"
        opening(f"{SPEED}, {QUALITY}", close, "base q: 0.9; new q: 0.9")
        self.assertRegex(run("check"), r"take about \d+ samples")
        for speed, own in (close, 0.5), (f"base t: [11, 11, 11, 11, 11, 11]; new t: {level}", 0.9):
            opening(f"{SPEED}, {QUALITY}", speed, f"base q: 0.9; new q: {own}")
            self.says(run("check"), "too close to tell")
            self.assertNotIn("samples", run("check"))

    def test_a_limit_is_advised_only_where_it_would_let_the_candidate_pass(self):
        for speed, is_advised in (FAST, True), ("base t: 10; new t: 11", False):
            opening(f"{SPEED}, {{quality: err}}", speed, "base err: 0.001; new err: 0.02")
            Path("r.yaml").write_text(Path("r.yaml").read_text().replace("err:", "kl:").replace(": err", ": kl"))
            self.assertEqual("give the rule a limit" in run("check"), is_advised)

    def test_a_loss_is_never_called_a_gain(self):
        opening("{speedup: t, min: 0.8x}", "base t: 9.2; new t: 10")
        self.assertNotRegex(run("render") + run("check"), r"(gains|improves) 0\.9")

    def test_many_variants_keep_their_own_notes(self):
        variants = ", ".join(f"v{i}: {{role: reference, note: Note {i % 20}}}" for i in range(40))
        opening(SPEED, FAST, variants=f"{BASE}, {NEW}, {variants}")
        self.says(run("render"), *(f"- v{i} and v{i + 20}: Note {i}." for i in range(20)))

    def test_a_gain_is_never_called_a_loss(self):
        self.says(opening("{quality: q, limit: 0.95}", quality="base q: 0.9; new q: 0.92"), "**Not good enough:** q rises")

    def test_the_new_keys_show(self):
        opening(SPEED, FAST, hardware="g0: {device: G0, label: The lab's}", more="source: {url: 'https://example.org/a_b'}",
                variants=f"{BASE}, new: {{role: candidate, recipe: {{kv_cache: {{format: int8}}}}}}")
        self.says(run("render"), "| The lab's |", "The lab's: G0.", "<https://example.org/a_b>", "KV cache: INT8")

    def test_a_measured_study_says_how_to_reproduce_it(self):
        opening(SPEED, FAST, more="measure: {command: sh bench.sh, output: t.csv, metrics: {t: {match: '(.+)'}}}")
        self.says(run("render"), "`studygate measure`", "`sh bench.sh`")

    def test_a_template_without_the_decision_hides_no_exception(self):
        opening(SPEED, FAST, waive=["quality", "determinism"])
        for template in "{{> comparison}}", "{{> decision}}\n{{> comparison}}":
            Path("own.md").write_text(template)
            self.assertEqual(run("render", "--template", "own.md").count("rule is waived"), 2, template)


unittest.main()
