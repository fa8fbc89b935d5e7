#!/usr/bin/python3
"""`pr validate`: how a description is read, and the command line and event of the script that it
replaces."""
import csv
import itertools
import json
import os
import subprocess
import unittest
from pathlib import Path

CONFIRMATION = "- [x] I have completed a self-review of this change."
VALID = f"""## Background

Why.

## Exit Criteria

When.

## Implementation

How.

### Change categories

- [ ] ABI
- [x] Documentation only

## Validation

### Commands and Results

Ran.

### Hardware, Environment, and Revisions

Where.

### Not Run / Remaining Gaps

Skipped.

## Contributor Self-Review

{CONFIRMATION}

## Notes For Future Readers

### Risk level

- [x] Low
- [ ] Medium
- [ ] High

Because.
"""
MISSING = "Missing required section: Background"
EMPTY = "Required section is empty: Background"
CATEGORY = "Select at least one Change categories option"
RISK = "Select exactly one Risk level option"
NO_RISK_LEVEL = "Missing required subsection: Notes For Future Readers / Risk level"
REVIEW = "Select the Contributor Self-Review confirmation"
NO_RATIONALE = ["Required section is empty: Notes For Future Readers",
                "Required subsection is empty: Notes For Future Readers / Risk level"]
BLANKS = ("\t\v\f\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
          "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000")
LINE_ENDS = itertools.cycle(("\n", "\r\n", "\r"))


def run(*arguments, text=""):
    done = subprocess.run(["studygate", "pr", "validate", *arguments], capture_output=True,
                          input=text.encode())
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def run_event(text):
    Path("event.json").write_bytes(text if isinstance(text, bytes) else text.encode())
    return run("--event", "event.json")


def run_body(body, **more):
    return run_event(json.dumps({"pull_request": {"body": body, **more}}))


def outcome(messages):
    if not messages:
        return 0, "Pull-request metadata is complete.\n", ""
    return (1, "".join(f"::error title=PR metadata::{message}\n" for message in messages),
            f"ERROR: Pull-request metadata has {len(messages)} error(s)\n")


