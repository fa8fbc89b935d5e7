#!/usr/bin/python3
"""`gate` on branches that are squashed into main."""
import json
import os
import unittest
from pathlib import Path
from unittest import mock

from families import POLICY, study, write_families
from prepared import InPreparedRepository
from pull_request_support import commit, edit, git, write

EARLIER = "earlier: [{before: 2026-06-01, thresholds: {min: 1.10x}}]\n"


class InFamilies(InPreparedRepository):
    FAMILIES = 3

    def prepare(self):
        write_families(self.FAMILIES)
        commit()
        self.studygate("stale", "--accept", "Measured.")
        self.studygate("readme")
        commit()
        git("switch", "-c", "work")
        return {}

    def studygate(self, *arguments, code=0):
        return self.expect(code, "studygate", *arguments)

    def gate(self, code, *errors, flags=("--base", "main")):
        """`errors` are the codes of all of them. It gives the JSON."""
        self.studygate("gate", "--format", "json", *flags, code=code)
        output = json.loads(self.stdout)
        self.assertEqual({each["code"] for each in output["findings"] if each["severity"] == "error"}, set(errors), self.stdout)
        return output

    def describe(self):
        self.studygate("pr", "body", "--self-reviewed", "--since", "main")
        write("../body.md", self.stdout)

    def propose(self, code, *errors, title="chore: a change"):
        commit()
        return self.gate(code, *errors, flags=("--base", "main", "--body", "../body.md", "--title", title))

    def regenerate(self):
        self.studygate("readme")
        self.describe()

    def squash(self):
        """Main gets the branch's files in one commit of its own, and must be green."""
        commit()
        git("switch", "-C", "main", git("commit-tree", "-p", "main", "-m", "Squashed", "work^{tree}"))
        git("switch", "-C", "work")
        self.gate(0, flags=())


class TwoHundredFamilies(InFamilies):
    # CI runs this with the optimised program too.
    FAMILIES = 12 if os.environ["BUILD"].endswith("san") else 200

    def change_code_and_its_study(self):
        write("families/f7/model.py", "scale = 2\n")
        self.describe()
        self.propose(1, "stale-study")
        edit("studies/f7.yaml", "10.0", "9.0")
        self.studygate("stale", "--accept", "Measured with the new scale.", "studies/f7.yaml")
        self.propose(1, "stale-readme", "bad-description")
        self.regenerate()
        output = self.propose(0, title="feat(f7): ship FP8")
        self.assertEqual((output["touched"], output["records"]), (1, self.FAMILIES))
        self.assertEqual([item["reason"] for item in output["review"]], ["Measured with the new scale."])
        text = self.studygate("gate", "--base", "main").splitlines()
        self.assertEqual(text[:1] + text[2:], ["Needs a reviewer", "No description was checked.",
                                               f"Passed: 1 to review; 1 of {self.FAMILIES} studies touched."])

    def check_a_clone_without_the_branch(self):
        git("clone", "--depth=1", "--branch=main", Path.cwd().as_uri(), "../fresh")
        os.chdir("../fresh")
        self.gate(0, flags=())
        os.chdir("../work")

    def change_tests(self):
        write("families/f8/tests/test_model.py", "assert True\n")
        self.describe()
        self.assertEqual(self.propose(0)["review"], [])

    def move_a_folder(self):
        git("mv", "families/f9", "families/moved")
        self.propose(1, "stale-study", "stale-readme", "orphan-section")
        edit("studies/f9.yaml", "families/f9", "families/moved")
        edit("studies/f9.yaml", "title:", "readme: ../families/moved/README.md\ntitle:")
        self.regenerate()
        self.assertEqual([item["kind"] for item in self.propose(0)["review"]], ["source"])

    def measure_all_again(self):
        records = list(Path("studies").iterdir())
        for record in records:
            edit(record, '"11.4"', '"12.0"')
        self.regenerate()
        self.propose(1, "not-remeasured")
        for record in records:
            edit(record, "job: a", "job: b")
            edit(record, "latency: 12.0", "latency: 12.1")
        self.studygate("readme")
        self.propose(1, "bad-description")
        self.describe()
        self.assertEqual([item["kind"] for item in self.propose(0)["review"]], ["baseline"] * self.FAMILIES)

    def tighten_the_policy(self):
        edit("studygate.yaml", "1.10x", "1.25x")
        self.describe()
        self.propose(1, "stale-readme")
        write("studygate.yaml", Path("studygate.yaml").read_text() + EARLIER)
        self.regenerate()
        self.assertEqual({item["kind"] for item in self.propose(0)["review"]}, {"policy"})
        self.assertIn("no study changed in meaning", self.studygate("diff", "--base", "main"))

    def remove_all_but_one(self):
        for record in Path("studies").iterdir():
            if record.stem != "f0":
                record.unlink()
        self.describe()
        self.propose(1, "orphan-section")
        for readme in Path("families").glob("*/README.md"):
            if readme.parent.name != "f0":
                readme.unlink()
        self.propose(0)

    def remove_the_last(self):
        os.remove("studies/f0.yaml")
        self.propose(1, "orphan-section")
        os.remove("families/f0/README.md")
        self.propose(0)

    def change_code_without_studies(self):
        write("families/f0/model.py", "scale = 3\n")
        self.propose(0)

    def test_main_stays_green(self):
        self.change_code_and_its_study()
        self.squash()
        self.check_a_clone_without_the_branch()
        for change in (self.change_tests, self.move_a_folder, self.measure_all_again, self.tighten_the_policy,
                       self.remove_all_but_one, self.remove_the_last, self.change_code_without_studies):
            change()
            self.squash()


