#!/usr/bin/python3
"""readme changes no byte outside its markers, its diff applies, and a kill leaves a whole file."""
import os
import random
import subprocess
import time
from pathlib import Path

rng = random.Random(1)
record = (Path(os.environ["ROOT"]) / "tests/data/small.yaml").read_text() + "readme: README.md\n"
Path("r.yaml").write_text(record)
subprocess.run(["git", "init", "-q"], check=True)
readme = Path("README.md")
BEGIN, END = b"<!-- studygate:begin small -->", b"<!-- studygate:end small -->"


def run(*flags):
    return subprocess.run(["studygate", "readme", *flags, "r.yaml"], capture_output=True)


section = subprocess.run(["studygate", "render", "r.yaml"], capture_output=True, check=True).stdout
assert run().returncode == 0
stamp = readme.read_bytes().splitlines(keepends=True)[1]
assert stamp.startswith(b"<!-- ") and b"Edit r.yaml" in stamp
section = stamp + b"\n" + section
for ending, start in ((b"\n", b""), (b"\r\n", b"\xef\xbb\xbf"), (b"\r", b"")):
    body = (b"\n" + section + b"\n").replace(b"\n", ending)
    head, tail = start + "# Café\t \n\n".encode().replace(b"\n", ending), ending + b"mixed \r\nends\nno final break"
    for old, new in [(head + BEGIN + ending + b"old" + ending + END + tail, head + BEGIN + body + END + tail),
                     (start + BEGIN + ending + END, start + BEGIN + body + END),
                     (head, head + BEGIN + body + END + ending),
                     (head + b"- item", head + b"- item" + ending * 2 + BEGIN + body + END + ending)]:
        readme.write_bytes(old)
        readme.chmod(0o664)
        assert run("--check").returncode == 1 and readme.read_bytes() == old
        assert run().returncode == 0 and readme.read_bytes() == new, (old, readme.read_bytes()[:200])
        written = readme.stat()
        assert written.st_mode & 0o777 == 0o664
        assert run("--check").returncode == 0 and not run().stdout
        assert (readme.stat().st_ino, readme.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)

# Editors and merges mix line ends, which changes no text.
mixed = BEGIN + b"\r\n" + section.replace(b"\n", b"\r\n", 3) + b"\n" + END
readme.write_bytes(mixed)
assert run("--check").returncode == 0 and run().returncode == 0 and readme.read_bytes() == mixed

# Any edit of a section fails the check, with a diff that mends it.
for ending in (b"\n", b"\r\n"):
    wanted = (b"# Title\n\n" + BEGIN + b"\n" + section + b"\n" + END).replace(b"\n", ending)
    for _ in range(8):
        lines = wanted.split(ending)
        for _ in range(rng.choice((1, 1, 3, 20))):
            at = rng.randrange(3, len(lines) - 1)
            lines[at:at + 1] = rng.choice(([], [lines[at] + b"."], [lines[at], b"\tadded"], [rng.choice(lines[3:-1]), lines[at]]))
        readme.write_bytes(ending.join(lines))
        checked = run("--check")
        assert checked.returncode == 1, checked.stderr
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=checked.stdout, check=True)
        assert readme.read_bytes() == wanted

readme.unlink()
Path("real.md").write_text("# Real\n")
readme.symlink_to("real.md")
assert run().returncode == 0 and readme.is_symlink() and BEGIN in Path("real.md").read_bytes()
readme.unlink()

old = b"A line of the family's own text.\n\n" * 20000
readme.write_bytes(old)
started = time.perf_counter()
assert run().returncode == 0
duration, new = time.perf_counter() - started, readme.read_bytes()
for _ in range(8):
    readme.write_bytes(old)
    with subprocess.Popen(["studygate", "readme", "r.yaml"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()  # it says so just before it writes
        time.sleep(rng.uniform(0, duration / 10))
        process.kill()
    assert readme.read_bytes() in (old, new)
