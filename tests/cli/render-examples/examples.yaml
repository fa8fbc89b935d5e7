# An example. The figures are invented.
format: 1
family: examples
title: INT8 study
recipe: {weights: {format: int8}}
hardware:
  a: {device: CPU A, software: {runtime: 1.20.1}}
  b: {device: CPU B, software: {runtime: 1.20.1}}
variants:
  fp32: {role: baseline}
  int8: {role: candidate}
speed:
  metrics:
    latency: {label: Latency, unit: ms, better: lower}
    size: {label: Size, unit: MB, better: lower}
  rows:
    - {variant: fp32, hardware: a, latency: {file: times.csv, column: fp32}}
    - {variant: int8, hardware: a, latency: {file: times.csv, column: int8}}
    - {variant: int8, hardware: a, job: old, latency: 500, retired: The machine was busy.}
    - {variant: int8, hardware: [a, b], size: 35% less}
    - {variant: int8, hardware: b, latency: 1.4x}
quality:
  metrics:
    accuracy: {label: Accuracy, unit: "%", better: higher}
  rows:
    - {variant: fp32, hardware: [a, b], accuracy: {file: fp32.csv, column: right, as: examples, id: id, unit: fraction}}
    - {variant: int8, hardware: [a, b], accuracy: {file: int8.csv, column: right, as: examples, id: id, unit: fraction}}
rules:
  - {speedup: latency}
  - {quality: accuracy, tolerance: 2%, reason: The product team allows 2%.}
waive: {determinism: the file is built once}
