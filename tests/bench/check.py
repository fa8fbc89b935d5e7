#!/usr/bin/python3
"""check beside its peers, and how the commands grow with their input (see docs/performance.md).

SOURCEMETA and CHECK_JSONSCHEMA name the peers' programs. The commands take turns, and a ratio is the
median over the rounds, so that a busy moment hits both of its sides alike.
"""
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

build = Path(sys.argv[1]).resolve()
studygate, schema = str(build / "studygate"), str(Path("schemas/study.schema.json").resolve())
real = sorted(Path("../shared/records").glob("*.yaml"))
real = [path.read_text() for path in real or [p for p in Path("studies").glob("*.yaml") if "{file:" not in p.read_text()]]
sourcemeta = os.environ.get("SOURCEMETA")
check_jsonschema = os.environ.get("CHECK_JSONSCHEMA") or shutil.which("check-jsonschema")
scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)


def race(commands, rounds):
    """The seconds of each command in each round."""
    times = {name: [] for name in commands}
    for _, (name, command) in itertools.product(range(rounds), commands.items()):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times[name].append(time.perf_counter() - start)
    return times


def ratio(times, above, below):
    return statistics.median(a / b for a, b in zip(times[above], times[below]))


def project(name, records):
    Path(name).mkdir()
    Path(name, "studygate.yaml").write_text("format: 1\nreadme: 'docs/{family}.md'\n")
    paths = [f"{name}/r{index}.yaml" for index in range(len(records))]
    for index, (path, text) in enumerate(zip(paths, records)):
        Path(path).write_text(text.replace("\nfamily: ", f"\nfamily: f{index}-", 1))
    return paths


def real_records(count):
    return list(itertools.islice(itertools.cycle(real), count))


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


def against_peers():
    paths = project("real", real_records(2000))
    ours = {"check": [studygate, "check", "real"], "check --jobs 1": [studygate, "check", "--jobs", "1", "real"],
            "libyaml's events": [build / "bench/yaml_events", *paths]}
    one = max(paths[:len(real)], key=lambda path: "openfold3" in Path(path).read_text())
    single = {"check": [studygate, "check", one]}
    if sourcemeta:
        ours["Sourcemeta"] = [sourcemeta, "validate", schema, *paths]
        single["Sourcemeta"] = [sourcemeta, "validate", schema, one]
    else:
        print("skipped Sourcemeta: install the npm package @sourcemeta/jsonschema, and set SOURCEMETA to its native binary")
    many, alone = race(ours, 31), race(single, 101)
    if check_jsonschema:
        many |= race({"check-jsonschema": [check_jsonschema, "--schemafile", schema, *paths]}, 1)
    else:
        print("skipped check-jsonschema: it is not on PATH")
    for title, times in ((f"2,000 records ({len(real)} distinct)", many), ("one record", alone)):
        print(title)
        for name, seconds in times.items():
            print(f"  {name:18}{statistics.median(seconds) * 1000:10.1f} ms {ratio(times, name, 'check'):8.2f} times check")
    over_events = ratio(many, "check --jobs 1", "libyaml's events")
    print(f"check --jobs 1 takes {over_events:.2f} times libyaml's events")
    peak = subprocess.run(["/usr/bin/time", "-f", "%M", *ours["check"]], capture_output=True, text=True).stderr
    print(f"check peaks at {int(peak.split()[-1]) / 1024:.1f} MiB on 2,000 records")


def growth():
    sizes = {"rows": lambda scale: [invented(jobs=4000 * scale)], "workloads": lambda scale: [invented(workloads=1000 * scale)],
             "prose": lambda scale: [invented(sentences=1400 * scale)], "records": lambda scale: real_records(200 * scale)}
    print(f"\n{'10 times the':14}" + "".join(f"{name:>16}" for name in ("check", "render", "readme --check", "index")))
    for name, records in sizes.items():
        paths = {scale: project(f"{name}{scale}", records(scale)) for scale in (1, 10)}
        for scale in paths:
            subprocess.run([studygate, "readme", f"{name}{scale}"], capture_output=True, check=True)
        print(f"{name:14}", end="")
        for command in (["check"], ["render"], ["readme", "--check"], ["index"]):
            if command == ["render"] and name == "records":
                print(f"{'-':>16}", end="")
                continue
            times = race({scale: [studygate, *command, *paths[scale]] for scale in paths}, 11)
            print(f"{ratio(times, 10, 1):15.1f}x", end="", flush=True)
        print()


against_peers()
growth()
