#!/usr/bin/python3
"""The claims check: what it must report, and what it must leave alone."""
import json
import os
import pathlib
import random
import subprocess
import unittest

ROOT, SHARED = pathlib.Path(os.environ["ROOT"]), pathlib.Path(os.environ["SHARED"])
HEAD = """format: 1
family: example
title: Invented figures
recipe: {summary: None.}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
"""
WIDE = HEAD + """hardware:
  b200: {device: NVIDIA B200, software: {TensorRT: 11.4.0.106}}
  b300: {device: NVIDIA B300, software: {TensorRT: 11.4.0.106}}
workloads: {small: {}, b8: {label: Batch 8}}
speed:
  metrics: {time: {unit: ms, better: lower}, size: {unit: GiB, better: lower}}
  rows:
    - {hardware: b200, workload: b8, variant: fp16, time: 6.840, size: 4.80}
    - {hardware: b200, workload: b8, variant: fp8, time: 5.700, size: 2.58}
    - {hardware: b300, workload: b8, variant: fp16, time: 4.560}
    - {hardware: b300, workload: b8, variant: fp8, time: 3.508}
    - {hardware: b200, workload: small, variant: fp16, time: 2.000}
    - {hardware: b200, workload: small, variant: fp8, time: 1.905}
  split:
    - {hardware: b200, workload: b8, part: GEMM, time: 5.130}
    - {hardware: b200, workload: b8, part: Rest, time: 1.710}
quality:
  metrics: {kl: {better: lower, ideal: 0}, top1: {better: higher, ideal: 100}}
  rows:
    - {hardware: b200, variant: fp16, kl: 0.01000, top1: 99.500}
    - {hardware: b200, variant: fp8, kl: 0.02400, top1: 98.100}
rules: [{speedup: time, min: 1.45x}, {quality: kl, tolerance: 2.7x}, {quality: top1, tolerance: 7%}]
"""


def pair(before, after, metric="{unit: ms, better: lower}", more=""):
    return HEAD + f"""hardware: {{gpu: {{device: GPU}}}}
speed:
  metrics: {{m: {metric}}}
  rows: [{{variant: fp16, m: {before}}}, {{variant: fp8, m: {after}{more}}}]
rules: [{{speedup: m, min: 7x}}]
"""


def stacks(old_time, second="{device: B200, software: {TensorRT: 11.1.0.106, CUDA: 13.0}}"):
    return HEAD + f"""hardware:
  b200: {{device: B200, software: {{TensorRT: 11.4.0.106, CUDA: 13.0}}}}
  old-box: {second}
speed:
  metrics: {{time: {{unit: ms, better: lower}}}}
  rows:
    - {{hardware: b200, variant: fp16, time: 1.200}}
    - {{hardware: b200, variant: fp8, time: 1.000}}
    - {{hardware: old-box, variant: fp16, time: 1.500}}
    - {{hardware: old-box, variant: fp8, time: {old_time}}}
rules: [{{speedup: time}}]
"""


def claims(record):
    """The claim findings, each as its code and the source line from its column on."""
    done = subprocess.run(["studygate", "check", "--format", "json", "-"], input=record.encode(),
                          capture_output=True)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    lines = record.lstrip("\ufeff").splitlines()
    return [(found["code"], lines[found["line"] - 1][found["column"] - 1:])
            for found in json.loads(done.stdout)["findings"] if found["code"].startswith("claim-")]


def saying(record, prose):
    kept = [line for line in record.splitlines() if not line.startswith("analysis:")]
    return "\n".join(kept) + f"\nanalysis: {json.dumps(prose, ensure_ascii=False)}\n"


class Case(unittest.TestCase):
    def clean(self, record, *proses):
        for prose in proses:
            with self.subTest(prose):
                self.assertEqual(claims(saying(record, prose)), [])

    def reported(self, record, *proses, code="claim-unsupported"):
        """A ^ stands before the one figure that must be reported."""
        for prose in proses:
            with self.subTest(prose):
                rest = json.dumps(prose.split("^")[1], ensure_ascii=False)[1:]
                self.assertEqual(claims(saying(record, prose.replace("^", ""))), [(code, rest)])


