#!/usr/bin/python3
"""GitHub's parser reads a section as it was meant, whatever the labels and the prose hold."""
import json
import os
import random
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import yaml

root = Path(os.environ["ROOT"])
rng = random.Random(1)
PIECES = ["|", "\\|", "`", "``", "```", "~~~", "<", ">", "<b>", "</b>", "<!--", "-->", "*", "**", "_", "\\", "#", "# ", "- ", "1. ",
          "[", "]", "](", "![", "&amp;", "&", "$", "::", "##[", "=======", "<<<<<<< ", "---", "<pre>", "<details>", "- [x] ", "    ",
          "<!-- studygate:end every-form -->", "<!-- studygate:begin second -->", "| a | b |\n|---|---|\n| 1 |", "\n", "\n\n",
          "\n```\n", "é", "漢", "word", "a_b", " ", " ", "www.a.b", "http://a.b/c_d"]
PROSE = {"summary", "analysis", "code", "calibration", "note", "override", "includes", "notes", "data", "reference", "reason", "body",
         "expectation", "determinism", "Scale"}
TEXT = {"title", "subject", "label", "device", "item", "part", "failed", "timer", "repository", "commit"}


def studygate(*arguments, text=None):
    done = subprocess.run(["studygate", *arguments], input=text, text=True, capture_output=True)
    assert done.returncode == 0 or "[decision-mismatch]" in done.stderr and arguments[0] == "render", (arguments, done.stderr)
    return done.stdout


def words(element):
    return "".join(node.text or "" for node in element.iter() if node.tag.endswith(("}text", "}code")))


def parse(section):
    """Its headings down to level 3, and its tables as rows of texts."""
    studygate("lint", "-", text=section)
    xml = subprocess.run(["cmark-gfm", "-e", "table", "-e", "autolink", "-e", "strikethrough", "-t", "xml"], input=section, text=True,
                         capture_output=True, check=True).stdout
    tree = ElementTree.fromstring(xml)
    headings = [words(node) for node in tree.iter() if node.tag.endswith("}heading") and int(node.get("level")) <= 3]
    return headings, [[[words(cell) for cell in row] for row in table] for table in tree.iter() if table.tag.endswith("}table")]


def narrowest(table):
    """Its width in characters with every cell wrapped. A README on GitHub holds about 100."""
    return sum(3 + max(len(word) for cell in column for word in re.split(r" |(?<=–)", cell)) for column in zip(*table))


def one_line(text):
    return " ".join(text.split())


def noise():
    return "".join(rng.choices(PIECES, k=rng.randint(1, 6))) + rng.choice(("z", "", ""))


def scramble(node, key, keys):
    if isinstance(node, dict):
        return {name: value if name == "rules" else scramble(value, name, keys) for name, value in node.items()}
    if isinstance(node, list):
        return [scramble(item, key, keys) for item in node]
    text = noise()
    return text if key in keys and text.strip(" \n-") else node


records = [*root.glob("studies/*.yaml"), *Path(os.environ["SHARED"]).glob("records/*.yaml")]
if not Path(os.environ["SHARED"], "records").exists():
    print("skipped: the records of ../shared are not there")
for path in records:
    section = studygate("render", path)
    meant = [[re.split(r"(?<!\\)\|", line)[1:-1] for line in block.splitlines()] for block in re.findall(r"(?:^\|.*\n)+", section, re.M)]
    tables = parse(section)[1]
    assert [(len(table), len(table[0])) for table in tables] == [(len(table) - 1, len(table[0])) for table in meant], path
    assert all(any(row[column] for row in table[1:]) for table in tables for column in range(len(table[0]))), path
    assert all(narrowest(table) <= 100 for table in tables), path

clean = yaml.load((root / "tests/data/every-form.yaml").read_text().replace("<<: *stack, ", ""), yaml.BaseLoader)
clean = json.loads(json.dumps(clean).replace('"null"', "null"))
plain_headings, plain_tables = parse(studygate("render", "-", text=json.dumps(clean)))
for attempt in range(20):
    with_labels = attempt % 2
    record = scramble(clean, None, {*PROSE, "revisit", "quantized", *(TEXT if with_labels else ())})
    if with_labels:
        record["variants"]["fp8"]["label"] = label = "a" + noise()
        record["variants"]["fp16"]["label"] = baseline = noise() + "b"
    Path("r.yaml").write_text(json.dumps(record))
    section = studygate("render", "r.yaml")
    headings, tables = parse(section)
    assert len(headings) == len(plain_headings), (record, headings)
    if with_labels:
        cells = [one_line(cell) for table in tables for row in table for cell in row]
        assert one_line(label + " (ships)") in cells and one_line(baseline + " (baseline)") in cells, (label, baseline, tables)
        assert one_line(headings[0]).startswith(one_line(record["title"])), (record, headings[0])
    else:
        assert [table for table in tables if table[0] != ["a", "b"] and table in plain_tables] == plain_tables, record
    Path("README.md").unlink(missing_ok=True)
    studygate("readme", "--file", "README.md", "r.yaml")
    studygate("readme", "--check", "--file", "README.md", "r.yaml")
