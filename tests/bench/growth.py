#!/usr/bin/python3 -B
"""How the commands grow with their input, and what the hardest records under the limits cost."""
import itertools
import random
from pathlib import Path

from timing import STUDYGATE, project, race, real_records, run, scratch


def invented(jobs=1, workloads=1, sentences=1):
    cells = list(itertools.product(range(workloads), range(jobs)))
    speed = "".join(f"  - {{variant: {variant}, workload: w{load}, job: {job}, t: {time + (load + job) % 97 / 1000:.3f}}}\n"
                    for load, job in cells for variant, time in (("base", 2.4), ("new", 2)))
    quality = "".join(f"  - {{variant: {variant}, workload: w{load}, build: {build}, q: 0.9}}\n"
                      for load in range(workloads) for variant in ("base", "new") for build in (1, 2))
    return (f"format: 1\nfamily: x\ntitle: Invented\nrecipe: {{}}\nhardware: {{g: {{device: G}}}}\n"
            "variants: {base: {role: baseline}, new: {role: candidate}}\nworkloads:\n"
            + "".join(f"  w{load}: {{}}\n" for load in range(workloads))
            + f"speed:\n  metrics: {{t: {{better: lower}}}}\n  rows:\n{speed}"
            + f"quality:\n  metrics: {{q: {{better: higher}}}}\n  rows:\n{quality}"
            + "rules: [{speedup: t}, {quality: q}, {determinism: q}]\nanalysis: |\n"
            + "  It is 1.20x as fast with `code` and *emphasis* in the sentence.\n\n" * sentences)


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


SIZES = {"rows": lambda scale: [invented(jobs=4000 * scale)],
         "workloads": lambda scale: [invented(workloads=1000 * scale)],
         "paragraphs": lambda scale: [invented(sentences=1400 * scale)],
         "records": lambda scale: real_records(200 * scale, green=True)}
random.seed(1)
with scratch():
    for name, records in SIZES.items():
        paths = {f"{scale}x": project(f"{name}{scale}", records(scale)) for scale in (1, 10)}
        for command in ["check"], ["readme"], ["index"]:
            race(f"{command[0]}: {name}", {scale: [STUDYGATE, *command, *paths[scale]] for scale in paths}, 5)
    for name, text, form in [("4.9 million results as JSON", many_results(70, 70, 1000), "json"),
                             ("100 by 100 builds of 15,000 samples", many_builds(), "text"),
                             ("40,000 candidates and 40,000 floors", many_floors(40_000), "text")]:
        Path("r.yaml").write_text(text)
        seconds, mebibytes = run([STUDYGATE, "check", "--format", form, "r.yaml"])
        print(f"{name:40}{seconds:6.1f} s{mebibytes:6.0f} MiB")
