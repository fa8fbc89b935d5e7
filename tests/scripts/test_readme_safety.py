#!/usr/bin/python3
"""readme loses no section to another run and no text of a user's, and keeps the index."""
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, edit, git, write


class Safety(InScratch):
    def test_runs_at_the_same_time_keep_every_section(self):
        for i in range(6):
            write(f"{i}.yaml", STUDY.replace("kettle", f"k{i}"))
        for trial in range(6):
            names = [f"{trial}/README.md", f"link{trial}.md"]
            os.symlink(*names)
            if trial % 2:
                write(names[0], "Text.\n\n" * 2000)
            runs = [subprocess.Popen(["studygate", "readme", "--file", names[i % 2], f"{i}.yaml"], stdout=subprocess.DEVNULL)
                    for i in range(6)]
            self.assertEqual([run.wait() for run in runs], [0] * 6)
            self.assertEqual(Path(names[0]).read_text().count("studygate:begin"), 6)

    def test_no_record_or_policy_is_written_into(self):
        files = {"other.yaml": "broken: [", "plain": STUDY, "studygate.yaml": "format: 1\n", "rows.csv": "a,b\n"}
        for name, text in files.items():
            write(name, text)
        files["study.yaml"] = f"{STUDY}readme: link.md\n"
        write("study.yaml", files["study.yaml"])
        for target in files:
            os.symlink(target, "link.md")
            for flags in ((), ("--check",), ("--file", target)):
                self.assertIn("does not write into it", self.expect(2, "studygate", "readme", *flags, "study.yaml"))
            self.assertEqual({name: Path(name).read_text() for name in files}, files)
            os.remove("link.md")
        write("study.yaml", f"{STUDY}readme: README.md\n")
        write("README.md", "---\nformat: html\n---\n")
        self.expect(0, "studygate", "readme", "study.yaml")
        write("studygate.yaml", "{format: 1, plot: true}")
        os.symlink("plain", "kettle.plot.svg")
        self.expect(2, "studygate", "readme", "study.yaml")
        self.assertEqual(Path("plain").read_text(), STUDY)

    def test_a_dangling_link_is_written_through(self):
        write("study.yaml", f"{STUDY}readme: README.md\n")
        os.symlink("docs/real.md", "README.md")
        self.expect(0, "studygate", "readme", "study.yaml")
        self.assertTrue(Path("README.md").is_symlink())
        self.assertIn("studygate:begin", Path("docs/real.md").read_text())

    def test_text_stays_as_typed_and_the_diff_applies(self):
        git("init", "-q")
        prose = "::error::one ##[group]\n\n```\n::testing::Test\n  ::a ##[b]\n```"
        write("studygate.yaml", "{format: 1, readme: README.md, records: [study.yaml], plot: true}")
        write("study.yaml", STUDY.replace("label: FP8", "label: '::fp8'") + f"analysis: {json.dumps(prose)}\n")
        self.expect(0, "studygate", "readme")
        wanted = Path("README.md").read_text()
        self.assertIn(prose, wanted)
        self.assertIn(">::fp8", Path("kettle.plot.svg").read_text())
        for runner in ("", "true"):
            edit("README.md", "::testing::Test", "::testing::Old")
            self.expect(1, "studygate", "readme", "--check", GITHUB_ACTIONS=runner)
            patch = self.stdout
            self.assertEqual(bool(re.fullmatch(r"(?s)::stop-commands::(\w{64})\n.*\n::\1::\n", patch)), bool(runner))
            self.expect(0, "git", "apply", text=patch)
            self.assertEqual(Path("README.md").read_text(), wanted)


class Project(InScratch):
    def setUp(self):
        super().setUp()
        write("studygate.yaml", "{format: 1, readme: README.md, records: [studies], plot: true}")
        write("studies/kettle.yaml", STUDY)
        write("studies/pot.yaml", STUDY.replace("kettle", "pot"))
        self.expect(0, "studygate", "readme")
        self.written = Path("README.md").read_text()


