#!/usr/bin/python3
"""`pr title`, `pr body` and `pr validate --study`."""
import itertools
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, edit, git, replace, write

SHIPPED = STUDY.replace("9.5", "8.0")
BEGIN = "<!-- studygate:begin kettle.results -->"
END = "<!-- studygate:end kettle.results -->"
CONFIRMATION = "I have completed a self-review of this change."
FORGERIES = [
    "## Background", "Background\n---", "### Risk level\n\n- [x] High", "[x] High", "* [X] High",
    "a\n1. [x] High", f"- [x] {CONFIRMATION}", "```", "a\n\n~~~\nb", "<!--", "a\n\n<!-- b", "<details>",
    "<div hidden>\n\na", '<a title="', END, f"a\n\n{BEGIN}", "::error::a", "a\n  ::error::b", "##[error]a",
    "a\r## Validation\r- [x] High", "<!-- only a comment -->", "---", "&nbsp;", "- [ ] a", "[a]: b",
    "| a |\n| - |\n| b | c |"]


def with_prose(text):
    """A record with the text in every place that takes prose or a label."""
    quoted = json.dumps(text)
    record = replace(STUDY, "An example with invented figures.", quoted)
    record = replace(record, "label: FP8", f"label: {quoted}, decision: ship, override: {quoted}")
    record = replace(record, "recipe: {", f"recipe: {{summary: {quoted}, kept: [{quoted}], ")
    record = replace(record, "device: B200", f"device: B200, note: {quoted}")
    record = replace(record, "{speedup: latency", f"{{reason: {quoted}, speedup: latency")
    return record + "".join(f"{key}: {json.dumps(value)}\n" for key, value in {
        "subject": text, "analysis": text, "revisit": [text], "source": {"code": text},
        "not_tried": [{"item": text, "reason": text}],
        "pr": {"background": text, "notes": text, "rationale": text}}.items())


def with_workloads(count):
    rows = "".join(f"    - {{variant: {variant}, workload: w{i}, latency: {time + i}}}\n"
                   for i in range(count) for variant, time in (("fp16", 10000.5), ("fp8", 9990.25)))
    workloads = json.dumps({f"w{i}": {"label": f"Größe {i}"} for i in range(count)})
    return replace(STUDY, "    - {variant: fp8, latency: 9.5}\n", rows) + f"workloads: {workloads}\n"


def ticked(body):
    return re.findall(r"(?mi)^[ >]*(?:[-*+]|\d+[.)]) +\[x\] (.*)", body)


