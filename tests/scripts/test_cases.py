#!/usr/bin/python3
"""Small records that a hurried engineer might write, none of which may ship in silence.

tests/cases/cases.tsv has the answer for each. `not-ship` is no-ship or inconclusive. `flagged` is
that, or a ship with the finding `code`. `doubt` is inconclusive for an open doubt `code`. `explained` is a record that is read rightly,
or a finding that matches `message`. Their figures are invented unless the table says otherwise.
"""
import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

root = Path(os.environ["ROOT"])
folder = root / "tests/cases"


def fault_of(case):
    run = subprocess.run(["studygate", "check", "--format", "json", "--root", ".", "study.yaml"],
                         cwd=folder / case["case"], capture_output=True, text=True)
    assert run.returncode in (0, 1, 2), run.stderr
    output = json.loads(run.stdout)
    verdict = output["studies"][0]["verdict"]
    codes = {finding["code"] for finding in output["findings"]}
    texts = " ".join(f"{finding['message']} {finding['help']}" for finding in output["findings"])
    doubts = {doubt["code"] for candidate in output["studies"][0].get("candidates", []) for doubt in candidate["doubts"]
              if doubt["accepted"] is None}
    refused = verdict in ("no-ship", "inconclusive")
    met = {"not-ship": refused,
           "flagged": refused or case["code"] in codes,
           "doubt": verdict == "inconclusive" and case["code"] in doubts,
           "explained": re.search(case["message"], texts)}.get(case["want"], verdict == case["want"])
    return None if met else f"{case['case']}: {verdict} with {sorted(codes)}, not {case['want']}: {case['why']}"


cases = list(csv.DictReader((folder / "cases.tsv").open(), delimiter="\t", quoting=csv.QUOTE_NONE))
assert len(cases) == len(list(folder.glob("*/*/study.yaml")))
faults = [fault for fault in map(fault_of, cases) if fault]
print("\n".join(faults))
print(f"note: {len(cases) - len(faults)} of {len(cases)} cases have their answer")
sys.exit(bool(faults))
