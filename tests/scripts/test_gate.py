#!/usr/bin/python3
"""No wrong ship, and no silent one: each rule of docs/rules.md on the two sides of its edge."""
import unittest

from gate_support import BASE, BUILDS, FAST, NEW, QUALITY, SPEED, TWO_GPUS, Case, judge


class Corrections(Case):
    def test_a_bound_keeps_its_direction(self):
        for speed, verdict in [
                ("base t: 10; new t: '>8'", "inconclusive"), ("base t: 10; new t: <8", "ship"),
                ("base t: 11; new t: '>10'", "no-ship"), ("base t: 11; new t: '>=10'", "inconclusive"),
                ("base t: <10; new t: 8", "inconclusive"), ("base t: '>10'; new t: 8", "ship"),
                ("base t: <8; new t: 8", "no-ship"), ("new t: <1.5x", "inconclusive"), ("new t: '>1.5x'", "ship"),
                ("new t: <30% less", "inconclusive"), ("new t: '>30% less'", "ship")]:
            with self.subTest(speed):
                self.expect(judge(SPEED, speed), verdict)
        self.expect(judge("{speedup: rate}", "base rate: 10; new rate: <20"), "inconclusive")
        self.expect(judge("{speedup: rate}", "base rate: '>10'; new rate: 20"), "inconclusive")
        for value, verdict in [("'>0'", "no-ship"), ("'>=0'", "inconclusive"), ("<=0", "ship")]:
            self.expect(judge("{quality: err, limit: 0}", quality=f"new err: {value}"), verdict)
        self.expect(judge(QUALITY, quality="base q: 0.9; new q: <0.95"), "inconclusive")
        self.expect(judge(QUALITY, quality="base q: 0.9; new q: <0.891"), "no-ship")
        self.expect(judge(QUALITY, quality="base q: '>0.9'; new q: 0.9"), "ship")
        self.expect(judge(BUILDS, quality="new build: 1, q: <0.9; new build: 2, q: <0.9"), "inconclusive")

    def test_a_bound_keeps_its_direction_through_the_baseline(self):
        variants = f"{BASE}, mid: {{role: candidate}}, new: {{role: candidate, against: mid}}"
        self.expect(judge(SPEED, "mid t: '>1.2x'; new t: 2x over base", variants=variants), "inconclusive")
        self.expect(judge(SPEED, "mid t: 1.2x; new t: '>2x over base'", variants=variants), "ship")

    def test_a_median_hides_nothing(self):
        mostly = [1] * 19 + [0]
        self.expect(judge(QUALITY, quality=f"base q: 1; new q: {mostly}"), "inconclusive", "median-hides")
        self.expect(judge(QUALITY, quality=f"base q: {mostly}; new q: {mostly}"), "ship")
        self.expect(judge(f"{SPEED}, {QUALITY}", "new t: 0.5x", f"base q: 1; new q: {mostly}"), "no-ship")
        files = {f"r{i}.json": mostly for i in range(6)}
        self.expect(judge(QUALITY, quality="base q: 1; new q: {file: 'r?.json', pointer: /*}", files=files),
                    "inconclusive", "median-hides")

    def test_a_failed_check_never_passes(self):
        self.expect(judge("{quality: q, limit: fail}", quality="new q: fail"), "no-ship")
        self.expect(judge(BUILDS, quality="new build: 1, q: fail; new build: 2, q: fail"), "no-ship")
        self.expect(judge(SPEED, FAST, "base q: pass; new q: [pass, pass, fail]"), "no-ship")
        self.expect(judge(SPEED, FAST, "base q: fail; new q: fail"), "ship", "unjudged")

    def test_a_policys_limit_binds(self):
        policy = "metrics: {ERR: {limit: 0.01}}"
        for value, verdict in [("0.01", "ship"), ("0.011", "no-ship"), ("[0, 0, 0.02]", "no-ship"),
                               ("0.009 +- 0.002", "inconclusive")]:
            self.expect(judge(SPEED, FAST, f"base err: 0.01; new err: {value}", policy=policy), verdict)
        self.expect(judge("{quality: err, limit: 1}", quality="new err: 0.5", policy=policy), "inconclusive", "policy-override")
        self.expect(judge(SPEED, FAST, policy="metrics: {t: {limit: 4 ms}}"), "no-ship")
        self.expect(judge(SPEED, FAST, policy="metrics: {t: {limit: 4 MB}}"), "inconclusive")
        for speed, verdict in [("base t: 10; new t: 2x", "no-ship"), ("base t: 10; new t: 2.5x", "ship"),
                               ("new t: 2.5x", "inconclusive"), ("new t: 2x; new t: 4", "ship")]:
            self.expect(judge(SPEED, speed, policy="metrics: {t: {limit: 4}}"), verdict)

    def test_a_gain_meets_a_limit_through_every_build_that_it_is_over(self):
        speed = "base build: 1, t: 8; base build: 2, t: 12; new t: 2x"
        for limit, key, words in [(5, "gaps", "t may be beyond"), (3, "failures", "t is 2x, beyond")]:
            result = judge(SPEED, speed, policy=f"metrics: {{t: {{limit: {limit}}}}}")
            self.assertEqual([sentence[:len(words)] for sentence in result.last[key]], [words])

    def test_a_failure_that_the_baseline_shares_is_a_gap_in_any_order(self):
        failed = "base hardware: {0}, failed: crash; new hardware: {0}, failed: crash".format
        result = judge(SPEED, failed("g1"), failed("g0"), hardware=TWO_GPUS)
        self.assertEqual((result.verdict, result.last["failures"]), ("inconclusive", []))

    def test_a_rules_against_must_ship(self):
        variants = f"{BASE}, a: {{role: candidate}}, b: {{role: candidate}}, {NEW}"
        rules = ("{quality: q, variants: [a], against: b}, {quality: q, variants: [b], against: a}, "
                 "{quality: q, variants: [new], against: %s}")
        for against, verdict in [("a", "inconclusive"), ("base", "ship")]:
            result = judge(rules % against, quality="base q: 0.9; a q: 0.9; b q: 0.5; new q: 0.9", variants=variants)
            self.assertEqual([c["verdict"] for c in result.candidates], ["inconclusive", "no-ship", verdict])

    def test_a_candidates_own_against_must_ship_even_in_a_circle(self):
        rules = "{quality: q, variants: [a], against: new}, {quality: q, variants: [new]}"
        self.expect(judge(rules, quality="a q: 0.5; new q: 0.9",
                          variants=f"{BASE}, a: {{role: candidate}}, new: {{role: candidate, against: a}}"), "inconclusive", "other-baseline")

    def test_a_long_chain_of_rules(self):
        variants = BASE + "".join(f", v{i}: {{role: candidate}}" for i in range(1500))
        rules = ", ".join(f"{{speedup: t, variants: [v{i}], against: v{i + 1}, min: 1x}}" for i in range(1499))
        result = judge(rules, "; ".join(f"v{i} t: 1" for i in range(1500)), variants=variants)
        self.assertEqual({c["verdict"] for c in result.candidates}, {"inconclusive"})

    def test_a_required_device_needs_a_result(self):
        policy = "require: {devices: [g1]}"
        self.expect(judge(SPEED, FAST, hardware=TWO_GPUS, policy=policy), "inconclusive")
        both = "new hardware: g0, t: 2x; new hardware: g1, t: 2x"
        self.expect(judge(SPEED, both, hardware=TWO_GPUS, policy=policy), "ship")

    def test_samples_of_builds_spread_between_their_extremes(self):
        wide = "builds: 6, q: [0.9, 0.9, 0.9, 0.9, 0.9, 0.99]"
        self.assertAlmostEqual(self.expect(judge(BUILDS, quality=f"new {wide}"), "no-ship").cell["value"], 0.09)
        self.expect(judge(BUILDS, quality=f"base {wide}; new {wide}"), "ship")
        self.expect(judge(BUILDS, quality=f"base {wide}; new build: 1, q: 0.9; new build: 2, q: 0.95"), "no-ship")

    def test_one_file_is_not_two_runs(self):
        files = {"a.json": {"x": 0.9, "y": 0.9}}
        quality = "base q: {file: a.json, pointer: /x}; new q: {file: ./a.json, pointer: %s}"
        self.expect(judge(QUALITY, quality=quality % "/x", files=files), "inconclusive", "same-evidence")
        self.expect(judge(QUALITY, quality=quality % "/y", files=files), "ship")

    def test_any_cell_shares_one_chance(self):
        def run(samples, cells):
            speed = "; ".join(f"base workload: w{i}, t: {list(range(200, 200 + samples))}; "
                              f"new workload: w{i}, t: {list(range(100, 100 + samples))}" for i in range(cells))
            return judge("{speedup: t, cells: any}", speed, workloads=", ".join(f"w{i}: {{}}" for i in range(cells)))
        self.expect(run(6, 1), "ship")
        self.expect(run(6, 2), "inconclusive")
        self.expect(run(9, 20), "inconclusive")
        self.expect(run(10, 20), "ship")

    def test_any_cell_goes_by_the_shorter_list_and_widens_a_lone_one(self):
        def run(base, new):
            return judge("{speedup: t, cells: any}", f"base workload: a, t: {base}; new workload: a, t: {new}; "
                         "base workload: b, t: 1", workloads="a: {}, b: {}")
        self.expect(run([20] * 30, [10] * 7), "ship")
        self.expect(run([20] * 30, [10] * 6), "inconclusive")
        self.expect(run([20] * 6, [10] * 30), "inconclusive")
        # The usual interval of 9 samples drops the slowest. At half that chance it must keep it.
        self.expect(judge(SPEED, f"base t: 20; new t: {[10] * 8 + [19]}"), "ship")
        self.expect(run(20, [10] * 8 + [19]), "inconclusive")


