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


class Warnings(unittest.TestCase):
    def test_a_careful_record_has_none(self):
        self.assertEqual(codes(), [])

    def test_timing_contract(self):
        for key in METHOD:
            self.assertEqual(codes(method={**METHOD, key: None}), ["timing-contract"])
        self.assertEqual(codes(method=None), ["timing-contract"])
        self.assertEqual(codes(method=None, rules=[{"quality": "q"}]), [])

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
