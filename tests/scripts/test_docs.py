#!/usr/bin/python3
"""The commands that the docs show give the output that they show, and the docs' links lead somewhere.

A page's console blocks run in one shell, in a copy of the repository. A line "..." stands for any lines,
and a command whose whole output is "..." must succeed. A comment "<!-- before the example: COMMAND -->"
runs a command that the reader need not see.
"""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

root = Path(os.environ["ROOT"])
os.environ["LSAN_OPTIONS"] = f"suppressions='{root}/tests/scripts/libgit2.lsan':print_suppressions=0"
pages = [root / "README.md", *sorted(root.glob("docs/*.md"))]
SEPARATOR = "=== end of command ==="


def examples(text):
    """Each command, with its continuation lines and here-document, and its output."""
    text = re.sub(r"^<!-- before the example: (.*) -->$", r"```console\n$ \1\n...\n```", text, flags=re.M)
    for block in re.findall(r"^```console\n(.*?)^```$", text, re.S | re.M):
        lines = block.splitlines()
        while lines:
            command = [lines.pop(0).removeprefix("$ ")]
            while command[-1].endswith("\\"):
                command.append(lines.pop(0))
            if here := re.search(r"<<-?'?(\w+)'?", command[0]):
                while command[-1] != here[1]:
                    command.append(lines.pop(0))
            output = []
            while lines and not lines[0].startswith("$ "):
                output.append(lines.pop(0))
            yield "\n".join(command), output


def run_page(page, shown):
    folder = Path(page.stem)
    shutil.copytree(root, folder, symlinks=True, ignore=shutil.ignore_patterns(".git", "build"))
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    # The separator leaves $? as it was, for an example that shows it.
    script = "".join(f"{command}\nlast=$?; echo '{SEPARATOR}' $last; (exit $last)\n" for command, _ in shown)
    printed = subprocess.run(["bash", "-c", script], cwd=folder, text=True, stdin=subprocess.DEVNULL,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    parts = re.split(SEPARATOR + r" (\d+)\n", printed)
    for (command, wanted), found, status in zip(shown, parts[:-1:2], parts[1::2], strict=True):
        pattern = "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in wanted)
        if not re.fullmatch(pattern, found) or (wanted == ["..."] and status != "0"):
            yield f"{page.name}: $ {command}\n{found}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.S | re.M)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page.name}: the link to {path}#{anchor} leads nowhere"


def unexplained_codes():
    """The table of codes, the code that finds them, and the manual agree."""
    source = "".join(path.read_text() for path in root.glob("src/**/*.c"))
    rows = re.findall(r'ROW\((\w+), "([a-z-]+)", (\w+), (\w+)\)', (root / "src/base/codes.h").read_text())
    parts = {}
    for part in (root / "docs/findings.md").read_text().split("\n## "):
        parts.update({code: part.split("\n")[0] for code in re.findall(r"^### (.*)", part, re.M)})
    homes = {"INVALID": "Bad input", "ERROR": "The answer is no", "DOUBT": "Doubts", "FAILS": "Failures"}
    for constant, code, level, effect in rows:
        part, home = parts.pop(code, None), homes.get(level, homes.get(effect))
        if not part or (part != home if home else part in homes.values()):
            yield f"findings.md has {code} under {part}, and it is {level}, {effect}"
        if not re.search(rf"\bCODE_{constant}\b", source):
            yield f"nothing reports {code}"
    yield from (f"{code} is not in the table of codes" for code in parts)
    settable = ", ".join(f"{code}: error" for _, code, level, _ in rows if level in ("WARNING", "NOTE"))
    Path("severity.yaml").write_text(f"format: 1\nseverity: {{{settable}}}")
    if subprocess.run(["studygate", "check", "--policy", "severity.yaml", root / "tests/data/small.yaml"],
                      capture_output=True).returncode not in (0, 1):
        yield "a policy cannot set the severity of every warning and note"


def help_of(*words):
    return subprocess.check_output(["studygate", "help", *words], text=True)


def commands_without_example(*words):
    text = help_of(*words)
    children = set(re.findall(r"^  ([a-z]+) ", text, re.M)) - {"help"}
    for child in children:
        yield from commands_without_example(*words, child)
    if not children and not re.search(rf"^  \$ .*studygate {' '.join(words)}\b", text, re.M):
        yield f"commands.md has no example of {' '.join(words)}, for its help"


def hidden_terms():
    """`explain` looks among the findings' codes first."""
    pages = ((root / f"docs/{name}.md").read_text() for name in ("findings", "glossary"))
    codes, terms = ({name.replace(" ", "-") for name in re.findall(r"^### (.*)", page, re.M)} for page in pages)
    yield from (f"{term} is both a code and a term" for term in codes & terms)


faults, commands = [*unexplained_codes(), *commands_without_example(), *hidden_terms()], 0
for page in pages:
    shown = list(examples(page.read_text()))
    commands += len(shown)
    faults += [*broken_links(page), *(run_page(page, shown) if shown else [])]
if subprocess.run(["studygate", "lint", *pages]).returncode:
    faults.append("a page does not pass lint")
print("\n".join(faults))
print(f"note: {commands} commands of {len(pages)} pages were run")
sys.exit(bool(faults) or commands == 0)
