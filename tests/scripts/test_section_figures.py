#!/usr/bin/python3
"""The section keeps every typed figure, uses labels, and speaks plainly."""
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

root, shared = Path(os.environ["ROOT"]), Path(os.environ["SHARED"])
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
JARGON = r"\b(?:cells?|gated|ungated|narrowed|floors?)\b"
ORDER = ["Why", "When to revisit", "Not tried"]


def render(path, *options):
    done = subprocess.run(["studygate", "render", *options, path], text=True, capture_output=True)
    assert done.returncode in (0, 1), (path, done.stderr)
    return done.stdout


def typed_figures(record):
    for table in filter(None, (record.get("speed"), record.get("quality"))):
        for row in (*(table.get("rows") or []), *(table.get("split") or [])):
            if isinstance(row, list):
                row = dict(zip(table["columns"], row))
            for key, value in row.items() if isinstance(row, dict) and "retired" not in row else ():
                if key in table["metrics"] and isinstance(value, str):
                    yield from re.findall(NUMBER, value)


def check(path, *options):
    section, text = render(path, *options), path.read_text()
    record = yaml.load(text, yaml.BaseLoader)
    shown = set(re.findall(NUMBER, section))
    lost = [figure for figure in typed_figures(record) if figure not in shown]
    assert not lost, (path, lost)
    ours = set(re.findall(JARGON, section)) - set(re.findall(JARGON, re.sub(r"role: floor|(?m:^#.*)|cells:", "", text)))
    assert not ours and "(null)" not in section and "nan" not in re.findall(r"\w+", section), (path, ours)
    opening = re.split(r"\n### |\n<details>", section[section.index("\n**"):])[0]
    kinds = [record.get(kind) or {} for kind in ("hardware", "workloads", "variants")]
    kinds += [table["metrics"] for table in (record.get("speed"), record.get("quality")) if table]
    for name, declared in (item for kind in kinds for item in kind.items()):
        # An id that is spelt like a word may also be one.
        if declared and declared.get("label", name) != name and re.search(r"[_-]", name) and name not in declared["label"]:
            assert not re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w-])", opening.replace("\\", "")), (path, name)
    headings = [name for name in re.findall(r"^### (.*)", section, re.M) if name in ORDER]
    assert headings == sorted(headings, key=ORDER.index), path


for own in (*root.glob("studies/*.yaml"), root / "tests/data/ablations.yaml"):
    check(own)
if not (shared / "records").exists():
    print("skipped: the records of ../shared are not there")
    sys.exit(0)
for path in (*shared.glob("records/*.yaml"), *shared.glob("more-studies/*.yaml"), *shared.glob("studies/*/*.yaml")):
    check(path)
for path in shared.glob("studies/upstream/*.yaml"):
    check(path, "--policy", shared / "studies/upstream-policy.yaml")
