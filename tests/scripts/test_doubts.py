#!/usr/bin/python3
"""Each doubt on the two sides of its edge, and how one is accepted."""
import subprocess
import unittest

from gate_support import BASE, FAST, NEW, QUALITY, SPEED, TWO_GPUS, Case, judge

KL = "kl: {better: lower, ideal: 0}"
COLLAPSE = "base q: 0.9; new q: 0.1"
PAIR = "base q: {file: a.json, pointer: /*, as: examples}; new q: {file: b.json, pointer: /*, as: examples}"
OVER = f"{BASE}, mid: {{role: %s}}, new: {{role: candidate, against: mid}}"


def on_two_gpus(metric, base, first, second):
    return "; ".join(f"base hardware: {gpu}, {metric}: {base}; new hardware: {gpu}, {metric}: {value}"
                     for gpu, value in (("g0", first), ("g1", second)))


def answers(lost, gained, both, neither=0):
    return {"a.json": [1] * lost + [0] * gained + [1] * both + [0] * neither,
            "b.json": [0] * lost + [1] * gained + [1] * both + [0] * neither}


class Doubts(Case):
    def doubts(self, result, *keys):
        self.assertEqual((result.verdict, result.open), ("inconclusive" if keys else "ship", sorted(keys)), result.said)
        return result


