#!/usr/bin/python3
"""Each warning on the two sides of its edge. tests/cli/review-warnings has their wording."""
import json
import subprocess
import unittest

METHOD = {"timer": "events", "includes": "one call", "synchronized": True, "interleaved": True}


def row(variant, **more):
    return {"variant": variant, **more}


def codes(times=None, scores=None, variants=None, method=METHOD, unit="ms", **more):
    record = {
        "format": 1, "family": "example", "title": "Invented figures", "recipe": {"summary": "None."},
        "hardware": {"gpu": {"device": "GPU"}},
        "variants": {"base": {"role": "baseline"}, "new": {"role": "candidate"}, **(variants or {})},
        "speed": {"method": method, "metrics": {"t": {"unit": unit, "better": "lower"}},
                  "rows": times or [row("base", t="150"), row("new", t="100")],
                  "split": more.pop("split", None)},
        "quality": {"metrics": {"q": {"better": "higher"}},
                    "rows": scores or [row("base", q="0.900"), row("new", q="0.900")]},
        "rules": [{"speedup": "t"}, {"quality": "q"}], "waive": {"determinism": "An example."}, **more}
    done = subprocess.run(["studygate", "check", "--format", "json", "-"],
                          input=json.dumps(record), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return [found["code"] for found in json.loads(done.stdout)["findings"]
            if found["severity"] == "warning" and found["code"] != "overridden"]


def timed(base, new, **more):
    return codes([row("base", t=base), row("new", t=new)], **more)


def in_two_workloads(first, second, gated=True, **more):
    """Each is a map of variant to time."""
    times = [row(variant, workload=name, t=time)
             for name, cell in (("a", first), ("b", second)) for variant, time in cell.items()]
    return codes(times, workloads={"a": {}, "b": {"gate": gated}}, **more)


class Warnings(unittest.TestCase):
    def test_a_careful_record_has_none(self):
        self.assertEqual(codes(), [])

    def test_timing_contract(self):
        for key in METHOD:
            self.assertEqual(codes(method={**METHOD, key: None}), ["timing-contract"])
        self.assertEqual(codes(method=None), ["timing-contract"])
        self.assertEqual(codes(method=None, rules=[{"quality": "q"}]), [])

    def test_few_samples(self):
        self.assertEqual(timed([150] * 6, [100] * 6), [])
        self.assertEqual(timed([150] * 5, [100] * 6), ["few-samples"])
        self.assertEqual(timed([150], [100] * 5), ["few-samples"])
        self.assertEqual(timed([150], [100], rules=[{"quality": "q"}]), [])
        self.assertEqual(in_two_workloads({"base": 150, "new": 100}, {"new": [100]}, gated=False), [])
        scores = [row("base", q=[0.9, 0.9]), row("new", q=0.9)]
        self.assertEqual(codes(scores=scores), ["few-samples"])
        self.assertEqual(codes(scores=scores, rules=[{"quality": "q", "limit": 0.5}]), [])

    def test_thin_margin(self):
        for base, expected in ("109.9", []), ("110", ["thin-margin"]), ("113.2", ["thin-margin"]), ("113.3", []):
            self.assertEqual(timed(base, "100"), expected, base)
        self.assertEqual(timed("1x", "1.11x"), ["thin-margin"])
        self.assertEqual(timed("111..112", "100"), [])
        self.assertEqual(timed("111", "100", unit="MiB"), [])
        thin, wide = {"base": 111, "new": 100}, {"base": 150, "new": 100}
        self.assertEqual(in_two_workloads(wide, thin), ["thin-margin"])
        self.assertEqual(in_two_workloads(wide, thin, gated=False), [])
        self.assertEqual(in_two_workloads(thin, wide, rules=[{"speedup": "t", "cells": "any"}]), [])

    def test_wide_floor(self):
        def floors(worst, **rule):
            scores = [row("base", build=1, q="0.900"), row("base", build=2, q=worst), row("new", q="0.900")]
            return codes(scores=scores, rules=[{"quality": "q", **rule}])
        self.assertEqual(floors("0.890", tolerance=0.01), [])
        self.assertEqual(floors("0.889", tolerance=0.01), ["wide-floor"])
        self.assertEqual(floors("0.900", tolerance=-0.01), [])
        self.assertEqual(floors("0.100", limit=0.5), [])

    def test_needless_override(self):
        for decision, expected in ("ship", ["needless-override"]), (None, ["needless-override"]), ("no-ship", []):
            new = {"role": "candidate", "decision": decision, "override": "Because."}
            self.assertEqual(codes(variants={"new": new}), expected)

    def test_split_total(self):
        def parts(*times, **more):
            return codes(split=[{"part": f"p{i}", "t": time, **more} for i, time in enumerate(times)])
        for times in ("100", "51"), ("100", "49"), ("0.1 s", "50"), ("100", "40..60"), ("150", "<9"), ("1", "nan"):
            self.assertEqual(parts(*times), [], times)
        for times in ("100", "52"), ("100.0", "49.0"), ("150", ">9"), ("10",):
            self.assertEqual(parts(*times), ["split-total"], times)
        self.assertEqual(parts("60", "40", variant="new"), [])
        self.assertEqual(parts("10", job="profile"), [])

    def test_faster_alternative(self):
        def beside(first, second, role="floor", base=150, **more):
            return in_two_workloads({"base": base, "new": 100, "other": first},
                                    {"base": base, "new": 100, "other": second},
                                    variants={"other": {"role": role}}, **more)
        self.assertEqual(beside(90, 99), ["faster-alternative"])
        self.assertEqual(beside(90, "1.6x", role="reference"), ["faster-alternative"])
        self.assertEqual(beside(90, 120, gated=False), ["faster-alternative"])
        waived = codes([row("base", t=150), row("new", t=100), row("other", t="1.2x over new")],
                       variants={"other": {"role": "floor"}}, rules=[{"quality": "q"}],
                       waive={"speedup": "A fix.", "determinism": "An example."})
        self.assertEqual(waived, ["faster-alternative"])
        for second in 100, 120, None, "90..101":
            self.assertEqual(beside(90, second), [], second)
        self.assertEqual(beside(90, 90, base=101), [])
        self.assertEqual(beside(90, 90, unit="MiB"), [])

    def test_recipe_block(self):
        for name, right, wrong in ("mxfp8-e4m3", 32, 16), ("MXFP4", 32, 128), ("nvfp4", 16, 32):
            for key in "weights", "activations":
                self.assertEqual(codes(recipe={key: {"format": name, "block": right}}), [])
                self.assertEqual(codes(recipe={key: {"format": name}}), [])
                recipe = {key: {"format": name, "block": wrong}}
                self.assertEqual(codes(recipe=recipe), ["recipe-block"])
                self.assertEqual(codes(variants={"new": {"role": "candidate", "recipe": recipe}}), ["recipe-block"])
        self.assertEqual(codes(recipe={"weights": {"format": "fp8-e4m3", "block": 128}}), [])

    def test_recipe_calibration(self):
        static = {"format": "int8", "mode": "Static"}
        self.assertEqual(codes(recipe={"activations": static}), ["recipe-calibration"])
        self.assertEqual(codes(variants={"new": {"role": "candidate", "recipe": {"activations": static}}}),
                         ["recipe-calibration"])
        self.assertEqual(codes(recipe={"activations": {**static, "calibration": "8 inputs"}}), [])
        self.assertEqual(codes(recipe={"weights": static, "activations": {**static, "mode": "dynamic"}}), [])

    def test_unused(self):
        self.assertEqual(codes(variants={"other": {"role": "reference"}}), ["unused"])
        self.assertEqual(codes(workloads={"a": {}}), ["unused"])
        self.assertEqual(codes(hardware={"a": {"device": "A"}, "b": {"device": "B"}}), ["unused"] * 2)
        self.assertEqual(codes(scores=[row("new", failed="no memory")]), ["unused"])
        self.assertEqual(codes([row("new", t="1.5x")], [row("new", q=1)]), [])
        self.assertEqual(codes(speed=None, quality=None, rules=[]), [])


unittest.main()
