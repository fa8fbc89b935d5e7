"""A small study and real git repositories, for the tests of `pr`, `stale` and the Action."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

needs_recent_libgit2 = unittest.skipIf(subprocess.run(["pkg-config", "--atleast-version=1.5", "libgit2"]).returncode,
                                       "libgit2 is older than 1.5")

STUDY = """format: 1
family: kettle
title: FP8 study
summary: An example with invented figures.
recipe: {weights: {format: fp8-e4m3}}
hardware: {b200: {device: B200, software: {TensorRT: "11.4"}}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate, label: FP8}
speed:
  metrics: {latency: {unit: ms, better: lower}}
  rows:
    - {variant: fp16, latency: 10.0}
    - {variant: fp8, latency: 9.5}
quality:
  metrics: {accuracy: {better: higher}}
  rows:
    - {variant: fp16, accuracy: 0.912}
    - {variant: fp8, build: 1, accuracy: 0.911}
    - {variant: fp8, build: 2, accuracy: 0.910}
rules:
  - {speedup: latency}
  - {quality: accuracy}
  - {determinism: accuracy}
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def replace(text, old, new):
    assert old in text, f"{old!r} is not in {text!r}"
    return text.replace(old, new)


def edit(path, old, new):
    write(path, replace(Path(path).read_text(), old, new))


def git(*arguments):
    done = subprocess.run(["git", "-c", "protocol.file.allow=always", *arguments],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit():
    git("add", "-A")
    git("commit", "--allow-empty", "-m", "A change")
    return git("rev-parse", "HEAD")


def use_lfs(test, pattern):
    """Moves the files that match into Git LFS, and commits."""
    if not shutil.which("git-lfs"):
        print("skipped: git-lfs is not on PATH")
        test.skipTest("git-lfs is not on PATH")
    git("lfs", "install", "--local")
    git("lfs", "track", pattern)
    git("add", "--renormalize", ".")
    commit()


class InScratch(unittest.TestCase):
    """Each test starts in the empty folder `self.scratch`/work, and has a home of its own."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        self.scratch = Path(scratch.name).resolve()
        os.environ["HOME"] = str(self.scratch)
        (self.scratch / "work").mkdir()
        os.chdir(self.scratch / "work")

    def expect(self, code, *command, text="", **environment):
        """Runs a command, and returns its stdout followed by its stderr."""
        done = subprocess.run(command, capture_output=True, input=text.encode(),
                              env={**os.environ, **environment})
        self.stdout, self.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, code, self.stdout + self.stderr)
        return self.stdout + self.stderr
