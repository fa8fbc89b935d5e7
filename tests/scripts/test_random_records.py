#!/usr/bin/python3
"""Seeded random records that mix every feature. Terminal, Markdown, JSON and plot must agree on each."""
import json
import math
import os
import random
import re
import subprocess
import sys
import xml.etree.ElementTree as tree
from collections import Counter
from pathlib import Path

import jsonschema

COUNT = int(os.environ.get("RECORDS", 24))
random.seed(int(os.environ.get("SEED", 1)))
choice, chance = random.choice, lambda share: random.random() < share
POLICIES = ["", "coverage: {quality: one, determinism: optional}\nmetrics: {ERR: {limit: 0.03}, size: {limit: 90}}",
            "coverage: {determinism: every}\nthresholds: {proof: interval}\nrequire: {devices: [G0]}",
            "formats: {nvfp4: {against: 'fp8*', thresholds: {min: 0.8x, tolerance: 2x, from: baseline}}}"]


def some(names):
    return random.sample(names, random.randint(1, len(names)))


def from_file(folder, content, **selector):
    name = f"e{len(list(folder.iterdir()))}.json"
    (folder / name).write_text(json.dumps(content))
    return {"file": name, "pointer": "/*", **selector}


def value(folder, metric, variant, form):
    centre = round({"t": 10, "size": 100, "q": 0.9, "err": 0.02, "digest": 1}[metric] * random.uniform(0.998, 1.002)
                   * (choice([0.7, 0.7, 0.7, 0.95]) if variant != "base" and metric in ("t", "size") else 1), 4)
    form = form if chance(0.9) else random.randrange(10)
    if metric == "digest":
        return choice(["abc"] * 9 + ["abd"])
    if form == 1:
        return f"{centre * 0.99:.4f}..{centre:.4f}"
    if form == 2:
        return choice([f"{centre} +- 1%", f"<{centre}", f">{centre}", "nan" if chance(0.2) else None])
    if form == 3:
        return [round(centre * random.uniform(0.97, 1.02), 4) for _ in range(choice([1, 3, 7, 7]))]
    if form == 4 and metric in ("t", "size") and variant != "base":
        return choice(["1.3x", "1.05..1.4x", "30% less", "<1.2x"]) + " over base"
    if form == 4 and metric == "q":
        return f"{random.randint(355, 365)}/400"
    if form == 5 and metric in ("q", "err"):
        return from_file(folder, [int(chance(centre)) for _ in range(choice([50] * 9 + [40]))], **{"as": "examples"})
    if form == 6 and metric in ("q", "err"):
        return from_file(folder, [centre * random.uniform(0.9, 1.1) for _ in range(20)], **{"as": "examples"})
    return choice(["pass"] * 5 + ["fail", ["pass", "fail"]]) if form == 7 and metric == "q" else centre


def table(folder, metrics, variants, gpus, loads, builds):
    forms, rows = {metric: random.randrange(10) for metric in metrics}, []
    for gpu in [gpus] if chance(0.1) else [None] if chance(0.1) else gpus:
        for load in [loads] if loads and chance(0.1) else [None] if chance(0.2) or not loads else loads:
            for variant, build in ((variant, build) for variant in variants for build in builds if chance(0.95)):
                row = {"variant": variant, "hardware": gpu, "workload": load, "build": build}
                odd = choice([{"software": "A 0"}, {"retired": "old"}, {"builds": 3}, {"paired": True}, {"job": 2}])
                values = {metric: value(folder, metric, variant, forms[metric]) for metric in metrics}
                rows.append({**row, **(odd if chance(0.04) else {}), **({"failed": "crashed"} if chance(0.01) else values)})
    return {"metrics": metrics, "rows": rows}


