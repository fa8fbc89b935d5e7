#!/usr/bin/env python3
"""Packs the tree of `make dist` as a wheel that holds no Python code. `make wheel` runs it.

usage: ci/make-wheel.py STAGE VERSION OUTPUT_FOLDER
"""
import base64
import hashlib
import platform
import sys
import zipfile
from pathlib import Path

stage, version, folder = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
data, info = f"studygate-{version}.data", f"studygate-{version}.dist-info"
# The tree holds every library but glibc, which is what manylinux means.
tag = f"py3-none-manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
# Where each folder goes; the first that fits counts. pip puts data/ beside the folder of the
# scripts, so the program finds its libraries as it does in the archive.
PLACES = {
    "libexec/": f"{data}/scripts/",
    "lib/": f"{data}/data/lib/",
    "share/licenses/": f"{info}/licenses/",
    "share/": f"{data}/data/share/",
}


def contents() -> dict[str, bytes]:
    files = {}
    for path in sorted(stage.rglob("*")):
        name = path.relative_to(stage).as_posix()
        start = next((start for start in PLACES if name.startswith(start)), None)
        if start and path.is_file():
            files[PLACES[start] + name.removeprefix(start)] = path.read_bytes()
    files[f"{info}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: studygate\nVersion: {version}\n"
        "Summary: A ship/no-ship gate for reduced-precision model studies\n").encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: make\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = "".join(f"{name},sha256={digest(content)},{len(content)}\n" for name, content in files.items())
    return files | {f"{info}/RECORD": f"{record}{info}/RECORD,,\n".encode()}


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def pack(path: Path) -> None:
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in contents().items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.startswith(PLACES["libexec/"]) else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    print(path)


pack(folder / f"studygate-{version}-{tag}.whl")