class Descriptions(InScratch):
    def setUp(self):
        super().setUp()
        self.bodies = []

    def tearDown(self):
        if self.bodies:
            self.expect(0, "studygate", "lint", *(self.scratch / name for name in self.bodies))

    def generate(self, record, *flags):
        write("study.yaml", record)
        self.expect(0, "studygate", "pr", "body", *flags, "study.yaml")
        return self.stdout

    def validate(self, code, body, *flags, record="study.yaml"):
        return self.expect(code, "studygate", "pr", "validate", "--body", "-", "--study", record, *flags, text=body)

    def sound(self, record):
        body = self.generate(record, "--self-reviewed")
        self.validate(0, body)
        write("body.md", body)
        self.bodies.append(f"body{len(self.bodies)}.md")
        write(self.scratch / self.bodies[-1], body)
        self.assertLessEqual(len(body.replace("\n", "\r\n")), 65536)
        return body

    def test_real_studies(self):
        records = sorted(Path(os.environ["ROOT"], "studies").glob("*.yaml"))
        self.assertTrue(records)
        for record in records:
            with self.subTest(record.name):
                body = self.expect(0, "studygate", "pr", "body", "--self-reviewed", record)
                self.validate(0, body, record=record)
                write(f"{record.stem}.md", body)
                section = self.expect(0, "studygate", "render", record).splitlines()
                for line in body[:body.index("<!-- studygate:end")].splitlines()[2:]:
                    self.assertIn(line, section)
        self.expect(0, "studygate", "lint", *Path().glob("*.md"))

    def test_titles(self):
        second = replace(STUDY, "  fp8: {", "  fp4: {role: candidate, recipe: {weights: {format: nvfp4}}}\n  fp8: {")
        for record, title in (
                (STUDY, "docs(kettle): record why FP8 is not shipped"),
                (SHIPPED, "feat(kettle): ship FP8"),
                (replace(SHIPPED, "  - {determinism: accuracy}\n", ""), "docs(kettle): record an inconclusive study of FP8"),
                (replace(second, "9.5", "8.0"), "feat(kettle): ship FP8"),
                (replace(second, "9.5}", "9.5}\n    - {variant: fp4, latency: 9.9}"),
                 "docs(kettle): record why FP4 and FP8 are not shipped"),
                (replace(SHIPPED, ", label: FP8", ""), "feat(kettle): ship FP8"),
                (SHIPPED.replace("fp8-e4m3", "k-quant").replace("label: FP8", "label: Q4_K_M"), "feat(kettle): ship Q4_K_M"),
                (SHIPPED.replace("fp8-e4m3", "int8").replace("fp8", "cand").replace(", label: FP8", ""), "feat(kettle): ship INT8"),
                (SHIPPED.replace("label: FP8}", "label: FP8 + sparse}\n  plain: {role: candidate, label: FP8}"),
                 "feat(kettle): ship FP8 + sparse"),
                (STUDY.replace("weights: {format: fp8-e4m3}", "summary: a").replace("label: FP8", "label: a_b"),
                 "docs(kettle): record why a_b is not shipped"),
                (STUDY + 'pr: {title: "::fix *one*\\nline\\n"}', "\\::fix *one* line")):
            self.assertEqual(self.expect(0, "studygate", "pr", "title", "-", text=record), title + "\n")

    def test_boxes(self):
        self.assertEqual(ticked(self.generate(STUDY)), ["Documentation only", "Low"])
        self.assertIn("Self-Review confirmation", self.validate(1, self.stdout))
        self.assertEqual(ticked(self.sound(SHIPPED)), ["Model or runtime behavior", CONFIRMATION, "Medium"])
        body = self.generate(STUDY + "pr: {categories: [abi, Public API], risk: high, rationale: Mine.}")
        self.assertEqual(ticked(body), ["Public API", "ABI", "High"])
        self.assertTrue(body.endswith("\nMine.\n"))
        for choice in ("risk: Hihg", f"categories: [{CONFIRMATION}]"):
            self.expect(2, "studygate", "pr", "body", "-", text=f"{STUDY}pr: {{{choice}}}")
            self.assertEqual(self.stdout, "")
            self.assertIn("template has no option", self.stderr)

    def test_prose_forges_nothing(self):
        headings = re.findall(r"(?m)^#{1,3} .*", self.sound(STUDY))
        for text in FORGERIES:
            with self.subTest(text):
                self.assertNotRegex(self.sound(with_prose(text)), r"(?m)^\s*::|##\[")
                if not shutil.which("cmark-gfm"):
                    continue
                html = subprocess.check_output(["cmark-gfm", "-e", "table", "-e", "tasklist", "body.md"], text=True)
                self.assertEqual(len(re.findall("<h[123]>", html)), len(headings))
                self.assertEqual(html.count('checked=""'), 3)

    def test_edits_outside_the_results_pass(self):
        body = self.sound(STUDY)
        for edited in (body.replace("\n", "\r\n"), body.replace("\n", " \n"), body.strip(),
                       replace(body, "This pull request", "My pull request"), f"Fixes a bug in `<details>`.\n\n{body}\nThanks!",
                       replace(body, BEGIN, f"```sh\nmake bench\n```\n\nRuns vector<int>.\n\n{BEGIN}"),
                       f"<details><summary a='>'>Log</summary>\n\na\n\n</details>\n\n<!-- <del> -->\n\n{body}",
                       f"A \\<del> and a <!-- b\n\n{body}"):
            self.validate(0, edited)

    def test_a_changed_line_of_any_block_fails(self):
        lines = self.sound(STUDY).splitlines(keepends=True)
        marks = [i for i, line in enumerate(lines) if line.startswith("<!-- studygate:")]
        self.assertEqual(len(marks), 12)
        for begin, end in zip(marks[::2], marks[1::2]):
            for i, changed in ((begin + 1, ""), ((begin + end) // 2, "x" + lines[(begin + end) // 2]), (end, "x\n" + lines[end])):
                self.validate(1, "".join([*lines[:i], changed, *lines[i + 1:]]))

    def test_hidden_results_fail(self):
        body = self.sound(STUDY)
        block = body[body.index(BEGIN):body.index(END) + len(END)]
        for form in ("Gone.", "{0}\n\n{0}", "```\n{0}\n```", "<!--\n{0}\n-->", "<details>\n\n{0}\n\n</details>",
                     "<DETAILS>\n{0}", "a <del>\n\n{0}", "<div\nhidden>\n\n{0}", '<p title=">\n\n{0}',
                     "<details><details></details>\n\n{0}", "<details>\n\n`</details>`\n\n{0}"):
            with self.subTest(form):
                self.assertIn("current results of study.yaml", self.validate(1, replace(body, block, form.format(block))))

    def test_a_changed_record_fails(self):
        body = self.sound(STUDY)
        for old, new in (("9.5", "9.4"), ("0.911", "0.9105"), ('"11.4"', '"11.5"'),
                         ("{speedup: latency", "{min: 1.2x, speedup: latency"),
                         ("{quality: accuracy", "{tolerance: 5%, quality: accuracy"),
                         ("fp8-e4m3", "fp8-e5m2"), ("rules:", "not_tried: [{item: NVFP4}]\nrules:"),
                         ("rules:", "source: {commit: abcdef123456}\nrules:"),
                         ("role: candidate", "role: candidate, decision: ship, override: Size.")):
            write("study.yaml", replace(STUDY, old, new))
            self.validate(1, body)
            updated = self.expect(0, "studygate", "pr", "body", "--update", "-", "study.yaml", text=body)
            self.validate(0, updated)
        write("study.yaml", "format: 1")
        self.assertNotIn("complete", self.validate(2, body))

    def test_several_studies(self):
        other = self.sound(STUDY.replace("kettle", "pot"))
        os.rename("study.yaml", "pot.yaml")
        body = self.sound(STUDY)
        self.assertIn("pot.yaml", self.validate(1, body, "--study", "pot.yaml"))
        blocks = re.findall(r"(?s)<!-- studygate:begin.*?:end \S+ -->", other)
        self.validate(0, "\n\n".join([body, *blocks]), "--study", "pot.yaml")

    def test_long_tables_are_shortened(self):
        record = with_workloads(3000)
        body = self.sound(record)
        for words in ("shortened", "verdict is no-ship", "Größe 0"):
            self.assertIn(words, body)
        self.assertNotIn("11990.25", body)
        write("study.yaml", replace(record, "11990.25", "11990.26"))
        self.validate(1, body)
        self.assertNotIn("shortened", self.sound(with_workloads(50)))

    def test_long_prose_and_many_candidates_are_shortened(self):
        for text in ("word " * 15000, "é" * 30000, "```\n" + "code\n" * 14000 + "```"):
            self.assertIn("verdict is no-ship", self.sound(with_prose(text)))
        variants = "".join(f"  v{i}: {{role: candidate}}\n" for i in range(1500))
        rows = "".join(f"    - {{variant: v{i}, latency: {10 + i}}}\n" for i in range(1500))
        record = replace(STUDY, "speed:\n", variants + "speed:\n").replace("quality:\n", rows + "quality:\n")
        body = self.sound(replace(record, "latency: 9.5", "latency: 8.0").replace("- {determinism: accuracy}", "") + "waive: {determinism: We build once.}")
        self.assertIn("verdict is ship", body)
        self.assertIn("We build once.", body)

    def test_it_opens_as_the_section_does_and_names_the_files(self):
        write("studygate.yaml", "{format: 1, readme: 'docs/{family}/README.md', plot: true}")
        write("studies/k.yaml", STUDY)
        os.chdir("studies")
        body = self.expect(0, "studygate", "pr", "body", "k.yaml")
        opening = body[body.index("\n\n"):body.index("<!-- studygate:end")]
        self.assertTrue(self.expect(0, "studygate", "render", "k.yaml").split("\n", 1)[1].startswith(opening[1:]))
        for path in ("studies/k.yaml", "docs/kettle/README.md", "docs/kettle/kettle.plot.svg"):
            self.assertIn(f"`{path}`", body)

    def test_sections_and_commands(self):
        commands = [{"command": "make bench | grep '`'", "result": "68 **pass**"}, {"command": f"cat <<E\n```\n{END}\nE"}]
        record = f"{STUDY}sections: [{{title: Kernel choice, body: '## Tiles'}}]\npr: {json.dumps({'commands': commands})}"
        body = self.sound(record)
        for text in ("#### Kernel choice", "#### Tiles", "68 **pass**", *(entry["command"] for entry in commands)):
            self.assertIn(text, body)
        write("study.yaml", replace(record, "68", "67"))
        self.validate(1, body)

    def test_exit_criteria_change_with_all_that_a_rule_asks(self):
        record = STUDY + "workloads: {a: {}, b: {}}\n"
        record = replace(record, "better: higher", "better: higher, ideal: 1")
        changes = [("{speedup: latency", extra) for extra in (
            "", "min: 1.3x", "cells: any", "workloads: [a]", "hardware: [b200]", "proof: interval")]
        changes += [("{quality: accuracy", extra) for extra in (
            "limit: 0.5", "tolerance: 2x", "tolerance: 2x, from: baseline", "cells: mean")]
        changes += [("{determinism: accuracy", extra) for extra in ("builds: 3", "tolerance: 0.02")]
        seen = {}
        for rule, extra in changes:
            body = self.generate(replace(record, rule, f"{rule}, {extra}"))
            criteria = body[body.index("## Exit Criteria"):body.index("## Implementation")]
            self.assertEqual(seen.setdefault(criteria, extra), extra, criteria)

    def test_labels_mention_nobody_and_link_nothing(self):
        for label in ("@p99", "run #2", "#2#3", "(@a-b)", "fix #2", "GH-7", "“#2”", "acme/x#2", "`a`#2", "\\#2", "*@p99*",
                      "https://github.com/a/b/pull/3"):
            with self.subTest(label):
                quoted = json.dumps(label)
                record = replace(STUDY, "label: FP8", f"label: {quoted}").replace("B200", quoted).replace("FP8 study", quoted)
                record = replace(record, "unit: ms", f"label: {quoted}, unit: ms").replace("weights: {format: fp8-e4m3}", "summary: a")
                body = self.sound(record + "pr: {background: 'See #41, cc @alice.'}")
                self.assertIn("See #41, cc @alice.", body)
                shown = re.sub(r"(?<!\\)`[^`]*`", "", body) if "\\" not in label else re.sub("`[^`]*`", "", body)
                self.assertEqual(re.findall(r"@\w+|#\d+|GH-\d|/pull/", shown), ["#41", "@alice"])
                self.assertNotRegex(self.expect(0, "studygate", "pr", "title", "study.yaml"), r"@|#|GH-|/pull/")
        self.assertIn("| top@1 |", self.sound(replace(STUDY, "label: FP8", "label: top@1")))

    def test_prose_that_closes_an_issue_gets_a_warning(self):
        places = itertools.cycle(("analysis: {}", "pr: {{notes: {}}}", "revisit: [{}]"))
        for text, closes in (("It does not fix #12.", True), ("Closes: acme/x#3", True), ("never resolved\n#4", True),
                             ("Fixed https://github.com/a/b/issues/5", True), ("See #12.", False),
                             ("`fix #12`", False), ("a prefix #12", False), ("fix #12a", False)):
            self.generate(STUDY + next(places).format(json.dumps(text)))
            self.assertEqual("[closes-issue]" in self.stderr, closes, text)

    def test_a_title_fits(self):
        for title in ("é" * 256, "é" * 257, "word " * 80):
            shown = self.expect(0, "studygate", "pr", "title", "-", text=f"{STUDY}pr: {{title: {title}}}")[:-1]
            self.assertTrue(250 <= len(shown) <= 256 and title.startswith(shown.rstrip("…")), shown)
            self.assertEqual(shown.endswith("…"), len(title) > 256)

    def test_one_description_for_several_records(self):
        write("pot.yaml", SHIPPED.replace("kettle", "pot"))
        write("pan.yaml", with_workloads(3000).replace("kettle", "pan") + "pr: {categories: [ABI], risk: low}")
        body = self.generate(STUDY, "--self-reviewed", "pot.yaml", "pan.yaml")
        self.assertEqual(ticked(body), ["Model or runtime behavior", "ABI", CONFIRMATION, "Medium"])
        self.assertEqual((body.count("## Background"), body.count(".results -->")), (1, 6))
        self.assertNotIn("shortened", body[body.index("begin pot.results"):body.index("end pot.results")])
        self.assertLessEqual(len(body.replace("\n", "\r\n")), 65536)
        self.validate(0, body, "--study", "pot.yaml", "--study", "pan.yaml")
        for other, words in ((STUDY, "duplicate-section"), ("format: 1", "missing-key")):
            write("pot.yaml", other)
            self.assertIn(words, self.expect(2, "studygate", "pr", "body", "study.yaml", "pot.yaml"))
            self.assertEqual(self.stdout, "")

    def test_update_rewrites_only_the_marked_blocks(self):
        def edited(body):
            return "\ufeffMine, @alice.  \n\n" + replace(body, "[ ] ABI", "[x] ABI") + "::no line break"

        old, new = edited(self.sound(STUDY)), edited(self.sound(replace(STUDY, "9.5", "9.4")))
        for end in ("\n", "\r\n"):
            write("body.md", old.replace("\n", end))
            self.assertEqual(self.expect(0, "studygate", "pr", "body", "--update", "body.md", "study.yaml"), "")
            self.assertEqual(Path("body.md").read_bytes().decode(), new.replace("\n", end))
        self.assertEqual(self.expect(0, "studygate", "pr", "body", "--update", "-", "study.yaml", text=old), new)
        for broken, words in (("Nothing marked.", "no block marked"), (old.replace(END, ""), "bad-marker"),
                              (old + "\n\n" + "x" * 65536, "no room")):
            write("body.md", broken)
            self.assertIn(words, self.expect(2, "studygate", "pr", "body", "--update", "body.md", "study.yaml"))
            self.assertEqual(Path("body.md").read_bytes().decode(), broken)

    def test_update_keeps_an_edit_until_it_is_forced(self):
        update = ("studygate", "pr", "body", "study.yaml", "--update")
        old, new = self.sound(STUDY), self.sound(replace(STUDY, "9.5", "9.4"))
        for block in ("verdict", "recipe", "gaps"):
            end = f"<!-- studygate:end kettle.{block}"
            edited = replace(old, end, f"Mine.\n\n{end}")
            write("body.md", edited)
            self.assertIn("[edited-section]", self.expect(1, *update, "body.md"))
            self.assertIn("\n-Mine.\n", self.stderr)
            self.assertEqual(Path("body.md").read_text(), edited)
            self.expect(1, *update, "-", text=edited)
            self.assertEqual(self.stdout, edited)
            self.assertEqual(self.expect(0, *update, "-", "--force", text=edited), new)
        self.assertEqual(self.expect(0, *update, "-", text=old.replace(" |", "   |").replace("\n", " \r\n")).split(), new.split())

    def test_gaps_name_what_was_waived(self):
        body = self.sound(replace(SHIPPED, "  - {determinism: accuracy}\n", "") + "waive: {determinism: We build once.}")
        self.assertIn("We build once.", body[body.index("Remaining Gaps"):body.index("## Contributor")])

    def test_a_title_that_says_ship_must_be_true(self):
        write("pot.yaml", SHIPPED.replace("kettle", "pot"))
        body = self.generate(STUDY, "--self-reviewed", "pot.yaml")
        both = ("--study", "pot.yaml")
        for code, flags, titles in (
                (1, (), ["feat(kettle): ship FP8", "Ship it", "FP8 is shipped.", "fix: no NaN, shipping FP8", "not slower and ships",
                         "feat(other): ship FP8, not NVFP4", "ship FP8 without loss", "_Ship_ “FP8”"]),
                (0, (), [self.expect(0, "studygate", "pr", "title", "study.yaml"), "do not (yet) ship FP8", "Don’t ship", "can't ship FP8",
                         "a no-ship study", "docs(ship-detector): a relationship", "too slow to ship", "ship nothing",
                         "record the ship/no-ship verdict", 'Revert "feat(kettle): ship FP8"', None]),
                (1, both, ["feat(kettle): ship FP8", "ship FP8 for pot and Kettle."]),
                (0, both, ["feat(pot): ship FP8", "ship FP8", "ship pot, but not kettle", "ship FP8 for kettle-2"])):
            for title in titles:
                with self.subTest(title):
                    write("event.json", json.dumps({"pull_request": {"title": title, "body": body}}))
                    said = self.expect(code, "studygate", "pr", "validate", "--event", "event.json", "--study", "study.yaml", *flags)
                    self.assertEqual("kettle is no-ship" in said and "[title-mismatch]" in said, code == 1)
        self.assertIn("[title-mismatch]", self.expect(0, "studygate", "pr", "title", "-", text=STUDY + "pr: {title: Ship FP8}"))

    def many_studies(self, count):
        write("studygate.yaml", "{format: 1, records: [studies]}")
        for i in range(count):
            write(f"studies/m{i}.yaml", STUDY.replace("kettle", f"m{i}"))
        git("init", "-q")
        commit()

    def test_since_takes_the_studies_that_changed(self):
        self.many_studies(3)
        for changed, title in (((), "chore: maintain the studies, with no new results"), ((1,), "feat(m1): ship FP8"),
                               ((1, 2), "feat(m1): record 2 studies, 1 shipped")):
            for i in changed[-1:]:
                edit(f"studies/m{i}.yaml", "9.5", "8.0" if i == 1 else "9.4")
            self.assertEqual(self.expect(0, "studygate", "pr", "title", "--since", "HEAD"), title + "\n")
            body = self.expect(0, "studygate", "pr", "body", "--since", "HEAD", "--self-reviewed")
            self.assertEqual(re.findall(r"begin m(\d).verdict", body), [str(i) for i in changed])
            self.expect(0, "studygate", "pr", "validate", "--body", "-", *(f"--study=studies/m{i}.yaml" for i in changed), text=body)
        self.expect(2, "studygate", "pr", "body", "--since", "absent")
        self.assertEqual(self.stdout, "")

    def test_one_block_for_many_studies(self):
        self.many_studies(200)
        for i in range(200):
            edit(f"studies/m{i}.yaml", "10.0", "10.1")
            edit(f"studies/m{i}.yaml", "rules:", f"source: {{code: {'word ' * 40}}}\ndate: 2026-11-02\nrules:")
        edit("studies/m99.yaml", "role: candidate", "role: candidate, decision: ship, override: For @p99 and its size.")
        body = self.expect(0, "studygate", "pr", "body", "--since", "HEAD", "--self-reviewed")
        self.assertLessEqual(len(body.replace("\n", "\r\n")), 65536)
        self.assertRegex(body, r"Needs a reviewer:\n\n- `studies/m99.yaml`.*For `@p99` and its size")
        self.assertIn("more do not fit", body)
        self.expect(0, "studygate", "lint", "-", text=body)
        self.validate(0, body.replace("\n", " \r\n"), record="studies")
        self.validate(0, body, record="studies/m7.yaml")
        for forged in (re.sub(r"- `studies/m99.*\n", "", body), re.sub(r"<!-- Gen.*\n", "", body), f"<details>\n\n{body}"):
            self.assertIn("of 180 more", self.validate(1, forged, record="studies"))
        write("pot.yaml", STUDY)
        self.validate(1, body, record="pot.yaml")
        edit("studies/m7.yaml", "0.911", "0.9105")
        self.assertIn("studies/m7.yaml", self.validate(1, body, record="studies"))
        self.assertIn("written as a whole", self.expect(2, "studygate", "pr", "body", "--update", "-", "studies/m7.yaml", text=body))
        body = self.expect(0, "studygate", "pr", "body", "--update", "-", "--since", "HEAD", text=body + "\nMine.\n")
        self.assertTrue(body.endswith("\nMine.\n"))
        self.validate(0, body, record="studies")

    def test_update_shortens_to_fit_the_authors_text(self):
        body = self.sound(STUDY) + "\n" + "x" * 40000
        write("study.yaml", with_workloads(1000))
        body = self.expect(0, "studygate", "pr", "body", "--update", "-", "study.yaml", text=body)
        self.assertLessEqual(len(body.replace("\n", "\r\n")), 65536)
        self.validate(0, body)

    def test_code_stays_as_typed_unless_a_runner_may_read_it(self):
        code = "```\n::testing::Test ##[a]\n```"
        write("study.yaml", replace(STUDY, "An example with invented figures.", json.dumps(f"::a\n\n{code}")))
        for command, runner, wanted in (("", "", f"\\::a\n\n{code}"), (">body.md; cat body.md", "true", f"\n::a\n\n{code}"),
                                        ("", "true", "\\::a\n\n```\n\\::testing::Test ##\\[a]")):
            body = self.expect(0, "sh", "-c", f"studygate pr body study.yaml {command}", GITHUB_ACTIONS=runner)
            self.assertIn(wanted, body)
            self.validate(0, body, "--draft")

    def policy(self, *sections):
        write("studygate.yaml", json.dumps({"format": 1, "pr": {"sections": sections}}))

    def test_a_policys_template(self):
        self.policy(
            {"title": "What and `why`"}, {"title": "Screenshots"}, {"title": "notes", "content": False},
            {"title": "Kind", "options": ["Fix", "Run `make`"], "select": "exactly-one", "default": "run `make`"},
            {"title": "Checks", "unless_draft": True, "subsections": [
                {"title": "Mine", "select": "confirmation", "options": ["Read", "Tested"]}]})
        body = self.sound(STUDY + "pr: {categories: [ABI]}")
        self.assertEqual(ticked(body), ["Run `make`", "Read", "Tested"])
        self.assertIn("## What and `why`\n\nThis pull request", body)
        self.assertIn("Select the Mine confirmation", self.validate(1, replace(body, "[x] Read", "[ ] Read")))
        self.validate(0, body.replace("## Checks", ""), "--draft")
        self.assertEqual(ticked(self.generate(STUDY + "pr: {categories: [fix]}")), ["Fix"])
        os.chdir("..")
        self.validate(0, body, record="work/study.yaml")

    def test_a_faulty_template(self):
        write("study.yaml", STUDY)
        for sections, words in (
                ([{"title": "A"}, {"title": "a"}], "repeated"), ([{"title": "a\nb"}], "one line"),
                ([{"title": "A", "select": "exactly-one"}], "no options"),
                ([{"title": "A", "options": ["Low"], "default": "Lwo"}], 'did you mean "Low"'),
                ([{"title": "A", "options": ["Low", "**Low**"]}], "repeated"),
                ([{"title": "A", "fill": ["gaps"]}, {"title": "B", "fill": ["gaps"]}], "already fills"),
                ([{"titel": "A"}], "unknown key")):
            self.policy(*sections)
            self.assertIn(words, self.validate(2, ""))
            self.assertIn(words, self.expect(2, "studygate", "pr", "body", "study.yaml"))


unittest.main()
