#!/usr/bin/python3 -B
"""Records that are hard to judge. Each should be done, or refused, in 10 s and 1 GiB."""
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

studygate = Path(sys.argv[1], "studygate").resolve()
random.seed(1)


def record(variants, speed="", quality="", rules="", workloads=0):
    return ("format: 1\nfamily: x\ntitle: Invented\nrecipe: {}\nhardware: {g: {device: G}}\n"
            f"workloads: {{{', '.join(f'w{i}: {{}}' for i in range(workloads))}}}\n"
            f"variants:\n  base: {{role: baseline}}\n{variants}"
            f"speed:\n  metrics: {{t: {{better: lower}}}}\n  rows: [\n{speed}]\n"
            f"quality:\n  metrics: {{q: {{better: higher}}}}\n  rows: [\n{quality}]\n"
            f"waive: {{speedup: a, quality: b, determinism: c}}\nrules:\n{rules}")


def named(prefix, role, count):
    return "".join(f"  {prefix}{i}: {{role: {role}}}\n" for i in range(count))


def many_results(candidates, rules, workloads):
    rows = "".join(f"{{variant: base, workload: w{i}, t: 2}},\n" for i in range(workloads))
    return record(named("c", "candidate", candidates), rows, rules="- {speedup: t}\n" * rules, workloads=workloads)


def many_builds():
    def samples(centre):
        return ",".join(str(round(random.gauss(centre, centre / 50))) for _ in range(15_000))
    rows = "".join(f"{{variant: {variant}, build: {build}, t: [{samples(centre)}]}},\n"
                   for variant, centre in (("base", 6000), ("c0", 4000)) for build in range(100))
    return record(named("c", "candidate", 1), rows, rules="- {speedup: t}\n")


def many_floors(count):
    rows = "".join(f"{{variant: {prefix}{i}, builds: 2, q: 0.9..0.901}},\n" for prefix in "cf" for i in range(count))
    return record(named("c", "candidate", count) + named("f", "floor", count), quality=rows,
                  rules="- {quality: q}\n- {determinism: q}\n")


CASES = [("4.9 million results as JSON", many_results(70, 70, 1000), "json", 2),
         ("the same from 2,200 rules", many_results(2200, 2200, 1), "json", 2),
         ("1 million results as JSON", many_results(1, 1000, 1000), "json", 0),
         ("the same from 1,000 rules", many_results(1000, 1000, 1), "json", 0),
         ("100 by 100 builds of 15,000 samples", many_builds(), "text", 0),
         ("40,000 candidates and 40,000 floors", many_floors(40_000), "text", 0)]
met = True
with tempfile.TemporaryDirectory() as scratch:
    for name, text, form, wanted in CASES:
        Path(scratch, "r.yaml").write_text(text)
        start = time.perf_counter()
        process = subprocess.Popen([studygate, "check", "--format", form, "r.yaml"], cwd=scratch,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, mebibytes = time.perf_counter() - start, usage.ru_maxrss / 1024
        met &= os.waitstatus_to_exitcode(status) == wanted and seconds < 10 and mebibytes < 1024
        print(f"{name:40} {seconds:5.1f} s {mebibytes:5.0f} MiB, exit {os.waitstatus_to_exitcode(status)}")
sys.exit(not met)
