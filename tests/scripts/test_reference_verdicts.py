#!/usr/bin/python3
"""`check --format json` agrees with a separate implementation of the rules.

That one knows no doubts. So a verdict may move to inconclusive, and a cell to unknown or to another interval,
but only for a cause that the output names.
"""
import json
import math
import os
import subprocess
import sys
from pathlib import Path

records = Path(os.environ["SHARED"], "records")
studies = Path(os.environ["SHARED"], "studies")
if not records.exists():
    print("skipped: ../shared/records is not there")
    sys.exit(77)
figures = 0


def is_in_doubt(part):
    inner = part.get("candidates", []) + part.get("rules", []) + part.get("cells", [])
    return (any(doubt["accepted"] is None for doubt in part.get("doubts", [])) or part.get("reason") == "no-room"
            or part.get("reason") == "straddles-bound" and "floor" in part or any(map(is_in_doubt, inner)))


def free_keys(expected, actual):
    """A quality interval now holds the floor's noise too, so it may be wider, but never narrower."""
    free = set()
    if "floor" in actual and "low" in expected and actual["low"] is not None:
        free = {"low", "high"} if actual["low"] <= expected["low"] and actual["high"] >= expected["high"] else free
    if any("compared with" in gap for gap in actual.get("gaps", [])):
        free.add("gaps")  # its partner may have a doubt
    if is_in_doubt(actual):
        free |= {"exit", "gaps"} | {key for key in ("verdict", "outcome", "result") if actual.get(key) in ("inconclusive", "unknown")}
    return free


def compare(expected, actual, where):
    """Yields each difference. What the reference leaves out is free."""
    global figures
    for key, wanted in expected.items():
        found = actual.get(key)
        if key in free_keys(expected, actual):
            continue
        if key == "cells":
            by_place = {(cell["hardware"], cell["workload"]): cell for cell in found}
            places = [(cell["hardware"], cell["workload"]) for cell in wanted]
            if set(places) != set(by_place) or len(found) != len(wanted):
                yield f"{where}: cells {list(by_place)}, not {places}"
                continue
            for place, cell in zip(places, wanted):
                yield from compare(cell, by_place[place], f"{where} {place}")
        elif isinstance(wanted, list):
            if len(found) != len(wanted):
                yield f"{where}: {key} {found}, not {wanted}"
            elif key != "gaps":
                for index, pair in enumerate(zip(wanted, found)):
                    yield from compare(*pair, f"{where} {key}[{index}]")
        elif isinstance(wanted, float):
            figures += 1
            if found is None or not math.isclose(found, wanted, rel_tol=1e-9, abs_tol=1e-14):
                yield f"{where}: {key} {found}, not {wanted}"
        elif found != wanted:
            yield f"{where}: {key} {found}, not {wanted}"


def cases(folder, name):
    return [(folder, json.loads(line)) for line in (folder / name).read_text().splitlines()]


faults, all_cases = [], cases(records, "corrected.jsonl") + cases(studies, "expected.jsonl")
for folder, case in all_cases:
    text = case.get("record") or (folder / case["file"]).read_text()
    policy = ["--policy", studies / "upstream-policy.yaml"] if folder == studies else []
    run = subprocess.run(["studygate", "check", "--format", "json", *policy, "-"], input=text,
                         text=True, capture_output=True)
    study = dict(json.loads(run.stdout)["studies"][0], exit=run.returncode)
    name = case["expected"]["family"]
    faults += [f"{name}: {run.stdout}"] if run.returncode == 2 else compare(case["expected"], study, name)
print("\n".join(faults))
print(f"note: {len(all_cases)} records and {figures} figures compared, {len(faults)} differences")
sys.exit(bool(faults) or not all_cases)
