"""Tests that each start from a copy of one repository, since making it takes longer than most of them."""
import shutil
import tempfile

from pull_request_support import InScratch, git


class InPreparedRepository(InScratch):
    """`prepare` fills the repository, once for each class. It returns the attributes that each test gets."""

    def setUp(self):
        super().setUp()
        kind = type(self)
        if "original" in vars(kind):
            shutil.copytree(kind.original, ".", dirs_exist_ok=True)
        else:
            git("init", "-b", "main", "--template=")
            git("config", "maintenance.auto", "false")
            kind.attributes = self.prepare()
            kind.original = tempfile.mkdtemp()
            kind.addClassCleanup(shutil.rmtree, kind.original)
            shutil.copytree(".", kind.original, dirs_exist_ok=True)
        vars(self).update(kind.attributes)
