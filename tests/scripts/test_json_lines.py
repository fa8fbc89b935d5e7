#!/usr/bin/python3
"""JSON Lines that are too large to hold give the same values, places and digest as small ones."""
import hashlib
import json
import subprocess
from pathlib import Path

RECORD = """format: 1
family: example
title: Many examples
recipe: {summary: Invented figures.}
hardware: {cpu: {device: CPU}}
variants: {a: {role: baseline}, b: {role: candidate}}
quality:
  metrics: {acc: {better: higher}}
  rows:
    - {variant: a, acc: {file: a.jsonl, SELECTOR}}
    - {variant: b, acc: {file: b.jsonl, SELECTOR}}
rules: [{quality: acc}]
waive: {speedup: Quality alone., determinism: Quality alone.}
"""
COUNT = 1000


def lines(padding: int, wrong: range) -> list[str]:
    # One line is longer than a part, and every line holds what looks like the place between two.
    return [json.dumps({"doc_id": i, "doc": {"text": '}\n{"' + "x" * padding * (50 if i == 7 else 1)},
                        "metrics": ["acc"], "acc": i not in wrong}) for i in range(COUNT)]


def run(*arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(["studygate", *arguments, "r.yaml"], text=True, capture_output=True)
    assert done.returncode == status, done.stderr
    return done


def cell() -> tuple[int, int, int]:
    done = run("check", "--format", "json")
    found = json.loads(done.stdout)["studies"][0]["candidates"][0]["rules"][0]["cells"][0]
    return found["examples"], found["lost"], found["gained"]


for selector in "tool: lm-eval-samples", "pointer: /*/acc, as: examples, id: doc_id":
    Path("r.yaml").write_text(RECORD.replace("SELECTOR", selector))
    for padding in 1, 2500:
        Path("a.jsonl").write_text("\n".join(lines(padding, range(10))) + "\n")
        other = lines(padding, range(8, 13))
        saved = ("\ufeffloading\r\n" + "\r\n\r\n".join(reversed(other))).encode()
        Path("b.jsonl").write_bytes(saved)
        assert cell() == (COUNT, 3, 8), (selector, padding)
        assert hashlib.sha256(saved).hexdigest()[:8] in run("render").stdout

        # A first line that is a part by itself does not pass for a log with prefixes.
        Path("b.jsonl").write_text("\n".join(["INFO " + other[0], other[7], *other[1:7], *other[8:]]))
        assert "b.jsonl:1:1: a line has other text before its JSON" in run("check").stderr

        for text, place, message in [
            ("\n".join(other)[:-20], COUNT, "ends too early"),
            ("\n".join(other + other[900:901]), COUNT + 1, "is also at b.jsonl:901"),
        ]:
            Path("b.jsonl").write_text(text)
            done = run("check", status=2)
            assert f"b.jsonl:{place}:" in done.stderr and message in done.stderr, done.stderr

# A file that many rows read is kept, and each of them still gets its own lines.
Path("a.jsonl").write_text("".join(json.dumps({"w": i % 5, "acc": i % 5 / 8, "x": "x" * 200}) + "\n"
                                   for i in range(COUNT)))
Path("r.yaml").write_text(RECORD[:RECORD.index("    - {")].replace("quality:", "workloads: {w0: {}, w1: {}, w2: {}, w3: {}, w4: {}}\nquality:") + "".join(
    f"    - {{variant: a, workload: w{w}, acc: 0}}\n"
    f"    - {{variant: b, workload: w{w}, acc: {{file: a.jsonl, pointer: /*/acc, as: sum, where: {{w: {w}}}}}}}\n"
    for w in range(5)) + RECORD[RECORD.index("rules:"):])
cells = json.loads(run("check", "--format", "json").stdout)["studies"][0]["candidates"][0]["rules"][0]["cells"]
assert [found["value"] for found in cells] == [0, 25, 50, 75, 100], cells
