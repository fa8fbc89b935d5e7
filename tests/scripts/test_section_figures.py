#!/usr/bin/python3
"""The section is much shorter than layout 1, keeps every typed figure, and speaks plainly."""
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

import yaml

root, shared = Path(os.environ["ROOT"]), Path(os.environ["SHARED"])
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
JARGON = r"\b(?:cells?|gated|ungated|narrowed|floors?)\b"
ORDER = ["Why", "When to revisit", "Not tried", "Recipe and method", "Measurements"]


def render(path, *options):
    done = subprocess.run(["studygate", "render", *options, path], text=True, capture_output=True)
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
    """Returns the share of layout 1's words."""
    section, text = render(path, *options), path.read_text()
    assert section, path
    shown = set(re.findall(NUMBER, section))
    lost = [figure for figure in typed_figures(yaml.load(text, yaml.BaseLoader)) if figure not in shown]
    assert not lost, (path, lost)
    ours = set(re.findall(JARGON, section)) - set(re.findall(JARGON, re.sub(r"role: floor|(?m:^#.*)|cells:", "", text)))
    assert not ours and "(null)" not in section and "nan" not in re.findall(r"\w+", section), (path, ours)
    opening = section.split("\n### ")[0]
    assert opening.count("**Decision: ") == section.count("**Decision: ") == 1, path
    assert len(re.findall(r"^\| ---", opening, re.M)) <= 1, path
    headings = [name for name in re.findall(r"^### (.*)", section, re.M) if name in ORDER]
    assert headings == sorted(headings, key=ORDER.index), path
    return len(section.split()) / len(render(path, "--layout", "1", *options).split())


for own in (*root.glob("studies/*.yaml"), root / "tests/data/ablations.yaml"):
    check(own)
for case in root.glob("tests/cases/*/*/*.yaml"):
    for layout in "12":
        section = render(case, "--layout", layout)
        assert "(null)" not in section and not (layout == "2" and re.search(JARGON, section)), (case, section)

if not (shared / "records").exists():
    print("skipped: the records of ../shared are not there")
    sys.exit(0)
policy = ("--policy", shared / "studies/upstream-policy.yaml")
shares = [check(path) for path in (*shared.glob("records/*.yaml"), *shared.glob("studies/*/*.yaml"))]
for path in shared.glob("studies/upstream/*.yaml"):
    check(path, *policy)
print(f"note: the median section has {statistics.median(shares):.0%} of layout 1's words, over {len(shares)} records")
assert statistics.median(shares) <= 0.6, sorted(shares)
