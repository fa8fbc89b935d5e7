#!/usr/bin/python3
"""`diff` in real repositories."""
import json
import os
import shutil
import unittest
from pathlib import Path

import jsonschema
from pull_request_support import STUDY, InScratch, commit, edit, git, needs_recent_libgit2, replace, use_lfs, write

POLICY = "format: 1\nrecords: [studies/*.yaml]\nthresholds: {min: 1.10x}\n"
KETTLE, POT = "studies/kettle.yaml", "studies/pot.yaml"
SCHEMA = json.loads(Path(os.environ["ROOT"], "schemas/diff.schema.json").read_text())


class Diff(InScratch):
    def setUp(self):
        """Two studies at 1.05x. The pot's time is in a file."""
        super().setUp()
        git("init", "-b", "main")
        write("studygate.yaml", POLICY)
        write(KETTLE, STUDY)
        write(POT, replace(STUDY, "latency: 9.5", "latency: {file: runs/*.json, pointer: /ms}").replace("kettle", "pot"))
        write("studies/runs/1.json", '{"ms": 9.5}')
        self.base = commit()

    def diff(self, *arguments, code=0):
        return self.expect(code, "studygate", "diff", *arguments)

    def studies(self, *arguments, code=0):
        self.diff("--format", "json", *arguments, code=code)
        output = json.loads(self.stdout)
        jsonschema.validate(output, SCHEMA)
        return output["studies"]

    def review(self):
        self.studies()
        return [(item["kind"], item["reason"]) for item in json.loads(self.stdout)["review"]]

    def notes(self):
        return [note["code"] for study in self.studies() for note in study["notes"]]

    def verdicts(self, *arguments, code=0):
        return [(study["path"], study["status"], each["before"], each["after"])
                for study in self.studies(*arguments, code=code) for each in study["candidates"]]

    def test_a_flip_comes_first(self):
        edit(KETTLE, "0.911", "0.909")
        write("studies/runs/1.json", '{"ms": 8}')
        self.assertEqual(self.verdicts(), [(POT, "changed", "no-ship", "ship"), (KETTLE, "changed", "no-ship", "no-ship")])
        text = self.diff()
        self.assertTrue(text.startswith(f"Needs a reviewer\n  {POT}  FP8 ships\n\n{POT}: FP8 flips from no-ship to ship\n"), text)
        self.assertRegex(text, r"gain on B200 +1.05x, fail +1.25x, pass\n  FP8, latency .ms. on B200 +9.5 +8\n")
        self.assertTrue(text.endswith(f"Since {self.base[:7]}: 1 verdict flipped and 2 studies changed.\n"), text)
        commit()
        self.assertEqual(self.studies(), [])
        self.assertEqual(self.diff("--base", "main~1"), text)

    def test_what_means_the_same_is_not_listed(self):
        edit(KETTLE, "rules:", "waive: {determinism: One engine.}\nrules:")
        edit(KETTLE, "label: FP8", "label: FP8, waive: {quality: Later.}")
        commit()
        for old, new in (("title: FP8", "# A comment.\ntitle: An FP8"), ("label: FP8", "label: Eight bits"),
                         ("latency: 9.5", "latency: 9500 us"), ("- {variant: fp16, latency: 10.0}", "- {file: rows.csv}"),
                         ("  - {speedup: latency}\n  - {quality: accuracy}\n", "  - {quality: accuracy}\n  - {speedup: latency}\n")):
            edit(KETTLE, old, new)
        write("studies/rows.csv", "variant,latency\r\nfp16,10\r\n")
        edit("studygate.yaml", "1.10x", "1.1x")
        self.assertEqual(self.studies(), [])

    def test_a_change_of_unit(self):
        edit(KETTLE, "accuracy: {", "accuracy: {unit: MB, ")
        edit(KETTLE, "{quality: accuracy}", "{quality: accuracy, limit: 0.5}")
        commit()
        for old, new in (("unit: ms", "unit: us"), ("10.0", "10000"), ("9.5", "9500"), ("unit: MB", "unit: kB"),
                         ("limit: 0.5", "limit: 500")):
            edit(KETTLE, old, new)
        write(KETTLE, Path(KETTLE).read_text().replace("accuracy: 0.", "accuracy: "))
        self.assertEqual(self.studies(), [])
        edit(KETTLE, "10000", "10.0")
        edit(KETTLE, "9500", "9.5")
        self.assertRegex(self.diff(), r"9.5 \(ms\) +9.5 \(us\)")

    def test_each_kind_of_change(self):
        original = Path(KETTLE).read_text()
        for old, new, kinds, phrase in (
                ("label: FP8", "label: FP8, decision: no-ship", {"decision"}, "FP8, decision – no-ship"),
                ('"11.4"', '"11.5"', {"software"}, "TensorRT on B200 11.4 11.5"),
                ("{quality: accuracy}", "{quality: accuracy, tolerance: 2%}", {"threshold", "exception"}, "tolerance 1% tolerance 2%"),
                ("fp16, accuracy: 0.912", "fp16, accuracy: 0.913", {"measurement"}, "0.912 0.913"),
                ("latency: 9.5", "latency: 9.501", {"figure", "measurement"}, "9.5 9.501")):
            write(KETTLE, replace(original, old, new))
            self.assertEqual({change["kind"] for change in self.studies()[0]["changes"]}, kinds)
            self.assertIn(phrase, " ".join(self.diff().split()))

    def test_old_figures_for_another_setup(self):
        edited, expected = {}, {}
        time, score = ("9.5", "9.51"), ("0.911", "0.9111")
        for setup in (('"11.4"', '"11.5"'), ('"11.4"', '"11.4", CUDA: "13"'), ('TensorRT: "11.4"', ""),
                      ("device: B200", "device: B300"), ("b200: {device: B200", "b300: {device: B300"),
                      ("fp8-e4m3", "nvfp4"), ("fp8", "nvfp4"), ("recipe: {", "recipe: {activations: {format: int8}, ")):
            for more, is_old in (((), True), ((time,), True), ((score,), True), ((("10.0", "10.1"), score), True),
                                 ((time, ("    - {variant: fp8, build: 2, accuracy: 0.910}\n", "")), True),
                                 ((time, score), False), ((("{variant:", "{job: b, variant:"),), False),
                                 ((("title:", "source: {accepted: A typo.}\ntitle:"),), False)):
                path = f"studies/s{len(edited)}.yaml"
                write(path, STUDY)
                edited[path], expected[path] = (*more, setup), ["not-remeasured"] * is_old
        commit()
        for path, edits in edited.items():
            for old, new in edits:
                edit(path, old, new)
        self.assertEqual({study["path"]: [note["code"] for note in study["notes"]] for study in self.studies()}, expected)

    def test_another_name_is_no_other_setup(self):
        edit(KETTLE, "fp8-e4m3", "float8_e4m3fn")
        self.assertEqual(self.studies(), [])
        edit(KETTLE, "b200:", "gpu:")
        self.assertEqual(self.notes(), [])

    def test_an_old_acceptance_excuses_nothing(self):
        edit(KETTLE, "title:", "source: {accepted: A typo.}\ntitle:")
        commit()
        edit(KETTLE, "11.4", "11.5")
        self.assertEqual(self.notes(), ["not-remeasured"])

    def test_a_new_file_with_the_same_figure_is_new(self):
        edit(POT, "11.4", "11.5")
        edit(POT, "0.911", "0.9111")
        git("mv", "studies/runs/1.json", "studies/runs/2.json")
        self.assertEqual(self.notes(), ["not-remeasured"])
        write("studies/runs/2.json", '{"ms": 9.5, "when": "today"}')
        self.assertEqual(self.notes(), [])

    def test_rows_of_older_software_are_set_aside_and_not_new(self):
        edit(KETTLE, "latency: 10.0", "latency: 10.0, software: TensorRT 11.4")
        edit(KETTLE, "latency: 9.5", "latency: 9.5, software: TensorRT 11.4")
        commit()
        edit(KETTLE, '"11.4"', '"11.5"')
        edit(KETTLE, "0.911", "0.9111")
        self.assertEqual(self.notes(), ["not-remeasured"])
        self.assertRegex(self.diff(), r"set aside: it was measured with TensorRT 11.4(?s:.*) 9.5 +set aside")

    def test_what_needs_a_reviewer(self):
        edit(KETTLE, "title:", "source: {commit: abcdef1, paths: [a]}\ndate: 2026-01-01\nwaive: {determinism: Once.}\ntitle:")
        edit(KETTLE, "  - {determinism: accuracy}\n", "measure: {quality: {command: a, output: q.csv, metrics: {accuracy: {match: (.*)}}}}\n")
        edit(KETTLE, "    - {variant: fp16, accuracy", "    - {file: q.csv}\n    - {variant: fp16, accuracy")
        write("studies/q.csv", "variant,accuracy\n")
        commit()
        original = Path(KETTLE).read_text()
        for old, new, items in (
                ("9.5", "9.4", []), ("9.5", "8", [("ship", None)]), ("10.0", "9.9", [("baseline", None)]),
                ("label: FP8", "label: FP8, decision: ship, override: Needed.", [("ship", "Needed.")]),
                ("Once.", "Twice.", [("exception", "Twice.")]), ("fp8-e4m3", "int8", [("recipe", None)]),
                ("abcdef1", "abcdef2", [("source", None)]), ("[a]", "[a/b]", [("source", None)]),
                ("[a]", "[a], accepted: Logging.", [("source", "Logging.")]),
                ("2026-01-01", "2025-01-01", [("source", None)]), ("command: a", "command: b", [("source", None)])):
            write(KETTLE, replace(original, old, new))
            self.assertEqual(self.review(), items, new)
        write(KETTLE, original)
        write("studies/pan.yaml", replace(original, "label: FP8", "decision: ship, override: Needed.").replace("kettle", "pan"))
        self.assertEqual(self.review(), [("ship", "Needed."), ("exception", "Once.")])
        commit()
        edit("studies/pan.yaml", "Needed.", "Wanted.")
        self.assertEqual(self.review(), [("exception", "Wanted.")])

    def test_every_change_of_the_policy_needs_a_reviewer(self):
        write("studygate.yaml", POLICY + "formats: {int4: {}, 'int*': {}}\npr: {sections: [{title: A}, {title: B}]}\n")
        commit()
        original = Path("studygate.yaml").read_text()
        for old, new in (("{title: B}", "{title: C}"), ("pr:", "plot: true\npr:"), ("*.yaml", "*.yaml, studies/k*.yaml"),
                         ("int4: {}, 'int*': {}", "'int*': {}, int4: {}"), ("pr:", "ignore: [a]\npr:")):
            write("studygate.yaml", replace(original, old, new))
            self.assertEqual(self.review(), [("policy", None)], new)

    def test_the_markdown_cuts_tables_and_never_the_reviewers_items(self):
        def study(time, more):
            rows = "".join(f"    - {{variant: fp16, workload: w{n}, latency: 10}}\n"
                           f"    - {{variant: fp8, workload: w{n}, latency: {time}}}\n" for n in range(30))
            text = replace(STUDY, "    - {variant: fp16, latency: 10.0}\n    - {variant: fp8, latency: 9.5}\n", rows)
            return replace(text, "label: FP8", more) + "workloads: {%s}\n" % ", ".join(f"w{n}: {{}}" for n in range(30))
        write(KETTLE, study(9.5, "label: FP8"))
        commit()
        write(KETTLE, study(9.4, "decision: ship, override: Needed."))
        text = self.diff("--format", "markdown")
        self.assertRegex(text, r"^### Needs a reviewer\n\n- .*override.*: Needed.\n")
        self.assertIn("`studygate diff` lists 41 more.", text)

    def test_a_new_failure_without_a_flip(self):
        edit(KETTLE, "latency: 9.5}", "latency: 9.5}\n    - {variant: fp8, job: 2, failed: it does not build}")
        self.assertRegex(self.diff(), r"FP8, failure \(new\): .*it does not build")

    def test_added_removed_and_renamed(self):
        git("mv", KETTLE, "studies/boiler.yaml")
        shutil.rmtree("studies/runs")
        os.remove(POT)
        write("studies/pan.yaml", STUDY.replace("kettle", "pan"))
        self.assertEqual(self.verdicts(), [("studies/pan.yaml", "added", None, "no-ship"), (POT, "removed", "no-ship", None)])
        self.assertIn(f"studies/boiler.yaml: renamed from {KETTLE}\n", self.diff())
        edit("studies/boiler.yaml", "9.5", "8")
        self.assertEqual(self.verdicts()[0], ("studies/boiler.yaml", "changed", "no-ship", "ship"))
        self.assertEqual(self.verdicts(POT), [(POT, "removed", "no-ship", None)])
        shutil.rmtree("studies")
        for operands in ((), ("studies",)):
            self.assertEqual([study["status"] for study in self.studies(*operands)], ["removed"] * 2)

    def test_a_pattern_sees_the_files_of_its_own_side(self):
        write("studies/runs/2.json", '{"ms": 6.5}')
        self.assertEqual(self.verdicts(), [(POT, "changed", "no-ship", "inconclusive")])
        commit()
        os.remove("studies/runs/2.json")
        self.assertEqual(self.verdicts(), [(POT, "changed", "inconclusive", "no-ship")])

    def test_links_are_followed_as_they_were(self):
        write("fast/1.json", '{"ms": 8}')
        os.rename("studies/runs", "slow")
        os.symlink("../slow", "studies/runs")
        self.assertEqual(self.studies(), [])
        commit()
        os.remove("studies/runs")
        os.symlink("../fast", "studies/runs")
        self.assertEqual(self.verdicts(), [(POT, "changed", "no-ship", "ship")])

    def test_from_a_folder_that_is_newer_than_the_base(self):
        edit(KETTLE, "9.5", "8")
        write("new/deep/notes.txt", "")
        os.chdir("new/deep")
        self.assertEqual(self.verdicts(), [(f"../../{KETTLE}", "changed", "no-ship", "ship")])

    def test_a_what_if_lists_exactly_the_flips(self):
        write("studygate.yaml", POLICY + "severity: {thin-margin: off}\n")
        for hundredths in range(100, 116):
            text = replace(STUDY, "10.0", str(hundredths + 0.5)).replace("kettle", f"f{hundredths}")
            text = replace(text, "  fp8: {", "  int8: {role: candidate}\n  fp8: {")
            write(f"studies/f{hundredths}.yaml", replace(text, "latency: 9.5}", "latency: 100}\n    - {variant: int8, latency: 200}"))
        commit()
        edit("studies/f100.yaml", "title:", "# A comment.\ntitle:")
        write("../lower.yaml", "format: 1\nthresholds: {min: 1.06x}\nseverity: {thin-margin: off}\n")
        self.assertEqual(self.verdicts("--policy", "../lower.yaml"),
                         [(f"studies/f{hundredths}.yaml", "changed", "no-ship", "ship") for hundredths in range(106, 110)])
        self.assertEqual(len(self.studies("--policy", "../lower.yaml")), 4)
        self.assertIn("thresholds.min: 1.10x → 1.06x", self.diff("--policy", "../lower.yaml"))
        edit("studygate.yaml", "1.10x", "1.06x")
        self.assertIn("4 verdicts flipped and 14 studies kept their verdicts", self.diff())

    def test_a_base_that_does_not_parse(self):
        write(KETTLE, STUDY + "rules: [")
        commit()
        write(KETTLE, STUDY)
        self.assertEqual(self.verdicts(), [(KETTLE, "changed", None, "no-ship")])
        self.assertIn(f"at the base are unknown: {KETTLE}:", self.diff())
        edit("studygate.yaml", "thresholds", "tresholds")
        commit()
        write("studygate.yaml", POLICY)
        self.assertIn("at the base are unknown: studygate.yaml:3", self.diff())

    def test_no_answer(self):
        self.assertIn('"nowhere" is unknown', self.diff("--base", "nowhere", code=2))
        self.assertEqual(self.stdout, "")
        self.assertIn("cannot read", self.diff("studies/typo.yaml", code=2))
        self.assertEqual(self.stdout, "")
        write("../elsewhere.yaml", STUDY)
        self.assertIn("is not a file of the repository", self.diff(KETTLE, "../elsewhere.yaml", code=2))
        edit(KETTLE, "role: baseline", "role: base")
        self.assertEqual(self.verdicts(code=2), [(KETTLE, "changed", "no-ship", None)])
        shutil.rmtree(".git")
        self.assertIn("not in a git repository", self.diff(code=2))

    def clone(self, *options):
        git("config", "uploadpack.allowFilter", "true")
        git("clone", *options, f"file://{Path.cwd()}", "../clone")
        os.chdir("../clone")

    def test_a_shallow_clone(self):
        commit()
        self.clone("--depth=1")
        self.assertIn("git fetch --unshallow", self.diff("--base", self.base, code=2))
        edit(KETTLE, "9.5", "8")
        self.assertEqual(self.verdicts(), [(KETTLE, "changed", "no-ship", "ship")])

    def test_a_partial_clone(self):
        write("studies/runs/1.json", '{"ms": 8}')
        commit()
        self.clone("--filter=blob:none")
        self.assertEqual(self.verdicts("--base", self.base), [(POT, "changed", None, "ship")])
        self.assertIn("its old content is not in this clone", self.diff("--base", self.base))
        self.assertNotIn("no verdict flipped", self.stdout)

    def test_an_unknown_old_policy_loosens_nothing(self):
        edit("studygate.yaml", "1.10x", "1.01x")
        edit(KETTLE, "9.5", "9.4")
        commit()
        self.clone("--filter=blob:none")
        self.assertEqual(self.diff("--base", self.base, "--format", "list"), f"changed {KETTLE}\0unedited {POT}\0")
        self.assertIn("2 studies have unknown old verdicts", self.diff("--base", self.base))

    def test_a_sparse_checkout_removes_nothing(self):
        edit(KETTLE, "9.5", "8")
        commit()
        git("sparse-checkout", "set", "--no-cone", "/*", f"!/{KETTLE}")
        self.assertEqual(self.studies(), [])
        self.assertIn("the sparse checkout leaves it out", self.diff("--base", self.base, code=2))

    @needs_recent_libgit2
    def test_the_remedy_for_an_index_that_libgit2_cannot_read(self):
        write("other/file", "")
        commit()
        for command in (("update-index", "--split-index"), ("sparse-checkout", "set", "--sparse-index", "studies")):
            git(*command)
            remedy = self.diff(code=2).split("run: ")[1].splitlines()[0]
            self.expect(0, "sh", "-c", remedy)
            self.assertEqual(self.studies(), [])

    def test_evidence_in_git_lfs(self):
        use_lfs(self, "*.json")
        os.utime("studies/runs/1.json", (1, 1))
        self.assertEqual(self.studies(), [])
        edit(POT, "10.0", "12.0")
        self.assertEqual(self.verdicts(), [(POT, "changed", "no-ship", "ship")])
        write("studies/runs/1.json", '{"ms": 9.4}')
        self.assertEqual(self.verdicts(), [(POT, "changed", "no-ship", "ship")])
        shutil.rmtree(".git/lfs/objects")
        self.assertEqual(self.verdicts(), [(POT, "changed", None, "ship")])
        self.assertIn("it is in Git LFS", self.diff())

    def test_users_text_stays_text(self):
        edit(KETTLE, "label: FP8", 'label: "<b>*|\\n::error::"')
        edit(KETTLE, "9.5", "8")
        os.rename(KETTLE, "studies/`a` <i>.yaml")
        self.assertNotRegex(self.diff(), r"(?m)^\s*::")
        html = self.expect(0, "cmark-gfm", text=self.diff("--format", "markdown"))
        self.assertIn("<code>studies/`a` &lt;i&gt;.yaml</code>: <strong>&lt;b&gt;*|", html)


unittest.main()
