#!/usr/bin/python3
"""Breaks each comparison in src/gate/, one at a time, and sees whether a test fails.

usage: tests/mutants.py FOLDER    (a copy of the project is made there)
"""
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Each comparison is reversed; an ordering is also moved across its boundary.
CHANGES = {"<": (">=", "<="), "<=": (">", "<"), ">": ("<=", ">="), ">=": ("<", ">"), "==": ("!=",), "!=": ("==",),
           "fmin": ("fmax",), "fmax": ("fmin",), "MAX": ("MIN",)}
TOKENS = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\])*"|#include[^\n]*|->|(?P<comparison>[<>]=?|[=!]=|\b(?:fmin|fmax|MAX)\b)', re.S)
# The slowest come last, since the first failure is enough.
TESTS = ("test_rules", "test_verdict", "cli/check-", "cli/render-", "cli/review", "cli/every", "cli/policy", "test_cases",
         "test_accuracy", "test_policy", "test_gate", "test_section_wording", "test_no_wrong_ship")
UNIT_TESTS = [f"build/unit/{name}" for name in TESTS if Path(f"tests/unit/{name}.c").exists()]

copy = Path(sys.argv[1])
shutil.copytree(".", copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git", "build"))


def make(*arguments):
    return subprocess.run(["timeout", "300", "make", "-j2", "CFLAGS=-O0", "LDFLAGS=-s", *arguments], cwd=copy,
                          capture_output=True).returncode == 0


def tests_pass():
    assert make("all", *UNIT_TESTS), "it does not build"
    return all(subprocess.run(["timeout", "20", "tests/run.sh", "build", word], cwd=copy, capture_output=True).returncode == 0
               for word in TESTS)


assert tests_pass(), "the tests fail before anything is broken"
tried, survivors = {"reversed": 0, "moved": 0}, {"reversed": 0, "moved": 0}
for path in sorted(copy.glob("src/gate/**/*.c")):
    original = path.read_text()
    for token in TOKENS.finditer(original):
        for kind, change in zip(tried, CHANGES.get(token["comparison"], ())):
            path.write_text(original[:token.start()] + change + original[token.end():])
            tried[kind] += 1
            if tests_pass():
                survivors[kind] += 1
                line = original.count("\n", 0, token.start())
                print(f"survives: {path.name}:{line + 1}: {token[0]} to {change}: {original.splitlines()[line].strip()}", flush=True)
    path.write_text(original)
for kind in tried:
    print(f"{kind}: {tried[kind] - survivors[kind]} of {tried[kind]} fail a test")
sys.exit(survivors["reversed"] > 0)