class Checks(InFamilies):
    def test_an_earlier_policy_holds_only_for_old_figures(self):
        edit("studies/f2.yaml", "2026-01-10", "2026-07-01")
        write("studygate.yaml", POLICY.replace("1.10x", "1.25x") + EARLIER)
        self.studygate("readme")
        self.squash()
        for path, old, new, errors in (
                ("studies/f0.yaml", "title: FP8", "title: An FP8", ()), ("studies/f0.yaml", "10.0", "9.0", ()),
                ("studies/f0.yaml", "10.0", "10.1", ("loosened",)), ("studies/f0.yaml", "job: a", "job: b", ("loosened",)),
                ("studies/f0.yaml", "{determinism: accuracy}]", "]\nwaive: {determinism: One build.}", ()),
                ("studies/f2.yaml", "2026-07-01", "2026-05-01", ("loosened",))):
            edit(path, old, new)
            self.studygate("readme")
            self.gate(len(errors), *errors)
            git("restore", ".")
        for date, errors in (("2026-01-10", ("loosened",)), ("2026-07-01", ())):
            write("studies/new.yaml", study("new", date=date))
            self.studygate("readme")
            self.gate(len(errors), *errors, flags=("--base", "main", "--stale", "off"))

    def test_a_change_that_alters_another_studys_digest_fails_before_main_does(self):
        row, cited = "{variant: fp8, job: a, latency: 10.0}", "{file: ../families/f1/*.csv}"
        write("families/f1/times.csv", "variant,job,latency\nfp8,a,10.0\n")
        for change, message in (
                (lambda: None, "families/f1/times.csv"),
                (lambda: edit("studies/f0.yaml", row, cited), "stops citing families/f1/times.csv"),
                (lambda: git("rm", "studies/f0.yaml", "families/f0/README.md"), "families/f1/times.csv"),
                (lambda: os.chmod("families/f1/model.py", 0o755), "families/f1/model.py")):
            change()
            self.studygate("readme")
            commit()
            finding, = self.gate(1, "stale-study")["findings"]
            self.assertEqual(finding["path"], "studies/f1.yaml")
            self.assertIn(message, finding["message"])
            self.studygate("stale", "--accept", "The code is the same.")
            self.squash()

    def test_a_study_need_not_name_its_source(self):
        edit("studies/f0.yaml", "source:", "# source:")
        self.studygate("readme")
        self.gate(0, flags=())
        self.gate(2, "stale-unknown", flags=("--stale", "strict"))
        edit("studies/f0.yaml", '"11.4"', '"12.0"')
        edit("studies/f0.yaml", "# source:", "source: {accepted: The kernels are the same.} #")
        self.studygate("readme")
        self.gate(0)

    def test_a_reason_accepts_old_figures(self):
        edit("studies/f0.yaml", "fp8-e4m3", "fp8-e5m2")
        self.studygate("readme")
        self.gate(1, "not-remeasured")
        self.studygate("stale", "--accept", "The format was mistyped.", "studies/f0.yaml")
        self.studygate("readme")
        self.assertIn("The format was mistyped.", [item["reason"] for item in self.gate(0)["review"]])

    def test_a_title_that_says_ship(self):
        edit("studies/f0.yaml", "10.0", "11.9")
        self.regenerate()
        self.propose(1, "title-mismatch", title="perf: ship FP8")
        self.propose(0, title="perf(f0): do not ship FP8")
        self.squash()
        edit("studies/f1.yaml", "10.0", "9.0")
        self.regenerate()
        self.propose(0, title="feat(f1): ship FP8")
        self.propose(1, "title-mismatch", title="feat(f0): ship FP8")

    def test_a_change_cannot_bring_its_template(self):
        write("studygate.yaml", POLICY + "pr: {sections: [{title: Summary}]}\n")
        write("../body.md", "## Summary\n\nA shorter template.\n")
        self.propose(1, "bad-description")
        self.squash()
        self.propose(0)

    def test_a_readme_template_touches_every_study(self):
        """It is no study's own file, so in each command it counts as source."""
        write("studygate.yaml", POLICY + "template: families/f1/section.txt\n")
        write("families/f1/section.txt", "One.\n")
        commit()
        self.studygate("stale", "--accept", "Only a template.")
        self.studygate("readme")
        self.squash()
        write("families/f1/section.txt", "Two.\n")
        self.gate(1, "stale-readme")

    def test_the_index_is_a_warning_and_only_without_a_base(self):
        write("studygate.yaml", POLICY + "index: STUDIES.md\n")
        self.studygate("readme")
        self.squash()
        edit("studies/f0.yaml", "10.0", "11.9")
        self.studygate("readme", "--since", "main")
        self.assertEqual(self.gate(0)["findings"], [])
        self.assertRegex(self.studygate("gate"), r"STUDIES.md:.* warning: ")

    def test_studies_that_pass_are_only_counted(self):
        edit("studies/f0.yaml", "variants:", "variants:\n  spare: {role: reference}")
        self.studygate("readme")
        self.assertEqual(self.studygate("gate"), "No description was checked.\nPassed: 1 warning; 3 studies checked.\n")

    def test_a_description_in_the_work_tree_is_not_linted(self):
        self.describe()
        write("body.md", Path("../body.md").read_text() + "\nA space. \n")
        self.gate(0, flags=("--base", "main", "--body", "body.md"))
        self.gate(1, "trailing-whitespace")


