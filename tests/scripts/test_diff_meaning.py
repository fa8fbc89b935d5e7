#!/usr/bin/python3
"""On seeded random studies, new labels and another order of rows give an empty `diff`. A new reason does not."""
import json
import random
import unittest

from pull_request_support import InScratch, commit, git, write

# Some are the start of another, or an id, or a word that the program's own sentences have.
LABELS = ["FP8", "FP8 MLP", "FP8 (MLP only)", "a", "b", "base", "t", "q", "the", "rule", "is not measured", "on G0", "1%"]
choice = random.choice


def rows(metric, usual, others, builds):
    made = []
    for variant in ("base", "a", "b"):
        for cell in ({"hardware": gpu, "workload": load, "build": build}
                     for gpu in ("g0", "g1") for load in ("w0", "w1") for build in builds):
            value = usual if variant == "base" else choice(others)
            if random.random() < 0.98:
                made.append({"variant": variant, **cell, **({metric: value} if random.random() < 0.98 else {"failed": "crashed"})})
    return made


def study(family):
    def now_and_then(**keys):
        return keys if random.random() < 0.3 else {}

    scores, errors = choice([[0.9], [0.9], [0.9] * 9 + [0.5, "nan"]]), choice([0.1, 0.1, 0.5])
    return {"format": 1, "family": family, "title": "Invented", "recipe": {"weights": {"format": "fp8"}},
            "hardware": {"g0": {"device": "G0"}, "g1": {"device": "G1", **now_and_then(gate=False, note="Because.")}},
            "workloads": {"w0": {}, "w1": now_and_then(gate=False)},
            "variants": {"base": {"role": "baseline"},
                         "a": {"role": "candidate", "waive": {"determinism": "Because."}},
                         "b": {"role": "candidate", **now_and_then(against="a"), **now_and_then(decision="ship", override="Because.")}},
            "speed": {"metrics": {"t": {"unit": "ms", "better": "lower"}},
                      "rows": rows("t", 10, choice([[7], [7], [7, 9, 12], [9.0]]), [None])},
            "quality": {"metrics": {"q": {"better": "higher"}, "e": {"better": "lower"}},
                        "rows": rows("q", 0.9, scores, [1, 2]) + rows("e", 0.1, [errors], [3])},
            "rules": [{"speedup": "t", **now_and_then(min="1.02x"), **now_and_then(cells="any", reason="Because.")},
                      {"quality": "q", **now_and_then(hardware=["g0"]), **now_and_then(cells="mean")},
                      *choice([[], [{"determinism": "q"}]])]}


def shuffle(record):
    for named in (record["variants"], record["workloads"], record["speed"]["metrics"], record["quality"]["metrics"]):
        for each, label in zip(named.values(), random.sample(LABELS, len(named))):
            each["label"] = label
    for table in ("speed", "quality"):
        random.shuffle(record[table]["rows"])
    return json.dumps(record)


class Meaning(InScratch):
    def diff(self):
        self.expect(0, "studygate", "diff", "--format", "json")
        return json.loads(self.stdout)

    def test_labels_and_order_mean_nothing(self):
        random.seed(1)
        git("init")
        write("studygate.yaml", "format: 1\nrecords: [s*.json]\n")
        records = [study(f"s{number}") for number in range(60)]
        for record in records:
            write(f"{record['family']}.json", shuffle(record))
        commit()
        self.expect(0, "studygate", "check", "--format", "json")
        self.assertEqual({each["verdict"] for each in json.loads(self.stdout)["studies"]}, {"ship", "no-ship", "inconclusive"})
        for _ in range(3):
            for record in records:
                write(f"{record['family']}.json", shuffle(record))
            output = self.diff()
            self.assertEqual((output["review"], output["studies"]), ([], []))
        for record in records:
            write(f"{record['family']}.json", shuffle(record).replace("Because.", "Since."))
        self.assertEqual(len({item["path"] for item in self.diff()["review"] if item["reason"] == "Since."}), 60)


unittest.main()