class NothingShipsSilently(Case):
    def test_partial(self):
        loads, timed = "a: {}, b: {}, set: {}", "new workload: a, t: 2x; new workload: b, t: 2x"
        for place, codes in [("workload: a,", ["partial"]), ("", []), ("workload: set,", [])]:
            self.expect(judge(f"{SPEED}, {QUALITY}", timed, f"base {place} q: 1; new {place} q: 1",
                              workloads=loads if "set" in place else "a: {}, b: {}"), "ship", *codes)
        self.expect(judge(SPEED, "new t: 2x", hardware=TWO_GPUS), "ship", "partial")
        self.expect(judge(SPEED, "new t: 0.5x", hardware=TWO_GPUS), "no-ship")
        self.expect(judge(BUILDS, quality="new builds: 2, digest: abc, q: 0.9..0.901"), "ship")
        self.expect(judge("{determinism: digest}", quality="new builds: 2, digest: abc"), "ship", "partial")

    def test_partial_names_what_one_rule_of_two_left_out(self):
        quality = ("base hardware: g0, q: 1, pct: 90; new hardware: g0, q: 1, pct: 90; "
                   "base hardware: g1, q: 1; new hardware: g1, q: 1")
        result = judge(f"{QUALITY}, {{quality: pct}}", quality=quality, hardware=TWO_GPUS, policy="coverage: {quality: one}")
        self.assertIn("pct was not checked on G1", self.expect(result, "ship", "partial").said)
        self.assertIn("names no device for t", judge(SPEED, "new t: 2x", hardware=TWO_GPUS).said)

    def test_one_file_for_two_devices_is_partial(self):
        quality = "; ".join(f"base hardware: {gpu}, q: 0.9; new hardware: {gpu}, q: {{file: a.json, pointer: /0}}"
                            for gpu in ("g0", "g1"))
        self.expect(judge(QUALITY, quality=quality, hardware=TWO_GPUS, files={"a.json": [0.9]}), "ship", "partial")

    def test_unjudged(self):
        for quality, codes in [("base q: 0.9; new q: 0.891", []), ("base q: 0.9; new q: 0.89", ["unjudged"]),
                               ("new q: 0.9", ["unjudged"]), ("base q: 0.9", []),
                               ("new build: 1, digest: a; new build: 2, digest: b", ["unjudged"])]:
            self.expect(judge(SPEED, FAST, quality), "ship", *codes)
        self.expect(judge(SPEED, FAST, "base q: 0.9; new q: 0.89", policy="thresholds: {tolerance: 2%}"), "ship")
        self.expect(judge(SPEED, "base t: 10, size: 100; new t: 5, size: 101"), "ship")
        self.expect(judge(SPEED, "base t: 10, size: 100; new t: 5, size: 102"), "ship", "unjudged")
        self.expect(judge(BUILDS, quality="base q: 0.9; new build: 1, q: 0.5; new build: 2, q: 0.5"), "inconclusive", "unjudged")

    def test_unjudged_tells_the_gravest_loss(self):
        for worse, alone in ("ab", "ba"):
            quality = f"base workload: {worse}, q: 0.9; new workload: {worse}, q: 0.5; new workload: {alone}, q: 0.9"
            result = judge(SPEED, "new workload: a, t: 2x; new workload: b, t: 2x", quality, workloads="a: {}, b: {}")
            self.assertIn(f"q falls from 0.9 to 0.5 for {worse}", result.said)
        self.assertIn("q cannot be compared with base, and", judge(SPEED, FAST, "new q: 0.9").said)

    def test_implausible(self):
        self.expect(judge(SPEED, "new t: 50x"), "ship")
        self.expect(judge(SPEED, "new t: 51x"), "inconclusive", "implausible")
        self.expect(judge(QUALITY, quality="base q: 0.4; new q: 0.8"), "ship")
        self.expect(judge(QUALITY, quality="base q: 0.4; new q: 0.81"), "inconclusive", "implausible")
        self.expect(judge("{quality: pct}", quality="base pct: 0.9; new pct: 0.9"), "inconclusive", "implausible")
        self.expect(judge("{quality: pct}", quality="base pct: 0.9%; new pct: 0.9%"), "ship")
        self.expect(judge("{quality: ppl}", quality="base ppl: 5; new ppl: 8", metrics="ppl: {better: higher}"),
                    "inconclusive", "implausible")

    def test_a_threshold_in_another_scale(self):
        policy = "thresholds: {tolerance: 1}"
        self.expect(judge(QUALITY, quality="base q: 0.96; new q: 0.6", policy=policy), "inconclusive", "implausible")
        self.expect(judge(QUALITY, quality="base q: 0.96; new q: 0.96", policy=policy), "ship")
        self.expect(judge("{quality: pct, limit: 0.9}", quality="new pct: 45"), "inconclusive", "implausible")
        self.expect(judge("{quality: pct, limit: 40}", quality="new pct: 45"), "ship")

    def test_an_unsynchronized_clock(self):
        method = "timer: %s, includes: all, synchronized: false, interleaved: true"
        self.expect(judge(SPEED, FAST, method=method % "clock"), "inconclusive", "unsynchronized")
        self.expect(judge(SPEED, FAST, method=method % "CUDA events"), "ship")
        self.expect(judge(SPEED, FAST, method=method % "cudaEventRecord"), "ship")
        for timer in ("a clock that prevents drift", "host clock and no CUDA events"):
            self.expect(judge(SPEED, FAST, method=method % timer), "inconclusive", "unsynchronized")
        self.expect(judge(SPEED, FAST, method=method % "clock", hardware="g0: {device: Grace CPU + H100}"),
                    "inconclusive", "unsynchronized")
        self.expect(judge(SPEED, FAST, method=method % "clock", hardware="g0: {device: AMD EPYC}"), "ship")
        self.expect(judge(SPEED, "new t: 0.5x", method=method % "clock"), "no-ship")
        self.expect(judge("{speedup: size}", "new size: 2x", method=""), "ship")

    def test_a_policy_can_raise_an_exception(self):
        self.assertEqual(judge(SPEED, "new t: 2x", hardware=TWO_GPUS, policy="severity: {partial: error}").exit, 1)


