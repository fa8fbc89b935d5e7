#!/usr/bin/python3
"""An input past a limit is refused by name, within 256 MiB. A record at the limit is read."""
import os

from limit_cases import CHECK, RECORDS, REFUSALS, SANITIZED, evidence, run, write

studygate = os.environ["BUILD"] + "/studygate"


def is_too_slow(texts):
    """The largest inputs take a sanitizer's build a minute, so only the plain build reads them."""
    return SANITIZED and any(isinstance(text, str) and len(text) > 2_000_000 for text in texts)


for limit, within, _ in RECORDS:
    if is_too_slow([within]):
        continue
    write({"r.yaml": within})
    read = run(studygate, CHECK)
    assert read.returncode == 0, (limit, read.stderr[:500])

for limit, arguments, files in REFUSALS:
    if is_too_slow(files.values()):
        continue
    write(files)
    refused = run(studygate, arguments)
    assert refused.returncode == 2 and not refused.stdout, (limit, refused.returncode, refused.stderr[:500])
    assert f"limit of {limit}" in refused.stderr, (limit, refused.stderr[:500])
    assert refused.stderr.lower().count("error:") == 1, (limit, refused.stderr[:500])

if not SANITIZED:
    write({"r.yaml": evidence("file: a.json, pointer: /*/t"), "a.json": "[" + '{"t":1},' * 5_000_000 + "1]"})
    starved = run(studygate, CHECK)
    assert starved.returncode == 2 and "memory ran out" in starved.stderr, (starved.returncode, starved.stderr[:500])

    # Only what the pointer reads is built, and the whole would not fit.
    write({"r.yaml": evidence("file: a.json, pointer: /t"), "a.json": '{"events": [' + '{"t":1},' * 2_000_000 + '1], "t": 3}'})
    read = run(studygate, [*CHECK, "--require", "ship"])
    assert read.returncode == 0, (read.returncode, read.stderr[:500])
