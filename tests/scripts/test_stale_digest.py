#!/usr/bin/python3
"""`source.digest`, and `stale --accept`."""
import hashlib
import json
import os
import re
import shutil
import unittest
from pathlib import Path

from pull_request_support import STUDY, InScratch, commit, git, needs_recent_libgit2, write

POLICY = "format: 1\nrecords: [studies/*.yaml]\nreadme: '{family}/README.md'\nplot: true\n"
RECORD = "studies/kettle.yaml"

# What is typed, and what --accept makes of it. <D> is the digest and <R> the reason, both quoted.
EDITS = [
    ("source: {paths: [kettle]}\n", "source: {paths: [kettle], digest: <D>, accepted: <R>}\n"),
    ("source: { paths: [kettle] , } # é }\n", "source: { paths: [kettle], digest: <D>, accepted: <R> , } # é }\n"),
    ("source: {accepted: old, paths: [kettle], # a, b\n  digest: }\n",
     "source: {accepted: <R>, paths: [kettle], # a, b\n  digest: <D>}\n"),
    ('source: {"paths": ["kettle"]}\n', 'source: {"paths": ["kettle"], "digest": <D>, "accepted": <R>}\n'),
    ("source: # 日本語 😀\n    paths:\n    - kettle  # why\n\n# next\nid: a\n",
     "source: # 日本語 😀\n    paths:\n    - kettle  # why\n    digest: <D>\n    accepted: <R>\n\n# next\nid: a\n"),
    ("source:\n  paths: [kettle]", "source:\n  paths: [kettle]\n  digest: <D>\n  accepted: <R>"),
    ("source:\n  digest:   # later\n  accepted: 'it''s\n    long' # why\n  paths: [kettle]\n",
     "source:\n  digest: <D>   # later\n  accepted: <R> # why\n  paths: [kettle]\n"),
    ("source:\n  accepted: >-\n    Two\n    lines.\n\n  paths: [kettle]\n  code: |\n    digest: no\nid: a\n",
     "source:\n  accepted: <R>\n\n  paths: [kettle]\n  code: |\n    digest: no\n  digest: <D>\nid: a\n"),
    ("x-a: {source: {digest: 1}}\nx-b: &b {paths: [kettle], accepted: old}\nsource:\n  <<: *b\n",
     "x-a: {source: {digest: 1}}\nx-b: &b {paths: [kettle], accepted: old}\nsource:\n  <<: *b\n"
     "  digest: <D>\n  accepted: <R>\n"),
]


