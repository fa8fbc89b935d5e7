#!/usr/bin/python3
"""What must not change a verdict, tried on seeded random records under a policy with formats and limits."""
import collections
import copy
import json
import random
import subprocess
from pathlib import Path

RECORDS = 300
Path("studygate.yaml").write_text("""format: 1
metrics: {wer: {tolerance: 0.5%}, kl: {limit: 0.08}}
coverage: {quality: one, determinism: optional}
formats:
  nvfp4: {against: fp8*, thresholds: {min: 0.9x, tolerance: 3%}, metrics: {kl: {limit: 0.05}}}
  fp8-e4m3: {thresholds: {min: 1.15x}}
""")


def draw(chance):
    def value(centre, spread):
        figure = round(centre * (1 + chance.random() ** 4 * spread), 5)
        return chance.choice([figure] * 4 + [[figure, round(figure * 1.001, 5)] * 3, f"{figure} +- 0.1%"])

    cells = [(gpu, variant) for gpu in ("g0", "g1") for variant in ("base", "mid", "low")]
    speed = [{"hardware": gpu, "variant": variant, "t": value({"base": 12, "mid": 9, "low": 7.5}[variant], 0.2)}
             for gpu, variant in cells]
    quality = [{"hardware": gpu, "variant": variant, "wer": value(4, 0.01), "kl": value(0.04, 0.5)}
               for gpu, variant in cells if chance.random() > 0.05]
    speed += [{"hardware": "g1", "variant": variant, "job": "2", "failed": "crashed"}
              for variant in ("mid", "low") if chance.random() < 0.1]
    return {"format": 1, "family": "example", "title": "Invented figures", "recipe": {"weights": {"format": "fp8-e4m3"}},
            "hardware": {"g0": {"device": "G0"}, "g1": {"device": "G1"}},
            "variants": {"base": {"role": "baseline"},
                         "mid": {"role": chance.choice(["candidate", "floor", "reference"]), "recipe": {"weights": {"format": "fp8-e4m3"}}},
                         "low": {"role": "candidate", "against": "mid", "recipe": {"weights": {"format": "nvfp4"}}}},
            "speed": {"metrics": {"t": {"unit": "ms", "better": "lower"}}, "rows": speed},
            "quality": {"metrics": {"wer": {"better": "lower"}, "kl": {"better": "lower"}}, "rows": quality},
            "rules": [{"speedup": "t"}, {"quality": "wer"}]}


def other_letter_case(record, chance):
    text = json.dumps(record)
    for word in ("wer", "kl", "t", "mid", "g1"):
        text = text.replace(f'"{word}"', f'"{word.upper()}"') if chance.random() < 0.7 else text
    return json.loads(text)


def other_names_of_formats(record, chance):
    name = chance.choice(["FP8_E4M3", "float8_e4m3fn", "e4m3", "FP8 E4M3"])
    return json.loads(json.dumps(record).replace("fp8-e4m3", name).replace("nvfp4", "NV FP4"))


def other_labels(record, chance):
    for named in (record["hardware"], record["variants"], record["speed"]["metrics"], record["quality"]["metrics"]):
        for declaration in named.values():
            declaration["label"] = chance.choice(["KL", "accuracy", "FP8", "FP8 MLP", "size"])
    return record


def other_order_of_rows(record, chance):
    chance.shuffle(record["speed"]["rows"])
    chance.shuffle(record["quality"]["rows"])
    return record


def against_on_the_rules(record, chance):
    del record["variants"]["low"]["against"]
    own = [{**rule, "variants": ["mid"]} for rule in record["rules"] if record["variants"]["mid"]["role"] == "candidate"]
    record["rules"] = own + [{**rule, "variants": ["low"], "against": "mid"} for rule in record["rules"]]
    return record


def verdicts(records):
    for index, record in enumerate(records):
        Path(f"{index:03}.json").write_text(json.dumps(record))
    run = subprocess.run(["studygate", "check", "--format", "json", *(f"{index:03}.json" for index in range(len(records)))],
                         capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-2000:] + run.stderr
    return [[(candidate["verdict"], sorted(doubt["key"].lower() for doubt in candidate["doubts"])) for candidate in study["candidates"]]
            for study in json.loads(run.stdout)["studies"]]


chance = random.Random(1)
records = [draw(chance) for _ in range(RECORDS)]
before = verdicts(records)
seen = collections.Counter(candidates[-1][0] for candidates in before)
assert min(seen[verdict] for verdict in ("ship", "no-ship", "inconclusive")) >= RECORDS / 20, seen
for change in (other_letter_case, other_names_of_formats, other_labels, other_order_of_rows, against_on_the_rules):
    for index, after in enumerate(verdicts([change(copy.deepcopy(record), chance) for record in records])):
        assert after == before[index], f"{change.__name__}, record {index}: {before[index]} became {after}"