def record(folder, name):
    gpus, loads = ["g0", "g1"][:choice([1, 2])], ["a", "b"][:choice([0, 2])]
    variants = {"base": {"role": "baseline"}, "fp8": {"role": "candidate"}}
    if chance(0.3):
        variants["bf16"] = {"role": choice(["floor", "reference"])}
    if chance(0.4):
        variants["fp4"] = {"role": "candidate", "against": "fp8", "recipe": {"weights": {"format": "nvfp4"}},
                           "hardware": some(gpus) if chance(0.2) else None}
    rules = [{"speedup": "t", "cells": choice(["any", None, None])}, {"speedup": "size"},
             {"quality": "q", "cells": choice(["mean", None]), "proof": choice(["interval", None, None])},
             {"quality": "err", **choice([{"limit": 0.03}, {"tolerance": "2x", "from": "baseline", "reason": "ours"}]),
              "cells": choice(["mean", None])}, {"determinism": choice(["q", "digest"])}]
    lower = {"better": "lower"}
    return {"format": 1, "family": name, "title": "Invented", "recipe": {"weights": {"format": "fp8"}},
            "hardware": {gpu: {"device": gpu.upper(), "software": {"A": 1}, "gate": chance(0.9)} for gpu in gpus},
            "workloads": {load: {"gate": chance(0.9)} for load in loads}, "variants": variants,
            "chosen": choice([None, None, None, []]),
            "speed": table(folder, {"t": {**lower, "unit": "ms"}, "size": {**lower, "unit": "MB"}}, variants, gpus, loads, [None]),
            "quality": table(folder, {"q": {"better": "higher", "ideal": 1}, "err": {**lower, "ideal": 0}, "digest": {"better": "same"}},
                             variants, gpus, loads, [1, 2][:choice([1, 2])]),
            "rules": some(rules), "waive": dict.fromkeys(["speedup", "quality", "determinism"], "An example.")}


def run(folder, *arguments):
    done = subprocess.run(["studygate", *arguments], cwd=folder, capture_output=True, text=True)
    odd = re.search(r".*(\(null\)|\bnan\b|\binf\b).*", done.stdout)
    if done.returncode not in (0, 1) or odd:
        faults.append(f"{folder}: {' '.join(arguments)}: exit {done.returncode}: {odd[0] if odd else done.stderr[-1500:]}")
    return done.stdout


def numbers(text):
    return re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?:e-?\d+)?", text)


def is_rounded(text, figures):
    """Whether the text is one of the figures, to the digits that it has."""
    digits, _, exponent = text.partition("e")
    step = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    return any(abs(float(text) - abs(figure)) <= 0.5001 * step for figure in figures)


def printable(rule, keys):
    """The rule's figures in each form that a report may give them: as they are, as a saving, or as a count."""
    figures = [cell[key] for cell in rule["cells"] for key in keys if cell.get(key) is not None]
    if rule["metric"] == "size":
        return [100 - 100 / figure for figure in figures]
    return figures + [whole(figure * 400) for figure in figures for whole in (round, math.ceil) if rule["metric"] == "q"]


def fault_of(doubt):
    return doubt["message"].split(". To settle it, ")[0]


def check_remarks(study, terminal, opening, section):
    for owner in study, *study["candidates"]:
        doubts = owner.get("doubts", ())
        texts = [text for key in ("gaps", "failures", "exceptions", "notes") for text in owner.get(key, ())]
        for text in (*texts, *map(fault_of, doubts)):
            assert text in terminal and text in section, f"a remark is lost: {text}"
        for text in owner.get("failures", ()):
            assert text in opening.split("\n|")[0], f"a failure is not among the reasons: {text}"
        for doubt in doubts:
            assert (doubt["accepted"] or f"{doubt['key']}: ") in terminal and (doubt["accepted"] or "") in opening, doubt
            assert fault_of(doubt) in opening, doubt
            count["doubts"] += 1