class Reading(unittest.TestCase):
    def expect(self, old, forms, *messages):
        self.assertIn(old, VALID)
        for new in forms:
            end = next(LINE_ENDS)
            with self.subTest(new=new, end=end):
                body = VALID.replace(old, new).replace("\n", end)
                self.assertEqual(run_body(body), outcome(messages))

    def test_headings(self):
        self.expect("## Background", [
            "## BACKGROUND", "##\tBackground  ", "## Background ##", "   ## Background",
            "Background\n---", "**Background**\n-", "## **Background**", "## `Background`",
            "## [Background](#a)", "\ufeff## Background", "## Bac\u212aground",
            "## Background <!-- a -->", "## \xa0Background\u3000", "Hello.\n## Background",
            "### Early\n\n## Background", "<details>\n\n## Background",
            "## Background\n\n## background", "[a]: b\nBackground\n---", "| a |\n| - |\n## Background"])
        self.expect("### Risk level", ["### Ri\u017fk level"])
        self.expect("## Background", [
            "##Background", "# Background", "### Background", "Background\n===", "    ## Background",
            "## Background:", "## Back ground", "## Background\u200b", "> ## Background",
            "- ## Background", "- a\n\n  ## Background", "```\n## Background\n```",
            "~~~\n## Background\n~~~", "<!--\n## Background\n-->", "<!-- a --> ## Background",
            "<details>\n## Background", "Some\nBackground\n---", "\\## Background"], MISSING)
        self.expect("## Exit Criteria", ["## Exit  Criteria"],
                    "Missing required section: Exit Criteria")

    def test_content(self):
        self.expect("Why.", [
            ".", "\u200b", "\ufeff", "# Title", "#### Title", "Title\n===", "Why.\n---",
            "Risk level\n---", "```\n## Other\n```", "```\n- [x] a\n```", "    code", "> ## Other",
            "- ## Other", "- [ ] a\nbelow", "- [ ] a\n\n  below", "> - [x] a", "- [x]a", "- [] a",
            "`<!--` and `-->`", "`<!-- a -->`", "```\n<!-- a -->\n```", "<!-- a --> b", "a <!-- b",
            "![](a.png)", "<img src=a.png>", "| a |\n| - |", "### Other\n\nWhy.",
            "- [x] `<!--`\nbelow `-->`", "<details>\n<summary>a</summary>\n</details>",
            "<!-- a --> ## Other"])
        self.expect("Why.", [
            "", "---", "* * *", "```\n```", "```text\n\n```", "[a]: https://example.com", "&nbsp;",
            "-", "1.", ">", "- \n- ", "<br>", "<!-- a -->", "<!-- a\n\nb -->", "<!-- a --> <!-- b -->",
            "### Other", "- [ ] a", "* [x] a", "+ [x] a\n  - [ ] b", "1. [x] a",
            "- [x] a <!-- b\nc -->", "- [x] a\n<!-- b -->", "## Other\n\nWhy.", "- <!-- a -->",
            "Why.\n\n## Background", BLANKS], EMPTY)

    def test_boxes(self):
        self.expect("- [x] Low", [
            "- [X] Low", "* [x] Low", "+ [x] Low", "1. [x] Low", "1) [x] Low", "  - [x] Low",
            "-\t[x] Low", "- [x]\tLow", "-   [x]   Low  ", "- [x] **Low**", "- [x] `Low`",
            "- [x] Low\xa0", "- [x] Low <!-- a -->", "- [x] Low <!-- a\nb -->", "- a\n  - [x] Low",
            "- [x] Low\n- [x] Low", "- [x] Low\n- [ ] Low", "- [x] Low\n- [x] Other",
            "- [x] Low\nbelow", "#### Deeper\n\n- [x] Low", "- [x] Low\n---"])
        self.expect("- [x] Low", [
            "- [ ] Low", "- [x] low", "- [x] Low: prose only",
            "- [x] Low\n- [x] High", "> - [x] Low", "```\n- [x] Low\n```", "    - [x] Low",
            "<!--\n- [x] Low\n-->", "- [ ] not [x] Low", "- \\[x] Low", "- [x]\nLow"], RISK)
        self.expect("- [x] Documentation only", ["### Other\n\n- [x] ABI", "- [x] Low"], CATEGORY)
        self.expect(CONFIRMATION, ["", CONFIRMATION[:-1], CONFIRMATION.replace("x", " ")], REVIEW)
        self.expect("\nBecause.", ["", "\n<!-- why -->", "* [ ] Because."], *NO_RATIONALE)

    def test_a_mistyped_box_is_pointed_at(self):
        line = VALID[:VALID.index("- [x] Low")].count("\n") + 1
        for typed, box in (("- [x ] Low", "[x ]"), ("- [ x] Low", "[ x]"), ("- [ X ] **Low**", "[ X ]"), ("- [✓] Low", "[✓]"),
                           ("-[x] Low", "[x]"), ("- [x]Low", "[x]"), ("[x] Low", "[x]")):
            code, stdout, stderr = outcome([RISK])
            hint = f"The {box} on line {line} is not a ticked box; write the line as: - [x] Low"
            self.assertEqual(run_body(VALID.replace("- [x] Low", typed)),
                             (code, stdout, f"::notice title=PR metadata::{hint}\n{stderr}"))
        self.expect("- [x] Low", ["- [x] Low\n- [x ] High"])
        self.expect("- [x] Low", ["- [] Low", "- [x ] Other", "```\n- [x ] Low\n```"], RISK)

    def test_subsections(self):
        self.expect("How.", [""], "Required section is empty: Implementation")
        self.expect("Ran.", ["", "Ran.\n\n### Commands and Results", "### Other\n\nRan."],
                    "Required subsection is empty: Validation / Commands and Results")
        self.expect("### Risk level", ["## Risk level"], NO_RATIONALE[0], NO_RISK_LEVEL, RISK)
        self.expect("### Risk level", [
            "A.\n\n## Other\n\n### Risk level", "A.\n\n<!-- a\n\n### Risk level"], NO_RISK_LEVEL, RISK)

    def test_a_draft_needs_no_self_review(self):
        body = VALID.replace("## Contributor Self-Review", "").replace(CONFIRMATION, "")
        self.assertEqual(run_body(body, draft=True), outcome([]))
        self.assertEqual(run("--body", "-", "--draft", text=body), outcome([]))
        refused = outcome(["Missing required section: Contributor Self-Review", REVIEW])
        self.assertEqual(run("--body", "-", text=body), refused)
        for draft in (False, None, "true", 1):
            self.assertEqual(run_body(body, draft=draft), refused)
        self.assertIn("has 12 error(s)", run_body("", draft=True)[2])

    def test_shared_cases(self):
        folder = Path(os.environ["SHARED"], "pr")
        if not folder.is_dir():
            print("skipped: the reference descriptions are absent")
            return
        with open(folder / "cases.tsv", newline="") as table:
            cases = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case["file"]):
                body = (folder / "cases" / case["file"]).read_bytes().decode()
                messages = case["messages"].split(" | ") if case["exit"] == "1" else []
                self.assertEqual(run_body(body, draft="-draft-" in case["file"]), outcome(messages))


