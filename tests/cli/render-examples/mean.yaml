# An example. The figures are invented.
format: 1
family: mean
title: FP8 study
recipe: {summary: Weights only.}
hardware: {h100: {device: H100}}
workloads: {maths: {}, code: {}, law: {}}
variants:
  bf16: {role: baseline}
  fp8: {role: candidate}
  int4: {role: candidate}
quality:
  metrics:
    score: {label: Score, unit: "%", better: higher}
  columns: [variant, workload, score]
  rows:
    - [bf16, maths, 384/400]
    - [bf16, code, 300/400]
    - [bf16, law, 250/400]
    - [fp8, maths, 379/400]
    - [fp8, code, 303/400]
    - [fp8, law, 249/400]
    - [int4, maths, 360/400]
    - [int4, code, 280/400]
rules:
  - {quality: score, cells: mean, proof: interval}
waive: {speedup: Nothing was timed., determinism: Each was built once.}
