# An example: these figures are invented.
format: 1
family: small
title: FP8 study
recipe: {summary: Invented figures.}
hardware:
  gpu: {device: B200, software: {TensorRT: 11.10}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
  int8: {role: candidate, label: "INT8 @p99"}
speed:
  method: {timer: events, includes: one call, synchronized: true, interleaved: true}
  metrics:
    t: {unit: ms, better: lower}
  rows:
    - {variant: fp16, t: 3.6}
    - {variant: fp8, t: 3.0}
    - {variant: int8, t: 3.5}
quality:
  metrics:
    q: {better: higher, ideal: 1}
  rows:
    - {variant: fp16, q: 0.900}
    - {variant: fp8, build: 1, q: 0.899}
    - {variant: fp8, build: 2, q: 0.898}
rules:
  - {speedup: t}
  - {quality: q}
  - {determinism: q}
summary: README.md, small.plot.svg and the descriptions beside this record were written by studygate 1.0.
analysis: |
  The kernel's test is a

  ```cpp
  ::testing::Test
  ```
