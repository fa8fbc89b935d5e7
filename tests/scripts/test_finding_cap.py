#!/usr/bin/python3
"""Many findings of one code become a hundred and a count. Other codes and the exit code stay."""
import json
import os
import subprocess
from pathlib import Path

clean = Path(os.environ["ROOT"], "tests/data/small.yaml").read_text()


def check(record, *flags):
    done = subprocess.run(["studygate", "check", "--format", "json", *flags, "-"], input=record, text=True, capture_output=True)
    return done.returncode, json.loads(done.stdout)["findings"]


for bad, left_out in ((100, None), (101, "1 more like this is"), (20_000, "19900 more like this are")):
    samples = ", ".join(["oops"] * bad)
    code, findings = check(clean.replace("t: 3.6", f"t: [{samples}]").replace("speedup: t", "speedup: u"))
    messages = [finding["message"] for finding in findings if finding["code"] == "bad-value"]
    assert code == 2 and all("oops" in message for message in messages[:100]), messages
    assert messages[100:] == ([f"{left_out} left out, starting here"] if left_out else []), messages[100:]
    assert findings[-1]["code"] == "unknown-id", findings[-1]

# Millions of bad samples would fill the memory, so their reading stops.
for bad, codes in ((100_000, {"bad-value"}), (100_050, {"bad-value", "limit"})):
    code, findings = check(clean.replace("t: 3.6", f"t: [{'a,' * bad}3]"))
    assert code == 2 and {finding["code"] for finding in findings} == codes, findings[-2:]
    assert findings[100]["message"].startswith(f"{min(bad, 100_001) - 100} more"), findings[100]

# The policy's severity reaches those that are left out too.
warned = clean + "revisit:\n" + "  - see #12\n" * 150
for severity, expected, count in (("warning", 0, 101), ("error", 1, 101), ("off", 0, 0)):
    Path("policy.yaml").write_text(f"{{format: 1, severity: {{cut-value: {severity}}}}}")
    code, findings = check(warned, "--policy", "policy.yaml")
    assert code == expected, (severity, code, findings[:1])
    assert [finding["severity"] for finding in findings if finding["code"] == "cut-value"] == [severity] * count