class BadInput(InFamilies):
    def no_answer(self, code, cure, *flags):
        before = git("status", "--porcelain")
        findings = self.gate(2, code, flags=flags)["findings"]
        self.assertIn(cure, " ".join(each["help"] or "" for each in findings))
        self.assertIn("No answer", self.studygate("gate", *flags, code=2))
        self.assertEqual(git("status", "--porcelain"), before)

    def clone(self, *options):
        edit("studies/f0.yaml", "10.0", "9.0")
        self.studygate("readme")
        commit()
        git("config", "uploadpack.allowFilter", "true")
        git("clone", "--no-single-branch", *options, Path.cwd().as_uri(), "../clone")
        os.chdir("../clone")

    def test_a_missing_base(self):
        self.no_answer("no-base", "git fetch", "--base", "nowhere")
        self.no_answer("no-base", "name a branch", "--base", "")

    def test_a_shallow_clone(self):
        commit()
        self.clone("--depth=1")
        # libgit2 leaks when it walks past the end of the clone.
        with mock.patch.dict(os.environ, LSAN_OPTIONS="detect_leaks=0"):
            self.no_answer("no-base", "git fetch --unshallow", "--base", "origin/main")

    def test_a_partial_clone(self):
        self.clone("--filter=blob:none")
        self.no_answer("unreadable-base", "git diff", "--base", "origin/main")
        self.expect(0, Path(os.environ["ROOT"], "ci/action/gate.sh"), STUDYGATE_BASE="origin/main")
        self.gate(0, flags=("--base", "origin/main"))

    def test_a_broken_event(self):
        for text, code in (("{", "syntax"), ("", "syntax"), ("{}", "bad-value"), ('{"pull_request": 1}', "bad-value")):
            write("../event.json", text)
            self.no_answer(code, "GITHUB_EVENT_PATH", "--base", "main", "--event", "../event.json")
        self.gate(2, "unreadable", flags=("--event", "absent.json"))

    def test_two_earlier_entries_of_one_date(self):
        write("studygate.yaml", POLICY + "earlier: [{before: 2026-06-01}, {before: 2026-06-01}]\n")
        self.assertRegex(self.studygate("gate", "--base", "main", code=2), r"studygate.yaml:6:.*2026-06-01(?s:.*)help: ")

    def test_a_folder_without_a_policy(self):
        os.remove("studygate.yaml")
        self.no_answer("no-records", "add records")

    def test_wrong_flags(self):
        for flags in (["studies"], ["--title", "x"], ["--draft"], ["--body", "a", "--event", "b"], ["--stale", "no"]):
            self.assertIn("usage: studygate gate", self.studygate("gate", *flags, code=2))


unittest.main()
