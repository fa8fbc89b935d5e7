"""What the benchmarks share. Whole commands take turns, so that a busy moment hits them alike, and a ratio is
the median over the rounds. ROUNDS overrides every count of rounds."""
import contextlib
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
STUDYGATE = str(BUILD / "studygate")


def run(command):
    """Its seconds, and its peak memory in MiB, which is never less than this script's own."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    # 1 is an answer too: a record's decision may differ from its verdict.
    assert os.waitstatus_to_exitcode(status) in (0, 1), f"{command[:3]} failed"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def race(title, commands, rounds):
    """Prints the time of each command, and returns its ratio to that of the first."""
    turns = [[run(command)[0] for command in commands.values()] for _ in range(int(os.environ.get("ROUNDS", rounds)))]
    ratios = {}
    print(title)
    for index, name in enumerate(commands):
        ratios[name] = statistics.median(turn[index] / turn[0] for turn in turns)
        milliseconds = statistics.median(turn[index] for turn in turns) * 1000
        print(f"  {name:28}{milliseconds:9.1f} ms{ratios[name]:8.2f} times the first", flush=True)
    return ratios


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


def real_records(count, green=False):
    """With `green`, only those in which check finds no error."""
    paths = sorted(ROOT.glob("../shared/records/*.yaml")) or sorted(ROOT.glob("studies/*.yaml"))
    texts = [text for text in map(Path.read_text, paths) if "{file:" not in text and "\nreadme:" not in text]
    if green:
        texts = [text for text in texts
                 if subprocess.run([STUDYGATE, "check", "-"], input=text, text=True, capture_output=True).returncode == 0]
    return list(itertools.islice(itertools.cycle(texts), count))


def project(name, records):
    """Writes the records, each as a family of its own, and returns their paths."""
    Path(name, "studies").mkdir(parents=True)
    Path(name, "studygate.yaml").write_text("format: 1\nrecords: [studies]\nreadme: 'docs/{family}.md'\n")
    paths = [f"{name}/studies/{index}.yaml" for index in range(len(records))]
    for index, (path, text) in enumerate(zip(paths, records)):
        Path(path).write_text(text.replace("\nfamily: ", f"\nfamily: f{index}-", 1))
    return paths
