#!/usr/bin/python3
"""`stale` in real repositories."""
import json
import os
import re
import shutil
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, git, needs_recent_libgit2, write

ABSENT = "1234567" * 5 + "12345"


class Stale(InScratch):
    def setUp(self):
        super().setUp()
        git("init", "-b", "main")
        for path in ("kettle/model.py", "kettle/deep/layer.py", "kettle2/model.py", "other.txt"):
            write(path, path)
        self.measured = commit()
        self.record()
        commit()

    def record(self, more="", at="study.yaml", **source):
        source = {"commit": self.measured, "paths": ["kettle"], **source}
        write(at, f"{STUDY}source: {json.dumps(source)}\n{more}")

    def stale(self, code, *arguments, **environment):
        return self.expect(code, "studygate", "stale", *(arguments or ["study.yaml"]), **environment)

    def unknown(self, *phrases):
        output = self.stale(2)
        self.assertTrue(output.startswith("study.yaml: unknown\n"), output)
        self.assertNotIn("unchanged", output)
        for phrase in phrases:
            self.assertIn(phrase, output)
        self.assertEqual(self.stale(0, "--allow-unknown", "study.yaml"), output)
        return output

    def clone(self, *options):
        git("config", "uploadpack.allowFilter", "true")
        git("clone", *options, Path.cwd().as_uri(), "../clone")
        os.chdir("../clone")

    def change(self):
        write("kettle/model.py", "new")
        commit()

    def test_changes_elsewhere_and_reverted_ones_are_none(self):
        self.change()
        git("revert", "--no-edit", "HEAD")
        write("kettle2/model.py", "new")
        commit()
        self.clone()
        self.assertEqual(self.stale(0), f"study.yaml: unchanged since {self.measured[:12]}\n")

    def test_lists_each_kind_of_change(self):
        os.chmod("kettle/model.py", 0o755)
        shutil.rmtree("kettle/deep")
        write("kettle/deep", "now a file")
        write("kettle/new/a.py", "")
        commit()
        self.assertEqual(self.stale(1), f"""study.yaml: changed since {self.measured[:12]}
  added        kettle/deep
  deleted      kettle/deep/layer.py
  modified     kettle/model.py
  added        kettle/new/a.py
  help         measure again, or judge that the figures still hold; then run: studygate stale --accept REASON RECORD
""")

    def test_a_deleted_or_new_path_has_changed(self):
        git("mv", "kettle", "pot")
        commit()
        self.assertIn("deleted      kettle/model.py", self.stale(1))
        write("pan/model.py", "new")
        commit()
        self.record(paths=["pan/model.py"])
        self.assertIn("added        pan/model.py", self.stale(1))

    def test_follows_a_folder_that_moved(self):
        self.record(at="kettle/study.yaml")
        self.measured = commit()
        git("mv", "kettle", "pot")
        self.record(at="pot/study.yaml", paths=["pot", "pot/deep/layer.py"])
        commit()
        self.stale(0, "pot/study.yaml")
        write("pot/model.py", "new")
        commit()
        self.assertEqual(re.findall(r"(?:added|deleted|modified) .*", self.stale(1, "pot/study.yaml")),
                         ["modified     pot/model.py"])

    def test_a_copy_or_a_part_is_no_move(self):
        shutil.copytree("kettle", "copy")
        commit()
        self.record(paths=["copy"])
        self.stale(1)
        shutil.rmtree("kettle")
        os.remove("copy/model.py")
        commit()
        self.assertIn("deleted      copy/model.py", self.stale(1))

    def test_other_studies_come_and_go(self):
        write("studygate.yaml", "format: 1\nrecords: ['kettle/*.yaml']\nignore: ['**/tests/**']\n")
        write("kettle/first.yaml", STUDY + "id: first\nreadme: first.md\nmeasure: {output: first.csv}\n")
        write("kettle/first.md", "# First\n")
        write("kettle/first.csv", "variant\n")
        write("kettle/tests/.keep", "")
        with_first = commit()
        self.stale(0)
        git("rm", "kettle/first.*")
        self.record(commit=with_first)
        commit()
        self.assertIn("not counted  kettle/first.csv", self.stale(0))
        git("rm", "kettle/model.py")
        commit()
        self.stale(1)

    def test_warns_of_a_commit_that_a_squash_would_lose(self):
        git("switch", "-c", "work")
        self.record(more="id: renamed\n")
        self.assertNotIn("::warning", self.stale(0, "--since", "main", "--format", "github", "study.yaml"))
        self.change()
        self.record(commit=git("rev-parse", "HEAD"))
        self.assertIn("unmerged-commit", self.stale(0, "--since", "main", "--format", "github", "study.yaml"))
        self.expect(0, "studygate", "stale", "--accept", "Measured.", "study.yaml")
        self.assertNotIn("::warning", self.stale(0, "--since", "main", "--format", "github", "study.yaml"))

    def test_spellings_of_a_path_and_a_commit(self):
        paths = ("kettle/", "./kettle", "/kettle", "kettle//model.py", "a/../kettle/.", ".")
        for code in (0, 1):
            for path in paths:
                self.record(paths=[path], commit=self.measured[:7].upper())
                self.stale(code)
            self.change()

    def test_a_branch_named_like_the_commit_is_not_the_commit(self):
        self.change()
        git("branch", self.measured[:8])
        self.record(commit=self.measured[:8])
        self.stale(1)

    def test_mentions_uncommitted_edits(self):
        write("kettle/model.py", "edited")
        write("kettle/new/untracked.py", "")
        write("kettle/staged.py", "")
        write("kettle2/model.py", "elsewhere")
        git("add", "kettle/staged.py")
        self.assertEqual(re.findall(r"uncommitted +(.*)", self.stale(0)),
                         ["kettle/model.py", "kettle/new/untracked.py", "kettle/staged.py"])
        git("update-index", "--split-index")
        self.assertIn("cannot look for uncommitted edits", self.stale(0))

    def test_the_study_itself_does_not_count(self):
        write("studygate.yaml", "format: 1\nplot: true\nreadme: '{family}/README.md'\n")
        self.record(at="kettle/study.yaml")
        self.expect(0, "studygate", "readme", "kettle/study.yaml")
        commit()
        self.assertIn("not counted  kettle/README.md", self.stale(0, "kettle/study.yaml"))
        self.change()
        self.stale(1, "kettle/study.yaml")

    def test_bad_paths(self):
        os.symlink("kettle", "link")
        self.measured = commit()
        for path, phrase in (("ketle", 'did you mean "kettle"?'), ("kettle/Model.py", "kettle/model.py"),
                             ("kettle/*.py", "patterns are not expanded"), ("../work", "leaves"),
                             ("other.txt/a", "not in HEAD"), ("link", "symbolic link"),
                             ("link/model.py", "symbolic link")):
            self.record(paths=["kettle", path])
            self.unknown(phrase)

    def test_allowing_unknown_does_not_hide_a_change(self):
        self.change()
        self.record(paths=["absent", "kettle"])
        self.assertIn("kettle/model.py", self.stale(2))
        self.stale(1, "--allow-unknown", "study.yaml")

    def test_bad_commits(self):
        for name, phrase in ((ABSENT, f"git fetch origin {ABSENT}"), ("HEAD", "not a commit id"),
                             (self.measured[:3], "not a commit id"), (ABSENT + "0", "not a commit id"),
                             (git("rev-parse", "HEAD^{tree}"), "not in this repository")):
            self.record(commit=name)
            self.unknown(phrase)

    def test_a_record_that_does_not_say(self):
        self.record(paths=None)
        self.unknown("no source.paths")
        self.record(commit=None)
        self.unknown("no source.commit", "--accept")
        write("study.yaml", "format: 1\n")
        self.stale(2, "--allow-unknown", "study.yaml")

    def test_the_remedy_for_a_shallow_clone_works(self):
        self.change()
        self.clone("--depth", "1")
        git(*re.search(r"run: git (fetch [^(]*)", self.unknown("shallow"))[1].split())
        self.assertIn("kettle/model.py", self.stale(1))

    def test_linked_work_trees(self):
        git("worktree", "add", "../linked")
        os.chdir("../linked")
        self.stale(0)
        self.change()
        self.stale(1)
        self.stale(0, "../work/study.yaml")
        self.stale(1, "--repo", ".", "../work/study.yaml")
        self.clone("--depth", "1")
        git("worktree", "add", "../linked-shallow")
        os.chdir("../linked-shallow")
        self.record(commit=self.measured[:8])
        self.unknown("shallow", "git fetch --unshallow")

    @needs_recent_libgit2
    def test_a_sparse_clone_without_blobs(self):
        self.change()
        self.clone("--filter=blob:none", "--sparse")
        self.assertNotIn("uncommitted", self.stale(1))

    def test_a_clone_without_old_trees(self):
        self.clone("--filter=tree:0")
        self.unknown("--filter=tree:0")

    def test_a_submodule_that_settings_hide(self):
        git("config", "diff.ignoreSubmodules", "all")
        for code, target in enumerate((self.measured, ABSENT)):
            git("update-index", "--add", "--cacheinfo", f"160000,{target},kettle/vendored")
            git("commit", "--allow-empty", "-m", "Move the submodule")
            if code == 0:
                self.measured = git("rev-parse", "HEAD")
                self.record()
            self.stale(code)
        self.record(paths=["kettle/vendored/a.c"])
        self.unknown("submodule")

    def test_another_repository(self):
        git("remote", "add", "origin", "https://user:secret@example.invalid/fork/renamed.git")
        self.record(repository="acme/models")
        self.stale(0)
        for name in (ABSENT, self.measured[:5]):
            self.record(repository="acme/models", commit=name)
            self.assertNotIn("secret", self.unknown("of acme/models", "clone of fork/renamed", "--repo"))
        git("remote", "add", "upstream", "git@example.invalid:Acme/Models.git")
        for name in ("acme/models", "models", "https://example.invalid/acme/models/"):
            self.record(repository=name, commit=ABSENT)
            self.assertNotIn("clone of", self.unknown("not in this repository"))

    def test_no_usable_repository(self):
        git("checkout", "--orphan", "empty")
        self.unknown("HEAD names no commit")
        shutil.rmtree(".git")
        self.unknown("not in a git repository", "--repo")
        git("init", "--object-format=sha256")
        self.unknown("cannot be opened")
        self.stale(2, "--allow-unknown", "--repo", "absent", "study.yaml")

    @needs_recent_libgit2
    def test_extensions(self):
        git("config", "core.repositoryFormatVersion", "1")
        for name in ("preciousObjects", "relativeWorktrees"):
            git("config", "--file", ".git/config", f"extensions.{name}", "true")
            self.stale(0)
        write("../linked/.git", "gitdir: ../work/.git/worktrees/linked\n")
        for name, text in (("gitdir", "../../../../linked/.git"), ("commondir", "../.."), ("HEAD", self.measured)):
            write(f".git/worktrees/linked/{name}", text + "\n")
        self.record(at="../linked/study.yaml")
        self.assertIn("uncommitted  kettle/model.py", self.stale(0, "../linked/study.yaml"))
        write(".git/config", Path(".git/config").read_text() + "[extensions]\nrefStorage = reftable\n")
        self.unknown("reftable", "git refs migrate --ref-format=files")

    def test_a_bare_repository(self):
        git("clone", "--bare", ".", "../bare.git")
        self.stale(0, "--repo", "../bare.git", "study.yaml")

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
    @needs_recent_libgit2
    def test_the_remedy_for_another_owner_works(self):
        os.chown(".", 1, 1)
        self.unknown(f"safe.directory '{Path.cwd()}'")
        git("config", "--file", "../.gitconfig", "safe.directory", "/elsewhere")
        self.unknown(f"safe.directory '{Path.cwd()}'")
        git("config", "--file", "../.gitconfig", "safe.directory", str(Path.cwd()))
        self.stale(0)

    def test_github_format(self):
        write("kettle/a|b\n::error::##[error]", "")
        for number in range(25):
            write(f"kettle/z{number}", "")
        commit()
        self.record(paths=["kettle", "absent"])
        line = STUDY.count("\n") + 1
        output = self.stale(1, "--format", "github", "--allow-unknown", "study.yaml",
                            GITHUB_STEP_SUMMARY="../summary.md")
        self.assertRegex(output, rf"\A::error file=study.yaml,line={line},col=\d+,title=stale-study::"
                                 rf".* and 6 more.*\n::warning file=study.yaml,line={line},.*\n\Z")
        self.assertIn(r"| study.yaml | changed | changed since", Path("../summary.md").read_text())
        self.assertIn(r"a\|b", Path("../summary.md").read_text())
        self.assertNotRegex(output + self.stale(2), r"##\[|(?m:^\s*::error::)")


unittest.main()