class RowsOfMeasure(Case):
    HARDWARE = "g0: {device: G0, software: {A: 2, B: 1}}"

    def test_other_software_is_set_aside_until_it_is_retired(self):
        fresh = "base job: 2, software: 'B 1, A 2', t: 10; new job: 2, software: 'A 2, B 1', t: 5"
        old = "new job: 1, software: 'A 1, B 1', %s t: 20"
        self.expect(judge(SPEED, fresh, hardware=self.HARDWARE), "ship")
        self.expect(judge(SPEED, f"{fresh}; {old % ''}", hardware=self.HARDWARE), "inconclusive", "outdated")
        self.expect(judge(SPEED, f"{fresh}; {old % 'retired: replaced,'}", hardware=self.HARDWARE), "ship", "retired")

    def test_a_floor_that_is_set_aside_leaves_no_bound(self):
        quality = "base q: 0.9; new q: 0.9; old software: 'A 1', q: 0.8"
        for role, verdict in [("floor", "inconclusive"), ("reference", "ship")]:
            result = judge(QUALITY, quality=quality, hardware=self.HARDWARE, variants=f"{BASE}, old: {{role: {role}}}, {NEW}")
            self.assertEqual(result.verdict, verdict)

    def test_optional_builds_may_be_missing_but_not_set_aside(self):
        one, options = "new build: 1, q: 0.9", dict(hardware=self.HARDWARE, policy="coverage: {determinism: optional}")
        for second, verdict in [("", "ship"), ("new build: 2, software: 'A 1', q: 0.9", "inconclusive")]:
            self.assertEqual(judge(f"{SPEED}, {BUILDS}", FAST, f"{one}; {second}", **options).verdict, verdict)

    def test_a_retired_failure_is_told(self):
        result = self.expect(judge(SPEED, f"{FAST}; new job: 0, retired: replaced, failed: crashed"), "ship", "retired")
        self.assertIn("1 of their runs failed", result.said)

    def test_a_metric_keeps_its_id(self):
        self.expect(judge("{quality: retired}", quality="base retired: 5; new retired: 9",
                          metrics="retired: {better: lower}"), "no-ship")

    def test_paired_rounds(self):
        base, new = [12, 24, 36, 48, 60, 72.6], [10, 20, 30, 40, 50, 60]
        result = self.expect(judge(SPEED, f"base paired: true, t: {base}; new paired: true, t: {new}"), "ship")
        self.assertEqual([round(result.cell[end], 6) for end in ("low", "high")], [1.2, 1.21])
        self.expect(judge(SPEED, f"base paired: true, t: {base}; new t: {new}"), "inconclusive")


if __name__ == "__main__":
    unittest.main()
