#!/usr/bin/python3
"""The Action's script, on the trial merge of a pull request in a real repository."""
import json
import os
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, edit, git, write

GATE = Path(os.environ["ROOT"], "ci/action/gate.sh")
POLICY = """format: 1
records: [studies/*.yaml]
readme: families/{family}/README.md
thresholds: {min: 1.10x}
"""
RECORD, README = "studies/kettle.yaml", "families/kettle/README.md"


class Action(InScratch):
    def setUp(self):
        """Main holds one study, and the checked-out branch adds a second."""
        super().setUp()
        git("init", "-b", "main")
        write("studygate.yaml", POLICY)
        for family in ("kettle", "pot"):
            write(f"families/{family}/model.py", "")
            write(f"families/{family}/README.md", f"# {family}\n")
        measured = commit()
        self.add_study("pot", measured)
        self.base = commit()
        git("switch", "-c", "study")
        self.add_study("kettle", measured)
        self.regenerate()

    def add_study(self, family, measured):
        source = f"source: {{commit: {measured}, paths: [families/{family}]}}\n"
        write(f"studies/{family}.yaml", STUDY.replace("kettle", family) + source)
        self.expect(0, "studygate", "readme")

    def regenerate(self, record=RECORD):
        self.expect(0, "studygate", "readme")
        self.expect(0, "studygate", "pr", "body", "--self-reviewed", record)
        self.body = self.stdout.replace("\n", "\r\n")

    def gate(self, code, *titles, **settings):
        """Runs the script as GitHub would. `titles` are those of all the errors."""
        commit()
        git("switch", "--detach", "main")
        git("merge", "--no-ff", "--no-edit", "study")
        write("../event.json", json.dumps({"pull_request": {"body": self.body, "draft": False}}))
        output = self.expect(code, GATE, **{
            "STUDYGATE_BASE": self.base, "GITHUB_SHA": git("rev-parse", "HEAD"),
            "GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": f"{self.scratch}/event.json",
            "GITHUB_STEP_SUMMARY": f"{self.scratch}/summary.md", **settings})
        errors = [line for line in output.splitlines() if line.startswith("::error")]
        self.assertEqual({line.split("title=")[1].split("::")[0] for line in errors}, set(titles), output)
        self.assertEqual(git("status", "--porcelain"), "")
        git("switch", "study")
        return output

    def merge(self):
        commit()
        git("branch", "--force", "main")
        self.base = git("rev-parse", "main")

    def test_green(self):
        self.assertIn("Pull-request metadata is complete.", self.gate(0))
        summary = Path("../summary.md").read_text()
        self.assertIn("no-ship", summary)
        self.assertIn("| studies/kettle.yaml | unchanged |", summary)

    def test_an_edited_figure(self):
        edit(RECORD, "9.5", "9.4")
        self.gate(1, "stale-readme", "PR metadata")
        self.regenerate()
        self.gate(0)

    def test_a_hand_edited_section(self):
        edit(README, "1.05x", "1.15x")
        self.assertIn(f"::error file={README},line=", self.gate(1, "stale-readme"))

    def test_a_threshold_loosened_in_the_policy(self):
        edit("studygate.yaml", "1.10x", "1.01x")
        self.regenerate()
        self.assertIn("(shipped)", Path(README).read_text())
        self.assertIn("judged by the base commit's policy", self.gate(1, "stale-readme", "PR metadata"))

    def test_a_threshold_loosened_in_the_record(self):
        edit(RECORD, "{speedup: latency}", "{speedup: latency, min: 1.01x}")
        self.gate(1, "policy-override", "stale-readme", "PR metadata")

    def test_an_outdated_description(self):
        outdated = self.body
        edit(RECORD, "9.5", "9.4")
        self.regenerate()
        self.body = outdated
        self.gate(1, "PR metadata")
        self.gate(0, STUDYGATE_DESCRIPTION="template")

    def test_changed_source_code(self):
        write("families/pot/model.py", "changed")
        self.assertIn("families/pot/model.py", self.gate(1, "stale-study"))
        self.gate(1, "stale-study", STUDYGATE_STALE="allow-unknown")
        self.gate(0, STUDYGATE_STALE="off")

    def test_an_unknown_source(self):
        edit(RECORD, "families/kettle", "families/ketle")
        self.regenerate()
        self.gate(2, "stale-unknown")
        self.gate(0, STUDYGATE_STALE="allow-unknown")

    def test_only_changed_results_must_be_described(self):
        edit("studies/pot.yaml", "title:", "# A comment.\ntitle:")
        edit("studies/pot.yaml", "- {variant: fp8, latency: 9.5}", "- {file: pot.csv}")
        write("studies/pot.csv", "variant,latency\nfp8,9.5\n")
        self.regenerate()
        self.merge()
        edit("studies/pot.yaml", "A comment", "Another comment")
        self.gate(0)
        edit("studies/pot.csv", "9.5", "9.4")
        self.regenerate()
        self.assertIn("studies/pot.yaml", self.gate(1, "PR metadata"))
        self.regenerate("studies/pot.yaml")
        self.gate(0)

    def test_what_main_gained_meanwhile_is_not_this_pull_requests(self):
        commit()
        git("switch", "main")
        edit("studies/pot.yaml", "9.5", "9.4")
        self.expect(0, "studygate", "readme")
        commit()
        git("switch", "study")
        self.gate(0)

    def test_a_broken_new_policy(self):
        edit("studygate.yaml", "thresholds", "tresholds")
        self.gate(2, "unknown-key")

    def test_the_first_policy(self):
        self.base = git("commit-tree", "-m", "Nothing", git("hash-object", "-wt", "tree", "/dev/null"))
        self.assertIn("no studygate.yaml", self.gate(0, GITHUB_SHA="", STUDYGATE_DESCRIPTION="off"))

    def test_broken_markdown(self):
        write("-notes.md", "# Notes\n\n```\nnever closed\n")
        self.gate(1, "unclosed-fence")
        self.gate(0, STUDYGATE_LINT="off")

    def test_a_push_has_no_description(self):
        self.body = None
        self.gate(0, GITHUB_EVENT_NAME="push", STUDYGATE_BASE="")

    def test_bad_settings(self):
        self.assertIn("fetch-depth: 0", self.gate(2, "studygate", STUDYGATE_BASE="1" * 40))
        self.gate(2, "studygate", STUDYGATE_BASE="")
        self.gate(2, "studygate", STUDYGATE_STALE="false")


unittest.main()