class Unsupported(Case):
    def test_real_slips(self):
        self.reported(pair("6.840", "6.177"), "FP8 is ^1.08x faster.")
        self.clean(pair("6.840", "6.177"), "FP8 is 1.11x faster.")
        sizes = pair("4.80", "2.58", "{unit: GiB, better: lower}")
        self.reported(sizes, "The plan is ^54% smaller.", "It is ^46% larger.", "It is ^46% faster.")
        self.clean(sizes, "The plan is 46% smaller.", "fp16 is 86% larger.", "It is 0.54x the size.")

    def test_rounding(self):
        self.clean(pair("1.167", "1.150"), "1.02x", "1.01x")
        self.reported(pair("1.167", "1.150"), "^1.03x", "^1.02000x")
        self.reported(pair("1.1670", "1.1500"), "^1.02x")
        self.clean(pair("0.434", "0.469"), "0.92x", "0.93x", "1.08x slower")
        self.clean(pair("990 us", "1.100 ms"), "0.90x")

    def test_spellings(self):
        self.reported(WIDE, "^1.77×", "^1.77X.", "^1.77 x faster", "(^1.77\u00a0×)", "**^1.77x**",
                      "**^77%** faster", "^77 percent Slower", "^7.7 %\nlarger", "é ~^1.77x",
                      "1.05 to ^1.77x", "^1.12-1.30x", "1.05x–^1.77x", "1.05..^1.77x",
                      "5% to ^77% faster", "^12-30% faster", "` alone, ^1.77x", "`9.9x` ^9.9x")

    def test_what_is_no_claim(self):
        self.clean(WIDE, "640 x 640", "1.77 x 2.88 m", "1.77x2.88", "0.66 × amax", "v1.77x", "9x",
                   "TensorRT 11.4.x and 1.2.77x", "77% of the time", "1,077% larger", "0x1.77p3",
                   "`1.77x`", "``a ` 77% faster``", "```\n1.77x\n```", "~~~\n1.77x\n~~~",
                   "Run:\n\n    scale 1.77x", "https://example.invalid/1.77x", "1.77xlarge",
                   "batch 2 - 20% faster", "9" * 400 + ".5x")
        self.assertEqual(claims(WIDE + "revisit: [At 1.77x.]\nnot_tried: [{item: a, reason: 1.77x}]"), [])

    def test_percent_in_either_sense(self):
        self.clean(pair("100.0", "80.0"), "25% faster", "20% faster", "25% slower", "20% slower")
        self.reported(pair("100.0", "80.0"), "^22% faster", "^25% smaller", "^120% smaller")

    def test_hedges(self):
        record = pair("4.80", "2.58")
        self.clean(record, "about 50% smaller", "more than 1.5x", "over 40% smaller", "is > 1.5x",
                   "under 2.0x", "at least 1.8x", "less than 3.5x", "≥ 1.2x")
        self.reported(record, "more than ^2.5x", "under ^1.5x", "about ^1.5x", "up to ^2.5x",
                      "about ^60% smaller", "> ^1.5x")

    def test_thresholds(self):
        self.clean(WIDE, "It is far from 1.45x.", "It must be 45% faster.", "KL may be 2.7x.",
                   "The default of 1.10x was too low.", "We allow it to be 7% smaller.")
        self.reported(WIDE, "It is ^45% faster.", "It is ^1.45x faster.")

    def test_other_things_that_compare(self):
        self.clean(WIDE, "KL is 2.4x that of fp16.", "The top-1 error is 3.8x.", "GEMM is 3.0x the rest.",
                   "GEMM is 0.75x the whole.", "B300 is 1.50x faster than B200.",
                   "It is 1.50x faster than on B200.", "Batch 8 takes 3.42x as long as small.")
        self.reported(WIDE, "It is ^3.8x.", "It is ^2.4x faster.", "It gains ^1.50x.",
                      "It gains ^3.42x.")

    def test_forms_of_value(self):
        self.clean(pair("1x", "1.04..1.07x"), "1.04x to 1.07x", "5% faster", "0.95x")
        self.clean(pair("[10.00, 12.00, 14.00]", "10.00"), "1.20x", "1.40x")
        self.clean(pair("100.0", "150.0", "{unit: tok/s, better: higher}"), "50% faster")
        self.reported(pair("1x", "1.04..1.07x"), "^1.09x")
        self.reported(pair("10.0", "nan"), "^1.5x")
        self.reported(pair("12.00", "10.00", more=", job: 2"), "^1.20x")

    def test_names_narrow(self):
        self.reported(WIDE, "It is ^1.30x faster on B200.", "On the B200, FP8 gains ^1.30x.",
                      "B200: ^1.30x", "It gains ^1.05x at batch 8.", "For small it gains ^1.20x.",
                      "It gains ^1.05x on B200, at b8.", "On B200, e.g. at b8, it gains ^1.05x.")
        self.clean(WIDE, "1.20x on B200 and 1.30x on B300", "1.20x on B200, and 1.30x elsewhere",
                   "1.05x to 1.30x on B200, B300", "1.05x to 1.30x, with the least on B200",
                   "B200 was noisy, so 1.30x is the best.", "A small 1.30x gain.",
                   "1.30x on B300 and 1.05x for small", "Unlike on B200, it gains 1.30x.",
                   "We ran B200. It gains 1.30x.", "- on B200\n- 1.30x", "1. on B200\n2. 1.30x")

    def test_a_note_speaks_of_its_owner(self):
        def noted(owner, note):
            return [rest[:5] for _, rest in claims(WIDE.replace(owner, f"{owner}, note: {note}"))]
        for owner in "time: 5.700", "device: NVIDIA B200":
            self.assertEqual(noted(owner, "1.30x faster"), ["1.30x"])
            for note in "1.20x faster", "1.30x on B300", "the other gains 1.30x", "1.05x for small":
                self.assertEqual(noted(owner, note), [], note)
        self.assertEqual(noted("label: Batch 8", "1.05x"), ["1.05x"])
        shared = WIDE.replace("time: 5.700", "time: 5.700, note: &n 1.30x").replace("1.905", "1.905, note: *n")
        self.assertEqual(claims(shared), [])
        self.assertEqual(claims(stacks("1.500").replace("time: 1.000", "time: 1.000, note: 1.20x")), [])

    def test_places(self):
        for written in ["analysis: | # 1.5 of 2\n  `1.77x` at 10,\n\n  - é 1.77x here\n",
                        "analysis: >2-\n  48 blocks\n  give 1.77x here\n",
                        "analysis: &a1 !!str\n  48 blocks\n  give 1.77x here\nsummary: *a1\n",
                        'analysis: "\\u00e9 \\x41 \\" 5 \\\n  1.77x here"\n',
                        "analysis: 'it''s 3\n  1.77x here'\n",
                        "sections: [{title: 日本 1, body: 2 and 1.77x here}]\n"]:
            for record in WIDE + written, "\ufeff" + (WIDE + written).replace("\n", "\r\n"):
                with self.subTest(written):
                    self.assertEqual([rest[:10] for _, rest in claims(record)], ["1.77x here"])
        noted = pair("2.0", "1.0", more=", note: it is 1.5x")
        self.assertEqual(claims(noted), [("claim-unsupported", "1.5x}]")])

    def test_agrees_with_trying_every_pair(self):
        chance = random.Random(3)
        for _ in range(10):
            times = [[round(chance.uniform(1, 2), 3) for _ in "ab"] for _ in range(30)]
            record = HEAD + "hardware: {gpu: {device: GPU}}\nrules: []\nworkloads:\n"
            record += "".join(f"  w{i}: {{}}\n" for i in range(len(times)))
            record += "speed:\n  metrics: {t: {better: lower}}\n  rows:\n"
            for i, both in enumerate(times):
                for variant, time in zip(["fp16", "fp8"], both):
                    record += f"    - {{workload: w{i}, variant: {variant}, t: {time:.3f}}}\n"
            stated = [f"{chance.uniform(0.5, 2):.{chance.choice([1, 2, 3])}f}" for _ in range(100)]  # more would be capped

            def holds(text):
                half = 10 ** -(len(text) - 2) / 2
                return any((a - 5e-4) / (b + 5e-4) <= float(text) + half
                           and float(text) - half <= (a + 5e-4) / (b - 5e-4)
                           for both in times for a, b in (both, both[::-1]))
            record += "analysis: |\n" + "".join(f"  {text}x\n" for text in stated)
            self.assertEqual([rest for _, rest in claims(record)],
                             [text + "x" for text in stated if not holds(text)])

    def test_a_crowd_yields_all_up_to_its_extremes(self):
        record = HEAD + "hardware: {gpu: {device: GPU}}\nrules: []\nquality:\n"
        record += "  metrics: {q: {better: lower}}\n  rows:\n"
        record += "".join(f"    - {{variant: fp8, build: {i}, q: {100 + i}.0}}\n" for i in range(100))
        self.clean(record, "1.50x", "1.99x")
        self.reported(record, "^2.05x")


