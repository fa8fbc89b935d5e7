#!/usr/bin/python3
"""Which records a command takes: `--since`, and the warnings about files that nothing reads."""
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, edit, git, replace, write

POLICY = "format: 1\nrecords: [studies/*.yaml]\nreadme: families/{family}/README.md\n"
ALL = ["kettle", "pan", "pot"]


class InProject(InScratch):
    def setUp(self):
        """The pot has evidence, and the pan a README of its own. A branch is checked out."""
        super().setUp()
        git("init", "-b", "main")
        write("studygate.yaml", POLICY)
        for family in ALL:
            write(f"code/{family}/model.py", "")
        measured = commit()
        for family in ALL:
            source = f"source: {{commit: {measured}, paths: [code/{family}]}}\n"
            write(f"studies/{family}.yaml", STUDY.replace("kettle", family) + source)
        edit("studies/pot.yaml", "latency: 9.5", "latency: {file: '*/pot-*.json', pointer: /ms}")
        edit("studies/pan.yaml", "title:", "readme: ../notes/pans.md\ntitle:")
        for run in (1, 2):
            write(f"studies/runs/pot-{run}.json", '{"ms": 9.5}')
        self.expect(0, "studygate", "readme")
        commit()
        git("switch", "-c", "change")

    def check(self, *arguments, code=0):
        self.expect(code, "studygate", "check", "--format", "json", *arguments)
        return json.loads(self.stdout)


class Since(InProject):
    def touched(self, *arguments, code=0):
        return [Path(study["path"]).stem for study in self.check("--since", "main", *arguments, code=code)["studies"]]

    def readme(self, code, *arguments):
        output = self.expect(code, "studygate", "readme", "--check", "--since", "main", *arguments)
        return re.findall(r"(?m)^([^:\n]+):.*\[([a-z-]+)\]$", output)

    def test_what_touches_a_study(self):
        def append(path):
            write(path, Path(path).read_text() + "\n")

        for change, touched in (
                (lambda: write("studies/runs/pan-1.json", "{}"), []),
                (lambda: append("code/pot/model.py"), []),
                (lambda: append("studies/kettle.yaml"), ["kettle"]),
                (lambda: write("studies/new.yaml", STUDY), ["new"]),
                (lambda: append("studies/runs/pot-1.json"), ["pot"]),
                (lambda: os.remove("studies/runs/pot-1.json"), ["pot"]),
                (lambda: write("studies/more/pot-3.json", '{"ms": 9.5}'), ["pot"]),
                (lambda: append("families/pot/README.md"), ["pot"]),
                (lambda: os.remove("notes/pans.md"), ["pan"]),
                (lambda: append("studygate.yaml"), ALL)):
            change()
            self.assertEqual(self.touched(), touched)
            commit()
            self.assertEqual(self.touched(), touched)
            git("reset", "--hard", "main")

    def test_what_the_other_branch_did_touches_nothing(self):
        commit()
        git("switch", "main")
        edit("studies/pan.yaml", "9.5", "9.4")
        commit()
        git("switch", "change")
        self.assertEqual(self.touched(), [])

    def test_a_broken_study_fails_only_the_change_that_touches_it(self):
        write("studies/runs/pot-1.json", "not JSON")
        self.assertEqual(self.touched(code=2), ["pot"])
        git("branch", "--force", "main", commit())
        self.assertEqual(self.touched(), [])
        self.assertEqual(self.readme(0), [])
        self.assertEqual(self.touched("studies/typo.yaml", code=2), ["typo"])

    def test_source_paths_count_for_stale(self):
        self.assertEqual(self.expect(0, "studygate", "stale", "--since", "main"), "")
        write("code/pot/new.py", "")
        write("code/pan2/new.py", "")
        commit()
        self.assertEqual(re.findall(r"studies/(\w+)", self.expect(1, "studygate", "stale", "--since", "main")), ["pot"])
        git("init", "../other")
        self.assertIn("another repository", self.expect(2, "studygate", "stale", "--since", "main", "--repo", "../other"))

    def test_the_section_of_a_deleted_record_is_an_orphan(self):
        os.remove("studies/pan.yaml")
        os.remove("studies/kettle.yaml")
        for operands in ((), ("studies",)):
            self.assertCountEqual(self.readme(1, *operands), [("notes/pans.md", "orphan-section"),
                                                              ("families/kettle/README.md", "orphan-section")])
        write("notes/pans.md", "# Pans\n")
        os.remove("families/kettle/README.md")
        self.assertEqual(self.readme(0), [])

    def test_an_orphan_in_a_file_that_nothing_names(self):
        write(".github/notes.md", Path("notes/pans.md").read_text() + Path("families/pot/README.md").read_text())
        write("others/twin.yaml", STUDY.replace("kettle", "twin") + "id: kettle\n")
        edit("studygate.yaml", "*.yaml", "*.yaml, others")
        self.expect(0, "studygate", "readme")
        git("branch", "--force", "main", commit())
        git("rm", "-r", "studies/pan.yaml", "notes", "studies/kettle.yaml", "families/kettle")
        for operands in ((), ("studies",)):
            self.assertEqual(self.readme(1, *operands), [(".github/notes.md", "orphan-section")])

    def test_the_file_that_a_flag_names_is_the_readme(self):
        self.expect(0, "studygate", "readme", "--file", "R.md")
        git("branch", "--force", "main", commit())
        self.assertEqual(self.readme(0, "--file", "R.md"), [])
        self.assertEqual(set(self.readme(1, "--file", "../outside.md")), {("../outside.md", "stale-readme")})
        write("R.md", Path("R.md").read_text().replace("1.05x", "9x", 1))
        self.assertEqual(self.readme(1, "--file", "R.md"), [("R.md", "stale-readme")])
        git("restore", "R.md")
        os.remove("studies/pan.yaml")
        self.assertEqual(self.readme(1, "--file", "R.md"), [("R.md", "orphan-section")])

    def test_deleted_records_are_no_fault_but_a_mistyped_name_is(self):
        git("rm", "studies/*.yaml")
        for operands in ((), ("studies",)):
            self.assertEqual(self.touched(*operands), [])
            self.assertEqual([code for _, code in self.readme(1, *operands)], ["orphan-section"] * 3)
        self.assertEqual(self.touched("studies/pan.yaml"), [])
        for mistyped in ("studys", "code", "studies/typo.yaml"):
            self.touched("studies", mistyped, code=2)
        edit("studygate.yaml", "*.yaml", "*.yaml, studies/*.yml")
        self.touched(code=2)

    def test_another_policy_touches_all(self):
        for path in ("other.yaml", "../outside.yaml"):
            write(path, "format: 1\nthresholds: {min: 1.01x}\n")
            git("branch", "--force", "main", commit())
            self.assertEqual(self.touched("--policy", path), ALL)
        self.assertEqual(self.touched("--policy", "studygate.yaml"), [])

    def test_a_section_that_a_record_moved_away_from_is_an_orphan(self):
        os.rename("studies/kettle.yaml", "studies/boiler.yaml")
        self.assertEqual(self.readme(0), [])
        edit("studies/pan.yaml", "notes/pans.md", "notes/other.md")
        self.expect(1, "studygate", "readme", "--since", "main")
        self.assertEqual(self.readme(1), [("notes/pans.md", "orphan-section")])

    def test_an_untouched_record_keeps_its_section_of_a_shared_readme(self):
        write("studies/second.yaml", STUDY + "id: second\n")
        self.expect(0, "studygate", "readme")
        git("branch", "--force", "main", commit())
        edit("studies/second.yaml", "title:", "# A comment.\ntitle:")
        self.assertEqual(self.readme(0), [])

    def test_no_base(self):
        self.assertEqual([finding["code"] for finding in self.check("--since", "nowhere", code=2)["findings"]], ["no-base"])
        for branch in ("change", "main"):
            git("switch", branch)
            write(branch, "")
            commit()
        git("clone", "--depth=1", "--no-single-branch", f"file://{Path.cwd()}", "../clone")
        os.chdir("../clone")
        # libgit2 1.5.1 leaks a queue when its search for a merge base fails.
        output = self.expect(2, "studygate", "check", "--since", "origin/change", LSAN_OPTIONS="detect_leaks=0")
        self.assertIn("in this shallow clone", output)


