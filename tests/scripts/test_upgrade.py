#!/usr/bin/python3
"""What earlier releases wrote is rewritten, and nothing around it. Never regenerate tests/data/release-*."""
import os
import re
import shutil
import unittest
from pathlib import Path

from pull_request_support import InScratch, edit, write

DATA = Path(os.environ["ROOT"], "tests/data")
FORMS = [(release, end) for release in ("1.0", "1.1") for end in ("\n", "\r\n")]
VALIDATE = ("studygate", "pr", "validate", "--body", "description.md", "--study", "small.yaml")
MARKED = re.compile(r"(?s)(<!-- studygate:begin \S+ -->).*?(<!-- studygate:end \S+ -->)")


def read(name):
    return Path(name).read_bytes().decode()


class Upgrading(InScratch):
    def start_from(self, release, end):
        shutil.copytree(DATA / "release-1.0", ".", dirs_exist_ok=True)
        shutil.copytree(DATA / f"release-{release}", ".", dirs_exist_ok=True)
        for name in ("README.md", "small.plot.svg", "description.md"):
            edit(name, "\n", end)

    def test_a_readme_is_rewritten_between_its_markers(self):
        for release, end in FORMS:
            self.start_from(release, end)
            old = f"\ufeff# Café \t{end}{end}{read('README.md')}mixed \r\nends\nno final break"
            write("README.md", old)
            self.expect(1, "studygate", "readme", "--check")
            self.expect(0, "studygate", "readme")
            new = read("README.md")
            self.assertEqual(MARKED.sub(r"\1\2", new), MARKED.sub(r"\1\2", old))
            self.assertIn(f"{end}::testing::Test{end}", new)
            self.assertEqual(read("small.plot.svg").replace("\r", ""), self.expect(0, "studygate", "plot", "small.yaml"))
            self.expect(0, "studygate", "readme", "--check")

    def test_a_description_gets_the_blocks_that_it_lacks(self):
        for release, end in FORMS:
            self.start_from(release, end)
            old = read("description.md")
            self.expect(1, *VALIDATE)
            self.assertIn("[added-block]", self.expect(0, "studygate", "pr", "body", "small.yaml", "--update", "description.md"))
            self.expect(0, *VALIDATE)
            new = read("description.md")
            self.assertIn(f"## Implementation{end}{end}<!-- studygate:begin small.recipe -->", new)
            added = rf"(?s){end}<!-- studygate:begin small.(criteria|recipe|environment|gaps) .*?end small.\1 -->{end}"
            self.assertEqual(MARKED.sub(r"\1\2", re.sub(added, "", new)), MARKED.sub(r"\1\2", old))


unittest.main()