class Unscoped(Case):
    def unscoped(self, record, *proses):
        self.reported(record, *proses, code="claim-unscoped")

    def test_two_stacks(self):
        self.unscoped(stacks("1.500"), "It gains ^1.20x.", "It is ^20% faster on B200.",
                      "It gains ^1.20x on TensorRT.", "We use TensorRT 11.4. It gains ^1.20x.",
                      "It gains ^1.00x.", "It gains more than ^1.15x.")
        self.clean(stacks("1.500"), "1.20x on TensorRT 11.4", "1.20x on `11.4.0.106`", "1.20x (TRT11.4)",
                   "1.20x with TensorRT v11.4.x", "1.00x on old-box", "1.00x to 1.20x",
                   "1.20x, but nothing on TensorRT 11.1")
        self.reported(stacks("1.500"), "^1.20x on TensorRT 11.1")

    def test_no_dissent(self):
        self.clean(stacks("1.250"), "1.20x")
        self.clean(stacks("null"), "1.20x")
        self.clean(stacks("1.875"), "0.80x to 1.20x")
        self.clean(stacks("1.500", "{device: B300, software: {TensorRT: 11.4.0.106, CUDA: 13.0}}"), "1.20x")

    def test_a_loss_is_not_the_same_gain(self):
        self.unscoped(stacks("1.800"), "^1.20x")

    def test_a_device_or_a_product_can_name_the_stack(self):
        record = stacks("1.500", "{device: H100, software: {vLLM: v0.6.3}}")
        self.unscoped(record, "^1.20x")
        self.clean(record, "1.20x on B200 and 1.00x on H100", "1.20x on TensorRT", "1.00x on 0.6")

    def test_quality_and_written_gains(self):
        self.unscoped(stacks("1.500").replace("speedup:", "quality:").replace("speed:", "quality:"), "^1.20x")
        self.unscoped(stacks("0.90x"), "^1.20x")

    def test_openfold3(self):
        record = (ROOT / "studies/openfold3.yaml").read_text()
        self.assertEqual(claims(record), [])
        found = claims(record.replace("1.15x on TensorRT 11.4", "1.15x"))
        self.assertEqual([(code, rest[:14]) for code, rest in found], [("claim-unscoped", "1.13x to 1.15x")])


class RealRecords(Case):
    def test_slips_within_whole_records(self):
        if not SHARED.is_dir():
            return print("skipped: the reference records are absent")
        fnet = (SHARED / "records/fnet.yaml").read_text()
        self.reported(fnet, "FP8 is ^1.08x faster on B200 for large-b8.", "At large-b8 it gains ^1.08x.",
                      "On B200, large-b8 runs ^1.08x faster.")
        self.clean(fnet, "FP8 is 1.11x faster on B200 for large-b8.", "FP8 is 1.08x faster on B300.")
        noted = fnet.replace("the ratio printed in the source does not follow from these times", "1.08x")
        self.assertEqual(claims(noted), [("claim-unsupported", "1.08x}")])
        diffusion = (SHARED / "records/stable_diffusion.yaml").read_text()
        known = claims(diffusion)
        self.assertEqual([rest[:4] for _, rest in known], ["3.1x", "2.3x"])
        self.assertEqual(claims(saying(diffusion, "The plan is 46% smaller; LPIPS is 1.9x at 512 px.")), known)
        self.assertEqual(claims(saying(diffusion, "The plan is 54% smaller.")),
                         known + [("claim-unsupported", '54% smaller."')])


unittest.main()
