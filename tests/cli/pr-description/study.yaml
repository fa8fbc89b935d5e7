format: 1
family: kettle
title: FP8 study
summary: An example with invented figures.
recipe: {weights: {format: fp8-e4m3}}
hardware: {b200: {device: B200, software: {TensorRT: "11.4"}}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate, label: FP8}
speed:
  metrics: {latency: {unit: ms, better: lower}}
  rows:
    - {variant: fp16, latency: 10.0}
    - {variant: fp8, latency: 9.5}
quality:
  metrics: {accuracy: {better: higher}}
  rows:
    - {variant: fp16, accuracy: 0.912}
    - {variant: fp8, build: 1, accuracy: 0.911}
    - {variant: fp8, build: 2, accuracy: 0.910}
rules:
  - {speedup: latency}
  - {quality: accuracy}
  - {determinism: accuracy}
subject: Kettle 2B
date: 2026-01-05
source: {repository: acme/models, commit: 0123abc, paths: [families/kettle], code: It is not merged.}
waive: {determinism: One build is all that we ship.}
not_tried: [{item: NVFP4, reason: no kernel}]
revisit: [Batches grow.]
pr:
  background: Serving costs have doubled.
  notes: The scales are attached.
