"""An input past each limit, for the test that it is refused and the benchmark of how quickly."""
import os
import resource
import shutil
import subprocess
from pathlib import Path

clean = (Path(__file__).resolve().parent.parent / "data/small.yaml").read_text()
# A sanitizer reserves terabytes of addresses, so it cannot run under a cap.
SANITIZED = os.environ.get("BUILD", "").endswith("san")
MIB = 1 << 20
ROW = "    - {variant: fp8, t: 3.0}\n"
CHECK = ["check", "r.yaml"]


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (256 * MIB, 256 * MIB))


def write(files):
    """A number stands for a file of that many zeros."""
    shutil.rmtree("case", ignore_errors=True)
    os.mkdir("case")
    for name, text in files.items():
        with open(f"case/{name}", "w") as file:
            file.truncate(text) if isinstance(text, int) else file.write(text)


def run(studygate, arguments):
    with open("/dev/zero") as endless:
        return subprocess.run([studygate, *arguments], cwd="case", stdin=endless, text=True, capture_output=True,
                              preexec_fn=None if SANITIZED else cap)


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


def evidence(selector):
    return clean.replace("t: 3.0", f"t: {{{selector}}}")


# The limit, a record at or under it, and one past it.
RECORDS = [
    ("16 MiB", clean + "#" * (16 * MIB - len(clean)), clean + "#" * (16 * MIB)),
    ("16 MiB", laughs(6), laughs(12)),
    ("64", clean + "x-deep: " + "[" * 63 + "]" * 63, clean + "x-deep: " + "[" * MIB),
    ("64", chain(63), chain(65)),
    ("100,000 rows", rows(99_996, "job"), rows(99_997, "job")),
    ("100,000 rows", clean, clean.replace(ROW, "    - [a]\n" * (MIB + MIB // 2))),
    ("100 rows", rows(100, "build"), rows(101, "build")),
    ("5,000,000 results", crowd(100), crowd(3000)),
    ("1 MiB of prose", clean + "analysis: " + "a " * (MIB // 2 - 100), clean + "analysis: " + "a " * (MIB // 2)),
]

SAMPLES = 10_000_001
# The limit, the command, and its files.
REFUSALS = [
    *((limit, CHECK, {"r.yaml": past}) for limit, _, past in RECORDS),
    ("16 MiB", ["check", "-"], {}),
    ("100,000 rows", CHECK, {"r.yaml": clean.replace(ROW, "    - {file: a.csv}\n"),
                             "a.csv": "variant,job,t\n" + "".join(f"fp8,{i},3\n" for i in range(2_000_000))}),
    ("4 MiB", ["lint", "a.md"], {"a.md": 4 * MIB + 1}),
    ("4 MiB", ["readme", "--file", "a.md", "r.yaml"], {"r.yaml": clean, "a.md": 4 * MIB + 1}),
    ("4 MiB", ["pr", "validate", "--event", "a.json"], {"a.json": 4 * MIB + 1}),
    ("10,000 files", CHECK, {"r.yaml": evidence("file: '*.log', match: (.)"), **{f"{i}.log": 0 for i in range(10_001)}}),
    ("256 MiB", CHECK, {"r.yaml": evidence("file: a.log, match: (.)"), "a.log": 256 * MIB + 1}),
    ("4 GiB", CHECK, {"r.yaml": evidence("file: a.jsonl, pointer: /*/t"), "a.jsonl": 4096 * MIB + 1}),
    ("10,000,000", CHECK, {"r.yaml": evidence("file: a.json, pointer: /*"), "a.json": "[" + "1," * SAMPLES + "1]"}),
    ("10,000,000", CHECK, {"r.yaml": evidence("file: a.csv, column: t"), "a.csv": "t\n" + "1\n" * SAMPLES}),
    ("10,000,000", CHECK, {"r.yaml": evidence("file: a.log, match: (1)"), "a.log": "1\n" * SAMPLES}),
]