class Triggers(Doubts):
    def test_unjudged(self):
        self.doubts(judge(SPEED, FAST, "base q: 0.9; new q: 0.81"))
        self.assertIn("q falls from 0.9 to 0.8", self.doubts(judge(SPEED, FAST, "base q: 0.9; new q: 0.8"), "unjudged/q").said)
        self.doubts(judge(SPEED, "base t: 10, size: 100; new t: 5, size: 110"))
        self.doubts(judge(SPEED, "base t: 10, size: 100; new t: 5, size: 111"), "unjudged/size")
        self.doubts(judge(SPEED, "base t: 10, rate: 100; new t: 5, rate: 89"), "unjudged/rate")
        self.doubts(judge(SPEED, FAST, "base q: 9/10; new q: 7/10"))
        self.doubts(judge(SPEED, FAST, "base q: 900/1000; new q: 700/1000"), "unjudged/q")
        self.doubts(judge(SPEED, FAST, "base q: [1, 1, 1]; new q: [1, 1, 0]"), "unjudged/q")
        self.doubts(judge(SPEED, FAST + "; base job: 1, rate: 100; new job: 2, rate: 30"), "unjudged/rate")
        self.doubts(judge(SPEED, FAST, "base q: 0.9; new hardware: g1, q: 0.1", hardware=TWO_GPUS), "unjudged/q")
        self.doubts(judge(SPEED, FAST, "new q: fail"), "unjudged/q")
        self.doubts(judge(SPEED, FAST, "base q: fail; new q: fail"))

    def test_a_row_without_hardware_stands_beside_any(self):
        self.doubts(judge(SPEED, FAST, "base hardware: g0, q: 0.9; new q: 0.1", hardware=TWO_GPUS), "unjudged/q")
        self.doubts(judge(SPEED, FAST, "base hardware: g0, q: 0.9; base hardware: g1, q: 0.5; new q: 0.5", hardware=TWO_GPUS))

    def test_a_rule_against_another_variant_takes_the_baselines_place(self):
        rules = "{speedup: t, hardware: [g0]}, {speedup: t, hardware: [g1], against: mid}"
        for second, keys in [(20, ["unjudged/t"]), (9, [])]:
            self.doubts(judge(rules, on_two_gpus("t", 10, 5, second) + "; mid hardware: g1, t: 40", hardware=TWO_GPUS,
                              variants=f"{BASE}, mid: {{role: floor}}, {NEW}"), *keys)

    def test_a_distance_is_exempt_beside_a_graded_rule(self):
        quality = "base q: 0.9, err: 0, kl: 0.001; new q: 0.9, err: 0, kl: 0.04"
        self.doubts(judge(QUALITY, quality=quality, metrics=KL))
        self.doubts(judge("{quality: err, limit: 0}", quality=quality, metrics=KL), "unjudged/kl")
        self.doubts(judge(QUALITY, quality=quality.replace("q: 0.9", "q: pass"), metrics=KL), "unjudged/kl")
        self.doubts(judge(QUALITY, quality=quality.replace("kl", "word_error_rate"),
                          metrics=KL.replace("kl", "word_error_rate")), "unjudged/word_error_rate")

    def test_a_loss_through_a_chain_of_gains(self):
        rules = "{speedup: t, variants: [mid]}, {speedup: t, variants: [new], min: 0.5x, reason: smaller}"
        for gain, keys in [(0.8, []), (0.7, ["unjudged/t"])]:
            self.doubts(judge(rules, f"mid t: 1.2x; new t: {gain}x over mid, size: 2x over mid", variants=OVER % "candidate"), *keys)

    def test_other_baseline(self):
        self.doubts(judge(SPEED, "base t: 10; mid t: 8; new t: 7", variants=OVER % "candidate"))
        self.doubts(judge(SPEED, "base t: 10; mid t: 10; new t: 7", variants=OVER % "candidate"), "other-baseline")
        self.doubts(judge(SPEED, "base t: 10; mid t: 10; new t: 7",
                          variants=OVER % "candidate, decision: ship, override: needed"), "other-baseline")
        self.doubts(judge(SPEED, "base t: 10; mid t: 20; new t: 7", variants=OVER % "reference"))
        self.doubts(judge(SPEED, "base t: 10; mid t: 20; new t: 10", variants=OVER % "reference"), "other-baseline/t")
        speed = on_two_gpus("t", 10, 5, 5) + "; mid hardware: g0, t: 7; mid hardware: g1, t: 7"
        self.doubts(judge(SPEED, speed, hardware=TWO_GPUS, variants=OVER % "candidate, hardware: [g0]"), "other-baseline")

    def test_a_circle(self):
        rules = "{quality: q, variants: [a], against: new}, {quality: q, variants: [new], against: a}"
        result = judge(rules, quality="base q: 0.9; a q: 0.9; new q: 0.9", variants=f"{BASE}, a: {{role: candidate}}, {NEW}")
        self.assertEqual([[doubt["key"] for doubt in candidate["doubts"]] for candidate in result.candidates],
                         [["other-baseline"]] * 2)

    def test_own_thresholds(self):
        self.doubts(judge("{speedup: t, min: 1.04x}", FAST))
        self.doubts(judge("{speedup: t, min: 1.04x}", "new t: 1.09x"), "relaxed/t")
        self.assertEqual(self.doubts(judge("{speedup: t, min: 1.04x, reason: small}", "new t: 1.09x")).accepted, {"relaxed/t": "small"})
        self.doubts(judge("{quality: q, limit: 0.5}", quality="base q: 0.9; new q: 0.6"), "loose-limit/q")
        self.doubts(judge("{quality: q, limit: 0.5}", quality="base q: 0.9; new q: 0.9"))
        self.doubts(judge("{quality: q, limit: 0.5}", quality="new q: 0.6"))
        self.doubts(judge("{quality: q, limit: 0.5}", quality="base q: 0.9; new q: 0.6", policy="thresholds: {tolerance: 50%}"))
        distance = {"quality": "base kl: 0.001; new kl: 0.04", "metrics": KL}
        self.doubts(judge("{quality: kl, limit: 0.05}", **distance))
        self.doubts(judge("{quality: kl, tolerance: 50x}", **distance), "relaxed/kl")
        self.doubts(judge("{quality: kl, limit: 0.05}", policy="metrics: {kl: {limit: 0.01}}", **distance), "relaxed/kl")

    def test_a_limit_beside_a_floor_of_another_total(self):
        self.doubts(judge("{quality: q, limit: 0.5}", quality="base q: 900/1000; new q: 300/500"), "loose-limit/q")
        self.doubts(judge("{quality: q, limit: 0.5}", quality="base q: 900/1000; new q: 450/500"))

    def test_own_thresholds_that_let_builds_differ(self):
        for own, second, keys in [("tolerance: 0.2", 0.97, ["relaxed/q"]), ("limit: 0.2", 0.97, ["loose-limit/q"]),
                                  ("tolerance: 0.2", 0.805, []), ("tolerance: 0.2, reason: noisy", 0.97, [])]:
            self.doubts(judge(f"{{quality: q, {own}}}, {{determinism: q}}",
                              quality=f"base q: 0.8; new build: 1, q: 0.8; new build: 2, q: {second}"), *keys)

    def test_unlike_totals_hide_no_loss(self):
        for own, is_worse in ("30000/50000", True), ("45000/50000", False):
            self.doubts(judge(QUALITY, quality=f"base build: 1, q: 90000/100000; base build: 2, q: 30000/50000; new q: {own}"),
                        *["wide-floor/q"] * is_worse)
            first = f"base hardware: g0, q: 90000/100000; new hardware: g0, q: 90000/100000; new hardware: g1, q: {own}"
            self.doubts(judge(QUALITY, quality=first, hardware=TWO_GPUS, policy="coverage: {quality: one}"), *["partial/q"] * is_worse)
            self.doubts(judge(QUALITY, quality=first + "; base hardware: g1, q: 90000/100000",
                              hardware="g0: {device: G0}, g1: {device: G1, gate: false}"), *["hidden-failure/q"] * is_worse)

    def test_optional_coverage_excuses_no_builds_that_differ(self):
        for metric, first, second, verdict in [("kl", 0, 5, "inconclusive"), ("kl", 0, 0, "ship"),
                                               ("err", "0/100", "40/50", "inconclusive"), ("err", "0/100", "0/50", "ship")]:
            self.assertEqual(judge(f"{SPEED}, {{determinism: {metric}}}", FAST, f"new build: 1, {metric}: {first}; new build: 2, {metric}: {second}",
                                   metrics=KL, policy="coverage: {determinism: optional}").verdict, verdict)

    def test_a_broken_floor_without_a_baseline(self):
        self.doubts(judge(QUALITY, quality="mid q: 0; new q: 0", variants=f"{BASE}, mid: {{role: floor}}, {NEW}"), "broken-baseline/q")

    def test_hidden_failure(self):
        ways = [{"hardware": "g0: {device: G0}, g1: {device: G1, gate: false%s}"},
                {"variants": f"{BASE}, new: {{role: candidate, hardware: [g0]%s}}"},
                {"rules": "{speedup: t, hardware: [g0]%s}"}, {"rules": "{speedup: t, cells: any%s}"}]
        for way in ways:
            (key, text), = way.items()
            for second, why, keys in [(30, "", ["hidden-failure/t"]), (5, "", []),
                                      (30, ", reason: why" if key == "rules" else ", note: why", [])]:
                record = {"rules": SPEED, "hardware": TWO_GPUS, key: text % why}
                self.doubts(judge(speed=on_two_gpus("t", 10, 5, second), **record), *keys)
        self.doubts(judge("{speedup: t, hardware: [g0], min: 2x}, {speedup: t, hardware: [g1]}",
                          on_two_gpus("t", 10, 4, 8), hardware=TWO_GPUS))

    def test_averaged(self):
        for value, keys in [(4.6, []), (4.4, ["averaged/pct"])]:
            quality = f"base workload: a, pct: 90; new workload: a, pct: 90; base workload: b, pct: 5; new workload: b, pct: {value}"
            self.doubts(judge("{quality: pct, cells: mean}", quality=quality, workloads="a: {}, b: {}"), *keys)

    def test_coverage_excuses_no_loss_in_a_part_of_a_mean(self):
        for value, verdict in [(0.9, "ship"), (0.85, "inconclusive")]:
            quality = "; ".join(f"base hardware: {gpu}, workload: {load}, q: 0.9; new hardware: {gpu}, workload: {load}, q: {own}"
                                for gpu, load, own in (("g0", "a", 0.9), ("g0", "b", 0.9), ("g1", "a", value)))
            self.assertEqual(judge("{quality: q, cells: mean}", quality=quality, workloads="a: {}, b: {}", hardware=TWO_GPUS,
                                   policy="coverage: {quality: one}").verdict, verdict)

    def test_no_gain(self):
        rule = "{speedup: t, min: 0.9x, reason: smaller}"
        self.doubts(judge(rule, "new t: 1x, size: 1.029x"), "no-gain")
        self.doubts(judge(rule, "new t: 1.02..1.05x"), "no-gain")
        self.doubts(judge(rule, "new t: 1x, size: 1.03x"))
        self.doubts(judge(rule, "new t: 1x", waive=["speedup", "quality", "determinism"]))

    def test_faster_alternative(self):
        def beside(role, second, rules=SPEED):
            speed = on_two_gpus("t", 10, 5, 5) + f"; new size: 2x; alt hardware: g0, t: 4; alt hardware: g1, t: {second}"
            return judge(rules, speed, hardware=TWO_GPUS, variants=f"{BASE}, alt: {{role: {role}}}, {NEW}")
        self.doubts(beside("floor", 4), "faster-alternative")
        for result in beside("floor", 5), beside("reference", 4), beside("floor", 4, SPEED + ", {speedup: size}"):
            self.assertIn("faster-alternative", self.doubts(result).codes)

    def test_wide_floor(self):
        for floors, value, keys in [("base build: 1, q: 0.9; base build: 2, q: 0.6", 0.61, ["wide-floor/q"]),
                                    ("base build: 1, q: 0.9; base build: 2, q: 0.6", 0.9, []),
                                    ("base build: 1, q: 0.9; base build: 2, q: 0.895", 0.89, []),
                                    ("base q: 0.6..0.9", 0.61, ["wide-floor/q"])]:
            self.doubts(judge(QUALITY, quality=f"{floors}; new q: {value}"), *keys)

    def test_slips_under_a_limit(self):
        self.doubts(judge("{quality: err, limit: 2}", quality="new err: 90/96"), "implausible/err")
        self.doubts(judge("{quality: err, limit: 0.03}", quality="new err: 2/96"))
        self.doubts(judge(SPEED, FAST, "new kl: 0.9", metrics="kl: {better: higher}", policy="metrics: {kl: {limit: 0.01}}"),
                    "implausible/kl")

    def test_thin_margin(self):
        for speed, keys in [("base t: 113.2; new t: 100", ["thin-margin/t"]), ("base t: 113.3; new t: 100", []),
                            ("new t: 1.11x", ["thin-margin/t"]), ("base t: [111]; new t: [100]", ["thin-margin/t"]),
                            ("base t: 111..112; new t: 100", [])]:
            self.doubts(judge(SPEED, speed), *keys)
        self.doubts(judge("{speedup: size}", "new size: 1.11x"))
        self.doubts(judge(SPEED, on_two_gpus("t", 111, 100, 90), hardware=TWO_GPUS))

    def test_few_samples_and_stalls(self):
        for base, new, keys in [([10, 10.6], [8.6, 9.08], ["few-samples/t"]), ([10, 10.1], [5, 5.1], []),
                                ([10, 10.6] * 3, [8.6, 9.08] * 3, []),
                                ([10] * 30, [8] * 29 + [600], []), ([10] * 30, [8] * 27 + [60] * 3, ["stalls/t"])]:
            self.doubts(judge(SPEED, f"base t: {base}; new t: {new}"), *keys)
            rates = [[1 / time for time in times] for times in (base, new)]
            self.doubts(judge("{speedup: rate}", f"base rate: {rates[0]}; new rate: {rates[1]}"),
                        *[key.replace("/t", "/rate") for key in keys])

    def test_no_format_and_no_origin(self):
        variants = f"{BASE}, new: {{role: candidate, recipe: {{weights: {{format: int8}}}}}}"
        self.doubts(judge(SPEED, FAST, policy="formats: {int4: {}}", variants=variants))
        self.doubts(judge(SPEED, FAST, policy="formats: {int4: {}}", recipe=""), "no-format")
        for metric, keys in [("q", ["no-origin/q"]), ("err", [])]:
            self.doubts(judge(f"{{quality: {metric}, tolerance: 2x, from: baseline, reason: ours}}",
                              quality=f"mid {metric}: 0.5; new {metric}: 0.5", variants=OVER % "floor"), *keys)


