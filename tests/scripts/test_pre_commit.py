#!/usr/bin/python3
"""The hook definitions, run by the real pre-commit."""
import os
import shutil
import sys
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, edit, git, write


class Hooks(InScratch):
    def test_hooks(self):
        git("init")
        shutil.copy(Path(os.environ["ROOT"], ".pre-commit-hooks.yaml"), ".")
        config = f"""repos:
  - repo: {Path.cwd()}
    rev: {commit()}
    hooks: [{{id: studygate-check}}, {{id: studygate-readme}}, {{id: studygate-lint}}]
"""
        git("init", "../project")
        os.chdir("../project")
        write(".pre-commit-config.yaml", config)
        write("studygate.yaml", "format: 1\nrecords: [study*.yaml]\nreadme: README.md\n")
        write("study.yaml", STUDY)
        self.assertIn("writing README.md", self.hooks(1, "studygate-readme"))
        write("README.md", "# Kettle\n")
        self.hooks(1, "studygate-readme")
        self.assertIn("studygate:begin kettle", Path("README.md").read_text())
        self.hooks(0)
        write("notes.md", "# Notes\n\n```\nnever closed\n")
        self.hooks(1, "studygate-lint")
        edit("study.yaml", "role: candidate", "role: candidate, decision: ship")
        self.assertIn("decision-mismatch", self.hooks(1, "studygate-check"))

        # That fault is committed now, and stops only a run that takes its study.
        os.remove("notes.md")
        commit()
        self.hooks(1, "studygate-check", "--all-files")
        write("other.txt", "")
        self.hooks(0)
        edit("studygate.yaml", "format: 1", "format: 1\nplot: false")
        self.hooks(1, "studygate-check")

    def hooks(self, code, failed=None, *options):
        git("add", "-A")
        output = self.expect(code, "pre-commit", "run", *options, PRE_COMMIT_HOME=f"{self.scratch}/cache")
        if failed:
            self.assertIn(f"hook id: {failed}", output)
        return output


if not shutil.which("pre-commit"):
    print("skipped: pre-commit is not on PATH")
    sys.exit(77)
unittest.main()
