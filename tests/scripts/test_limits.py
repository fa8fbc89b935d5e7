#!/usr/bin/python3
"""An input past a limit is refused by name, within 256 MiB. A record at the limit is read."""
import json
import os

from limit_cases import CHECK, RECORDS, REFUSALS, evidence, run, write

studygate = os.environ["BUILD"] + "/studygate"
for limit, within, _ in RECORDS:
    write({"r.yaml": within})
    read = run(studygate, CHECK)
    assert read.returncode == 0, (limit, read.stderr[:500])

for limit, arguments, files in REFUSALS:
    write(files)
    refused = run(studygate, arguments)
    if "json" in arguments:
        [finding] = json.loads(refused.stdout)["findings"]
        assert refused.returncode == 2 and f"limit of {limit}" in finding["message"], (limit, finding)
        continue
    assert refused.returncode == 2 and not refused.stdout, (limit, refused.returncode, refused.stderr[:500])
    assert f"limit of {limit}" in refused.stderr, (limit, refused.stderr[:500])
    assert refused.stderr.lower().count("error:") == 1, (limit, refused.stderr[:500])

if "san" not in os.environ["BUILD"]:
    write({"r.yaml": evidence("file: a.json, pointer: /*/t"), "a.json": "[" + '{"t":1},' * 5_000_000 + "1]"})
    starved = run(studygate, CHECK)
    assert starved.returncode == 2 and "memory ran out" in starved.stderr, (starved.returncode, starved.stderr[:500])
