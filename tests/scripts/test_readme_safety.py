#!/usr/bin/python3
"""readme loses no section to another run, spoils no record, and keeps text as it was typed."""
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, edit, git, write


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


unittest.main()