class Edits(Project):
    def test_an_edited_section_stays_until_it_is_forced(self):
        begin, end = "<!-- studygate:begin kettle -->\n", "<!-- studygate:end kettle"
        for old, new in ((end, f"Mine.\n\n{end}"), (begin, f"{begin}Mine.\n"), (" -->\n\n## ", " --> Mine.\n\n## "),
                         ("invented figures", "invented **figures** as"), ("invented figures", "**invented** figures"),
                         ("An example with invented figures.\n", "")):
            with self.subTest(new):
                edited = self.written.replace(old, new, 1)
                write("README.md", edited)
                self.assertIn("--force", self.expect(1, "studygate", "readme", "--check"))
                self.assertIn("[edited-section]", self.expect(1, "studygate", "readme"))
                self.assertRegex(self.stdout, r"(?m)^[-+].*(Mine|invented)")
                self.assertEqual(Path("README.md").read_text(), edited)
                self.expect(0, "studygate", "readme", "--force")
                self.assertEqual(Path("README.md").read_text(), self.written)

    def test_a_changed_sign_is_an_edit(self):
        edit("studies/kettle.yaml", "invented figures", "3 - 2 figures")
        self.expect(0, "studygate", "readme")
        edit("README.md", "3 - 2", "3 + 2")
        self.assertIn("[edited-section]", self.expect(1, "studygate", "readme"))

    def test_an_edit_holds_back_only_its_own_section_and_plot(self):
        write("README.md", self.written.replace("invented", "my", 1))
        plot = Path("kettle.plot.svg").read_text()
        for name in ("kettle", "pot"):
            edit(f"studies/{name}.yaml", "9.5", "9.125")
        self.expect(1, "studygate", "readme")
        kettle, pot = Path("README.md").read_text().split("begin pot")
        self.assertEqual(("my figures" in kettle, "9.125" in kettle, "9.125" in pot), (True, False, True))
        self.assertEqual(Path("kettle.plot.svg").read_text(), plot)

    def test_an_edit_that_the_record_has_too_is_not_lost(self):
        edit("README.md", "invented", "my")
        for name in ("kettle", "pot"):
            edit(f"studies/{name}.yaml", "invented", "my")
        self.expect(0, "studygate", "readme")
        self.expect(0, "studygate", "readme", "--check")

    def test_what_is_no_edit(self):
        padded = re.sub(r"(?m)^\|.*", lambda row: row[0].replace(" |", "   |").replace("---", ":-----"), self.written)
        padded = padded.replace("\n- ", "\n* ").replace("**", "__").replace(" -->\n<!--", " -->\n\n<!--")
        conflict = re.sub(r"(?m)^<!-- Gen.*", r"<<<<<<< HEAD\n\g<0>\n=======\nTheirs.\n>>>>>>> main", self.written)
        for text in (padded, conflict, re.sub(r"<!-- Gen.*\n", "Older.\n", self.written)):
            write("README.md", text)
            self.assertEqual("prettier-ignore-start" in self.expect(1, "studygate", "readme", "--check"), text is padded)
            self.expect(0, "studygate", "readme")
            self.assertEqual(Path("README.md").read_text(), self.written)
        write("README.md", padded.replace(" 1.05x", " -1.05x").replace("\xa01.05x", "\xa0-1.05x"))
        self.expect(1, "studygate", "readme")
        write("README.md", self.written.replace("\n", "\r\n"))
        edit("studies/pot.yaml", "9.5", "9.4")
        self.expect(0, "studygate", "readme")

    def test_the_comment_names_the_record_and_a_rename_changes_nothing(self):
        self.assertIn("Edit studies/kettle.yaml,", self.written)
        os.rename("studies/kettle.yaml", "studies/a --> ##[b].yaml")
        self.expect(0, "studygate", "readme", "--check")
        os.remove("README.md")
        self.expect(0, "studygate", "readme")
        self.assertEqual(Path("README.md").read_text().count("-->"), self.written.count("-->"))

    def test_a_drawing_of_the_users_is_never_overwritten(self):
        os.remove("README.md")
        for target in ("kettle.plot.svg", "drawing.svg"):
            os.remove("kettle.plot.svg")
            write(target, "<svg>By hand</svg>")
            if target == "drawing.svg":
                os.symlink(target, "kettle.plot.svg")
            self.assertIn("did not draw", self.expect(1, "studygate", "readme", "--check"))
            self.assertIn("did not draw", self.expect(2, "studygate", "readme", "--force"))
            self.assertEqual(Path(target).read_text(), "<svg>By hand</svg>")
            self.assertNotIn("kettle", Path("README.md").read_text())


class Policy(Project):
    def test_its_template_is_used_unless_one_is_given(self):
        edit("studygate.yaml", "plot: true", "template: docs/section.md")
        self.assertIn("docs/section.md", self.expect(2, "studygate", "readme"))
        write("docs/section.md", "Ours: {{id}}\n")
        write("given.md", "Given: {{id}}\n")
        os.chdir("studies")
        for flags, wanted in (((), "Ours: pot"), (("--template", "../given.md"), "Given: pot")):
            self.expect(0, "studygate", "readme", *flags)
            self.assertIn(wanted, Path("../README.md").read_text())
        edit("../studygate.yaml", "docs/section.md", "../outside.md")
        self.assertIn("[outside-project]", self.expect(2, "studygate", "readme"))

    def test_the_index_is_written_only_when_every_study_is_read(self):
        edit("studygate.yaml", "plot: true", "plot: true, index: docs/STUDIES.md")
        write("docs/STUDIES.md", "# Mine\n")
        git("init", "-q")
        commit()
        edit("studies/pot.yaml", "9.5", "8.0")
        write("studies/broken.yaml", "format: 1")
        self.expect(2, "studygate", "readme")
        os.remove("studies/broken.yaml")
        self.expect(0, "studygate", "readme", "studies/pot.yaml")
        self.expect(0, "studygate", "readme", "--since", "HEAD")
        self.assertIn("[stale-index]", self.expect(0, "studygate", "readme", "--check"))
        self.assertEqual(Path("docs/STUDIES.md").read_text(), "# Mine\n")
        self.expect(0, "studygate", "readme")
        index = Path("docs/STUDIES.md").read_text()
        self.assertTrue(index.startswith("# Mine\n"))
        self.assertIn(self.expect(0, "studygate", "index", "--relative-to", "docs"), index)
        self.assertEqual(self.expect(0, "studygate", "readme", "--check"), "")

    def test_the_index_may_share_a_readme(self):
        edit("studygate.yaml", "plot: true", "plot: true, index: README.md")
        self.expect(0, "studygate", "readme")
        git("init", "-q")
        commit()
        edit("studies/pot.yaml", "9.5", "8.0")
        self.expect(0, "studygate", "readme", "--since", "HEAD")
        self.assertEqual(self.expect(0, "studygate", "readme", "--check", "--since", "HEAD"), "")


unittest.main()