def check_rules(candidate, terminal, opening):
    block = re.search(rf"^  {candidate['variant']}: (.*)\n((?:    .*\n)*)", terminal, re.M)
    assert block[1].startswith("passes" if candidate.get("not_chosen") else candidate["verdict"])
    lines = re.findall(r"^    (pass|fail|\?)  +(.*)", block[2], re.M)
    for rule, (mark, line) in zip(candidate["rules"], lines):
        assert mark == rule["result"].replace("unknown", "?"), line
        needs = re.search(r"(?:needs|may by) ([\d.]+(?:e-?\d+)?)", line)
        if needs:
            # JSON has the stricter of a limit and a tolerance, and the line the one that decides.
            assert is_rounded(needs[1], printable(rule, ["bound"]) + [0.03] * ("the limit" in line)), line
            assert rule["rule"] == "determinism" or is_among(needs[1], opening), f"the section lacks the bound of: {line}"
            count["bounds"] += 1
    rows = "".join(re.findall(rf"^\| (?:\*\*)?{candidate['variant']}\b.*\n(?:\| \|.*\n)*", opening, re.M))
    results = {cell["result"] for rule in candidate["rules"] if rule["rule"] != "determinism"
               for cell in rule["cells"] if cell["gated"]}
    assert ("✗" in rows) == ("fail" in results), rows
    assert not rows or ("(ships)" in rows) == (candidate["outcome"] == "ship"), rows


def is_among(figure, text):
    """Whether the text has the figure, perhaps with other digits or within a range."""
    ranges = [sorted(map(float, ends)) for ends in re.findall(r"([\d.]*\d)–([\d.]*\d)", text)]
    return (any(is_rounded(figure, [float(other)]) or is_rounded(other, [float(figure)]) and "." in other for other in numbers(text))
            or any(low <= float(figure) <= high for low, high in ranges))


def check_plot(study, svg, section):
    root = tree.fromstring(svg)
    rules = [rule for candidate in study["candidates"] for rule in candidate["rules"]]
    marks = [path.get("class").split()[0] for path in root.findall("{*}path")]
    for result in ("pass", "fail") if rules else ():
        assert marks.count(result) - 1 == sum(cell["result"] == result for rule in rules for cell in rule["cells"]), result
    known = [figure for rule in rules for figure in printable(rule, ["value", "low", "high"])]
    for text in root.findall("{*}text"):
        ends = numbers(text.text.split(" of ")[0]) if text.get("class") == "end" else []
        assert all(is_among(end, section) for end in ends), f"the section lacks the plot's {text.text}"
        # JSON gives the worse end of a range, and not the worst sample, which counts against a limit.
        assert not ends or any(is_rounded(end, known) for end in ends) or "n\u00a0=" in section, f"JSON lacks {text.text}"
        count["figures"] += len(ends)


def check_agreement(folder, study):
    path = study["path"]
    terminal, short, section, svg = (run(folder, *command, path) for command in (
        ["check"], ["check", "--format", "markdown"], ["render"], ["plot"]))
    assert short.startswith("**") and short in section, "the short form is not the section's opening"
    opening, section = (re.sub(r"\\(.)", r"\1", text) for text in (short, section))
    check_remarks(study, terminal, opening, section)
    for candidate in study["candidates"]:
        check_rules(candidate, terminal, opening)
    check_plot(study, svg, section)


faults, verdicts, count = [], set(), Counter()
output_schema = json.loads(Path(os.environ["ROOT"], "schemas/output.schema.json").read_text())
for index, policy in enumerate(POLICIES):
    folder = Path(f"project{index}")
    folder.mkdir()
    (folder / "studygate.yaml").write_text(f"format: 1\nrecords: ['*.yaml']\nreadme: '{{family}}.md'\nplot: true\n{policy}\n")
    for name in (f"r{number}" for number in range(COUNT // len(POLICIES))):
        (folder / f"{name}.yaml").write_text(json.dumps(record(folder, name), indent=1))
        run(folder, "pr", "body", f"{name}.yaml")
    output = json.loads(run(folder, "check", "--format", "json"))
    jsonschema.validate(output, output_schema)
    for study in output["studies"]:
        verdicts.add(study["verdict"])
        try:
            check_agreement(folder, study)
        except AssertionError as fault:
            faults.append(f"{folder}/{study['path']}: {fault}")
    for command in (["index"], ["readme"]):
        run(folder, *command)
    if subprocess.run(["studygate", "lint", *folder.glob("*.md")]).returncode:
        faults.append(f"{folder}: a README does not pass lint")
print("\n".join(faults), verdicts, count)
sys.exit(bool(faults) or verdicts != {"ship", "no-ship", "inconclusive"} or len(count) < 3)
