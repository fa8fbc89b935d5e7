"""A repository of many model families, each with its code and one study. The figures are invented."""
from pathlib import Path

POLICY = """format: 1
records: [studies/*.yaml]
readme: families/{family}/README.md
ignore: ["**/tests/**"]
thresholds: {min: 1.10x}
"""


def study(family, time="10.0", job="a", date="2026-01-10"):
    """At 10.0 ms it gains 1.20x, and ships."""
    return f"""format: 1
family: {family}
title: FP8 study
date: {date}
source: {{paths: [families/{family}]}}
recipe: {{weights: {{format: fp8-e4m3}}}}
hardware: {{b200: {{device: B200, software: {{TensorRT: "11.4"}}}}}}
variants:
  fp16: {{role: baseline}}
  fp8: {{role: candidate}}
speed:
  method: {{timer: CUDA events, includes: one engine call, synchronized: true, interleaved: true}}
  metrics: {{latency: {{unit: ms, better: lower}}}}
  rows:
    - {{variant: fp16, job: {job}, latency: 12.0}}
    - {{variant: fp8, job: {job}, latency: {time}}}
quality:
  metrics: {{accuracy: {{better: higher}}}}
  rows:
    - {{variant: fp16, job: {job}, build: 1, accuracy: 0.912}}
    - {{variant: fp16, job: {job}, build: 2, accuracy: 0.910}}
    - {{variant: fp8, job: {job}, build: 1, accuracy: 0.909}}
    - {{variant: fp8, job: {job}, build: 2, accuracy: 0.908}}
rules: [{{speedup: latency}}, {{quality: accuracy}}, {{determinism: accuracy}}]
"""


def write_families(count):
    """They still need a commit, `stale --accept` and `readme`."""
    Path("studies").mkdir()
    Path("studygate.yaml").write_text(POLICY)
    for family in (f"f{number}" for number in range(count)):
        Path("families", family, "tests").mkdir(parents=True)
        Path("families", family, "model.py").write_text(f"name = '{family}'\n")
        Path("families", family, "tests/test_model.py").write_text("")
        Path(f"studies/{family}.yaml").write_text(study(family))
