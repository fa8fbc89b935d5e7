#!/usr/bin/python3
"""The Action's script, on the trial merge of a pull request in a real repository."""
import hashlib
import json
import os
import shutil
import tarfile
import unittest
from pathlib import Path

from prepared import InPreparedRepository
from pull_request_support import STUDY, InScratch, commit, edit, git, use_lfs, write

GATE = Path(os.environ["ROOT"], "ci/action/gate.sh")
POLICY = """format: 1
records: [studies/*.yaml]
readme: families/{family}/README.md
thresholds: {min: 1.10x}
"""
RECORD, README = "studies/kettle.yaml", "families/kettle/README.md"


class Action(InPreparedRepository):
    def prepare(self):
        """Main holds one study, and the checked-out branch adds a second."""
        write("studygate.yaml", POLICY)
        for family in ("kettle", "pot"):
            write(f"families/{family}/model.py", "")
            write(f"families/{family}/README.md", f"# {family}\n")
        measured = commit()
        self.add_study("pot", measured)
        base = commit()
        git("switch", "-c", "study")
        self.add_study("kettle", measured)
        self.regenerate()
        return {"base": base, "body": self.body}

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
        write("../summary.md", "")
        output = self.expect(code, GATE, **{
            "STUDYGATE_BASE": self.base, "GITHUB_SHA": Path(".git/HEAD").read_text().strip(),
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
        self.assertRegex(self.gate(0), r"\nPassed: .*1 of 2 studies touched.\n$")
        self.assertRegex(Path("../summary.md").read_text(), r"### Passed: (?s:.*)FP8, verdict . – . no-ship")

    def test_an_edited_figure(self):
        edit(RECORD, "9.5", "9.4")
        self.gate(1, "stale-readme", "bad-description")
        self.regenerate()
        self.gate(0)

    def test_a_hand_edited_section(self):
        edit(README, "1.05x", "1.15x")
        self.assertIn(f"::error file={README},line=", self.gate(1, "stale-readme"))

    def test_a_study_cannot_bring_the_policy_that_lets_it_ship(self):
        edit("studygate.yaml", "1.10x", "1.01x")
        self.regenerate()
        self.assertIn(f"::error file={RECORD},", self.gate(1, "loosened"))
        self.assertIn("under the old one, FP8 is no-ship", Path("../summary.md").read_text())
        edit(RECORD, "9.5", "8.0")
        self.regenerate()
        self.gate(0)

    def test_a_study_cannot_bring_the_policy_that_forgives_its_exception(self):
        git("stash", "--include-untracked")
        write("studygate.yaml", POLICY + "severity: {waived: error}\n")
        self.merge()
        git("stash", "pop")
        write("studygate.yaml", POLICY)
        edit(RECORD, "  - {determinism: accuracy}", "waive: {determinism: One engine.}")
        self.regenerate()
        self.gate(1, "loosened")

    def test_a_study_cannot_bring_the_policy_that_leaves_it_out(self):
        os.renames("studies/pot.yaml", "kept/pot.yaml")
        edit("studygate.yaml", "studies/*.yaml", "kept/*.yaml")
        write(README, "# kettle\n")
        self.expect(0, "studygate", "readme")
        self.gate(1, "loosened", STUDYGATE_DESCRIPTION="off")
        edit("studygate.yaml", "kept/*.yaml", "kept/*.yaml, studies/*.yaml")
        self.regenerate()
        self.merge()
        edit("studygate.yaml", ", studies/*.yaml", "")
        write(README, "# kettle\n")
        self.gate(0, STUDYGATE_DESCRIPTION="off")
        edit(RECORD, "label: FP8", "label: FP8, decision: ship")
        self.gate(1, "loosened", STUDYGATE_DESCRIPTION="off")

    def test_every_study_may_be_removed(self):
        git("add", ".")
        git("rm", "-rf", "studies", "families")
        self.gate(0)
        git("rm", "studygate.yaml")
        self.gate(0)

    def test_a_change_of_policy_is_one_pull_request(self):
        edit(RECORD, "label: FP8", "label: FP8, decision: no-ship")
        self.regenerate()
        self.merge()
        for old, new in ((("1.10x", "no-ship"), ("1.01x", "ship")), (("1.01x", "ship"), ("1.10x", "no-ship"))):
            edit("studygate.yaml", old[0], new[0])
            self.gate(1, "decision-mismatch", "stale-readme")
            edit(RECORD, f"decision: {old[1]}", f"decision: {new[1]}")
            self.expect(0, "studygate", "readme")
            self.gate(0)
            self.assertIn(f"`{RECORD}`: **FP8 flips from {old[1]} to {new[1]}**", Path("../summary.md").read_text())
            self.merge()
            self.gate(0, GITHUB_EVENT_NAME="push", STUDYGATE_BASE="")

    def test_a_branch_cannot_keep_an_older_policy(self):
        commit()
        git("switch", "main")
        edit("studygate.yaml", "1.10x", "1.20x")
        commit()
        git("switch", "study")
        self.assertIn("the policy has changed on the base branch", self.expect(2, GATE, STUDYGATE_BASE="main"))

    def test_a_threshold_loosened_in_the_record(self):
        edit(RECORD, "{speedup: latency}", "{speedup: latency, min: 1.01x}")
        self.gate(1, "policy-override", "stale-readme", "bad-description")

    def test_an_outdated_description(self):
        outdated = self.body
        edit(RECORD, "9.5", "9.4")
        self.regenerate()
        self.body = outdated
        self.gate(1, "bad-description")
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
        self.assertIn("studies/pot.yaml", self.gate(1, "bad-description"))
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

    def test_pull_request_target_has_its_description_checked(self):
        target = {"GITHUB_EVENT_NAME": "pull_request_target", "GITHUB_SHA": self.base}
        self.gate(0, **target)
        self.body = "Nothing."
        self.gate(1, "bad-description", **target)
        git("switch", "main")
        self.assertIn("the base branch is checked out",
                      self.expect(1, GATE, STUDYGATE_BASE=self.base, GITHUB_EVENT_PATH="../event.json", **target))

    def test_pull_request_target_does_not_demand_what_others_merged(self):
        commit()
        git("switch", "main")
        edit("studies/pot.yaml", "9.5", "9.4")
        self.expect(0, "studygate", "readme")
        tip = commit()
        write("../event.json", json.dumps({"pull_request": {"body": self.body, "head": {"sha": git("rev-parse", "study")}}}))
        for commit_of_the_run in (tip, self.base):
            self.expect(0, GATE, STUDYGATE_BASE=self.base, GITHUB_EVENT_PATH="../event.json",
                        GITHUB_EVENT_NAME="pull_request_target", GITHUB_SHA=commit_of_the_run)

    def test_a_sparse_checkout(self):
        write("docs/notes.md", "# Notes\n")
        commit()
        git("sparse-checkout", "set", "studies", "families")
        self.gate(0)
        git("sparse-checkout", "set", "studies")
        self.assertIn("add its folder to sparse-checkout", self.gate(1, "stale-readme"))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
    def test_a_checkout_that_another_user_owns(self):
        os.chown(".", 1, 1)
        settings = {"STUDYGATE_BASE": self.base, "GIT_CONFIG_GLOBAL": f"{self.scratch}/.gitconfig"}
        remedy = self.expect(2, GATE, **settings).split("run: ")[1].splitlines()[0]
        self.expect(0, "sh", "-c", remedy, **settings)
        self.expect(0, GATE, **settings)

    def change_two_of_20_studies(self, lfs):
        """One is measured again, and one deleted. A third is stale on main."""
        for number in range(18):
            write(f"studies/f{number}.yaml", Path(RECORD).read_text().replace("family: kettle", f"family: f{number}")
                  .replace("families/kettle", "families/kettle/model.py")
                  .replace("{variant: fp8, latency: 9.5}", f"{{file: f{number}.csv}}"))
            write(f"studies/f{number}.csv", "variant,latency\nfp8,9.5\n")
        write("families/pot/model.py", "changed")
        self.expect(0, "studygate", "readme")
        if lfs:
            use_lfs(self, "*.csv")
        self.merge()
        edit("studies/f7.csv", "9.5", "8.0")
        git("rm", "-r", "studies/f3.yaml", "studies/f3.csv", "families/f3")
        self.regenerate("studies/f7.yaml")
        self.gate(0)
        summary = Path("../summary.md").read_text()
        self.assertLess(summary.count("\n"), 40)
        self.assertTrue(summary.startswith("### Needs a reviewer\n\n- `studies/f7.yaml`: FP8 ships\n"), summary)
        self.assertIn("1 verdict flipped, 1 study changed and 1 study removed", summary)

    def test_a_pull_request_is_judged_on_what_it_touches(self):
        self.change_two_of_20_studies(lfs=False)
        self.gate(1, "stale-study", STUDYGATE_SCOPE="all")
        self.gate(1, "stale-study", GITHUB_EVENT_NAME="push", STUDYGATE_BASE="")

    def test_evidence_in_git_lfs(self):
        self.change_two_of_20_studies(lfs=True)
        # A runner that fetched only this study's evidence, and none of the base's.
        self.expect(0, "git", "clone", ".", "../runner", GIT_LFS_SKIP_SMUDGE="1")
        os.chdir("../runner")
        git("lfs", "install", "--local")
        git("lfs", "pull", "--include", "studies/f7.csv")
        self.assertIn("it is in Git LFS", self.expect(0, GATE, STUDYGATE_BASE=self.base))
        # Now the old rows would tell whether it was measured again.
        edit("studies/f7.yaml", '"11.4"', '"12.0"')
        self.assertIn("git lfs fetch", self.expect(2, GATE, STUDYGATE_BASE=self.base))

    def test_bad_settings(self):
        self.gate(2, STUDYGATE_SCOPE="some")
        self.assertIn("git fetch", self.gate(2, "no-base", STUDYGATE_BASE="1" * 40, GITHUB_SHA=""))
        self.gate(2, "no-base", STUDYGATE_BASE="")
        self.gate(2, STUDYGATE_STALE="false")


class Archive(InScratch):
    def install(self, code, url, sha256):
        write("path", "")
        output = self.expect(code, GATE.with_name("install.sh"), STUDYGATE_ARCHIVE=url, STUDYGATE_ARCHIVE_SHA256=sha256,
                             RUNNER_TEMP=str(self.scratch), GITHUB_PATH="path")
        self.assertEqual(Path("path").read_text() != "", code == 0)
        return output

    def test_an_archive_is_used_only_with_its_digest(self):
        with tarfile.open("packed.tar.gz", "w:gz", compresslevel=0) as archive:
            archive.add(shutil.which("studygate"), "studygate-2.0.0-any/bin/studygate")
        url, sha256 = Path("packed.tar.gz").resolve().as_uri(), hashlib.sha256(Path("packed.tar.gz").read_bytes()).hexdigest()
        self.assertIn(f"SHA-256 is {sha256}", self.install(2, url, "0" * 64))
        self.assertIn("64 digits", self.install(2, url, ""))
        self.assertIn("needs an archive", self.install(2, "", sha256))
        self.assertIn("cannot be downloaded", self.install(2, url + ".absent", sha256))
        self.install(0, url, sha256.upper())
        self.expect(0, Path(Path("path").read_text().strip(), "studygate"), "--version")


unittest.main()
