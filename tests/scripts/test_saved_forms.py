#!/usr/bin/python3
"""A record or a policy as people save and type it gives the same result as the clean file."""
import json
import os
import subprocess
from pathlib import Path

import yaml

clean = (Path(os.environ["ROOT"]) / "tests/data/small.yaml").read_text()
POLICY = "format: 1\nthresholds:\n  min: 1.25x\nplot: false\n"


def run(command, record, policy=b"format: 1"):
    Path("r.yaml").write_bytes(record if isinstance(record, bytes) else record.encode())
    Path("studygate.yaml").write_bytes(policy)
    done = subprocess.run(["studygate", *command.split(), "r.yaml"], text=True, capture_output=True)
    assert done.returncode == 0, (record, done.stderr, done.stdout)
    return done.stdout


def studies(*files):
    return json.loads(run("check --format json", *files))["studies"]


def saved(text):
    data = yaml.safe_load(text)
    return [b"\xef\xbb\xbf" + text.encode(), text.replace("\n", "\r\n").encode(),
            text.replace("\n", "\r").encode(), text.rstrip().encode(), ("---\n" + text + "...\n").encode(),
            ("%YAML 1.2\n---\n" + text).encode(), text.replace("\n", "  \n\n").encode(), text.encode("utf-16"),
            json.dumps(data).encode(), json.dumps(data, indent="\t").encode(),
            json.dumps(data, separators=(",", ":")).encode(), yaml.safe_dump(data, sort_keys=False).encode()]


wanted = studies(clean)
assert wanted[0]["verdict"] == "ship"
for form in saved(clean):
    assert studies(form) == wanted, form
stricter = studies(clean, POLICY.encode())
assert stricter[0]["verdict"] == "no-ship"
for form in saved(POLICY):
    assert studies(clean, form) == stricter, form

# Each pair is a plain spelling and another one, in place of the first text.
for old, plain, *others in [
    ("better: higher", "better: higher", "better: Higher", "better: HIGHER", "better: 'higher'"),
    ("role: baseline", "role: baseline", "role: Baseline", "<<: {role: baseline}", "<<: [{role: floor}], role: baseline"),
    ("{role: candidate}", "{role: candidate, decision: no-ship, override: a}", "{role: candidate, decision: No-Ship, override: a}"),
    ("{role: candidate}", "{role: candidate}", "{role: candidate, decision: , against: null, workloads: [], label: ''}",
     "{role: candidate, x-owner: {team: a}}"),
    ("device: B200", "device: B200, gate: false", "device: B200, gate: False", "device: B200, gate: no", "device: B200, gate: off"),
    ("interleaved: true", "interleaved: true", "interleaved: yes", "interleaved: On"),
    ("t: 3.0", "t: 1.08x", "t: 1.08×", "t: 1.08X", "t: 1.08 x", "t: 1.08x over fp16"),
    ("t: 3.0", "t: 3.0", "t: 3000 us", "t: 3000 µs", "t: 3000 μs", "t: 3ms", "t: 3\u00a0ms", "t: '3.0'", "t: 3e0", "t: +3", "t: !!float 3"),
    ("t: 3.0", "t: 3 +- 0.5", "t: 3±0.5", "t: 3 +/- 0.5", "t: 3000 ± 500 us", "t: 3 ms ± 500 us", "t: 2.5..3.5", "t: 2500 us .. 3.5 ms"),
    ("t: 3.0", "t: null", "t: ~", "t: '-'", "t: ", "t: –"),
    ("t: 3.0", "t: nan", "t: .nan", "t: NaN", "t: .inf", "t: Infinity", "t: [3, nan]"),
    ("format: 1", "format: 1", "format: '1'", "format: 1.0"),
    ("{determinism: q}", "{determinism: q, builds: 3}", '{determinism: q, builds: "3"}'),
    ("q: 0.898", "q: -0.5", "q: −0.5"),
    ("{speedup: t}", "{speedup: t}", "{speedup: t, min: 1.10}", "{speedup: t, min: 1.1×, cells: Every}"),
    ("  rows:\n    - {variant: fp16, t: 3.6}\n    - {variant: fp8, t: 3.0}",
     "  rows: [{variant: fp16, t: 3.6}, {variant: fp8, t: 3.0}]",
     "  columns: [variant, job, x-mine, t]\n  rows: [[fp16, '-', 1, 3.6], [fp8, null, 2, 3.0]]",
     "  x-row: &row {variant: fp16, t: &time 3.6}\n  rows: [{<<: *row, t: *time}, {t: 3.0, <<: *row, variant: fp8}]"),
]:
    assert old in clean, old
    same = studies(clean.replace(old, plain))
    for other in others:
        assert studies(clean.replace(old, other)) == same, other

# Text stays the characters that were typed.
for commit in ("12345e7", "0123456"):
    section = run("render", clean.replace("fp16", "no") + f"date: 2026-01-02\nsource: {{commit: {commit}}}\n")
    assert all(text in section for text in ("TensorRT 11.10", f"`{commit}`", "2026-01-02", "| no |")), section
as_json = json.dumps(dict(yaml.safe_load(clean), title="FP8 \U0001F680 \\ud83d"))
assert run("render", as_json).startswith("## FP8 \U0001F680 \\")
