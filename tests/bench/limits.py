#!/usr/bin/python3 -B
"""How long it takes to refuse an input that is past a limit, under a 256 MiB cap."""
import os
import sys
import tempfile
import timeit
from pathlib import Path

sys.path.insert(0, str(Path("tests/scripts").resolve()))
from limit_cases import REFUSALS, run, write

studygate = Path(sys.argv[1], "studygate").resolve()
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for limit, arguments, files in REFUSALS:
        write(files)
        seconds = min(timeit.repeat(lambda: run(studygate, arguments), number=1, repeat=5))
        print(f"{limit:18} {arguments[0]:7} {' '.join(list(files)[:2]):14} {seconds * 1000:7.0f} ms")
