#!/usr/bin/python3
"""python3-jsonschema agrees with us about our schemas, studies, policy and JSON output."""
import json
import os
import subprocess
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

root = Path(os.environ["ROOT"])


def studygate(*arguments, status=0):
    done = subprocess.run(["studygate", *arguments], cwd=root, text=True, capture_output=True)
    assert done.returncode == status, (arguments, done.returncode, done.stderr)
    return done.stdout


def validator(name):
    schema = json.loads(studygate("schema", name))
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def as_json(text):
    """As an editor sees it: keys and dates are strings."""
    return json.loads(json.dumps(yaml.safe_load(text), default=str))


record = validator("record")
studies = sorted(root.glob("studies/*.yaml"))
assert len(studies) >= 6
for path in studies:
    record.validate(as_json(path.read_text()))
record.validate(as_json(studygate("init", "example")))
small = (root / "tests/data/small.yaml").read_text()
record.validate(as_json(small.replace("role: baseline", "role: Baseline, x-mine: [1]")))
for wrong in ("role: basline", "role: baseline, lable: a", "label: a"):
    assert not record.is_valid(as_json(small.replace("role: baseline", wrong))), wrong

validator("policy").validate(as_json((root / "studygate.yaml").read_text()))
output = json.loads(studygate("check", "--format", "json", "studies", "missing.yaml", status=2))
assert len(output["studies"]) > len(studies) and output["findings"]
validator("output").validate(output)
