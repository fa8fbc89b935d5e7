#!/usr/bin/python3
"""Policies and records that would go unread, and writes that are cut short."""
import fcntl
import json
import os
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, edit, git, replace, write

POLICY = "format: 1\nrecords: [studies/*.yaml]\nreadme: docs/{family}.md\n"
SHIPS = replace(STUDY, "9.5", "8") + "source: {paths: [model.py]}\n"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and ".git" not in path.parts}


class Project(InScratch):
    def setUp(self):
        super().setUp()
        git("init", "-b", "main")
        write("studygate.yaml", POLICY)
        write("studies/kettle.yaml", SHIPS)
        write("model.py", "")
        commit()

    def errors(self, code, *arguments):
        output = json.loads(self.expect(code, "studygate", "check", "--format", "json", *arguments))
        self.assertEqual([study["verdict"] for study in output["studies"]], ["ship"])
        return [finding["code"] for finding in output["findings"] if finding["severity"] == "error"]

    def test_an_unread_policy_fails_and_the_record_keeps_its_verdict(self):
        for name in ("studies/studygate.yaml", "studies/studygate.yml", ".studygate.yaml"):
            write(name, "format: 1\nthresholds: {min: 1.5x}\n")
            self.assertEqual(self.errors(1), ["policy-ignored"])
            os.remove(name)
        os.rename("studygate.yaml", "studygate.yml")
        self.assertIn("studygate.yml is never read", self.expect(2, "studygate", "check"))
        self.errors(0, "--policy", "studygate.yml")

    def test_a_file_that_is_no_policy_of_this_record_is_no_fault(self):
        for name in ("examples/studygate.yaml", ".github/workflows/studygate.yml", "../studygate.yml"):
            write(name, "format: 1\n")
        self.errors(0)

    def test_a_stray_record_fails_only_a_check_of_the_whole_project(self):
        write("studies/settings.yml", "family: kettle\n")
        write("studies/drafts/pot.yaml", STUDY)
        self.errors(0)
        write("studies/pot.yml", STUDY)
        self.assertEqual(self.errors(1), ["stray-record"])
        self.errors(0, "studies/kettle.yaml")

    def test_under_a_newer_policy_no_command_answers_or_writes(self):
        record = "studies/kettle.yaml"
        write(record, SHIPS + "measure: {command: touch ran, output: runs.csv, metrics: {latency: wall}}\n")
        write("body.md", "# Notes\n")
        edit("studygate.yaml", "format: 1", "format: 1\nversion: '99.0'\nnew_key: 1")
        commit()
        before = files()
        for command in ("check", f"check {record}", f"check --since HEAD {record}", f"render {record}", "readme",
                        f"readme --file body.md {record}", "readme --since HEAD", "index", f"plot {record}",
                        f"pr title {record}", "pr title --since HEAD", f"pr body --update body.md {record}",
                        "pr validate --body body.md", "diff --base HEAD", f"diff --base HEAD {record}", "gate",
                        "gate --base HEAD", "stale --allow-unknown", f"stale --accept Measured. {record}",
                        f"measure {record}"):
            with self.subTest(command):
                self.assertIn("needs studygate 99.0", self.expect(2, "studygate", *command.split()))
                self.assertNotRegex(self.stdout, "(?i)ship|passed|no study")
                self.assertEqual(files(), before)

    def test_the_next_run_removes_what_a_dead_one_left_even_if_it_writes_nothing(self):
        write("docs/.studygate-unfinished-busy", "")
        with open("docs/.studygate-unfinished-busy") as busy:
            fcntl.flock(busy, fcntl.LOCK_EX)
            for _ in range(2):
                write("docs/.studygate-unfinished-dead", "")
                self.expect(0, "studygate", "readme")
                self.assertEqual(sorted(os.listdir("docs")), [".studygate-unfinished-busy", "kettle.md"])

    def test_of_several_files_none_is_written_if_one_does_not_fit(self):
        write("studies/pot.yaml", replace(SHIPS, "family: kettle", "family: pot") + "#" * 5000 + "\n")
        before = files()
        self.assertIn("unwritable", self.expect(2, "sh", "-c", "ulimit -f 4; studygate stale --accept Measured."))
        self.assertEqual(files(), before)


unittest.main()
