#!/usr/bin/python3 -B
"""check beside Sourcemeta's schema check, and readme and diff beside check.

SOURCEMETA names the native program in the npm package @sourcemeta/jsonschema.
"""
import os
import subprocess
from pathlib import Path

from timing import BUILD, ROOT, STUDYGATE, project, race, real_records, run, scratch

CHECK = [STUDYGATE, "check"]


def peer(paths):
    if "SOURCEMETA" not in os.environ:
        print("skipped: SOURCEMETA is not set")
        return {}
    return {"Sourcemeta": [os.environ["SOURCEMETA"], "validate", ROOT / "schemas/study.schema.json", *paths]}


with scratch():
    paths = project(".", real_records(2000))
    race("2,000 records", {"check": CHECK, **peer(paths), "check --jobs 1": [*CHECK, "--jobs", "1"],
                           "libyaml's events, one thread": [BUILD / "bench/yaml_events", *paths]}, 21)
    one = next(path for path in paths if "openfold3" in Path(path).read_text())
    race("One record", {"check": [*CHECK, one], **peer([one])}, 101)

with scratch():
    paths = project(".", real_records(2000, green=True))
    run([STUDYGATE, "readme"])
    for command in "init", "add -A", "commit -m Studies", "gc":
        subprocess.run(f"git -c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0 {command}".split(),
                       check=True, capture_output=True)
    Path(".git/lower.yaml").write_text(Path("studygate.yaml").read_text() + "thresholds: {min: 1.05x}\n")
    race("2,000 records", {"check": CHECK, "readme --check": [STUDYGATE, "readme", "--check"],
                           "diff, nothing changed": [STUDYGATE, "diff"],
                           "diff --policy": [STUDYGATE, "diff", "--policy", ".git/lower.yaml"]}, 7)
    for path in map(Path, paths):
        path.write_text(path.read_text() + "# Edited.\n")
    race("2,000 edited records", {"check": CHECK, "diff": [STUDYGATE, "diff"]}, 7)