class Digest(InScratch):
    def setUp(self):
        super().setUp()
        git("init", "-b", "main")
        for path in ("kettle/model.py", "kettle/deep/layer.py", "pot/model.py"):
            write(path, path)
        write("studygate.yaml", POLICY)
        write(RECORD, STUDY + "source: {paths: [kettle]}\n")
        commit()

    def stale(self, code, *arguments):
        return self.expect(code, "studygate", "stale", *arguments)

    def accept(self, *records):
        self.stale(0, "--accept", "Measured.", *records)
        return commit()

    def refused(self, phrase, *records):
        before = {path: path.read_bytes() for path in Path("studies").iterdir()}
        self.assertIn(phrase, self.stale(2, "--accept", "Measured.", *records))
        self.assertEqual({path: path.read_bytes() for path in Path("studies").iterdir()}, before)

    def digest(self):
        """As the manual defines it."""
        lines = git("ls-tree", "-r", "--format=%(objectmode) %(objectname) %(path)", "HEAD:kettle").splitlines()
        return "sha256:" + hashlib.sha256(("\0".join(lines) + "\0\0").encode()).hexdigest()

    def test_accept_changes_only_its_two_keys(self):
        reason = 'Only "logs": #1, {a} \\ é 😀'
        for typed, edited in EDITS:
            edited = edited.replace("<D>", f'"{self.digest()}"').replace("<R>", json.dumps(reason, ensure_ascii=False))
            for start, line_break in (("", "\n"), ("\ufeff", "\r\n")):
                with self.subTest(typed=typed, line_break=line_break):
                    Path(RECORD).write_bytes((start + STUDY + typed).replace("\n", line_break).encode())
                    self.stale(0, "--accept", reason)
                    self.assertEqual(Path(RECORD).read_bytes().decode(), (start + STUDY + edited).replace("\n", line_break))
        self.stale(0)

    def test_one_record_that_cannot_be_accepted_stops_all(self):
        write("pot/README.md", "# Pot\n")
        commit()
        for source, phrase in (("x-a: &a {paths: [pot]}\nsource: *a", "alias"),
                               ("source: {paths: [pot], accepted: &a old}\nsubject: *a", "anchor"),
                               ("source: {paths: [pot, pott]}", 'did you mean "pot"?'),
                               ("source: {paths: [pot/README.md]}", "no file"),
                               ("sauce: {}", "unknown-key")):
            write("studies/pot.yaml", f"{STUDY}id: pot\n{source}\n")
            self.refused(phrase)
        Path("studies/pot.yaml").write_text(STUDY + "id: pot\nsource: {paths: [pot]}\n", encoding="utf-16")
        self.refused("UTF-8")

    def test_refuses_uncommitted_source_and_a_missing_reason(self):
        write("kettle/README.md", "A study's own file need not be committed.\n")
        write("kettle/new.py", "")
        self.refused("kettle/new.py is not committed")
        os.remove("kettle/new.py")
        for reason in (" ", RECORD):
            self.assertIn("needs a reason", self.stale(2, "--accept", reason))
        self.accept()

    def test_a_study_with_nothing_to_accept_keeps_its_reason_unless_it_is_named(self):
        write("studies/pot.yaml", STUDY + "id: pot\n")
        self.accept()
        self.assertEqual(self.stale(0, "--accept", "Other."), "nothing to accept\n")
        self.stale(0, "--accept", "Other.", RECORD)
        self.assertIn('accepted: "Other."', Path(RECORD).read_text())
        self.refused("no source.paths", "studies/pot.yaml")

    def test_names_modes_and_contents_count(self):
        accepted = self.accept()
        for change, listed in ((lambda: write("kettle/model.py", "new"), [["kettle/model.py", "modified"]]),
                               (lambda: os.chmod("kettle/model.py", 0o755), [["kettle/model.py", "modified"]]),
                               (lambda: git("mv", "kettle/model.py", "kettle/net.py"),
                                [["kettle/model.py", "deleted"], ["kettle/net.py", "added"]]),
                               (lambda: shutil.rmtree("kettle"),
                                [["kettle/deep/layer.py", "deleted"], ["kettle/model.py", "deleted"]])):
            change()
            commit()
            output = json.loads(self.stale(1, "--format", "json", "--allow-unknown"))
            study, = output["studies"]
            self.assertEqual((study["answer"], study["since"], [list(c.values()) for c in study["changes"]]),
                             ("changed", accepted, listed))
            self.assertEqual([finding["code"] for finding in output["findings"]], ["stale-study"])
            git("reset", "--hard", accepted)

    @needs_recent_libgit2
    def test_survives_a_move_and_a_clone_without_history_or_source(self):
        self.accept()
        git("mv", "kettle", "boiler")
        write(RECORD, Path(RECORD).read_text().replace("[kettle]", "[boiler]"))
        commit()
        git("config", "uploadpack.allowFilter", "true")
        for code, clone in enumerate(("../same", "../changed")):
            git("clone", "--depth=1", "--filter=blob:none", "--sparse", Path.cwd().as_uri(), clone)
            git("-C", clone, "sparse-checkout", "set", "studies")
            self.stale(code, f"{clone}/{RECORD}")
            write("boiler/model.py", clone)
            commit()

    def test_no_file_of_any_study_counts(self):
        write("studygate.yaml", POLICY + "ignore: ['**/tests/**', kettle/docs]\nindex: kettle/ALL.md\n")
        self.accept(RECORD)
        write("studies/second.yaml", re.sub(r"(variant: fp8, \w+: )[0-9.]+", r"\1{file: ../kettle/runs/*.json, pointer: /t}", STUDY, count=1)
              + "id: second\nreadme: ../kettle/second.md\n")
        for path in ("runs/1.json", "tests/.keep", "deep/tests/a/b.py", "docs/a.txt"):
            write(f"kettle/{path}", '{"t": 10}')
        self.expect(0, "studygate", "readme")
        commit()
        self.assertTrue(Path("kettle/second.plot.svg").exists())
        self.stale(0, RECORD)
        write("studies/second.yaml", Path("studies/second.yaml").read_text().replace("title:", "tittle:"))
        self.stale(0, RECORD)
        for path in ("runs/run.py", "tests.py", "NOTES.md"):
            write(f"kettle/{path}", "")
            commit()
            self.assertIn(f"added        kettle/{path}", self.stale(1, RECORD))

    def test_without_a_policy_the_digest_does_not_depend_on_the_operands(self):
        os.remove("studygate.yaml")
        for name in "ab":
            write(f"kettle/{name}.yaml", f"{STUDY}id: {name}\nsource: {{paths: [kettle]}}\n")
            self.accept(f"kettle/{name}.yaml")
        self.stale(0, "kettle")
        self.stale(0, "kettle/a.yaml")
        write("kettle/config.yaml", "layers: 3\n")
        commit()
        self.stale(1, "kettle/a.yaml")


unittest.main()
