#!/usr/bin/python3
"""A record past a limit is refused by name, within 256 MiB. One at the limit is read."""
import os
import resource
import subprocess
from pathlib import Path

clean = (Path(os.environ["ROOT"]) / "tests/data/small.yaml").read_text()
MIB = 1 << 20
ROW = "    - {variant: fp8, t: 3.0}\n"


def cap():
    # A sanitizer reserves terabytes of addresses.
    if "san" not in Path(os.environ["BUILD"]).name:
        resource.setrlimit(resource.RLIMIT_AS, (256 * MIB, 256 * MIB))


def check(text):
    Path("r.yaml").write_text(text)
    return subprocess.run(["studygate", "check", "r.yaml"], text=True, capture_output=True, preexec_fn=cap)


def rows(count, key):
    return clean.replace(ROW, "".join(f"    - {{variant: fp8, {key}: {i}, t: 3}}\n" for i in range(count)))


def laughs(levels):
    return clean + "x-0: &a0 [aaaaaaaa]\n" + "".join(
        f"x-{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]\n" for i in range(1, levels))


def crowd(count):
    more = "".join(f"  v{i}: {{role: candidate}}\n" for i in range(count))
    return clean.replace("speed:", more + "speed:", 1) + "  - {speedup: t}\n" * count


def chain(length):
    return clean + "x-0: &a0 []\n" + "".join(f"x-{i}: &a{i} [*a{i - 1}]\n" for i in range(1, length))


for limit, within, past in [
    ("16 MiB", clean + "#" * (16 * MIB - len(clean)), clean + "#" * (16 * MIB)),
    ("16 MiB", laughs(6), laughs(12)),
    ("64", clean + "x-deep: " + "[" * 63 + "]" * 63, clean + "x-deep: " + "[" * MIB),
    ("64", chain(63), chain(65)),
    ("100,000 rows", rows(99_996, "job"), rows(99_997, "job")),
    ("100,000 rows", clean, clean.replace(ROW, "    - [a]\n" * (MIB + MIB // 2))),
    ("100 rows", rows(100, "build"), rows(101, "build")),
    ("5,000,000 results", crowd(100), crowd(3000)),
    ("1 MiB of prose", clean + "analysis: " + "a " * (MIB // 2 - 100), clean + "analysis: " + "a " * (MIB // 2)),
]:
    read, refused = check(within), check(past)
    assert read.returncode == 0, (limit, read.stderr[:500])
    assert refused.returncode == 2 and not refused.stdout, (limit, refused.returncode, refused.stderr[:500])
    assert f"limit of {limit}" in refused.stderr and refused.stderr.count("error:") == 1, (limit, refused.stderr[:500])

with open("/dev/zero") as endless:
    refused = subprocess.run(["studygate", "check", "-"], stdin=endless, text=True, capture_output=True, preexec_fn=cap)
assert refused.returncode == 2 and "limit of 16 MiB" in refused.stderr, refused.stderr