class Statistics(Doubts):
    def test_the_four_rows_of_the_table(self):
        self.doubts(judge(QUALITY, quality=PAIR, files=answers(10, 10, 800, 180)))
        self.doubts(judge(QUALITY, quality=PAIR, files=answers(2, 2, 80, 16)), "within-noise/q")
        self.assertEqual(judge(QUALITY, quality=PAIR, files=answers(30, 10, 800, 160)).verdict, "no-ship")
        unknown = judge(QUALITY, quality=PAIR, files=answers(12, 10, 108, 70))
        self.assertEqual((unknown.verdict, unknown.cell["result"]), ("inconclusive", "unknown"))

    def test_where_lower_is_better(self):
        for own, total, verdict in [(2000, 10000, "inconclusive"), (200000, 1000000, "ship"), (2500, 10000, "no-ship")]:
            self.assertEqual(judge("{quality: err}", quality=f"base err: {total // 5}/{total}; new err: {own}/{total}").verdict, verdict)

    def test_a_count_against_a_typed_floor_or_a_limit(self):
        self.doubts(judge(QUALITY, quality="base q: 0.91; new q: 3/3"), "within-noise/q")
        self.doubts(judge(QUALITY, quality="base q: 0.91; new q: 910/1000"))
        self.doubts(judge("{quality: q, limit: 0.95}", quality="new q: 19/20"), "within-noise/q")
        self.doubts(judge(SPEED, FAST, "new q: 19/20", policy="metrics: {q: {limit: 0.95}}"), "within-noise/q")
        self.doubts(judge("{quality: q, limit: 0.95}", quality="new q: 950/1000"))
        self.doubts(judge("{quality: q, limit: 1, proof: interval}", quality="new q: 5/5"))
        self.doubts(judge("{quality: err, limit: 0.05}", quality="new err: 0/5"))
        self.assertEqual(judge("{quality: err, limit: 0.05, proof: interval}", quality="new err: 0/5").cell["result"], "unknown")

    def test_the_chosen_one_of_many_gets_a_wider_interval(self):
        variants = BASE + "".join(f", c{i}: {{role: candidate}}" for i in range(9)) + f", {NEW}"
        record = {"quality": PAIR, "files": answers(10, 10, 400, 80), "variants": variants}
        self.doubts(judge(QUALITY, **record))
        self.doubts(judge(QUALITY, more="chosen: [new]", **record), "within-noise/q")

    def test_graded_scores_that_are_few(self):
        for count, keys in [(20, ["within-noise/q"]), (400, [])]:
            scores = [i / count / 2 + 0.5 for i in range(count)]
            self.doubts(judge(QUALITY, quality=PAIR, files={"a.json": scores, "b.json": [s - 0.001 for s in scores]}), *keys)

    def test_the_floors_own_noise(self):
        self.assertEqual(judge(QUALITY, quality=f"base q: [0.8, 0.82, 0.84, 0.89, 0.9, 0.99]; new q: {[0.865] * 6}").verdict, "inconclusive")
        cell = judge(QUALITY, quality="base q: 0.9 +- 0.04; new q: 0.9 +- 0.03").cell
        self.assertEqual((round(cell["low"], 9), round(cell["high"], 9)), (0.85, 0.95))

    def test_unlike_totals(self):
        self.expect(judge(QUALITY, quality="base q: 36000/40000; new q: 18200/20000"), "inconclusive", "unlike-runs")
        self.doubts(judge(QUALITY, quality="base q: 36000/40000; new q: 35700/39600"))

    def test_a_floor_that_leaves_no_room(self):
        result = judge("{quality: kl}", quality="base kl: 0; new kl: 0.00001", metrics=KL)
        self.assertEqual((result.verdict, result.cell["reason"]), ("inconclusive", "no-room"))
        self.assertEqual(judge("{quality: kl, tolerance: 0}", quality="base kl: 0; new kl: 0.00001", metrics=KL).verdict, "no-ship")
        self.assertEqual(judge("{quality: err}", quality="base err: 0; new err: 1").verdict, "no-ship")


