"""Small records in flow-style YAML, and what `check` concludes of them."""
import json
import subprocess
import unittest
from pathlib import Path
from types import SimpleNamespace

BASE, NEW = "base: {role: baseline}", "new: {role: candidate}"
TWO_GPUS = "g0: {device: G0}, g1: {device: G1}"
METHOD = "timer: clock, includes: all, synchronized: true, interleaved: true"
SPEED, QUALITY, BUILDS = "{speedup: t}", "{quality: q}", "{determinism: q}"
FAST = "base t: 10; new t: 5"
# What most records here would get, and no test is about.
USUAL = {"waived", "unused", "relaxed"}


def rows(text):
    """ "base q: 1; new q: 2" is two rows."""
    return ", ".join("{variant: %s, %s}" % tuple(row.split(None, 1)) for row in text.split(";") if row.strip())


def judge(rules, speed="", quality="", *, variants=f"{BASE}, {NEW}", hardware="g0: {device: G0}", workloads="",
          policy=None, waive=None, more="", files=None, method=METHOD, metrics="", accept="",
          recipe="weights: {format: fp8-e4m3}"):
    """A kind that `rules` lacks is waived, unless `waive` says what is. `accept` waives doubts."""
    if waive is None:
        waive = [kind for kind in ("speedup", "quality", "determinism") if kind + ":" not in rules]
    Path("r.yaml").write_text(f"""format: 1
family: example
title: Invented figures
recipe: {{{recipe}}}
hardware: {{{hardware}}}
workloads: {{{workloads}}}
variants: {{{variants}}}
speed:
  method: {{{method}}}
  metrics: {{t: {{unit: ms, better: lower}}, rate: {{unit: tok/s, better: higher}}, size: {{unit: MB, better: lower}}}}
  rows: [{rows(speed)}]
quality:
  metrics: {{q: {{better: higher, ideal: 1}}, pct: {{better: higher, unit: "%"}}, err: {{better: lower, ideal: 0}},
    digest: {{better: same}}, {metrics}}}
  rows: [{rows(quality)}]
rules: [{rules}]
waive: {{{"".join(kind + ": not the point, " for kind in waive)}{accept}}}
{more}""")
    Path("p.yaml").write_text("format: 1\n" + (policy or ""))
    for name, content in (files or {}).items():
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return check("--policy", "p.yaml", "r.yaml")


def check(*arguments):
    run = subprocess.run(["studygate", "check", "--format", "json", *arguments], capture_output=True, text=True)
    assert run.returncode in (0, 1, 2), run.stderr
    output = json.loads(run.stdout)
    study = output["studies"][0]
    candidates = study.get("candidates", [])
    last = candidates[-1] if candidates else {}
    cells = last["rules"][-1]["cells"] if last.get("rules") else []
    found = [finding for finding in output["findings"] if finding["code"] not in USUAL]
    return SimpleNamespace(
        exit=run.returncode, verdict=last.get("verdict", "invalid"), candidates=candidates, last=last, cells=cells,
        cell=cells[-1] if cells else None, findings=found, codes=sorted({finding["code"] for finding in found}),
        open=sorted({doubt["key"] for doubt in last.get("doubts", []) if doubt["accepted"] is None}),
        accepted={doubt["key"]: doubt["accepted"] for doubt in last.get("doubts", []) if doubt["accepted"]},
        said=" | ".join(finding["message"] for finding in found))


class Case(unittest.TestCase):
    def expect(self, result, verdict, *codes):
        self.assertEqual((result.verdict, result.codes), (verdict, sorted(codes)), result.said)
        return result