class Unread(InProject):
    def warned(self, code, *arguments):
        output = subprocess.run(["studygate", "check", "--format", "json", *arguments], capture_output=True)
        found = [finding for finding in json.loads(output.stdout)["findings"] if finding["code"] == code]
        self.assertEqual(output.returncode, bool(found))
        return found

    def strays(self, *arguments):
        return [finding["path"] for finding in self.warned("stray-record", *arguments)]

    def test_stray_records(self):
        write("studies/settings.yml", "family: kettle\n")
        write("studies/drafts/draft.yaml", STUDY)
        os.symlink("kettle.yaml", "studies/alias.yaml")
        self.assertEqual(self.strays(), [])
        write("studies/new.yml", STUDY)
        os.symlink("drafts/draft.yaml", "studies/link.yaml")
        for arguments in ((), ("--since", "main")):
            self.assertEqual(self.strays(*arguments), ["studies/link.yaml", "studies/new.yml"])
        write("studies/json.json", '{"family": "kettle", "variants": {}}')
        self.assertIn("studies/json.json", self.strays())
        os.remove("studies/json.json")
        commit()
        self.assertEqual(self.strays("--since", "HEAD") + self.strays("studies/pot.yaml"), [])
        os.remove("studies/settings.yml")
        write("studygate.yaml", "format: 1\nrecords: [studies]\n")
        self.assertEqual(self.strays(), [])
        os.rename("studies/drafts", "studies/.drafts")
        os.remove("studies/link.yaml")
        os.symlink(".drafts/draft.yaml", "studies/link.yaml")
        self.assertEqual(self.strays(), ["studies/link.yaml"])

    def test_a_misnamed_policy_matters_where_something_ships(self):
        os.rename("studygate.yaml", "studygate.yml")
        self.assertEqual(self.warned("policy-ignored", "."), [])
        write("studies/kettle.yaml", replace(STUDY, "9.5", "8"))
        self.assertIn("studygate.yml is never read", self.warned("policy-ignored", ".")[0]["message"])
        self.assertEqual(self.warned("policy-ignored", "--policy", "studygate.yml"), [])

    def test_a_write_goes_through_a_dangling_link(self):
        os.remove("notes/pans.md")
        os.symlink("../docs/pans.md", "notes/pans.md")
        self.expect(0, "studygate", "readme", "studies/pan.yaml")
        os.symlink("target.md", "given.md")
        self.expect(0, "studygate", "readme", "--file", "given.md", "studies/pan.yaml")
        for link in map(Path, ("notes/pans.md", "given.md")):
            self.assertTrue(link.is_symlink())
            self.assertIn("studygate:begin pan", link.read_text())


unittest.main()