class Accepting(Doubts):
    def test_the_printed_waiver_works_once_it_has_a_reason(self):
        finding, = self.doubts(judge(SPEED, FAST, COLLAPSE), "unjudged/q").findings
        self.assertEqual(finding["severity"], "warning")
        waiver = finding["help"].split("waive:")[1].strip()
        self.expect(judge(SPEED, FAST, COLLAPSE, accept=waiver), "invalid", "bad-waiver")
        result = self.doubts(judge(SPEED, FAST, COLLAPSE, accept=waiver.replace("REASON", "It is unused.")))
        self.assertEqual((result.accepted, result.findings[0]["severity"], result.exit), ({"unjudged/q": "It is unused."}, "note", 0))
        self.doubts(judge(SPEED, FAST, COLLAPSE, variants=f"{BASE}, new: {{role: candidate, waive: {{unjudged/Q: why}}}}"))

    def test_a_message_in_json_is_one_line_with_the_cure(self):
        message = judge(SPEED, FAST, COLLAPSE).last["doubts"][0]["message"]
        self.assertRegex(message, r"^q falls from 0.9 to 0.1.*add a rule on q.*waive:  unjudged/q: REASON$")
        for record in {"accept": "unjudged/q: why"}, {"policy": "severity: {unjudged: error}"}:
            self.assertNotIn("REASON", judge(SPEED, FAST, COLLAPSE, **record).last["doubts"][0]["message"])
        crash = judge(SPEED, FAST + '; new hardware: g1, failed: "no\\nkernel"', hardware="g0: {device: G0}, g1: {device: G1, gate: false}")
        self.assertIn("no kernel", crash.last["doubts"][0]["message"])

    def test_a_task_is_waived_in_any_letter_case(self):
        files = {name: {"results": {"arc": {"acc,none": first}, "HellaSwag": {"acc,none": second}}}
                 for name, first, second in [("a.json", 0.9, 0.8), ("b.json", 0.91, 0.2)]}
        record = {"files": files, "quality": "; ".join(f"{variant} q: {{file: {name}, tool: lm-eval, name: arc, field: ACC}}"
                                                       for variant, name in zip(("base", "new"), files))}
        self.doubts(judge(QUALITY, **record), "unjudged/HellaSwag")
        self.assertEqual(self.doubts(judge(QUALITY, accept="unjudged/hellaswag: why", **record)).exit, 0)
        self.expect(judge(QUALITY, accept="unjudged/helaswag: why", **record), "invalid", "unknown-id")

    def test_bad_waivers(self):
        for waiver, code in [("unjuged/q: why", "unknown-key"), ("unjudged/qq: why", "unknown-id"), ("unjudged/*: why", "unknown-id"),
                             ("unjudged/q: null", "bad-waiver"), ("unjudged/q: ' '", "bad-waiver"), ("quality/q: why", "bad-waiver"),
                             ("not-finite/q: why", "bad-waiver"), ("unlike-runs/q: why", "bad-waiver")]:
            self.assertEqual(self.expect(judge(SPEED, FAST, COLLAPSE, accept=waiver), "invalid", code).findings[0]["line"], 17)

    def test_a_waiver_of_nothing(self):
        self.assertEqual(self.expect(judge(SPEED, FAST, accept="unjudged/q: why"), "ship", "needless-waiver").exit, 1)
        self.expect(judge(SPEED, "new t: 1x", accept="unjudged/q: why"), "no-ship")
        self.expect(judge(SPEED, FAST + "; a t: 5", COLLAPSE, accept="unjudged/q: why",
                          variants=f"{BASE}, a: {{role: candidate}}, {NEW}"), "ship", "unjudged")

    def test_severity(self):
        for level, accept, verdict, status in [("off", "", "ship", 0), ("note", "", "inconclusive", 0),
                                               ("error", "unjudged/q: why", "inconclusive", 1)]:
            result = judge(SPEED, FAST, COLLAPSE, accept=accept, policy=f"severity: {{unjudged: {level}}}")
            self.assertEqual(self.expect(result, verdict, "unjudged").exit, status)
        self.expect(judge(SPEED, FAST, policy="severity: {piped-command: off, stray-record: off}"), "ship")
        self.expect(judge(SPEED, FAST, policy="severity: {decision-mismatch: off}"), "invalid", "unknown-key")

    def test_a_doubt_softens_no_failure_and_an_override_accepts_none(self):
        self.expect(judge(SPEED, "new t: 1.05x", COLLAPSE), "no-ship")
        result = judge(SPEED, "new t: 1.05x", COLLAPSE, variants=f"{BASE}, new: {{role: candidate, decision: ship, override: why}}")
        self.assertEqual((result.verdict, result.open), ("no-ship", ["unjudged/q"]))
        section = subprocess.run(["studygate", "render", "r.yaml"], capture_output=True, text=True, check=True).stdout
        self.assertIn("falls from 0.9 to 0.1", section)


if __name__ == "__main__":
    unittest.main()
