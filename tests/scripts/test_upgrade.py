#!/usr/bin/python3
"""What release 1.0 wrote stays valid until it has to change. Never regenerate tests/data/release-1.0."""
import os
import re
import shutil
import unittest
from pathlib import Path

from pull_request_support import InScratch, edit, write

OLD = Path(os.environ["ROOT"], "tests/data/release-1.0")
VALIDATE = ("studygate", "pr", "validate", "--body", "description.md", "--study", "small.yaml")
UPDATE = ("studygate", "pr", "body", "small.yaml", "--update")


class Upgrading(InScratch):
    def setUp(self):
        super().setUp()
        shutil.copytree(OLD, ".", dirs_exist_ok=True)

    def changed(self):
        return sorted(path.name for path in OLD.iterdir() if path.read_bytes() != Path(path.name).read_bytes())

    def assert_new_layout(self):
        section = self.expect(0, "studygate", "render", "small.yaml")
        self.assertIn(section[:section.index("\n\n", section.index("\n|"))], Path("README.md").read_text())
        self.assertIn("\n::testing::Test\n", Path("README.md").read_text())
        self.expect(0, "studygate", "readme", "--check")

    def test_nothing_turns_red_and_nothing_is_rewritten(self):
        self.assertEqual(self.expect(0, "studygate", "readme", "--check"), "")
        self.assertEqual(self.expect(0, "studygate", "readme"), "")
        self.expect(0, *VALIDATE)
        self.expect(0, *UPDATE, "description.md")
        self.expect(0, *UPDATE, "shortened-blocks.md")
        self.assertEqual(self.changed(), [])

    def test_layout_1_is_the_old_section(self):
        old = re.sub(r"!\[.*\n\n", "", Path("README.md").read_text())
        self.assertIn(self.expect(0, "studygate", "render", "--layout", "1", "small.yaml"), old)

    def test_line_ends_do_not_matter(self):
        for name in ("README.md", "small.plot.svg", "description.md"):
            edit(name, "\n", "\r\n")
        self.expect(0, "studygate", "readme", "--check")
        self.expect(0, *VALIDATE)

    def test_an_edit_by_hand_fails(self):
        for name in ("README.md", "small.plot.svg"):
            edit(name, "1.20x", "1.21x")
            self.expect(1, "studygate", "readme", "--check")
            shutil.copy(OLD / name, name)
        edit("description.md", "1.20x", "1.21x")
        self.expect(1, *VALIDATE)

    def test_a_changed_record_or_a_new_key_brings_the_new_layout(self):
        for name, old, new in (("small.yaml", "t: 3.0", "t: 2.9"), ("small.yaml", "rules:", "chosen: [fp8]\nrules:"),
                               ("studygate.yaml", "plot:", "coverage: {quality: every}\nplot:")):
            with self.subTest(new):
                shutil.copytree(OLD, ".", dirs_exist_ok=True)
                edit(name, old, new)
                self.expect(1, "studygate", "readme", "--check")
                self.expect(1, *VALIDATE)
                self.expect(0, "studygate", "readme")
                self.expect(0, *UPDATE, "description.md")
                self.expect(0, *UPDATE, "shortened-blocks.md")
                self.assertEqual(self.changed(), sorted([name, "README.md", "small.plot.svg", "description.md", "shortened-blocks.md"]))
                self.assert_new_layout()
                self.expect(0, *VALIDATE)

    def test_the_blocks_of_a_description_share_one_layout(self):
        results = re.compile(r"(?s)<!-- studygate:begin small.results.*end small.results -->")
        new = results.search(self.expect(0, "studygate", "pr", "body", "small.yaml"))[0]
        write("description.md", results.sub(lambda _: new, Path("description.md").read_text()))
        self.expect(1, *VALIDATE)

    def test_upgrade(self):
        self.assertIn("readme --upgrade", self.expect(1, "studygate", "readme", "--check", "--upgrade"))
        self.expect(0, "studygate", "readme", "--upgrade")
        self.assertEqual(self.changed(), ["README.md", "small.plot.svg"])
        self.assert_new_layout()
        self.assertEqual(self.expect(0, "studygate", "readme", "--upgrade"), "")

    def test_a_formatter_is_named_in_both_layouts(self):
        for _ in ("old", "new"):
            text = Path("README.md").read_text()
            padded = re.sub(r"(?m)^\|.*", lambda row: row[0].replace(" |", "   |").replace("---", "-----"), text)
            padded = padded.replace("*Required*", "_Required_")
            write("README.md", padded)
            self.assertIn("prettier-ignore-start", self.expect(1, "studygate", "readme", "--check"))
            for figure in ("1.21x", "-1.20x"):
                write("README.md", padded.replace("1.20x", figure))
                self.assertNotIn("formatter", self.expect(1, "studygate", "readme", "--check"))
            self.expect(0, "studygate", "readme")


unittest.main()