class Events(unittest.TestCase):
    def test_a_body_that_is_no_text_is_empty(self):
        empty = run_body("")
        self.assertIn("has 14 error(s)", empty[2])
        for body in (None, 7, True, [VALID], {}):
            self.assertEqual(run_body(body), empty)
        self.assertEqual(run_event('{"pull_request": {}}'), empty)

    def test_json_as_python_reads_it(self):
        body = json.dumps(VALID + "\ud800 \0 \U0001f600")
        event = '{"n": [NaN, -Infinity], "pull_request": 1, "pull_request": {"body": "", "body": %s}}'
        self.assertEqual(run_event(event % body), outcome([]))

    def test_no_pull_request(self):
        for text in ("{}", "[]", "null", '{"pull_request": null}', '{"pull_request": []}',
                     '{"Pull_Request": {}}'):
            self.assertEqual(run_event(text), (
                1, "", "ERROR: GitHub event does not contain pull_request metadata\n"))

    def test_a_broken_event_is_one_line(self):
        valid = json.dumps({"pull_request": {"body": VALID}}).encode()
        results = [run_event(text) for text in (
            b"", b"{", valid + b"x", b"\xef\xbb\xbf" + valid, valid.replace(b"Why", b"\xff"),
            valid.decode().encode("utf-16"), b"[" * 100000)]
        results += [run("--event", path) for path in (".", "", "absent\n::error::##[error]")]
        for code, out, error in results:
            self.assertEqual((code, out), (1, ""))
            self.assertRegex(error, r"\AERROR: [^\n]+\n\Z")
            self.assertNotIn("##[", error)

    def test_limits(self):
        Path("large.md").write_text("a" * (4 * 2**20 + 1))
        for code, out, error in (run_body("a" * 4 * 2**20), run("--body", "large.md")):
            self.assertEqual((code, out), (2, ""))
            self.assertIn("limit of 4 MiB", error)
        self.assertEqual(run_body(VALID + "\U0001f600" * 65536), outcome([]))

    def test_command_line(self):
        Path("-").write_text(json.dumps({"pull_request": {"body": VALID}}))
        for arguments in (["--event", "-"], ["--event=-"], ["--ev", "-"], ["--e=-"],
                          ["--event", "absent", "--event", "-"]):
            self.assertEqual(run(*arguments), outcome([]))
        for arguments in ([], ["--event"], ["--events", "-"], ["--event", "-", "more"],
                          ["--event", "-", "--body", "-"], ["--event", "-", "--draft"]):
            code, out, error = run(*arguments)
            self.assertEqual((code, out), (2, ""))
            self.assertIn("usage: ", error)
        for flag in ("-h", "--help", "--he"):
            code, out, error = run(flag)
            self.assertEqual((code, error), (0, ""))
            self.assertIn("--event FILE", out)


unittest.main()
